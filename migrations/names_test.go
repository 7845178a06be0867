package migrations_test

import (
	"os"
	"regexp"
	"testing"

	"example.com/idocdb/internal/pgtest"
)

// names holds a database of format 2 with elements that were matched differently then; its make.sh says what was done.
const names = "testdata/format2-names/"

func TestElementsOfFormat2GetTheColumnsOfToday(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	exported, err := os.ReadFile(names + "export.txt")
	if err != nil {
		t.Fatal(err)
	}
	db := restore(t, names)
	idocdb(t, db, 0, "^"+regexp.QuoteMeta(string(exported))+"$", "export", "--all")
	query(t, db, "select note, total, (select sum(part) from open.parts p where p._doc = d._doc) from open.document d order by _doc", "|5.5|3\nedited|7|3\n|1|")
	query(t, db, "select plain, qualified from twins.document order by _doc", "|1\n|2\nthird|\n|")
	query(t, db, "select key, twin, total from keyed.document join idocdb.documents d on d.id = _doc order by _doc", "1|0|10\n2|0|20\n2|1|21\n3|0|")
	idocdb(t, db, 1, `"intact": 10,\s+"edited": 1,`, "verify", "--json")

	load(t, db, `<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Body>
		<q:Open xmlns:q="urn:open"> <Head><Total>5.5</Total><Part>1</Part><Part>2</Part></Head> </q:Open></Body></Envelope>`, "0 stored, 1 duplicate")
	load(t, db, `<Twins xmlns="urn:v1"> <F>1</F> </Twins>`, "0 stored, 1 duplicate")
	load(t, db, `<Keyed xmlns="urn:k"> <ID>1</ID><Total>10</Total> </Keyed>`, "0 stored, 1 duplicate")
	load(t, db, `<Keyed xmlns="urn:k"> <ID>2</ID><Total>21</Total> </Keyed>`, "0 stored, 1 duplicate")
	idocdb(t, db, 1, "keyed Total has an invalid text in 1 document", "prune", "--all")
	idocdb(t, db, 0, "^"+regexp.QuoteMeta(string(exported))+"$", "export", "--all")
}
