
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

CREATE SCHEMA bill;

CREATE SCHEMA desk;

CREATE SCHEMA entry;

CREATE SCHEMA idocdb;

CREATE SCHEMA log;

CREATE SCHEMA matmas05;

CREATE SCHEMA note;

CREATE SCHEMA orders05;

CREATE SCHEMA stock;

CREATE SCHEMA ticket;

CREATE SCHEMA trace;

CREATE FUNCTION bill._cascade() RETURNS trigger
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

CREATE FUNCTION bill._clear_column() RETURNS trigger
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

CREATE FUNCTION bill._feed() RETURNS trigger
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

CREATE FUNCTION bill._require_parent() RETURNS trigger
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

CREATE FUNCTION entry._cascade() RETURNS trigger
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

CREATE FUNCTION entry._clear_column() RETURNS trigger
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

CREATE FUNCTION entry._feed() RETURNS trigger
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

CREATE FUNCTION entry._require_parent() RETURNS trigger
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

CREATE FUNCTION log._cascade() RETURNS trigger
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

CREATE FUNCTION log._clear_column() RETURNS trigger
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

CREATE FUNCTION log._feed() RETURNS trigger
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

CREATE FUNCTION log._require_parent() RETURNS trigger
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

CREATE FUNCTION matmas05._cascade() RETURNS trigger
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

CREATE FUNCTION matmas05._clear_column() RETURNS trigger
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

CREATE FUNCTION matmas05._feed() RETURNS trigger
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

CREATE FUNCTION matmas05._require_parent() RETURNS trigger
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

CREATE FUNCTION orders05._cascade() RETURNS trigger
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

CREATE FUNCTION orders05._clear_column() RETURNS trigger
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

CREATE FUNCTION orders05._feed() RETURNS trigger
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

CREATE FUNCTION orders05._require_parent() RETURNS trigger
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

CREATE FUNCTION stock._cascade() RETURNS trigger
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

CREATE FUNCTION stock._clear_column() RETURNS trigger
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

CREATE FUNCTION stock._feed() RETURNS trigger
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

CREATE FUNCTION stock._require_parent() RETURNS trigger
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

CREATE FUNCTION ticket._adopt(text[]) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
declare
    _row "desk"."tickets"; _id bigint;
begin
    _row."id" := $1[1];
    perform from "desk"."tickets" u where (u."id") = (_row."id") and cardinality($1) = 1 for no key update;
    if not found then
        raise no_data_found using message = format('%s has no row with the primary key (%s)', 'desk.tickets', array_to_string($1, ', '));
    end if;
    select s._doc into _id from "ticket"."_tickets_6e5b29d9" s join "desk"."tickets" u on (u."id") = (s."_key1") where (u."id") = (_row."id");
    if not found then
        insert into idocdb.documents (mapping) values ('ticket') returning id into _id;
        insert into "ticket"."_tickets_6e5b29d9" values (_id, 0, 0, _row."id");
        insert into idocdb.pending_changes values (array[_id], array['ticket'], '{stored}');
    end if;
    perform "ticket"."_link"(array[_id]);
    return _id;
end$_$;

CREATE FUNCTION ticket._cascade() RETURNS trigger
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

CREATE FUNCTION ticket._clear_column() RETURNS trigger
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

CREATE FUNCTION ticket._discard(bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $_$begin
perform "ticket"."_link"($1), set_config('idocdb.replacing', 'on', true);
update "ticket"."_tickets_6e5b29d9" set _seq = -1 - _seq, _written = null where _doc = any($1);
update "ticket"."_work_2c532516" set _seq = -1 - _seq, _written = null where _doc = any($1);
end$_$;

CREATE FUNCTION ticket._feed() RETURNS trigger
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

CREATE FUNCTION ticket._link(bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $_$begin

		with shown (_is_new, _doc, _seq, _parent, "_key1") as (
			select s1._seq is null, s0._doc, ((select greatest(max(_seq), 1000000000) from "ticket"."_work_2c532516" where _doc = s0._doc) + row_number() over (partition by s0._doc order by u1."id"))::integer, s0._seq, u1."id" from "ticket"."_tickets_6e5b29d9" s0 join "desk"."tickets" u0 on (u0."id") = (s0."_key1")
    join "desk"."work" u1 on (u1."ticket") = (u0."id")
    left join "ticket"."_work_2c532516" s1 on (u1."id") = (s1."_key1") and (s1._doc, s1._parent) = (s0._doc, s0._seq) where s0._doc = any($1)),
		gone as (
			delete from "ticket"."_work_2c532516" where ("_key1") in (
				select "_key1" from "ticket"."_work_2c532516" where _doc = any($1) union select "_key1" from shown except select "_key1" from shown where not _is_new)
			returning 1)
		insert into "ticket"."_work_2c532516" (_doc, _seq, _parent, "_key1")
		select _doc, _seq, _parent, "_key1" from shown, (select count(*) from gone) deleted_first where _is_new;
		perform from "ticket"."_work_2c532516" s join "desk"."work" u on (u."id") = (s."_key1") where s._doc = any($1) for no key update of u;
perform idocdb.update_links('"ticket"."_work_2c532516"', $1, '_written', 'idocdb.written_since(s._loaded, %s, u.*)');
end$_$;

CREATE FUNCTION ticket._release(bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $_$begin
perform "ticket"."_link"($1), set_config('idocdb.replacing', 'on', true);
update "ticket"."_tickets_6e5b29d9" set _seq = -1 - _seq where _doc = any($1);
update "ticket"."_work_2c532516" set _seq = -1 - _seq where _doc = any($1);
perform idocdb.remove_rows('"ticket"."_work_2c532516"', $1);
end$_$;

CREATE FUNCTION ticket._require_parent() RETURNS trigger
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

CREATE FUNCTION ticket._settle(bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $_$begin
if current_setting('idocdb.replacing', true) = 'on' then
perform idocdb.remove_rows('"ticket"."_work_2c532516"', $1);
perform idocdb.remove_rows('"ticket"."_tickets_6e5b29d9"', $1);
end if;
perform idocdb.update_links('"ticket"."_work_2c532516"', $1, '_loaded', '%s - coalesce(s._written, array[]::text[])');
end$_$;

CREATE FUNCTION ticket._tickets_6e5b29d9() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
declare
    _old "desk"."tickets"; _new "desk"."tickets"; _link "ticket"."_tickets_6e5b29d9"; _field text[]; _spellings jsonb; _lost text;
begin
    if current_setting('idocdb.loading', true) is distinct from 'on' then
        raise feature_not_supported using message = format('%I.%I only shows %s; write there, and call idocdb.adopt to make a document of a row',
            tg_table_schema, tg_table_name, 'desk.tickets');
    elsif tg_op = 'UPDATE' then
        select * into strict _link from "ticket"."_tickets_6e5b29d9" s where (s._doc, s._seq) = (old._doc, old._seq);
        select * into _old from "desk"."tickets" u where (u."id") = (_link."_key1") for no key update;
        _new := _old;
    end if;
    begin
        if new."number"::text is distinct from old."number"::text or tg_op = 'INSERT' then _field := array['number', 'No', 'desk.tickets.number, which is text']; _new."number" := new."number"; if new."number" is null then raise not_null_violation using message = 'it is NOT NULL, and the document has no value'; end if; end if;
    exception when data_exception or integrity_constraint_violation then
        raise sqlstate 'ID001' using message = format('it does not fit %s: %s', _field[3], sqlerrm),
            column = _field[2], detail = coalesce(to_jsonb(new) ->> _field[1], '');
    end;
    if tg_op = 'INSERT' then
        
        if current_setting('idocdb.replacing', true) = 'on' then
            select * into _link from "ticket"."_tickets_6e5b29d9" s where s._doc = new._doc and s._seq < 0 and true;
        end if;
        if _link._doc is not null then -- a replace takes back the row of the old version
            select * into _old from "desk"."tickets" u where (u."id") = (_link."_key1") for no key update;
            
            select string_agg(c, ', ') filter (where c = any(array['number']) and to_jsonb(_old) -> c <> to_jsonb(_new) -> c),
                array_agg(c) filter (where c <> all(array['number'])) into _lost, _link._written from unnest(_link._written) c;
            perform idocdb.refuse('the replace would overwrite %s in the row (%s) of %s, which the application has added or written; set that back, or delete the row',
                _lost, concat_ws(', ', _old."id"), 'desk.tickets') where _lost is not null;
        end if;
    end if;
     -- before the application's triggers, so that what they change shows
    if _link._doc is null then
        insert into "desk"."tickets" as u ("number") values (_new."number") returning u.* into _new;
    elsif row(_old."number")::text <> row(_new."number")::text then
        update "desk"."tickets" u set ("number") = row(_new."number") where (u."id") = (_link."_key1");
    else
        found := true;
    end if;
    if not found then
        perform idocdb.refuse('a trigger on %s has skipped a row, so the document would not be whole', 'desk.tickets');
    elsif _link._doc is null then
        insert into "ticket"."_tickets_6e5b29d9" values (new._doc, new._seq, new._parent, _new."id", new._residue, new._no_data, _spellings);
    else
        update "ticket"."_tickets_6e5b29d9" s set (_seq, _parent, _residue, _no_data, _spelled, _written) = (new._seq, new._parent, new._residue, new._no_data, _spellings, _link._written)
        where (s._doc, s._seq) = (_link._doc, _link._seq);
    end if;
    return new;
end$$;

CREATE FUNCTION ticket._work_2c532516() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
declare
    _old "desk"."work"; _new "desk"."work"; _link "ticket"."_work_2c532516"; _field text[]; _spellings jsonb; _lost text;
begin
    if current_setting('idocdb.loading', true) is distinct from 'on' then
        raise feature_not_supported using message = format('%I.%I only shows %s; write there, and call idocdb.adopt to make a document of a row',
            tg_table_schema, tg_table_name, 'desk.work');
    elsif tg_op = 'UPDATE' then
        select * into strict _link from "ticket"."_work_2c532516" s where (s._doc, s._seq) = (old._doc, old._seq);
        select * into _old from "desk"."work" u where (u."id") = (_link."_key1") for no key update;
        _new := _old;
    end if;
    begin
        if new."hours"::text is distinct from old."hours"::text then _field := array['hours', 'Hours', 'desk.work.hours, which is numeric(6,3)']; _new."hours" := new."hours"; if _new."hours"::numeric <> new."hours" then raise data_exception using message = format('it would become "%s"', _new."hours"); end if; end if;
    exception when data_exception or integrity_constraint_violation then
        raise sqlstate 'ID001' using message = format('it does not fit %s: %s', _field[3], sqlerrm),
            column = _field[2], detail = coalesce(to_jsonb(new) ->> _field[1], '');
    end;
    if tg_op = 'INSERT' then
        select u."id" into strict _new."ticket" from "ticket"."_tickets_6e5b29d9" s join "desk"."tickets" u on (u."id") = (s."_key1") where (s._doc, s._seq) = (new._doc, new._parent);
        if current_setting('idocdb.replacing', true) = 'on' then
            select * into _link from "ticket"."_work_2c532516" s where s._doc = new._doc and s._seq < 0 and false;
        end if;
        if _link._doc is not null then -- a replace takes back the row of the old version
            select * into _old from "desk"."work" u where (u."id") = (_link."_key1") for no key update;
            
            select string_agg(c, ', ') filter (where c = any(array['ticket', 'hours']) and to_jsonb(_old) -> c <> to_jsonb(_new) -> c),
                array_agg(c) filter (where c <> all(array['ticket', 'hours'])) into _lost, _link._written from unnest(_link._written) c;
            perform idocdb.refuse('the replace would overwrite %s in the row (%s) of %s, which the application has added or written; set that back, or delete the row',
                _lost, concat_ws(', ', _old."id"), 'desk.work') where _lost is not null;
        end if;
    end if;
    if _new."hours"::numeric::text is distinct from new."hours"::text then
			_spellings := jsonb_set(coalesce(_spellings, '{}'), array['hours'], jsonb_build_array(_new."hours"::numeric, new."hours")); end if; -- before the application's triggers, so that what they change shows
    if _link._doc is null then
        insert into "desk"."work" as u ("ticket", "hours") values (_new."ticket", _new."hours") returning u.* into _new;
    elsif row(_old."ticket", _old."hours")::text <> row(_new."ticket", _new."hours")::text then
        update "desk"."work" u set ("ticket", "hours") = row(_new."ticket", _new."hours") where (u."id") = (_link."_key1");
    else
        found := true;
    end if;
    if not found then
        perform idocdb.refuse('a trigger on %s has skipped a row, so the document would not be whole', 'desk.work');
    elsif _link._doc is null then
        insert into "ticket"."_work_2c532516" values (new._doc, new._seq, new._parent, _new."id", new._residue, new._no_data, _spellings);
    else
        update "ticket"."_work_2c532516" s set (_seq, _parent, _residue, _no_data, _spelled, _written) = (new._seq, new._parent, new._residue, new._no_data, _spellings, _link._written)
        where (s._doc, s._seq) = (_link._doc, _link._seq);
    end if;
    return new;
end$$;

CREATE FUNCTION trace._cascade() RETURNS trigger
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

CREATE FUNCTION trace._clear_column() RETURNS trigger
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

CREATE FUNCTION trace._feed() RETURNS trigger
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

CREATE FUNCTION trace._require_parent() RETURNS trigger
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

CREATE TABLE bill.cents (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    cents numeric,
    _residue bytea
);

COMMENT ON TABLE bill.cents IS 'one row for each Cents; its parent table is document';

COMMENT ON COLUMN bill.cents.cents IS 'Cents';

ALTER TABLE bill.cents ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME bill.cents__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE SEQUENCE idocdb.document_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE bill.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    currency text,
    no text,
    kind text,
    day date,
    id text,
    name text,
    ship_to text,
    note text,
    size numeric,
    _residue bytea,
    party_role text,
    party_city text,
    note_nil boolean,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE bill.document IS 'one row for each document';

COMMENT ON COLUMN bill.document.currency IS '@currency';

COMMENT ON COLUMN bill.document.no IS 'No';

COMMENT ON COLUMN bill.document.kind IS 'Kind';

COMMENT ON COLUMN bill.document.day IS 'Day';

COMMENT ON COLUMN bill.document.id IS 'Seller/Id';

COMMENT ON COLUMN bill.document.name IS 'Seller/Name';

COMMENT ON COLUMN bill.document.ship_to IS 'Party[@role=WE]/City';

COMMENT ON COLUMN bill.document.note IS 'Note';

COMMENT ON COLUMN bill.document.size IS 'Size';

COMMENT ON COLUMN bill.document.party_role IS 'Party/@role';

COMMENT ON COLUMN bill.document.party_city IS 'Party/City';

COMMENT ON COLUMN bill.document.note_nil IS 'Note/@xsi:nil';

CREATE TABLE bill.line (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    amount numeric,
    _residue bytea
);

COMMENT ON TABLE bill.line IS 'one row for each Line; its parent table is document';

COMMENT ON COLUMN bill.line.amount IS 'Line/Amount';

ALTER TABLE bill.line ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME bill.line__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW bill.lines AS
 SELECT r._doc,
    t0.no AS number,
    (r.amount * (
        CASE
            WHEN (
            CASE
                WHEN (COALESCE((btrim(t0.kind, ' 	
'::text) = 'credit'::text), false) = true) THEN true
                ELSE NULL::boolean
            END IS TRUE) THEN '-1'::integer
            ELSE 1
        END)::numeric) AS amount
   FROM (bill.line r
     LEFT JOIN bill.document t0 ON (((t0._doc = r._doc) AND (t0._seq = r._parent))))
  WHERE true;

CREATE TABLE desk.tickets (
    id bigint NOT NULL,
    number text NOT NULL,
    state text DEFAULT 'new'::text
);

ALTER TABLE desk.tickets ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME desk.tickets_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE desk.work (
    id bigint NOT NULL,
    ticket bigint NOT NULL,
    hours numeric(6,3)
);

ALTER TABLE desk.work ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME desk.work_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE entry.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    amount numeric,
    at timestamp with time zone,
    state text,
    account text,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE entry.document IS 'one row for each document';

COMMENT ON COLUMN entry.document.amount IS 'Amount';

COMMENT ON COLUMN entry.document.at IS 'At';

COMMENT ON COLUMN entry.document.state IS 'State';

COMMENT ON COLUMN entry.document.account IS 'derived from ../Account';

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

CREATE TABLE log.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    record text,
    day date,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE log.document IS 'one row for each document';

COMMENT ON COLUMN log.document.record IS 'record';

COMMENT ON COLUMN log.document.day IS 'derived from record';

CREATE TABLE matmas05.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    mandt text,
    docnum text,
    idoctyp text,
    mestyp text,
    sndprn text,
    serial text,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE matmas05.document IS 'one row for each document';

COMMENT ON COLUMN matmas05.document.mandt IS 'EDI_DC40/MANDT';

COMMENT ON COLUMN matmas05.document.docnum IS 'EDI_DC40/DOCNUM';

COMMENT ON COLUMN matmas05.document.idoctyp IS 'EDI_DC40/IDOCTYP';

COMMENT ON COLUMN matmas05.document.mestyp IS 'EDI_DC40/MESTYP';

COMMENT ON COLUMN matmas05.document.sndprn IS 'EDI_DC40/SNDPRN';

COMMENT ON COLUMN matmas05.document.serial IS 'EDI_DC40/SERIAL';

CREATE TABLE matmas05.e1maktm (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    msgfn text,
    spras text,
    maktx text,
    spras_iso text,
    _no_data text[],
    _residue bytea
);

COMMENT ON TABLE matmas05.e1maktm IS 'one row for each E1MARAM/E1MAKTM; its parent table is e1maram';

COMMENT ON COLUMN matmas05.e1maktm.msgfn IS 'E1MARAM/E1MAKTM/MSGFN';

COMMENT ON COLUMN matmas05.e1maktm.spras IS 'E1MARAM/E1MAKTM/SPRAS';

COMMENT ON COLUMN matmas05.e1maktm.maktx IS 'E1MARAM/E1MAKTM/MAKTX';

COMMENT ON COLUMN matmas05.e1maktm.spras_iso IS 'E1MARAM/E1MAKTM/SPRAS_ISO';

ALTER TABLE matmas05.e1maktm ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME matmas05.e1maktm__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE TABLE matmas05.e1maram (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    msgfn text,
    matnr text,
    matkl text,
    brgew numeric,
    matnr_long text,
    _no_data text[],
    _residue bytea
);

COMMENT ON TABLE matmas05.e1maram IS 'one row for each E1MARAM; its parent table is document';

COMMENT ON COLUMN matmas05.e1maram.msgfn IS 'E1MARAM/MSGFN';

COMMENT ON COLUMN matmas05.e1maram.matnr IS 'E1MARAM/MATNR';

COMMENT ON COLUMN matmas05.e1maram.matkl IS 'E1MARAM/MATKL';

COMMENT ON COLUMN matmas05.e1maram.brgew IS 'E1MARAM/BRGEW';

COMMENT ON COLUMN matmas05.e1maram.matnr_long IS 'E1MARAM/MATNR_LONG';

CREATE VIEW matmas05.e1maktm_current AS
 SELECT (array_agg(history._doc ORDER BY history._age))[1] AS _doc,
    history.matnr,
    NULLIF((array_agg(history.msgfn ORDER BY history._age) FILTER (WHERE ((btrim(history.msgfn) = '/'::text) IS NOT TRUE)))[1], ''::text) AS msgfn,
    history.spras,
    NULLIF((array_agg(history.maktx ORDER BY history._age) FILTER (WHERE ((btrim(history.maktx) = '/'::text) IS NOT TRUE)))[1], ''::text) AS maktx,
    NULLIF((array_agg(history.spras_iso ORDER BY history._age) FILTER (WHERE ((btrim(history.spras_iso) = '/'::text) IS NOT TRUE)))[1], ''::text) AS spras_iso
   FROM ( SELECT t2._doc,
            t2._seq,
            t2._parent,
            COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)) AS matnr,
            t2.msgfn,
            COALESCE(NULLIF(NULLIF(rtrim(t2.spras), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t2.spras_iso), ''::text), '/'::text)) AS spras,
            t2.maktx,
            t2.spras_iso,
            t2._no_data,
            row_number() OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)), COALESCE(NULLIF(NULLIF(rtrim(t2.spras), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t2.spras_iso), ''::text), '/'::text)) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC, t2._seq DESC) AS _age,
            ((t2._doc IS NOT NULL) AND (bool_or((t1.msgfn = '003'::text)) OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC) IS NOT TRUE) AND (bool_or((t2.msgfn = '003'::text)) OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)), COALESCE(NULLIF(NULLIF(rtrim(t2.spras), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t2.spras_iso), ''::text), '/'::text)) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC, t2._seq DESC) IS NOT TRUE)) AS _counts
           FROM ((matmas05.document t0
             JOIN matmas05.e1maram t1 ON ((((t1._doc = t0._doc) AND (t1._parent = t0._seq)) AND ((t1.msgfn = '023'::text) IS NOT TRUE))))
             LEFT JOIN matmas05.e1maktm t2 ON ((((t2._doc = t1._doc) AND (t2._parent = t1._seq)) AND ((t2.msgfn = '023'::text) IS NOT TRUE))))
          WHERE (false IS NOT TRUE)) history
  WHERE history._counts
  GROUP BY history.matnr, history.spras;

ALTER TABLE matmas05.e1maram ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME matmas05.e1maram__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW matmas05.e1maram_current AS
 SELECT (array_agg(history._doc ORDER BY history._age))[1] AS _doc,
    NULLIF((array_agg(history.msgfn ORDER BY history._age) FILTER (WHERE ((btrim(history.msgfn) = '/'::text) IS NOT TRUE)))[1], ''::text) AS msgfn,
    history.matnr,
    NULLIF((array_agg(history.matkl ORDER BY history._age) FILTER (WHERE ((btrim(history.matkl) = '/'::text) IS NOT TRUE)))[1], ''::text) AS matkl,
    (array_agg(history.brgew ORDER BY history._age) FILTER (WHERE (((history.brgew IS NULL) AND ('BRGEW'::text = ANY (history._no_data))) IS NOT TRUE)))[1] AS brgew,
    NULLIF((array_agg(history.matnr_long ORDER BY history._age) FILTER (WHERE ((btrim(history.matnr_long) = '/'::text) IS NOT TRUE)))[1], ''::text) AS matnr_long
   FROM ( SELECT t1._doc,
            t1._seq,
            t1._parent,
            t1.msgfn,
            COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)) AS matnr,
            t1.matkl,
            t1.brgew,
            t1.matnr_long,
            t1._no_data,
            row_number() OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC) AS _age,
            ((t1._doc IS NOT NULL) AND (bool_or((t1.msgfn = '003'::text)) OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC) IS NOT TRUE)) AS _counts
           FROM (matmas05.document t0
             JOIN matmas05.e1maram t1 ON ((((t1._doc = t0._doc) AND (t1._parent = t0._seq)) AND ((t1.msgfn = '023'::text) IS NOT TRUE))))
          WHERE (false IS NOT TRUE)) history
  WHERE history._counts
  GROUP BY history.matnr;

CREATE TABLE matmas05.e1marcm (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    msgfn text,
    werks text,
    eisbe numeric,
    _no_data text[],
    _residue bytea
);

COMMENT ON TABLE matmas05.e1marcm IS 'one row for each E1MARAM/E1MARCM; its parent table is e1maram';

COMMENT ON COLUMN matmas05.e1marcm.msgfn IS 'E1MARAM/E1MARCM/MSGFN';

COMMENT ON COLUMN matmas05.e1marcm.werks IS 'E1MARAM/E1MARCM/WERKS';

COMMENT ON COLUMN matmas05.e1marcm.eisbe IS 'E1MARAM/E1MARCM/EISBE';

ALTER TABLE matmas05.e1marcm ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME matmas05.e1marcm__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW matmas05.e1marcm_current AS
 SELECT (array_agg(history._doc ORDER BY history._age))[1] AS _doc,
    history.matnr,
    NULLIF((array_agg(history.msgfn ORDER BY history._age) FILTER (WHERE ((btrim(history.msgfn) = '/'::text) IS NOT TRUE)))[1], ''::text) AS msgfn,
    history.werks,
    (array_agg(history.eisbe ORDER BY history._age) FILTER (WHERE (((history.eisbe IS NULL) AND ('EISBE'::text = ANY (history._no_data))) IS NOT TRUE)))[1] AS eisbe
   FROM ( SELECT t2._doc,
            t2._seq,
            t2._parent,
            COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)) AS matnr,
            t2.msgfn,
            NULLIF(NULLIF(rtrim(t2.werks), ''::text), '/'::text) AS werks,
            t2.eisbe,
            t2._no_data,
            row_number() OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)), NULLIF(NULLIF(rtrim(t2.werks), ''::text), '/'::text) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC, t2._seq DESC) AS _age,
            ((t2._doc IS NOT NULL) AND (bool_or((t1.msgfn = '003'::text)) OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC) IS NOT TRUE) AND (bool_or((t2.msgfn = '003'::text)) OVER (PARTITION BY COALESCE(NULLIF(NULLIF(rtrim(t1.matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(t1.matnr_long), ''::text), '/'::text)), NULLIF(NULLIF(rtrim(t2.werks), ''::text), '/'::text) ORDER BY (NULLIF(btrim(t0.serial), ''::text) COLLATE "C") DESC NULLS LAST, (lpad(NULLIF(btrim(t0.docnum), ''::text), 16, '0'::text) COLLATE "C") DESC NULLS LAST, t0._doc DESC, t1._seq DESC, t2._seq DESC) IS NOT TRUE)) AS _counts
           FROM ((matmas05.document t0
             JOIN matmas05.e1maram t1 ON ((((t1._doc = t0._doc) AND (t1._parent = t0._seq)) AND ((t1.msgfn = '023'::text) IS NOT TRUE))))
             LEFT JOIN matmas05.e1marcm t2 ON ((((t2._doc = t1._doc) AND (t2._parent = t1._seq)) AND ((t2.msgfn = '023'::text) IS NOT TRUE))))
          WHERE (false IS NOT TRUE)) history
  WHERE history._counts
  GROUP BY history.matnr, history.werks;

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
    _seq integer NOT NULL,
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

