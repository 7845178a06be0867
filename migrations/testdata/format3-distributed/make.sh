#!/bin/sh
# This made dump.sql and export.txt, with version 0.3.0 and an empty database of a Citus cluster in IDOCDB_DB. Never run it again.
set -eu
cd "$(dirname "$0")"
idocdb ingest -m ../format1/second ../format1/inputs/01-regular.xml ../format1/inputs/02-irregular.xml
idocdb distribute note
idocdb sql "insert into note.item (_doc, role) values (1, 'Z')"
idocdb export --all > export.txt
pg_dump --inserts --no-owner --no-privileges "$IDOCDB_DB" |
    sed -E '/^(\\(un)?restrict .*|--( .*)?|SET transaction_timeout .*)$/d' | cat -s > dump.sql
