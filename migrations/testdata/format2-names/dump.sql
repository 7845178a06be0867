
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

CREATE SCHEMA idocdb;

CREATE SCHEMA keyed;

CREATE SCHEMA open;

CREATE SCHEMA twins;

CREATE FUNCTION idocdb.add_to_total(counted text[], added bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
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

CREATE FUNCTION idocdb.is_loading() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((NOT (current_setting('idocdb.loading'::text, true) IS DISTINCT FROM 'on'::text)) AND (pg_trigger_depth() = 0));

COMMENT ON FUNCTION idocdb.is_loading() IS 'Only for the WHEN of a trigger: whether idocdb itself is writing, and not a trigger that it set off. It claims to be immutable so that it runs once for a statement, not for each row.';

CREATE FUNCTION idocdb.last_id_of_format_1() RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN 0;

COMMENT ON FUNCTION idocdb.last_id_of_format_1() IS 'The documents up to this id keep the root element that format 1 wrote for them.';

CREATE FUNCTION idocdb.new_document(type text) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
declare
    schema_name text;
    new_id bigint;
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
    insert into idocdb.documents (mapping) values (schema_name) returning id into new_id;
    execute format('insert into %I.document (_doc) values ($1)', schema_name) using new_id;
    return new_id;
end $_$;

COMMENT ON FUNCTION idocdb.new_document(type text) IS 'Adds an empty document of a mapping or IDoc type, and returns its _doc.';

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

CREATE FUNCTION idocdb.reject_group(mapping text, idoc_type text, reason text, path text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY[mapping, CASE mapping WHEN ''::text THEN "left"(idoc_type, 100) ELSE ''::text END, reason, "left"(path, 400)];

COMMENT ON FUNCTION idocdb.reject_group(mapping text, idoc_type text, reason text, path text) IS 'What the rejects of a group have in common, short enough for an index.';

CREATE FUNCTION keyed._cascade() RETURNS trigger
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
            execute format('update %s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4', child)
            using new._doc, new._seq, old._doc, old._seq;
        end case;
    end loop;
    return null;
end $_$;

CREATE FUNCTION keyed._clear_column() RETURNS trigger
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

CREATE FUNCTION keyed._feed() RETURNS trigger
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

CREATE FUNCTION keyed._require_parent() RETURNS trigger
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

CREATE FUNCTION open._cascade() RETURNS trigger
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
            execute format('update %s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4', child)
            using new._doc, new._seq, old._doc, old._seq;
        end case;
    end loop;
    return null;
end $_$;

CREATE FUNCTION open._clear_column() RETURNS trigger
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

CREATE FUNCTION open._feed() RETURNS trigger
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

CREATE FUNCTION open._require_parent() RETURNS trigger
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

CREATE FUNCTION twins._cascade() RETURNS trigger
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
            execute format('update %s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4', child)
            using new._doc, new._seq, old._doc, old._seq;
        end case;
    end loop;
    return null;
end $_$;

CREATE FUNCTION twins._clear_column() RETURNS trigger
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

CREATE FUNCTION twins._feed() RETURNS trigger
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

CREATE FUNCTION twins._require_parent() RETURNS trigger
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

CREATE TABLE idocdb.copies (
    document bigint NOT NULL,
    message bigint NOT NULL,
    "position" integer
);

COMMENT ON TABLE idocdb.copies IS 'Other messages that held a document: as a duplicate, or in a version that was replaced.';

COMMENT ON COLUMN idocdb.copies."position" IS 'Where the message has the document; NULL if that is not known.';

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
    first_received_at timestamp with time zone
);

COMMENT ON TABLE idocdb.documents IS 'Where each document came from. id is _doc in the mapped tables. One written in SQL has no identity or digest.';

COMMENT ON COLUMN idocdb.documents.weight IS 'The size less most of the padding. It decides how many are read at once.';

COMMENT ON COLUMN idocdb.documents.number IS 'The last part of the key without leading zeros, for searching.';

COMMENT ON COLUMN idocdb.documents.first_received_at IS 'Set if it was stored by a replay: when its message arrived.';

CREATE TABLE idocdb.mappings (
    name text NOT NULL,
    version integer NOT NULL,
    source text NOT NULL,
    canonical text NOT NULL,
    idoc_type text NOT NULL,
    tables text[] NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL,
    fields jsonb
);

COMMENT ON TABLE idocdb.mappings IS 'Every version of every mapping; the highest is current. canonical has all defaults spelled out.';

COMMENT ON COLUMN idocdb.mappings.fields IS 'What the view fields shows. NULL in versions that format 1 stored and replaced.';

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
    pruned boolean DEFAULT false NOT NULL
);