ALTER TABLE note.item ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME note.item__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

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
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    tag text,
    _residue bytea
);

COMMENT ON TABLE note.tag IS 'one row for each item/tag; its parent table is item';

COMMENT ON COLUMN note.tag.tag IS 'item/tag';

ALTER TABLE note.tag ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME note.tag__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE TABLE orders05.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    tabnam text,
    mandt text,
    docnum text,
    docrel text,
    status text,
    direct text,
    outmod text,
    exprss text,
    test text,
    idoctyp text,
    cimtyp text,
    mestyp text,
    mescod text,
    mesfct text,
    std text,
    stdvrs text,
    stdmes text,
    sndpor text,
    sndprt text,
    sndpfc text,
    sndprn text,
    sndsad text,
    sndlad text,
    rcvpor text,
    rcvprt text,
    rcvpfc text,
    rcvprn text,
    rcvsad text,
    rcvlad text,
    credat date,
    cretim time without time zone,
    refint text,
    refgrp text,
    refmes text,
    arckey text,
    serial text,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE orders05.document IS 'one row for each document';

COMMENT ON COLUMN orders05.document.tabnam IS 'EDI_DC40/TABNAM';

COMMENT ON COLUMN orders05.document.mandt IS 'EDI_DC40/MANDT';

COMMENT ON COLUMN orders05.document.docnum IS 'EDI_DC40/DOCNUM';

COMMENT ON COLUMN orders05.document.docrel IS 'EDI_DC40/DOCREL';

COMMENT ON COLUMN orders05.document.status IS 'EDI_DC40/STATUS';

COMMENT ON COLUMN orders05.document.direct IS 'EDI_DC40/DIRECT';

COMMENT ON COLUMN orders05.document.outmod IS 'EDI_DC40/OUTMOD';

COMMENT ON COLUMN orders05.document.exprss IS 'EDI_DC40/EXPRSS';

COMMENT ON COLUMN orders05.document.test IS 'EDI_DC40/TEST';

COMMENT ON COLUMN orders05.document.idoctyp IS 'EDI_DC40/IDOCTYP';

COMMENT ON COLUMN orders05.document.cimtyp IS 'EDI_DC40/CIMTYP';

COMMENT ON COLUMN orders05.document.mestyp IS 'EDI_DC40/MESTYP';

COMMENT ON COLUMN orders05.document.mescod IS 'EDI_DC40/MESCOD';

COMMENT ON COLUMN orders05.document.mesfct IS 'EDI_DC40/MESFCT';

COMMENT ON COLUMN orders05.document.std IS 'EDI_DC40/STD';

COMMENT ON COLUMN orders05.document.stdvrs IS 'EDI_DC40/STDVRS';

COMMENT ON COLUMN orders05.document.stdmes IS 'EDI_DC40/STDMES';

COMMENT ON COLUMN orders05.document.sndpor IS 'EDI_DC40/SNDPOR';

COMMENT ON COLUMN orders05.document.sndprt IS 'EDI_DC40/SNDPRT';

COMMENT ON COLUMN orders05.document.sndpfc IS 'EDI_DC40/SNDPFC';

COMMENT ON COLUMN orders05.document.sndprn IS 'EDI_DC40/SNDPRN';

COMMENT ON COLUMN orders05.document.sndsad IS 'EDI_DC40/SNDSAD';

COMMENT ON COLUMN orders05.document.sndlad IS 'EDI_DC40/SNDLAD';

COMMENT ON COLUMN orders05.document.rcvpor IS 'EDI_DC40/RCVPOR';

COMMENT ON COLUMN orders05.document.rcvprt IS 'EDI_DC40/RCVPRT';

COMMENT ON COLUMN orders05.document.rcvpfc IS 'EDI_DC40/RCVPFC';

COMMENT ON COLUMN orders05.document.rcvprn IS 'EDI_DC40/RCVPRN';

COMMENT ON COLUMN orders05.document.rcvsad IS 'EDI_DC40/RCVSAD';

COMMENT ON COLUMN orders05.document.rcvlad IS 'EDI_DC40/RCVLAD';

COMMENT ON COLUMN orders05.document.credat IS 'EDI_DC40/CREDAT';

COMMENT ON COLUMN orders05.document.cretim IS 'EDI_DC40/CRETIM';

COMMENT ON COLUMN orders05.document.refint IS 'EDI_DC40/REFINT';

COMMENT ON COLUMN orders05.document.refgrp IS 'EDI_DC40/REFGRP';

COMMENT ON COLUMN orders05.document.refmes IS 'EDI_DC40/REFMES';

COMMENT ON COLUMN orders05.document.arckey IS 'EDI_DC40/ARCKEY';

COMMENT ON COLUMN orders05.document.serial IS 'EDI_DC40/SERIAL';

CREATE TABLE orders05.e1edk01 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    curcy text,
    belnr text,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edk01 IS 'one row for each E1EDK01; its parent table is document';

COMMENT ON COLUMN orders05.e1edk01.curcy IS 'E1EDK01/CURCY';

COMMENT ON COLUMN orders05.e1edk01.belnr IS 'E1EDK01/BELNR';

CREATE TABLE orders05.e1edk02 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    qualf text,
    belnr text,
    datum date,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edk02 IS 'one row for each E1EDK02; its parent table is document';

COMMENT ON COLUMN orders05.e1edk02.qualf IS 'E1EDK02/QUALF';

COMMENT ON COLUMN orders05.e1edk02.belnr IS 'E1EDK02/BELNR';

COMMENT ON COLUMN orders05.e1edk02.datum IS 'E1EDK02/DATUM';

CREATE TABLE orders05.e1edk03 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    iddat text,
    datum date,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edk03 IS 'one row for each E1EDK03; its parent table is document';

COMMENT ON COLUMN orders05.e1edk03.iddat IS 'E1EDK03/IDDAT';

COMMENT ON COLUMN orders05.e1edk03.datum IS 'E1EDK03/DATUM';

CREATE TABLE orders05.e1edp01 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    posex bigint,
    menge numeric,
    menee text,
    netwr numeric,
    matnr text,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edp01 IS 'one row for each E1EDP01; its parent table is document';

COMMENT ON COLUMN orders05.e1edp01.posex IS 'E1EDP01/POSEX';

COMMENT ON COLUMN orders05.e1edp01.menge IS 'E1EDP01/MENGE';

COMMENT ON COLUMN orders05.e1edp01.menee IS 'E1EDP01/MENEE';

COMMENT ON COLUMN orders05.e1edp01.netwr IS 'E1EDP01/NETWR';

COMMENT ON COLUMN orders05.e1edp01.matnr IS 'E1EDP01/MATNR';

CREATE TABLE orders05.e1edp03 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    iddat text,
    datum date,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edp03 IS 'one row for each E1EDP01/E1EDP03; its parent table is e1edp01';

COMMENT ON COLUMN orders05.e1edp03.iddat IS 'E1EDP01/E1EDP03/IDDAT';

COMMENT ON COLUMN orders05.e1edp03.datum IS 'E1EDP01/E1EDP03/DATUM';

CREATE TABLE orders05.e1edp19 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    qualf text,
    idtnr text,
    ktext text,
    idtnr_long text,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edp19 IS 'one row for each E1EDP01/E1EDP19; its parent table is e1edp01';

COMMENT ON COLUMN orders05.e1edp19.qualf IS 'E1EDP01/E1EDP19/QUALF';

COMMENT ON COLUMN orders05.e1edp19.idtnr IS 'E1EDP01/E1EDP19/IDTNR';

COMMENT ON COLUMN orders05.e1edp19.ktext IS 'E1EDP01/E1EDP19/KTEXT';

COMMENT ON COLUMN orders05.e1edp19.idtnr_long IS 'E1EDP01/E1EDP19/IDTNR_LONG';

CREATE TABLE orders05.e1edp20 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    wmeng numeric,
    edatu date,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edp20 IS 'one row for each E1EDP01/E1EDP20; its parent table is e1edp01';

COMMENT ON COLUMN orders05.e1edp20.wmeng IS 'E1EDP01/E1EDP20/WMENG';

COMMENT ON COLUMN orders05.e1edp20.edatu IS 'E1EDP01/E1EDP20/EDATU';

CREATE VIEW orders05.all_order_lines AS
 SELECT r._doc,
    COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk01 t1_0
          WHERE (t1_0._doc = r._doc)), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) ORDER BY t4_0._seq) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text)) AS number,
    ( SELECT (array_agg(NULLIF(btrim(t1_0.curcy, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.curcy, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk01 t1_0
          WHERE (t1_0._doc = r._doc)) AS currency,
    regexp_replace(btrim((r.posex)::text, ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text) AS item,
    COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '002'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '002'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(r.matnr, ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '003'::text), false) = true))), ' 	
'::text), ''::text)) AS material,
    ( SELECT (array_agg(NULLIF(btrim(t8_0.ktext, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.ktext, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq))) AS description,
    r.menge AS quantity,
    r.menee AS unit,
    r.netwr AS net_amount,
    COALESCE(( SELECT (array_agg(t7_0.edatu ORDER BY t7_0._seq) FILTER (WHERE (t7_0.edatu IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp20._doc,
                    e1edp20._seq,
                    e1edp20._parent,
                    e1edp20.wmeng,
                    e1edp20.edatu
                   FROM orders05.e1edp20
                  WHERE (e1edp20._seq <= 32)
                UNION ALL
                 SELECT e1edp20._doc,
                    e1edp20._seq,
                    e1edp20._parent,
                    e1edp20.wmeng,
                    e1edp20.edatu
                   FROM orders05.e1edp20
                  WHERE (e1edp20._seq > 32)) t7_0
          WHERE ((t7_0._doc = r._doc) AND (t7_0._parent = r._seq))), ( SELECT (array_agg(t6_0.datum ORDER BY t6_0._seq) FILTER (WHERE (t6_0.datum IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '002'::text), false) = true))), ( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '002'::text), false) = true)))) AS delivery_date
   FROM (orders05.e1edp01 r
     LEFT JOIN orders05.document t0 ON (((t0._doc = r._doc) AND (t0._seq = r._parent))))
  WHERE (true AND (COALESCE((btrim(t0.mestyp, ' 	
'::text) = ANY (ARRAY['ORDERS'::text, ''::text])), true) = true) AND (COALESCE((btrim(t0.test, ' 	
'::text) = 'X'::text), false) = false));

ALTER TABLE orders05.e1edk01 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edk01__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

ALTER TABLE orders05.e1edk02 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edk02__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW orders05.e1edk02_by_qualf AS
 SELECT r._doc,
    r._seq,
    idocdb.only_value(q0.v0, r._doc, 'orders05.e1edk02_by_qualf.q001_belnr'::text) AS q001_belnr,
    idocdb.only_value(q0.v1, r._doc, 'orders05.e1edk02_by_qualf.q001_datum'::text) AS q001_datum,
    idocdb.only_value(q1.v0, r._doc, 'orders05.e1edk02_by_qualf.q002_belnr'::text) AS q002_belnr,
    idocdb.only_value(q1.v1, r._doc, 'orders05.e1edk02_by_qualf.q002_datum'::text) AS q002_datum,
    idocdb.only_value(q2.v0, r._doc, 'orders05.e1edk02_by_qualf.q003_belnr'::text) AS q003_belnr,
    idocdb.only_value(q2.v1, r._doc, 'orders05.e1edk02_by_qualf.q003_datum'::text) AS q003_datum,
    idocdb.only_value(q3.v0, r._doc, 'orders05.e1edk02_by_qualf.q004_belnr'::text) AS q004_belnr,
    idocdb.only_value(q3.v1, r._doc, 'orders05.e1edk02_by_qualf.q004_datum'::text) AS q004_datum,
    idocdb.only_value(q4.v0, r._doc, 'orders05.e1edk02_by_qualf.q005_belnr'::text) AS q005_belnr,
    idocdb.only_value(q4.v1, r._doc, 'orders05.e1edk02_by_qualf.q005_datum'::text) AS q005_datum,
    idocdb.only_value(q5.v0, r._doc, 'orders05.e1edk02_by_qualf.q006_belnr'::text) AS q006_belnr,
    idocdb.only_value(q5.v1, r._doc, 'orders05.e1edk02_by_qualf.q006_datum'::text) AS q006_datum,
    idocdb.only_value(q6.v0, r._doc, 'orders05.e1edk02_by_qualf.q007_belnr'::text) AS q007_belnr,
    idocdb.only_value(q6.v1, r._doc, 'orders05.e1edk02_by_qualf.q007_datum'::text) AS q007_datum,
    idocdb.only_value(q7.v0, r._doc, 'orders05.e1edk02_by_qualf.q008_belnr'::text) AS q008_belnr,
    idocdb.only_value(q7.v1, r._doc, 'orders05.e1edk02_by_qualf.q008_datum'::text) AS q008_datum,
    idocdb.only_value(q8.v0, r._doc, 'orders05.e1edk02_by_qualf.q009_belnr'::text) AS q009_belnr,
    idocdb.only_value(q8.v1, r._doc, 'orders05.e1edk02_by_qualf.q009_datum'::text) AS q009_datum,
    idocdb.only_value(q9.v0, r._doc, 'orders05.e1edk02_by_qualf.q010_belnr'::text) AS q010_belnr,
    idocdb.only_value(q9.v1, r._doc, 'orders05.e1edk02_by_qualf.q010_datum'::text) AS q010_datum,
    idocdb.only_value(q10.v0, r._doc, 'orders05.e1edk02_by_qualf.q011_belnr'::text) AS q011_belnr,
    idocdb.only_value(q10.v1, r._doc, 'orders05.e1edk02_by_qualf.q011_datum'::text) AS q011_datum,
    idocdb.only_value(q11.v0, r._doc, 'orders05.e1edk02_by_qualf.q012_belnr'::text) AS q012_belnr,
    idocdb.only_value(q11.v1, r._doc, 'orders05.e1edk02_by_qualf.q012_datum'::text) AS q012_datum
   FROM ((((((((((((orders05.document r
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))) q0 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '002'::text), false) = true))) q1 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '003'::text), false) = true))) q2 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '004'::text), false) = true))) q3 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '005'::text), false) = true))) q4 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '006'::text), false) = true))) q5 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '007'::text), false) = true))) q6 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '008'::text), false) = true))) q7 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '009'::text), false) = true))) q8 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '010'::text), false) = true))) q9 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '011'::text), false) = true))) q10 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t4_0.belnr) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t4_0.datum) FILTER (WHERE (t4_0.datum IS NOT NULL)) AS v1
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '012'::text), false) = true))) q11 ON (true))
  WHERE true;

ALTER TABLE orders05.e1edk03 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edk03__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW orders05.e1edk03_by_iddat AS
 SELECT r._doc,
    r._seq,
    idocdb.only_value(q0.v0, r._doc, 'orders05.e1edk03_by_iddat.q001_datum'::text) AS q001_datum,
    idocdb.only_value(q1.v0, r._doc, 'orders05.e1edk03_by_iddat.q002_datum'::text) AS q002_datum,
    idocdb.only_value(q2.v0, r._doc, 'orders05.e1edk03_by_iddat.q011_datum'::text) AS q011_datum,
    idocdb.only_value(q3.v0, r._doc, 'orders05.e1edk03_by_iddat.q012_datum'::text) AS q012_datum,
    idocdb.only_value(q4.v0, r._doc, 'orders05.e1edk03_by_iddat.q022_datum'::text) AS q022_datum,
    idocdb.only_value(q5.v0, r._doc, 'orders05.e1edk03_by_iddat.q026_datum'::text) AS q026_datum
   FROM ((((((orders05.document r
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t2_0.datum) FILTER (WHERE (t2_0.datum IS NOT NULL)) AS v0
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '001'::text), false) = true))) q0 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t2_0.datum) FILTER (WHERE (t2_0.datum IS NOT NULL)) AS v0
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '002'::text), false) = true))) q1 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t2_0.datum) FILTER (WHERE (t2_0.datum IS NOT NULL)) AS v0
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '011'::text), false) = true))) q2 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t2_0.datum) FILTER (WHERE (t2_0.datum IS NOT NULL)) AS v0
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '012'::text), false) = true))) q3 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t2_0.datum) FILTER (WHERE (t2_0.datum IS NOT NULL)) AS v0
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '022'::text), false) = true))) q4 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t2_0.datum) FILTER (WHERE (t2_0.datum IS NOT NULL)) AS v0
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '026'::text), false) = true))) q5 ON (true))
  WHERE true;

CREATE TABLE orders05.e1edka1 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    parvw text,
    partn text,
    lifnr text,
    name1 text,
    ort01 text,
    _residue bytea
);

COMMENT ON TABLE orders05.e1edka1 IS 'one row for each E1EDKA1; its parent table is document';

COMMENT ON COLUMN orders05.e1edka1.parvw IS 'E1EDKA1/PARVW';

COMMENT ON COLUMN orders05.e1edka1.partn IS 'E1EDKA1/PARTN';

COMMENT ON COLUMN orders05.e1edka1.lifnr IS 'E1EDKA1/LIFNR';

COMMENT ON COLUMN orders05.e1edka1.name1 IS 'E1EDKA1/NAME1';

COMMENT ON COLUMN orders05.e1edka1.ort01 IS 'E1EDKA1/ORT01';

ALTER TABLE orders05.e1edka1 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edka1__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW orders05.e1edka1_by_parvw AS
 SELECT r._doc,
    r._seq,
    idocdb.only_value(q0.v0, r._doc, 'orders05.e1edka1_by_parvw.ag_partn'::text) AS ag_partn,
    idocdb.only_value(q0.v1, r._doc, 'orders05.e1edka1_by_parvw.ag_lifnr'::text) AS ag_lifnr,
    idocdb.only_value(q0.v2, r._doc, 'orders05.e1edka1_by_parvw.ag_name1'::text) AS ag_name1,
    idocdb.only_value(q0.v3, r._doc, 'orders05.e1edka1_by_parvw.ag_ort01'::text) AS ag_ort01,
    idocdb.only_value(q1.v0, r._doc, 'orders05.e1edka1_by_parvw.lf_partn'::text) AS lf_partn,
    idocdb.only_value(q1.v1, r._doc, 'orders05.e1edka1_by_parvw.lf_lifnr'::text) AS lf_lifnr,
    idocdb.only_value(q1.v2, r._doc, 'orders05.e1edka1_by_parvw.lf_name1'::text) AS lf_name1,
    idocdb.only_value(q1.v3, r._doc, 'orders05.e1edka1_by_parvw.lf_ort01'::text) AS lf_ort01
   FROM ((orders05.document r
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t3_0.partn) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t3_0.lifnr) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v1,
            array_agg(DISTINCT t3_0.name1) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)) AS v2,
            array_agg(DISTINCT t3_0.ort01) FILTER (WHERE (NULLIF(btrim(t3_0.ort01, ' 	
'::text), ''::text) IS NOT NULL)) AS v3
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))) q0 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t3_0.partn) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t3_0.lifnr) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v1,
            array_agg(DISTINCT t3_0.name1) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)) AS v2,
            array_agg(DISTINCT t3_0.ort01) FILTER (WHERE (NULLIF(btrim(t3_0.ort01, ' 	
'::text), ''::text) IS NOT NULL)) AS v3
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))) q1 ON (true))
  WHERE true;

ALTER TABLE orders05.e1edp01 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edp01__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

ALTER TABLE orders05.e1edp03 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edp03__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW orders05.e1edp03_by_iddat AS
 SELECT r._doc,
    r._seq,
    idocdb.only_value(q0.v0, r._doc, 'orders05.e1edp03_by_iddat.q001_datum'::text) AS q001_datum,
    idocdb.only_value(q1.v0, r._doc, 'orders05.e1edp03_by_iddat.q002_datum'::text) AS q002_datum,
    idocdb.only_value(q2.v0, r._doc, 'orders05.e1edp03_by_iddat.q011_datum'::text) AS q011_datum,
    idocdb.only_value(q3.v0, r._doc, 'orders05.e1edp03_by_iddat.q012_datum'::text) AS q012_datum,
    idocdb.only_value(q4.v0, r._doc, 'orders05.e1edp03_by_iddat.q022_datum'::text) AS q022_datum,
    idocdb.only_value(q5.v0, r._doc, 'orders05.e1edp03_by_iddat.q026_datum'::text) AS q026_datum
   FROM (((((((orders05.e1edp01 r
     LEFT JOIN orders05.document t0 ON (((t0._doc = r._doc) AND (t0._seq = r._parent))))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t6_0.datum) FILTER (WHERE (t6_0.datum IS NOT NULL)) AS v0
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '001'::text), false) = true))) q0 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t6_0.datum) FILTER (WHERE (t6_0.datum IS NOT NULL)) AS v0
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '002'::text), false) = true))) q1 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t6_0.datum) FILTER (WHERE (t6_0.datum IS NOT NULL)) AS v0
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '011'::text), false) = true))) q2 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t6_0.datum) FILTER (WHERE (t6_0.datum IS NOT NULL)) AS v0
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '012'::text), false) = true))) q3 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t6_0.datum) FILTER (WHERE (t6_0.datum IS NOT NULL)) AS v0
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '022'::text), false) = true))) q4 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t6_0.datum) FILTER (WHERE (t6_0.datum IS NOT NULL)) AS v0
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '026'::text), false) = true))) q5 ON (true))
  WHERE true;

ALTER TABLE orders05.e1edp19 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edp19__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW orders05.e1edp19_by_qualf AS
 SELECT r._doc,
    r._seq,
    idocdb.only_value(q0.v0, r._doc, 'orders05.e1edp19_by_qualf.q001_idtnr'::text) AS q001_idtnr,
    idocdb.only_value(q0.v1, r._doc, 'orders05.e1edp19_by_qualf.q001_ktext'::text) AS q001_ktext,
    idocdb.only_value(q0.v2, r._doc, 'orders05.e1edp19_by_qualf.q001_idtnr_long'::text) AS q001_idtnr_long
   FROM ((orders05.e1edp01 r
     LEFT JOIN orders05.document t0 ON (((t0._doc = r._doc) AND (t0._seq = r._parent))))
     LEFT JOIN LATERAL ( SELECT array_agg(DISTINCT t8_0.idtnr) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) IS NOT NULL)) AS v0,
            array_agg(DISTINCT t8_0.ktext) FILTER (WHERE (NULLIF(btrim(t8_0.ktext, ' 	
'::text), ''::text) IS NOT NULL)) AS v1,
            array_agg(DISTINCT t8_0.idtnr_long) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) IS NOT NULL)) AS v2
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '001'::text), false) = true))) q0 ON (true))
  WHERE true;

ALTER TABLE orders05.e1edp20 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1edp20__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE TABLE orders05.e1eds01 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    sumid text,
    summe numeric,
    _residue bytea
);

COMMENT ON TABLE orders05.e1eds01 IS 'one row for each E1EDS01; its parent table is document';

COMMENT ON COLUMN orders05.e1eds01.sumid IS 'E1EDS01/SUMID';

COMMENT ON COLUMN orders05.e1eds01.summe IS 'E1EDS01/SUMME';

