-- Format 2. Every statement may run twice. What needs a mapping or a parser is
-- listed in idocdb.upgrades, and is done when a store opens the database.

create table if not exists idocdb.upgrades (mapping text primary key);
comment on table idocdb.upgrades is
    'The mappings whose tables and documents are still in format 1. The empty name stands for the messages.';
insert into idocdb.upgrades select name from idocdb.mappings union select '' from idocdb.mappings on conflict do nothing;

alter table idocdb.messages
    add if not exists documents integer,
    add if not exists context uuid,
    add if not exists log uuid;
comment on column idocdb.messages.documents is 'How many documents it had, stored or not. For a message of format 1, at least so many.';
comment on column idocdb.messages.context is
    'A digest of the content of its envelope, or of the first line of a log. It is part of the identity of a document without a key.';
comment on column idocdb.messages.log is 'Equal for logs that may be versions of one file: they have the same pattern, encoding and, if it is known, first line.';

update idocdb.messages m set documents = counted.documents
from (select message, greatest(max(position) + 1, count(distinct document)) as documents
    from (select id as message, null::bigint as document, -1 as position from idocdb.messages
        union all select d.message, d.id, case when d.identity is not null then d.position end from idocdb.documents d
        union all select message, document, null from idocdb.copies
        union all select message, null, position from idocdb.rejects) held
    group by message) counted
where m.id = counted.message and m.documents is null;
-- Without a default, a program of format 1 that is still running can add no message.
alter table idocdb.messages alter documents set not null;
create index if not exists messages_by_log on idocdb.messages (log) where log is not null;

create table if not exists idocdb.log_versions (
    fingerprint uuid   primary key,
    message     bigint not null references idocdb.messages on delete cascade
);
create index if not exists log_versions_by_message on idocdb.log_versions (message);
comment on table idocdb.log_versions is 'The shorter versions of a log that has grown. The message is the longest.';

create index if not exists documents_by_position on idocdb.documents (message, position);
drop index if exists idocdb.documents_by_message;
create index if not exists documents_by_content on idocdb.documents (content, occurrence) where key is null;
alter table idocdb.documents add if not exists first_received_at timestamptz;
comment on column idocdb.documents.first_received_at is 'Set if it was stored by a replay: when its message arrived.';

alter table idocdb.copies add if not exists position integer;
comment on column idocdb.copies.position is 'Where the message has the document; NULL if that is not known.';

alter table idocdb.rejects add if not exists hint text not null default '';
comment on column idocdb.rejects.hint is 'A name for the step to take next. In rejects of format 1, that is part of the cause.';
alter table idocdb.rejects add if not exists key text, add if not exists searched jsonb;
comment on column idocdb.rejects.searched is 'What it is found by: for each value without its leading zeros, the path and the value.';
create index if not exists rejects_by_value on idocdb.rejects using gin (searched) with (fastupdate = off);

create or replace function idocdb.file_name(path text) returns text language sql immutable strict parallel safe
    return pg_catalog.left(pg_catalog.split_part(pg_catalog.split_part(path, '/', -1), '!', -1), 100);
grant execute on function idocdb.file_name to public;
comment on function idocdb.file_name is 'The name of a message without its folders and archives, and short enough for an index.';
create index if not exists messages_by_file_name on idocdb.messages (idocdb.file_name(name) collate "C");
create index if not exists messages_by_archive on idocdb.messages (idocdb.file_name(split_part(name, '!', 1)) collate "C") where name like '%!%';
create index if not exists copies_by_message on idocdb.copies (message);

create table if not exists idocdb.changes (
    seq      bigint      primary key generated always as identity,
    document bigint      not null,
    mapping  text        not null,
    kind     text        not null check (kind in ('stored', 'replaced', 'deleted')),
    at       timestamptz not null
);
comment on table idocdb.changes is
    'The change feed. Rows become visible in the order of seq, so a reader of "where seq > $last order by seq" misses none.';

do $$
declare
    stored text;
