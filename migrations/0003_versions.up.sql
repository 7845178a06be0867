-- Format 3. What needs a mapping or a parser is listed in idocdb.upgrades, and is done when a store opens the database.

alter table idocdb.upgrades add format integer not null default 1;
alter table idocdb.upgrades alter format drop default;
comment on table idocdb.upgrades is
    'The mappings whose tables and documents are still in an earlier format. The empty name stands for the messages and the outbox.';
insert into idocdb.upgrades select name, 2 from idocdb.mappings union select '', 2 from idocdb.mappings on conflict do nothing;
