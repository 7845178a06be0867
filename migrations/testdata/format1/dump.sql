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


CREATE SCHEMA log;


CREATE SCHEMA note;


CREATE SCHEMA stock;


CREATE FUNCTION idocdb.copy_document(id bigint) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
declare
    source idocdb.documents;
    new_id bigint;
    new_message bigint;
    statement text;
    copied boolean;
begin
    select * into source from idocdb.documents d where d.id = copy_document.id;
    if found then
        -- As a load does, wait for a change of the mapping.
        perform pg_advisory_xact_lock_shared(hashtext('idocdb'), hashtext(source.mapping));
        -- The residues are relative to the message's style, so the copy gets a message like it.
        insert into idocdb.messages (name, size, style, envelope)
        select m.name, 0, m.style, m.envelope from idocdb.messages m where m.id = source.message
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
        execute statement into copied using source.id, new_id;
    end if;
    if copied is not true then
        raise exception 'there is no document %', copy_document.id;
    end if;
    return new_id;
end $_$;


COMMENT ON FUNCTION idocdb.copy_document(id bigint) IS 'Copies a document with all its rows, and returns the _doc of the copy.';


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


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE idocdb.copies (
    document bigint NOT NULL,
    message bigint NOT NULL
);


COMMENT ON TABLE idocdb.copies IS 'Other messages that held a document: as a duplicate, or in a version that was replaced.';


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
    number text COLLATE pg_catalog."C"
);


COMMENT ON TABLE idocdb.documents IS 'Where each document came from. id is _doc in the mapped tables. One written in SQL has no identity or digest.';


COMMENT ON COLUMN idocdb.documents.weight IS 'The size less most of the padding. It decides how many are read at once.';


COMMENT ON COLUMN idocdb.documents.number IS 'The last part of the key without leading zeros, for searching.';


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


COMMENT ON TABLE idocdb.intake IS 'How many documents each commit received. mapping is empty where none claimed them.';


CREATE TABLE idocdb.mappings (
    name text NOT NULL,
    version integer NOT NULL,
    source text NOT NULL,
    canonical text NOT NULL,
    idoc_type text NOT NULL,
    tables text[] NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);


COMMENT ON TABLE idocdb.mappings IS 'Every version of every mapping; the highest is current. canonical has all defaults spelled out.';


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
    received_at timestamp with time zone DEFAULT now() NOT NULL
);


COMMENT ON TABLE idocdb.messages IS 'A file or request body, less its documents. One that was rejected whole has no style.';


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
    body bytea NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'sent'::text, 'failed'::text, 'unknown'::text])))
);


COMMENT ON TABLE idocdb.outbox IS 'The bytes that were, or are to be, dispatched. An entry is unknown from just before it is sent until the answer is recorded.';


ALTER TABLE idocdb.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME idocdb.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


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
    rejected_at timestamp with time zone DEFAULT now() NOT NULL
);


COMMENT ON TABLE idocdb.rejects IS 'Rejected documents, in UTF-8. Position -1 is a message rejected whole, whose bytes are in originals.';


ALTER TABLE idocdb.rejects ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME idocdb.rejects_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE log.document (
    _doc bigint DEFAULT nextval('idocdb.document_ids'::regclass) NOT NULL,
    _seq integer DEFAULT 0 NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    record text,
    day date,
    _residue bytea,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);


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
    initial text,
    _residue bytea,
    zip text,
    CONSTRAINT document__seq_check CHECK ((_seq = 0))
);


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
 SELECT parent._doc,
    parent._seq,
    q1.no AS a_no,
    q1.price AS a_price,
    q1.unit AS a_unit
   FROM (note.document parent
     LEFT JOIN LATERAL ( SELECT DISTINCT ON (item._doc) item._doc,
            item.no,
            item.price,
            item.unit
           FROM note.item
          WHERE ((item._doc = parent._doc) AND (item._parent = parent._seq) AND (item.role = 'A'::text))
          ORDER BY item._doc, item._seq) q1 USING (_doc));


CREATE TABLE note.tag (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    tag text,
    _residue bytea
);


ALTER TABLE note.tag ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME note.tag__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);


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


CREATE TABLE stock.z1item (
    _doc bigint NOT NULL,
    _seq integer NOT NULL,
    _parent integer DEFAULT 0 NOT NULL,
    posex bigint,
    ktext text,
    _residue bytea
);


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


ALTER TABLE stock.z1lot ALTER COLUMN _seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME stock.z1lot__seq_seq
    START WITH 1000000000
    INCREMENT BY 1
    MINVALUE 1000000000
    NO MAXVALUE
    CACHE 1
    CYCLE
);


INSERT INTO idocdb.copies VALUES (3, 6);


