#!/bin/sh
# This made dump.sql and export.txt, with version 0.2.0 and an empty database in IDOCDB_DB. Never run it again.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
load() {
    printf "$2" > "$1"
    idocdb ingest "${3:---on-conflict=reject}" "$1" || [ $? = 1 ]
}
printf '%s\n' "{name: log, records: '^\d\d:\d\d '}" > log.yaml
bill() { echo "{name: bill, document: /Bill, key: [$1], elements: {Seller: text, No: text, Total: decimal}}" > bill.yaml; }
bill No
idocdb apply -m log.yaml -m bill.yaml

# Two logs with one banner, a log with a deleted record, and one whose record was erased in the file too.
load one.log '00:00 open\n08:11 host 1\n08:15 fail\n'
load two.log '00:00 open\n08:12 host 2\n08:15 fail\n'
load deleted.log '09:00 start\n09:01 secret\n09:02 end\n'
load erased.log '10:00 start\n10:01 secret\n10:02 end\n'
idocdb delete --type log --where "record like '%secret%'"
load erased.log '10:00 start\n10:02 end\n10:03 more\n'
sed -i 's/:\\d\\d /:\\d/' log.yaml

# A version that was replaced, and a reject from before a change of the key.
load v1.xml '<Bill><Seller>A</Seller><No>1</No><Total>54</Total></Bill>'
load v2.xml '<Bill><Seller>A</Seller><No>1</No><Total>99</Total></Bill>' --on-conflict=replace
load v3.xml '<Bill><Seller>A</Seller><No>1</No><Total>77</Total></Bill>'
bill 'Seller, No'
idocdb apply -m log.yaml -m bill.yaml

idocdb export --all > "$here/export.txt"
pg_dump --inserts --no-owner --no-privileges "$IDOCDB_DB" |
    sed -E '/^(\\(un)?restrict .*|--( .*)?|SET transaction_timeout .*)$/d' | cat -s > "$here/dump.sql"