ALTER TABLE orders05.e1eds01 ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME orders05.e1eds01__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE VIEW orders05.e1eds01_by_sumid AS
 SELECT r._doc,
    r._seq,
    idocdb.only_value(q0.v0, r._doc, 'orders05.e1eds01_by_sumid.q001_summe'::text) AS q001_summe,
    idocdb.only_value(q1.v0, r._doc, 'orders05.e1eds01_by_sumid.q002_summe'::text) AS q002_summe,
    idocdb.only_value(q2.v0, r._doc, 'orders05.e1eds01_by_sumid.q005_summe'::text) AS q005_summe,
    idocdb.only_value(q3.v0, r._doc, 'orders05.e1eds01_by_sumid.q010_summe'::text) AS q010_summe,
    idocdb.only_value(q4.v0, r._doc, 'orders05.e1eds01_by_sumid.q011_summe'::text) AS q011_summe
   FROM (((((orders05.document r
     LEFT JOIN LATERAL ( SELECT array_agg(t9_0.summe) FILTER (WHERE (t9_0.summe IS NOT NULL)) AS v0
           FROM orders05.e1eds01 t9_0
          WHERE ((t9_0._doc = r._doc) AND (COALESCE((btrim(t9_0.sumid, ' 	
'::text) = '001'::text), false) = true))) q0 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(t9_0.summe) FILTER (WHERE (t9_0.summe IS NOT NULL)) AS v0
           FROM orders05.e1eds01 t9_0
          WHERE ((t9_0._doc = r._doc) AND (COALESCE((btrim(t9_0.sumid, ' 	
'::text) = '002'::text), false) = true))) q1 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(t9_0.summe) FILTER (WHERE (t9_0.summe IS NOT NULL)) AS v0
           FROM orders05.e1eds01 t9_0
          WHERE ((t9_0._doc = r._doc) AND (COALESCE((btrim(t9_0.sumid, ' 	
'::text) = '005'::text), false) = true))) q2 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(t9_0.summe) FILTER (WHERE (t9_0.summe IS NOT NULL)) AS v0
           FROM orders05.e1eds01 t9_0
          WHERE ((t9_0._doc = r._doc) AND (COALESCE((btrim(t9_0.sumid, ' 	
'::text) = '010'::text), false) = true))) q3 ON (true))
     LEFT JOIN LATERAL ( SELECT array_agg(t9_0.summe) FILTER (WHERE (t9_0.summe IS NOT NULL)) AS v0
           FROM orders05.e1eds01 t9_0
          WHERE ((t9_0._doc = r._doc) AND (COALESCE((btrim(t9_0.sumid, ' 	
'::text) = '011'::text), false) = true))) q4 ON (true))
  WHERE true;

CREATE VIEW orders05.order_lines AS
 SELECT r._doc,
    COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk01 t1_0
          WHERE (t1_0._doc = r._doc)), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) ORDER BY t4_0._seq) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text)) AS number,
    ( SELECT (array_agg(NULLIF(btrim(t1_0.curcy, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.curcy, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk01 t1_0
          WHERE (t1_0._doc = r._doc)) AS currency,
    regexp_replace(btrim((r.posex)::text, ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text) AS item,
    COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '002'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr_long, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '002'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(r.matnr, ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.idtnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq) AND (COALESCE((btrim(t8_0.qualf, ' 	
'::text) = '003'::text), false) = true))), ' 	
'::text), ''::text)) AS material,
    ( SELECT (array_agg(NULLIF(btrim(t8_0.ktext, ' 	
'::text), ''::text) ORDER BY t8_0._seq) FILTER (WHERE (NULLIF(btrim(t8_0.ktext, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq <= 32)
                UNION ALL
                 SELECT e1edp19._doc,
                    e1edp19._seq,
                    e1edp19._parent,
                    e1edp19.qualf,
                    e1edp19.idtnr,
                    e1edp19.ktext,
                    e1edp19.idtnr_long
                   FROM orders05.e1edp19
                  WHERE (e1edp19._seq > 32)) t8_0
          WHERE ((t8_0._doc = r._doc) AND (t8_0._parent = r._seq))) AS description,
    r.menge AS quantity,
    r.menee AS unit,
    r.netwr AS net_amount,
    COALESCE(( SELECT (array_agg(t7_0.edatu ORDER BY t7_0._seq) FILTER (WHERE (t7_0.edatu IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp20._doc,
                    e1edp20._seq,
                    e1edp20._parent,
                    e1edp20.wmeng,
                    e1edp20.edatu
                   FROM orders05.e1edp20
                  WHERE (e1edp20._seq <= 32)
                UNION ALL
                 SELECT e1edp20._doc,
                    e1edp20._seq,
                    e1edp20._parent,
                    e1edp20.wmeng,
                    e1edp20.edatu
                   FROM orders05.e1edp20
                  WHERE (e1edp20._seq > 32)) t7_0
          WHERE ((t7_0._doc = r._doc) AND (t7_0._parent = r._seq))), ( SELECT (array_agg(t6_0.datum ORDER BY t6_0._seq) FILTER (WHERE (t6_0.datum IS NOT NULL)))[1] AS array_agg
           FROM ( SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq <= 32)
                UNION ALL
                 SELECT e1edp03._doc,
                    e1edp03._seq,
                    e1edp03._parent,
                    e1edp03.iddat,
                    e1edp03.datum
                   FROM orders05.e1edp03
                  WHERE (e1edp03._seq > 32)) t6_0
          WHERE ((t6_0._doc = r._doc) AND (t6_0._parent = r._seq) AND (COALESCE((btrim(t6_0.iddat, ' 	
'::text) = '002'::text), false) = true))), ( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '002'::text), false) = true)))) AS delivery_date
   FROM (orders05.e1edp01 r
     LEFT JOIN orders05.document t0 ON (((t0._doc = r._doc) AND (t0._seq = r._parent))))
  WHERE (true AND (COALESCE((btrim(t0.mestyp, ' 	
'::text) = ANY (ARRAY['ORDERS'::text, ''::text])), true) = true) AND (COALESCE((btrim(t0.test, ' 	
'::text) = 'X'::text), false) = false) AND (NOT (( SELECT COALESCE(range_agg(int8range(ranked._doc, (ranked._doc + 1))), '{}'::int8multirange) AS "coalesce"
           FROM ( SELECT shared._doc,
                    row_number() OVER (PARTITION BY shared.latest_0, shared.latest_1, shared.latest_2, shared.latest_3, shared.latest_4, shared.latest_5, shared.latest_6 ORDER BY shared.order_0 DESC NULLS LAST, shared.order_1 DESC NULLS LAST, shared.order_2 DESC NULLS LAST, shared._doc DESC) AS place
                   FROM ( SELECT r_1._doc,
                            r_1.sndprn AS latest_0,
                            COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_1,
                            COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(regexp_replace(btrim(r_1.rcvprn, ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text)) AS latest_2,
                            COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_3,
                            COALESCE(( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk03 t2_0
                                  WHERE ((t2_0._doc = r_1._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '012'::text), false) = true))), ( SELECT (array_agg(t4_0.datum ORDER BY t4_0._seq) FILTER (WHERE (t4_0.datum IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk02 t4_0
                                  WHERE ((t4_0._doc = r_1._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk03 t2_0
                                  WHERE ((t2_0._doc = r_1._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '022'::text), false) = true)))) AS latest_4,
                                CASE
                                    WHEN ((COALESCE(( SELECT bool_or(((t2_1.datum)::text = ''::text)) AS bool_or
                                       FROM orders05.e1edk03 t2_1
                                      WHERE ((t2_1._doc = r_1._doc) AND (COALESCE((btrim(t2_1.iddat, ' 	
'::text) = ANY (ARRAY['012'::text, '022'::text])), false) = true))), true) = true) AND (COALESCE(( SELECT bool_or(((t4_1.datum)::text = ''::text)) AS bool_or
                                       FROM orders05.e1edk02 t4_1
                                      WHERE ((t4_1._doc = r_1._doc) AND (COALESCE((btrim(t4_1.qualf, ' 	
'::text) = '001'::text), false) = true))), true) = true)) THEN r_1.credat
                                    ELSE NULL::date
                                END AS latest_5,
                            COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk01 t1_0
                                  WHERE (t1_0._doc = r_1._doc)), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) ORDER BY t4_0._seq) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk02 t4_0
                                  WHERE ((t4_0._doc = r_1._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_6,
                            r_1.credat AS order_0,
                            r_1.cretim AS order_1,
                            r_1.docnum AS order_2
                           FROM orders05.document r_1
                          WHERE ((r_1._doc IN ( SELECT counted._doc
                                   FROM ( SELECT numbered._doc,
    count(numbered.latest_6) OVER (PARTITION BY numbered.latest_6) AS count
   FROM ( SELECT r_2._doc,
      COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
       FROM orders05.e1edk01 t1_0
      WHERE (t1_0._doc = r_2._doc)), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) ORDER BY t4_0._seq) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
       FROM orders05.e1edk02 t4_0
      WHERE ((t4_0._doc = r_2._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_6
     FROM orders05.document r_2) numbered) counted
                                  WHERE (counted.count > 1))) AND (r_1._doc IN ( SELECT r_2._doc
                                   FROM (orders05.e1edp01 r_2
                                     LEFT JOIN orders05.document t0_1 ON (((t0_1._doc = r_2._doc) AND (t0_1._seq = r_2._parent))))
                                  WHERE (true AND (COALESCE((btrim(t0_1.mestyp, ' 	
'::text) = ANY (ARRAY['ORDERS'::text, ''::text])), true) = true) AND (COALESCE((btrim(t0_1.test, ' 	
'::text) = 'X'::text), false) = false)))))) shared) ranked
          WHERE (ranked.place > 1)) @> r._doc)));

CREATE VIEW orders05.orders AS
 SELECT r._doc,
    COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk01 t1_0
          WHERE (t1_0._doc = r._doc)), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) ORDER BY t4_0._seq) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text)) AS number,
    COALESCE(( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '012'::text), false) = true))), ( SELECT (array_agg(t4_0.datum ORDER BY t4_0._seq) FILTER (WHERE (t4_0.datum IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk02 t4_0
          WHERE ((t4_0._doc = r._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk03 t2_0
          WHERE ((t2_0._doc = r._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '022'::text), false) = true)))) AS order_date,
    ( SELECT (array_agg(NULLIF(btrim(t1_0.curcy, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.curcy, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edk01 t1_0
          WHERE (t1_0._doc = r._doc)) AS currency,
    r.sndprn AS sender,
    regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text) AS buyer_id,
    ( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))) AS buyer_name,
    regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text) AS seller_id,
    ( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))) AS seller_name,
    regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text) AS ship_to_id,
    ( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1edka1 t3_0
          WHERE ((t3_0._doc = r._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))) AS ship_to_name,
    COALESCE(( SELECT (array_agg(t9_0.summe ORDER BY t9_0._seq) FILTER (WHERE (t9_0.summe IS NOT NULL)))[1] AS array_agg
           FROM orders05.e1eds01 t9_0
          WHERE ((t9_0._doc = r._doc) AND (COALESCE((btrim(t9_0.sumid, ' 	
'::text) = '002'::text), false) = true))), ( SELECT sum(t5_0.netwr) AS sum
           FROM orders05.e1edp01 t5_0
          WHERE (t5_0._doc = r._doc))) AS net_amount
   FROM orders05.document r
  WHERE (true AND (COALESCE((btrim(r.mestyp, ' 	
'::text) = ANY (ARRAY['ORDERS'::text, ''::text])), true) = true) AND (COALESCE((btrim(r.test, ' 	
'::text) = 'X'::text), false) = false) AND (NOT (( SELECT COALESCE(range_agg(int8range(ranked._doc, (ranked._doc + 1))), '{}'::int8multirange) AS "coalesce"
           FROM ( SELECT shared._doc,
                    row_number() OVER (PARTITION BY shared.latest_0, shared.latest_1, shared.latest_2, shared.latest_3, shared.latest_4, shared.latest_5, shared.latest_6 ORDER BY shared.order_0 DESC NULLS LAST, shared.order_1 DESC NULLS LAST, shared.order_2 DESC NULLS LAST, shared._doc DESC) AS place
                   FROM ( SELECT r_1._doc,
                            r_1.sndprn AS latest_0,
                            COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'AG'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_1,
                            COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'LF'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(regexp_replace(btrim(r_1.rcvprn, ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text)) AS latest_2,
                            COALESCE(NULLIF(btrim(regexp_replace(btrim(COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.partn, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.lifnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text)), ' 	
'::text), '^0+(?=[0-9]+$)'::text, ''::text), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) ORDER BY t3_0._seq) FILTER (WHERE (NULLIF(btrim(t3_0.name1, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edka1 t3_0
                                  WHERE ((t3_0._doc = r_1._doc) AND (COALESCE((btrim(t3_0.parvw, ' 	
'::text) = 'WE'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_3,
                            COALESCE(( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk03 t2_0
                                  WHERE ((t2_0._doc = r_1._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '012'::text), false) = true))), ( SELECT (array_agg(t4_0.datum ORDER BY t4_0._seq) FILTER (WHERE (t4_0.datum IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk02 t4_0
                                  WHERE ((t4_0._doc = r_1._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ( SELECT (array_agg(t2_0.datum ORDER BY t2_0._seq) FILTER (WHERE (t2_0.datum IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk03 t2_0
                                  WHERE ((t2_0._doc = r_1._doc) AND (COALESCE((btrim(t2_0.iddat, ' 	
'::text) = '022'::text), false) = true)))) AS latest_4,
                                CASE
                                    WHEN ((COALESCE(( SELECT bool_or(((t2_1.datum)::text = ''::text)) AS bool_or
                                       FROM orders05.e1edk03 t2_1
                                      WHERE ((t2_1._doc = r_1._doc) AND (COALESCE((btrim(t2_1.iddat, ' 	
'::text) = ANY (ARRAY['012'::text, '022'::text])), false) = true))), true) = true) AND (COALESCE(( SELECT bool_or(((t4_1.datum)::text = ''::text)) AS bool_or
                                       FROM orders05.e1edk02 t4_1
                                      WHERE ((t4_1._doc = r_1._doc) AND (COALESCE((btrim(t4_1.qualf, ' 	
'::text) = '001'::text), false) = true))), true) = true)) THEN r_1.credat
                                    ELSE NULL::date
                                END AS latest_5,
                            COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk01 t1_0
                                  WHERE (t1_0._doc = r_1._doc)), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) ORDER BY t4_0._seq) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
                                   FROM orders05.e1edk02 t4_0
                                  WHERE ((t4_0._doc = r_1._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_6,
                            r_1.credat AS order_0,
                            r_1.cretim AS order_1,
                            r_1.docnum AS order_2
                           FROM orders05.document r_1
                          WHERE ((r_1._doc IN ( SELECT counted._doc
                                   FROM ( SELECT numbered._doc,
    count(numbered.latest_6) OVER (PARTITION BY numbered.latest_6) AS count
   FROM ( SELECT r_2._doc,
      COALESCE(NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) ORDER BY t1_0._seq) FILTER (WHERE (NULLIF(btrim(t1_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
       FROM orders05.e1edk01 t1_0
      WHERE (t1_0._doc = r_2._doc)), ' 	
'::text), ''::text), NULLIF(btrim(( SELECT (array_agg(NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) ORDER BY t4_0._seq) FILTER (WHERE (NULLIF(btrim(t4_0.belnr, ' 	
'::text), ''::text) IS NOT NULL)))[1] AS array_agg
       FROM orders05.e1edk02 t4_0
      WHERE ((t4_0._doc = r_2._doc) AND (COALESCE((btrim(t4_0.qualf, ' 	
'::text) = '001'::text), false) = true))), ' 	
'::text), ''::text)) AS latest_6
     FROM orders05.document r_2) numbered) counted
                                  WHERE (counted.count > 1))) AND (r_1._doc IN ( SELECT r_2._doc
                                   FROM orders05.document r_2
                                  WHERE (true AND (COALESCE((btrim(r_2.mestyp, ' 	
'::text) = ANY (ARRAY['ORDERS'::text, ''::text])), true) = true) AND (COALESCE((btrim(r_2.test, ' 	
'::text) = 'X'::text), false) = false)))))) shared) ranked
          WHERE (ranked.place > 1)) @> r._doc)));

CREATE TABLE stock.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    tabnam text,
    mandt text,
    docnum text,
    idoctyp text,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE stock.document IS 'one row for each document';

COMMENT ON COLUMN stock.document.tabnam IS 'EDI_DC40/TABNAM';

COMMENT ON COLUMN stock.document.mandt IS 'EDI_DC40/MANDT';

COMMENT ON COLUMN stock.document.docnum IS 'EDI_DC40/DOCNUM';

COMMENT ON COLUMN stock.document.idoctyp IS 'EDI_DC40/IDOCTYP';

CREATE TABLE stock.z1item (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    posex bigint,
    ktext text,
    _residue bytea
);

COMMENT ON TABLE stock.z1item IS 'one row for each Z1ITEM; its parent table is document';

COMMENT ON COLUMN stock.z1item.posex IS 'Z1ITEM/POSEX';

COMMENT ON COLUMN stock.z1item.ktext IS 'Z1ITEM/KTEXT';

ALTER TABLE stock.z1item ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME stock.z1item__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE TABLE stock.z1lot (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    menge numeric,
    _residue bytea
);

COMMENT ON TABLE stock.z1lot IS 'one row for each Z1ITEM/Z1LOT; its parent table is z1item';

COMMENT ON COLUMN stock.z1lot.menge IS 'Z1ITEM/Z1LOT/MENGE';

ALTER TABLE stock.z1lot ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME stock.z1lot__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE TABLE ticket._tickets_6e5b29d9 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer NOT NULL,
    _key1 bigint NOT NULL,
    _residue bytea,
    _no_data text[],
    _spelled jsonb,
    _written text[],
    _loaded jsonb
);

COMMENT ON TABLE ticket._tickets_6e5b29d9 IS 'Links the rows of desk.tickets to their documents. Only idocdb writes here.';

CREATE TABLE ticket._work_2c532516 (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer NOT NULL,
    _key1 bigint NOT NULL,
    _residue bytea,
    _no_data text[],
    _spelled jsonb,
    _written text[],
    _loaded jsonb
);

COMMENT ON TABLE ticket._work_2c532516 IS 'Links the rows of desk.work to their documents. Only idocdb writes here.';

CREATE VIEW ticket.document WITH (security_invoker='true') AS
 SELECT s0._doc,
    s0._seq,
    s0._parent,
    u0.number,
    s0._residue,
    s0._no_data
   FROM (ticket._tickets_6e5b29d9 s0
     JOIN desk.tickets u0 ON ((u0.id = s0._key1)));

CREATE VIEW ticket.work WITH (security_invoker='true') AS
 SELECT s0._doc,
    COALESCE(s1._seq, ((( SELECT GREATEST(max(_work_2c532516._seq), 1000000000) AS "greatest"
           FROM ticket._work_2c532516
          WHERE (_work_2c532516._doc = s0._doc)) + ( SELECT count(*) AS count
           FROM (((ticket._tickets_6e5b29d9 os0
             JOIN desk.tickets ou0 ON ((ou0.id = os0._key1)))
             JOIN desk.work ou1 ON ((ou1.ticket = ou0.id)))
             LEFT JOIN ticket._work_2c532516 os1 ON (((ou1.id = os1._key1) AND ((os1._doc = os0._doc) AND (os1._parent = os0._seq)))))
          WHERE ((os0._doc = s0._doc) AND (ou1.id <= u1.id)))))::integer) AS _seq,
    s0._seq AS _parent,
        CASE
            WHEN ((((s1._spelled -> 'hours'::text) ->> 0))::numeric = (u1.hours)::numeric) THEN (((s1._spelled -> 'hours'::text) ->> 1))::numeric
            ELSE (u1.hours)::numeric
        END AS hours,
    s1._residue,
    s1._no_data
   FROM (((ticket._tickets_6e5b29d9 s0
     JOIN desk.tickets u0 ON ((u0.id = s0._key1)))
     JOIN desk.work u1 ON ((u1.ticket = u0.id)))
     LEFT JOIN ticket._work_2c532516 s1 ON (((u1.id = s1._key1) AND ((s1._doc = s0._doc) AND (s1._parent = s0._seq)))));

CREATE TABLE trace.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    record text,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE trace.document IS 'one row for each document';

COMMENT ON COLUMN trace.document.record IS 'record';

INSERT INTO bill.cents VALUES (30, 1, 0, 311.20, NULL);
INSERT INTO bill.cents VALUES (40, 1, 0, 1.00, NULL);
INSERT INTO bill.cents VALUES (40, 2, 0, 2.00, NULL);

INSERT INTO bill.document VALUES (30, 0, 0, 'EUR', '1', 'invoice', '2026-03-02', 'NORD', 'Nord Ltd', 'Eastmere', 'Not for resale', NULL, '\x0100044b696e640333383400034461790b323032362c204d61722032000b53656c6c65722f4e616d650b204e6f726420204c74642018044e6f746510000000000000000e2c4c3046c8beb1ebc10d0000013c623e4e6f743c2f623ec10e00000120666f7220726573616c65', 'RE', 'Orrow', NULL);
INSERT INTO bill.document VALUES (31, 0, 0, 'USD', '2', 'credit', '2026-03-03', NULL, 'South', NULL, NULL, NULL, '\x0140003900000220786d6c6e733a7873693d22687474703a2f2f7777772e77332e6f72672f323030312f584d4c536368656d612d696e7374616e636522', NULL, NULL, true);
INSERT INTO bill.document VALUES (32, 0, 0, 'EUR', '3', NULL, '2026-03-04', 'WEST', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO bill.document VALUES (39, 0, 0, 'USD', '2', 'credit', '2026-03-03', NULL, 'South', NULL, NULL, NULL, '\x0140003900000220786d6c6e733a7873693d22687474703a2f2f7777772e77332e6f72672f323030312f584d4c536368656d612d696e7374616e636522', NULL, NULL, true);
INSERT INTO bill.document VALUES (40, 0, 0, 'EUR', '4', NULL, '2026-03-05', 'WEST', NULL, NULL, NULL, 10.50, NULL, NULL, NULL, NULL);

INSERT INTO bill.line VALUES (30, 1, 0, 1200.75, NULL);
INSERT INTO bill.line VALUES (31, 1, 0, 5.00, NULL);
INSERT INTO bill.line VALUES (31, 2, 0, NULL, '\x010106416d6f756e74036e2f61');
INSERT INTO bill.line VALUES (32, 1, 0, 8.00, NULL);
INSERT INTO bill.line VALUES (39, 1, 0, 6.00, NULL);
INSERT INTO bill.line VALUES (39, 2, 0, NULL, '\x010106416d6f756e74036e2f61');
INSERT INTO bill.line VALUES (40, 1, 0, 1.00, NULL);

INSERT INTO desk.tickets OVERRIDING SYSTEM VALUE VALUES (1, 'T1', 'new');
INSERT INTO desk.tickets OVERRIDING SYSTEM VALUE VALUES (2, 'T2', 'new');

INSERT INTO desk.work OVERRIDING SYSTEM VALUE VALUES (1, 1, 5.500);
INSERT INTO desk.work OVERRIDING SYSTEM VALUE VALUES (2, 1, 2.000);

INSERT INTO entry.document VALUES (27, 0, 0, 9.50, '2026-03-02 07:15:00+00', 'new', 'A', NULL);
INSERT INTO entry.document VALUES (28, 0, 0, 9.50, '2026-03-02 07:15:00+00', 'new', 'B', NULL);

INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (20, 20, 'matmas05', 'stored', '2027-01-01 08:06:33.610969+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (21, 21, 'matmas05', 'stored', '2027-01-01 08:06:33.610969+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (22, 22, 'log', 'stored', '2027-01-01 08:06:33.610969+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (23, 23, 'log', 'stored', '2027-01-01 08:06:33.610969+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (24, 23, 'log', 'replaced', '2027-01-01 08:06:33.643976+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (25, 26, 'log', 'stored', '2027-01-01 08:06:33.643976+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (26, 27, 'entry', 'stored', '2027-01-01 08:06:33.643976+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (27, 28, 'entry', 'stored', '2027-01-01 08:06:33.643976+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (28, 29, 'note', 'stored', '2027-01-01 08:06:33.718793+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (29, 30, 'bill', 'stored', '2027-01-04 14:29:00.032043+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (30, 31, 'bill', 'stored', '2027-01-04 14:29:00.032043+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (31, 32, 'bill', 'stored', '2027-01-04 14:29:00.032043+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (32, 33, 'orders05', 'stored', '2027-01-04 14:29:00.032043+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (33, 34, 'ticket', 'stored', '2027-01-04 14:29:00.032043+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (34, 35, 'trace', 'stored', '2027-01-04 14:29:00.032043+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (35, 36, 'trace', 'stored', '2027-01-04 14:29:00.032043+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (36, 37, 'trace', 'stored', '2027-01-04 14:29:00.036721+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (37, 32, 'bill', 'replaced', '2027-01-04 14:29:00.194184+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (38, 39, 'bill', 'stored', '2027-01-04 14:29:00.254537+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (39, 40, 'bill', 'stored', '2027-01-04 14:29:00.464357+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (40, 36, 'trace', 'deleted', '2027-01-04 14:29:00.530473+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (41, 41, 'ticket', 'stored', '2027-01-04 14:29:00.63002+00');

INSERT INTO idocdb.changes_pruned VALUES (19);

INSERT INTO idocdb.copies VALUES (32, 24, 0);

INSERT INTO idocdb.documents VALUES (7, 3, '2027-01-01 08:06:33.314694+00', 0, 0, 210, 210, '04d864a5-a690-c770-5839-61401434fcf5', 'a3ae0ced-80e3-9809-c58d-778aeaf9f96f', '00000000-0000-00d2-02fa-c86b259e7a5e', 'note', '7', '7', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (19, 14, '2027-01-01 08:06:33.314694+00', 3, 0, 18, 18, '0ca50708-3d9c-0c71-33e7-4fa36c2ed260', 'd0d872c5-04d8-e330-9076-3ac329cf5857', '00000000-0000-0012-5902-4504c58b0007', 'log', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (12, 10, '2027-01-01 08:06:33.314694+00', 0, 0, 266, 266, '0ec5459d-9954-cfc0-1d3d-41f5d952dc96', '8cc6104a-0630-85a8-e960-150b548a2b8e', '00000000-0000-010a-3e28-3e8ff30157b3', 'stock', '0000000000000001', '1', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (18, 14, '2027-01-01 08:06:33.314694+00', 2, 1, 18, 18, '33c6c1b7-caad-6494-fe73-621162080a68', 'd42f9803-0aef-d286-9420-a933fcccd4c7', '00000000-0000-0012-2347-d6bf1aea5416', 'log', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (16, 14, '2027-01-01 08:06:33.314694+00', 0, 0, 33, 33, '40944da5-e34a-ffda-eb16-2afd58c1892d', 'eee7bd95-bf65-ff29-56a6-345fe4559d70', '00000000-0000-0021-225d-cef0318b76be', 'log', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (17, 14, '2027-01-01 08:06:33.314694+00', 1, 0, 18, 18, '5936d7a5-8a46-7775-5aa9-5c92416bacd8', 'd42f9803-0aef-d286-9420-a933fcccd4c7', '00000000-0000-0012-2347-d6bf1aea5416', 'log', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (6, 2, '2027-01-01 08:06:33.314694+00', 2, 0, 26, 26, '669c141a-d1b5-99d7-5db0-dcd44513efb9', 'e344e468-83de-6238-9f19-8dec78137f74', '00000000-0000-001a-8bda-eec22e6f0b49', 'note', '6', '6', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (8, 4, '2027-01-01 08:06:33.314694+00', 0, 0, 104, 104, '7bc17b74-1343-8597-7a28-c2f77500fa9d', '48a02fc7-241d-7e2f-586a-f1d0dc84a737', '00000000-0000-0068-3067-c65914d59b5f', 'note', '8', '8', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (2, 1, '2027-01-01 08:06:33.314694+00', 1, 0, 432, 432, '7f235a8c-b3e5-ea8c-4377-73f3e526fb3b', '26c96e71-6c9a-fad9-0dc1-d52f1eda869a', '00000000-0000-01b0-ad1a-e3eabb78621a', 'note', '2', '2', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (5, 2, '2027-01-01 08:06:33.314694+00', 1, 0, 468, 468, '8dd0f41b-d428-2f75-38bc-527457fbfed1', 'c878384c-1692-1565-7a1f-617bab587104', '00000000-0000-01d2-d069-f90b3fcb4159', 'note', '005', '5', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (10, 5, '2027-01-01 08:06:33.314694+00', 1, 1, 54, 54, 'a54398ec-096e-8641-2522-1a49b0048af2', '01c1f6a9-977e-91ee-2390-f39981cb890a', '00000000-0000-0036-d819-2560e2a34b0d', 'note', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (4, 2, '2027-01-01 08:06:33.314694+00', 0, 0, 119, 119, 'b0c557bb-04ba-7506-f366-91d165a1fdd6', '4c789432-b8e0-fe4a-4225-7002863a6d34', '00000000-0000-0077-191c-48494d1d6d7a', 'note', '4', '4', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (1, 1, '2027-01-01 08:06:33.314694+00', 0, 0, 409, 409, 'bcbf0e2d-0cd3-ad1d-9d6b-18fc7ef51c10', '3c960c49-dd3e-22db-138c-5c2833b6891f', '00000000-0000-0199-394f-65eb041acb8e', 'note', '1', '1', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (11, 7, '2027-01-01 08:06:33.314694+00', 1, 0, 410, 410, 'c6204eaa-ad8d-abbb-3556-0efe422d9345', '65d84b78-825d-cb46-3ab7-b16aa4db4ea2', '00000000-0000-019a-105a-3467d72480b6', 'note', '10', '10', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (3, 1, '2027-01-01 08:06:33.314694+00', 2, 0, 409, 409, 'ca7d4469-212e-396a-177e-ff054a3a34f6', '4b79f183-fb2c-25ae-33e4-0eea09628c1b', '00000000-0000-0199-299e-d8338f131ee8', 'note', '3', '3', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (9, 5, '2027-01-01 08:06:33.314694+00', 0, 0, 54, 54, 'e873dfea-2b34-cdec-a900-3dc8c9209e3e', '01c1f6a9-977e-91ee-2390-f39981cb890a', '00000000-0000-0036-d819-2560e2a34b0d', 'note', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (14, 12, '2027-01-01 08:06:33.314694+00', 0, 0, 762, 332, 'e961c254-1585-77b7-9ad1-ae0a449fb00e', 'c3bcea78-d3e8-e9f6-1c88-f3313e127147', '00000000-0000-02fa-6099-3b6ff0f673e8', 'stock', '0000000000000004', '4', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (15, 13, '2027-01-01 08:06:33.314694+00', 0, 0, 139, 139, 'f411a046-ae33-1026-7376-81500b81a6fb', 'd8cd9111-5c71-252d-7b15-c5f58036b95d', '00000000-0000-008b-f6d6-37d38fb960a3', 'stock', '0000000000000005', '5', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (13, 11, '2027-01-01 08:06:33.314694+00', 0, 0, 3714, 694, 'ff0bca9d-d306-589b-4749-a359d36af5e1', '91a9b1b3-e04d-6433-cce6-17be5a32854f', '00000000-0000-0e82-ed15-c84d07266c7b', 'stock', '0000000000000003', '3', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (20, 15, '2027-01-01 08:06:33.587074+00', 0, 0, 683, 683, '6f5a37a5-9400-e3df-d39e-5b7e760895de', 'a5093dca-2395-75a0-b14e-d942f07863b8', '00000000-0000-02ab-6a63-2db6858ef06a', 'matmas05', 'ERPCLNT100/100/0000000000005102', '5102', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (21, 16, '2027-01-01 08:06:33.587074+00', 0, 0, 809, 809, 'a0ff5463-c60c-f3c2-80cc-f005414737e5', '5e33a8d9-82a5-69ad-169f-e48bc02bb86b', '00000000-0000-0329-2af7-a0ca18ca12d7', 'matmas05', 'ERPCLNT100/100/0000000000005101', '5101', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (22, 17, '2027-01-01 08:06:33.587074+00', 0, 0, 17, 17, 'a1b7ec3c-20f2-4a7c-00d2-e2bf64d9cf7f', '34541cf7-e123-47e4-c980-133a874d602b', '00000000-0000-0011-a65b-3cc09a114db0', 'log', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (26, 17, '2027-01-01 08:06:33.623472+00', 2, 0, 17, 17, '2b8f3d3a-3e5b-04c5-b613-3a4bdd76d04f', 'a0ccd742-6289-8ec0-d22d-63c1e7095a3c', '00000000-0000-0011-947f-c2156300bac9', 'log', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (28, 19, '2027-01-01 08:06:33.623472+00', 0, 0, 88, 88, '34bed528-f693-3fff-07fe-abd732625094', 'ad993066-29ba-7ba1-0727-4dae086cbd71', '00000000-0000-0058-be47-e2ec9ecf89b2', 'entry', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (27, 18, '2027-01-01 08:06:33.623472+00', 0, 0, 88, 88, 'd8d4f2ca-eff6-27bd-0bb7-400134ded742', 'ad993066-29ba-7ba1-0727-4dae086cbd71', '00000000-0000-0058-be47-e2ec9ecf89b2', 'entry', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (23, 17, '2027-01-01 08:06:33.623472+00', 1, 0, 25, 25, '4a91fe65-1fd9-064c-4eb0-9e4a76a3b619', '0630bced-981d-ce40-2c9b-b1019eae6423', '00000000-0000-0019-4baa-48adffb913b7', 'log', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (29, 20, '2027-01-01 08:06:33.703516+00', 1, 0, 432, 432, NULL, NULL, NULL, 'note', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (34, 26, '2027-01-04 14:29:00.020802+00', 0, 0, 74, 74, '6ae85e9f-4a84-6b51-f148-a9435dd02435', 'a1b65af6-0cea-dff7-19dd-3b15b85c70c5', '00000000-0000-004a-d03f-18741e7c9b17', 'ticket', 'T1', 'T1', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (35, 21, '2027-01-04 14:29:00.020802+00', 0, 0, 12, 12, 'aa33306f-6004-094f-7495-cb7b3db7536e', 'd2a92415-2d61-d0e6-d30b-eea4239b3dd7', '00000000-0000-000c-aa7a-4a095fae29df', 'trace', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (33, 25, '2027-01-04 14:29:00.020802+00', 0, 0, 1712, 1712, 'f08e2186-b393-c189-6e4e-020fbb311dd0', '86776e2b-e380-f129-d7dc-e273f52ecf2e', '00000000-0000-06b0-de41-b1b78910b72b', 'orders05', 'ERPCLNT100/100/0000000000004711', '4711', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (31, 23, '2027-01-04 14:29:00.020802+00', 0, 0, 257, 257, 'fc6d80c8-61bd-89ce-38dc-f301f4105a1b', '5deec22a-6fc0-20e3-61be-c2f5d4c59dad', '00000000-0000-0101-2192-cadb11e1c2f4', 'bill', 'South/2026/2', '2', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (37, 21, '2027-01-04 14:29:00.034402+00', 2, 0, 11, 11, '2ebdbea0-79fa-a62a-90ff-1bcc50a1536e', 'f46737bb-2a08-d398-aa6a-53eefdb6cc67', '00000000-0000-000b-db30-9f09d465b0d5', 'trace', NULL, NULL, NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (32, 27, '2027-01-04 14:29:00.180603+00', 0, 0, 108, 108, '3e20dfcb-0374-8256-1a47-8dc4ca953a45', '7920e355-8add-bee3-77b8-0f715f17cb58', '00000000-0000-006c-d115-f23215174bc9', 'bill', 'WEST/2026/3', '3', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (39, 28, '2027-01-04 14:29:00.239627+00', 0, 0, 257, 257, 'fc6d80c8-61bd-89ce-38dc-f301f4105a1b', '9383a21d-8e3a-7d25-643c-869e76d666b7', '00000000-0000-0101-8324-6da57f2bec58', 'bill', 'South/2026/2', '2', NULL, 1, 0);
INSERT INTO idocdb.documents VALUES (40, 29, '2027-01-04 14:29:00.458048+00', 0, 0, 168, 168, '1c166515-b57d-9b18-50c8-6a5fe9139808', '6619fcb8-2a6a-4771-bb53-0f7263a5628e', '00000000-0000-00a8-5eda-b100feb7e34e', 'bill', 'WEST/2026/4', '4', NULL, 0, 0);
INSERT INTO idocdb.documents VALUES (30, 22, '2027-01-04 14:29:00.020802+00', 0, 0, 297, 297, 'c6ae65c2-c59b-ef8b-8477-687e8ad4d803', '59de901c-e715-f3ef-655c-24444a7b11d8', '00000000-0000-0129-3adc-ef9f81dfea31', 'bill', 'NORD/2026/1', '1', NULL, 0, 1);
INSERT INTO idocdb.documents VALUES (41, NULL, '2027-01-04 14:29:00.620125+00', 0, 0, 0, 0, NULL, NULL, NULL, 'ticket', NULL, NULL, NULL, 0, 0);

INSERT INTO idocdb.format VALUES (3, false);

INSERT INTO idocdb.intake VALUES ('2027-01-01 08:06:33.587074+00', 'matmas05', 2, 0, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-01 08:06:33.587074+00', 'log', 4, 1, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-01 08:06:33.623472+00', 'entry', 2, 0, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-04 14:29:00.020802+00', 'orders05', 1, 0, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-04 14:29:00.020802+00', 'ticket', 1, 0, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-04 14:29:00.020802+00', 'trace', 3, 2, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-04 14:29:00.020802+00', 'bill', 6, 0, 0);

INSERT INTO idocdb.log_versions VALUES ('80d928ca-4bac-708a-979f-4b4dac3457fb', 17);
INSERT INTO idocdb.log_versions VALUES ('09108504-eab7-5864-7ba9-62556fa63452', 21);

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
', '', '{document,item,tag}', '2027-01-01 08:06:33.235033+00', '[{"path": "@lang", "type": "text", "table_name": "document", "column_name": "lang", "description": null, "parent_table": null}, {"path": "id", "type": "bigint", "table_name": "document", "column_name": "id", "description": null, "parent_table": null}, {"path": "day", "type": "date", "table_name": "document", "column_name": "day", "description": null, "parent_table": null}, {"path": "due", "type": "date", "table_name": "document", "column_name": "due", "description": null, "parent_table": null}, {"path": "clock", "type": "time", "table_name": "document", "column_name": "clock", "description": null, "parent_table": null}, {"path": "at", "type": "timestamptz", "table_name": "document", "column_name": "at", "description": null, "parent_table": null}, {"path": "urgent", "type": "boolean", "table_name": "document", "column_name": "urgent", "description": null, "parent_table": null}, {"path": "code", "type": "text", "table_name": "document", "column_name": "code", "description": null, "parent_table": null}, {"path": "x:ref", "type": "text", "table_name": "document", "column_name": "ref", "description": null, "parent_table": null}, {"path": "head/name", "type": "text", "table_name": "document", "column_name": "name", "description": null, "parent_table": null}, {"path": "head/city", "type": "text", "table_name": "document", "column_name": "city", "description": null, "parent_table": null}, {"path": "head/zip", "type": "text", "table_name": "document", "column_name": "zip", "description": null, "parent_table": null}, {"path": null, "type": "text", "table_name": "document", "column_name": "initial", "description": null, "parent_table": null}, {"path": "item/role", "type": "text", "table_name": "item", "column_name": "role", "description": null, "parent_table": "document"}, {"path": "item/no", "type": "bigint", "table_name": "item", "column_name": "no", "description": null, "parent_table": "document"}, {"path": "item/price", "type": "numeric", "table_name": "item", "column_name": "price", "description": null, "parent_table": "document"}, {"path": "item/price/@unit", "type": "text", "table_name": "item", "column_name": "unit", "description": null, "parent_table": "document"}, {"path": "item/tag", "type": "text", "table_name": "tag", "column_name": "tag", "description": null, "parent_table": "item"}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('log', 1, 'name: log
records: ''^\d{4}-''
derive:
  day: record | cut(0, 10) | date(layout="iso")
', 'name: log
records: ^\d{4}-
unmapped: keep
derive:
  day: record | cut(from=0, to=10) | date(layout="iso")
', '', '{document}', '2027-01-01 08:06:33.264327+00', '[{"path": "record", "type": "text", "table_name": "document", "column_name": "record", "description": null, "parent_table": null}, {"path": null, "type": "date", "table_name": "document", "column_name": "day", "description": null, "parent_table": null}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('stock', 1, 'name: stock
idoc: ZSTOCK01
key: [EDI_DC40/DOCNUM]
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      TABNAM: text
      MANDT: text
      DOCNUM: text
      IDOCTYP: text
  Z1ITEM:
    table: z1item
    definition: [Z2ITEM001]
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: {format: ITEM_NO, width: 6}
      KTEXT: {format: text, width: 10}
      Z1LOT:
        table: z1lot
        definition: [Z2LOT000]
        elements:
          "@SEGMENT": {fixed: "1"}
          MENGE: {format: decimal(scale=3), width: 8}
', 'name: stock
idoc: ZSTOCK01
key: [EDI_DC40/DOCNUM]
unmapped: keep
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      TABNAM: {column: tabnam, format: text, invalid: reject}
      MANDT: {column: mandt, format: text, invalid: reject}
      DOCNUM: {column: docnum, format: text, invalid: reject}
      IDOCTYP: {column: idoctyp, format: text, invalid: reject}
  Z1ITEM:
    table: z1item
    definition: Z2ITEM001
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: {column: posex, format: leading_zeros(width=6), invalid: reject, width: 6}
      KTEXT: {column: ktext, format: text, invalid: reject, width: 10}
      Z1LOT:
        table: z1lot
        definition: Z2LOT000
        elements:
          "@SEGMENT": {fixed: "1"}
          MENGE: {column: menge, format: ''decimal(scale=3, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject, width: 8}
', 'ZSTOCK01', '{document,z1item,z1lot}', '2027-01-01 08:06:33.273709+00', '[{"path": "EDI_DC40/TABNAM", "type": "text", "table_name": "document", "column_name": "tabnam", "description": null, "parent_table": null}, {"path": "EDI_DC40/MANDT", "type": "text", "table_name": "document", "column_name": "mandt", "description": null, "parent_table": null}, {"path": "EDI_DC40/DOCNUM", "type": "text", "table_name": "document", "column_name": "docnum", "description": null, "parent_table": null}, {"path": "EDI_DC40/IDOCTYP", "type": "text", "table_name": "document", "column_name": "idoctyp", "description": null, "parent_table": null}, {"path": "Z1ITEM/POSEX", "type": "bigint", "table_name": "z1item", "column_name": "posex", "description": null, "parent_table": "document"}, {"path": "Z1ITEM/KTEXT", "type": "text", "table_name": "z1item", "column_name": "ktext", "description": null, "parent_table": "document"}, {"path": "Z1ITEM/Z1LOT/MENGE", "type": "numeric", "table_name": "z1lot", "column_name": "menge", "description": null, "parent_table": "z1item"}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('entry', 1, 'name: entry
document: /Statement/Entry
namespace: ["urn:example:statement:1", "urn:example:statement:2"]
elements:
  Amount: decimal
  At: timestamp(layout="iso", zone="Europe/Berlin")
  State: {format: text, volatile: true}
derive:
  account: ../Account
', 'name: entry
document: /Statement/Entry
namespace: ["urn:example:statement:1", "urn:example:statement:2"]
unmapped: keep
elements:
  Amount: {column: amount, format: ''decimal(scale=0, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject}
  At: {column: at, format: ''timestamp(layout="iso", zone="Europe/Berlin")'', invalid: reject}
  State: {column: state, format: text, invalid: reject, volatile: true}
derive:
  account: ../Account | text
', '', '{document}', '2027-01-01 08:06:33.506294+00', '[{"path": "Amount", "type": "numeric", "table_name": "document", "column_name": "amount", "description": null, "parent_table": null}, {"path": "At", "type": "timestamptz", "table_name": "document", "column_name": "at", "description": null, "parent_table": null}, {"path": "State", "type": "text", "table_name": "document", "column_name": "state", "description": null, "parent_table": null}, {"path": null, "type": "text", "table_name": "document", "column_name": "account", "description": null, "parent_table": null}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('matmas05', 1, '# Inferred from 2 samples. Edit it freely, and check it with idocdb reselect.
name: matmas05
idoc: MATMAS05
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
current: {order: [EDI_DC40/SERIAL, EDI_DC40/DOCNUM], function: MSGFN}
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      MANDT: text
      DOCNUM: text
      IDOCTYP: text
      MESTYP: text
      SNDPRN: text
      SERIAL: text
  E1MARAM:
    table: e1maram
    identity: [MATNR or MATNR_LONG]
    elements:
      "@SEGMENT": {fixed: "1"}
      MSGFN: text
      MATNR: {format: text, search: true}
      MATKL: text
      BRGEW: {format: ''decimal(scale=3, sign="trailing")'', irregular: true}
      MATNR_LONG: {format: text, search: true}
      E1MAKTM:
        table: e1maktm
        identity: [SPRAS or SPRAS_ISO]
        elements:
          "@SEGMENT": {fixed: "1"}
          MSGFN: text
          SPRAS: text
          MAKTX: text
          SPRAS_ISO: text
      E1MARCM:
        table: e1marcm
        identity: [WERKS]
        elements:
          "@SEGMENT": {fixed: "1"}
          MSGFN: text
          WERKS: text
          EISBE: decimal(scale=3, sign="trailing")
', 'name: matmas05
idoc: MATMAS05
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
current: {order: [EDI_DC40/SERIAL, EDI_DC40/DOCNUM], function: MSGFN}
unmapped: keep
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      MANDT: {column: mandt, format: text, invalid: reject}
      DOCNUM: {column: docnum, format: text, invalid: reject}
      IDOCTYP: {column: idoctyp, format: text, invalid: reject}
      MESTYP: {column: mestyp, format: text, invalid: reject}
      SNDPRN: {column: sndprn, format: text, invalid: reject}
      SERIAL: {column: serial, format: text, invalid: reject}
  E1MARAM:
    table: e1maram
    identity: [MATNR or MATNR_LONG]
    elements:
      "@SEGMENT": {fixed: "1"}
      MSGFN: {column: msgfn, format: text, invalid: reject}
      MATNR: {column: matnr, format: text, invalid: reject, search: true}
      MATKL: {column: matkl, format: text, invalid: reject}
      BRGEW: {column: brgew, format: ''decimal(scale=3, sign="trailing", width=0, pad=" ", point=".", group="")'', invalid: reject, irregular: true}
      MATNR_LONG: {column: matnr_long, format: text, invalid: reject, search: true}
      E1MAKTM:
        table: e1maktm
        identity: [SPRAS or SPRAS_ISO]
        elements:
          "@SEGMENT": {fixed: "1"}
          MSGFN: {column: msgfn, format: text, invalid: reject}
          SPRAS: {column: spras, format: text, invalid: reject}
          MAKTX: {column: maktx, format: text, invalid: reject}
          SPRAS_ISO: {column: spras_iso, format: text, invalid: reject}
      E1MARCM:
        table: e1marcm
        identity: [WERKS]
        elements:
          "@SEGMENT": {fixed: "1"}
          MSGFN: {column: msgfn, format: text, invalid: reject}
          WERKS: {column: werks, format: text, invalid: reject}
          EISBE: {column: eisbe, format: ''decimal(scale=3, sign="trailing", width=0, pad=" ", point=".", group="")'', invalid: reject}
', 'MATMAS05', '{document,e1maram,e1maktm,e1marcm}', '2027-01-01 08:06:33.521179+00', '[{"path": "EDI_DC40/MANDT", "type": "text", "table_name": "document", "column_name": "mandt", "description": null, "parent_table": null}, {"path": "EDI_DC40/DOCNUM", "type": "text", "table_name": "document", "column_name": "docnum", "description": null, "parent_table": null}, {"path": "EDI_DC40/IDOCTYP", "type": "text", "table_name": "document", "column_name": "idoctyp", "description": null, "parent_table": null}, {"path": "EDI_DC40/MESTYP", "type": "text", "table_name": "document", "column_name": "mestyp", "description": null, "parent_table": null}, {"path": "EDI_DC40/SNDPRN", "type": "text", "table_name": "document", "column_name": "sndprn", "description": null, "parent_table": null}, {"path": "EDI_DC40/SERIAL", "type": "text", "table_name": "document", "column_name": "serial", "description": null, "parent_table": null}, {"path": "E1MARAM/MSGFN", "type": "text", "table_name": "e1maram", "column_name": "msgfn", "description": null, "parent_table": "document"}, {"path": "E1MARAM/MATNR", "type": "text", "table_name": "e1maram", "column_name": "matnr", "description": null, "parent_table": "document"}, {"path": "E1MARAM/MATKL", "type": "text", "table_name": "e1maram", "column_name": "matkl", "description": null, "parent_table": "document"}, {"path": "E1MARAM/BRGEW", "type": "numeric", "table_name": "e1maram", "column_name": "brgew", "description": null, "parent_table": "document"}, {"path": "E1MARAM/MATNR_LONG", "type": "text", "table_name": "e1maram", "column_name": "matnr_long", "description": null, "parent_table": "document"}, {"path": "E1MARAM/E1MAKTM/MSGFN", "type": "text", "table_name": "e1maktm", "column_name": "msgfn", "description": null, "parent_table": "e1maram"}, {"path": "E1MARAM/E1MAKTM/SPRAS", "type": "text", "table_name": "e1maktm", "column_name": "spras", "description": null, "parent_table": "e1maram"}, {"path": "E1MARAM/E1MAKTM/MAKTX", "type": "text", "table_name": "e1maktm", "column_name": "maktx", "description": null, "parent_table": "e1maram"}, {"path": "E1MARAM/E1MAKTM/SPRAS_ISO", "type": "text", "table_name": "e1maktm", "column_name": "spras_iso", "description": null, "parent_table": "e1maram"}, {"path": "E1MARAM/E1MARCM/MSGFN", "type": "text", "table_name": "e1marcm", "column_name": "msgfn", "description": null, "parent_table": "e1maram"}, {"path": "E1MARAM/E1MARCM/WERKS", "type": "text", "table_name": "e1marcm", "column_name": "werks", "description": null, "parent_table": "e1maram"}, {"path": "E1MARAM/E1MARCM/EISBE", "type": "numeric", "table_name": "e1marcm", "column_name": "eisbe", "description": null, "parent_table": "e1maram"}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('ticket', 1, 'name: ticket
document: /Ticket
key: [No]
into: desk.tickets
elements:
  No: {column: number}
  Hours:
    table: work
    into: desk.work
    format: decimal
    column: hours
', 'name: ticket
document: /Ticket
key: [No]
unmapped: keep
evolve: add
into: desk.tickets
elements:
  No: {column: number, format: text, invalid: reject}
  Hours: {table: work, into: desk.work, column: hours, format: ''decimal(scale=0, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject}
', '', '{document,work}', '2027-01-04 14:28:59.795593+00', '[{"path": "No", "type": "text", "table_name": "document", "column_name": "number"}, {"path": "Hours", "type": "numeric", "table_name": "work", "column_name": "hours", "parent_table": "document"}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('trace', 1, 'name: trace
records: ''^\d\d:\d\d ''
', 'name: trace
records: ''^\d\d:\d\d ''
unmapped: keep
evolve: add
', '', '{document}', '2027-01-04 14:28:59.812644+00', '[{"path": "record", "type": "text", "table_name": "document", "column_name": "record"}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('bill', 1, 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, ''Day | cut(0, 4)'', No]
evolve: all
formatters:
  AMOUNT: decimal(scale=2) or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      AMOUNT: decimal(scale=2, point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
elements:
  "@currency": {format: text, default: EUR}
  No: text
  Kind: lookup("380=invoice", "381=credit", otherwise="invoice")
  Day: date("iso") or date("YYYY, MMM D")
  Seller: {elements: {Id: text, Name: TOKEN}}
  Party[@role=WE]: {elements: {City: {column: ship_to}}}
  Note: {format: text, mixed: true}
  Cents: decimal(implied=2, width=6, pad="0")
  Size: guess(text)
  Line: {table: line, elements: {Amount: AMOUNT}}
', 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, "Day | cut(from=0, to=4) | text", No]
unmapped: keep
evolve: all
formatters:
  F1: decimal(scale=2, sign="leading", width=0, pad=" ", point=".", group="") or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      F1: decimal(scale=2, sign="leading", width=0, pad=" ", point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
elements:
  "@currency": {column: currency, format: text, default: EUR, invalid: reject}
  No: {column: no, format: text, invalid: reject}
  Kind: {column: kind, format: ''lookup("380=invoice", "381=credit", otherwise="invoice")'', invalid: reject}
  Day: {column: day, format: ''date(layout="iso") or date(layout="YYYY, MMM D")'', invalid: reject}
  Seller:
    elements:
      Id: {column: id, format: text, invalid: reject}
      Name: {column: name, format: text(whitespace="collapse"), invalid: reject}
  Party[@role=WE]:
    elements:
      City: {column: ship_to, format: text, invalid: reject}
  Note: {column: note, format: text, mixed: true, invalid: reject}
  Cents: {column: cents, format: ''decimal(scale=0, sign="leading", width=6, pad="0", point=".", group="", implied=2)'', invalid: reject}
  Size: {column: size, format: guess(text), invalid: reject}
  Line:
    table: line
    elements:
      Amount: {column: amount, format: F1, invalid: reject}
', '', '{document,line}', '2027-01-04 14:28:59.785005+00', '[{"path": "@currency", "type": "text", "table_name": "document", "column_name": "currency"}, {"path": "No", "type": "text", "table_name": "document", "column_name": "no"}, {"path": "Kind", "type": "text", "table_name": "document", "column_name": "kind"}, {"path": "Day", "type": "date", "table_name": "document", "column_name": "day"}, {"path": "Seller/Id", "type": "text", "table_name": "document", "column_name": "id"}, {"path": "Seller/Name", "type": "text", "table_name": "document", "column_name": "name"}, {"path": "Party[@role=WE]/City", "type": "text", "table_name": "document", "column_name": "ship_to"}, {"path": "Note", "type": "text", "table_name": "document", "column_name": "note"}, {"path": "Cents", "type": "numeric", "table_name": "document", "column_name": "cents"}, {"path": "Size", "type": "text", "table_name": "document", "column_name": "size"}, {"path": "Line/Amount", "type": "numeric", "table_name": "line", "column_name": "amount", "parent_table": "document"}]', NULL, NULL, false);
INSERT INTO idocdb.mappings VALUES ('orders05', 1, '# Inferred from 1 sample. Edit it freely, and check it with idocdb reselect.
name: orders05
idoc: ORDERS05
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
evolve: all
views:
  all_order_lines:
    rows: E1EDP01[/EDI_DC40/MESTYP=ORDERS,""][not(/EDI_DC40/TEST=X)]
    columns:
      number: first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)
      currency: first(/E1EDK01/CURCY)
      item: code(POSEX)
      material: code(first(E1EDP19[QUALF=001]/IDTNR) or first(E1EDP19[QUALF=001]/IDTNR_LONG) or first(E1EDP19[QUALF=002]/IDTNR) or first(E1EDP19[QUALF=002]/IDTNR_LONG) or MATNR) or first(E1EDP19[QUALF=003]/IDTNR)
      description: first(E1EDP19/KTEXT)
      quantity: MENGE
      unit: MENEE
      net_amount: NETWR
      delivery_date: first(E1EDP20/EDATU) or first(E1EDP03[IDDAT=002]/DATUM) or first(/E1EDK03[IDDAT=002]/DATUM)
  order_lines:
    rows: E1EDP01[/EDI_DC40/MESTYP=ORDERS,""][not(/EDI_DC40/TEST=X)]
    latest: [/EDI_DC40/SNDPRN, "code(first(/E1EDKA1[PARVW=AG]/PARTN) or first(/E1EDKA1[PARVW=AG]/LIFNR)) or first(/E1EDKA1[PARVW=AG]/NAME1)", "code(first(/E1EDKA1[PARVW=LF]/PARTN) or first(/E1EDKA1[PARVW=LF]/LIFNR)) or first(/E1EDKA1[PARVW=LF]/NAME1) or code(/EDI_DC40/RCVPRN)", "code(first(/E1EDKA1[PARVW=WE]/PARTN) or first(/E1EDKA1[PARVW=WE]/LIFNR)) or first(/E1EDKA1[PARVW=WE]/NAME1)", "first(/E1EDK03[IDDAT=012]/DATUM) or first(/E1EDK02[QUALF=001]/DATUM) or first(/E1EDK03[IDDAT=022]/DATUM)", ''/EDI_DC40[/E1EDK03[IDDAT=012,022]/DATUM=""][/E1EDK02[QUALF=001]/DATUM=""]/CREDAT'', "first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)"]
    order: [/EDI_DC40/CREDAT, /EDI_DC40/CRETIM, /EDI_DC40/DOCNUM]
    columns:
      number: first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)
      currency: first(/E1EDK01/CURCY)
      item: code(POSEX)
      material: code(first(E1EDP19[QUALF=001]/IDTNR) or first(E1EDP19[QUALF=001]/IDTNR_LONG) or first(E1EDP19[QUALF=002]/IDTNR) or first(E1EDP19[QUALF=002]/IDTNR_LONG) or MATNR) or first(E1EDP19[QUALF=003]/IDTNR)
      description: first(E1EDP19/KTEXT)
      quantity: MENGE
      unit: MENEE
      net_amount: NETWR
      delivery_date: first(E1EDP20/EDATU) or first(E1EDP03[IDDAT=002]/DATUM) or first(/E1EDK03[IDDAT=002]/DATUM)
  orders:
    rows: .[EDI_DC40/MESTYP=ORDERS,""][not(EDI_DC40/TEST=X)]
    latest: [/EDI_DC40/SNDPRN, "code(first(/E1EDKA1[PARVW=AG]/PARTN) or first(/E1EDKA1[PARVW=AG]/LIFNR)) or first(/E1EDKA1[PARVW=AG]/NAME1)", "code(first(/E1EDKA1[PARVW=LF]/PARTN) or first(/E1EDKA1[PARVW=LF]/LIFNR)) or first(/E1EDKA1[PARVW=LF]/NAME1) or code(/EDI_DC40/RCVPRN)", "code(first(/E1EDKA1[PARVW=WE]/PARTN) or first(/E1EDKA1[PARVW=WE]/LIFNR)) or first(/E1EDKA1[PARVW=WE]/NAME1)", "first(/E1EDK03[IDDAT=012]/DATUM) or first(/E1EDK02[QUALF=001]/DATUM) or first(/E1EDK03[IDDAT=022]/DATUM)", ''/EDI_DC40[/E1EDK03[IDDAT=012,022]/DATUM=""][/E1EDK02[QUALF=001]/DATUM=""]/CREDAT'', "first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)"]
    order: [/EDI_DC40/CREDAT, /EDI_DC40/CRETIM, /EDI_DC40/DOCNUM]
    columns:
      number: first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)
      order_date: first(/E1EDK03[IDDAT=012]/DATUM) or first(/E1EDK02[QUALF=001]/DATUM) or first(/E1EDK03[IDDAT=022]/DATUM)
      currency: first(E1EDK01/CURCY)
      sender: EDI_DC40/SNDPRN
      buyer_id: code(first(/E1EDKA1[PARVW=AG]/PARTN) or first(/E1EDKA1[PARVW=AG]/LIFNR))
      buyer_name: first(E1EDKA1[PARVW=AG]/NAME1)
      seller_id: code(first(/E1EDKA1[PARVW=LF]/PARTN) or first(/E1EDKA1[PARVW=LF]/LIFNR))
      seller_name: first(E1EDKA1[PARVW=LF]/NAME1)
      ship_to_id: code(first(/E1EDKA1[PARVW=WE]/PARTN) or first(/E1EDKA1[PARVW=WE]/LIFNR))
      ship_to_name: first(E1EDKA1[PARVW=WE]/NAME1)
      net_amount: first(E1EDS01[SUMID=002]/SUMME) or sum(E1EDP01/NETWR)
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      TABNAM: text
      MANDT: text
      DOCNUM: {format: text, search: true}
      DOCREL: text
      STATUS: {format: text, volatile: true}
      DIRECT: text
      OUTMOD: text
      EXPRSS: text
      TEST: text
      IDOCTYP: text
      CIMTYP: text
      MESTYP: text
      MESCOD: text
      MESFCT: text
      STD: text
      STDVRS: text
      STDMES: text
      SNDPOR: text
      SNDPRT: text
      SNDPFC: text
      SNDPRN: text
      SNDSAD: text
      SNDLAD: text
      RCVPOR: text
      RCVPRT: text
      RCVPFC: text
      RCVPRN: text
      RCVSAD: text
      RCVLAD: text
      CREDAT: date
      CRETIM: time
      REFINT: text
      REFGRP: text
      REFMES: text
      ARCKEY: {format: text, volatile: true}
      SERIAL: text
  E1EDK01:
    table: e1edk01
    elements:
      "@SEGMENT": {fixed: "1"}
      CURCY: text
      BELNR: {format: text, search: true}
  E1EDK03:
    table: e1edk03
    qualifier: IDDAT
    values: ["001", "002", "011", "012", "022", "026"]
    elements:
      "@SEGMENT": {fixed: "1"}
      IDDAT: text
      DATUM: date
  E1EDKA1:
    table: e1edka1
    qualifier: PARVW
    values: [AG, LF]
    elements:
      "@SEGMENT": {fixed: "1"}
      PARVW: text
      PARTN: text
      LIFNR: text
      NAME1: text
      ORT01: text
  E1EDK02:
    table: e1edk02
    qualifier: QUALF
    values: ["001", "002", "003", "004", "005", "006", "007", "008", "009", "010", "011", "012"]
    elements:
      "@SEGMENT": {fixed: "1"}
      QUALF: text
      BELNR: {format: text, search: true}
      DATUM: date
  E1EDP01:
    table: e1edp01
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: ITEM_NO
      MENGE: decimal(scale=3, sign="trailing")
      MENEE: text
      NETWR: decimal(scale=2, sign="trailing")
      MATNR: text
      E1EDP03:
        table: e1edp03
        qualifier: IDDAT
        values: ["001", "002", "011", "012", "022", "026"]
        elements:
          "@SEGMENT": {fixed: "1"}
          IDDAT: text
          DATUM: date
      E1EDP20:
        table: e1edp20
        elements:
          "@SEGMENT": {fixed: "1"}
          WMENG: decimal(scale=3, sign="trailing")
          EDATU: date
      E1EDP19:
        table: e1edp19
        qualifier: QUALF
        values: ["001"]
        elements:
          "@SEGMENT": {fixed: "1"}
          QUALF: text
          IDTNR: text
          KTEXT: text
          IDTNR_LONG: text
  E1EDS01:
    table: e1eds01
    qualifier: SUMID
    values: ["001", "002", "005", "010", "011"]
    elements:
      "@SEGMENT": {fixed: "1"}
      SUMID: text
      SUMME: decimal(sign="trailing")
', 'name: orders05
idoc: ORDERS05
key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM]
unmapped: keep
evolve: all
views:
  all_order_lines:
    rows: E1EDP01[/EDI_DC40/MESTYP=ORDERS,""][not(/EDI_DC40/TEST=X)]
    columns:
      number: first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)
      currency: first(/E1EDK01/CURCY)
      item: code(POSEX)
      material: code(first(E1EDP19[QUALF=001]/IDTNR) or first(E1EDP19[QUALF=001]/IDTNR_LONG) or first(E1EDP19[QUALF=002]/IDTNR) or first(E1EDP19[QUALF=002]/IDTNR_LONG) or MATNR) or first(E1EDP19[QUALF=003]/IDTNR)
      description: first(E1EDP19/KTEXT)
      quantity: MENGE
      unit: MENEE
      net_amount: NETWR
      delivery_date: first(E1EDP20/EDATU) or first(E1EDP03[IDDAT=002]/DATUM) or first(/E1EDK03[IDDAT=002]/DATUM)
  order_lines:
    rows: E1EDP01[/EDI_DC40/MESTYP=ORDERS,""][not(/EDI_DC40/TEST=X)]
    latest: [/EDI_DC40/SNDPRN, "code(first(/E1EDKA1[PARVW=AG]/PARTN) or first(/E1EDKA1[PARVW=AG]/LIFNR)) or first(/E1EDKA1[PARVW=AG]/NAME1)", "code(first(/E1EDKA1[PARVW=LF]/PARTN) or first(/E1EDKA1[PARVW=LF]/LIFNR)) or first(/E1EDKA1[PARVW=LF]/NAME1) or code(/EDI_DC40/RCVPRN)", "code(first(/E1EDKA1[PARVW=WE]/PARTN) or first(/E1EDKA1[PARVW=WE]/LIFNR)) or first(/E1EDKA1[PARVW=WE]/NAME1)", "first(/E1EDK03[IDDAT=012]/DATUM) or first(/E1EDK02[QUALF=001]/DATUM) or first(/E1EDK03[IDDAT=022]/DATUM)", ''/EDI_DC40[/E1EDK03[IDDAT=012,022]/DATUM=""][/E1EDK02[QUALF=001]/DATUM=""]/CREDAT'', "first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)"]
    order: [/EDI_DC40/CREDAT, /EDI_DC40/CRETIM, /EDI_DC40/DOCNUM]
    columns:
      number: first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)
      currency: first(/E1EDK01/CURCY)
      item: code(POSEX)
      material: code(first(E1EDP19[QUALF=001]/IDTNR) or first(E1EDP19[QUALF=001]/IDTNR_LONG) or first(E1EDP19[QUALF=002]/IDTNR) or first(E1EDP19[QUALF=002]/IDTNR_LONG) or MATNR) or first(E1EDP19[QUALF=003]/IDTNR)
      description: first(E1EDP19/KTEXT)
      quantity: MENGE
      unit: MENEE
      net_amount: NETWR
      delivery_date: first(E1EDP20/EDATU) or first(E1EDP03[IDDAT=002]/DATUM) or first(/E1EDK03[IDDAT=002]/DATUM)
  orders:
    rows: .[EDI_DC40/MESTYP=ORDERS,""][not(EDI_DC40/TEST=X)]
    latest: [/EDI_DC40/SNDPRN, "code(first(/E1EDKA1[PARVW=AG]/PARTN) or first(/E1EDKA1[PARVW=AG]/LIFNR)) or first(/E1EDKA1[PARVW=AG]/NAME1)", "code(first(/E1EDKA1[PARVW=LF]/PARTN) or first(/E1EDKA1[PARVW=LF]/LIFNR)) or first(/E1EDKA1[PARVW=LF]/NAME1) or code(/EDI_DC40/RCVPRN)", "code(first(/E1EDKA1[PARVW=WE]/PARTN) or first(/E1EDKA1[PARVW=WE]/LIFNR)) or first(/E1EDKA1[PARVW=WE]/NAME1)", "first(/E1EDK03[IDDAT=012]/DATUM) or first(/E1EDK02[QUALF=001]/DATUM) or first(/E1EDK03[IDDAT=022]/DATUM)", ''/EDI_DC40[/E1EDK03[IDDAT=012,022]/DATUM=""][/E1EDK02[QUALF=001]/DATUM=""]/CREDAT'', "first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)"]
    order: [/EDI_DC40/CREDAT, /EDI_DC40/CRETIM, /EDI_DC40/DOCNUM]
    columns:
      number: first(/E1EDK01/BELNR) or first(/E1EDK02[QUALF=001]/BELNR)
      order_date: first(/E1EDK03[IDDAT=012]/DATUM) or first(/E1EDK02[QUALF=001]/DATUM) or first(/E1EDK03[IDDAT=022]/DATUM)
      currency: first(E1EDK01/CURCY)
      sender: EDI_DC40/SNDPRN
      buyer_id: code(first(/E1EDKA1[PARVW=AG]/PARTN) or first(/E1EDKA1[PARVW=AG]/LIFNR))
      buyer_name: first(E1EDKA1[PARVW=AG]/NAME1)
      seller_id: code(first(/E1EDKA1[PARVW=LF]/PARTN) or first(/E1EDKA1[PARVW=LF]/LIFNR))
      seller_name: first(E1EDKA1[PARVW=LF]/NAME1)
      ship_to_id: code(first(/E1EDKA1[PARVW=WE]/PARTN) or first(/E1EDKA1[PARVW=WE]/LIFNR))
      ship_to_name: first(E1EDKA1[PARVW=WE]/NAME1)
      net_amount: first(E1EDS01[SUMID=002]/SUMME) or sum(E1EDP01/NETWR)
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40:
    elements:
      "@SEGMENT": {fixed: "1"}
      TABNAM: {column: tabnam, format: text, invalid: reject}
      MANDT: {column: mandt, format: text, invalid: reject}
      DOCNUM: {column: docnum, format: text, invalid: reject, search: true}
      DOCREL: {column: docrel, format: text, invalid: reject}
      STATUS: {column: status, format: text, invalid: reject, volatile: true}
      DIRECT: {column: direct, format: text, invalid: reject}
      OUTMOD: {column: outmod, format: text, invalid: reject}
      EXPRSS: {column: exprss, format: text, invalid: reject}
      TEST: {column: test, format: text, invalid: reject}
      IDOCTYP: {column: idoctyp, format: text, invalid: reject}
      CIMTYP: {column: cimtyp, format: text, invalid: reject}
      MESTYP: {column: mestyp, format: text, invalid: reject}
      MESCOD: {column: mescod, format: text, invalid: reject}
      MESFCT: {column: mesfct, format: text, invalid: reject}
      STD: {column: std, format: text, invalid: reject}
      STDVRS: {column: stdvrs, format: text, invalid: reject}
      STDMES: {column: stdmes, format: text, invalid: reject}
      SNDPOR: {column: sndpor, format: text, invalid: reject}
      SNDPRT: {column: sndprt, format: text, invalid: reject}
      SNDPFC: {column: sndpfc, format: text, invalid: reject}
      SNDPRN: {column: sndprn, format: text, invalid: reject}
      SNDSAD: {column: sndsad, format: text, invalid: reject}
      SNDLAD: {column: sndlad, format: text, invalid: reject}
      RCVPOR: {column: rcvpor, format: text, invalid: reject}
      RCVPRT: {column: rcvprt, format: text, invalid: reject}
      RCVPFC: {column: rcvpfc, format: text, invalid: reject}
      RCVPRN: {column: rcvprn, format: text, invalid: reject}
      RCVSAD: {column: rcvsad, format: text, invalid: reject}
      RCVLAD: {column: rcvlad, format: text, invalid: reject}
      CREDAT: {column: credat, format: date(layout="YYYYMMDD"), invalid: reject}
      CRETIM: {column: cretim, format: time(layout="hhmmss"), invalid: reject}
      REFINT: {column: refint, format: text, invalid: reject}
      REFGRP: {column: refgrp, format: text, invalid: reject}
      REFMES: {column: refmes, format: text, invalid: reject}
      ARCKEY: {column: arckey, format: text, invalid: reject, volatile: true}
      SERIAL: {column: serial, format: text, invalid: reject}
  E1EDK01:
    table: e1edk01
    elements:
      "@SEGMENT": {fixed: "1"}
      CURCY: {column: curcy, format: text, invalid: reject}
      BELNR: {column: belnr, format: text, invalid: reject, search: true}
  E1EDK03:
    table: e1edk03
    qualifier: IDDAT
    values: ["001", "002", "011", "012", "022", "026"]
    elements:
      "@SEGMENT": {fixed: "1"}
      IDDAT: {column: iddat, format: text, invalid: reject}
      DATUM: {column: datum, format: date(layout="YYYYMMDD"), invalid: reject}
  E1EDKA1:
    table: e1edka1
    qualifier: PARVW
    values: [AG, LF]
    elements:
      "@SEGMENT": {fixed: "1"}
      PARVW: {column: parvw, format: text, invalid: reject}
      PARTN: {column: partn, format: text, invalid: reject}
      LIFNR: {column: lifnr, format: text, invalid: reject}
      NAME1: {column: name1, format: text, invalid: reject}
      ORT01: {column: ort01, format: text, invalid: reject}
  E1EDK02:
    table: e1edk02
    qualifier: QUALF
    values: ["001", "002", "003", "004", "005", "006", "007", "008", "009", "010", "011", "012"]
    elements:
      "@SEGMENT": {fixed: "1"}
      QUALF: {column: qualf, format: text, invalid: reject}
      BELNR: {column: belnr, format: text, invalid: reject, search: true}
      DATUM: {column: datum, format: date(layout="YYYYMMDD"), invalid: reject}
  E1EDP01:
    table: e1edp01
    elements:
      "@SEGMENT": {fixed: "1"}
      POSEX: {column: posex, format: leading_zeros(width=6), invalid: reject}
      MENGE: {column: menge, format: ''decimal(scale=3, sign="trailing", width=0, pad=" ", point=".", group="")'', invalid: reject}
      MENEE: {column: menee, format: text, invalid: reject}
      NETWR: {column: netwr, format: ''decimal(scale=2, sign="trailing", width=0, pad=" ", point=".", group="")'', invalid: reject}
      MATNR: {column: matnr, format: text, invalid: reject}
      E1EDP03:
        table: e1edp03
        qualifier: IDDAT
        values: ["001", "002", "011", "012", "022", "026"]
        elements:
          "@SEGMENT": {fixed: "1"}
          IDDAT: {column: iddat, format: text, invalid: reject}
          DATUM: {column: datum, format: date(layout="YYYYMMDD"), invalid: reject}
      E1EDP20:
        table: e1edp20
        elements:
          "@SEGMENT": {fixed: "1"}
          WMENG: {column: wmeng, format: ''decimal(scale=3, sign="trailing", width=0, pad=" ", point=".", group="")'', invalid: reject}
          EDATU: {column: edatu, format: date(layout="YYYYMMDD"), invalid: reject}
      E1EDP19:
        table: e1edp19
        qualifier: QUALF
        values: ["001"]
        elements:
          "@SEGMENT": {fixed: "1"}
          QUALF: {column: qualf, format: text, invalid: reject}
          IDTNR: {column: idtnr, format: text, invalid: reject}
          KTEXT: {column: ktext, format: text, invalid: reject}
          IDTNR_LONG: {column: idtnr_long, format: text, invalid: reject}
  E1EDS01:
    table: e1eds01
    qualifier: SUMID
    values: ["001", "002", "005", "010", "011"]
    elements:
      "@SEGMENT": {fixed: "1"}
      SUMID: {column: sumid, format: text, invalid: reject}
      SUMME: {column: summe, format: ''decimal(scale=0, sign="trailing", width=0, pad=" ", point=".", group="")'', invalid: reject}
', 'ORDERS05', '{document,e1edk01,e1edk03,e1edka1,e1edk02,e1edp01,e1edp03,e1edp20,e1edp19,e1eds01}', '2027-01-04 14:28:59.960283+00', '[{"path": "EDI_DC40/TABNAM", "type": "text", "table_name": "document", "column_name": "tabnam"}, {"path": "EDI_DC40/MANDT", "type": "text", "table_name": "document", "column_name": "mandt"}, {"path": "EDI_DC40/DOCNUM", "type": "text", "table_name": "document", "column_name": "docnum"}, {"path": "EDI_DC40/DOCREL", "type": "text", "table_name": "document", "column_name": "docrel"}, {"path": "EDI_DC40/STATUS", "type": "text", "table_name": "document", "column_name": "status"}, {"path": "EDI_DC40/DIRECT", "type": "text", "table_name": "document", "column_name": "direct"}, {"path": "EDI_DC40/OUTMOD", "type": "text", "table_name": "document", "column_name": "outmod"}, {"path": "EDI_DC40/EXPRSS", "type": "text", "table_name": "document", "column_name": "exprss"}, {"path": "EDI_DC40/TEST", "type": "text", "table_name": "document", "column_name": "test"}, {"path": "EDI_DC40/IDOCTYP", "type": "text", "table_name": "document", "column_name": "idoctyp"}, {"path": "EDI_DC40/CIMTYP", "type": "text", "table_name": "document", "column_name": "cimtyp"}, {"path": "EDI_DC40/MESTYP", "type": "text", "table_name": "document", "column_name": "mestyp"}, {"path": "EDI_DC40/MESCOD", "type": "text", "table_name": "document", "column_name": "mescod"}, {"path": "EDI_DC40/MESFCT", "type": "text", "table_name": "document", "column_name": "mesfct"}, {"path": "EDI_DC40/STD", "type": "text", "table_name": "document", "column_name": "std"}, {"path": "EDI_DC40/STDVRS", "type": "text", "table_name": "document", "column_name": "stdvrs"}, {"path": "EDI_DC40/STDMES", "type": "text", "table_name": "document", "column_name": "stdmes"}, {"path": "EDI_DC40/SNDPOR", "type": "text", "table_name": "document", "column_name": "sndpor"}, {"path": "EDI_DC40/SNDPRT", "type": "text", "table_name": "document", "column_name": "sndprt"}, {"path": "EDI_DC40/SNDPFC", "type": "text", "table_name": "document", "column_name": "sndpfc"}, {"path": "EDI_DC40/SNDPRN", "type": "text", "table_name": "document", "column_name": "sndprn"}, {"path": "EDI_DC40/SNDSAD", "type": "text", "table_name": "document", "column_name": "sndsad"}, {"path": "EDI_DC40/SNDLAD", "type": "text", "table_name": "document", "column_name": "sndlad"}, {"path": "EDI_DC40/RCVPOR", "type": "text", "table_name": "document", "column_name": "rcvpor"}, {"path": "EDI_DC40/RCVPRT", "type": "text", "table_name": "document", "column_name": "rcvprt"}, {"path": "EDI_DC40/RCVPFC", "type": "text", "table_name": "document", "column_name": "rcvpfc"}, {"path": "EDI_DC40/RCVPRN", "type": "text", "table_name": "document", "column_name": "rcvprn"}, {"path": "EDI_DC40/RCVSAD", "type": "text", "table_name": "document", "column_name": "rcvsad"}, {"path": "EDI_DC40/RCVLAD", "type": "text", "table_name": "document", "column_name": "rcvlad"}, {"path": "EDI_DC40/CREDAT", "type": "date", "table_name": "document", "column_name": "credat"}, {"path": "EDI_DC40/CRETIM", "type": "time", "table_name": "document", "column_name": "cretim"}, {"path": "EDI_DC40/REFINT", "type": "text", "table_name": "document", "column_name": "refint"}, {"path": "EDI_DC40/REFGRP", "type": "text", "table_name": "document", "column_name": "refgrp"}, {"path": "EDI_DC40/REFMES", "type": "text", "table_name": "document", "column_name": "refmes"}, {"path": "EDI_DC40/ARCKEY", "type": "text", "table_name": "document", "column_name": "arckey"}, {"path": "EDI_DC40/SERIAL", "type": "text", "table_name": "document", "column_name": "serial"}, {"path": "E1EDK01/CURCY", "type": "text", "table_name": "e1edk01", "column_name": "curcy", "parent_table": "document"}, {"path": "E1EDK01/BELNR", "type": "text", "table_name": "e1edk01", "column_name": "belnr", "parent_table": "document"}, {"path": "E1EDK03/IDDAT", "type": "text", "table_name": "e1edk03", "column_name": "iddat", "parent_table": "document"}, {"path": "E1EDK03/DATUM", "type": "date", "table_name": "e1edk03", "column_name": "datum", "parent_table": "document"}, {"path": "E1EDKA1/PARVW", "type": "text", "table_name": "e1edka1", "column_name": "parvw", "parent_table": "document"}, {"path": "E1EDKA1/PARTN", "type": "text", "table_name": "e1edka1", "column_name": "partn", "parent_table": "document"}, {"path": "E1EDKA1/LIFNR", "type": "text", "table_name": "e1edka1", "column_name": "lifnr", "parent_table": "document"}, {"path": "E1EDKA1/NAME1", "type": "text", "table_name": "e1edka1", "column_name": "name1", "parent_table": "document"}, {"path": "E1EDKA1/ORT01", "type": "text", "table_name": "e1edka1", "column_name": "ort01", "parent_table": "document"}, {"path": "E1EDK02/QUALF", "type": "text", "table_name": "e1edk02", "column_name": "qualf", "parent_table": "document"}, {"path": "E1EDK02/BELNR", "type": "text", "table_name": "e1edk02", "column_name": "belnr", "parent_table": "document"}, {"path": "E1EDK02/DATUM", "type": "date", "table_name": "e1edk02", "column_name": "datum", "parent_table": "document"}, {"path": "E1EDP01/POSEX", "type": "bigint", "table_name": "e1edp01", "column_name": "posex", "parent_table": "document"}, {"path": "E1EDP01/MENGE", "type": "numeric", "table_name": "e1edp01", "column_name": "menge", "parent_table": "document"}, {"path": "E1EDP01/MENEE", "type": "text", "table_name": "e1edp01", "column_name": "menee", "parent_table": "document"}, {"path": "E1EDP01/NETWR", "type": "numeric", "table_name": "e1edp01", "column_name": "netwr", "parent_table": "document"}, {"path": "E1EDP01/MATNR", "type": "text", "table_name": "e1edp01", "column_name": "matnr", "parent_table": "document"}, {"path": "E1EDP01/E1EDP03/IDDAT", "type": "text", "table_name": "e1edp03", "column_name": "iddat", "parent_table": "e1edp01"}, {"path": "E1EDP01/E1EDP03/DATUM", "type": "date", "table_name": "e1edp03", "column_name": "datum", "parent_table": "e1edp01"}, {"path": "E1EDP01/E1EDP20/WMENG", "type": "numeric", "table_name": "e1edp20", "column_name": "wmeng", "parent_table": "e1edp01"}, {"path": "E1EDP01/E1EDP20/EDATU", "type": "date", "table_name": "e1edp20", "column_name": "edatu", "parent_table": "e1edp01"}, {"path": "E1EDP01/E1EDP19/QUALF", "type": "text", "table_name": "e1edp19", "column_name": "qualf", "parent_table": "e1edp01"}, {"path": "E1EDP01/E1EDP19/IDTNR", "type": "text", "table_name": "e1edp19", "column_name": "idtnr", "parent_table": "e1edp01"}, {"path": "E1EDP01/E1EDP19/KTEXT", "type": "text", "table_name": "e1edp19", "column_name": "ktext", "parent_table": "e1edp01"}, {"path": "E1EDP01/E1EDP19/IDTNR_LONG", "type": "text", "table_name": "e1edp19", "column_name": "idtnr_long", "parent_table": "e1edp01"}, {"path": "E1EDS01/SUMID", "type": "text", "table_name": "e1eds01", "column_name": "sumid", "parent_table": "document"}, {"path": "E1EDS01/SUMME", "type": "numeric", "table_name": "e1eds01", "column_name": "summe", "parent_table": "document"}]', '{"create the schema orders05, with the tables document, e1edk01, e1edk03, e1edka1, e1edk02, e1edp01, e1edp03, e1edp20, e1edp19, e1eds01"}', NULL, false);
INSERT INTO idocdb.mappings VALUES ('bill', 2, 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, ''Day | cut(0, 4)'', No]
evolve: all
formatters:
  AMOUNT: decimal(scale=2) or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      AMOUNT: decimal(scale=2, point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
namespaces:
  xsi: http://www.w3.org/2001/XMLSchema-instance
elements:
  "@currency": {format: text, default: EUR}
  No: text
  Kind: lookup("380=invoice", "381=credit", otherwise="invoice")
  Day: date("iso") or date("YYYY, MMM D")
  Seller: {elements: {Id: text, Name: TOKEN}}
  Party[@role=WE]: {elements: {City: {column: ship_to}}}
  Party:
    elements:
      "@role": {column: party_role, format: text}
      City: {column: party_city, format: text}
  Note: {format: text, mixed: true, elements: {"@xsi:nil": {column: note_nil, format: ''guess(flag("true", "false"))''}}}
  Cents: decimal(implied=2, width=6, pad="0")
  Size: guess(text)
  Line: {table: line, elements: {Amount: AMOUNT}}
', 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, "Day | cut(from=0, to=4) | text", No]
unmapped: keep
evolve: all
formatters:
  F1: decimal(scale=2, sign="leading", width=0, pad=" ", point=".", group="") or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      F1: decimal(scale=2, sign="leading", width=0, pad=" ", point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
namespaces:
  xsi: http://www.w3.org/2001/XMLSchema-instance
elements:
  "@currency": {column: currency, format: text, default: EUR, invalid: reject}
  No: {column: no, format: text, invalid: reject}
  Kind: {column: kind, format: ''lookup("380=invoice", "381=credit", otherwise="invoice")'', invalid: reject}
  Day: {column: day, format: ''date(layout="iso") or date(layout="YYYY, MMM D")'', invalid: reject}
  Seller:
    elements:
      Id: {column: id, format: text, invalid: reject}
      Name: {column: name, format: text(whitespace="collapse"), invalid: reject}
  Party[@role=WE]:
    elements:
      City: {column: ship_to, format: text, invalid: reject}
  Party:
    elements:
      "@role": {column: party_role, format: text, invalid: reject}
      City: {column: party_city, format: text, invalid: reject}
  Note:
    column: note
    format: text
    mixed: true
    invalid: reject
    elements:
      "@xsi:nil": {column: note_nil, format: ''guess(flag(true="true", false="false"))'', invalid: reject}
  Cents: {column: cents, format: ''decimal(scale=0, sign="leading", width=6, pad="0", point=".", group="", implied=2)'', invalid: reject}
  Size: {column: size, format: guess(text), invalid: reject}
  Line:
    table: line
    elements:
      Amount: {column: amount, format: F1, invalid: reject}
', '', '{document,line}', '2027-01-04 14:28:59.935199+00', '[{"path": "@currency", "type": "text", "table_name": "document", "column_name": "currency"}, {"path": "No", "type": "text", "table_name": "document", "column_name": "no"}, {"path": "Kind", "type": "text", "table_name": "document", "column_name": "kind"}, {"path": "Day", "type": "date", "table_name": "document", "column_name": "day"}, {"path": "Seller/Id", "type": "text", "table_name": "document", "column_name": "id"}, {"path": "Seller/Name", "type": "text", "table_name": "document", "column_name": "name"}, {"path": "Party[@role=WE]/City", "type": "text", "table_name": "document", "column_name": "ship_to"}, {"path": "Party/@role", "type": "text", "table_name": "document", "column_name": "party_role"}, {"path": "Party/City", "type": "text", "table_name": "document", "column_name": "party_city"}, {"path": "Note", "type": "text", "table_name": "document", "column_name": "note"}, {"path": "Note/@xsi:nil", "type": "boolean", "table_name": "document", "column_name": "note_nil"}, {"path": "Cents", "type": "numeric", "table_name": "document", "column_name": "cents"}, {"path": "Size", "type": "text", "table_name": "document", "column_name": "size"}, {"path": "Line/Amount", "type": "numeric", "table_name": "line", "column_name": "amount", "parent_table": "document"}]', '{"add the column document.party_role text","add the column document.party_city text","add the column document.note_nil boolean"}', '{document.cents}', false);
INSERT INTO idocdb.mappings VALUES ('bill', 3, 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, ''Day | cut(0, 4)'', No]
evolve: all
formatters:
  AMOUNT: decimal(scale=2) or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      AMOUNT: decimal(scale=2, point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
namespaces:
  xsi: http://www.w3.org/2001/XMLSchema-instance
elements:
  "@currency": {format: text, default: EUR}
  No: text
  Kind: lookup("380=invoice", "381=credit", otherwise="invoice")
  Day: date("iso") or date("YYYY, MMM D")
  Seller: {elements: {Id: text, Name: TOKEN}}
  Party[@role=WE]: {elements: {City: {column: ship_to}}}
  Party:
    elements:
      "@role": {column: party_role, format: text}
      City: {column: party_city, format: text}
  Note: {format: text, mixed: true, elements: {"@xsi:nil": {column: note_nil, format: ''guess(flag("true", "false"))''}}}
  Cents: {table: cents, format: ''decimal(implied=2, width=6, pad="0")''}
  Size: guess(text)
  Line: {table: line, elements: {Amount: AMOUNT}}
', 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, "Day | cut(from=0, to=4) | text", No]
unmapped: keep
evolve: all
formatters:
  F1: decimal(scale=2, sign="leading", width=0, pad=" ", point=".", group="") or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      F1: decimal(scale=2, sign="leading", width=0, pad=" ", point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
namespaces:
  xsi: http://www.w3.org/2001/XMLSchema-instance
elements:
  "@currency": {column: currency, format: text, default: EUR, invalid: reject}
  No: {column: no, format: text, invalid: reject}
  Kind: {column: kind, format: ''lookup("380=invoice", "381=credit", otherwise="invoice")'', invalid: reject}
  Day: {column: day, format: ''date(layout="iso") or date(layout="YYYY, MMM D")'', invalid: reject}
  Seller:
    elements:
      Id: {column: id, format: text, invalid: reject}
      Name: {column: name, format: text(whitespace="collapse"), invalid: reject}
  Party[@role=WE]:
    elements:
      City: {column: ship_to, format: text, invalid: reject}
  Party:
    elements:
      "@role": {column: party_role, format: text, invalid: reject}
      City: {column: party_city, format: text, invalid: reject}
  Note:
    column: note
    format: text
    mixed: true
    invalid: reject
    elements:
      "@xsi:nil": {column: note_nil, format: ''guess(flag(true="true", false="false"))'', invalid: reject}
  Cents: {table: cents, column: cents, format: ''decimal(scale=0, sign="leading", width=6, pad="0", point=".", group="", implied=2)'', invalid: reject}
  Size: {column: size, format: guess(text), invalid: reject}
  Line:
    table: line
    elements:
      Amount: {column: amount, format: F1, invalid: reject}
', '', '{document,cents,line}', '2027-01-04 14:29:00.374814+00', '[{"path": "@currency", "type": "text", "table_name": "document", "column_name": "currency"}, {"path": "No", "type": "text", "table_name": "document", "column_name": "no"}, {"path": "Kind", "type": "text", "table_name": "document", "column_name": "kind"}, {"path": "Day", "type": "date", "table_name": "document", "column_name": "day"}, {"path": "Seller/Id", "type": "text", "table_name": "document", "column_name": "id"}, {"path": "Seller/Name", "type": "text", "table_name": "document", "column_name": "name"}, {"path": "Party[@role=WE]/City", "type": "text", "table_name": "document", "column_name": "ship_to"}, {"path": "Party/@role", "type": "text", "table_name": "document", "column_name": "party_role"}, {"path": "Party/City", "type": "text", "table_name": "document", "column_name": "party_city"}, {"path": "Note", "type": "text", "table_name": "document", "column_name": "note"}, {"path": "Note/@xsi:nil", "type": "boolean", "table_name": "document", "column_name": "note_nil"}, {"path": "Size", "type": "text", "table_name": "document", "column_name": "size"}, {"path": "Cents", "type": "numeric", "table_name": "cents", "column_name": "cents", "parent_table": "document"}, {"path": "Line/Amount", "type": "numeric", "table_name": "line", "column_name": "amount", "parent_table": "document"}]', '{"drop the column document.cents; its content moves to the table cents","create the table cents, for Cents"}', NULL, false);
INSERT INTO idocdb.mappings VALUES ('bill', 4, 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, ''Day | cut(0, 4)'', No]
evolve: all
formatters:
  AMOUNT: decimal(scale=2) or null("n/a")
  SIZE_FORMAT: decimal(scale=2)
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      AMOUNT: decimal(scale=2, point=",", group=".")
      SIZE_FORMAT: decimal(point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
namespaces:
  xsi: http://www.w3.org/2001/XMLSchema-instance
elements:
  "@currency": {format: text, default: EUR}
  No: text
  Kind: lookup("380=invoice", "381=credit", otherwise="invoice")
  Day: date("iso") or date("YYYY, MMM D")
  Seller: {elements: {Id: text, Name: TOKEN}}
  Party[@role=WE]: {elements: {City: {column: ship_to}}}
  Party:
    elements:
      "@role": {column: party_role, format: text}
      City: {column: party_city, format: text}
  Note: {format: text, mixed: true, elements: {"@xsi:nil": {column: note_nil, format: ''guess(flag("true", "false"))''}}}
  Cents: {table: cents, format: ''decimal(implied=2, width=6, pad="0")''}
  Size: guess(SIZE_FORMAT)
  Line: {table: line, elements: {Amount: AMOUNT}}
', 'name: bill
document: /Bill
key: [Seller/Id or Seller/Name, "Day | cut(from=0, to=4) | text", No]
unmapped: keep
evolve: all
formatters:
  F1: decimal(scale=2, sign="leading", width=0, pad=" ", point=".", group="")
  F2: decimal(scale=2, sign="leading", width=0, pad=" ", point=".", group="") or null("n/a")
senders:
  nord:
    when: {Seller/Id: NORD}
    formatters:
      F1: decimal(scale=0, sign="leading", width=0, pad=" ", point=",", group=".")
      F2: decimal(scale=2, sign="leading", width=0, pad=" ", point=",", group=".")
views:
  lines:
    rows: Line
    negative: ..[Kind=381]
    columns:
      number: /No
      amount: signed(Amount)
namespaces:
  xsi: http://www.w3.org/2001/XMLSchema-instance
elements:
  "@currency": {column: currency, format: text, default: EUR, invalid: reject}
  No: {column: no, format: text, invalid: reject}
  Kind: {column: kind, format: ''lookup("380=invoice", "381=credit", otherwise="invoice")'', invalid: reject}
  Day: {column: day, format: ''date(layout="iso") or date(layout="YYYY, MMM D")'', invalid: reject}
  Seller:
    elements:
      Id: {column: id, format: text, invalid: reject}
      Name: {column: name, format: text(whitespace="collapse"), invalid: reject}
  Party[@role=WE]:
    elements:
      City: {column: ship_to, format: text, invalid: reject}
  Party:
    elements:
      "@role": {column: party_role, format: text, invalid: reject}
      City: {column: party_city, format: text, invalid: reject}
  Note:
    column: note
    format: text
    mixed: true
    invalid: reject
    elements:
      "@xsi:nil": {column: note_nil, format: ''guess(flag(true="true", false="false"))'', invalid: reject}
  Cents: {table: cents, column: cents, format: ''decimal(scale=0, sign="leading", width=6, pad="0", point=".", group="", implied=2)'', invalid: reject}
  Size: {column: size, format: guess(F1), invalid: reject}
  Line:
    table: line
    elements:
      Amount: {column: amount, format: F2, invalid: reject}
', '', '{document,cents,line}', '2027-01-04 14:29:00.428704+00', '[{"path": "@currency", "type": "text", "table_name": "document", "column_name": "currency"}, {"path": "No", "type": "text", "table_name": "document", "column_name": "no"}, {"path": "Kind", "type": "text", "table_name": "document", "column_name": "kind"}, {"path": "Day", "type": "date", "table_name": "document", "column_name": "day"}, {"path": "Seller/Id", "type": "text", "table_name": "document", "column_name": "id"}, {"path": "Seller/Name", "type": "text", "table_name": "document", "column_name": "name"}, {"path": "Party[@role=WE]/City", "type": "text", "table_name": "document", "column_name": "ship_to"}, {"path": "Party/@role", "type": "text", "table_name": "document", "column_name": "party_role"}, {"path": "Party/City", "type": "text", "table_name": "document", "column_name": "party_city"}, {"path": "Note", "type": "text", "table_name": "document", "column_name": "note"}, {"path": "Note/@xsi:nil", "type": "boolean", "table_name": "document", "column_name": "note_nil"}, {"path": "Size", "type": "numeric", "table_name": "document", "column_name": "size"}, {"path": "Cents", "type": "numeric", "table_name": "cents", "column_name": "cents", "parent_table": "document"}, {"path": "Line/Amount", "type": "numeric", "table_name": "line", "column_name": "amount", "parent_table": "document"}]', '{"change the column document.size from text to numeric: read Size with SIZE_FORMAT, not text"}', NULL, false);

INSERT INTO idocdb.messages VALUES (8, '0bd3d94a-14bb-0ea0-bc12-aaabb95126cf', '0bd3d94a-14bb-0ea0-bc12-aaabb95126cf', '../format1/inputs/08-unclaimed.xml', 32, NULL, NULL, '2027-01-01 08:06:33.314694+00', 0, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (9, 'de27ccdc-4e01-fd0c-0435-52d1a5242811', 'de27ccdc-4e01-fd0c-0435-52d1a5242811', '../format1/inputs/09-broken.xml', 17, NULL, NULL, '2027-01-01 08:06:33.314694+00', 0, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (1, 'ce5fba5a-bde3-4447-b6df-6b09a6624089', '3dceaf4f-ecf7-ed02-f210-9e023f4deee0', '../format1/inputs/01-regular.xml', 1325, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x002e3c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c6e6f7465733e01130a20203c212d2d206265747765656e202d2d3e030a0a3c2f6e6f7465733e0a', '2027-01-01 08:06:33.314694+00', 3, 'f01a5c30-269b-5dd7-a004-dcbee305b659', NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (2, 'c362d257-5fb0-d220-d1bc-674b7b5828b7', '18b15a6b-0499-d6ee-383f-1a7100a9dd6b', '../format1/inputs/02-irregular.xml', 630, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d2c226465636c61726174696f6e73223a5b2220786d6c6e733a783d5c2275726e3a6578616d706c653a65787472615c22225d7d', '\x00073c6e6f7465733e030a0a3c2f6e6f7465733e0a', '2027-01-01 08:06:33.314694+00', 3, 'f01a5c30-269b-5dd7-a004-dcbee305b659', NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (3, 'e613e82c-903f-28c0-9d79-ee9babdf417d', '4a69f988-57a0-9cbe-bf25-f73ea27966ad', '../format1/inputs/03-latin1.xml', 324, '\x7b22666f726d223a22786d6c222c22656e636f64696e67223a2249534f2d383835392d31222c226c656164223a225c725c6e222c22696e64656e7473223a5b225c725c6e222c225c725c6e5c74225d2c22656d707479223a22202f5c7530303365222c2261706f7374726f70686573223a747275652c2265736361706573223a7b225c22223a225c753030323671756f743b222c225c7530303236223a225c75303032362333383b222c2227223a225c753030323661706f733b222c225c7530303365223a225c7530303365227d2c2273636f7065223a5b2220786d6c6e733a733d2775726e3a6578616d706c653a736f617027225d2c226465636c61726174696f6e73223a5b2220786d6c6e733a6e3d2775726e3a6578616d706c653a6e6f746527225d2c22707265666978223a226e222c227175616c6966696564223a747275657d', '\x005c3c3f786d6c2076657273696f6e3d27312e302720656e636f64696e673d2749534f2d383835392d31273f3e0d0a3c733a456e76656c6f706520786d6c6e733a733d2775726e3a6578616d706c653a736f6170273e3c733a426f64793e01180d0a3c2f733a426f64793e3c2f733a456e76656c6f70653e', '2027-01-01 08:06:33.314694+00', 1, '1ba68971-60fb-1fff-8928-106d42f858ff', NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (4, 'cd1139d8-30c2-0480-e81a-70e265ec0049', '057e867f-0c86-4934-4b84-17763658d660', '../format1/inputs/04-utf16.xml', 198, '\x7b22666f726d223a22786d6c222c22656e636f64696e67223a225554462d31364c45222c22656d707479223a225c75303033655c75303033632f5c7530303365227d', '\x0003efbbbf', '2027-01-01 08:06:33.314694+00', 1, NULL, NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (5, '95c67010-e7bb-b1fe-4f41-f1f8d6ee739a', '1ef815c3-6636-857e-ff8b-6c1a394b36d5', '../format1/inputs/05-keyless.xml', 123, '\x7b22666f726d223a22786d6c227d', '\x00073c6e6f7465733e02083c2f6e6f7465733e', '2027-01-01 08:06:33.314694+00', 2, 'f01a5c30-269b-5dd7-a004-dcbee305b659', NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (7, '35fc1633-54a3-2055-a5ea-745d86d43fa3', 'ad159872-e107-a2e7-e6bd-e37951488aec', '../format1/inputs/07-rejected.xml', 1236, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x00073c6e6f7465733e030a0a3c2f6e6f7465733e0a', '2027-01-01 08:06:33.314694+00', 3, 'f01a5c30-269b-5dd7-a004-dcbee305b659', NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (10, 'd2db50d1-53bc-72e0-118b-aaaf815994d3', '89275638-0cf8-c655-8b89-0ca9da2433be', '../format1/inputs/10-trimmed.txt', 704, '\x7b22666f726d223a22666c6174222c226e65776c696e65223a225c6e222c22636f6e74726f6c5f6c656e677468223a34372c227365676d656e7473223a5b7b226e616d65223a225a324954454d303031222c226c656e677468223a37332c226c6576656c223a223032227d2c7b226e616d65223a225a324c4f54303030222c226c656e677468223a39302c226c6576656c223a223033227d2c7b226e616d65223a225a324f54484552222c226c656e677468223a37302c226c6576656c223a223033227d2c7b226e616d65223a225a314954454d222c226c656e677468223a38352c226c6576656c223a223035227d5d2c2270616464696e67223a226669656c6473227d', '\x', '2027-01-01 08:06:33.314694+00', 2, NULL, NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (11, 'c6b2bf55-f0b7-493d-61d8-b6b16d05b262', 'e1c413fb-6494-b2af-229d-e9ef14051e0b', '../format1/inputs/11-unbroken.txt', 3714, '\x7b22666f726d223a22666c6174222c22636f6e74726f6c5f6c656e677468223a3532342c227365676d656e7473223a5b7b226e616d65223a225a324954454d303031222c226c656e677468223a313036332c226c6576656c223a223032222c22696e5f63686172616374657273223a747275657d2c7b226e616d65223a225a324c4f54303030222c226c656e677468223a313036332c226c6576656c223a223033227d5d2c2270616464696e67223a227265636f7264222c226e6f5f696473223a747275652c226e6f5f6e756d62657273223a747275652c226e6f5f706172656e7473223a747275657d', '\x', '2027-01-01 08:06:33.314694+00', 1, NULL, NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (12, '4fa79107-1f6c-55ed-4e03-9c5bdf237255', 'f1cba560-eeb4-d95a-0d64-fc4e28b52f2d', '../format1/inputs/12-fields.txt', 762, '\x7b22666f726d223a22666c6174222c226e65776c696e65223a225c725c6e222c22636f6e74726f6c5f6c656e677468223a3532342c227365676d656e7473223a5b7b226e616d65223a225a324954454d303031222c226c656e677468223a37392c226c6576656c223a223032222c22696e5f63686172616374657273223a747275657d2c7b226e616d65223a225a324c4f54303030222c226c656e677468223a37312c226c6576656c223a223033227d5d2c2270616464696e67223a226669656c6473227d', '\x', '2027-01-01 08:06:33.314694+00', 1, NULL, NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (13, '8dc5d809-857f-b0bd-2a41-0a6169c0f910', 'b0292cf8-14d0-8f36-86a0-5c5a13304afe', '../format1/inputs/13-stock.xml', 160, '\x7b22666f726d223a22786d6c227d', '\x000a3c5a53544f434b30313e010b3c2f5a53544f434b30313e', '2027-01-01 08:06:33.314694+00', 1, '6b7cc3c9-c157-cd41-4b69-880bf43a18b2', NULL, true, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (16, '47e3b391-e0c5-b0ed-ccbf-9288775070a4', '6031c90e-67dc-ecfc-2665-8afec93fa990', 'inputs/material-full.xml', 871, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x00313c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4d41544d415330353e010d0a3c2f4d41544d415330353e0a', '2027-01-01 08:06:33.587074+00', 1, 'd6eb0d5f-90c7-f519-37f0-0a2411ade24a', NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (15, 'e3402b83-a75d-02c8-7806-3b7d9adff57e', '5532b016-b009-593a-5cfc-77b6f78dbd6f', 'inputs/material-change.xml', 745, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x00313c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4d41544d415330353e010d0a3c2f4d41544d415330353e0a', '2027-01-01 08:06:33.587074+00', 1, 'd6eb0d5f-90c7-f519-37f0-0a2411ade24a', NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (19, '678fa59b-073c-4f82-144f-9bbd99dce273', 'f79c5a85-88f8-b279-2d9c-8cb3441fb8a7', 'inputs/statement-B.xml', 164, '\x7b22666f726d223a22786d6c222c2273636f7065223a5b2220786d6c6e733d5c2275726e3a6578616d706c653a73746174656d656e743a325c22225d7d', '\x003f3c53746174656d656e7420786d6c6e733d2275726e3a6578616d706c653a73746174656d656e743a32223e3c4163636f756e743e423c2f4163636f756e743e010d3c2f53746174656d656e743e0a', '2027-01-01 08:06:33.623472+00', 1, 'd7bed796-0d96-f5e2-c1bc-80bc02218f5a', NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (18, 'd4f92ca6-bfbb-2847-3c75-39b4e9f8ac79', '205d191d-bf8d-827a-05b8-66570471a0a2', 'inputs/statement-A.xml', 164, '\x7b22666f726d223a22786d6c222c2273636f7065223a5b2220786d6c6e733d5c2275726e3a6578616d706c653a73746174656d656e743a315c22225d7d', '\x003f3c53746174656d656e7420786d6c6e733d2275726e3a6578616d706c653a73746174656d656e743a31223e3c4163636f756e743e413c2f4163636f756e743e010d3c2f53746174656d656e743e0a', '2027-01-01 08:06:33.623472+00', 1, 'b7777a32-f990-3ff7-4609-16234fc1dd14', NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (20, NULL, NULL, '../format1/inputs/01-regular.xml', 0, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x002e3c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c6e6f7465733e01130a20203c212d2d206265747765656e202d2d3e030a0a3c2f6e6f7465733e0a', '2027-01-01 08:06:33.703516+00', 1, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (17, '5ec0790f-186c-019a-e6f4-03f8635fae12', '284d4b1d-597d-3a03-d1fb-5b2a1847c98e', 'inputs/run-2.log', 59, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c6e227d', '\x', '2027-01-01 08:06:33.612721+00', 3, NULL, '34541cf7-e123-47e4-c980-133a874d602b', false, false, 'log', '^\d{4}-', NULL, NULL);
INSERT INTO idocdb.messages VALUES (14, '12666072-eec5-5644-3f2e-1657782252b2', '1f133b42-ca43-a635-4c33-4a41ffccc3a9', '../format1/inputs/14-events.log', 92, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c725c6e227d', '\x0005efbbbf0d0a', '2027-01-01 08:06:33.314694+00', 4, NULL, '6bb5aaa5-c8cc-370d-0ada-3a7e38dceceb', true, false, 'log', '^\d{4}-', NULL, NULL);
INSERT INTO idocdb.messages VALUES (26, '07a64ce1-1858-1dd5-d180-296ec37fe923', '6c1d5462-c71e-132c-0d76-48c055f95257', 'inputs/ticket.xml', 75, '\x7b22666f726d223a22786d6c227d', '\x01010a', '2027-01-04 14:29:00.020802+00', 1, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (24, 'a73e5087-0977-faa7-375e-5c417fd62d73', '55aa70ae-6ee3-2b16-2c40-6751f4ac5dbe', 'inputs/bill-3.xml', 109, '\x7b22666f726d223a22786d6c227d', '\x01010a', '2027-01-04 14:29:00.020802+00', 1, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (25, 'f4876696-4efd-41fb-4e0a-1ce4e348e71b', 'b7c72597-f359-78b7-679c-91a78c69c9d9', 'inputs/order.xml', 1774, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x00313c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4f524445525330353e010d0a3c2f4f524445525330353e0a', '2027-01-04 14:29:00.020802+00', 1, 'db9fa421-69d5-a6ed-fbf2-628b339352ca', NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (23, 'f4be2180-07d6-a1d8-970b-d9b307e62bb9', '853e0b72-09d7-84d0-fa3e-d0e7937dc6f1', 'inputs/bill-2.xml', 258, '\x7b22666f726d223a22786d6c222c22636f6e74726f6c73223a747275657d', '\x01010a', '2027-01-04 14:29:00.020802+00', 1, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (27, 'f40acfd9-f57e-5b3c-bcea-2b7f29f56514', '7f580ff1-8acc-2811-50da-f81518380f52', 'later/bill-3-corrected.xml', 109, '\x7b22666f726d223a22786d6c227d', '\x01010a', '2027-01-04 14:29:00.180603+00', 1, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (28, '170f09ee-92e3-1fc0-275c-e725e7269c87', '5d49f947-0b1d-fd79-47b9-39c5713ab746', 'later/bill-2-twin.xml', 258, '\x7b22666f726d223a22786d6c222c22636f6e74726f6c73223a747275657d', '\x01010a', '2027-01-04 14:29:00.239627+00', 1, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (29, 'a1ae97d3-5058-6f2a-f134-b84e0d73c811', '19bb242b-27cb-38e8-e13e-24bdaece72a4', 'later/bill-4-evolves.xml', 169, '\x7b22666f726d223a22786d6c227d', '\x01010a', '2027-01-04 14:29:00.458048+00', 1, NULL, NULL, false, false, NULL, NULL, NULL, NULL);
INSERT INTO idocdb.messages VALUES (21, 'e2a1040d-407e-d8de-2667-062038516ffe', '4e79a611-e94b-0e9b-90ee-60122e9f1602', 'inputs/trace-2.log', 36, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c6e227d', '\x', '2027-01-04 14:29:00.032442+00', 3, NULL, 'd2a92415-2d61-d0e6-d30b-eea4239b3dd7', false, true, 'trace', '^\d\d:\d\d ', '\x967ab84b1c0a852cc9c9f09b', '{[1,2)}');
INSERT INTO idocdb.messages VALUES (22, '325d0977-e5c0-9866-6140-106275d52645', '58668e30-fe5d-6cb4-ef1a-1a0aead3f708', 'inputs/bill-1.xml', 298, '\x7b22666f726d223a22786d6c227d', '\x01010a', '2027-01-04 14:29:00.020802+00', 1, NULL, NULL, true, false, NULL, NULL, NULL, NULL);

INSERT INTO idocdb.originals VALUES (8, 0, '\x207c3c6d656d6f3e3c746578743e6c617465723c2f746578743e3c2f6d656d6f3e0a');
INSERT INTO idocdb.originals VALUES (9, 0, '\x11403c6e6f74653e3c69643e31313c2f69643e');
INSERT INTO idocdb.originals VALUES (15, 0, '\xe905f0593c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4d41544d415330353e0a20203c49444f4320424547494e3d2231223e0a202020203c4544495f44433430205345474d454e54191b3420203c4d414e44543e3130303c2f090b05342820203c444f434e554d3e301d0114353130323c2f0d19112801730c5459503e1188043c2f11121122084d45531921043c2f0d0f111e34534e4450524e3e455250434c4e5405890d13152244455249414c3e323032363033303530393330052609170526043c2f11e521072420203c45314d4152414d56f300245347464e3e3031383c2f090b0543250c24544e523e50554d502d342510010f1d1d144b4c3e2f3c2f090911171042524745570117090911170180044b5415000d01690577083030343a82002c20203c53505241533e453c2f09090d50013454414b54583e43656e747269667567616c2070756d702009a9011b0d2b043c2f0d7c290a310c004315000d0158058108303033468c00185745524b533e32256e090c0d64015518495342453e352e051d090d0d1d09810452430d000d0f00410500491d043e0a255d184d415330353e0a');
INSERT INTO idocdb.originals VALUES (16, 0, '\xe706f0593c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4d41544d415330353e0a20203c49444f4320424547494e3d2231223e0a202020203c4544495f44433430205345474d454e54191b3420203c4d414e44543e3130303c2f090b05342820203c444f434e554d3e301d0114353130313c2f0d19112801730c5459503e1188043c2f11121122084d45531921043c2f0d0f111e34534e4450524e3e455250434c4e5405890d13152244455249414c3e323032363033303130383030052609170526043c2f11e521072420203c45314d4152414d56f300145347464e3e3001ab090b0543250c24544e523e50554d502d342510010f1d1d044b4c05000053051b044b4c151b2442524745573e31322e350198090e11370189044b5415000d01720580468b002c20203c53505241533e453c2f09090d50013424414b54583e50756d702009a6010f0d1f043c2f0d70159c0110045243ca8000185745524b533e31256b090c0d64215e18495342453e342e051d090d0d1d09810452431500410032150013003515001a0d9000410500499b043e0a25c0184d415330353e0a');
INSERT INTO idocdb.originals VALUES (17, 0, '\x3be8323032352d30312d30312073746172740a323032352d30312d30322073746f700a202064657461696c0a323032352d30312d303320616761696e0a');
INSERT INTO idocdb.originals VALUES (18, 0, '\xa401783c53746174656d656e7420786d6c6e733d2275726e3a6578616d706c653a73111d3c3a31223e3c4163636f756e743e413c2f110b243c456e7472793e3c416d051a14392e35303c2f0d0d6c3c41743e323032362d30332d30325430383a31353a30302b30313a30012604743e097d143e6e65773c2f090b043c2f0d510910146d656e743e0a');
INSERT INTO idocdb.originals VALUES (19, 0, '\xa401783c53746174656d656e7420786d6c6e733d2275726e3a6578616d706c653a73111d3c3a32223e3c4163636f756e743e423c2f110b243c456e7472793e3c416d051a14392e35303c2f0d0d6c3c41743e323032362d30332d30325430383a31353a30302b30313a30012604743e097d143e6e65773c2f090b043c2f0d510910146d656e743e0a');
INSERT INTO idocdb.originals VALUES (23, 0, '\x8202f401013c42696c6c2063757272656e63793d225553442220786d6c6e733a7873693d22687474703a2f2f7777772e77332e6f72672f323030312f584d4c536368656d612d696e7374616e6365223e3c4e6f3e323c2f4e6f3e3c4b696e643e3338313c2f4b696e643e3c4461793e323032362d30332d30333c2f4461793e3c53656c6c65723e3c4e616d653e536f7574682623313b3c2f4e616d653e3c2f53656c6c65723e3c4e6f7465207873693a6e696c3d2274727565222f3e3c4c696e653e3c416d6f756e743e352e30303c2f416d6f756e743e3c2f4c696e653e3c4c696e653e3c416d6f756e743e6e2f613c2f416d6f756e743e3c2f4c696e653e3c2f42696c6c3e0a');
INSERT INTO idocdb.originals VALUES (24, 0, '\x6df06c3c42696c6c3e3c4e6f3e333c2f4e6f3e3c4461793e323032362d30332d30343c2f4461793e3c53656c6c65723e3c49643e574553543c2f49643e3c2f53656c6c65723e3c4c696e653e3c416d6f756e743e372e30303c2f416d6f756e743e3c2f4c696e653e3c2f42696c6c3e0a');
INSERT INTO idocdb.originals VALUES (25, 0, '\xee0df0593c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4f524445525330353e0a20203c49444f4320424547494e3d2231223e0a202020203c4544495f44433430205345474d454e54191b2420203c5441424e414d3e1124043c2f0d11053b3420203c4d414e44543e3130303c2f090b111920444f434e554d3e3030190214343731313c2f0d1915281449524543543e0119090a111901ac0c5459503e11c1043c2f11121122084d45531921043c2f0d0f111e28534e445052543e4c533c2f0d0b321a00204e3e455250434c4e5405bc0522004e1522285243565052543e4c493c2f0d0b321a00004e0dd70c373031300d22193c404352454441543e32303236303330323c2f0d1111422843524554494d3e30383135017a0d0f051e043c2f3168098a1c3c453145444b3031529a012843555243593e4555523c2f090b05435020203c42454c4e523e343530303031383830313c2f09120520043c2f0d542e6200004115000e2450415256573e41473c2f090a05411820203c50415254290314313030323331052004544e15207c4e414d45313e48616c76656e6272c3bc636b2050756d70656e20476d62483c2f0900114e0c4f525430362e00043c2f091405220db10041150022044c460591045657159119b131b4091205610820203c09916454657373656c2026616d703b204d6172722046697474696e677356b3001c456173746d65726582af0004503015000f0c4f534558454b4147090e1193284d454e47453e3132302e304126090f1d1d1445453e504345051900451919204e455457523e35342e0134090d113421f704503252e5031c20203c574d454e47196f090f0d3b0820203c41d200554dd30c31363c2f09100d2029a2085032301587056c04313915000f285155414c463e3030313c2f090b0d4885a010544e523e30211311030c3230343165fc011a192a444b544558543e48657820626f6c74204d3878819d09160d260d9804313909000d0f32fa02869a01003215000f0038ca9801103331312e32d299010d6e6e9701043233150065103331303037150010484b7567656c6c6167657220c398203235206d6daa9c0101563c4f433e0a3c2f4f524445525330353e0a');
INSERT INTO idocdb.originals VALUES (26, 0, '\x4bf04a3c5469636b65743e3c4e6f3e54313c2f4e6f3e3c486f7572733e352e353c2f486f7572733e3c486f7572733e312e3235303c2f486f7572733e3c4f746865722f3e3c2f5469636b65743e0a');
INSERT INTO idocdb.originals VALUES (27, 0, '\x6df06c3c42696c6c3e3c4e6f3e333c2f4e6f3e3c4461793e323032362d30332d30343c2f4461793e3c53656c6c65723e3c49643e574553543c2f49643e3c2f53656c6c65723e3c4c696e653e3c416d6f756e743e382e30303c2f416d6f756e743e3c2f4c696e653e3c2f42696c6c3e0a');
INSERT INTO idocdb.originals VALUES (28, 0, '\x8202f401013c42696c6c2063757272656e63793d225553442220786d6c6e733a7873693d22687474703a2f2f7777772e77332e6f72672f323030312f584d4c536368656d612d696e7374616e6365223e3c4e6f3e323c2f4e6f3e3c4b696e643e3338313c2f4b696e643e3c4461793e323032362d30332d30333c2f4461793e3c53656c6c65723e3c4e616d653e536f7574682623313b3c2f4e616d653e3c2f53656c6c65723e3c4e6f7465207873693a6e696c3d2274727565222f3e3c4c696e653e3c416d6f756e743e362e30303c2f416d6f756e743e3c2f4c696e653e3c4c696e653e3c416d6f756e743e6e2f613c2f416d6f756e743e3c2f4c696e653e3c2f42696c6c3e0a');
INSERT INTO idocdb.originals VALUES (29, 0, '\xa901803c42696c6c3e3c4e6f3e343c2f4e6f3e3c4461793e323032362d30332d30353c2f0110583c53656c6c65723e3c49643e574553543c2f49643e3c2f11163443656e74733e3030303130303c2f090e003c09070c303030321d152c53697a653e31302e35303c2f050c4c3c4c696e653e3c416d6f756e743e312e30303c2f0d0d043c2f091c182f42696c6c3e0a');

INSERT INTO idocdb.outbox OVERRIDING SYSTEM VALUE VALUES (1, 20, 'FOLDER', 'sent', 1, 'FOLDER/000001-matmas05-20.xml', 'matmas05-20.xml', 'text/xml; charset=UTF-8', '5532b016-b009-593a-5cfc-77b6f78dbd6f', '\x3c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4d41544d415330353e0a20203c49444f4320424547494e3d2231223e0a202020203c4544495f44433430205345474d454e543d2231223e0a2020202020203c4d414e44543e3130303c2f4d414e44543e0a2020202020203c444f434e554d3e303030303030303030303030353130323c2f444f434e554d3e0a2020202020203c49444f435459503e4d41544d415330353c2f49444f435459503e0a2020202020203c4d45535459503e4d41544d41533c2f4d45535459503e0a2020202020203c534e4450524e3e455250434c4e543130303c2f534e4450524e3e0a2020202020203c53455249414c3e32303236303330353039333030303c2f53455249414c3e0a202020203c2f4544495f444334303e0a202020203c45314d4152414d205345474d454e543d2231223e0a2020202020203c4d5347464e3e3031383c2f4d5347464e3e0a2020202020203c4d41544e523e50554d502d34303c2f4d41544e523e0a2020202020203c4d41544b4c3e2f3c2f4d41544b4c3e0a2020202020203c42524745573e2f3c2f42524745573e0a2020202020203c45314d414b544d205345474d454e543d2231223e0a20202020202020203c4d5347464e3e3030343c2f4d5347464e3e0a20202020202020203c53505241533e453c2f53505241533e0a20202020202020203c4d414b54583e43656e747269667567616c2070756d702034303c2f4d414b54583e0a2020202020203c2f45314d414b544d3e0a2020202020203c45314d4152434d205345474d454e543d2231223e0a20202020202020203c4d5347464e3e3030333c2f4d5347464e3e0a20202020202020203c5745524b533e323030303c2f5745524b533e0a20202020202020203c45495342453e352e3030303c2f45495342453e0a2020202020203c2f45314d4152434d3e0a202020203c2f45314d4152414d3e0a20203c2f49444f433e0a3c2f4d41544d415330353e0a', '2027-01-01 08:06:33.883843+00', false, '34750278-498e-c415-6aa6-e93cf3bfe213', NULL, NULL, NULL, NULL);
INSERT INTO idocdb.outbox OVERRIDING SYSTEM VALUE VALUES (2, 21, 'FOLDER', 'sent', 1, 'FOLDER/000002-matmas05-21.xml', 'matmas05-21.xml', 'text/xml; charset=UTF-8', '6031c90e-67dc-ecfc-2665-8afec93fa990', '\x3c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c4d41544d415330353e0a20203c49444f4320424547494e3d2231223e0a202020203c4544495f44433430205345474d454e543d2231223e0a2020202020203c4d414e44543e3130303c2f4d414e44543e0a2020202020203c444f434e554d3e303030303030303030303030353130313c2f444f434e554d3e0a2020202020203c49444f435459503e4d41544d415330353c2f49444f435459503e0a2020202020203c4d45535459503e4d41544d41533c2f4d45535459503e0a2020202020203c534e4450524e3e455250434c4e543130303c2f534e4450524e3e0a2020202020203c53455249414c3e32303236303330313038303030303c2f53455249414c3e0a202020203c2f4544495f444334303e0a202020203c45314d4152414d205345474d454e543d2231223e0a2020202020203c4d5347464e3e3030353c2f4d5347464e3e0a2020202020203c4d41544e523e50554d502d34303c2f4d41544e523e0a2020202020203c4d41544b4c3e50554d50533c2f4d41544b4c3e0a2020202020203c42524745573e31322e3530303c2f42524745573e0a2020202020203c45314d414b544d205345474d454e543d2231223e0a20202020202020203c4d5347464e3e3030353c2f4d5347464e3e0a20202020202020203c53505241533e453c2f53505241533e0a20202020202020203c4d414b54583e50756d702034303c2f4d414b54583e0a2020202020203c2f45314d414b544d3e0a2020202020203c45314d4152434d205345474d454e543d2231223e0a20202020202020203c4d5347464e3e3030353c2f4d5347464e3e0a20202020202020203c5745524b533e313030303c2f5745524b533e0a20202020202020203c45495342453e342e3030303c2f45495342453e0a2020202020203c2f45314d4152434d3e0a2020202020203c45314d4152434d205345474d454e543d2231223e0a20202020202020203c4d5347464e3e3030353c2f4d5347464e3e0a20202020202020203c5745524b533e323030303c2f5745524b533e0a20202020202020203c45495342453e352e3030303c2f45495342453e0a2020202020203c2f45314d4152434d3e0a202020203c2f45314d4152414d3e0a20203c2f49444f433e0a3c2f4d41544d415330353e0a', '2027-01-01 08:06:33.893689+00', false, '3a1db927-fab5-bec4-9c24-9f2a14f0b1d2', NULL, NULL, NULL, NULL);
INSERT INTO idocdb.outbox OVERRIDING SYSTEM VALUE VALUES (4, 31, 'FOLDER', 'sent', 1, 'FOLDER/000004-bill-31.xml', 'bill-31.xml', 'text/xml; charset=UTF-8', '853e0b72-09d7-84d0-fa3e-d0e7937dc6f1', '\x3c42696c6c2063757272656e63793d225553442220786d6c6e733a7873693d22687474703a2f2f7777772e77332e6f72672f323030312f584d4c536368656d612d696e7374616e6365223e3c4e6f3e323c2f4e6f3e3c4b696e643e3338313c2f4b696e643e3c4461793e323032362d30332d30333c2f4461793e3c53656c6c65723e3c4e616d653e536f7574682623313b3c2f4e616d653e3c2f53656c6c65723e3c4e6f7465207873693a6e696c3d2274727565222f3e3c4c696e653e3c416d6f756e743e352e30303c2f416d6f756e743e3c2f4c696e653e3c4c696e653e3c416d6f756e743e6e2f613c2f416d6f756e743e3c2f4c696e653e3c2f42696c6c3e0a', '2027-01-04 14:29:00.123464+00', false, '06181408-8e39-c1a8-74f7-21f241315ad6', NULL, '2027-01-04 14:29:00.020802+00', NULL, NULL);
INSERT INTO idocdb.outbox OVERRIDING SYSTEM VALUE VALUES (5, 32, 'FOLDER', 'sent', 1, 'FOLDER/000005-bill-32.xml', 'bill-32.xml', 'text/xml; charset=UTF-8', '55aa70ae-6ee3-2b16-2c40-6751f4ac5dbe', '\x3c42696c6c3e3c4e6f3e333c2f4e6f3e3c4461793e323032362d30332d30343c2f4461793e3c53656c6c65723e3c49643e574553543c2f49643e3c2f53656c6c65723e3c4c696e653e3c416d6f756e743e372e30303c2f416d6f756e743e3c2f4c696e653e3c2f42696c6c3e0a', '2027-01-04 14:29:00.123464+00', false, 'e681ef1b-fda9-f378-512b-b1b20d10f2a6', NULL, '2027-01-04 14:29:00.020802+00', NULL, NULL);
INSERT INTO idocdb.outbox OVERRIDING SYSTEM VALUE VALUES (3, 30, 'FOLDER', 'sent', 1, 'FOLDER/000003-bill-30.xml', 'bill-30.xml', 'text/xml; charset=UTF-8', '58668e30-fe5d-6cb4-ef1a-1a0aead3f708', NULL, '2027-01-04 14:29:00.12003+00', false, '34c610e7-9770-1f9e-da5d-b799376f10ce', NULL, '2027-01-04 14:29:00.020802+00', NULL, NULL);

INSERT INTO idocdb.outbox_backlogs VALUES ('FOLDER', 'bill', 36, '{}');

INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (4, 9, -1, 0, NULL, '', '', 'malformed', '../format1/inputs/09-broken.xml', 1, 'note', '<note><id>11</id>', 'the input ends before </note>; check that the file is complete', 1, '\x', '', '2027-01-01 08:06:33.314694+00', '', NULL, NULL);
INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (1, 7, 0, 0, '23b65477-2328-c5b4-d035-e16b4ece4c2a', 'note', '', 'invalid', '../format1/inputs/07-rejected.xml', 5, 'clock', 'noon', 'expected the layout hhmmss; fix the value or the format time', 1, '\x0a20203c6e6f74652076657273696f6e3d223122206c616e673d226465223e0a202020203c69643e393c2f69643e0a202020203c6461793e32303236303330323c2f6461793e0a202020203c636c6f636b3e6e6f6f6e3c2f636c6f636b3e0a202020203c61743e323032362d30332d30325430383a31353a30302b30313a30303c2f61743e0a202020203c757267656e743e583c2f757267656e743e0a202020203c636f64653e3030303034323c2f636f64653e0a202020203c686561643e0a2020202020203c6e616d653e4164612026616d703b20436f3c2f6e616d653e0a2020202020203c636974792f3e0a202020203c2f686561643e0a202020203c6974656d3e0a2020202020203c726f6c653e413c2f726f6c653e0a2020202020203c6e6f3e3030303031303c2f6e6f3e0a2020202020203c707269636520756e69743d22455552223e31322e35302d3c2f70726963653e0a2020202020203c7461673e7265643c2f7461673e0a2020202020203c7461673e626c75653c2f7461673e0a202020203c2f6974656d3e0a20203c2f6e6f74653e', '', '2027-01-01 08:06:33.314694+00', 'tune', '9', '{"9": ["id", "9"]}');
INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (2, 7, 2, 0, 'bcbf0e2d-0cd3-ad1d-9d6b-18fc7ef51c10', 'note', '', 'conflict', '../format1/inputs/07-rejected.xml', 40, 'id', '1', 'document 1 has the same key but different content', 39, '\x0a20203c6e6f74652076657273696f6e3d223122206c616e673d226465223e0a202020203c69643e313c2f69643e0a202020203c6461793e32303236303330323c2f6461793e0a202020203c636c6f636b3e3234303030303c2f636c6f636b3e0a202020203c61743e323032362d30332d30325430383a31353a30302b30313a30303c2f61743e0a202020203c757267656e743e583c2f757267656e743e0a202020203c636f64653e3030303034323c2f636f64653e0a202020203c686561643e0a2020202020203c6e616d653e4f746865723c2f6e616d653e0a2020202020203c636974792f3e0a202020203c2f686561643e0a202020203c6974656d3e0a2020202020203c726f6c653e413c2f726f6c653e0a2020202020203c6e6f3e3030303031303c2f6e6f3e0a2020202020203c707269636520756e69743d22455552223e31322e35302d3c2f70726963653e0a2020202020203c7461673e7265643c2f7461673e0a2020202020203c7461673e626c75653c2f7461673e0a202020203c2f6974656d3e0a20203c2f6e6f74653e', '', '2027-01-01 08:06:33.314694+00', 'replace', '1', '{"1": ["id", "1"]}');
INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (5, 10, 1, 0, '9ec2969c-6e4f-1369-eaaa-9f6a5f05188b', 'stock', 'ZSTOCK01', 'malformed', '../format1/inputs/10-trimmed.txt', 6, 'Z1ITEM', '0000000000000009', 'this record''s DOCNUM differs from the control record''s DOCNUM 0000000000000002, so records are missing or mixed; correct the file, or have it sent again', 5, '\x4544495f44433430202031303030303030303030303030303030303032202020202020202020205a53544f434b30310a5a314954454d20202020202020202020202020202020202020202020202031303030303030303030303030303030303039303030303037303030303030303531302020202056656e74696c202020206265796f6e640a0a5a324f544845522020202020202020202020202020202020202020202020313030303030303030303030303030303030323030303030383030303030373033756e6b6e6f776e0a5a324f544845522020202020202020202020202020202020202020202020313030303030303030303030303030303030393030303030393030303030373033666f726569676e0a5a324c4f54303030202020202020202020202020202020202020202020203130303030303030303030303030303030303230303030313030303030303730333220202020202020202020202020202020202020202020202020200d0a5a324954454d303031202020202020202020202020202020202020202020313030303030303030303030303030303030323030303031313030303030303032303030303330', '', '2027-01-01 08:06:33.314694+00', '', '0000000000000002', '{"2": ["EDI_DC40/DOCNUM", "0000000000000002"]}');
INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (3, 8, -1, 0, NULL, '', '', 'unclaimed', '../format1/inputs/08-unclaimed.xml', 1, 'memo', '', 'it holds no IDoc, and no mapping matches this element', 1, '\x', '', '2027-01-01 08:06:33.314694+00', 'infer', NULL, NULL);

INSERT INTO idocdb.replaced VALUES (32, '5c6c4153-a730-3661-41fb-c942309132ba', '00000000-0000-006c-4cf2-1ce574541293', 24, false);

INSERT INTO idocdb.totals VALUES ('{documents,stock}', 4);
INSERT INTO idocdb.totals VALUES ('{rejects,"","",malformed,note}', 1);
INSERT INTO idocdb.totals VALUES ('{documents,matmas05}', 2);
INSERT INTO idocdb.totals VALUES ('{documents,log}', 7);
INSERT INTO idocdb.totals VALUES ('{documents,entry}', 2);
INSERT INTO idocdb.totals VALUES ('{documents,note}', 12);
INSERT INTO idocdb.totals VALUES ('{rejects,note,"",invalid,clock}', 1);
INSERT INTO idocdb.totals VALUES ('{rejects,note,"",conflict,id}', 1);
INSERT INTO idocdb.totals VALUES ('{rejects,stock,"",malformed,Z1ITEM}', 1);
INSERT INTO idocdb.totals VALUES ('{documents,orders05}', 1);
INSERT INTO idocdb.totals VALUES ('{rejects,"","",unclaimed,memo}', 1);
INSERT INTO idocdb.totals VALUES ('{outbox,FOLDER}', 5);
INSERT INTO idocdb.totals VALUES ('{messages}', 28);
INSERT INTO idocdb.totals VALUES ('{documents,bill}', 5);
INSERT INTO idocdb.totals VALUES ('{documents,trace}', 2);
INSERT INTO idocdb.totals VALUES ('{originals}', 3061);
INSERT INTO idocdb.totals VALUES ('{documents,ticket}', 2);

INSERT INTO log.document VALUES (16, 0, 0, '2026-03-02 started
  continued
', '2026-03-02', NULL);
INSERT INTO log.document VALUES (17, 0, 0, '2026-03-02 again
', '2026-03-02', NULL);
INSERT INTO log.document VALUES (18, 0, 0, '2026-03-02 again
', '2026-03-02', NULL);
INSERT INTO log.document VALUES (19, 0, 0, '2026-03-03 unended', '2026-03-03', '\x01150000');
INSERT INTO log.document VALUES (22, 0, 0, '2025-01-01 start
', '2025-01-01', NULL);
INSERT INTO log.document VALUES (23, 0, 0, '2025-01-02 stop
  detail
', '2025-01-02', NULL);
INSERT INTO log.document VALUES (26, 0, 0, '2025-01-03 again
', '2025-01-03', NULL);

INSERT INTO matmas05.document VALUES (20, 0, 0, '100', '0000000000005102', 'MATMAS05', 'MATMAS', 'ERPCLNT100', '20260305093000', NULL);
INSERT INTO matmas05.document VALUES (21, 0, 0, '100', '0000000000005101', 'MATMAS05', 'MATMAS', 'ERPCLNT100', '20260301080000', NULL);

INSERT INTO matmas05.e1maktm VALUES (20, 1, 1, '004', 'E', 'Centrifugal pump 40', NULL, NULL, NULL);
INSERT INTO matmas05.e1maktm VALUES (21, 1, 1, '005', 'E', 'Pump 40', NULL, NULL, NULL);

INSERT INTO matmas05.e1maram VALUES (20, 1, 0, '018', 'PUMP-40', '/', NULL, NULL, '{BRGEW}', '\x0101054252474557012f');
INSERT INTO matmas05.e1maram VALUES (21, 1, 0, '005', 'PUMP-40', 'PUMPS', 12.500, NULL, NULL, NULL);

INSERT INTO matmas05.e1marcm VALUES (20, 1, 1, '003', '2000', 5.000, NULL, NULL);
INSERT INTO matmas05.e1marcm VALUES (21, 1, 1, '005', '1000', 4.000, NULL, NULL);
INSERT INTO matmas05.e1marcm VALUES (21, 2, 1, '005', '2000', 5.000, NULL, NULL);

INSERT INTO note.document VALUES (1, 0, 0, 'de', 1, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', NULL, 'A', NULL);
INSERT INTO note.document VALUES (2, 0, 0, 'de', 2, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', '01234', 'A', NULL);
INSERT INTO note.document VALUES (3, 0, 0, 'de', 3, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', NULL, 'A', NULL);
INSERT INTO note.document VALUES (4, 0, 0, NULL, 4, '2026-03-02', NULL, NULL, NULL, NULL, NULL, 'r', NULL, NULL, NULL, NULL, NULL);
INSERT INTO note.document VALUES (5, 0, 0, 'en', 5, NULL, NULL, NULL, '2026-03-02 07:15:00+00', true, '7', NULL, NULL, NULL, NULL, NULL, '\x010c00000505406c616e670220208704203d202702084076657273696f6e0132400012084076657273696f6e00000000406c616e67c027084076657273696f6e000220786d6c6e733a793d2275726e3a6578616d706c653a6f7468657222c013084076657273696f6e0003206f64643d22312201036461790089043e3c2f3e00026964033030358801208b0120020364756504736f6f6e0004636f646501370606757267656e740179030468656164000002617414323032362d30332d30325430373a31353a30305a0a00020a20c12902696400010a202020203c212d2d206120636f6d6d656e74202d2d3e3c3f6b65657020746869733f3ec10a02696400000000646179c10f06757267656e7400000000636f6465c129046974656d02030a202020203c756e6b6e6f776e20613d2262223e746578743c2f756e6b6e6f776e3ec116046974656d02030a2020202073747261792074657874c10700000000006174');
INSERT INTO note.document VALUES (6, 0, 0, NULL, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x010c000004084076657273696f6e0005026964000a0000040364617900');
INSERT INTO note.document VALUES (7, 0, 0, NULL, 7, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Müller "&" Söhne € > ''', '', NULL, 'M', NULL);
INSERT INTO note.document VALUES (8, 0, 0, NULL, 8, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '東京 😀', '', NULL, '東', NULL);
INSERT INTO note.document VALUES (9, 0, 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO note.document VALUES (10, 0, 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO note.document VALUES (11, 0, 0, 'de', 10, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', NULL, 'A', NULL);
INSERT INTO note.document VALUES (29, 0, 0, 'de', 2, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', '01234', 'A', NULL);

INSERT INTO note.item VALUES (2, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (3, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (5, 1, 0, NULL, 10, -1.5, NULL, '\x0105026e6f0080023130050570726963650080042d312e350a0000');
INSERT INTO note.item VALUES (5, 2, 0, 'B', NULL, NULL, NULL, '\x010004726f6c6505262336363b41000c04726f6c6500000100746167');
INSERT INTO note.item VALUES (11, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (1, 1, 0, 'A', 10, 1.5, 'EUR', NULL);
INSERT INTO note.item VALUES (29, 1, 0, 'A', 10, -12.50, 'EUR', NULL);

INSERT INTO note.tag VALUES (1, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (1, 2, 1, 'blue', NULL);
INSERT INTO note.tag VALUES (2, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (2, 2, 1, 'blue', NULL);
INSERT INTO note.tag VALUES (3, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (3, 2, 1, 'blue', NULL);
INSERT INTO note.tag VALUES (5, 1, 2, '<b>', '\x0100000f3c215b43444154415b3c623e5d5d3e');
INSERT INTO note.tag VALUES (5, 2, 2, '', NULL);
INSERT INTO note.tag VALUES (5, 3, 2, '', NULL);
INSERT INTO note.tag VALUES (11, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (11, 2, 1, 'blue', NULL);
INSERT INTO note.tag VALUES (29, 1, 1, 'red', NULL);
INSERT INTO note.tag VALUES (29, 2, 1, 'blue', NULL);

INSERT INTO orders05.document VALUES (33, 0, 0, 'EDI_DC40', '100', '0000000000004711', NULL, NULL, '1', NULL, NULL, NULL, 'ORDERS05', NULL, 'ORDERS', NULL, NULL, NULL, NULL, NULL, NULL, 'LS', NULL, 'ERPCLNT100', NULL, NULL, NULL, 'LI', NULL, '0000007010', NULL, NULL, '2026-03-02', '08:15:00', NULL, NULL, NULL, NULL, NULL, NULL);

INSERT INTO orders05.e1edk01 VALUES (33, 1, 0, 'EUR', '4500018801', NULL);

INSERT INTO orders05.e1edka1 VALUES (33, 1, 0, 'AG', '0000100231', NULL, 'Halvenbrück Pumpen GmbH', 'Halvenbrück', NULL);
INSERT INTO orders05.e1edka1 VALUES (33, 2, 0, 'LF', '0000007010', NULL, 'Tessel & Marr Fittings', 'Eastmere', NULL);

INSERT INTO orders05.e1edp01 VALUES (33, 1, 0, 10, 120.000, 'PCE', 54.00, NULL, NULL);
INSERT INTO orders05.e1edp01 VALUES (33, 2, 0, 20, 8.000, 'PCE', 311.20, NULL, NULL);

INSERT INTO orders05.e1edp19 VALUES (33, 1, 1, '001', '000000000000020415', 'Hex bolt M8x40', NULL, NULL);
INSERT INTO orders05.e1edp19 VALUES (33, 2, 2, '001', '000000000000031007', 'Kugellager Ø 25 mm', NULL, NULL);

INSERT INTO orders05.e1edp20 VALUES (33, 1, 1, 120.000, '2026-03-16', NULL);
INSERT INTO orders05.e1edp20 VALUES (33, 2, 2, 8.000, '2026-03-23', NULL);

INSERT INTO stock.document VALUES (12, 0, 0, 'EDI_DC40', '100', '0000000000000001', 'ZSTOCK01', NULL);
INSERT INTO stock.document VALUES (13, 0, 0, 'EDI_DC40', '100', '0000000000000003', 'ZSTOCK01', NULL);
INSERT INTO stock.document VALUES (14, 0, 0, 'EDI_DC40', '100', '0000000000000004', 'ZSTOCK01', NULL);
INSERT INTO stock.document VALUES (15, 0, 0, NULL, NULL, '0000000000000005', NULL, NULL);

INSERT INTO stock.z1item VALUES (12, 1, 0, 10, 'Rohr', NULL);
INSERT INTO stock.z1item VALUES (12, 2, 0, 20, 'Düse', NULL);
INSERT INTO stock.z1item VALUES (13, 1, 0, 10, 'Rohr', NULL);
INSERT INTO stock.z1item VALUES (13, 2, 0, 20, 'Düse', NULL);
INSERT INTO stock.z1item VALUES (14, 1, 0, 10, 'Rohr', NULL);
INSERT INTO stock.z1item VALUES (14, 2, 0, 20, 'Düse', NULL);
INSERT INTO stock.z1item VALUES (15, 1, 0, 10, NULL, NULL);

INSERT INTO stock.z1lot VALUES (12, 1, 1, 1.500, '\x0112000130');
INSERT INTO stock.z1lot VALUES (13, 1, 1, 1.500, NULL);
INSERT INTO stock.z1lot VALUES (14, 1, 1, 1.500, NULL);

INSERT INTO ticket._tickets_6e5b29d9 VALUES (34, 0, 0, 1, '\x0141000b0000033c4f746865722f3e', NULL, NULL, NULL, NULL);
INSERT INTO ticket._tickets_6e5b29d9 VALUES (41, 0, 0, 2, NULL, NULL, NULL, NULL, NULL);

INSERT INTO ticket._work_2c532516 VALUES (34, 1, 0, 1, NULL, NULL, '{"hours": [5.500, 5.5]}', NULL, '{"id": "-822615224", "hours": "-946528600", "ticket": "-822615224"}');
INSERT INTO ticket._work_2c532516 VALUES (34, 2, 0, 2, NULL, NULL, NULL, NULL, '{"id": "1989214426", "hours": "-1271201483", "ticket": "-822615224"}');

INSERT INTO trace.document VALUES (35, 0, 0, '08:00 start
', NULL);
INSERT INTO trace.document VALUES (37, 0, 0, '08:02 stop
', NULL);

SELECT pg_catalog.setval('bill.cents__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('bill.line__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('desk.tickets_id_seq', 2, true);

SELECT pg_catalog.setval('desk.work_id_seq', 2, true);

SELECT pg_catalog.setval('idocdb.changes_seq_seq', 41, true);

SELECT pg_catalog.setval('idocdb.document_ids', 41, true);

SELECT pg_catalog.setval('idocdb.message_ids', 29, true);

SELECT pg_catalog.setval('idocdb.outbox_id_seq', 5, true);

SELECT pg_catalog.setval('idocdb.rejects_id_seq', 6, true);

SELECT pg_catalog.setval('matmas05.e1maktm__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('matmas05.e1maram__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('matmas05.e1marcm__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('note.item__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('note.tag__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edk01__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edk02__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edk03__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edka1__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edp01__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edp03__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edp19__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1edp20__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('orders05.e1eds01__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('stock.z1item__seq_seq', 1000000000, false);

SELECT pg_catalog.setval('stock.z1lot__seq_seq', 1000000000, false);

ALTER TABLE ONLY bill.cents
    ADD CONSTRAINT cents_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY bill.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY bill.line
    ADD CONSTRAINT line_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY desk.tickets
    ADD CONSTRAINT tickets_number_key UNIQUE (number);

ALTER TABLE ONLY desk.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (id);

ALTER TABLE ONLY desk.work
    ADD CONSTRAINT work_pkey PRIMARY KEY (id);

ALTER TABLE ONLY entry.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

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

ALTER TABLE ONLY log.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY matmas05.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY matmas05.e1maktm
    ADD CONSTRAINT e1maktm_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY matmas05.e1maram
    ADD CONSTRAINT e1maram_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY matmas05.e1marcm
    ADD CONSTRAINT e1marcm_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY note.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY note.item
    ADD CONSTRAINT item_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY note.tag
    ADD CONSTRAINT tag_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edk01
    ADD CONSTRAINT e1edk01_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edk02
    ADD CONSTRAINT e1edk02_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edk03
    ADD CONSTRAINT e1edk03_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edka1
    ADD CONSTRAINT e1edka1_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edp01
    ADD CONSTRAINT e1edp01_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edp03
    ADD CONSTRAINT e1edp03_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edp19
    ADD CONSTRAINT e1edp19_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1edp20
    ADD CONSTRAINT e1edp20_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY orders05.e1eds01
    ADD CONSTRAINT e1eds01_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY stock.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY stock.z1item
    ADD CONSTRAINT z1item_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY stock.z1lot
    ADD CONSTRAINT z1lot_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY ticket._tickets_6e5b29d9
    ADD CONSTRAINT _tickets_6e5b29d9__key1_key UNIQUE (_key1);

ALTER TABLE ONLY ticket._tickets_6e5b29d9
    ADD CONSTRAINT _tickets_6e5b29d9_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY ticket._work_2c532516
    ADD CONSTRAINT _work_2c532516__key1_key UNIQUE (_key1);

ALTER TABLE ONLY ticket._work_2c532516
    ADD CONSTRAINT _work_2c532516_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY trace.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

CREATE INDEX _search_1ea442a134b2a184 ON bill.document USING btree ("left"(ltrim(btrim(no, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (no IS NOT NULL);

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

CREATE INDEX _identity_e00b8eadb7c8db89 ON matmas05.e1maram USING btree (COALESCE(NULLIF(NULLIF(rtrim(matnr), ''::text), '/'::text), NULLIF(NULLIF(rtrim(matnr_long), ''::text), '/'::text)));

CREATE INDEX _parent_3b577f659a66a5df ON matmas05.e1maktm USING btree (_doc, _parent) WHERE (_seq > 32);

CREATE INDEX _parent_dfb758bb129d4b41 ON matmas05.e1marcm USING btree (_doc, _parent) WHERE (_seq > 32);

CREATE INDEX _search_84a1416a4f4a41be ON matmas05.document USING btree ("left"(ltrim(btrim(docnum, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (docnum IS NOT NULL);

CREATE INDEX _search_8982082a00b1165e ON matmas05.e1maram USING btree ("left"(ltrim(btrim(matnr_long, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (matnr_long IS NOT NULL);

CREATE INDEX _search_a3a70b5a6e361451 ON matmas05.e1maram USING btree ("left"(ltrim(btrim(matnr, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (matnr IS NOT NULL);

CREATE INDEX _parent_91968396c767705b ON note.tag USING btree (_doc, _parent) WHERE (_seq > 32);

CREATE INDEX _search_a56145270ce6b3be ON note.document USING btree ("left"(ltrim(btrim((id)::text, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (id IS NOT NULL);

CREATE INDEX _parent_32aa6cf63dfbe14a ON orders05.e1edp19 USING btree (_doc, _parent) WHERE (_seq > 32);

CREATE INDEX _parent_bfecdd355ef7f827 ON orders05.e1edp03 USING btree (_doc, _parent) WHERE (_seq > 32);

CREATE INDEX _parent_c9eba8ae47bc6377 ON orders05.e1edp20 USING btree (_doc, _parent) WHERE (_seq > 32);

CREATE INDEX _search_18750071571fd89a ON orders05.e1edk01 USING btree ("left"(ltrim(btrim(belnr, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (belnr IS NOT NULL);

CREATE INDEX _search_2a9eecf96df36a66 ON orders05.e1edk02 USING btree ("left"(ltrim(btrim(belnr, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (belnr IS NOT NULL);

CREATE INDEX _search_84a1416a4f4a41be ON orders05.document USING btree ("left"(ltrim(btrim(docnum, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (docnum IS NOT NULL);

CREATE INDEX _parent_dca226f00bdbcc68 ON stock.z1lot USING btree (_doc, _parent) WHERE (_seq > 32);

CREATE INDEX _search_84a1416a4f4a41be ON stock.document USING btree ("left"(ltrim(btrim(docnum, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (docnum IS NOT NULL);

CREATE TRIGGER _cascade_delete AFTER DELETE ON bill.document REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._cascade('cents', 'line');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON bill.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._cascade('cents', 'line');

CREATE TRIGGER _cascade_update AFTER UPDATE ON bill.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION bill._cascade('cents', 'line');

CREATE TRIGGER _clear_10_a BEFORE UPDATE OF note_nil ON bill.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old.note IS DISTINCT FROM new.note) AND (new.note IS NOT NULL) AND ((old.note_nil)::text = ANY (ARRAY['true'::text, '1'::text])))) EXECUTE FUNCTION bill._clear_column();

CREATE TRIGGER _clear_10_b BEFORE UPDATE ON bill.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old.note IS DISTINCT FROM new.note) AND (new.note IS NOT NULL) AND ((old.note_nil)::text = ANY (ARRAY['true'::text, '1'::text])))) EXECUTE FUNCTION bill._clear_column('note_nil');

CREATE TRIGGER _feed_delete AFTER DELETE ON bill.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON bill.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON bill.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON bill.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION bill._feed('deleted', 'stored');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON bill.cents DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON bill.line DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._require_parent('document');

CREATE TRIGGER _feed_delete AFTER DELETE ON entry.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION entry._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON entry.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION entry._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON entry.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION entry._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON entry.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION entry._feed('deleted', 'stored');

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

CREATE TRIGGER _clear_1_a BEFORE UPDATE OF day ON log.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old.record IS DISTINCT FROM new.record))) EXECUTE FUNCTION log._clear_column();

CREATE TRIGGER _clear_1_b BEFORE UPDATE ON log.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old.record IS DISTINCT FROM new.record))) EXECUTE FUNCTION log._clear_column('day');

CREATE TRIGGER _feed_delete AFTER DELETE ON log.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION log._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON log.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION log._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON log.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION log._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON log.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION log._feed('deleted', 'stored');

CREATE TRIGGER _cascade_delete AFTER DELETE ON matmas05.document REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._cascade('e1maram');

CREATE TRIGGER _cascade_delete AFTER DELETE ON matmas05.e1maram REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._cascade('e1maktm', 'e1marcm');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON matmas05.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._cascade('e1maram');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON matmas05.e1maram FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._cascade('e1maktm', 'e1marcm');

CREATE TRIGGER _cascade_update AFTER UPDATE ON matmas05.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION matmas05._cascade('e1maram');

CREATE TRIGGER _cascade_update AFTER UPDATE ON matmas05.e1maram FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION matmas05._cascade('e1maktm', 'e1marcm');

CREATE TRIGGER _feed_delete AFTER DELETE ON matmas05.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON matmas05.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON matmas05.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON matmas05.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION matmas05._feed('deleted', 'stored');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON matmas05.e1maktm DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._require_parent('e1maram');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON matmas05.e1maram DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON matmas05.e1marcm DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION matmas05._require_parent('e1maram');

CREATE TRIGGER _cascade_delete AFTER DELETE ON note.document REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._cascade('item');

CREATE TRIGGER _cascade_delete AFTER DELETE ON note.item REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._cascade('tag');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON note.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._cascade('item');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON note.item FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._cascade('tag');

CREATE TRIGGER _cascade_update AFTER UPDATE ON note.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION note._cascade('item');

CREATE TRIGGER _cascade_update AFTER UPDATE ON note.item FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION note._cascade('tag');

CREATE TRIGGER _clear_12_a BEFORE UPDATE OF initial ON note.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old.name IS DISTINCT FROM new.name))) EXECUTE FUNCTION note._clear_column();

CREATE TRIGGER _clear_12_b BEFORE UPDATE ON note.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old.name IS DISTINCT FROM new.name))) EXECUTE FUNCTION note._clear_column('initial');

CREATE TRIGGER _feed_delete AFTER DELETE ON note.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON note.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON note.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON note.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION note._feed('deleted', 'stored');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON note.item DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON note.tag DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION note._require_parent('item');

CREATE TRIGGER _cascade_delete AFTER DELETE ON orders05.document REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._cascade('e1edk01', 'e1edk03', 'e1edka1', 'e1edk02', 'e1edp01', 'e1eds01');

CREATE TRIGGER _cascade_delete AFTER DELETE ON orders05.e1edp01 REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._cascade('e1edp03', 'e1edp20', 'e1edp19');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON orders05.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._cascade('e1edk01', 'e1edk03', 'e1edka1', 'e1edk02', 'e1edp01', 'e1eds01');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON orders05.e1edp01 FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._cascade('e1edp03', 'e1edp20', 'e1edp19');

CREATE TRIGGER _cascade_update AFTER UPDATE ON orders05.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION orders05._cascade('e1edk01', 'e1edk03', 'e1edka1', 'e1edk02', 'e1edp01', 'e1eds01');

CREATE TRIGGER _cascade_update AFTER UPDATE ON orders05.e1edp01 FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION orders05._cascade('e1edp03', 'e1edp20', 'e1edp19');

CREATE TRIGGER _feed_delete AFTER DELETE ON orders05.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON orders05.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON orders05.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON orders05.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION orders05._feed('deleted', 'stored');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edk01 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edk02 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edk03 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edka1 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edp01 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edp03 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('e1edp01');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edp19 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('e1edp01');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1edp20 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('e1edp01');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON orders05.e1eds01 DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION orders05._require_parent('document');

CREATE TRIGGER _cascade_delete AFTER DELETE ON stock.document REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._cascade('z1item');

CREATE TRIGGER _cascade_delete AFTER DELETE ON stock.z1item REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._cascade('z1lot');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON stock.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._cascade('z1item');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON stock.z1item FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._cascade('z1lot');

CREATE TRIGGER _cascade_update AFTER UPDATE ON stock.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION stock._cascade('z1item');

CREATE TRIGGER _cascade_update AFTER UPDATE ON stock.z1item FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION stock._cascade('z1lot');

CREATE TRIGGER _feed_delete AFTER DELETE ON stock.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON stock.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON stock.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON stock.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION stock._feed('deleted', 'stored');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON stock.z1item DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._require_parent('document');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON stock.z1lot DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION stock._require_parent('z1item');

CREATE TRIGGER _feed_delete AFTER DELETE ON ticket._tickets_6e5b29d9 REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION ticket._feed('deleted');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON ticket._tickets_6e5b29d9 FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION ticket._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON ticket._tickets_6e5b29d9 FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION ticket._feed('deleted', 'stored');

CREATE TRIGGER _write INSTEAD OF INSERT OR UPDATE ON ticket.document FOR EACH ROW EXECUTE FUNCTION ticket._tickets_6e5b29d9();

CREATE TRIGGER _write INSTEAD OF INSERT OR UPDATE ON ticket.work FOR EACH ROW EXECUTE FUNCTION ticket._work_2c532516();

CREATE TRIGGER _feed_delete AFTER DELETE ON trace.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION trace._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON trace.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION trace._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON trace.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION trace._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON trace.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION trace._feed('deleted', 'stored');

ALTER TABLE ONLY desk.work
    ADD CONSTRAINT work_ticket_fkey FOREIGN KEY (ticket) REFERENCES desk.tickets(id);

ALTER TABLE ONLY idocdb.log_versions
    ADD CONSTRAINT log_versions_message_fkey FOREIGN KEY (message) REFERENCES idocdb.messages(id) ON DELETE CASCADE;

ALTER TABLE ONLY ticket._tickets_6e5b29d9
    ADD CONSTRAINT _tickets_6e5b29d9__key1_fkey FOREIGN KEY (_key1) REFERENCES desk.tickets(id) ON UPDATE CASCADE ON DELETE CASCADE;

ALTER TABLE ONLY ticket._work_2c532516
    ADD CONSTRAINT _work_2c532516__key1_fkey FOREIGN KEY (_key1) REFERENCES desk.work(id) ON UPDATE CASCADE ON DELETE CASCADE;

