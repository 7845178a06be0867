#!/bin/sh
# This made dump.sql and expected/, with version 0.2.0 and an empty database in IDOCDB_DB. Never run it again.
set -eu
cd "$(dirname "$0")"
sent=$(mktemp -d)
idocdb ingest -m ../format1/second -m ../format1/mappings/log.yaml -m ../format1/mappings/stock.yaml ../format1/inputs || [ $? = 1 ]
idocdb prune --older-than 0s
idocdb ingest -m mappings inputs
idocdb sql "update note.item set price = 1.5 where _doc = 1 and _seq = 1; select idocdb.copy_document(2)"
idocdb dispatch --type matmas05 --new --to "$sent"
idocdb export --all --out expected
pg_dump --inserts --no-owner --no-privileges "$IDOCDB_DB" |
    sed -E -e "s|$sent|FOLDER|g" -e '/^(\\(un)?restrict .*|--( .*)?|SET transaction_timeout .*)$/d' | cat -s > dump.sql
rm -r "$sent"