INSERT INTO idocdb.documents VALUES (7, 3, '2026-12-31 07:54:30.999731+00', 0, 0, 210, 210, '04d864a5-a690-c770-5839-61401434fcf5', 'a3ae0ced-80e3-9809-c58d-778aeaf9f96f', '00000000-0000-00d2-02fa-c86b259e7a5e', 'note', '7', '7');
INSERT INTO idocdb.documents VALUES (12, 10, '2026-12-31 07:54:30.999731+00', 0, 0, 266, 266, '0ec5459d-9954-cfc0-1d3d-41f5d952dc96', '8cc6104a-0630-85a8-e960-150b548a2b8e', '00000000-0000-010a-3e28-3e8ff30157b3', 'stock', '0000000000000001', '1');
INSERT INTO idocdb.documents VALUES (20, 14, '2026-12-31 07:54:30.999731+00', 3, 0, 18, 18, '13e3f332-677d-ceaf-3cd3-56e8850c0273', 'd0d872c5-04d8-e330-9076-3ac329cf5857', '00000000-0000-0012-5902-4504c58b0007', 'log', NULL, NULL);
INSERT INTO idocdb.documents VALUES (18, 14, '2026-12-31 07:54:30.999731+00', 1, 0, 18, 18, '2a08614b-e8a0-9cd1-c5b9-5393aa7f35d0', 'd42f9803-0aef-d286-9420-a933fcccd4c7', '00000000-0000-0012-2347-d6bf1aea5416', 'log', NULL, NULL);
INSERT INTO idocdb.documents VALUES (9, 5, '2026-12-31 07:54:30.999731+00', 0, 0, 54, 54, '5246abff-e70b-f5cc-634e-d5fae26980e3', '01c1f6a9-977e-91ee-2390-f39981cb890a', '00000000-0000-0036-d819-2560e2a34b0d', 'note', NULL, NULL);
INSERT INTO idocdb.documents VALUES (6, 2, '2026-12-31 07:54:30.999731+00', 2, 0, 26, 26, '669c141a-d1b5-99d7-5db0-dcd44513efb9', 'e344e468-83de-6238-9f19-8dec78137f74', '00000000-0000-001a-8bda-eec22e6f0b49', 'note', '6', '6');
INSERT INTO idocdb.documents VALUES (8, 4, '2026-12-31 07:54:30.999731+00', 0, 0, 104, 104, '7bc17b74-1343-8597-7a28-c2f77500fa9d', '48a02fc7-241d-7e2f-586a-f1d0dc84a737', '00000000-0000-0068-3067-c65914d59b5f', 'note', '8', '8');
INSERT INTO idocdb.documents VALUES (2, 1, '2026-12-31 07:54:30.999731+00', 1, 0, 432, 432, '7f235a8c-b3e5-ea8c-4377-73f3e526fb3b', '26c96e71-6c9a-fad9-0dc1-d52f1eda869a', '00000000-0000-01b0-ad1a-e3eabb78621a', 'note', '2', '2');
INSERT INTO idocdb.documents VALUES (5, 2, '2026-12-31 07:54:30.999731+00', 1, 0, 468, 468, '8dd0f41b-d428-2f75-38bc-527457fbfed1', 'c878384c-1692-1565-7a1f-617bab587104', '00000000-0000-01d2-d069-f90b3fcb4159', 'note', '005', '5');
INSERT INTO idocdb.documents VALUES (10, 5, '2026-12-31 07:54:30.999731+00', 1, 1, 54, 54, '93f15dc1-9a12-a2e6-4e02-405a2f309aa7', '01c1f6a9-977e-91ee-2390-f39981cb890a', '00000000-0000-0036-d819-2560e2a34b0d', 'note', NULL, NULL);
INSERT INTO idocdb.documents VALUES (17, 14, '2026-12-31 07:54:30.999731+00', 0, 0, 33, 33, '9ca6de42-ea5b-6f34-f9da-ade3f011f369', 'eee7bd95-bf65-ff29-56a6-345fe4559d70', '00000000-0000-0021-225d-cef0318b76be', 'log', NULL, NULL);
INSERT INTO idocdb.documents VALUES (13, 10, '2026-12-31 07:54:30.999731+00', 1, 0, 438, 416, '9ec2969c-6e4f-1369-eaaa-9f6a5f05188b', '1f42ef9e-f549-3bd7-dea3-80ae12c602db', '00000000-0000-01b6-0cfc-7fccd1615985', 'stock', '0000000000000002', '2');
INSERT INTO idocdb.documents VALUES (4, 2, '2026-12-31 07:54:30.999731+00', 0, 0, 119, 119, 'b0c557bb-04ba-7506-f366-91d165a1fdd6', '4c789432-b8e0-fe4a-4225-7002863a6d34', '00000000-0000-0077-191c-48494d1d6d7a', 'note', '4', '4');
INSERT INTO idocdb.documents VALUES (1, 1, '2026-12-31 07:54:30.999731+00', 0, 0, 409, 409, 'bcbf0e2d-0cd3-ad1d-9d6b-18fc7ef51c10', '3c960c49-dd3e-22db-138c-5c2833b6891f', '00000000-0000-0199-394f-65eb041acb8e', 'note', '1', '1');
INSERT INTO idocdb.documents VALUES (11, 7, '2026-12-31 07:54:30.999731+00', 1, 0, 410, 410, 'c6204eaa-ad8d-abbb-3556-0efe422d9345', '65d84b78-825d-cb46-3ab7-b16aa4db4ea2', '00000000-0000-019a-105a-3467d72480b6', 'note', '10', '10');
INSERT INTO idocdb.documents VALUES (3, 1, '2026-12-31 07:54:30.999731+00', 2, 0, 409, 409, 'ca7d4469-212e-396a-177e-ff054a3a34f6', '4b79f183-fb2c-25ae-33e4-0eea09628c1b', '00000000-0000-0199-299e-d8338f131ee8', 'note', '3', '3');
INSERT INTO idocdb.documents VALUES (19, 14, '2026-12-31 07:54:30.999731+00', 2, 1, 18, 18, 'dc15cf49-0ad9-1709-c483-eff6f15ef17d', 'd42f9803-0aef-d286-9420-a933fcccd4c7', '00000000-0000-0012-2347-d6bf1aea5416', 'log', NULL, NULL);
INSERT INTO idocdb.documents VALUES (15, 12, '2026-12-31 07:54:30.999731+00', 0, 0, 762, 332, 'e961c254-1585-77b7-9ad1-ae0a449fb00e', 'c3bcea78-d3e8-e9f6-1c88-f3313e127147', '00000000-0000-02fa-6099-3b6ff0f673e8', 'stock', '0000000000000004', '4');
INSERT INTO idocdb.documents VALUES (16, 13, '2026-12-31 07:54:30.999731+00', 0, 0, 139, 139, 'f411a046-ae33-1026-7376-81500b81a6fb', 'd8cd9111-5c71-252d-7b15-c5f58036b95d', '00000000-0000-008b-f6d6-37d38fb960a3', 'stock', '0000000000000005', '5');
INSERT INTO idocdb.documents VALUES (14, 11, '2026-12-31 07:54:30.999731+00', 0, 0, 3714, 694, 'ff0bca9d-d306-589b-4749-a359d36af5e1', '91a9b1b3-e04d-6433-cce6-17be5a32854f', '00000000-0000-0e82-ed15-c84d07266c7b', 'stock', '0000000000000003', '3');


