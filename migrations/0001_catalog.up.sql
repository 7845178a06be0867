-- The catalog. Every statement may run twice, because a crash can come between
-- a migration's commit and the record of it. Digests are 16 bytes, hence uuid.
-- There are no foreign keys: they would make loading several times slower.

create table if not exists idocdb.mappings (
    name       text        not null,
    version    integer     not null,
    source     text        not null,
    canonical  text        not null,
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
comment on table idocdb.originals is 'Messages as received: the chunks in order are one zstd stream.';

create sequence if not exists idocdb.document_ids;
create table if not exists idocdb.documents (
    id          bigint      primary key default nextval('idocdb.document_ids'),
    message     bigint,
    received_at timestamptz not null default now(),
    position    integer     not null default 0,
    occurrence  integer     not null default 0,
    size        integer     not null default 0,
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
