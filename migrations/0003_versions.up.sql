-- Format 3. What needs a mapping or a parser is listed in idocdb.upgrades, and is done when a store opens the database.

alter table idocdb.upgrades add format integer not null default 1;
alter table idocdb.upgrades alter format drop default;
comment on table idocdb.upgrades is
    'The mappings whose tables and documents are still in an earlier format. The empty name stands for the messages and the outbox.';
insert into idocdb.upgrades select name, 2 from idocdb.mappings union select '', 2 from idocdb.mappings on conflict do nothing;

-- Documents that share a key. Without the old constraint, a program of format 2 that is still running can store none.
alter table idocdb.documents
    add twin integer not null default 0,
    add prunings integer not null default 0,
    drop constraint documents_identity_key,
    add unique (identity, twin);
comment on column idocdb.documents.twin is 'Numbers the documents that --on-conflict keep has stored with one key. One of them always has 0.';
comment on column idocdb.documents.prunings is 'How often prune has selected it. A dispatch that read it before then stores no body.';

-- Lists go by the time of arrival, which a replay does not change.
drop index idocdb.documents_by_mapping;
create index documents_by_mapping on idocdb.documents (mapping, coalesce(first_received_at, received_at), id);

update idocdb.copies c set position = case when (select documents from idocdb.messages where id = c.message) = 1 then 0 else -1 end
where position is null;
alter table idocdb.copies drop constraint copies_pkey, add primary key (document, message, position);
comment on table idocdb.copies is 'The other places where a message had a document: as a duplicate, or in a version that was replaced.';
comment on column idocdb.copies.position is 'Where the message has the document. -1 if that is not known, or if the message may store it again.';

create table idocdb.replaced (
    document bigint  not null,
    content  uuid    not null,
    digest   uuid    not null,
    message  bigint  not null,
    pruned   boolean not null,
    primary key (document, content)
);
comment on table idocdb.replaced is 'The digests of the versions that were replaced, so that none comes back by itself. The message may be gone.';

alter table idocdb.messages
    add withheld boolean not null default false,
    add mapping text,
    add pattern text,
    add marks bytea,
    add deleted int4multirange,
    alter marks set storage external;
comment on column idocdb.messages.pruned is 'prune has removed its original. No message that has one of its documents stores an original again.';
comment on column idocdb.messages.withheld is 'Its original is never stored, since it has a pruned document or a deleted record.';
comment on column idocdb.messages.context is 'A digest of the content of its envelope. It helps to tell documents without a key apart.';
comment on table idocdb.documents is 'Where each document came from. id is _doc in the mapped tables. One written in SQL has no key or digest.';
comment on column idocdb.messages.log is 'Set for a log: a digest of the start of its first line, or of no text if that is not known.';
comment on column idocdb.messages.mapping is 'Of a log. All its versions are loaded with this mapping.';
comment on column idocdb.messages.pattern is 'Of a log. All its versions are cut into records with this pattern.';
comment on column idocdb.messages.marks is
    'Of a log: for each of its first million lines with text, 4 bytes of a checksum of the log up to there. They identify a shorter version without the original.';
comment on column idocdb.messages.deleted is 'Of a log: the positions that no load fills again.';

-- A count that reaches zero goes, and with it the names in its subject.
create or replace function idocdb.add_to_total(counted text[], added bigint) returns void language plpgsql strict as $$
declare
    free tid;
    before bigint;
begin
    if added = 0 then
        return;
    elsif current_setting('transaction_isolation') = 'read committed' then
        select ctid, amount into free, before from idocdb.totals where subject = counted limit 1 for update skip locked;
    end if;
    if free is null then
        insert into idocdb.totals values (counted, added);
    elsif before + added = 0 then
        delete from idocdb.totals where ctid = free;
    else
        update idocdb.totals set amount = amount + added where ctid = free;
    end if;
end $$;
delete from idocdb.totals where subject in (select subject from idocdb.totals group by 1 having sum(amount) = 0);

-- Dispatch: what --new tries again, and what goes last.

alter table idocdb.outbox add received_at timestamptz, add stopped bigint, add staging text;
comment on column idocdb.outbox.staging is 'The hidden folder that its file passes through, until an answer is recorded.';
do $$
begin
    alter table idocdb.outbox alter body set compression lz4; -- the default takes longer than all the rest of a dispatch
exception when feature_not_supported then
    null;
end $$;
comment on column idocdb.outbox.received_at is
    'That of the document in this entry, so it differs once the document is replaced. NULL in entries that were sent before format 3.';
