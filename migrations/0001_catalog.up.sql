-- The catalog. Every statement may run twice, because a crash can come between
-- a migration's commit and the record of it. Digests are 16 bytes, hence uuid.
-- There are no foreign keys: they would make loading several times slower.

create table if not exists idocdb.mappings (
    name       text        not null,
    version    integer     not null,
    source     text        not null,
    canonical  text        not null,
    idoc_type  text        not null,
    tables     text[]      not null,
    applied_at timestamptz not null default now(),
    primary key (name, version)
);
comment on table idocdb.mappings is
    'Every version of every mapping; the highest is current. canonical has all defaults spelled out.';

create sequence if not exists idocdb.message_ids;
create table if not exists idocdb.messages (
    id          bigint      primary key default nextval('idocdb.message_ids'),
    fingerprint uuid        unique,
    digest      uuid,
    name        text        not null,
    size        bigint      not null,
    style       bytea,
    envelope    bytea,
    received_at timestamptz not null default now()
);
comment on table idocdb.messages is
    'A file or request body, less its documents. One that was rejected whole has no style.';

create table if not exists idocdb.originals (
    message bigint  not null,
    chunk   integer not null,
    data    bytea   not null,
    primary key (message, chunk)
);
alter table idocdb.originals alter data set storage external, set (toast_tuple_target = 8160);
comment on table idocdb.originals is 'Messages as received: each chunk is an S2 block of 1 MiB of them.';

create sequence if not exists idocdb.document_ids;
create table if not exists idocdb.documents (
    id          bigint      primary key default nextval('idocdb.document_ids'),
    message     bigint,
    received_at timestamptz not null default now(),
    position    integer     not null default 0,
    occurrence  integer     not null default 0,
    size        integer     not null default 0,
    weight      integer     not null default 0,
    identity    uuid        unique,
    content     uuid,
    digest      uuid,
    mapping     text        collate "C" not null,
    key         text,
    number      text        collate "C"
);
create index if not exists documents_by_message on idocdb.documents (message);
create index if not exists documents_by_mapping on idocdb.documents (mapping, received_at, id);
create index if not exists documents_by_number on idocdb.documents (number) where number is not null;
comment on table idocdb.documents is
    'Where each document came from. id is _doc in the mapped tables. One written in SQL has no identity or digest.';
comment on column idocdb.documents.weight is 'The size less most of the padding. It decides how many are read at once.';
comment on column idocdb.documents.number is 'The last part of the key without leading zeros, for searching.';

create table if not exists idocdb.copies (
    document bigint not null,
    message  bigint not null,
    primary key (document, message)
);
comment on table idocdb.copies is
    'Other messages that held a document: as a duplicate, or in a version that was replaced.';

create table if not exists idocdb.rejects (
    id          bigint      primary key generated always as identity,
    message     bigint      not null,
    position    integer     not null,
    occurrence  integer     not null,
    identity    uuid,
    mapping     text        not null,
    idoc_type   text        not null,
    reason      text        not null,
    file        text        not null,
    line        integer     not null,
    path        text        not null,
    value       text        not null,
    cause       text        not null,
    first_line  integer     not null,
    input       bytea       not null,
    encoding    text        not null,
    rejected_at timestamptz not null default now(),
    unique (message, position)
);
create index if not exists rejects_by_identity on idocdb.rejects (identity);
comment on table idocdb.rejects is
    'Rejected documents, in UTF-8. Position -1 is a message rejected whole, whose bytes are in originals.';

create table if not exists idocdb.intake (
    at         timestamptz not null default now(),
    mapping    text        not null,
    stored     integer     not null,
    duplicates integer     not null,
    rejected   integer     not null
);
create index if not exists intake_by_time on idocdb.intake (at);
comment on table idocdb.intake is 'How many documents each commit received. mapping is empty where none claimed them.';

create table if not exists idocdb.outbox (
    id           bigint      primary key generated always as identity,
    document     bigint      not null,
    destination  text        not null,
    state        text        not null check (state in ('pending', 'sent', 'failed', 'unknown')),
    attempts     integer     not null default 0,
    detail       text        not null default '',
    name         text        not null,
    content_type text        not null,
    digest       uuid        not null,
    body         bytea       not null,
    updated_at   timestamptz not null default now()
);
create index if not exists outbox_by_document on idocdb.outbox (document, destination, id);
comment on table idocdb.outbox is
    'The bytes that were, or are to be, dispatched. An entry is unknown from just before it is sent until the answer is recorded.';

create or replace function idocdb.new_document(type text) returns bigint language plpgsql as $$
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
end $$;
comment on function idocdb.new_document is 'Adds an empty document of a mapping or IDoc type, and returns its _doc.';

create or replace function idocdb.copy_document(id bigint) returns bigint language plpgsql as $$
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
end $$;
comment on function idocdb.copy_document is 'Copies a document with all its rows, and returns the _doc of the copy.';