INSERT INTO idocdb.format VALUES (1, false);


INSERT INTO idocdb.intake VALUES ('2026-12-31 07:54:30.999731+00', 'log', 4, 0, 0);
INSERT INTO idocdb.intake VALUES ('2026-12-31 07:54:30.999731+00', 'note', 11, 1, 2);
INSERT INTO idocdb.intake VALUES ('2026-12-31 07:54:30.999731+00', '', 0, 0, 2);
INSERT INTO idocdb.intake VALUES ('2026-12-31 07:54:30.999731+00', 'stock', 5, 0, 0);


INSERT INTO idocdb.mappings VALUES ('log', 1, 'name: log
records: ''^\d{4}-''
derive:
  day: record | cut(0, 10) | date(layout="iso")
', 'name: log
records: ^\d{4}-
unmapped: keep
derive:
  day: record | cut(from=0, to=10) | date(layout="iso")
', '', '{document}', '2026-12-31 07:54:30.985942+00');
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
', '', '{document,item,tag}', '2026-12-31 07:54:30.985942+00');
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
', 'ZSTOCK01', '{document,z1item,z1lot}', '2026-12-31 07:54:30.985942+00');
INSERT INTO idocdb.mappings VALUES ('note', 2, 'name: note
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
', '', '{document,item,tag}', '2026-12-31 07:54:31.012794+00');


INSERT INTO idocdb.messages VALUES (8, '0bd3d94a-14bb-0ea0-bc12-aaabb95126cf', '0bd3d94a-14bb-0ea0-bc12-aaabb95126cf', 'testdata/format1/inputs/08-unclaimed.xml', 32, NULL, NULL, '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (7, '35fc1633-54a3-2055-a5ea-745d86d43fa3', 'ad159872-e107-a2e7-e6bd-e37951488aec', 'testdata/format1/inputs/07-rejected.xml', 1236, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x00073c6e6f7465733e030a0a3c2f6e6f7465733e0a', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (12, '4fa79107-1f6c-55ed-4e03-9c5bdf237255', 'f1cba560-eeb4-d95a-0d64-fc4e28b52f2d', 'testdata/format1/inputs/12-fields.txt', 762, '\x7b22666f726d223a22666c6174222c226e65776c696e65223a225c725c6e222c22636f6e74726f6c5f6c656e677468223a3532342c227365676d656e7473223a5b7b226e616d65223a225a324954454d303031222c226c656e677468223a37392c226c6576656c223a223032222c22696e5f63686172616374657273223a747275657d2c7b226e616d65223a225a324c4f54303030222c226c656e677468223a37312c226c6576656c223a223033227d5d2c2270616464696e67223a226669656c6473227d', '\x', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (6, '639b78ff-c00d-ab49-53d0-5a9703ceba28', '1eb67d27-0240-51ed-b362-d8125dbdae92', 'testdata/format1/inputs/06-duplicate.xml', 323, '\x7b22666f726d223a22786d6c222c22696e64656e7473223a5b225c6e225d7d', '\x01010a', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (13, '8dc5d809-857f-b0bd-2a41-0a6169c0f910', 'b0292cf8-14d0-8f36-86a0-5c5a13304afe', 'testdata/format1/inputs/13-stock.xml', 160, '\x7b22666f726d223a22786d6c227d', '\x000a3c5a53544f434b30313e010b3c2f5a53544f434b30313e', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (5, '95c67010-e7bb-b1fe-4f41-f1f8d6ee739a', '1ef815c3-6636-857e-ff8b-6c1a394b36d5', 'testdata/format1/inputs/05-keyless.xml', 123, '\x7b22666f726d223a22786d6c227d', '\x00073c6e6f7465733e02083c2f6e6f7465733e', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (2, 'c362d257-5fb0-d220-d1bc-674b7b5828b7', '18b15a6b-0499-d6ee-383f-1a7100a9dd6b', 'testdata/format1/inputs/02-irregular.xml', 630, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d2c226465636c61726174696f6e73223a5b2220786d6c6e733a783d5c2275726e3a6578616d706c653a65787472615c22225d7d', '\x00073c6e6f7465733e030a0a3c2f6e6f7465733e0a', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (11, 'c6b2bf55-f0b7-493d-61d8-b6b16d05b262', 'e1c413fb-6494-b2af-229d-e9ef14051e0b', 'testdata/format1/inputs/11-unbroken.txt', 3714, '\x7b22666f726d223a22666c6174222c22636f6e74726f6c5f6c656e677468223a3532342c227365676d656e7473223a5b7b226e616d65223a225a324954454d303031222c226c656e677468223a313036332c226c6576656c223a223032222c22696e5f63686172616374657273223a747275657d2c7b226e616d65223a225a324c4f54303030222c226c656e677468223a313036332c226c6576656c223a223033227d5d2c2270616464696e67223a227265636f7264222c226e6f5f696473223a747275652c226e6f5f6e756d62657273223a747275652c226e6f5f706172656e7473223a747275657d', '\x', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (4, 'cd1139d8-30c2-0480-e81a-70e265ec0049', '057e867f-0c86-4934-4b84-17763658d660', 'testdata/format1/inputs/04-utf16.xml', 198, '\x7b22666f726d223a22786d6c222c22656e636f64696e67223a225554462d31364c45222c22656d707479223a225c75303033655c75303033632f5c7530303365227d', '\x0003efbbbf', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (1, 'ce5fba5a-bde3-4447-b6df-6b09a6624089', '3dceaf4f-ecf7-ed02-f210-9e023f4deee0', 'testdata/format1/inputs/01-regular.xml', 1325, '\x7b22666f726d223a22786d6c222c226c656164223a225c6e2020222c22696e64656e7473223a5b225c6e2020222c225c6e20202020225d7d', '\x002e3c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c6e6f7465733e01130a20203c212d2d206265747765656e202d2d3e030a0a3c2f6e6f7465733e0a', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (14, 'd0a6cc79-abee-fb6e-2dd5-efacbe38cc65', '1f133b42-ca43-a635-4c33-4a41ffccc3a9', 'testdata/format1/inputs/14-events.log', 92, '\x7b22666f726d223a2274657874222c226e65776c696e65223a225c725c6e227d', '\x0005efbbbf0d0a', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (10, 'd2db50d1-53bc-72e0-118b-aaaf815994d3', '89275638-0cf8-c655-8b89-0ca9da2433be', 'testdata/format1/inputs/10-trimmed.txt', 704, '\x7b22666f726d223a22666c6174222c226e65776c696e65223a225c6e222c22636f6e74726f6c5f6c656e677468223a34372c227365676d656e7473223a5b7b226e616d65223a225a324954454d303031222c226c656e677468223a37332c226c6576656c223a223032227d2c7b226e616d65223a225a324c4f54303030222c226c656e677468223a39302c226c6576656c223a223033227d2c7b226e616d65223a225a324f54484552222c226c656e677468223a37302c226c6576656c223a223033227d2c7b226e616d65223a225a314954454d222c226c656e677468223a38352c226c6576656c223a223035227d5d2c2270616464696e67223a226669656c6473227d', '\x', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (9, 'de27ccdc-4e01-fd0c-0435-52d1a5242811', 'de27ccdc-4e01-fd0c-0435-52d1a5242811', 'testdata/format1/inputs/09-broken.xml', 17, NULL, NULL, '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.messages VALUES (3, 'e613e82c-903f-28c0-9d79-ee9babdf417d', '4a69f988-57a0-9cbe-bf25-f73ea27966ad', 'testdata/format1/inputs/03-latin1.xml', 324, '\x7b22666f726d223a22786d6c222c22656e636f64696e67223a2249534f2d383835392d31222c226c656164223a225c725c6e222c22696e64656e7473223a5b225c725c6e222c225c725c6e5c74225d2c22656d707479223a22202f5c7530303365222c2261706f7374726f70686573223a747275652c2265736361706573223a7b225c22223a225c753030323671756f743b222c225c7530303236223a225c75303032362333383b222c2227223a225c753030323661706f733b222c225c7530303365223a225c7530303365227d2c2273636f7065223a5b2220786d6c6e733a733d2775726e3a6578616d706c653a736f617027225d2c226465636c61726174696f6e73223a5b2220786d6c6e733a6e3d2775726e3a6578616d706c653a6e6f746527225d2c22707265666978223a226e222c227175616c6966696564223a747275657d', '\x005c3c3f786d6c2076657273696f6e3d27312e302720656e636f64696e673d2749534f2d383835392d31273f3e0d0a3c733a456e76656c6f706520786d6c6e733a733d2775726e3a6578616d706c653a736f6170273e3c733a426f64793e01180d0a3c2f733a426f64793e3c2f733a456e76656c6f70653e', '2026-12-31 07:54:30.999731+00');


INSERT INTO idocdb.originals VALUES (1, 0, '\xad0ac03c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c6e6f7465733e0a2020050a1d312822206c616e673d22646522011f2820203c69643e313c2f69640d0f346461793e32303236303330323c2f010e092734636c6f636b3e3234303030303c2f090e091a0461740531482d30332d30325430383a31353a30302b30313a012a0461740d5924757267656e743e583c2f0d0a091730636f64653e3030303034323c2f050d0918086865610d935420203c6e616d653e4164612026616d703b20436f3c2f0513052b1c20203c636974792f090e043c2f193a103c6974656d097f2820203c726f6c653e413c2f05081115046e6f057d1431303c2f6e6f152b60707269636520756e69743d22455552223e31322e35302d3c2f05191527207461673e7265643c2f0109113c010c14626c75653c2f010a0516043c2f118901660074057e383c212d2d206265747765656e202d2d0513011c3ddd52ac0100321500c34020203c7a69703e30313233343c2f7a6970090031c31500998eb00100331500c33199150096696408733e0a');
INSERT INTO idocdb.originals VALUES (2, 0, '\xf604243c6e6f7465733e0a2020050a9c20786d6c6e733a783d2275726e3a6578616d706c653a6578747261222076657273696f6e3d22312201312820203c69643e343c2f69640d0f346461793e32303236303330323c2f010e092720783a7265663e723c2f0909016d002f016e013709772c206c616e67203d2027656e270d840079150006306f7468657222206f64643d22311d8c0032110070212d2d206120636f6d6d656e74202d2d3e3c3f6b65657020746869733f0d2401932e9900186964203e30303501c3002011232c75653e736f6f6e3c2f6475650d1424636f64653e2037203c2f050a09152c793a757267656e743e583c2f150c091b10686561642f0d50706974656d3e3c6e6f3e31303c2f6e6f3e3c70726963653e2d312e353c2f090c043c2f052509304c756e6b6e6f776e20613d2262223e746578743c2f0d1409521473747261792001190931193c6820203c7461673e3c215b43444154415b3c623e5d5d3e3c2f746167093b0921002f560d002c726f6c653e262336363b3c2f050c0526329c006461743e323032362d30332d30325430373a31353a30305a3c2f6101fa01df3dd4143e3c69643e36215b003e111a090808733e0a');
INSERT INTO idocdb.originals VALUES (3, 0, '\xc402f06c3c3f786d6c2076657273696f6e3d27312e302720656e636f64696e673d2749534f2d383835392d31273f3e0d0a3c733a456e76656c6f706520786d6c6e733a733d2775726e3a6578616d706c653a736f6170273e3c733a426f64793e0d0a3c6e3a6e6f746520786d6c6e733a6e362d00106e6f7465271d7b34273e0d0a093c6e3a69643e373c2f05080911106461793e300d01043c2f0910091a08686561052568093c6e3a6e616d653e4dfc6c6c6572202671756f743b262333383b090b582053f6686e65202623383336343b203e202661706f733b014e05380d441463697479202f0588002f155e0525046f740100203c2f733a426f64793e010920456e76656c6f70653e');
INSERT INTO idocdb.originals VALUES (4, 0, '\xc601c8fffe3c006e006f00740065002000760065007200730069006f006e003d002200310022003e003c00690064003e0038003c002f0d0c283c006400610079003e00303a0200083c002f151c203c0068006500610064050c586e0061006d0065003e007167ac4e20003dd800de3c002f1d18183c00630069007405580148360e002e4c0001361c6f00740065003e00');
INSERT INTO idocdb.originals VALUES (5, 0, '\x7b183c6e6f7465733e0507702076657273696f6e3d2231223e3c69643e303c2f69643e3c6461793e300d01043c2f010e043c2f0137de3600182f6e6f7465733e');
INSERT INTO idocdb.originals VALUES (6, 0, '\xc302f07f3c6e6f74652076657273696f6e3d223122206c616e673d226465223e0a3c69643e333c2f69643e0a3c6461793e32303236303330323c2f6461793e0a3c636c6f636b3e3234303030303c2f636c6f636b3e0a3c61743e323032362d30332d30325430383a31353a30302b30313a30303c2f61743e0a3c757267656e743e583c2f0d0a380a3c636f64653e3030303034323c2f050d6c0a3c686561643e0a3c6e616d653e4164612026616d703b20436f3c2f0513280a3c636974792f3e0a3c2f0d2a386974656d3e0a3c726f6c653e413c2f0508a80a3c6e6f3e3030303031303c2f6e6f3e0a3c707269636520756e69743d22455552223e31322e35302d3c2f0519383e0a3c7461673e7265643c2f7461670d0f0c626c75651110002f0d67182f6e6f74653e0a');
INSERT INTO idocdb.originals VALUES (7, 0, '\xd409243c6e6f7465733e0a2020050a542076657273696f6e3d223122206c616e673d22646522011f2820203c69643e393c2f69640d0f346461793e32303236303330323c2f010e09272c636c6f636b3e6e6f6f6e3c2f090c0918046174052f602d30332d30325430383a31353a30302b30313a30303c2f61740d5724757267656e743e583c2f0d0a091730636f64653e3030303034323c2f050d0918086865610d915420203c6e616d653e4164612026616d703b20436f3c2f0513052b1c20203c636974792f090e043c2f193a103c6974656d097f2820203c726f6c653e413c2f05081115046e6f057d1431303c2f6e6f152b60707269636520756e69743d22455552223e31322e35302d3c2f05191527207461673e7265643c2f0109113c010c14626c75653c2f010a0516043c2f118901660074057e92970101979a980104323401c8319a19005e003199150095104f74686572712c1500b0693408733e0a');
INSERT INTO idocdb.originals VALUES (8, 0, '\x207c3c6d656d6f3e3c746578743e6c617465723c2f746578743e3c2f6d656d6f3e0a');
INSERT INTO idocdb.originals VALUES (9, 0, '\x11403c6e6f74653e3c69643e31313c2f69643e');
INSERT INTO idocdb.originals VALUES (10, 0, '\xc0052c4544495f44433430202031303e01000431201501385a53544f434b30310a5a324954454d321c001d0a4a4400055311180032010e383130526f68720a5a324c4f543030301d3f1d0b113201310904091205422030313033312e353030da8f0000331500041c323044c3bc73650a6e0a01003215000c0031010015183a080009ae0967090600390500003705000c3030353105f91456656e74696c01003c6265796f6e640a0a5a324f5448455220011446030046570029110038055724373033756e6b6e6f776ec24700099e090620373033666f726569670147b6a501058e0da5083730333d383ecc00000dc2bc01095c0d5d1c3032303030303330');
INSERT INTO idocdb.originals VALUES (11, 0, '\x821d2c4544495f44433430202031303e01000433201501205a53544f434b3031201900d800185a324954454d30d6e601043032413d143130526f6872ce4000113319009e021c5a324c4f543030301500231929103033312e35da3c001545110919009902ee4e080d0018323044c3bc736571ef19009902e2a503');
INSERT INTO idocdb.originals VALUES (12, 0, '\xfa052c4544495f44433430202031303e01000434201501205a53544f434b3031201900d800200d0a5a324954454d305ae8014a2202453111180032010e143130526f68724926240d0a5a324c4f5430303015000e113919070034050005492030313033312e3530300d00ce9a00003315000438323044c3bc73652020202020200d0a');
INSERT INTO idocdb.originals VALUES (13, 0, '\xa001a83c5a53544f434b30313e3c49444f4320424547494e3d2231223e3c4544495f44433430205345474d454e54091620444f434e554d3e303032020008353c2f0d19043c2f11381c3e3c5a314954454d36400014504f5345583e013c0c31303c2f090e043c2f092a083e3c2f01852c3e3c2f5a53544f434b30313e');
INSERT INTO idocdb.originals VALUES (14, 0, '\x5c8cefbbbf0d0a323032362d30332d303220737461727465640d0a2020636f6e74696e75656432210010616761696e3233003e1200203320756e656e646564');


INSERT INTO idocdb.outbox OVERRIDING SYSTEM VALUE VALUES (1, 1, '/outbox', 'sent', 1, '/tmp/TestFreeze563913179/001/000001-note-1.xml', 'note-1.xml', 'text/xml; charset=UTF-8', 'd87d3e1f-3333-bfbe-14c0-2f7ef27e397a', '\x3c3f786d6c2076657273696f6e3d22312e302220656e636f64696e673d225554462d38223f3e0a3c6e6f7465733e0a20203c6e6f74652076657273696f6e3d223122206c616e673d226465223e0a202020203c69643e313c2f69643e0a202020203c6461793e32303236303330323c2f6461793e0a202020203c636c6f636b3e3234303030303c2f636c6f636b3e0a202020203c61743e323032362d30332d30325430383a31353a30302b30313a30303c2f61743e0a202020203c757267656e743e583c2f757267656e743e0a202020203c636f64653e3030303034323c2f636f64653e0a202020203c686561643e0a2020202020203c6e616d653e4164612026616d703b20436f3c2f6e616d653e0a2020202020203c636974792f3e0a202020203c2f686561643e0a202020203c6974656d3e0a2020202020203c726f6c653e413c2f726f6c653e0a2020202020203c6e6f3e3030303031303c2f6e6f3e0a2020202020203c707269636520756e69743d22455552223e31322e35302d3c2f70726963653e0a2020202020203c7461673e7265643c2f7461673e0a2020202020203c7461673e626c75653c2f7461673e0a202020203c2f6974656d3e0a20203c2f6e6f74653e0a20203c212d2d206265747765656e202d2d3e0a3c2f6e6f7465733e0a', '2026-12-31 07:54:31.052391+00');


INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (1, 7, 0, 0, '23b65477-2328-c5b4-d035-e16b4ece4c2a', 'note', '', 'invalid', 'testdata/format1/inputs/07-rejected.xml', 5, 'clock', 'noon', 'expected the layout hhmmss; mend the value, or the format time with `idocdb tune`', 1, '\x0a20203c6e6f74652076657273696f6e3d223122206c616e673d226465223e0a202020203c69643e393c2f69643e0a202020203c6461793e32303236303330323c2f6461793e0a202020203c636c6f636b3e6e6f6f6e3c2f636c6f636b3e0a202020203c61743e323032362d30332d30325430383a31353a30302b30313a30303c2f61743e0a202020203c757267656e743e583c2f757267656e743e0a202020203c636f64653e3030303034323c2f636f64653e0a202020203c686561643e0a2020202020203c6e616d653e4164612026616d703b20436f3c2f6e616d653e0a2020202020203c636974792f3e0a202020203c2f686561643e0a202020203c6974656d3e0a2020202020203c726f6c653e413c2f726f6c653e0a2020202020203c6e6f3e3030303031303c2f6e6f3e0a2020202020203c707269636520756e69743d22455552223e31322e35302d3c2f70726963653e0a2020202020203c7461673e7265643c2f7461673e0a2020202020203c7461673e626c75653c2f7461673e0a202020203c2f6974656d3e0a20203c2f6e6f74653e', '', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (2, 7, 2, 0, 'bcbf0e2d-0cd3-ad1d-9d6b-18fc7ef51c10', 'note', '', 'conflict', 'testdata/format1/inputs/07-rejected.xml', 40, 'id', '1', 'document 1 has this key and other content; replace it with --on-conflict replace, or change the mapping''s key', 39, '\x0a20203c6e6f74652076657273696f6e3d223122206c616e673d226465223e0a202020203c69643e313c2f69643e0a202020203c6461793e32303236303330323c2f6461793e0a202020203c636c6f636b3e3234303030303c2f636c6f636b3e0a202020203c61743e323032362d30332d30325430383a31353a30302b30313a30303c2f61743e0a202020203c757267656e743e583c2f757267656e743e0a202020203c636f64653e3030303034323c2f636f64653e0a202020203c686561643e0a2020202020203c6e616d653e4f746865723c2f6e616d653e0a2020202020203c636974792f3e0a202020203c2f686561643e0a202020203c6974656d3e0a2020202020203c726f6c653e413c2f726f6c653e0a2020202020203c6e6f3e3030303031303c2f6e6f3e0a2020202020203c707269636520756e69743d22455552223e31322e35302d3c2f70726963653e0a2020202020203c7461673e7265643c2f7461673e0a2020202020203c7461673e626c75653c2f7461673e0a202020203c2f6974656d3e0a20203c2f6e6f74653e', '', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (3, 8, -1, 0, NULL, '', '', 'unclaimed', 'testdata/format1/inputs/08-unclaimed.xml', 1, 'memo', '', 'it holds no IDoc, and no mapping claims this element; write one with `idocdb infer` and pass it with -m', 1, '\x', '', '2026-12-31 07:54:30.999731+00');
INSERT INTO idocdb.rejects OVERRIDING SYSTEM VALUE VALUES (4, 9, -1, 0, NULL, '', '', 'malformed', 'testdata/format1/inputs/09-broken.xml', 1, 'note', '<note><id>11</id>', 'the input ends before </note>; check that the file is complete', 1, '\x', '', '2026-12-31 07:54:30.999731+00');


INSERT INTO log.document VALUES (17, 0, 0, '2026-03-02 started
  continued
', '2026-03-02', NULL);
INSERT INTO log.document VALUES (18, 0, 0, '2026-03-02 again
', '2026-03-02', NULL);
INSERT INTO log.document VALUES (19, 0, 0, '2026-03-02 again
', '2026-03-02', NULL);
INSERT INTO log.document VALUES (20, 0, 0, '2026-03-03 unended', '2026-03-03', '\x01150000');


INSERT INTO note.document VALUES (1, 0, 0, 'de', 1, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', 'A', NULL, NULL);
INSERT INTO note.document VALUES (3, 0, 0, 'de', 3, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', 'A', NULL, NULL);
INSERT INTO note.document VALUES (4, 0, 0, NULL, 4, '2026-03-02', NULL, NULL, NULL, NULL, NULL, 'r', NULL, NULL, NULL, NULL, NULL);
INSERT INTO note.document VALUES (5, 0, 0, 'en', 5, NULL, NULL, NULL, '2026-03-02 07:15:00+00', true, '7', NULL, NULL, NULL, NULL, '\x010c00000505406c616e670220208704203d202702084076657273696f6e0132400012084076657273696f6e00000000406c616e67c027084076657273696f6e000220786d6c6e733a793d2275726e3a6578616d706c653a6f7468657222c013084076657273696f6e0003206f64643d22312201036461790089043e3c2f3e00026964033030358801208b0120020364756504736f6f6e0004636f646501370606757267656e740179030468656164000002617414323032362d30332d30325430373a31353a30305a0a00020a20c12902696400010a202020203c212d2d206120636f6d6d656e74202d2d3e3c3f6b65657020746869733f3ec10a02696400000000646179c10f06757267656e7400000000636f6465c129046974656d02030a202020203c756e6b6e6f776e20613d2262223e746578743c2f756e6b6e6f776e3ec116046974656d02030a2020202073747261792074657874c10700000000006174', NULL);
INSERT INTO note.document VALUES (6, 0, 0, NULL, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x010c000004084076657273696f6e0005026964000a0000040364617900', NULL);
INSERT INTO note.document VALUES (7, 0, 0, NULL, 7, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Müller "&" Söhne € > ''', '', 'M', NULL, NULL);
INSERT INTO note.document VALUES (8, 0, 0, NULL, 8, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '東京 😀', '', '東', NULL, NULL);
INSERT INTO note.document VALUES (9, 0, 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO note.document VALUES (10, 0, 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO note.document VALUES (11, 0, 0, 'de', 10, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', 'A', NULL, NULL);
INSERT INTO note.document VALUES (2, 0, 0, 'de', 2, '2026-03-02', NULL, '24:00:00', '2026-03-02 07:15:00+00', true, '42', NULL, 'Ada & Co', '', 'A', NULL, '01234');


INSERT INTO note.item VALUES (1, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (3, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (5, 1, 0, NULL, 10, -1.5, NULL, '\x0105026e6f0080023130050570726963650080042d312e350a0000');
INSERT INTO note.item VALUES (5, 2, 0, 'B', NULL, NULL, NULL, '\x010004726f6c6505262336363b41000c04726f6c6500000100746167');
INSERT INTO note.item VALUES (11, 1, 0, 'A', 10, -12.50, 'EUR', NULL);
INSERT INTO note.item VALUES (2, 1, 0, 'A', 10, 7, 'EUR', NULL);
INSERT INTO note.item VALUES (2, 1000000000, 0, 'B', 20, NULL, NULL, NULL);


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


INSERT INTO stock.document VALUES (12, 0, 0, 'EDI_DC40', '100', '0000000000000001', 'ZSTOCK01', NULL);
INSERT INTO stock.document VALUES (13, 0, 0, 'EDI_DC40', '100', '0000000000000002', 'ZSTOCK01', '\x01140008616823ba97e1d3ec9500');
INSERT INTO stock.document VALUES (14, 0, 0, 'EDI_DC40', '100', '0000000000000003', 'ZSTOCK01', NULL);
INSERT INTO stock.document VALUES (15, 0, 0, 'EDI_DC40', '100', '0000000000000004', 'ZSTOCK01', NULL);
INSERT INTO stock.document VALUES (16, 0, 0, NULL, NULL, '0000000000000005', NULL, NULL);


INSERT INTO stock.z1item VALUES (12, 1, 0, 10, 'Rohr', NULL);
INSERT INTO stock.z1item VALUES (12, 2, 0, 20, 'Düse', NULL);
INSERT INTO stock.z1item VALUES (13, 1, 0, 10, 'Ventil', '\x010d00065a314954454d8e13313030303030303030303030303030303030398f0c303030303037303030303030900230350005504f5345580231301100066265796f6e64c109055a314c4f5401010ac150055a314c4f5401043d5a324f544845522020202020202020202020202020202020202020202020313030303030303030303030303030303030323030303030383030303030373033756e6b6e6f776e0ac150055a314c4f540104215a324f544845522020202020202020202020202020202020202020202020313030303030303030303030303030303030393030303030393030303030373033666f726569676e0a');
INSERT INTO stock.z1item VALUES (13, 2, 0, 30, NULL, '\x0112000130');
INSERT INTO stock.z1item VALUES (14, 1, 0, 10, 'Rohr', NULL);
INSERT INTO stock.z1item VALUES (14, 2, 0, 20, 'Düse', NULL);
INSERT INTO stock.z1item VALUES (15, 1, 0, 10, 'Rohr', NULL);
INSERT INTO stock.z1item VALUES (15, 2, 0, 20, 'Düse', NULL);
INSERT INTO stock.z1item VALUES (16, 1, 0, 10, NULL, NULL);


INSERT INTO stock.z1lot VALUES (12, 1, 1, 1.500, '\x0112000130');
INSERT INTO stock.z1lot VALUES (13, 1, 1, 2, '\x0100054d454e474501321300020d0a');
INSERT INTO stock.z1lot VALUES (14, 1, 1, 1.500, NULL);
INSERT INTO stock.z1lot VALUES (15, 1, 1, 1.500, NULL);


SELECT pg_catalog.setval('idocdb.document_ids', 20, true);


SELECT pg_catalog.setval('idocdb.message_ids', 14, true);


SELECT pg_catalog.setval('idocdb.outbox_id_seq', 1, true);


SELECT pg_catalog.setval('idocdb.rejects_id_seq', 4, true);


SELECT pg_catalog.setval('note.item__seq_seq', 1000000000, true);


SELECT pg_catalog.setval('note.tag__seq_seq', 1000000000, false);


SELECT pg_catalog.setval('stock.z1item__seq_seq', 1000000000, false);


SELECT pg_catalog.setval('stock.z1lot__seq_seq', 1000000000, false);


ALTER TABLE ONLY idocdb.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (document, message);


ALTER TABLE ONLY idocdb.documents
    ADD CONSTRAINT documents_identity_key UNIQUE (identity);


ALTER TABLE ONLY idocdb.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);


ALTER TABLE ONLY idocdb.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);


ALTER TABLE ONLY idocdb.mappings
    ADD CONSTRAINT mappings_pkey PRIMARY KEY (name, version);


ALTER TABLE ONLY idocdb.messages
    ADD CONSTRAINT messages_fingerprint_key UNIQUE (fingerprint);


ALTER TABLE ONLY idocdb.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);


ALTER TABLE ONLY idocdb.originals
    ADD CONSTRAINT originals_pkey PRIMARY KEY (message, chunk);


ALTER TABLE ONLY idocdb.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


ALTER TABLE ONLY idocdb.rejects
    ADD CONSTRAINT rejects_message_position_key UNIQUE (message, "position");


ALTER TABLE ONLY idocdb.rejects
    ADD CONSTRAINT rejects_pkey PRIMARY KEY (id);


ALTER TABLE ONLY log.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);


ALTER TABLE ONLY note.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);


ALTER TABLE ONLY note.item
    ADD CONSTRAINT item_pkey PRIMARY KEY (_doc, _seq);


ALTER TABLE ONLY note.tag
    ADD CONSTRAINT tag_pkey PRIMARY KEY (_doc, _seq);


ALTER TABLE ONLY stock.document
    ADD CONSTRAINT document_pkey PRIMARY KEY (_doc, _seq);


ALTER TABLE ONLY stock.z1item
    ADD CONSTRAINT z1item_pkey PRIMARY KEY (_doc, _seq);


ALTER TABLE ONLY stock.z1lot
    ADD CONSTRAINT z1lot_pkey PRIMARY KEY (_doc, _seq);


CREATE INDEX documents_by_mapping ON idocdb.documents USING btree (mapping, received_at, id);


CREATE INDEX documents_by_message ON idocdb.documents USING btree (message);


CREATE INDEX documents_by_number ON idocdb.documents USING btree (number) WHERE (number IS NOT NULL);


CREATE INDEX intake_by_time ON idocdb.intake USING btree (at);


CREATE INDEX outbox_by_document ON idocdb.outbox USING btree (document, destination, id);


CREATE INDEX rejects_by_identity ON idocdb.rejects USING btree (identity);


