package migrations_test

import (
	"os"
	"regexp"
	"testing"

	"example.com/idocdb/internal/pgtest"
)

// versions holds a database of format 2 with logs and versions of a document; its make.sh says what was done.
const versions = "testdata/format2-versions/"

func TestLogsOfFormat2GoOnGrowing(t *testing.T) {
	pgtest.Thorough(t)
	exported, err := os.ReadFile(versions + "export.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ log, summary string }{
		"unchanged":               {"00:00 open\n08:11 host 1\n08:15 fail\n", "0 stored, 3 duplicates"},
		"shorter":                 {"00:00 open\n08:11 host 1\n", "0 stored, 2 duplicates"},
		"with the first pattern":  {"00:00 open\n08:11 host 1\n08:15 fail\n08:16 end\n08:1 is no record\n", "1 stored, 3 duplicates"},
		"with what was dropped":   {"00:00 open\n08:12 host 2\n08:15 fail\n", "2 stored, 1 duplicate"},
		"with a deleted record":   {"09:00 start\n09:01 secret\n09:02 end\n09:03 more\n", "1 stored, 3 duplicates"},
		"erased in the file, too": {"10:00 start\n10:02 end\n10:03 more\n10:04 last\n", "1 stored, 3 duplicates"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := restore(t, versions)
			idocdb(t, db, 0, "^"+regexp.QuoteMeta(string(exported))+"$", "export", "--all")
			load(t, db, c.log, c.summary)
			load(t, db, c.log, ": 0 stored")
			query(t, db, "select count(*) from log.document where record like '%secret%'", "0")
			query(t, db, "select count(*) from idocdb.originals where position('secret' in data) > 0", "0")
		})
	}
}

func TestVersionsOfFormat2(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := restore(t, versions)
	load(t, db, "<Bill><Seller>A</Seller><No>1</No><Total>54</Total></Bill>", "1 duplicate")
	idocdb(t, db, 0, "^Removed 1 document, 1 reject, 3 originals.\n$", "delete", "--type", "bill")
}
