package remap_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

func TestEachKindOfChange(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it needs a database for each of many cases")
	}
	for name, c := range map[string]struct {
		mapping, plan string
		scope         remap.Scope
		sql, want     string
	}{
		"add a segment": {
			changed("  item:\n", "  z: {table: z, elements: {a: integer}}\n  item:\n"), "create the table z, for z", remap.WithResidue,
			"select _doc, _seq, a from o.z order by 2", "2|1|7\n2|2|8",
		},
		"remove a field": {
			changed("      who: text\n", ""), "drop the column document.who; its content moves to the residue", remap.All,
			"select id, _residue is not null from o.document order by 1", "1|t\n2|t\n3|f",
		},
		"require a field": {
			changed("who: text", "who: {required: true}"), "require head/who in what is dispatched", remap.None,
			"select who from o.document where _doc = 1", "Ann",
		},
		"swap columns": {
			changed("who: text", "who: {column: day}", "day: text", "day: {column: who}"),
			"rename the column document.who to day; rename the column document.day to who", remap.None,
			"select day, who from o.document where _doc = 1", "Ann|20260131",
		},
		"swap tables": {
			changed("table: item", "table: note", "table: note", "table: item"),
			"drop the view item_by_kind; rename the table item to note; rename the table note to item; create the view note_by_kind", remap.None,
			"select a_no from o.note_by_kind where _doc = 3", "0030",
		},
		"retype": {
			changed("no: text", "no: LINE_NO"), "change the column item.no from text to bigint: read item/no with LINE_NO, not text", remap.All,
			"select _seq, no, price, first from o.item where _doc = 1 order by 1", "1|10|5|0\n2|20|2.5|mine\n1000000000|40||",
		},
		"change the type to a timestamp": {
			changed("day: text", `day: {format: 'timestamp(zone="UTC")', invalid: keep}`),
			`change the column document.day from text to timestamptz: read head/day with timestamp(zone="UTC"), not text`, remap.All,
			"select pg_typeof(day), day from o.document where _doc = 1", "timestamp with time zone|",
		},
		"reformat": {
			changed("no: text", "no: alpha(4)"), "refill the column item.no: read item/no with alpha(4), not text", remap.All,
			"select no from o.item where _doc = 1 order by _seq", "10\n20\n40",
		},
		"keep what is invalid": {
			changed("who: text", "who: {format: date, invalid: keep}"), "change the column document.who from text to date: read head/who with date, not text", remap.All,
			"select count(who) from o.document", "0",
		},
		"reorder": {
			changed("who: text", "day: text", "day: text", "who: text"), "reorder the children of head", remap.All,
			"select who, _residue is not null from o.document where _doc = 1", "Ann|t",
		},
		"a fixed value": {
			changed("who: text", "who: {fixed: Ann}"), `drop the column document.who; its content moves to the residue; give head/who the fixed value "Ann"`, remap.All,
			"select _residue is null from o.document where _doc = 1", "t",
		},
		"give NULL a text": {
			changed("scale=2", `scale=2, null="/"`), `refill the column item.price: read item/price with decimal(scale=2, null="/"), not decimal(scale=2)`, remap.All,
			"select price is null, _residue is not null from o.item where kind = 'C'", "t|t",
		},
		"give a wrapper a table": {
			changed("  head:\n", "  head:\n    table: head\n"),
			"drop the column document.who; its content moves to the table head; drop the column document.day; its content moves to the table head; create the table head, for head",
			remap.All, "select _doc, who, day from o.head order by 1", "1|Ann|20260131\n2|Ann|",
		},
		"take a leaf's table": {
			changed("{table: note, format: text}", "text"),
			"drop the table note; its content moves to the table item; add the column item.note text; change the columns of the view item_by_kind", remap.All,
			"select note from o.item where _doc = 1 order by _seq", "x\ny\n",
		},
		"derive again": {
			changed("cut(0, 1)", "cut(1, 3)"), "refill the column item.first: derive it again", remap.All,
			"select first from o.item where _doc = 1 order by _seq", "01\n0\n04",
		},
		"other qualifier values": {
			changed("[A]", "[B]"), "change the columns of the view item_by_kind", remap.None,
			"select b_no from o.item_by_kind where _doc = 1", "20",
		},
		"describe": {
			changed("who: text", "who: {description: The buyer's name}"), "change the comment on head/who", remap.None,
			"select col_description(attrelid, attnum) from pg_attribute where attrelid = 'o.document'::regclass and attname = 'who'", "The buyer's name (head/who)",
		},
		"match other documents": {
			changed("//order", "/orders/order"), "match /orders/order, not //order; the stored documents stay", remap.None,
			"select count(*) from o.document", "3",
		},
		"another key": {
			changed("[id]", "[head/who, id]"), "identify documents by head/who, id", remap.All,
			"select count(*) from idocdb.documents where key like 'Ann%'", "2",
		},
		"no key": {
			changed("key: [id]\n", ""), "identify documents by their content; no longer search id", remap.All, "select count(key) from idocdb.documents", "0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := newOrders(t)
			before := db.outside(store.Selection{})
			dry := db.try(c.mapping, remap.Options{DryRun: true})
			db.sql("select max(version) from idocdb.mappings", "1")
			result := db.apply(c.mapping)
			db.equal("plan", strings.Join(result.Steps, "; "), c.plan)
			db.equal("scope", string(result.Scope), string(c.scope))
			db.equal("dry run", fmt.Sprint(dry.Rewritten, dry.Applied), fmt.Sprint(result.Rewritten, false))
			db.sql(c.sql, c.want)
			db.equal("afterwards", db.outside(store.Selection{}), before)
			db.equal("duplicates", fmt.Sprint(db.ingest(orders).Duplicates), "3")
			db.apply(orderMapping)
			db.equal("changed back", db.outside(store.Selection{}), before)
		})
	}
}

