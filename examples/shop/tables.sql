-- The tables of an application that knows nothing of IDocs.
create schema shop;

create table shop.customers (
    id         bigint primary key generated always as identity,
    sap_number text   not null unique,
    name       text   not null
);

create table shop.orders (
    id          bigint primary key generated always as identity,
    document    bigint not null unique, -- the _doc that it came from
    customer_id bigint not null references shop.customers,
    po_number   text   not null,
    currency    text,
    ordered_on  date
);

create table shop.order_lines (
    id        bigint primary key generated always as identity,
    order_id  bigint not null references shop.orders on delete cascade,
    item      bigint not null,
    material  text,
    quantity  numeric,
    unit      text,
    net_value numeric,
    unique (order_id, item)
);

insert into shop.customers (sap_number, name) values ('100231', 'Halvenbrück Pumpen GmbH');
