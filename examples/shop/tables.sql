-- The tables of an application that knows nothing of IDocs.
create schema shop;

create table shop.customers (
    id         bigint primary key generated always as identity,
    sap_number varchar(10) not null unique,
    name       text not null
);

create table shop.orders (
    id          bigint primary key generated always as identity,
    number      varchar(16) not null unique,
    customer_id bigint not null references shop.customers,
    customer_no varchar(10),
    po_number   varchar(35) not null,
    currency    char(3),
    ordered_on  date,
    status      text not null default 'new'
);

create table shop.order_lines (
    id        bigint primary key generated always as identity,
    order_id  bigint not null references shop.orders on delete cascade,
    item      smallint not null,
    material  varchar(18),
    quantity  numeric(13, 3),
    unit      varchar(3),
    net_value numeric(15, 2),
    unique (order_id, item)
);

insert into shop.customers (sap_number, name) values ('100231', 'Halvenbrück Pumpen GmbH');
