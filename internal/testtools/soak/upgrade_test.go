package soak

import (
	"os"
	"testing"
)

func TestUpgrade(t *testing.T) {
	// The upgrade of format2-names also reads documents again, and moves their values.
	for _, frozen := range []string{"format1", "format2", "format2-names"} {
		t.Run(frozen, func(t *testing.T) { interruptUpgrade(newFixture(t), frozen) })
	}
}

func interruptUpgrade(f *fixture, frozen string) {
	dump, err := os.ReadFile("../../../migrations/testdata/" + frozen + "/dump.sql")
	f.check(err)
	restore := func() {
		f.query(f.query(`select 'drop schema ' || string_agg(quote_ident(nspname), ', ') || ' cascade; create schema public'
			from pg_namespace where nspname !~ '^pg_|^information_schema$'`))
		f.query(string(dump))
		f.query("select count(idocdb.copy_document(id)) from idocdb.documents, generate_series(1, 50)")
	}
	state := func() string {
		verified, _ := f.command("verify", "--json").Output() // the exit status is 1, since a document was edited
		return string(f.run("export", "--all")) + string(verified) + f.query(`
			select (select array_agg(document order by document) from idocdb.changes),
				(select array_agg((identity, content, number) order by id) from idocdb.documents),
				(select array_agg(t order by t) from (select subject, sum(amount) from idocdb.totals group by 1) t),
				(select count(*) from idocdb.upgrades),
				(select array_agg(v order by v) from (select pg_get_viewdef(oid) v from pg_class where relkind = 'v' and oid >= 16384) v),
				(select array_agg(indexdef order by indexdef) from pg_indexes where schemaname <> 'pg_catalog'),
				(select array_agg(query_to_xml(format('select * from %I.%I order by _doc, _seq', mapping, table_name), true, false, '')::text order by mapping, table_name)
					from (select distinct mapping, table_name from idocdb.fields) t)`)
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
			f.Fatal("the database differs from one whose upgrade was not interrupted")
		}
	}
}