comment on column idocdb.outbox.stopped is 'Set if the last attempt at this document stopped a run: the id of the entry that did. The highest goes last.';
comment on column idocdb.outbox.denied is
    'For a failed entry: the receiver has not judged the document, as with a wrong password, so dispatch --new tries again.';
update idocdb.outbox o set received_at = least(o.updated_at, d.received_at) from idocdb.documents d where d.id = o.document and state <> 'sent';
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

-- Views by path.

create function idocdb.only_value(candidates anyarray, document bigint, view_column text) returns anyelement language plpgsql stable strict parallel safe as $$
begin
    if cardinality(candidates) > 1 then
        raise cardinality_violation using
            message = format('%s has %s values in one row of document %s, such as %L and %L', view_column, cardinality(candidates), document, candidates[1], candidates[2]),
            hint = 'Query the table itself, or give the mapping a view whose path has a condition, sum(...) or first(...).';
    end if;
    return candidates[1];
end $$;
comment on function idocdb.only_value is 'For views: the one value that a path has found. Several are an error, so that none passes for all.';

create function idocdb.lock_type(type text) returns text language plpgsql as $$
declare
    schema_name text;
begin
    select name into schema_name
    from (select distinct on (name) name, idoc_type from idocdb.mappings order by name, version desc) current
    where type in (name, nullif(idoc_type, '')) and exists (select from pg_namespace where nspname = name)
    order by name = type desc;
    if not found then
        raise exception 'there is no document type %', quote_nullable(type) using hint = '`idocdb status` lists the types.';
    end if;
    -- As a load does, wait for a change of the mapping.
    perform pg_advisory_xact_lock_shared(hashtext('idocdb'), hashtext(schema_name));
    return schema_name;
end $$;
comment on function idocdb.lock_type is 'Returns the name of a mapping, or of the one for an IDoc type. That cannot change until the transaction ends.';

-- A new IDoc says what it is.
create or replace function idocdb.new_document(type text) returns bigint language plpgsql as $$
declare
    schema_name text := idocdb.lock_type(type);
    is_distributed boolean := (select distributed from idocdb.mappings where name = schema_name order by version desc limit 1);
    new_id bigint;
    columns text;
    texts text;
begin
    -- A mapping with when: has no idoc_type, so its text says which type it names first.
    select string_agg(format(', %I', f.column_name), ''), string_agg(format(', %L', case step[2] when 'TABNAM' then step[1] else first_type end), '')
    into columns, texts
    from (select fields, coalesce(nullif(idoc_type, ''), substring(canonical from '(?n)^idoc: \[?["'']?([^]"'', ]+)')) as first_type
            from idocdb.mappings where name = schema_name order by version desc limit 1) m,
        jsonb_to_recordset(m.fields) f (path text, table_name text, column_name text, type text),
        regexp_match(f.path, '^(EDI_DC[^/]*)/(TABNAM|IDOCTYP)$') step
    where first_type is not null and step is not null and f.table_name = 'document' and f.type = 'text';
    insert into idocdb.documents (mapping) values (schema_name) returning id into new_id;
    if is_distributed then
        execute format('insert into %I._documents values ($1)', schema_name) using new_id;
    end if;
    execute format('insert into %I.document (_doc%s) values ($1%s)', schema_name, columns, texts) using new_id;
    if is_distributed then -- it has no triggers
        execute format('update %I._documents set _held = 0 where _doc = $1', schema_name) using new_id;
        insert into idocdb.pending_changes values (array[new_id], array[schema_name], '{stored}');
    end if;
    return new_id;
end $$;
comment on function idocdb.new_document is 'Adds a document of a mapping or IDoc type, and returns its _doc. It is empty except for TABNAM and IDOCTYP.';

-- Evolving.

alter table idocdb.mappings add evolved text[], add retired text[];
comment on column idocdb.mappings.evolved is 'Set if --evolve made this version: the steps of its plan.';
comment on column idocdb.mappings.retired is 'The tables and columns that the next version lacks. --evolve gives their names to no others.';

-- The tables of applications.

create function idocdb.refuse(message text, variadic arguments text[]) returns void language plpgsql as $$
begin
    raise sqlstate 'ID000' using message = format(message, variadic arguments);
end $$;

create function idocdb.adopt(type text, variadic id anycompatiblearray) returns bigint language plpgsql as $$
declare
    schema_name text := idocdb.lock_type(type);
    document bigint;
