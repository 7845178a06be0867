-- Format 3. What needs a mapping or a parser is listed in idocdb.upgrades, and is done when a store opens the database.

alter table idocdb.upgrades add format integer not null default 1;
alter table idocdb.upgrades alter format drop default;
comment on table idocdb.upgrades is
    'The mappings whose tables and documents are still in an earlier format. The empty name stands for the messages and the outbox.';
insert into idocdb.upgrades select name, 2 from idocdb.mappings union select '', 2 from idocdb.mappings on conflict do nothing;

-- Dispatch: what --new tries again, and what goes last.

alter table idocdb.outbox add received_at timestamptz, add stopped bigint;
comment on column idocdb.outbox.received_at is
    'That of the document in this entry, so it differs once the document is replaced. NULL in entries from before format 3.';
comment on column idocdb.outbox.stopped is 'Set if the last attempt at this document stopped a run: the id of the entry that did. The highest goes last.';
comment on column idocdb.outbox.denied is
    'For a failed entry: the receiver has not judged the document, as with a wrong password, so dispatch --new tries again.';
update idocdb.outbox set stopped = id where state = 'failed' and denied or state = 'pending' and attempts > 0;
update idocdb.outbox set denied = true where state = 'failed' and detail ~ '^(the receiver answered 40[13478]|it was pruned before it was sent)';

delete from idocdb.outbox_backlogs;
comment on table idocdb.outbox_backlogs is
    'For dispatch --new: the documents of the mapping that were not sent when the change feed ended at the seq through. A row may be deleted at any time.';

-- The limit keeps a destination that is no longer used from growing. One that is further behind looks up every document once.
create function idocdb.advance_backlogs() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
declare
    last bigint := (select max(seq) from idocdb.changes);
begin
    update idocdb.outbox_backlogs b set through = last, unsent = array(
        select unnest(b.unsent) union select document from idocdb.changes where seq > b.through and mapping = b.mapping)
    where b.through >= (select max(through) from idocdb.changes_pruned) and b.through < last and cardinality(b.unsent) + last - b.through <= 1000000;
    return null;
end $$;
comment on function idocdb.advance_backlogs is 'Before the change feed is pruned, it adds to outbox_backlogs what they have not yet read of it.';
revoke all on function idocdb.advance_backlogs from public;
create trigger advance_backlogs before delete or truncate on idocdb.changes execute function idocdb.advance_backlogs();
do $$
begin
    execute format('alter function idocdb.advance_backlogs owner to %s', (select relowner::regrole from pg_class where oid = 'idocdb.messages'::regclass));
end $$;
