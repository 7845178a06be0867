package migrations_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/internal/pgtest"
)

// format3 is like format1; its make.sh says what it holds. The tests of cmd open format3-distributed, which needs Citus.
const format3 = "testdata/format3/"

func TestFormat3(t *testing.T) {
	t.Parallel()
	db, sent := restoreAndExport(t, format3)
	idocdb(t, db, 0, `<Amount>6.00</Amount>`, "export", "--type", "bill", "--where", "_doc = 39", "--original")
	idocdb(t, db, 1, `"intact": 33,\s+"edited": 2,\s+"missing": 0,\s+"authored": 2`, "verify", "--json")
	query(t, db, "select currency, kind, day, name, ship_to, note, cents from bill.document join bill.cents using (_doc) where no = '1'",
		"EUR|invoice|2026-03-02|Nord Ltd|Eastmere|Not for resale|311.20")
	query(t, db, "select sum(amount), (select sum(net_amount) from orders05.orders), (select sum(hours) from ticket.work) from bill.lines", "1198.75|365.20|7.500")
	query(t, db, "select count(*) from (select subject, sum(amount) from idocdb.totals group by 1 except select * from idocdb.count_all()) t where sum <> 0", "0")
	idocdb(t, db, 0, `stored +33 +orders05 `, "find", "4500018801")

	// The outbox knows what was sent, and that one of those documents has been replaced since.
	idocdb(t, db, 0, `"sent": 3,`, "dispatch", "--type", "bill", "--new", "--to", sent, "--json")
	idocdb(t, db, 0, `"sent": 0,(?s).*"unchanged": 5`, "dispatch", "--type", "bill", "--to", sent, "--json")

	// Neither a replaced version, a twin, a pruned original nor a deleted record comes back.
	idocdb(t, db, 0, "0 stored, 13 duplicates, 0 rejected", "ingest", "--on-conflict", "replace", format3+"inputs", format3+"later")
	idocdb(t, db, 1, `\A\z`, "export", "--type", "bill", "--where", "no = '1'", "--original")
	load(t, db, "08:00 start\n08:01 secret\n08:02 stop\n08:03 more\n", "1 stored, 3 duplicates")
	idocdb(t, db, 0, `\A08:00 start\n08:02 stop\n08:03 more\n\z`, "export", "--type", "trace")

	// The file is behind what evolving has made, and the application's tables still take documents.
	idocdb(t, db, 1, "", "apply", "-m", format3+"mappings/bill.yaml")
	load(t, db, "<Ticket><No>T3</No><Hours>1</Hours></Ticket>", "1 stored")
	query(t, db, "select id, state from desk.tickets where number = 'T3'", "3|new")
	idocdb(t, db, 0, `\A42 .* trace .*\n43 .* ticket .*\n\z`, "changes", "--after", "41")
}

// restoreAndExport restores a frozen database, and compares its export with the folder expected. Its outbox has delivered to sent.
func restoreAndExport(t *testing.T, folder string) (db, sent string) {
	t.Helper()
	db, sent, exported := pgtest.URL(t), t.TempDir(), t.TempDir()
	script, err := os.ReadFile(folder + "dump.sql")
	if err != nil {
		t.Fatal(err)
	}
	pgtest.Query(t, db, strings.ReplaceAll(string(script), "FOLDER", sent))
	idocdb(t, db, 0, "", "export", "--all", "--out", exported)
	if diff := cmp.Diff(readFolder(t, folder+"expected"), readFolder(t, exported)); diff != "" {
		t.Errorf("export (-want +got):\n%s", diff)
	}
	return db, sent
}
