package migrations_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"

	"example.com/idocdb/internal/pgtest"
)

// format2 is like format1; its make.sh says what it holds.
const format2 = "testdata/format2/"

func TestFormat2(t *testing.T) {
	t.Parallel()
	db, sent := restoreAndExport(t, format2)
	idocdb(t, db, 0, `<Account>B</Account>`, "export", "--id", "28", "--original")
	idocdb(t, db, 1, `"intact": 25,\s+"edited": 1,\s+"missing": 0,\s+"authored": 1`, "verify", "--json")
	query(t, db, "select matnr, brgew from matmas05.e1maram_current", "PUMP-40|12.500")
	query(t, db, "select string_agg(account, ' ' order by account) from entry.document where at = '2026-03-02 07:15Z'", "A B")
	query(t, db, "select count(*) from (select subject, sum(amount) from idocdb.totals group by 1 except select * from idocdb.count_all()) t where sum <> 0", "0")
	idocdb(t, db, 0, `(?s)stored +20 +matmas05 .*stored +21 +matmas05 `, "find", "PUMP-40")
	idocdb(t, db, 2, "", "changes", "--after", "18")
	idocdb(t, db, 0, `(?s)\A20 .*\n24 [^\n]* replaced .*\n28 [^\n]*\n\z`, "changes", "--after", "19")
	idocdb(t, db, 0, `"sent": 0,(?s).*"unchanged": 2`, "dispatch", "--type", "matmas05", "--to", sent, "--json")

	idocdb(t, db, 1, "0 stored, 29 duplicates, 5 rejected", "ingest", format2+"inputs", format1+"inputs")
	load(t, db, "2025-01-01 start\n2025-01-02 stop\n  detail\n2025-01-03 again\n2025-01-04 more\n", "1 stored, 3 duplicates")
	idocdb(t, db, 0, "", "apply", "-m", format1+"later")
	idocdb(t, db, 1, "2 stored, 0 duplicates, 3 rejected", "replay")
	idocdb(t, db, 0, `\A29 .* log .*\n30 .* stored .*\n31 .* stored .*\n\z`, "changes", "--after", "28")
}

func TestCountsAreRightAfterAnUpgradeThatWaited(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := restore(t, format1)
	pgtest.Query(t, db, "alter table note.tag rename to away")
	idocdb(t, db, 0, "feed entries", "prune", "--older-than", "0s")
	query(t, db, "select mapping from idocdb.upgrades", "note")
	pgtest.Query(t, db, "delete from note.document where _doc = 1; alter table note.away rename to tag")
	idocdb(t, db, 0, "", "status")
	query(t, db, "select count(*) from (select subject, sum(amount) from idocdb.totals group by 1 except select * from idocdb.count_all()) t where sum <> 0", "0")
}

// A database never runs a migration again, so an edit would reach only new databases.
func TestReleasedMigrationsAreNotEdited(t *testing.T) {
	for name, want := range map[string]string{
		"0001_catalog.up.sql": "19456dc800b9c6bf", "0002_contexts.up.sql": "ff3a4f86bdae8d56", "0003_versions.up.sql": "0d6a89b4a6423aa5",
	} {
		script, err := os.ReadFile(name)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(script)); err != nil || got != want {
			t.Errorf("%s has the sum %s, not %s; add a new migration instead (%v)", name, got, want, err)
		}
	}
}