func TestRefusals(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it needs a database for each of many cases")
	}
	noNotes := changed("      note: {table: note, format: text}\n", "")
	noDay := changed("      day: text\n", "")
	for name, c := range map[string]struct{ sql, mapping, want string }{
		"unreadable": {"", changed("who: text", "who: integer"), `head/who: "Ann": `},
		"a cut":      {"", changed("who: text", "who: cut(0, 1)"), `would cut it to "A", and it could not be restored; permit that with --allow-loss (documents 1, 2)`},
		"repeats":    {"", changed("  item:\n", "  z: {elements: {a: text}}\n  item:\n"), "it occurs more than once"},
		"unwritable": {"update o.item set price = 'NaN' where _doc = 3", noDay, "it cannot be written as it is: o.item.price"},
		"a weak key": {"", changed("[id]", "[head/who]"), `the documents 1, 2 would have the key "Ann"`},
		"other root": {"", changed("//order", "//bill"), "a different kind of document"},
		"a view":     {"create view public.v as select day from o.document", changed("day: text", "day: date"), "the view public.v uses o.document.day"},
		"a view on a qualifier view": {
			"create view public.v as select a_no from o.item_by_kind", changed("[A]", "[B]"), "the view public.v uses o.item_by_kind",
		},
		"an own column":    {"alter table o.note add seen date", noNotes, "your column o.note.seen would be dropped with its table"},
		"an own name":      {"alter table o.document add z date", changed("  id: text\n", "  id: text\n  y: {column: z}\n"), "your column o.document.z has a name"},
		"an index":         {"create unique index mine on o.document (id, day)", noDay, "the index o.mine uses o.document.day"},
		"a check":          {"alter table o.note add constraint mine check (note <> '')", noNotes, "the constraint mine on o.note uses o.note.note"},
		"unique, and used": {"alter table o.document add unique (day); create table o.t (day text references o.document (day))", noDay, "the constraint t_day_fkey on o.t uses"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newOrders(t)
			db.query(c.sql + "; select")
			for _, dry := range []bool{true, false} {
				if r := db.try(c.mapping, remap.Options{DryRun: dry}); r.Applied || !strings.Contains(obstacles(r), c.want) {
					t.Errorf("dry run %v: got %q, want %q", dry, obstacles(r), c.want)
				}
			}
			db.sql("select max(version) from idocdb.mappings", "1")
		})
	}
}

