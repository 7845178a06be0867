package remap_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

const vendorMapping = `
name: v
idoc: V
current: {order: [EDI_DC40/DOCNUM], function: FN}
elements:
  EDI_DC40: {elements: {DOCNUM: text}}
  VENDOR:
    table: vendor
    identity: [NR or LONG]
    elements:
      FN: leading_zeros(3)
      NR: text
      LONG: text
      NAME: text
      SINCE: date
      ZIP: cut(2, 5)
      COMPANY: {table: company, identity: [CODE], elements: {NR: text, CODE: text}}
    derive:
      initial: NAME | cut(0, 1)
`

func vendor(number int, content string) string {
	return fmt.Sprintf("<V><IDOC><EDI_DC40><DOCNUM>%d</DOCNUM></EDI_DC40><VENDOR>%s</VENDOR></IDOC></V>", number, content)
}

const (
	fullVendor   = "<NR>A</NR><NAME>Ann</NAME><SINCE>20260131</SINCE><ZIP>D-123</ZIP><COMPANY><NR>A</NR><CODE>1</CODE></COMPANY>"
	noDataVendor = "<NR>A</NR><NAME>/</NAME><SINCE><![CDATA[/]]></SINCE><ZIP>/</ZIP><TOWN>/</TOWN>"
	vendorState  = "select concat_ws(' ', _doc, nr, name, since, zip, initial) from v.vendor_current"
)

func newVendors(t *testing.T, contents ...string) *database {
	t.Helper()
	t.Parallel()
	db := newDatabase(t)
	db.apply(vendorMapping)
	for i, content := range contents {
		db.ingest(vendor(9+i, content)) // 10 sorts before 9 as text
	}
	return db
}

func TestCurrentState(t *testing.T) {
	pgtest.Thorough(t)
	const ann = "A Ann 2026-01-31 123 A"
	for name, c := range map[string]struct{ change, sql, want string }{
		"no data in every kind of column": {noDataVendor, "", "2 " + ann},
		"absent and empty fields":         {"<NR>A</NR><NAME/>", "", "2 A"},
		"the long number alone":           {"<NR>/</NR><LONG>A</LONG><NAME>Bo</NAME>", "", "2 A Bo B"},
		"a function that is a number":     {"<FN>003</FN><NR>A</NR>", "", ""},
		"an edit wins over no data":       {noDataVendor, "update v.vendor set since = '2027-01-01' where _doc = 2", "2 A Ann 2027-01-01 123 A"},
		"a deleted document":              {"<NR>A</NR>", "delete from v.document where _doc = 2", "1 " + ann},
		"a copy":                          {noDataVendor, "select idocdb.copy_document(2)", "3 " + ann},
	} {
		t.Run(name, func(t *testing.T) {
			db := newVendors(t, fullVendor, c.change)
			db.query(c.sql + ";select")
			db.sql(vendorState, c.want)
		})
	}
}

func TestAChildsOwnColumnGivesWayToItsParentsIdentity(t *testing.T) {
	pgtest.Thorough(t)
	db := newVendors(t, "<LONG>A</LONG><COMPANY><NR>other</NR><CODE>1</CODE></COMPANY>")
	db.sql("select nr, company_nr, code from v.company_current", "A|other|1")
}

func TestALookupUsesTheIndex(t *testing.T) {
	pgtest.Thorough(t)
	db := newVendors(t, fullVendor)
	for _, view := range []string{"vendor", "company"} {
		plan := db.query("set enable_seqscan = off; explain select * from v." + view + "_current where nr = 'A'")
		if !strings.Contains(plan, "_identity_") || !strings.Contains(plan, "Index Cond: (COALESCE") {
			t.Errorf("%s:\n%s", view, plan)
		}
	}
}

func TestSendersKeepTheirOwnObjects(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := newDatabase(t)
	db.apply(materialMapping(true, true))
	var packet strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&packet, "<IDOC><EDI_DC40><DOCNUM>%d</DOCNUM><SNDPRN>%c</SNDPRN></EDI_DC40><mat><id>%0*d</id><label>%[1]d</label>"+
			"<plant><id>0001</id><line/></plant><note><word/></note></mat></IDOC>", i, "PPQ"[i%3], 18*(i%2), i/3)
	}
	db.ingest("<M>" + packet.String() + "</M>")
	db.query("analyze m.document, m.mat, m.plant, m.line, m.note, m.word")
	db.sql(`select string_agg(concat_ws(' ', sndprn, mat_id, m.label, plant_id), ', ' order by sndprn)
		from m.mat_current m join m.plant_current using (sndprn, mat_id) where mat_id = '7'`, "P 7 22 0001, Q 7 23 0001")
	db.sql("select mat_id from m.mat where label = '23'", "000000000000000007")
	for _, view := range []string{"mat", "plant", "line", "word"} {
		plan := db.query("explain select * from m." + view + "_current where mat_id = '7'")
		if !strings.Contains(plan, "Index Cond: (regexp_replace") || strings.Contains(plan, "Seq Scan") {
			t.Errorf("%s:\n%s", view, plan)
		}
	}
}