begin
    if not exists (select from pg_class where oid = to_regclass(format('%I.document', schema_name)) and relkind = 'v') then
        raise exception 'the documents of % are in no table of yours', schema_name using hint = 'Give the mapping `into`, or call idocdb.new_document.';
    end if;
    execute format('select %I._adopt($1)', schema_name) into document using id::text[];
    return document;
end $$;
comment on function idocdb.adopt is 'Makes a document of the row with this primary key, in the table that a mapping goes into, unless it is one. Returns its _doc.';

create function idocdb.written_since(loaded jsonb, hashes jsonb, line anyelement) returns text[] language plpgsql as $$
declare
    written text[] := '{}';
    c record;
    is_default boolean;
begin
    if hashes = loaded then
        return written;
    end if;
    for c in
        select key, value, format_type(atttypid, atttypmod) as type, case when not loaded ? key then pg_get_expr(adbin, adrelid) end as initial
        from jsonb_each(to_jsonb(line)) join pg_attribute on attname = key::name left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
        where attrelid = (select typrelid from pg_type where oid = pg_typeof(line)) and attgenerated = '' and case
            when loaded ? key then hashes -> key <> loaded -> key
            when value = 'null' or attidentity <> '' or to_jsonb(attmissingval) -> 0 = value then false
            else not exists (select from jsonb_each(loaded) renamed where not hashes ? renamed.key and renamed.value = hashes -> attname::text)
                and not exists (select from regexp_matches(adbin::text, ':funcid (\d+)', 'g') f join pg_proc p on p.oid = f[1]::oid where provolatile = 'v') end
        order by attnum
    loop
        is_default := false;
        if c.initial is not null then
            execute format('select to_jsonb((%s)::%s) = $1', c.initial, c.type) into is_default using c.value;
        end if;
        if is_default is not true then
            written := written || c.key;
        end if;
    end loop;
    return written;
end $$;
comment on function idocdb.written_since is
    'The columns of a row that have another value than a load left, given their hashes. One without a hash counts unless it is NULL, has its default or was only renamed.';

create function idocdb.foreign_key_join(foreign_key pg_constraint, referring text, referred text) returns text language sql stable return (
    select string_agg(format('%s.%I = %s.%I', referring, a.attname, referred, b.attname), ' and ')
    from unnest(foreign_key.conkey, foreign_key.confkey) k (a, b), pg_attribute a, pg_attribute b
    where (a.attrelid, a.attnum, b.attrelid, b.attnum) = (foreign_key.conrelid, k.a, foreign_key.confrelid, k.b));

-- Columns are looked up each time, since an application may add one at any time.
create function idocdb.update_links(links regclass, documents bigint[], link_column text, new_value text) returns void language plpgsql set timezone = 'UTC' as $$
declare
    link pg_constraint := (select c from pg_constraint c where conrelid = links and contype = 'f' and conparentid = 0);
begin
    execute (
        select format('update %s s set %I = (select %s from %s u where %s) where s._doc = any($1)', links, link_column,
            format(new_value, format('jsonb_object(%L, array[%s]::text[])', array_agg(attname), string_agg(format('jsonb_hash(to_jsonb(u.%I))', attname), ', '))),
            link.confrelid::regclass, idocdb.foreign_key_join(link, 's', 'u'))
        from pg_attribute where attrelid = link.confrelid and attnum > 0 and not attisdropped) using documents;
end $$;
comment on function idocdb.update_links is 'Sets a column in the links s of some documents. In the new value, u is the linked row, and %s stands for a hash of each of its columns.';

-- Foreign keys are looked up each time, since an application may add one at any time.
create function idocdb.remove_rows(links regclass, documents bigint[]) returns void language plpgsql
set row_security = off set enable_seqscan = on as $$
declare
    link pg_constraint := (select c from pg_constraint c where conrelid = links and contype = 'f' and conparentid = 0);
    target regclass := link.confrelid;
    marked text := format('%s s where s._doc = any($1) and s._seq < 0 and %s', links, idocdb.foreign_key_join(link, 's', 'u'));
    row_key text := (select format('concat_ws(%L, %s)', ', ', string_agg('s._key' || n, ', ')) from generate_subscripts(link.conkey, 1) n);
    reference pg_constraint;
    amount bigint;
    blocked text;
    columns text;