COMMENT ON TABLE idocdb.messages IS 'A file or request body, less its documents. One that was rejected whole has no style.';

COMMENT ON COLUMN idocdb.messages.documents IS 'How many documents it had, stored or not. For a message of format 1, at least so many.';

COMMENT ON COLUMN idocdb.messages.context IS 'A digest of the content of its envelope, or of the first line of a log. It is part of the identity of a document without a key.';

COMMENT ON COLUMN idocdb.messages.log IS 'Equal for logs that may be versions of one file: they have the same pattern, encoding and, if it is known, first line.';

COMMENT ON COLUMN idocdb.messages.pruned IS 'Its original has been removed, so prune need not look at it again.';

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
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'sent'::text, 'failed'::text, 'unknown'::text])))
);

COMMENT ON TABLE idocdb.outbox IS 'The bytes that were, or are to be, dispatched. An entry is unknown from just before it is sent until the answer is recorded.';

COMMENT ON COLUMN idocdb.outbox.digest IS 'Of the body without what dispatch adds: the message id, and required wrappers that are empty.';

COMMENT ON COLUMN idocdb.outbox.body IS 'NULL once it is pruned. The digest stays, so the same bytes are not sent again.';

COMMENT ON COLUMN idocdb.outbox.denied IS 'For a failed entry: the receiver refused the sender, as for a wrong password, and not the document.';

COMMENT ON COLUMN idocdb.outbox.message_id IS 'The same for every attempt with the same digest. An IDoc in SOAP has it in ARCKEY. NULL in entries of format 1.';

COMMENT ON COLUMN idocdb.outbox.remote_id IS 'The number that the receiver gave the document, such as DbId in the answer of SAP.';

CREATE TABLE idocdb.outbox_backlogs (
    destination text NOT NULL,
    mapping text NOT NULL,
    through bigint NOT NULL,
    unsent bigint[] NOT NULL
);

COMMENT ON TABLE idocdb.outbox_backlogs IS 'For dispatch --new: every document of the mapping up to the id through has been sent, except those in unsent. A row may be deleted at any time.';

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

CREATE TABLE idocdb.upgrades (
    mapping text NOT NULL
);

COMMENT ON TABLE idocdb.upgrades IS 'The mappings whose tables and documents are still in format 1. The empty name stands for the messages.';

CREATE TABLE keyed.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    id text,
    total numeric,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE keyed.document IS 'one row for each document';

COMMENT ON COLUMN keyed.document.id IS 'ID';

COMMENT ON COLUMN keyed.document.total IS 'Total';

CREATE TABLE open.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    note text,
    total numeric,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE open.document IS 'one row for each document';

COMMENT ON COLUMN open.document.note IS 'Head/Note';

COMMENT ON COLUMN open.document.total IS 'Head/Total';

CREATE TABLE open.parts (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    part numeric,
    _residue bytea
);

COMMENT ON TABLE open.parts IS 'one row for each Head/Part; its parent table is document';

COMMENT ON COLUMN open.parts.part IS 'Head/Part';

ALTER TABLE open.parts ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME open.parts__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);

CREATE TABLE twins.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    plain text,
    qualified bigint,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE twins.document IS 'one row for each document';

COMMENT ON COLUMN twins.document.plain IS 'F';

COMMENT ON COLUMN twins.document.qualified IS 'v:F';

INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (1, 1, 'open', 'stored', '2027-01-02 12:36:37.963987+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (2, 2, 'open', 'stored', '2027-01-02 12:36:38.073721+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (3, 3, 'open', 'stored', '2027-01-02 12:36:38.293796+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (4, 4, 'twins', 'stored', '2027-01-02 12:36:38.407405+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (5, 5, 'twins', 'stored', '2027-01-02 12:36:38.534073+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (6, 6, 'twins', 'stored', '2027-01-02 12:36:38.658026+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (7, 7, 'twins', 'stored', '2027-01-02 12:36:38.742879+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (8, 8, 'keyed', 'stored', '2027-01-02 12:36:38.85213+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (9, 9, 'keyed', 'stored', '2027-01-02 12:36:38.967297+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (10, 10, 'keyed', 'stored', '2027-01-02 12:36:39.05454+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (11, 11, 'keyed', 'stored', '2027-01-02 12:36:39.13889+00');

INSERT INTO idocdb.changes_pruned VALUES (0);

INSERT INTO idocdb.documents VALUES (1, 1, '2027-01-02 12:36:37.937918+00', 0, 0, 95, 95, 'c89c64e0-c2b3-30e5-d263-5690be48c2b9', '8b465bed-6bd6-da68-2891-ddfbad169d1b', '00000000-0000-005f-0e70-5a72dba21858', 'open', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (2, 2, '2027-01-02 12:36:38.057668+00', 0, 0, 93, 93, '18ce4b0c-79a9-18e9-e9ef-ead02d178fbb', 'ebd58d63-df6b-23e6-0ab9-9d43261de211', '00000000-0000-005d-23cc-df548e5dcf54', 'open', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (3, 3, '2027-01-02 12:36:38.245922+00', 0, 0, 103, 103, '9be8a795-ff22-de44-9cbe-c5daf1dc3bb9', '03b548af-acb3-87e3-ca42-6437e65f5220', '00000000-0000-0067-34ac-83ee726f1825', 'open', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (4, 4, '2027-01-02 12:36:38.37706+00', 0, 0, 38, 38, 'b3632c70-e081-b0c1-b9dd-03160b684051', '076b2f35-d2fb-1cbe-40b4-0f8a1ff90d2b', '00000000-0000-0026-1297-fbf25ed62601', 'twins', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (5, 5, '2027-01-02 12:36:38.503411+00', 0, 0, 38, 38, '20fdcc76-6dc0-a73f-228e-2bc477f032d7', 'bb0732f6-a3ed-1aab-d542-3bb67f3beafb', '00000000-0000-0026-28da-1fa156c5dce8', 'twins', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (6, 6, '2027-01-02 12:36:38.630485+00', 0, 0, 48, 48, '076dd11e-085d-f597-1542-43f438aca82e', 'd6a39c1b-3953-87c2-9ddc-e310cfad1fb7', '00000000-0000-0030-9edd-3c8e635dae3b', 'twins', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (7, 7, '2027-01-02 12:36:38.723046+00', 0, 0, 46, 46, 'b8e4fd6a-8c71-4e7e-729f-08b74f7c0d40', 'f781999d-c322-592a-1683-ec85f6d47ccd', '00000000-0000-002e-55ba-15f865df4f75', 'twins', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (8, 8, '2027-01-02 12:36:38.826663+00', 0, 0, 56, 56, 'bcb0d827-2777-7ee9-5b37-7b813d64d25d', '96512abd-e91b-6e03-4513-dc335ddc7976', '00000000-0000-0038-6a7e-44180ce9396f', 'keyed', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (9, 9, '2027-01-02 12:36:38.93724+00', 0, 0, 56, 56, 'bbb25e28-c410-217d-d4f5-2db72141dd85', '825c2b9a-1d61-0d23-4515-ad0222b3528a', '00000000-0000-0038-d6a6-c46a7da8ffe9', 'keyed', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (10, 10, '2027-01-02 12:36:39.038392+00', 0, 0, 56, 56, '065879e3-aae8-108a-dc76-f2d8d50f845a', '95c70f60-4e8a-689f-b44b-52a3261ca974', '00000000-0000-0038-f063-e70dc1b76a83', 'keyed', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (11, 11, '2027-01-02 12:36:39.125803+00', 0, 0, 57, 57, '3888cddb-d1b0-eff7-bfb2-4fb81b808f89', 'b8a617ec-407d-0ad9-9984-5a16cfde3a25', '00000000-0000-0039-4827-c21e63462561', 'keyed', NULL, NULL, NULL);

INSERT INTO idocdb.format VALUES (2, false);

INSERT INTO idocdb.intake VALUES ('2027-01-02 12:36:37.937918+00', 'open', 3, 0, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-02 12:36:38.37706+00', 'twins', 4, 0, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-02 12:36:38.826663+00', 'keyed', 4, 0, 0);

INSERT INTO idocdb.mappings VALUES ('open', 1, 'name: open
document: /Open
namespace: urn:open
unqualified: true
elements: {Head: {extensible: true, elements: {Note: text, Total: decimal, Part: {table: parts, format: decimal}}}}
', 'name: open
document: /Open
namespace: urn:open
unqualified: true
unmapped: keep
elements:
  Head:
    extensible: true
    elements:
      Note: {column: note, format: text, invalid: reject}
      Total: {column: total, format: ''decimal(scale=0, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject}
      Part: {table: parts, column: part, format: ''decimal(scale=0, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject}
', '', '{document,parts}', '2027-01-02 12:36:37.756402+00', '[{"path": "Head/Note", "type": "text", "table_name": "document", "column_name": "note", "description": null, "parent_table": null}, {"path": "Head/Total", "type": "numeric", "table_name": "document", "column_name": "total", "description": null, "parent_table": null}, {"path": "Head/Part", "type": "numeric", "table_name": "parts", "column_name": "part", "description": null, "parent_table": "document"}]');
INSERT INTO idocdb.mappings VALUES ('twins', 1, 'name: twins
document: /Twins
namespace: [urn:v2, urn:v1]
namespaces: {v: urn:v2}
unqualified: true
elements: {F: {column: plain}, "v:F": {column: qualified, format: integer}}
', 'name: twins
document: /Twins
namespace: ["urn:v2", "urn:v1"]
unqualified: true
unmapped: keep
namespaces:
  v: urn:v2
elements:
  F: {column: plain, format: text, invalid: reject}
  v:F: {column: qualified, format: integer, invalid: reject}
', '', '{document}', '2027-01-02 12:36:37.791515+00', '[{"path": "F", "type": "text", "table_name": "document", "column_name": "plain", "description": null, "parent_table": null}, {"path": "v:F", "type": "bigint", "table_name": "document", "column_name": "qualified", "description": null, "parent_table": null}]');
INSERT INTO idocdb.mappings VALUES ('keyed', 1, '{name: keyed, document: /Keyed, extensible: true, key: [ID], elements: {ID: text, Total: decimal}}
', 'name: keyed
document: /Keyed
key: [ID]
unmapped: keep
extensible: true
elements:
  ID: {column: id, format: text, invalid: reject}
  Total: {column: total, format: ''decimal(scale=0, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject}
', '', '{document}', '2027-01-02 12:36:37.818465+00', '[{"path": "ID", "type": "text", "table_name": "document", "column_name": "id", "description": null, "parent_table": null}, {"path": "Total", "type": "numeric", "table_name": "document", "column_name": "total", "description": null, "parent_table": null}]');

INSERT INTO idocdb.messages VALUES (1, '3d8c3d64-491f-6564-ac44-09ef8434dc0d', '7073eb38-ea21-7f7e-d085-0f26a582cc75', 'in.xml', 180, '\x7b22666f726d223a22786d6c222c2273636f7065223a5b2220786d6c6e733d5c22687474703a2f2f736368656d61732e786d6c736f61702e6f72672f736f61702f656e76656c6f70652f5c22225d2c226465636c61726174696f6e73223a5b2220786d6c6e733a703d5c2275726e3a6f70656e5c22225d2c22707265666978223a2270227d', '\x00423c456e76656c6f706520786d6c6e733d22687474703a2f2f736368656d61732e786d6c736f61702e6f72672f736f61702f656e76656c6f70652f223e3c426f64793e01133c2f426f64793e3c2f456e76656c6f70653e0a', '2027-01-02 12:36:37.937918+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (2, 'a1ab13e3-1271-530f-6e16-00081f4bcbc7', 'eec64547-dfbc-e0a7-ff94-79e032a4dee7', 'in.xml', 178, '\x7b22666f726d223a22786d6c222c2273636f7065223a5b2220786d6c6e733d5c22687474703a2f2f736368656d61732e786d6c736f61702e6f72672f736f61702f656e76656c6f70652f5c22225d2c226465636c61726174696f6e73223a5b2220786d6c6e733a703d5c2275726e3a6f70656e5c22225d2c22707265666978223a2270227d', '\x00423c456e76656c6f706520786d6c6e733d22687474703a2f2f736368656d61732e786d6c736f61702e6f72672f736f61702f656e76656c6f70652f223e3c426f64793e01133c2f426f64793e3c2f456e76656c6f70653e0a', '2027-01-02 12:36:38.057668+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (3, '5cd94a44-0d6e-2905-0c7b-1f60a40e4de8', '5ce32c92-4e0f-c7fc-5d92-10212af788e1', 'in.xml', 104, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733a703d5c2275726e3a6f70656e5c22225d2c22707265666978223a2270227d', '\x01010a', '2027-01-02 12:36:38.245922+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (4, '87d9e402-bf28-7b5d-2a02-4dde739ffe49', 'ab87003b-d127-d406-3ec3-21571264719e', 'in.xml', 39, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733d5c2275726e3a76315c22225d7d', '\x01010a', '2027-01-02 12:36:38.37706+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (5, '8d51ca8d-b5f9-e7aa-64ee-8cb8c8b7724a', '1d67f2e5-3d1d-2177-009a-b475c278d0e3', 'in.xml', 39, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733d5c2275726e3a76325c22225d7d', '\x01010a', '2027-01-02 12:36:38.503411+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (6, 'bb57da24-4f3a-1a10-d64c-61a188860691', '68ae348a-5bf8-378c-b635-8a5ec435aa25', 'in.xml', 49, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733a613d5c2275726e3a76315c22225d2c22707265666978223a2261227d', '\x01010a', '2027-01-02 12:36:38.630485+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (7, 'bc14d72c-a623-de73-8082-bc65aee5b611', '8b40c2ce-5827-3859-cf23-e125d70a458d', 'in.xml', 47, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733d5c2275726e3a76315c22225d7d', '\x01010a', '2027-01-02 12:36:38.723046+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (8, '2e7677a5-c3ad-dcba-513b-88ac57b3c4f8', 'd69cfedf-e85a-4991-1e4f-9f37fb93f470', 'in.xml', 57, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733d5c2275726e3a6b5c22225d7d', '\x01010a', '2027-01-02 12:36:38.826663+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (9, '27e6f35a-01b9-63e2-d628-e0cc325c37c3', '02fa1df8-b7c7-dd7f-89bd-487cde2cee0a', 'in.xml', 57, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733d5c2275726e3a6b5c22225d7d', '\x01010a', '2027-01-02 12:36:38.93724+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (10, 'dce5bcdd-f463-1a29-ebbe-3a3b0e47c3d6', 'a57da4c0-ff59-cdea-3854-2f0cb264d62e', 'in.xml', 57, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733d5c2275726e3a6b5c22225d7d', '\x01010a', '2027-01-02 12:36:39.038392+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (11, '868f3adb-e135-5810-237b-8236de208012', 'c05f4e8d-e8d2-15a5-faa0-76301cee25a1', 'in.xml', 58, '\x7b22666f726d223a22786d6c222c226465636c61726174696f6e73223a5b2220786d6c6e733d5c2275726e3a6b5c22225d7d', '\x01010a', '2027-01-02 12:36:39.125803+00', 1, NULL, NULL, false);

INSERT INTO idocdb.originals VALUES (1, 0, '\xb401c43c456e76656c6f706520786d6c6e733d22687474703a2f2f736368656d61732e786d6c736f61702e6f72672f736f61702f650d303c2f223e3c426f64793e3c703a4f70656e09407c3a703d2275726e3a6f70656e223e3c486561643e3c546f74616c3e352e353c2f090b203c506172743e313c2f0508090e00321100002f0935002f0957083e3c2f0966282f456e76656c6f70653e0a');
INSERT INTO idocdb.originals VALUES (2, 0, '\xb201c43c456e76656c6f706520786d6c6e733d22687474703a2f2f736368656d61732e786d6c736f61702e6f72672f736f61702f650d303c2f223e3c426f64793e3c703a4f70656e0940743a703d2275726e3a6f70656e223e3c486561643e3c546f74616c3e373c2f0909203c506172743e313c2f0508090e00321100002f0933002f0955083e3c2f0964282f456e76656c6f70653e0a');
INSERT INTO idocdb.originals VALUES (3, 0, '\x68cc3c703a4f70656e20786d6c6e733a703d2275726e3a6f70656e223e3c486561643e3c546f74616c3e313c2f546f74616c3e3c783a05120d32007809001c78223e3130303c2f0d1d083e3c2f093d202f703a4f70656e3e0a');
INSERT INTO idocdb.originals VALUES (4, 0, '\x27983c5477696e7320786d6c6e733d2275726e3a7631223e3c463e313c2f463e3c2f5477696e733e0a');
INSERT INTO idocdb.originals VALUES (5, 0, '\x27983c5477696e7320786d6c6e733d2275726e3a7632223e3c463e323c2f463e3c2f5477696e733e0a');
INSERT INTO idocdb.originals VALUES (6, 0, '\x31c03c613a5477696e7320786d6c6e733a613d2275726e3a7631223e3c463e74686972643c2f463e3c2f613a5477696e733e0a');
INSERT INTO idocdb.originals VALUES (7, 0, '\x2fb83c5477696e7320786d6c6e733d2275726e3a7631223e3c463e6e6f206e756d6265723c2f463e3c2f5477696e733e0a');
INSERT INTO idocdb.originals VALUES (8, 0, '\x39e03c4b6579656420786d6c6e733d2275726e3a6b223e3c49443e313c2f49443e3c546f74616c3e31303c2f546f74616c3e3c2f4b657965643e0a');
INSERT INTO idocdb.originals VALUES (9, 0, '\x39e03c4b6579656420786d6c6e733d2275726e3a6b223e3c49443e323c2f49443e3c546f74616c3e32303c2f546f74616c3e3c2f4b657965643e0a');
INSERT INTO idocdb.originals VALUES (10, 0, '\x39e03c4b6579656420786d6c6e733d2275726e3a6b223e3c49443e323c2f49443e3c546f74616c3e32313c2f546f74616c3e3c2f4b657965643e0a');
INSERT INTO idocdb.originals VALUES (11, 0, '\x3ae43c4b6579656420786d6c6e733d2275726e3a6b223e3c49443e333c2f49443e3c546f74616c3e312c353c2f546f74616c3e3c2f4b657965643e0a');

INSERT INTO idocdb.totals VALUES ('{documents,open}', 3);
INSERT INTO idocdb.totals VALUES ('{documents,twins}', 4);
INSERT INTO idocdb.totals VALUES ('{messages}', 11);
INSERT INTO idocdb.totals VALUES ('{originals}', 812);
INSERT INTO idocdb.totals VALUES ('{documents,keyed}', 4);

INSERT INTO keyed.document VALUES (8, 0, 0, NULL, NULL, '\x0141000d0000033c49443e313c2f49443ec1140000033c546f74616c3e31303c2f546f74616c3e');
INSERT INTO keyed.document VALUES (9, 0, 0, NULL, NULL, '\x0141000d0000033c49443e323c2f49443ec1140000033c546f74616c3e32303c2f546f74616c3e');
INSERT INTO keyed.document VALUES (10, 0, 0, NULL, NULL, '\x0141000d0000033c49443e323c2f49443ec1140000033c546f74616c3e32313c2f546f74616c3e');
INSERT INTO keyed.document VALUES (11, 0, 0, NULL, NULL, '\x0141000d0000033c49443e333c2f49443ec1150000033c546f74616c3e312c353c2f546f74616c3e');

INSERT INTO open.document VALUES (1, 0, 0, NULL, NULL, '\x01410448656164150000033c546f74616c3e352e353c2f546f74616c3ec1110000033c506172743e313c2f506172743ec1110000033c506172743e323c2f506172743e');
INSERT INTO open.document VALUES (2, 0, 0, 'edited', NULL, '\x01410448656164130000033c546f74616c3e373c2f546f74616c3ec1110000033c506172743e313c2f506172743ec1110000033c506172743e323c2f506172743e');
INSERT INTO open.document VALUES (3, 0, 0, NULL, 1, '\x01410448656164290000033c783a546f74616c20786d6c6e733a783d2275726e3a78223e3130303c2f783a546f74616c3e');

INSERT INTO twins.document VALUES (4, 0, 0, '1', NULL, NULL);
INSERT INTO twins.document VALUES (5, 0, 0, NULL, 2, NULL);
INSERT INTO twins.document VALUES (6, 0, 0, 'third', NULL, NULL);
INSERT INTO twins.document VALUES (7, 0, 0, 'no number', NULL, NULL);

SELECT pg_catalog.setval('idocdb.changes_seq_seq', 11, true);

SELECT pg_catalog.setval('idocdb.document_ids', 11, true);

SELECT pg_catalog.setval('idocdb.message_ids', 11, true);

SELECT pg_catalog.setval('idocdb.outbox_id_seq', 1, false);

SELECT pg_catalog.setval('idocdb.rejects_id_seq', 1, false);

SELECT pg_catalog.setval('open.parts__seq_seq', 1000000000, false);

ALTER TABLE ONLY idocdb.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY idocdb.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (document, message);

ALTER TABLE ONLY idocdb.documents
    ADD CONSTRAINT documents_identity_key UNIQUE (identity);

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

ALTER TABLE ONLY idocdb.upgrades
    ADD CONSTRAINT upgrades_pkey PRIMARY KEY (mapping);

ALTER TABLE ONLY keyed.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY open.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY open.parts
    ADD CONSTRAINT parts_pkey PRIMARY KEY (_doc, _seq);

ALTER TABLE ONLY twins.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

CREATE INDEX copies_by_message ON idocdb.copies USING btree (message);

CREATE INDEX documents_by_content ON idocdb.documents USING btree (content, occurrence) WHERE (key IS NULL);

CREATE INDEX documents_by_mapping ON idocdb.documents USING btree (mapping, received_at, id);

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

CREATE INDEX _search_3843971dcfdee508 ON keyed.document USING btree ("left"(ltrim(btrim(id, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (id IS NOT NULL);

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

CREATE TRIGGER _feed_delete AFTER DELETE ON keyed.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION keyed._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON keyed.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION keyed._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON keyed.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION keyed._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON keyed.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION keyed._feed('deleted', 'stored');

CREATE TRIGGER _cascade_delete AFTER DELETE ON open.document REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION open._cascade('parts');

CREATE TRIGGER _cascade_truncate AFTER TRUNCATE ON open.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION open._cascade('parts');

CREATE TRIGGER _cascade_update AFTER UPDATE ON open.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND ((old._doc <> new._doc) OR (old._seq <> new._seq)))) EXECUTE FUNCTION open._cascade('parts');

CREATE TRIGGER _feed_delete AFTER DELETE ON open.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION open._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON open.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION open._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON open.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION open._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON open.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION open._feed('deleted', 'stored');

CREATE CONSTRAINT TRIGGER _require_parent AFTER INSERT OR UPDATE OF _doc, _seq, _parent ON open.parts DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION open._require_parent('document');

CREATE TRIGGER _feed_delete AFTER DELETE ON twins.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION twins._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON twins.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION twins._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON twins.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION twins._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON twins.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION twins._feed('deleted', 'stored');

ALTER TABLE ONLY idocdb.log_versions
    ADD CONSTRAINT log_versions_message_fkey FOREIGN KEY (message) REFERENCES idocdb.messages(id) ON DELETE CASCADE;

