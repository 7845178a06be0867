
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE EXTENSION IF NOT EXISTS citus WITH SCHEMA pg_catalog;

COMMENT ON EXTENSION citus IS 'Citus distributed database';

CREATE SCHEMA idocdb;

CREATE SCHEMA note;

CREATE FUNCTION idocdb.add_to_total(counted text[], added bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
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

CREATE FUNCTION idocdb.adopt(type text, VARIADIC id anycompatiblearray) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
declare
    schema_name text := idocdb.lock_type(type);
    document bigint;
begin
    if not exists (select from pg_class where oid = to_regclass(format('%I.document', schema_name)) and relkind = 'v') then
        raise exception 'the documents of % are in no table of yours', schema_name using hint = 'Give the mapping `into`, or call idocdb.new_document.';
    end if;
    execute format('select %I._adopt($1)', schema_name) into document using id::text[];
    return document;
end $_$;

COMMENT ON FUNCTION idocdb.adopt(type text, VARIADIC id anycompatiblearray) IS 'Makes a document of the row with this primary key, in the table that a mapping goes into, unless it is one. Returns its _doc.';

CREATE FUNCTION idocdb.advance_backlogs() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
    last bigint := (select max(seq) from idocdb.changes);
begin
    update idocdb.outbox_backlogs b set through = last, unsent = array(
        select unnest(b.unsent) union select document from idocdb.changes where seq > b.through and mapping = b.mapping)
    where b.through >= (select max(through) from idocdb.changes_pruned) and b.through < last and cardinality(b.unsent) + last - b.through <= 1000000;
    return null;
end $$;

COMMENT ON FUNCTION idocdb.advance_backlogs() IS 'Before the change feed is pruned, it adds to outbox_backlogs what they have not yet read of it.';

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE idocdb.changes (
    seq bigint NOT NULL,
    document bigint NOT NULL,
    mapping text NOT NULL,
    kind text NOT NULL,
    at timestamp with time zone NOT NULL,
    CONSTRAINT changes_kind_check CHECK ((kind = ANY (ARRAY['stored'::text, 'replaced'::text, 'deleted'::text])))
);

COMMENT ON TABLE idocdb.changes IS 'The change feed. Rows become visible in the order of seq, so a reader of "where seq > $last order by seq" misses none.';

CREATE FUNCTION idocdb.changes_after(last bigint) RETURNS SETOF idocdb.changes
    LANGUAGE sql STABLE
    AS $$
    select * from idocdb.changes where seq > last and idocdb.check_position(last) order by seq
$$;

COMMENT ON FUNCTION idocdb.changes_after(last bigint) IS 'The change feed after a position. It fails if prune has removed some of that.';

CREATE FUNCTION idocdb.check_position(last bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $_$
declare
    pruned bigint := (select max(through) from idocdb.changes_pruned);
begin
    if last < pruned then
        raise no_data_found using message = format(
            'the change feed is pruned through %s, so changes after %s are lost; read the tables anew, and continue after %1$s', pruned, last);
    end if;
    return true;
end $_$;

CREATE FUNCTION idocdb.copy_document(id bigint) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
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
end $_$;

COMMENT ON FUNCTION idocdb.copy_document(id bigint) IS 'Copies a document with all its rows, and returns the _doc of the copy.';

CREATE TABLE idocdb.totals (
    subject text[] NOT NULL,
    amount bigint NOT NULL
);

ALTER TABLE ONLY idocdb.totals REPLICA IDENTITY FULL;

COMMENT ON TABLE idocdb.totals IS 'Running counts of what count_all gives. A subject may have several rows, which add up.';

CREATE FUNCTION idocdb.count_all() RETURNS SETOF idocdb.totals
    LANGUAGE plpgsql STABLE
    AS $_$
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
end $_$;

COMMENT ON FUNCTION idocdb.count_all() IS 'Counts documents by type, messages, the bytes of originals, rejects by group, and dispatched documents by destination. It reads everything.';

CREATE FUNCTION idocdb.count_rows() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    AS $$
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

CREATE FUNCTION idocdb.file_name(path text) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN "left"(split_part(split_part(path, '/'::text, '-1'::integer), '!'::text, '-1'::integer), 100);

COMMENT ON FUNCTION idocdb.file_name(path text) IS 'The name of a message without its folders and archives, and short enough for an index.';

CREATE FUNCTION idocdb.finish_commits() RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
    if not (select rolsuper from pg_roles where rolname = current_user) then
        raise insufficient_privilege using message = 'only a superuser can finish the commits of a worker that has crashed; '
            'as one, run: alter function idocdb.finish_commits owner to current_user';
    end if;
    perform recover_prepared_transactions();
end $$;

COMMENT ON FUNCTION idocdb.finish_commits() IS 'Has the workers commit what the coordinator has committed. Citus itself does that only once a minute.';

CREATE FUNCTION idocdb.foreign_key_join(foreign_key pg_constraint, referring text, referred text) RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT string_agg(format('%s.%I = %s.%I'::text, foreign_key_join.referring, a.attname, foreign_key_join.referred, b.attname), ' and '::text) AS string_agg FROM UNNEST((foreign_key_join.foreign_key).conkey, (foreign_key_join.foreign_key).confkey) k(a, b), pg_attribute a, pg_attribute b WHERE ((a.attrelid = (foreign_key_join.foreign_key).conrelid) AND (a.attnum = k.a) AND (b.attrelid = (foreign_key_join.foreign_key).confrelid) AND (b.attnum = k.b)));

CREATE FUNCTION idocdb.is_loading() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((NOT (current_setting('idocdb.loading'::text, true) IS DISTINCT FROM 'on'::text)) AND (pg_trigger_depth() = 0));

COMMENT ON FUNCTION idocdb.is_loading() IS 'Only for the WHEN of a trigger: whether idocdb itself is writing, and not a trigger that it set off. It claims to be immutable so that it runs once for a statement, not for each row.';

CREATE FUNCTION idocdb.last_id_of_format_1() RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN 0;

COMMENT ON FUNCTION idocdb.last_id_of_format_1() IS 'The documents up to this id keep the root element that format 1 wrote for them.';

CREATE FUNCTION idocdb.lock_type(type text) RETURNS text
    LANGUAGE plpgsql
    AS $$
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

COMMENT ON FUNCTION idocdb.lock_type(type text) IS 'Returns the name of a mapping, or of the one for an IDoc type. That cannot change until the transaction ends.';

CREATE FUNCTION idocdb.new_document(type text) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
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
end $_$;

COMMENT ON FUNCTION idocdb.new_document(type text) IS 'Adds a document of a mapping or IDoc type, and returns its _doc. It is empty except for TABNAM and IDOCTYP.';

CREATE FUNCTION idocdb.only_value(candidates anyarray, document bigint, view_column text) RETURNS anyelement
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
begin
    if cardinality(candidates) > 1 then
        raise cardinality_violation using
            message = format('%s has %s values in one row of document %s, such as %L and %L', view_column, cardinality(candidates), document, candidates[1], candidates[2]),
            hint = 'Query the table itself, or give the mapping a view whose path has a condition, sum(...) or first(...).';
    end if;
    return candidates[1];
end $$;

COMMENT ON FUNCTION idocdb.only_value(candidates anyarray, document bigint, view_column text) IS 'For views: the one value that a path has found. Several are an error, so that none passes for all.';

CREATE FUNCTION idocdb.publish_changes() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    AS $$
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

CREATE FUNCTION idocdb.recount() RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    lock idocdb.totals in exclusive mode;
    delete from idocdb.totals;
    insert into idocdb.totals select * from idocdb.count_all();
end $$;

COMMENT ON FUNCTION idocdb.recount() IS 'Corrects totals after triggers were disabled. Loads wait meanwhile.';

CREATE FUNCTION idocdb.refuse(message text, VARIADIC arguments text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    raise sqlstate 'ID000' using message = format(message, variadic arguments);
end $$;

CREATE FUNCTION idocdb.reject_group(mapping text, idoc_type text, reason text, path text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY[mapping, CASE mapping WHEN ''::text THEN "left"(idoc_type, 100) ELSE ''::text END, reason, "left"(path, 400)];

COMMENT ON FUNCTION idocdb.reject_group(mapping text, idoc_type text, reason text, path text) IS 'What the rejects of a group have in common, short enough for an index.';

CREATE FUNCTION idocdb.remove_rows(links regclass, documents bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET row_security TO 'off'
    SET enable_seqscan TO 'on'
    AS $_$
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
end $_$;

COMMENT ON FUNCTION idocdb.remove_rows(links regclass, documents bigint[]) IS 'Deletes the rows of an application whose links have a negative _seq, unless that would lose something of the application.';

CREATE FUNCTION idocdb.update_links(links regclass, documents bigint[], link_column text, new_value text) RETURNS void
    LANGUAGE plpgsql
    SET "TimeZone" TO 'UTC'
    AS $_$
declare
    link pg_constraint := (select c from pg_constraint c where conrelid = links and contype = 'f' and conparentid = 0);
begin
    execute (
        select format('update %s s set %I = (select %s from %s u where %s) where s._doc = any($1)', links, link_column,
            format(new_value, format('jsonb_object(%L, array[%s]::text[])', array_agg(attname), string_agg(format('jsonb_hash(to_jsonb(u.%I))', attname), ', '))),
            link.confrelid::regclass, idocdb.foreign_key_join(link, 's', 'u'))
        from pg_attribute where attrelid = link.confrelid and attnum > 0 and not attisdropped) using documents;
end $_$;

COMMENT ON FUNCTION idocdb.update_links(links regclass, documents bigint[], link_column text, new_value text) IS 'Sets a column in the links s of some documents. In the new value, u is the linked row, and %s stands for a hash of each of its columns.';

CREATE FUNCTION idocdb.written_since(loaded jsonb, hashes jsonb, line anyelement) RETURNS text[]
    LANGUAGE plpgsql
    AS $_$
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
end $_$;

COMMENT ON FUNCTION idocdb.written_since(loaded jsonb, hashes jsonb, line anyelement) IS 'The columns of a row that have another value than a load left, given their hashes. One without a hash counts unless it is NULL, has its default or was only renamed.';

CREATE FUNCTION note._cascade() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
declare
    child text;
    parent_is_gone text := format('not exists (select from %I.%I p where (p._doc, p._seq) = (c._doc, c._parent))', tg_table_schema, tg_table_name);
begin
    if tg_op = 'DELETE' then
        if not exists (select from deleted) then
            return null;
        end if;
    end if;
    foreach child in array tg_argv loop
        child := format('%I.%I c', tg_table_schema, child);
        case tg_op
        when 'DELETE' then
            execute format('delete from %s using deleted d where (c._doc, c._parent) = (d._doc, d._seq) and %s', child, parent_is_gone);
        when 'TRUNCATE' then
            execute format('delete from %s', child);
        else
            execute format('with early as (update %s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4 and _seq <= 32)
                update %1$s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4 and _seq > 32', child)
            using new._doc, new._seq, old._doc, old._seq;
        end case;
    end loop;
    return null;
end $_$;

CREATE FUNCTION note._clear_column() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    if tg_nargs = 0 then
        perform set_config('idocdb.column_is_set', 'on', true);
    elsif current_setting('idocdb.column_is_set', true) = 'on' then
        perform set_config('idocdb.column_is_set', '', true);
    else
        new := jsonb_populate_record(new, jsonb_build_object(tg_argv[0], null));
    end if;
    return new;
end $$;

CREATE FUNCTION note._feed() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
begin
    if tg_op = 'UPDATE' then
        insert into idocdb.pending_changes values (array[old._doc, new._doc], array[tg_table_schema, tg_table_schema], tg_argv);
        return null;
    end if;
    execute format('insert into idocdb.pending_changes select array_agg(_doc order by _doc), array_agg($1), array_agg($2) from %s
        group by _doc / 10000 order by _doc / 10000', case tg_op when 'TRUNCATE' then tg_relid::regclass::text else 'changed' end)
    using tg_table_schema::text, tg_argv[0];
    return null;
end $_$;

CREATE FUNCTION note._require_parent() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
declare
    orphan boolean;
begin
    execute format('select exists (select from %1$I.%2$I c where (c._doc, c._seq) = ($1, $2) and not exists (
        select from %1$I.%3$I p where (p._doc, p._seq) = (c._doc, c._parent) for key share))', tg_table_schema, tg_table_name, tg_argv[0])
    into orphan using new._doc, new._seq;
    if orphan then
        raise foreign_key_violation using schema = tg_table_schema, table = tg_table_name, message = format(
            'a row of %I.%I has _doc %s and _parent %s, but %1$I.%5$I has no row with this _doc and _seq; set _parent to the _seq of the row above it',
            tg_table_schema, tg_table_name, new._doc, new._parent, tg_argv[0]);
    end if;
    return null;
end $_$;

CREATE TABLE idocdb.changes_pruned (
    through bigint NOT NULL
);

ALTER TABLE ONLY idocdb.changes_pruned REPLICA IDENTITY FULL;

COMMENT ON TABLE idocdb.changes_pruned IS 'One row: the last seq that prune has removed from changes.';

ALTER TABLE idocdb.changes ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME idocdb.changes_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE idocdb.commits (
);

ALTER TABLE ONLY idocdb.commits REPLICA IDENTITY FULL;

COMMENT ON TABLE idocdb.commits IS 'It has no rows. Locking it in share mode, which needs the grant, waits for the commits of documents and holds back new ones.';

CREATE TABLE idocdb.copies (
    document bigint NOT NULL,
    message bigint NOT NULL,
    "position" integer NOT NULL
);

COMMENT ON TABLE idocdb.copies IS 'The other places where a message had a document: as a duplicate, or in a version that was replaced.';

COMMENT ON COLUMN idocdb.copies."position" IS 'Where the message has the document. -1 if that is not known, or if the message may store it again.';

CREATE SEQUENCE idocdb.document_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE idocdb.documents (
    id bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    message bigint,
    received_at timestamp with time zone DEFAULT now() NOT NULL,
    "position" integer DEFAULT 0 NOT NULL,
    occurrence integer DEFAULT 0 NOT NULL,
    size integer DEFAULT 0 NOT NULL,
    weight integer DEFAULT 0 NOT NULL,
    identity uuid,
    content uuid,
    digest uuid,
    mapping text NOT NULL COLLATE pg_catalog."C",
    key text,
    number text COLLATE pg_catalog."C",
    first_received_at timestamp with time zone,
    twin integer DEFAULT 0 NOT NULL,
    prunings integer DEFAULT 0 NOT NULL
);

COMMENT ON TABLE idocdb.documents IS 'Where each document came from. id is _doc in the mapped tables. One written in SQL has no key or digest.';

COMMENT ON COLUMN idocdb.documents.weight IS 'The size less most of the padding. It decides how many are read at once.';

COMMENT ON COLUMN idocdb.documents.number IS 'The last part of the key without leading zeros, for searching.';

COMMENT ON COLUMN idocdb.documents.first_received_at IS 'Set if it was stored by a replay: when its message arrived.';

COMMENT ON COLUMN idocdb.documents.twin IS 'Numbers the documents that --on-conflict keep has stored with one key. One of them always has 0.';

COMMENT ON COLUMN idocdb.documents.prunings IS 'How often prune has selected it. A dispatch that read it before then stores no body.';

CREATE TABLE idocdb.mappings (
    name text NOT NULL,
    version integer NOT NULL,
    source text NOT NULL,
    canonical text NOT NULL,
    idoc_type text NOT NULL,
    tables text[] NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL,
    fields jsonb,
    evolved text[],
    retired text[],
    distributed boolean DEFAULT false NOT NULL
);

COMMENT ON TABLE idocdb.mappings IS 'Every version of every mapping; the highest is current. canonical has all defaults spelled out.';

COMMENT ON COLUMN idocdb.mappings.fields IS 'What the view fields shows. NULL in versions that format 1 stored and replaced.';

COMMENT ON COLUMN idocdb.mappings.evolved IS 'Set if --evolve made this version: the steps of its plan.';

COMMENT ON COLUMN idocdb.mappings.retired IS 'The tables and columns that the next version lacks. --evolve gives their names to no others.';

COMMENT ON COLUMN idocdb.mappings.distributed IS 'Its tables are on the workers of a Citus cluster.';

CREATE VIEW idocdb.fields AS
 SELECT m.name AS mapping,
    f.path,
    f.table_name,
    f.column_name,
    f.type,
    f.parent_table,
    f.description
   FROM idocdb.mappings m,
    LATERAL jsonb_to_recordset(m.fields) f(path text, table_name text, column_name text, type text, parent_table text, description text)
  WHERE ((m.version = ( SELECT max(mappings.version) AS max
           FROM idocdb.mappings
          WHERE (mappings.name = m.name))) AND (EXISTS ( SELECT
           FROM pg_namespace
          WHERE (pg_namespace.nspname = m.name))));

COMMENT ON VIEW idocdb.fields IS 'Each mapped column, with the path of its field in a document. The path of a derived column is NULL.';

CREATE TABLE idocdb.format (
    version bigint NOT NULL,
    dirty boolean NOT NULL
);

CREATE TABLE idocdb.intake (
    at timestamp with time zone DEFAULT now() NOT NULL,
    mapping text NOT NULL,
    stored integer NOT NULL,
    duplicates integer NOT NULL,
    rejected integer NOT NULL
);

ALTER TABLE ONLY idocdb.intake REPLICA IDENTITY FULL;

COMMENT ON TABLE idocdb.intake IS 'How many documents arrived from at to the end of that hour. An hour may have several rows. mapping is empty where none matched them.';

CREATE TABLE idocdb.log_versions (
    fingerprint uuid NOT NULL,
    message bigint NOT NULL
);

COMMENT ON TABLE idocdb.log_versions IS 'The shorter versions of a log that has grown. The message is the longest.';

CREATE SEQUENCE idocdb.message_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE idocdb.messages (
    id bigint DEFAULT nextval('idocdb.message_ids'::regclass) NOT NULL,
    fingerprint uuid,
    digest uuid,
    name text NOT NULL,
    size bigint NOT NULL,
    style bytea,
    envelope bytea,
    received_at timestamp with time zone DEFAULT now() NOT NULL,
    documents integer NOT NULL,
    context uuid,
    log uuid,
    pruned boolean DEFAULT false NOT NULL,
    withheld boolean DEFAULT false NOT NULL,
    mapping text,
    pattern text,
    marks bytea,
    deleted int4multirange
);
ALTER TABLE ONLY idocdb.messages ALTER COLUMN marks SET STORAGE EXTERNAL;

COMMENT ON TABLE idocdb.messages IS 'A file or request body, less its documents. One that was rejected whole has no style.';

COMMENT ON COLUMN idocdb.messages.documents IS 'How many documents it had, stored or not. For a message of format 1, at least so many.';

COMMENT ON COLUMN idocdb.messages.context IS 'A digest of the content of its envelope. It helps to tell documents without a key apart.';

COMMENT ON COLUMN idocdb.messages.log IS 'Set for a log: a digest of the start of its first line, or of no text if that is not known.';

COMMENT ON COLUMN idocdb.messages.pruned IS 'prune has removed its original. No message that has one of its documents stores an original again.';

COMMENT ON COLUMN idocdb.messages.withheld IS 'Its original is never stored, since it has a pruned document or a deleted record.';

COMMENT ON COLUMN idocdb.messages.mapping IS 'Of a log. All its versions are loaded with this mapping.';

COMMENT ON COLUMN idocdb.messages.pattern IS 'Of a log. All its versions are cut into records with this pattern.';

COMMENT ON COLUMN idocdb.messages.marks IS 'Of a log: for each of its first million lines with text, 4 bytes of a checksum of the log up to there. They identify a shorter version without the original.';

COMMENT ON COLUMN idocdb.messages.deleted IS 'Of a log: the positions that no load fills again.';

CREATE TABLE idocdb.originals (
    message bigint NOT NULL,
    chunk integer NOT NULL,
    data bytea NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY idocdb.originals ALTER COLUMN data SET STORAGE EXTERNAL;

COMMENT ON TABLE idocdb.originals IS 'Messages as received: each chunk is an S2 block of 1 MiB of them.';

CREATE TABLE idocdb.outbox (
    id bigint NOT NULL,
    document bigint NOT NULL,
    destination text NOT NULL,
    state text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    name text NOT NULL,
    content_type text NOT NULL,
    digest uuid NOT NULL,
    body bytea,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    denied boolean DEFAULT false NOT NULL,
    message_id uuid,
    remote_id text,
    received_at timestamp with time zone,
    stopped bigint,
    staging text,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'sent'::text, 'failed'::text, 'unknown'::text])))
);
ALTER TABLE ONLY idocdb.outbox ALTER COLUMN body SET COMPRESSION lz4;

COMMENT ON TABLE idocdb.outbox IS 'The bytes that were, or are to be, dispatched. An entry is unknown from just before it is sent until the answer is recorded.';

COMMENT ON COLUMN idocdb.outbox.digest IS 'Of the body without what dispatch adds: the message id, and required wrappers that are empty.';

COMMENT ON COLUMN idocdb.outbox.body IS 'NULL once it is pruned. The digest stays, so the same bytes are not sent again.';

COMMENT ON COLUMN idocdb.outbox.denied IS 'For a failed entry: the receiver has not judged the document, as with a wrong password, so dispatch --new tries again.';

COMMENT ON COLUMN idocdb.outbox.message_id IS 'The same for every attempt with the same digest. An IDoc in SOAP has it in ARCKEY. NULL in entries of format 1.';

COMMENT ON COLUMN idocdb.outbox.remote_id IS 'The number that the receiver gave the document, such as DbId in the answer of SAP.';

COMMENT ON COLUMN idocdb.outbox.received_at IS 'That of the document in this entry, so it differs once the document is replaced. NULL in entries that were sent before format 3.';

COMMENT ON COLUMN idocdb.outbox.stopped IS 'Set if the last attempt at this document stopped a run: the id of the entry that did. The highest goes last.';

COMMENT ON COLUMN idocdb.outbox.staging IS 'The hidden folder that its file passes through, until an answer is recorded.';

CREATE TABLE idocdb.outbox_backlogs (
    destination text NOT NULL,
    mapping text NOT NULL,
    through bigint NOT NULL,
    unsent bigint[] NOT NULL
);

COMMENT ON TABLE idocdb.outbox_backlogs IS 'For dispatch --new: the documents of the mapping that were not sent when the change feed ended at the seq through. A row may be deleted at any time.';

ALTER TABLE idocdb.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME idocdb.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE UNLOGGED TABLE idocdb.pending_changes (
    documents bigint[] NOT NULL,
    mappings text[] NOT NULL,
    kinds text[] NOT NULL
);

COMMENT ON TABLE idocdb.pending_changes IS 'What a transaction will add to changes when it commits. Other transactions see it empty.';

CREATE TABLE idocdb.rejects (
    id bigint NOT NULL,
    message bigint NOT NULL,
    "position" integer NOT NULL,
    occurrence integer NOT NULL,
    identity uuid,
    mapping text NOT NULL,
    idoc_type text NOT NULL,
    reason text NOT NULL,
    file text NOT NULL,
    line integer NOT NULL,
    path text NOT NULL,
    value text NOT NULL,
    cause text NOT NULL,
    first_line integer NOT NULL,
    input bytea NOT NULL,
    encoding text NOT NULL,
    rejected_at timestamp with time zone DEFAULT now() NOT NULL,
    hint text DEFAULT ''::text NOT NULL,
    key text,
    searched jsonb
);

COMMENT ON TABLE idocdb.rejects IS 'Rejected documents, in UTF-8. Position -1 is a message rejected whole, whose bytes are in originals.';

COMMENT ON COLUMN idocdb.rejects.hint IS 'A name for the step to take next. In rejects of format 1, that is part of the cause.';

COMMENT ON COLUMN idocdb.rejects.searched IS 'What it is found by: for each value without its leading zeros, the path and the value.';

ALTER TABLE idocdb.rejects ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME idocdb.rejects_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE idocdb.replaced (
    document bigint NOT NULL,
    content uuid NOT NULL,
    digest uuid NOT NULL,
    message bigint NOT NULL,
    pruned boolean NOT NULL
);

COMMENT ON TABLE idocdb.replaced IS 'The digests of the versions that were replaced, so that none comes back by itself. The message may be gone.';

CREATE TABLE idocdb.upgrades (
    mapping text NOT NULL,
    format integer NOT NULL
);

COMMENT ON TABLE idocdb.upgrades IS 'The mappings whose tables and documents are still in an earlier format. The empty name stands for the messages and the outbox.';

CREATE TABLE note._documents (
    _doc bigint NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _held integer
);

CREATE SEQUENCE note._inserted
    AS integer
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE;

CREATE TABLE note.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    lang text,
    id bigint,
    day date,
    due date,
    clock time without time zone,
    at timestamp with time zone,
    urgent boolean,
    code text,
    ref text,
    name text,
    city text,
    zip text,
    initial text,
    _residue bytea,
    _was_9_name text,
    CONSTRAINT "_12_9 first set initial to NULL" CHECK (((initial IS NULL) OR record_image_eq(ROW(name), ROW(_was_9_name)))),
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE note.document IS 'one row for each document';

COMMENT ON COLUMN note.document.lang IS '@lang';

COMMENT ON COLUMN note.document.id IS 'id';

COMMENT ON COLUMN note.document.day IS 'day';

COMMENT ON COLUMN note.document.due IS 'due';

COMMENT ON COLUMN note.document.clock IS 'clock';

COMMENT ON COLUMN note.document.at IS 'at';

COMMENT ON COLUMN note.document.urgent IS 'urgent';

COMMENT ON COLUMN note.document.code IS 'code';

COMMENT ON COLUMN note.document.ref IS 'x:ref';

COMMENT ON COLUMN note.document.name IS 'head/name';

COMMENT ON COLUMN note.document.city IS 'head/city';

COMMENT ON COLUMN note.document.zip IS 'head/zip';

COMMENT ON COLUMN note.document.initial IS 'derived from head/name';

CREATE TABLE note.item (
    _doc bigint NOT NULL,
    _seq integer DEFAULT nextval('note._inserted'::regclass) NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    role text,
    no bigint,
    price numeric,
    unit text,
    _residue bytea
);

COMMENT ON TABLE note.item IS 'one row for each item; its parent table is document';

COMMENT ON COLUMN note.item.role IS 'item/role';

COMMENT ON COLUMN note.item.no IS 'item/no';

COMMENT ON COLUMN note.item.price IS 'item/price';

COMMENT ON COLUMN note.item.unit IS 'item/price/@unit';

CREATE VIEW note.item_by_role AS
 SELECT r._doc,
    r._seq,
    idocdb.only_value(q0.v0, r._doc, 'note.item_by_role.a_no'::text) AS a_no,
    idocdb.only_value(q0.v1, r._doc, 'note.item_by_role.a_price'::text) AS a_price,
    idocdb.only_value(q0.v2, r._doc, 'note.item_by_role.a_unit'::text) AS a_unit
   FROM (note.document r
     LEFT JOIN LATERAL ( SELECT array_agg(t1_0.no) FILTER (WHERE (t1_0.no IS NOT NULL)) AS v0,
            array_agg(t1_0.price) FILTER (WHERE (t1_0.price IS NOT NULL)) AS v1,
            array_agg(DISTINCT t1_0.unit) FILTER (WHERE (NULLIF(btrim(t1_0.unit, ' 	
'::text), ''::text) IS NOT NULL)) AS v2
           FROM note.item t1_0
          WHERE ((t1_0._doc = r._doc) AND (COALESCE((btrim(t1_0.role, ' 	
'::text) = 'A'::text), false) = true))) q0 ON (true))
  WHERE true;

CREATE TABLE note.tag (
    _doc bigint NOT NULL,
    _seq integer DEFAULT nextval('note._inserted'::regclass) NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    tag text,
    _residue bytea
);

COMMENT ON TABLE note.tag IS 'one row for each item/tag; its parent table is item';

COMMENT ON COLUMN note.tag.tag IS 'item/tag';

INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (1, 1, 'note', 'stored', '2027-01-04 14:29:01.609208+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (2, 2, 'note', 'stored', '2027-01-04 14:29:01.609208+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (3, 3, 'note', 'stored', '2027-01-04 14:29:01.609208+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (4, 4, 'note', 'stored', '2027-01-04 14:29:01.609208+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (5, 5, 'note', 'stored', '2027-01-04 14:29:01.609208+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (6, 6, 'note', 'stored', '2027-01-04 14:29:01.609208+00');

INSERT INTO idocdb.changes_pruned VALUES (0);

INSERT INTO idocdb.documents VALUES (6, 2, '2027-01-04 14:29:01.603147+00', 2, 0, 26, 26, '669c141a-d1b5-99d7-5db0-dcd44513efb9', 'e344e468-83de-6238-9f19-8dec78137f74', '00000000-0000-001a-8bda-eec22e6f0b49', 'note', '6', '6', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (2, 1, '2027-01-04 14:29:01.603147+00', 1, 0, 432, 432, '7f235a8c-b3e5-ea8c-4377-73f3e526fb3b', '26c96e71-6c9a-fad9-0dc1-d52f1eda869a', '00000000-0000-01b0-ad1a-e3eabb78621a', 'note', '2', '2', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (5, 2, '2027-01-04 14:29:01.603147+00', 1, 0, 468, 468, '8dd0f41b-d428-2f75-38bc-527457fbfed1', 'c878384c-1692-1565-7a1f-617bab587104', '00000000-0000-01d2-d069-f90b3fcb4159', 'note', '005', '5', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (4, 2, '2027-01-04 14:29:01.603147+00', 0, 0, 119, 119, 'b0c557bb-04ba-7506-f366-91d165a1fdd6', '4c789432-b8e0-fe4a-4225-7002863a6d34', '00000000-0000-0077-191c-48494d1d6d7a', 'note', '4', '4', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (1, 1, '2027-01-04 14:29:01.603147+00', 0, 0, 409, 409, 'bcbf0e2d-0cd3-ad1d-9d6b-18fc7ef51c10', '3c960c49-dd3e-22db-138c-5c2833b6891f', '00000000-0000-0199-394f-65eb041acb8e', 'note', '1', '1', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (3, 1, '2027-01-04 14:29:01.603147+00', 2, 0, 409, 409, 'ca7d4469-212e-396a-177e-ff054a3a34f6', '4b79f183-fb2c-25ae-33e4-0eea09628c1b', '00000000-0000-0199-299e-d8338f131ee8', 'note', '3', '3', NULL, 0, 0);

INSERT INTO idocdb.format VALUES (3, false);

INSERT INTO idocdb.intake VALUES ('2027-01-04 14:29:01.603147+00', 'note', 6, 0, 0);

INSERT INTO idocdb.mappings VALUES ('note', 1, 'name: note
document: //note
key: [id]
namespaces: {x: "urn:example:extra"}
elements:
  "@version": {fixed: "1"}
  "@lang": text
  id: integer
  day: date(null="00000000")
  due: {format: date, invalid: keep}
  clock: time
  at: timestamp(layout="iso", zone="Europe/Berlin")
  urgent: flag
  code: trim | alpha(6)
  x:ref: text
  head:
    elements:
      name: text
      city: text
      zip: text
  item:
    table: item
    qualifier: role
    values: [A]
    elements:
      role: text
      no: ITEM_NO
      price: {format: ''decimal(scale=2, sign="trailing")'', elements: {"@unit": text}}
      tag: {table: tag, format: text}
derive:
  initial: head/name | cut(0, 1)
', 'name: note
document: //note
key: [id]
unmapped: keep
evolve: add
namespaces:
  x: urn:example:extra
elements:
  "@version": {fixed: "1"}
  "@lang": {column: lang, format: text, invalid: reject}
  id: {column: id, format: integer, invalid: reject}
  day: {column: day, format: ''date(layout="YYYYMMDD", null="00000000")'', invalid: reject}
  due: {column: due, format: date(layout="YYYYMMDD"), invalid: keep}
  clock: {column: clock, format: time(layout="hhmmss"), invalid: reject}
  at: {column: at, format: ''timestamp(layout="iso", zone="Europe/Berlin")'', invalid: reject}
  urgent: {column: urgent, format: ''flag(true="X", false="")'', invalid: reject}
  code: {column: code, format: trim | alpha(width=6), invalid: reject}
  x:ref: {column: ref, format: text, invalid: reject}
  head:
    elements:
      name: {column: name, format: text, invalid: reject}
      city: {column: city, format: text, invalid: reject}
      zip: {column: zip, format: text, invalid: reject}
  item:
    table: item
    qualifier: role
    values: [A]
    elements:
      role: {column: role, format: text, invalid: reject}
      no: {column: no, format: leading_zeros(width=6), invalid: reject}
      price:
        column: price
        format: decimal(scale=2, sign="trailing", width=0, pad=" ", point=".", group="")
        invalid: reject
        elements:
          "@unit": {column: unit, format: text, invalid: reject}
      tag: {table: tag, column: tag, format: text, invalid: reject}
derive:
  initial: head/name | cut(from=0, to=1) | text
', '', '{document,item,tag}', '2027-01-04 14:29:01.593642+00', '[{"path": "@lang", "type": "text", "table_name": "document", "column_name": "lang"}, {"path": "id", "type": "bigint", "table_name": "document", "column_name": "id"}, {"path": "day", "type": "date", "table_name": "document", "column_name": "day"}, {"path": "due", "type": "date", "table_name": "document", "column_name": "due"}, {"path": "clock", "type": "time", "table_name": "document", "column_name": "clock"}, {"path": "at", "type": "timestamptz", "table_name": "document", "column_name": "at"}, {"path": "urgent", "type": "boolean", "table_name": "document", "column_name": "urgent"}, {"path": "code", "type": "text", "table_name": "document", "column_name": "code"}, {"path": "x:ref", "type": "text", "table_name": "document", "column_name": "ref"}, {"path": "head/name", "type": "text", "table_name": "document", "column_name": "name"}, {"path": "head/city", "type": "text", "table_name": "document", "column_name": "city"}, {"path": "head/zip", "type": "text", "table_name": "document", "column_name": "zip"}, {"type": "text", "table_name": "document", "column_name": "initial"}, {"path": "item/role", "type": "text", "table_name": "item", "column_name": "role", "parent_table": "document"}, {"path": "item/no", "type": "bigint", "table_name": "item", "column_name": "no", "parent_table": "document"}, {"path": "item/price", "type": "numeric", "table_name": "item", "column_name": "price", "parent_table": "document"}, {"path": "item/price/@unit", "type": "text", "table_name": "item", "column_name": "unit", "parent_table": "document"}, {"path": "item/tag", "type": "text", "table_name": "tag", "column_name": "tag", "parent_table": "item"}]', NULL, NULL, true);

INSERT INTO idocdb.messages VALUES (2, 'c362d257-5fb0-d220-d1bc-674b7b5828b7', '18b15a6b-0499-d6ee-383f-1a7100a9dd6b', '../format1/inputs/02-irregular.xml', 630, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d2c226465636c61726174696f6e73223a5b2220786d6c6e733a783d5c2275726e3a6578616d706c653a65787472615c22225d7d', '\x00073c6e6f7465733e030a0a3c2f6e6f7465733e0a', '2027-01-04 14:29:01.603147+00', 3, 'f01a5c30-269b-5dd7-a004-dcbee305b659', NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (1, 'ce5fba5a-bde3-4447-b6df-6b09a6624089', '3dceaf4f-ecf7-ed02-f210-9e023f4deee0', '../format1/inputs/01-regular.xml', 1325, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x002e3c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c6e6f7465733e01130a20203c212d2d206265747765656e202d2d3e030a0a3c2f6e6f7465733e0a', '2027-01-04 14:29:01.603147+00', 3, 'f01a5c30-269b-5dd7-a004-dcbee305b659', NULL, false, false, NULL, NULL, NULL, NULL);

INSERT INTO idocdb.originals VALUES (1, 0, '\xad0ac03c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c6e6f7465733e0a2020050a1d312822206c616e673d22646522011f2820203c69643e313c2f69640d0f346461793e32303236303330323c2f010e092734636c6f636b3e3234303030303c2f090e091a0461740531482d30332d30325430383a31353a30302b30313a012a0461740d5924757267656e743e583c2f0d0a091730636f64653e3030303034323c2f050d0918086865610d935420203c6e616d653e4164612026616d703b20436f3c2f0513052b1c20203c636974792f090e043c2f193a103c6974656d097f2820203c726f6c653e413c2f05081115046e6f057d1431303c2f6e6f152b60707269636520756e69743d22455552223e31322e35302d3c2f05191527207461673e7265643c2f0109113c010c14626c75653c2f010a0516043c2f118901660074057e383c212d2d206265747765656e202d2d0513011c3ddd52ac0100321500c34020203c7a69703e30313233343c2f7a6970090031c31500998eb00100331500c33199150096696408733e0a');
INSERT INTO idocdb.originals VALUES (2, 0, '\xf604243c6e6f7465733e0a2020050a9c20786d6c6e733a783d2275726e3a6578616d706c653a6578747261222076657273696f6e3d22312201312820203c69643e343c2f69640d0f346461793e32303236303330323c2f010e092720783a7265663e723c2f0909016d002f016e013709772c206c616e67203d2027656e270d840079150006306f7468657222206f64643d22311d8c0032110070212d2d206120636f6d6d656e74202d2d3e3c3f6b65657020746869733f0d2401932e9900186964203e30303501c3002011232c75653e736f6f6e3c2f6475650d1424636f64653e2037203c2f050a09152c793a757267656e743e583c2f150c091b10686561642f0d50706974656d3e3c6e6f3e31303c2f6e6f3e3c70726963653e2d312e353c2f090c043c2f052509304c756e6b6e6f776e20613d2262223e746578743c2f0d1409521473747261792001190931193c6820203c7461673e3c215b43444154415b3c623e5d5d3e3c2f746167093b0921002f560d002c726f6c653e262336363b3c2f050c0526329c006461743e323032362d30332d30325430373a31353a30305a3c2f6101fa01df3dd4143e3c69643e36215b003e111a090808733e0a');

INSERT INTO idocdb.totals VALUES ('{messages}', 2);
INSERT INTO idocdb.totals VALUES ('{originals}', 861);
INSERT INTO idocdb.totals VALUES ('{documents,note}', 6);

INSERT INTO note._documents VALUES (1, 0, 0);
INSERT INTO note._documents VALUES (3, 0, 0);
INSERT INTO note._documents VALUES (4, 0, 0);
INSERT INTO note._documents VALUES (5, 0, 0);
INSERT INTO note._documents VALUES (2, 0, 0);
INSERT INTO note._documents VALUES (6, 0, 0);

INSERT INTO note.document VALUES (4, 0, 0, NULL, 4, '2026-03-02', NULL, NULL, NULL, NULL, NULL, 'r', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO note.document VALUES (5, 0, 0, 'en', 5, NULL, NULL, NULL, '2026-03-02 07:15:00+00', true, '7', NULL, NULL, NULL, NULL, NULL, '\x010c00000505406c616e670220208704203d202702084076657273696f6e0132400012084076657273696f6e00000000406c616e67c027084076657273696f6e000220786d6c6e733a793d2275726e3a6578616d706c653a6f7468657222c013084076657273696f6e0003206f64643d22312201036461790089043e3c2f3e00026964033030358801208b0120020364756504736f6f6e0004636f646501370606757267656e740179030468656164000002617414323032362d30332d30325430373a31353a30305a0a00020a20c12902696400010a202020203c212d2d206120636f6d6d656e74202d2d3e3c3f6b65657020746869733f3ec10a02696400000000646179c10f06757267656e7400000000636f6465c129046974656d02030a202020203c756e6b6e6f776e20613d2262223e746578743c2f756e6b6e6f776e3ec116046974656d02030a2020202073747261792074657874c10700000000006174', NULL);
INSERT INTO note.document VALUES (1, 0, 0, 'de', 1, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', NULL, 'A', NULL, 'Ada & Co');
INSERT INTO note.document VALUES (3, 0, 0, 'de', 3, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', NULL, 'A', NULL, 'Ada & Co');
INSERT INTO note.document VALUES (6, 0, 0, NULL, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x010c000004084076657273696f6e0005026964000a0000040364617900', NULL);
INSERT INTO note.document VALUES (2, 0, 0, 'de', 2, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', '01234', 'A', NULL, 'Ada & Co');

INSERT INTO note.item VALUES (1, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (3, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (5, 1, 0, NULL, 10, -1.5, NULL, '\x0105026e6f0080023130050570726963650080042d312e350a0000');
INSERT INTO note.item VALUES (5, 2, 0, 'B', NULL, NULL, NULL, '\x010004726f6c6505262336363b41000c04726f6c6500000100746167');
INSERT INTO note.item VALUES (1, 1000000000, 0, 'Z', NULL, NULL, NULL, NULL);
INSERT INTO note.item VALUES (2, 1, 0, 'A', 10, -12.50, 'EUR', NULL);

INSERT INTO note.tag VALUES (1, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (1, 2, 1, 'blue', NULL);
INSERT INTO note.tag VALUES (3, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (3, 2, 1, 'blue', NULL);
INSERT INTO note.tag VALUES (5, 1, 2, '<b>', '\x0100000f3c215b43444154415b3c623e5d5d3e');
INSERT INTO note.tag VALUES (5, 2, 2, '', NULL);
INSERT INTO note.tag VALUES (5, 3, 2, '', NULL);
INSERT INTO note.tag VALUES (2, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (2, 2, 1, 'blue', NULL);

SELECT pg_catalog.setval('idocdb.changes_seq_seq', 6, true);

SELECT pg_catalog.setval('idocdb.document_ids', 6, true);

SELECT pg_catalog.setval('idocdb.message_ids', 2, true);

SELECT pg_catalog.setval('idocdb.outbox_id_seq', 1, false);

SELECT pg_catalog.setval('idocdb.rejects_id_seq', 1, false);

SELECT pg_catalog.setval('note._inserted', 1000000000, true);

ALTER TABLE ONLY idocdb.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY idocdb.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (document, message, "position");

ALTER TABLE ONLY idocdb.documents
    ADD CONSTRAINT documents_identity_twin_key UNIQUE (identity, twin);

ALTER TABLE ONLY idocdb.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);

ALTER TABLE ONLY idocdb.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);

ALTER TABLE ONLY idocdb.log_versions
    ADD CONSTRAINT log_versions_pkey PRIMARY KEY (fingerprint);

ALTER TABLE ONLY idocdb.mappings
    ADD CONSTRAINT mappings_pkey PRIMARY KEY (name, version);

ALTER TABLE ONLY idocdb.messages
    ADD CONSTRAINT messages_fingerprint_key UNIQUE (fingerprint);

ALTER TABLE ONLY idocdb.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);

ALTER TABLE ONLY idocdb.originals
    ADD CONSTRAINT originals_pkey PRIMARY KEY (message, chunk);

ALTER TABLE ONLY idocdb.outbox_backlogs
    ADD CONSTRAINT outbox_backlogs_pkey PRIMARY KEY (destination, mapping);

ALTER TABLE ONLY idocdb.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);

ALTER TABLE ONLY idocdb.rejects
    ADD CONSTRAINT rejects_message_position_key UNIQUE (message, "position");

ALTER TABLE ONLY idocdb.rejects
    ADD CONSTRAINT rejects_pkey PRIMARY KEY (id);

ALTER TABLE ONLY idocdb.replaced
    ADD CONSTRAINT replaced_pkey PRIMARY KEY (document, content);

ALTER TABLE ONLY idocdb.upgrades
    ADD CONSTRAINT upgrades_pkey PRIMARY KEY (mapping);

ALTER TABLE ONLY note._documents
    ADD CONSTRAINT _documents_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY note.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY note.item
    ADD CONSTRAINT item_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY note.tag
    ADD CONSTRAINT tag_pkey PRIMARY KEY (_doc, _seq);

CREATE INDEX copies_by_message ON idocdb.copies USING btree (message);

CREATE INDEX documents_by_content ON idocdb.documents USING btree (content, occurrence) WHERE (key IS NULL);

CREATE INDEX documents_by_mapping ON idocdb.documents USING btree (mapping, COALESCE(first_received_at, received_at), id);

CREATE INDEX documents_by_number ON idocdb.documents USING btree (number) WHERE (number IS NOT NULL);

CREATE INDEX documents_by_position ON idocdb.documents USING btree (message, "position");

CREATE INDEX intake_by_time ON idocdb.intake USING btree (at);

CREATE INDEX log_versions_by_message ON idocdb.log_versions USING btree (message);

CREATE INDEX messages_by_archive ON idocdb.messages USING btree (idocdb.file_name(split_part(name, '!'::text, 1)) COLLATE "C") WHERE (name ~~ '%!%'::text);

CREATE INDEX messages_by_digest ON idocdb.messages USING btree (digest);

CREATE INDEX messages_by_file_name ON idocdb.messages USING btree (idocdb.file_name(name) COLLATE "C");

CREATE INDEX messages_by_log ON idocdb.messages USING btree (log) WHERE (log IS NOT NULL);

CREATE INDEX messages_to_prune ON idocdb.messages USING btree (received_at) WHERE ((NOT pruned) AND (style IS NOT NULL));

CREATE INDEX outbox_by_destination ON idocdb.outbox USING btree (destination);

CREATE INDEX outbox_by_document ON idocdb.outbox USING btree (document, destination, id);

CREATE INDEX outbox_not_sent ON idocdb.outbox USING btree (id) WHERE (state <> 'sent'::text);

CREATE INDEX outbox_to_prune ON idocdb.outbox USING btree (updated_at) WHERE ((state = 'sent'::text) AND (body IS NOT NULL));

CREATE INDEX rejects_by_group ON idocdb.rejects USING btree (idocdb.reject_group(mapping, idoc_type, reason, path), id);

CREATE INDEX rejects_by_identity ON idocdb.rejects USING btree (identity);

CREATE INDEX rejects_by_time ON idocdb.rejects USING btree (rejected_at);

CREATE INDEX rejects_by_value ON idocdb.rejects USING gin (searched) WITH (fastupdate=off);

CREATE INDEX totals_by_subject ON idocdb.totals USING hash (subject);

CREATE INDEX _parent_91968396c767705b ON note.tag USING btree (_doc, _parent);

CREATE INDEX _search_a56145270ce6b3be ON note.document USING btree ("left"(ltrim(btrim((id)::text, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (id IS NOT NULL);

CREATE TRIGGER advance_backlogs BEFORE DELETE OR TRUNCATE ON idocdb.changes FOR EACH STATEMENT EXECUTE FUNCTION idocdb.advance_backlogs();

CREATE TRIGGER count_deleted AFTER DELETE ON idocdb.messages REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('-1');

CREATE TRIGGER count_deleted AFTER DELETE ON idocdb.originals REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('-1');

CREATE TRIGGER count_deleted AFTER DELETE ON idocdb.outbox REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('-1');

CREATE TRIGGER count_deleted AFTER DELETE ON idocdb.rejects REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('-1');

CREATE TRIGGER count_inserted AFTER INSERT ON idocdb.messages REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('1');

CREATE TRIGGER count_inserted AFTER INSERT ON idocdb.originals REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('1');

CREATE TRIGGER count_inserted AFTER INSERT ON idocdb.outbox REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('1');

CREATE TRIGGER count_inserted AFTER INSERT ON idocdb.rejects REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('1');

CREATE TRIGGER count_new AFTER UPDATE ON idocdb.rejects REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('1');

CREATE TRIGGER count_old AFTER UPDATE ON idocdb.rejects REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows('-1');

CREATE TRIGGER count_truncated AFTER TRUNCATE ON idocdb.messages FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows();

CREATE TRIGGER count_truncated AFTER TRUNCATE ON idocdb.originals FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows();

CREATE TRIGGER count_truncated AFTER TRUNCATE ON idocdb.outbox FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows();

CREATE TRIGGER count_truncated AFTER TRUNCATE ON idocdb.rejects FOR EACH STATEMENT EXECUTE FUNCTION idocdb.count_rows();

CREATE CONSTRAINT TRIGGER publish AFTER INSERT OR DELETE ON idocdb.pending_changes DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION idocdb.publish_changes();

ALTER TABLE ONLY idocdb.log_versions
    ADD CONSTRAINT log_versions_message_fkey FOREIGN KEY (message) REFERENCES idocdb.messages(id) ON DELETE CASCADE;

ALTER TABLE ONLY note.item
    ADD CONSTRAINT _parent_key_4a33eacd5fa65f2b FOREIGN KEY (_doc, _parent) REFERENCES note.document(_doc, _seq) ON DELETE CASCADE DEFERRABLE;

ALTER TABLE ONLY note.tag
    ADD CONSTRAINT _parent_key_91968396c767705b FOREIGN KEY (_doc, _parent) REFERENCES note.item(_doc, _seq) ON DELETE CASCADE DEFERRABLE;

ALTER TABLE ONLY note.document
    ADD CONSTRAINT "add a document with idocdb.new_document" FOREIGN KEY (_doc, _seq) REFERENCES note._documents(_doc, _seq);

ALTER TABLE ONLY note._documents
    ADD CONSTRAINT "remove a document with idocdb delete" FOREIGN KEY (_doc, _held) REFERENCES note.document(_doc, _seq);

