package soak

import (
	"os"
	"testing"
)

func TestUpgrade(t *testing.T) {
	f := newFixture(t)
	dump, err := os.ReadFile("../../../migrations/testdata/format1/dump.sql")
	f.check(err)
	restore := func() {
		f.query("drop schema if exists idocdb, note, stock, log cascade")
		f.query(string(dump))
		f.query("select count(idocdb.copy_document(id)) from idocdb.documents, generate_series(1, 50)")
	}
	state := func() string {
		verified, _ := f.command("verify", "--json").Output() // the exit status is 1, since a document was edited
		return string(f.run("export", "--all")) + string(verified) + f.query(`
			select (select array_agg(document order by document) from idocdb.changes),
				(select array_agg((identity, content, number) order by id) from idocdb.documents),
				(select array_agg(t order by t) from (select subject, sum(amount) from idocdb.totals group by 1) t),
				(select count(*) from idocdb.upgrades)`)
	}
	restore()
	duration := f.timed("status")
	want := state()
	for !f.hasEnoughFaults() {
		restore()
		for range 2 { // the second starts from what the first has left
			harm := f.harm()
			upgrade := f.start(f.command("status"))
			f.injectFault(upgrade, duration)
			f.wait(harm, upgrade)
		}
		if state() != want {
			t.Fatal("the database differs from one whose upgrade was not interrupted")
		}
	}
}
