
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

CREATE SCHEMA idocdb;

CREATE SCHEMA log;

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
            execute format('update %s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4', child)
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
            execute format('update %s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4', child)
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
    seller text,
    no text,
    total numeric,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE bill.document IS 'one row for each document';

COMMENT ON COLUMN bill.document.seller IS 'Seller';

COMMENT ON COLUMN bill.document.no IS 'No';

COMMENT ON COLUMN bill.document.total IS 'Total';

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

CREATE TABLE log.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    record text,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);

COMMENT ON TABLE log.document IS 'one row for each document';

COMMENT ON COLUMN log.document.record IS 'record';

INSERT INTO bill.document VALUES (16, 0, 0, 'A', '1', 99, NULL);

INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (1, 1, 'log', 'stored', '2027-01-02 10:54:36.478938+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (2, 2, 'log', 'stored', '2027-01-02 10:54:36.478938+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (3, 3, 'log', 'stored', '2027-01-02 10:54:36.478938+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (4, 5, 'log', 'stored', '2027-01-02 10:54:36.511171+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (5, 7, 'log', 'stored', '2027-01-02 10:54:36.551509+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (6, 8, 'log', 'stored', '2027-01-02 10:54:36.551509+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (7, 9, 'log', 'stored', '2027-01-02 10:54:36.551509+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (8, 10, 'log', 'stored', '2027-01-02 10:54:36.589562+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (9, 11, 'log', 'stored', '2027-01-02 10:54:36.589562+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (10, 12, 'log', 'stored', '2027-01-02 10:54:36.589562+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (11, 8, 'log', 'deleted', '2027-01-02 10:54:36.63765+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (12, 11, 'log', 'deleted', '2027-01-02 10:54:36.63765+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (13, 15, 'log', 'stored', '2027-01-02 10:54:36.678393+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (14, 16, 'bill', 'stored', '2027-01-02 10:54:36.723416+00');
INSERT INTO idocdb.changes OVERRIDING SYSTEM VALUE VALUES (15, 16, 'bill', 'replaced', '2027-01-02 10:54:36.76744+00');

INSERT INTO idocdb.changes_pruned VALUES (0);

INSERT INTO idocdb.copies VALUES (1, 2, 0);
INSERT INTO idocdb.copies VALUES (3, 2, 2);
INSERT INTO idocdb.copies VALUES (10, 5, 0);
INSERT INTO idocdb.copies VALUES (12, 5, 1);
INSERT INTO idocdb.copies VALUES (16, 6, 0);

INSERT INTO idocdb.documents VALUES (1, 1, '2027-01-02 10:54:36.473524+00', 0, 0, 11, 11, '174f3ddf-39cd-1bc9-d5c1-238bb48ecb18', '1f7d141a-1628-baea-8caa-e2b24705cc72', '00000000-0000-000b-2a91-c3343f6feec7', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (2, 1, '2027-01-02 10:54:36.473524+00', 1, 0, 13, 13, 'b7873f1e-f2d0-3318-b781-090fe03cf3a0', 'bf4ef772-16db-ea55-73f6-3f912a291694', '00000000-0000-000d-fb98-038595137204', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (3, 1, '2027-01-02 10:54:36.473524+00', 2, 0, 11, 11, 'e0871437-91e5-2590-c41c-8855116de676', '47dc5a99-8c08-878c-d00a-eec83da390eb', '00000000-0000-000b-c84d-227224137f46', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (5, 2, '2027-01-02 10:54:36.503868+00', 1, 0, 13, 13, 'a228273f-aecc-17d4-8d72-529bb77dfac2', '1a90a047-a834-f489-593f-354d11403236', '00000000-0000-000d-0cbe-f36c1a47ac15', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (7, 3, '2027-01-02 10:54:36.541648+00', 0, 0, 12, 12, '3b8c2e1d-7f69-4d3b-fe76-4f9f0c4c6d4c', '320b66e8-5c35-3027-63c6-7b94e9c3b8d9', '00000000-0000-000c-719e-e172ec7184f8', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (9, 3, '2027-01-02 10:54:36.541648+00', 2, 0, 10, 10, 'bb110c0f-6883-e5da-ed7a-a1a9cfa63ba4', '6955d93a-4dd6-5ede-7472-6d497835e494', '00000000-0000-000a-6fa3-ab56d87c9826', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (12, 4, '2027-01-02 10:54:36.583769+00', 2, 0, 10, 10, 'deb60aa2-95c6-6466-55c0-abec7547abc8', 'ca73c2f8-0d47-2a69-b251-812de889c865', '00000000-0000-000a-1934-d0cbd15a678d', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (10, 4, '2027-01-02 10:54:36.583769+00', 0, 0, 12, 12, 'fc93aeff-ce3c-a82b-81d2-0c840f5c4ed2', '0f034575-62a1-d8d4-e710-104e575e0737', '00000000-0000-000c-1e3c-dc67758a60b1', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (15, 5, '2027-01-02 10:54:36.672552+00', 2, 0, 11, 11, '309531a6-24bc-97be-dde9-5722fcc4b4b6', '43502192-d192-65ea-d489-24e4ec550162', '00000000-0000-000b-e89d-0b470fe68240', 'log', NULL, NULL, NULL);
INSERT INTO idocdb.documents VALUES (16, 7, '2027-01-02 10:54:36.758756+00', 0, 0, 58, 58, '2cbb6573-d290-d9c9-f23e-5c2dbaad2828', '8247ff92-16a2-f3e5-2ad5-1d5cf60dd4e7', '00000000-0000-003a-df9e-ce0de740f602', 'bill', 'A/1', '1', NULL);

INSERT INTO idocdb.format VALUES (2, false);

INSERT INTO idocdb.intake VALUES ('2027-01-02 10:54:36.473524+00', 'log', 11, 4, 0);
INSERT INTO idocdb.intake VALUES ('2027-01-02 10:54:36.715034+00', 'bill', 2, 0, 1);

INSERT INTO idocdb.mappings VALUES ('log', 1, '{name: log, records: ''^\d\d:\d\d ''}
', 'name: log
records: ''^\d\d:\d\d ''
unmapped: keep
', '', '{document}', '2027-01-02 10:54:36.434468+00', '[{"path": "record", "type": "text", "table_name": "document", "column_name": "record", "description": null, "parent_table": null}]');
INSERT INTO idocdb.mappings VALUES ('bill', 1, '{name: bill, document: /Bill, key: [No], elements: {Seller: text, No: text, Total: decimal}}
', 'name: bill
document: /Bill
key: [No]
unmapped: keep
elements:
  Seller: {column: seller, format: text, invalid: reject}
  No: {column: no, format: text, invalid: reject}
  Total: {column: total, format: ''decimal(scale=0, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject}
', '', '{document}', '2027-01-02 10:54:36.441899+00', '[{"path": "Seller", "type": "text", "table_name": "document", "column_name": "seller", "description": null, "parent_table": null}, {"path": "No", "type": "text", "table_name": "document", "column_name": "no", "description": null, "parent_table": null}, {"path": "Total", "type": "numeric", "table_name": "document", "column_name": "total", "description": null, "parent_table": null}]');
INSERT INTO idocdb.mappings VALUES ('log', 2, '{name: log, records: ''^\d\d:\d''}
', 'name: log
records: ^\d\d:\d
unmapped: keep
', '', '{document}', '2027-01-02 10:54:36.818288+00', '[{"path": "record", "type": "text", "table_name": "document", "column_name": "record", "description": null, "parent_table": null}]');
INSERT INTO idocdb.mappings VALUES ('bill', 2, '{name: bill, document: /Bill, key: [Seller, No], elements: {Seller: text, No: text, Total: decimal}}
', 'name: bill
document: /Bill
key: [Seller, No]
unmapped: keep
elements:
  Seller: {column: seller, format: text, invalid: reject}
  No: {column: no, format: text, invalid: reject}
  Total: {column: total, format: ''decimal(scale=0, sign="leading", width=0, pad=" ", point=".", group="")'', invalid: reject}
', '', '{document}', '2027-01-02 10:54:36.826819+00', '[{"path": "Seller", "type": "text", "table_name": "document", "column_name": "seller", "description": null, "parent_table": null}, {"path": "No", "type": "text", "table_name": "document", "column_name": "no", "description": null, "parent_table": null}, {"path": "Total", "type": "numeric", "table_name": "document", "column_name": "total", "description": null, "parent_table": null}]');

INSERT INTO idocdb.messages VALUES (1, 'deeba634-0e16-f584-adf3-926539b61f77', '300f1067-c9d5-df92-1f9f-ce0d18e53acf', 'one.log', 35, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c6e227d', '\x', '2027-01-02 10:54:36.473524+00', 3, '1f7d141a-1628-baea-8caa-e2b24705cc72', '0f867c80-d77b-0eb0-9361-aa23eee94bba', false);
INSERT INTO idocdb.messages VALUES (2, '71b86064-a93c-e01e-ea03-5a30291b2b1f', '7d8ae6d3-5555-a26c-e0ec-64cd05c831c3', 'two.log', 35, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c6e227d', '\x', '2027-01-02 10:54:36.503868+00', 3, '1f7d141a-1628-baea-8caa-e2b24705cc72', '0f867c80-d77b-0eb0-9361-aa23eee94bba', false);
INSERT INTO idocdb.messages VALUES (3, 'd77a3204-921b-b84b-6123-1edcbba65548', 'c8ae71cb-85d8-c2cc-6114-1a9b9367fa82', 'deleted.log', 35, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c6e227d', '\x', '2027-01-02 10:54:36.541648+00', 3, '320b66e8-5c35-3027-63c6-7b94e9c3b8d9', '0a924a24-2fba-8147-4553-805a8e6505df', true);
INSERT INTO idocdb.messages VALUES (4, 'e27626ba-dc27-d79e-af05-aff34a7bcc9d', '86a208f7-a1c7-5db8-5c18-07c6e41e7c29', 'erased.log', 35, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c6e227d', '\x', '2027-01-02 10:54:36.583769+00', 3, '0f034575-62a1-d8d4-e710-104e575e0737', '695405b8-764c-318a-cc9a-5df633aae64e', true);
INSERT INTO idocdb.messages VALUES (5, '7e45a396-507a-5a08-bc8e-d26537176fd4', '8fe6ae5e-996b-8df7-4196-ed07510d30d0', 'erased.log', 33, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c6e227d', '\x', '2027-01-02 10:54:36.672552+00', 3, '0f034575-62a1-d8d4-e710-104e575e0737', '695405b8-764c-318a-cc9a-5df633aae64e', false);
INSERT INTO idocdb.messages VALUES (6, 'de8aa8af-f013-cf51-3701-a6294dc7d3e0', 'f614075f-8381-e8e9-195f-8aefd6331a63', 'v1.xml', 58, '\x7b22666f726d223a22786d6c227d', '\x', '2027-01-02 10:54:36.715034+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (7, '15249400-3fbb-6465-eb8a-8c3791b8bb0b', 'd5d193bf-1209-da6b-c6f4-0775b9dab452', 'v2.xml', 58, '\x7b22666f726d223a22786d6c227d', '\x', '2027-01-02 10:54:36.758756+00', 1, NULL, NULL, false);
INSERT INTO idocdb.messages VALUES (8, '50d909d3-143d-1374-38e1-9ac0e1be9f7d', '4426e0e7-de2f-cca5-573d-1c1a18558f71', 'v3.xml', 58, '\x7b22666f726d223a22786d6c227d', '\x', '2027-01-02 10:54:36.788237+00', 1, NULL, NULL, false);

INSERT INTO idocdb.originals VALUES (1, 0, '\x238830303a3030206f70656e0a30383a313120686f737420310a30383a3135206661696c0a');
INSERT INTO idocdb.originals VALUES (2, 0, '\x238830303a3030206f70656e0a30383a313220686f737420320a30383a3135206661696c0a');
INSERT INTO idocdb.originals VALUES (5, 0, '\x218031303a30302073746172740a31303a303220656e640a31303a3033206d6f72650a');
INSERT INTO idocdb.originals VALUES (6, 0, '\x3ae43c42696c6c3e3c53656c6c65723e413c2f53656c6c65723e3c4e6f3e313c2f4e6f3e3c546f74616c3e35343c2f546f74616c3e3c2f42696c6c3e');
INSERT INTO idocdb.originals VALUES (7, 0, '\x3ae43c42696c6c3e3c53656c6c65723e413c2f53656c6c65723e3c4e6f3e313c2f4e6f3e3c546f74616c3e39393c2f546f74616c3e3c2f42696c6c3e');
INSERT INTO idocdb.originals VALUES (8, 0, '\x3ae43c42696c6c3e3c53656c6c65723e413c2f53656c6c65723e3c4e6f3e313c2f4e6f3e3c546f74616c3e37373c2f546f74616c3e3c2f42696c6c3e');

INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (1, 8, 0, 0, 'b45bea23-8590-5be5-3e35-5d42b9b54c66', 'bill', '', 'conflict', 'v3.xml', 1, 'No', '1', 'document 16 has the same key but different content', 1, '\x3c42696c6c3e3c53656c6c65723e413c2f53656c6c65723e3c4e6f3e313c2f4e6f3e3c546f74616c3e37373c2f546f74616c3e3c2f42696c6c3e', '', '2027-01-02 10:54:36.788237+00', 'replace', 'A/1', '{"1": ["No", "1"]}');

INSERT INTO idocdb.totals VALUES ('{documents,log}', 9);
INSERT INTO idocdb.totals VALUES ('{documents,bill}', 1);
INSERT INTO idocdb.totals VALUES ('{messages}', 8);
INSERT INTO idocdb.totals VALUES ('{originals}', 289);
INSERT INTO idocdb.totals VALUES ('{rejects,bill,"",conflict,No}', 1);

INSERT INTO log.document VALUES (1, 0, 0, '00:00 open
', NULL);
INSERT INTO log.document VALUES (2, 0, 0, '08:11 host 1
', NULL);
INSERT INTO log.document VALUES (3, 0, 0, '08:15 fail
', NULL);
INSERT INTO log.document VALUES (5, 0, 0, '08:12 host 2
', NULL);
INSERT INTO log.document VALUES (7, 0, 0, '09:00 start
', NULL);
INSERT INTO log.document VALUES (9, 0, 0, '09:02 end
', NULL);
INSERT INTO log.document VALUES (10, 0, 0, '10:00 start
', NULL);
INSERT INTO log.document VALUES (12, 0, 0, '10:02 end
', NULL);
INSERT INTO log.document VALUES (15, 0, 0, '10:03 more
', NULL);

SELECT pg_catalog.setval('idocdb.changes_seq_seq', 15, true);

SELECT pg_catalog.setval('idocdb.document_ids', 18, true);

SELECT pg_catalog.setval('idocdb.message_ids', 8, true);

SELECT pg_catalog.setval('idocdb.outbox_id_seq', 1, false);

SELECT pg_catalog.setval('idocdb.rejects_id_seq', 1, true);

ALTER TABLE ONLY bill.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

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

ALTER TABLE ONLY log.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);

CREATE INDEX _search_1ea442a134b2a184 ON bill.document USING btree ("left"(ltrim(btrim(no, ' 	
'::text), '0'::text), 100) COLLATE "C") WHERE (no IS NOT NULL);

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

CREATE TRIGGER _feed_delete AFTER DELETE ON bill.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON bill.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON bill.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION bill._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON bill.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION bill._feed('deleted', 'stored');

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

CREATE TRIGGER _feed_delete AFTER DELETE ON log.document REFERENCING OLD TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION log._feed('deleted');

CREATE TRIGGER _feed_insert AFTER INSERT ON log.document REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION log._feed('stored');

CREATE TRIGGER _feed_truncate BEFORE TRUNCATE ON log.document FOR EACH STATEMENT WHEN ((NOT idocdb.is_loading())) EXECUTE FUNCTION log._feed('deleted');

CREATE TRIGGER _feed_update AFTER UPDATE OF _doc ON log.document FOR EACH ROW WHEN (((NOT idocdb.is_loading()) AND (old._doc <> new._doc))) EXECUTE FUNCTION log._feed('deleted', 'stored');

ALTER TABLE ONLY idocdb.log_versions
    ADD CONSTRAINT log_versions_message_fkey FOREIGN KEY (message) REFERENCES idocdb.messages(id) ON DELETE CASCADE;

