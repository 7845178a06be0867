#!/bin/sh
# This made dump.sql and export.txt, with version 0.2.0 and an empty database in IDOCDB_DB. Never run it again.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
load() {
    echo "$1" > in.xml
    idocdb ingest in.xml
}
cat > open.yaml <<'END'
name: open
document: /Open
namespace: urn:open
unqualified: true
elements: {Head: {extensible: true, elements: {Note: text, Total: decimal, Part: {table: parts, format: decimal}}}}
END
cat > twins.yaml <<'END'
name: twins
document: /Twins
namespace: [urn:v2, urn:v1]
namespaces: {v: urn:v2}
unqualified: true
elements: {F: {column: plain}, "v:F": {column: qualified, format: integer}}
END
echo '{name: keyed, document: /Keyed, extensible: true, key: [ID], elements: {ID: text, Total: decimal}}' > keyed.yaml
idocdb apply -m open.yaml -m twins.yaml -m keyed.yaml

# The wrapper's default namespace spreads into the fields, which stayed NULL. One of these documents is edited.
for total in 5.5 7; do
    load "<Envelope xmlns=\"http://schemas.xmlsoap.org/soap/envelope/\"><Body><p:Open xmlns:p=\"urn:open\"><Head><Total>$total</Total><Part>1</Part><Part>2</Part></Head></p:Open></Body></Envelope>"
done
idocdb sql "update open.document set note = 'edited' where _doc = 2"
load '<p:Open xmlns:p="urn:open"><Head><Total>1</Total><x:Total xmlns:x="urn:x">100</x:Total></Head></p:Open>'

# The qualified element of the other version went to the column of its namesake.
load '<Twins xmlns="urn:v1"><F>1</F></Twins>'
load '<Twins xmlns="urn:v2"><F>2</F></Twins>'
load '<a:Twins xmlns:a="urn:v1"><F>third</F></a:Twins>'
load '<Twins xmlns="urn:v1"><F>no number</F></Twins>'

# The key stayed NULL, so two versions of one document were stored. One total is no number.
load '<Keyed xmlns="urn:k"><ID>1</ID><Total>10</Total></Keyed>'
load '<Keyed xmlns="urn:k"><ID>2</ID><Total>20</Total></Keyed>'
load '<Keyed xmlns="urn:k"><ID>2</ID><Total>21</Total></Keyed>'
load '<Keyed xmlns="urn:k"><ID>3</ID><Total>1,5</Total></Keyed>'

idocdb export --all > "$here/export.txt"
pg_dump --inserts --no-owner --no-privileges "$IDOCDB_DB" |
    sed -E '/^(\\(un)?restrict .*|--( .*)?|SET transaction_timeout .*)$/d' | cat -s > "$here/dump.sql"
