#!/bin/sh
# This made dump.sql and expected/, with version 0.3.0 and an empty database in IDOCDB_DB. Never run it again.
set -eu
cd "$(dirname "$0")"
sent=$(mktemp -d)
sed "s|FOLDER|$sent|g" ../format2/dump.sql | psql -Xq -v ON_ERROR_STOP=1 -f - -f tables.sql "$IDOCDB_DB" > /dev/null
idocdb apply -m mappings
idocdb ingest --evolve inputs
idocdb dispatch --type bill --new --to "$sent"
idocdb ingest --on-conflict replace later/bill-3-corrected.xml
idocdb ingest --on-conflict keep later/bill-2-twin.xml
idocdb ingest --evolve later/bill-4-evolves.xml
idocdb delete --type trace --where "record like '%secret%'"
idocdb prune --type bill --where "no = '1'"
idocdb sql "update desk.work set hours = 2 where hours = 1.25; insert into desk.tickets (number) values ('T2');
    select idocdb.adopt('ticket', id) from desk.tickets where number = 'T2'"
idocdb export --all --out expected
pg_dump --inserts --no-owner --no-privileges "$IDOCDB_DB" |
    sed -E -e "s|$sent|FOLDER|g" -e '/^(\\(un)?restrict .*|--( .*)?|SET transaction_timeout .*)$/d' | cat -s > dump.sql
rm -r "$sent"