begin
    execute format('select count(*) from (select from %s u, %s for update of u) locked', target, marked) into amount using documents;
    if amount = 0 then
        return;
    end if;
    execute format($q$select %s, array_to_string(s._written, ', ') from %s u, %s and s._written <> '{}'$q$, row_key, target, marked) into blocked, columns using documents;
    perform idocdb.refuse('the replace would remove the row (%s) of %s, in which the application has added or written %s; undo that, or delete the row',
        blocked, target::text, columns) where blocked is not null;
    for reference in select * from pg_constraint where contype = 'f' and conparentid = 0 and conrelid <> links
        and confrelid in (select target union select relid from pg_partition_tree(target))
    loop
        execute format('select %s from %s r, %s u, %s and %s and %s limit 1', row_key, reference.conrelid::regclass, target, marked,
            idocdb.foreign_key_join(reference, 'r', 'u'), case when reference.conrelid <> target then 'true' else
                format('not exists (select from %s s where s._doc = any($1) and s._seq < 0 and %s)', links, idocdb.foreign_key_join(link, 's', 'r')) end)
        into blocked using documents;
        perform idocdb.refuse('the row (%s) of %s cannot be removed, since %s refers to it by %s; remove that reference first',
            blocked, target::text, reference.conrelid::regclass::text, reference.conname) where blocked is not null;
    end loop;
    execute format('with removed as (delete from %s u using %s returning 1) select $2 - count(*) from removed', target, marked) into amount using documents, amount;
    perform idocdb.refuse('a trigger on %s has kept a row that is no longer in its document', target::text) where amount > 0;
end $$;
comment on function idocdb.remove_rows is 'Deletes the rows of an application whose links have a negative _seq, unless that would lose something of the application.';

-- Citus.

alter table idocdb.mappings add distributed boolean not null default false;
comment on column idocdb.mappings.distributed is 'Its tables are on the workers of a Citus cluster.';

create table idocdb.commits ();
alter table idocdb.commits replica identity full;
grant select, update on idocdb.commits to public;
comment on table idocdb.commits is 'It has no rows. Locking it in share mode, which needs the grant, waits for the commits of documents and holds back new ones.';

-- Its lock on idocdb.commits lasts until the workers have committed too. That on idocdb.changes would not do, since VACUUM takes one too.
create or replace function idocdb.publish_changes() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off as $$
begin
    if tg_op = 'INSERT' then
        delete from idocdb.pending_changes where ctid = new.ctid;
        perform idocdb.add_to_total(array['documents', mapping], sum(case kind when 'stored' then 1 when 'deleted' then -1 end))
        from unnest(new.mappings, new.kinds) changed (mapping, kind) group by mapping;
    else
        lock idocdb.commits in row exclusive mode;
        perform pg_advisory_xact_lock(hashtext('idocdb changes'));
        insert into idocdb.changes (document, mapping, kind, at)
        select *, (select clock_timestamp()) from unnest(old.documents, old.mappings, old.kinds);
        notify idocdb_changes;
    end if;
    return null;
end $$;

create function idocdb.finish_commits() returns void language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
    if not (select rolsuper from pg_roles where rolname = current_user) then
        raise insufficient_privilege using message = 'only a superuser can finish the commits of a worker that has crashed; '
            'as one, run: alter function idocdb.finish_commits owner to current_user';
    end if;
    perform recover_prepared_transactions();
end $$;
grant execute on function idocdb.finish_commits to public;
comment on function idocdb.finish_commits is 'Has the workers commit what the coordinator has committed. Citus itself does that only once a minute.';

-- Whoever runs the upgrade, the new objects get the owner of the old ones, and idocdb.replaced gets the grants of idocdb.copies.
-- Only finish_commits keeps its owner, since that has to be a superuser.
do $$
declare
    owner regrole := (select relowner from pg_class where oid = 'idocdb.messages'::regclass);
    statement text;
begin
    for statement in
        select format('alter table idocdb.%I owner to %s', name, owner) from unnest(array['replaced', 'commits']) name
        union all
        select format('alter function idocdb.%s owner to %s', signature, owner) from unnest(array[
            'advance_backlogs()', 'only_value(anyarray, bigint, text)', 'lock_type(text)', 'refuse(text, text[])', 'adopt(text, anycompatiblearray)',
            'written_since(jsonb, jsonb, anyelement)', 'foreign_key_join(pg_constraint, text, text)',
            'update_links(regclass, bigint[], text, text)', 'remove_rows(regclass, bigint[])']) signature
        union all
        select format('grant %s on idocdb.replaced to %s', privilege_type, case grantee when 0 then 'public' else grantee::regrole::text end)
        from pg_class, aclexplode(relacl) where oid = 'idocdb.copies'::regclass and grantee <> relowner
    loop
        execute statement;
    end loop;
end $$;