func TestADeletionRemovesOnlyTheRowsThatItDescribes(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := newDatabase(t)
	db.apply(materialMapping(true, false))
	note := func(function, label, amount string) string {
		return fmt.Sprintf("<note><fn>%s</fn><label>%s</label><amount>%s</amount><word><label>%[2]s%[3]s</label></word></note>", function, label, amount)
	}
	for i, step := range []struct{ notes, want string }{
		{note("005", "a", "1") + note("005", "a", "2") + note("005", "b", "1") + note("005", "c", "3"), "a1 a2 b1 c3"},
		{note("003", "a", "2") + note("003", "b", "9"), "a1 b1 c3"},
		{note("003", "/", "01"), "c3"},
		{note("003", "d", "4") + note("009", "a", "2"), "a2"},
		{note("003", "", ""), ""},
	} {
		db.ingest(fmt.Sprintf("<M><IDOC><EDI_DC40><DOCNUM>%d</DOCNUM></EDI_DC40><mat>%s</mat></IDOC></M>", i, step.notes))
		db.sql("select coalesce(string_agg(label || amount, ' ' order by _seq), '') from m.note_current", step.want)
		db.sql("select coalesce(string_agg(label, ' ' order by _seq), '') from m.word_current", step.want)
	}
}

func TestViewsFollowTheMapping(t *testing.T) {
	db := newVendors(t, strings.Replace(fullVendor, "<COMPANY>", "<TOWN>7</TOWN><COMPANY>", 1), noDataVendor)
	before := db.export(store.Selection{})
	db.query("create view mine as select name from v.vendor_current; grant select on v.company_current to public")
	mapping := vendorMapping
	change := func(oldNew ...string) *remap.Result {
		mapping = strings.NewReplacer(oldNew...).Replace(mapping)
		return db.try(mapping, remap.Options{})
	}

	db.equal("obstacles", obstacles(change("      COMPANY:", "      TOWN: integer\n      COMPANY:")), "")
	db.sql("select town, (table mine) from v.vendor_current", "7|Ann")

	if got := obstacles(change("SINCE: date", "SINCE: text")); !strings.Contains(got, ".mine uses v.vendor_current") {
		t.Errorf("got %q", got)
	}
	db.query("drop view mine")
	change("TOWN: integer", "TOWN: {format: integer, column: city}", "table: vendor", "table: supplier", "LONG: text", "LONG: {column: wide}")
	db.sql("select since, city, has_table_privilege('public', 'v.company_current', 'select') from v.supplier_current", "20260131|7|t")

	db.equal("plan", change("[NR or LONG]", "[code(NR or LONG)]").Steps[0], "give the view supplier_current one row for each code(NR or LONG)")

	result := change("identity: [code(NR or LONG)]", "", "identity: [CODE], ", "", "current:", "#")
	db.equal("plan", strings.Join(result.Steps, "; "),
		"drop the view supplier_current; drop the view company_current; count documents in the order of their arrival; take deletions from no field")
	db.sql(`select count(*), (select count(*) from pg_indexes where schemaname = 'v' and indexname like '\_identity%')
		from information_schema.columns where table_schema = 'v' and (column_name = '_no_data' or table_name like '%current')`, "0|0")
	db.equal("export", db.export(store.Selection{}), before)
}

func TestALargeLoadGivesTheIndexItsStatistics(t *testing.T) {
	pgtest.Thorough(t)
	db := newVendors(t)
	var packet strings.Builder
	for i := range 600 {
		packet.WriteString(vendor(i, fmt.Sprintf("<NR>%d</NR><NAME>%s</NAME>", i, strings.Repeat("x", 1800))))
	}
	db.ingest("<all>" + packet.String() + "</all>")
	db.sql(`select n_distinct from pg_stats where schemaname = 'v' and tablename like '\_identity%'`, "-1")
}

func TestReplacedRowsTakeTheirChildrenWithThem(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := newDatabase(t)
	db.apply("{name: v, document: /V, identity: [id], elements: {id: text, line: {table: line, elements: {word: {table: word, format: text}}}}}")
	db.ingest("<V><id>1</id><line><word>old</word></line></V>")
	db.ingest("<V><id>1</id></V>")
	db.sql("select word from v.word_current", "old")
	db.ingest("<V><id>1</id><line/></V>")
	db.sql("select word from v.word_current", "")
}

func TestAUsersViewNeverComesToShowAnotherField(t *testing.T) {
	pgtest.Thorough(t)
	db := newVendors(t, fullVendor)
	db.query("create view mine as select name from v.vendor_current")
	swapped := strings.NewReplacer("NAME: text", "NAME: {column: long}", "LONG: text", "LONG: {column: name}").Replace(vendorMapping)
	if got := obstacles(db.try(swapped, remap.Options{})); !strings.Contains(got, ".mine uses v.vendor_current") {
		t.Errorf("got %q", got)
	}
	db.sql("table mine", "Ann")
}