func TestCutsHappenOnce(t *testing.T) {
	db := newOrders(t)
	cut := changed("no: text", "no: cut(1, 4)")
	db.equal("obstacles", obstacles(db.try(cut, remap.Options{AllowLoss: true})), "")
	db.apply(strings.Replace(cut, "cut(1, 4)", "cut(1, 4) | integer", 1))
	db.sql("select no from o.item order by _doc, _seq", "10\n0\n40\n30")
	if got := db.outside(store.Selection{IDs: []int64{3}}); !strings.Contains(got, "<no>030</no>") || !strings.Contains(got, "1 intact") {
		t.Error(got)
	}
}

func TestDerivedColumnIsKeptAfterItsSourceIsCut(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := newDatabase(t)
	const mapping = "{name: n, document: /n, elements: {day: 'cut(0, 4)', x: text}, derive: {whole: day | date}}"
	db.apply(mapping)
	db.ingest("<n><day>20260131</day><x>1</x></n>")
	db.apply(strings.Replace(mapping, "x: text", "x: integer", 1))
	db.sql("select day, whole, x + 1 from n.document", "2026|2026-01-31|2")
}

func TestAnotherPrefixKeepsTheColumn(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := newDatabase(t)
	const mapping, message = "{name: n, document: /n, namespaces: {p: 'urn:x'}, elements: {'p:id': integer}}", `<n xmlns:x="urn:x"><x:id>01</x:id></n>`
	db.apply(mapping)
	db.ingest(message)
	db.query("create view public.v as select id from n.document")
	db.apply(strings.NewReplacer("{p:", "{q:", "'p:", "'q:").Replace(mapping))
	db.sql("select id from v", "1")
	db.equal("export", db.export(store.Selection{}), message)
}

func TestCorrectedWidthsReadFlatRecordsAgain(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db := newDatabase(t)
	const mapping = `
name: f
idoc: ZDEMO
elements:
  EDI_DC40: {elements: {TABNAM: text, MANDT: text, DOCNUM: text, IDOCTYP: text}}
  Z1HEAD:
    table: head
    elements: {A: {width: 2}, B: {width: 4}}
    derive: {c: B}
`
	message := fmt.Sprintf("%-10s100%016d%10sZDEMO\n%-30s100%016d00000100000002aaabbb\n", "EDI_DC40", 1, "", "Z1HEAD", 1)
	db.apply(mapping)
	db.ingest(message)
	db.sql("select a, b, c from f.head", "aa|abbb|abbb")
	db.apply(strings.NewReplacer("width: 2", "width: 3", "width: 4", "width: 3").Replace(mapping))
	db.sql("select a, b, c from f.head", "aaa|bbb|bbb")
	db.equal("export", db.export(store.Selection{}), message)
}

func TestResultCountsNewValues(t *testing.T) {
	t.Parallel()
	mapping := func(price, day string) string {
		return "name: o\ndocument: //o\nelements:\n  price: " + price + "\n  day: " + day
	}
	db := newDatabase(t)
	db.apply(mapping("decimal(scale=3)", "text"))
	db.ingest("<all><o><price>7</price><day>20260131</day></o><o><price>5.000</price><day>soon</day></o><o><price>120.000</price></o></all>")
	db.query("update o.document set price = 8.5 where _doc = 1")
	db.equal("the same numbers", fmt.Sprint(db.try(mapping("decimal", "text"), remap.Options{DryRun: true}).NewValues), "[]")

	db.query("update o.document set price = 7 where _doc = 1")
	german := mapping(`decimal(point=",", group=".")`, "{format: date, invalid: keep}")
	const want = `[document.price: another value in 2 rows, such as "5000" for "5.000" in document 2 ` +
		`document.day: another value in 1 row, such as NULL for "soon" in document 2]`
	db.equal("a dry run", fmt.Sprint(db.try(german, remap.Options{DryRun: true}).NewValues), want)
	db.equal("the result", fmt.Sprint(db.apply(german).NewValues), want)
}

func TestAValueThatWasCutToNullStaysNull(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	const mapping = "name: c\ndocument: //c\nelements:\n  zip: cut(2, 5)\n"
	db := newDatabase(t)
	db.apply(mapping)
	db.ingest("<all><c><zip>1</zip><town>a</town></c><c><zip/><town>b</town></c></all>")
	before := db.outside(store.Selection{})
	db.apply(mapping + "  town: text\n")
	db.sql("select zip is null, town from c.document order by _doc", "t|a\nf|b")
	db.equal("export", db.outside(store.Selection{}), before)
}