begin
    select string_agg(format('select _doc, %L::text from %1$I.document', name), ' union all ') into stored
    from (select distinct name from idocdb.mappings) m where to_regclass(format('%I.document', name)) is not null;
    if stored is not null and not exists (select from idocdb.changes) then
        execute format('insert into idocdb.changes (document, mapping, kind, at)
            select _doc, stored.mapping, %L, coalesce(received_at, now())
            from (%s) stored (_doc, mapping) left join idocdb.documents on id = _doc order by 4, 1', 'stored', stored);
    end if;
end $$;

create unlogged table if not exists idocdb.pending_changes (documents bigint[] not null, mappings text[] not null, kinds text[] not null);
comment on table idocdb.pending_changes is 'What a transaction will add to changes when it commits. Other transactions see it empty.';

-- The lock lasts until the commit, so the numbers are in the order of the commits. To hold it briefly, it is taken last:
-- the deferred trigger of an insert only deletes the row, which queues it again behind all other deferred triggers.
create or replace function idocdb.publish_changes() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off as $$
begin
    if tg_op = 'INSERT' then
        delete from idocdb.pending_changes where ctid = new.ctid;
        perform idocdb.add_to_total(array['documents', mapping], sum(case kind when 'stored' then 1 when 'deleted' then -1 end))
        from unnest(new.mappings, new.kinds) changed (mapping, kind) group by mapping;
    else
        perform pg_advisory_xact_lock(hashtext('idocdb changes'));
        insert into idocdb.changes (document, mapping, kind, at)
        select *, (select clock_timestamp()) from unnest(old.documents, old.mappings, old.kinds);
        notify idocdb_changes;
    end if;
    return null;
end $$;
revoke all on function idocdb.publish_changes from public;
drop trigger if exists publish on idocdb.pending_changes;
create constraint trigger publish after insert or delete on idocdb.pending_changes
    initially deferred for each row execute function idocdb.publish_changes();

alter table idocdb.outbox
    add if not exists denied boolean not null default false,
    alter body drop not null,
    add if not exists message_id uuid,
    add if not exists remote_id text;
create index if not exists outbox_by_destination on idocdb.outbox (destination);
comment on column idocdb.outbox.digest is 'Of the body without what dispatch adds: the message id, and required wrappers that are empty.';
comment on column idocdb.outbox.message_id is 'The same for every attempt with the same digest. An IDoc in SOAP has it in ARCKEY. NULL in entries of format 1.';
comment on column idocdb.outbox.remote_id is 'The number that the receiver gave the document, such as DbId in the answer of SAP.';
comment on column idocdb.outbox.denied is 'For a failed entry: the receiver refused the sender, as for a wrong password, and not the document.';
comment on column idocdb.outbox.body is 'NULL once it is pruned. The digest stays, so the same bytes are not sent again.';

create table if not exists idocdb.outbox_backlogs (
    destination text     not null,
    mapping     text     not null,
    through     bigint   not null,
    unsent      bigint[] not null,
    primary key (destination, mapping)
);
comment on table idocdb.outbox_backlogs is
    'For dispatch --new: every document of the mapping up to the id through has been sent, except those in unsent. A row may be deleted at any time.';

create table if not exists idocdb.changes_pruned (through bigint not null);
insert into idocdb.changes_pruned select 0 where not exists (select from idocdb.changes_pruned);
alter table idocdb.changes_pruned replica identity full;
comment on table idocdb.changes_pruned is 'One row: the last seq that prune has removed from changes.';

create or replace function idocdb.check_position(last bigint) returns boolean language plpgsql stable as $$
declare
    pruned bigint := (select max(through) from idocdb.changes_pruned);
begin
    if last < pruned then
        raise no_data_found using message = format(
            'the change feed is pruned through %s, so changes after %s are lost; read the tables anew, and continue after %1$s', pruned, last);
    end if;
    return true;
end $$;
create or replace function idocdb.changes_after(last bigint) returns setof idocdb.changes language sql stable as $$
    select * from idocdb.changes where seq > last and idocdb.check_position(last) order by seq
$$;
grant execute on function idocdb.check_position, idocdb.changes_after to public;
comment on function idocdb.changes_after is 'The change feed after a position. It fails if prune has removed some of that.';

-- What keeps the cost of small jobs from growing with the database.
alter table idocdb.messages add if not exists pruned boolean not null default false;
comment on column idocdb.messages.pruned is 'Its original has been removed, so prune need not look at it again.';
create index if not exists messages_to_prune on idocdb.messages (received_at) where not pruned and style is not null;
create index if not exists messages_by_digest on idocdb.messages (digest);
create index if not exists outbox_to_prune on idocdb.outbox (updated_at) where state = 'sent' and body is not null;
create index if not exists outbox_not_sent on idocdb.outbox (id) where state <> 'sent';
create index if not exists rejects_by_time on idocdb.rejects (rejected_at);

create or replace function idocdb.reject_group(mapping text, idoc_type text, reason text, path text) returns text[] language sql immutable parallel safe
    return array[mapping, case mapping when '' then pg_catalog.left(idoc_type, 100) else '' end, reason, pg_catalog.left(path, 400)];
grant execute on function idocdb.reject_group to public;
comment on function idocdb.reject_group is 'What the rejects of a group have in common, short enough for an index.';
create index if not exists rejects_by_group on idocdb.rejects (idocdb.reject_group(mapping, idoc_type, reason, path), id);

alter table idocdb.intake replica identity full;
with commits as (delete from idocdb.intake returning *)
insert into idocdb.intake
select min(at), mapping, sum(stored), sum(duplicates), sum(rejected) from commits group by mapping, date_trunc('hour', at, 'UTC');
comment on table idocdb.intake is
    'How many documents arrived from at to the end of that hour. An hour may have several rows. mapping is empty where none matched them.';

create table if not exists idocdb.totals (subject text[] not null, amount bigint not null);
alter table idocdb.totals replica identity full;
create index if not exists totals_by_subject on idocdb.totals using hash (subject);
comment on table idocdb.totals is 'Running counts of what count_all gives. A subject may have several rows, which add up.';

create or replace function idocdb.count_all() returns setof idocdb.totals language plpgsql stable as $$
declare
    type_name text;
begin
    for type_name in select distinct name from idocdb.mappings where to_regclass(format('%I.document', name)) is not null loop
        return query execute format('select array[%L, %L], count(*) from %2$I.document', 'documents', type_name);
    end loop;
    return query
        select '{messages}'::text[], count(*) from idocdb.messages
        union all select '{originals}', coalesce(sum(octet_length(data)), 0) from idocdb.originals
        union all select 'rejects'::text || idocdb.reject_group(mapping, idoc_type, reason, path), count(*) from idocdb.rejects group by 1
        union all select array['outbox', destination], count(distinct document) from idocdb.outbox group by 1;
end $$;
grant execute on function idocdb.count_all to public;
comment on function idocdb.count_all is
    'Counts documents by type, messages, the bytes of originals, rejects by group, and dispatched documents by destination. It reads everything.';

create or replace function idocdb.recount() returns void language plpgsql as $$
begin
    lock idocdb.totals in exclusive mode;
    delete from idocdb.totals;
    insert into idocdb.totals select * from idocdb.count_all();
end $$;
comment on function idocdb.recount is 'Corrects totals after triggers were disabled. Loads wait meanwhile.';
select idocdb.recount();

-- Nobody waits for a count: whoever finds its rows locked adds another. So does a transaction that an update could make fail.
create or replace function idocdb.add_to_total(counted text[], added bigint) returns void language plpgsql strict as $$
declare
    free tid;
begin
    if added = 0 then
        return;
    elsif current_setting('transaction_isolation') = 'read committed' then
        select ctid into free from idocdb.totals where subject = counted limit 1 for update skip locked;
    end if;
    if free is null then
        insert into idocdb.totals values (counted, added);
    else
        update idocdb.totals set amount = amount + added where ctid = free;
    end if;
end $$;

create or replace function idocdb.count_rows() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off as $$
declare
    sign integer := tg_argv[0];
begin
    if tg_op = 'TRUNCATE' then
        perform idocdb.add_to_total(subject, -sum(amount)::bigint) from idocdb.totals where subject[1] = tg_table_name group by subject;
        return null;
    end if;
    case tg_table_name
    when 'messages' then
        perform idocdb.add_to_total('{messages}', sign * count(*)) from changed;
    when 'originals' then
        perform idocdb.add_to_total('{originals}', sign * sum(octet_length(data))) from changed;
    when 'rejects' then
        perform idocdb.add_to_total('rejects'::text || grouped, sign * count(*))
        from changed, idocdb.reject_group(mapping, idoc_type, reason, path) grouped group by grouped;
    when 'outbox' then
        perform idocdb.add_to_total(array['outbox', destination], sign * count(distinct document)) from changed c
        where not exists (select from (select id, destination from idocdb.outbox where document = c.document offset 0) other
            where other.destination = c.destination and (sign < 0 or other.id <> c.id))
        group by destination;
    end case;
    return null;
end $$;
revoke all on function idocdb.recount, idocdb.add_to_total, idocdb.count_rows from public;

do $$
declare
    counted text;
begin
    foreach counted in array '{messages, originals, rejects, outbox}'::text[] loop
        execute format('
            create or replace trigger count_inserted after insert on idocdb.%I referencing new table as changed execute function idocdb.count_rows(1);
            create or replace trigger count_deleted after delete on idocdb.%1$I referencing old table as changed execute function idocdb.count_rows(%L);
            create or replace trigger count_truncated after truncate on idocdb.%1$I execute function idocdb.count_rows()',
            counted, -1);
    end loop;
end $$;
create or replace trigger count_new after update on idocdb.rejects referencing new table as changed execute function idocdb.count_rows(1);
create or replace trigger count_old after update on idocdb.rejects referencing old table as changed execute function idocdb.count_rows('-1');

do $$
begin
    if to_regproc('idocdb.last_id_of_format_1') is null then
        execute format('create function idocdb.last_id_of_format_1() returns bigint language sql immutable return %s',
            (select case when is_called then last_value else 0 end from idocdb.document_ids));
    end if;
end $$;
grant execute on function idocdb.last_id_of_format_1 to public;
comment on function idocdb.last_id_of_format_1 is 'The documents up to this id keep the root element that format 1 wrote for them.';

create or replace function idocdb.is_loading() returns boolean language sql immutable
    return pg_catalog.current_setting('idocdb.loading', true) is not distinct from 'on' and pg_catalog.pg_trigger_depth() = 0;
grant execute on function idocdb.is_loading to public;
comment on function idocdb.is_loading is
    'Only for the WHEN of a trigger: whether idocdb itself is writing, and not a trigger that it set off. It claims to be immutable so that it runs once for a statement, not for each row.';

alter table idocdb.mappings add if not exists fields jsonb;
comment on column idocdb.mappings.fields is 'What the view fields shows. NULL in versions that format 1 stored and replaced.';
create or replace view idocdb.fields as
select m.name as mapping, f.*
from idocdb.mappings m,
    jsonb_to_recordset(m.fields) f (path text, table_name text, column_name text, type text, parent_table text, description text)
where m.version = (select max(version) from idocdb.mappings where name = m.name) and exists (select from pg_namespace where nspname = m.name);
comment on view idocdb.fields is 'Each mapped column, with the path of its field in a document. The path of a derived column is NULL.';

-- All that is new gets the owner and the grants of the old tables, whoever runs the upgrade.
do $$
declare
    statement text;
begin
    for statement in
        with owner as (select relowner as owner from pg_class where oid = 'idocdb.messages'::regclass),
        grants (new_tables, model) as (values
            ('idocdb.upgrades, idocdb.log_versions, idocdb.changes, idocdb.pending_changes, idocdb.changes_pruned, idocdb.totals', 'idocdb.messages'),
            ('idocdb.outbox_backlogs', 'idocdb.outbox'),
            ('idocdb.fields', 'idocdb.mappings'))
        select format('alter table %s owner to %s', new_table, owner::regrole) from grants, string_to_table(new_tables, ', ') new_table, owner
        union all
        select format('alter function %s owner to %s', oid::regprocedure, owner::regrole)
        from pg_proc, owner where pronamespace = 'idocdb'::regnamespace and proowner <> owner and proname in (
            'last_id_of_format_1', 'is_loading', 'file_name', 'publish_changes', 'check_position', 'changes_after',
            'reject_group', 'count_all', 'recount', 'add_to_total', 'count_rows')
        union all
        select format('grant %s on %s to %s', privilege_type, new_tables, case grantee when 0 then 'public' else grantee::regrole::text end)
        from grants join pg_class on oid = model::regclass, aclexplode(relacl) where grantee <> relowner
    loop
        execute statement;
    end loop;
end $$;

create or replace function idocdb.copy_document(id bigint) returns bigint language plpgsql as $$
declare
    source idocdb.documents;
    new_id bigint;
    new_message bigint;
    statement text;
    copied boolean;
    loading text := coalesce(current_setting('idocdb.loading', true), '');
begin
    select * into source from idocdb.documents d where d.id = copy_document.id;
    if found then
        -- As a load does, wait for a change of the mapping.
        perform pg_advisory_xact_lock_shared(hashtext('idocdb'), hashtext(source.mapping));
        -- The residues are relative to the message's style, so the copy gets a message like it.
        insert into idocdb.messages (name, size, documents, style, envelope)
        select m.name, 0, 1, m.style, m.envelope from idocdb.messages m where m.id = source.message
        returning messages.id into new_message;
        insert into idocdb.documents (mapping, message, position, size, weight)
        values (source.mapping, new_message, source.position, source.size, source.weight) returning documents.id into new_id;
        -- One statement, so that all tables are read at one moment.
        select 'with ' || string_agg(format('t%s as (insert into %s (_doc, %s) select $2, %3$s from %2$s where _doc = $1 returning 1)',
                n, relation, columns), ', ') || ' select exists (select from t1)'
        into statement
        from unnest((select m.tables from idocdb.mappings m where m.name = source.mapping order by m.version desc limit 1))
                with ordinality t (name, n),
            format('%I.%I', source.mapping, t.name) relation,
            lateral (select string_agg(quote_ident(attname), ', ') as columns from pg_attribute
                where attrelid = relation::regclass and attnum > 0 and not attisdropped and attname <> '_doc'
                    and attgenerated = '' and (attidentity = '' or attname = '_seq')) c;
        -- As in a load, the triggers have nothing to check.
        perform set_config('idocdb.loading', 'on', true);
        execute statement into copied using source.id, new_id;
        perform set_config('idocdb.loading', loading, true);
        if pg_trigger_depth() = 0 then -- else the triggers have run anyway
            insert into idocdb.pending_changes values (array[new_id], array[source.mapping], '{stored}');
        end if;
    end if;
    if copied is not true then
        raise exception 'there is no document %', copy_document.id;
    end if;
    return new_id;
end $$;
