package migrations_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/store"
)

// identities holds a database of format 1, without originals, in which that format has dropped or doubled documents.
// After loading the inputs, one IDoc was edited and one row deleted, which left an orphan.
const identities = "testdata/format1-identities/"

// accountA is a stored payment in other markup.
const accountA = "<Batch> <Account>A</Account><Payment><Amount>900.00</Amount></Payment></Batch>"

// upgraded returns the database, which must export what it did in format 1.
func upgraded(t *testing.T) (db string) {
	t.Helper()
	t.Parallel()
	db = restore(t, identities)
	exported, err := os.ReadFile(identities + "export.txt")
	if err != nil {
		t.Fatal(err)
	}
	idocdb(t, db, 0, "^"+regexp.QuoteMeta(string(exported))+"$", "export", "--all")
	return db
}

// load expects the summary of loading a message.
func load(t *testing.T, db, message, summary string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in.txt")
	if err := os.WriteFile(path, []byte(message), 0o666); err != nil {
		t.Fatal(err)
	}
	idocdb(t, db, 0, summary, "ingest", path)
}

func query(t *testing.T, db, sql, want string) {
	t.Helper()
	if got := pgtest.Query(t, db, sql); got != want {
		t.Errorf("%s\ngot %q, want %q", sql, got, want)
	}
}

func TestOnlyWhatFormat1DroppedIsStored(t *testing.T) {
	pgtest.Thorough(t)
	db := upgraded(t)
	idocdb(t, db, 0, "3 stored, 16 duplicates, 0 rejected", "ingest", identities+"inputs")
	query(t, db, `select (select count(*) from pay.document where amount = 900), (select count(debit) from entry.document),
		(select count(*) from log.document where record like '%tick%'), (select count(*) from idoc.document)`, "2|1|2|4")
	idocdb(t, db, 0, "0 stored, 19 duplicates, 0 rejected", "ingest", identities+"inputs")
}

func TestUpgradedDocumentsAreFoundFromOtherFiles(t *testing.T) {
	pgtest.Thorough(t)
	db := upgraded(t)
	idoc := func(number string) string {
		return "<ZNOTE> <IDOC><EDI_DC40><SNDPRN>DE/01</SNDPRN><DOCNUM>" + number + "</DOCNUM></EDI_DC40><TEXT>hello</TEXT></IDOC></ZNOTE>"
	}
	for _, message := range []string{
		accountA,
		`<Entry xmlns:x="urn:credit"><x:Amt>5</x:Amt></Entry>`,
		idoc("011"), idoc("12"), idoc("0000000000000012"), idoc("13"),
	} {
		load(t, db, message, "0 stored, 1 duplicate, 0 rejected")
	}
}

func TestAnUpgradedLogGoesOnGrowing(t *testing.T) {
	pgtest.Thorough(t)
	db := upgraded(t)
	load(t, db, "08:14 start\n  detail\n08:15 tick\n08:16 boom\n08:17 fail\n  again\n08:18 end\n", "3 stored, 2 duplicates, 0 rejected; 1 of the stored replaced")
	query(t, db, "select string_agg(left(record, 5), ' ' order by record) from log.document", "07:00 08:14 08:15 08:15 08:16 08:17 08:18")
	query(t, db, "select count(*) from idocdb.messages where log is not null", "2")
	idocdb(t, db, 0, "^07:00 other\n08:15 tick\n08:14 start\n  detail\n08:15 tick\n08:16 boom\n08:17 fail\n  again\n08:18 end\n$", "export", "--type", "log")
}

func TestUpgradedTablesFollowEdits(t *testing.T) {
	pgtest.Thorough(t)
	db := upgraded(t)
	idocdb(t, db, 1, `pay.part has 1 orphan row`, "verify")
	pgtest.Query(t, db, "select idocdb.copy_document(_doc) from pay.line")
	query(t, db, "update pay.document set amount = 2, fee = 3, note = 'new' where amount = 1; delete from pay.line;"+
		"select (select count(sign) from pay.document), string_agg(part, '') from pay.part", "1|bb")
	idocdb(t, db, 0, `<Payment><Amount>2</Amount><Fee>3</Fee><Note>new</Note></Payment>`, "export", "--type", "pay")
}

func TestManyMayUpgradeAtOnce(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := restore(t, identities)
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			s, err := store.Open(t.Context(), db, store.Options{})
			if err != nil {
				t.Error(err)
				return
			}
			s.Close()
		})
	}
	running.Wait()
	query(t, db, "select count(*) from idocdb.upgrades", "0")
}

func TestARenamedSchemaIsUpgradedWhenItReturns(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := restore(t, identities)
	pgtest.Query(t, db, "alter schema pay rename to away")
	idocdb(t, db, 0, "", "status")
	pgtest.Query(t, db, "alter schema away rename to pay")
	load(t, db, accountA, "1 duplicate")
}

func TestALogIsKnownWithoutItsFirstLine(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	const first = "(select _doc from log.document where record like '08:14%')"
	for name, c := range map[string]struct{ sql, summary string }{
		"edited": {"update log.document set record = E'08:14 removed\\n  detail\\n' where _doc = " + first, "1 stored, 3 duplicates"},
		"deleted": {fmt.Sprintf("delete from idocdb.copies where document = %s; delete from idocdb.documents where id = %[1]s;"+
			"delete from log.document where _doc = %[1]s", first), "2 stored, 2 duplicates"},
	} {
		t.Run(name, func(t *testing.T) {
			db := restore(t, identities)
			pgtest.Query(t, db, c.sql)
			idocdb(t, db, 0, c.summary, "ingest", identities+"inputs/log-2.log")
			idocdb(t, db, 0, "0 stored", "ingest", identities+"inputs/log-1.log", identities+"inputs/log-2.log")
			query(t, db, "select count(*) from log.document", "6")
		})
	}
}

func TestTheUpgradeRespectsWhatUsersHaveDone(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := restore(t, identities)
	pgtest.Query(t, db, `
		create function refuse() returns trigger language plpgsql as $$ begin raise 'no updates'; end $$;
		create trigger archive before update on pay.document for each row execute function refuse();
		grant select on all tables in schema idocdb to public;
		drop table entry.document`)
	idocdb(t, db, 0, `<Amount xsi:nil="true">1</Amount>`, "export", "--type", "pay")
	query(t, db, `select tgenabled, has_table_privilege('public', 'idocdb.upgrades', 'select'), (select mapping from idocdb.upgrades)
		from pg_trigger where tgname = 'archive'`, "O|t|entry")
}

func TestTheUpgradeSaysWhereFieldsAreAndKeepsUsersComments(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := restore(t, identities)
	pgtest.Query(t, db, "comment on table pay.document is 'mine'")
	idocdb(t, db, 0, "", "status")
	query(t, db, "select path, table_name, type from idocdb.fields where (mapping, column_name) = ('pay', 'amount')", "Amount|document|numeric")
	query(t, db, "select obj_description(attrelid), col_description(attrelid, attnum) from pg_attribute where (attrelid, attname) = ('pay.document'::regclass, 'amount')",
		"mine|Amount")
}
