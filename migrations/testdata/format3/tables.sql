create schema desk;
create table desk.tickets (id bigint primary key generated always as identity, number text not null unique, state text default 'new');
create table desk.work (id bigint primary key generated always as identity, ticket bigint not null references desk.tickets, hours numeric(6, 3));
