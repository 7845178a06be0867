package remap_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

func TestUsersObjectsSurvive(t *testing.T) {
	db := newOrders(t)
	db.query(`
		alter table o.item add seen text, add constraint positive check (price > 0), alter no set not null;
		update o.item set seen = kind;
		create index by_no on o.item (no);
		create view prices as select _doc, price from o.item;
		create table review (doc bigint, seq integer, foreign key (doc, seq) references o.item on delete cascade);
		insert into review values (1, 2), (1, 1000000000);
		grant select on o.item, o.item_by_kind to public`)
	db.apply(changed("no: text", "no: {column: line, format: LINE_NO}", "table: item", "table: line"))
	db.sql("select seen, line from o.line order by _doc, _seq", "A|10\nB|20\nC|40\nA|30")
	db.sql(`select (select count(*) from review), (select sum(price) from prices), to_regclass('o.by_no'),
		(select count(*) from pg_constraint where conname = 'positive'),
		has_table_privilege('public', 'o.line', 'select'), has_table_privilege('public', 'o.line_by_kind', 'select')`, "2|9.00|o.by_no|1|t|t")
}

func TestQualifierViewGrowsUnderAUsersView(t *testing.T) {
	db := newOrders(t)
	db.query("create view v as select _doc, a_no from o.item_by_kind")
	db.apply(changed("[A]", "[B, A]", "      no: text\n", "      unit: text\n      no: text\n"))
	db.sql("select v.a_no, b_no, a_unit from v join o.item_by_kind using (_doc) where _doc = 1", "0010|20|")
}

func TestOrphansAreNeverLost(t *testing.T) {
	db := newOrders(t)
	db.query(`alter table o.note disable trigger _require_parent; insert into o.note (_doc, _parent, note) values (1, 9, 'orphan')`)
	result := db.apply(changed("  item:\n", "  z: {table: z, elements: {a: text}}\n  item:\n"))
	db.equal("rewritten", fmt.Sprint(result.Rewritten), "1")

	retyped := changed("no: text", "no: integer")
	refusal := obstacles(db.try(retyped, remap.Options{AllowLoss: true}))
	db.sql("select count(*) from o.note", "3")
	_, statement, found := strings.Cut(refusal, "o.note has 1 orphan row without a parent row (_doc 1); set _parent to keep such rows, or run: ")
	if !found {
		t.Fatalf("the obstacles are %q", refusal)
	}
	db.query(statement)
	db.apply(retyped)
	db.sql("select count(*) from o.note", "2")
}

func TestTriggersFollowTheMapping(t *testing.T) {
	db := newOrders(t)
	db.query(`alter table o.note add foreign key (_doc, _parent) references o.item`)
	db.apply(changed("no: text", "no: {column: line, format: LINE_NO}", "table: item", "table: line", "table: note", "table: remark",
		"  head:\n", "  head:\n    table: head\n"))
	db.sql("select string_agg(first, ' ' order by _doc, _seq) from o.line", "0 mine 0")
	db.sql("update o.line set line = 11 where line = 10; select first is null from o.line where line = 11", "t")
	db.query(`alter table o.remark drop constraint note__doc__parent_fkey; delete from o.document where _doc = 1`)
	db.sql("select (select count(*) from o.head), (select count(*) from o.line), (select count(*) from o.remark)", "1|1|0")
}

func TestAnotherVersionsCanonicalTextIsNoChange(t *testing.T) {
	t.Parallel()
	const mapping = "{name: n, document: /D, elements: {A: {description: Is it paid?}}}"
	db := newDatabase(t)
	db.apply(mapping)
	db.query(`update idocdb.mappings set source = '# old' || chr(10) || source, canonical = replace(canonical, '"', '')`)
	catalog, err := pg.Of(db.store).Catalog(t.Context())
	db.check(err)
	db.equal("source", catalog.Named("n").Source, "# old\n"+mapping)
	db.apply(mapping + " # new")
	db.sql("select version, source from idocdb.mappings", "1|"+mapping+" # new")
}

func TestNamespacesBecomeContentOfStoredDocuments(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply("{name: n, document: /D, elements: {Amt: text}}")
	db.ingest(`<D><Amt xmlns="urn:cr">5</Amt></D>`)
	db.apply(`{name: n, document: /D, namespaces: {cr: "urn:cr", db: "urn:db"}, elements: {"cr:Amt": {column: credit}, "db:Amt": {column: debit}}}`)
	db.equal("duplicates", fmt.Sprint(db.ingest(`<D><c:Amt xmlns:c="urn:cr">5</c:Amt></D>`).Duplicates), "1")
	db.equal("stored", fmt.Sprint(db.ingest(`<D><Amt xmlns="urn:db">5</Amt></D>`).Stored), "1")
	db.sql("select credit, debit from n.document order by _doc", "5|\n|5")
}

func TestAMappingThatBecomesNamespaceAwareLosesNothing(t *testing.T) {
	t.Parallel()
	db, foreign := newDatabase(t), `<D><Amt xmlns="urn:other">5</Amt></D>`
	db.apply("{name: n, document: /D, elements: {Amt: text}}")
	db.ingest(foreign)
	db.apply("{name: n, document: /D, namespace_aware: true, elements: {Amt: text}}")
	db.sql("select amt is null from n.document", "t")
	db.equal("export", db.export(store.Selection{}), foreign)
	db.equal("duplicates", fmt.Sprint(db.ingest(foreign+"\n").Duplicates), "1")
	db.equal("stored", fmt.Sprint(db.ingest(`<D><Amt>5</Amt></D>`).Stored), "1")
}

func TestAForeignNamesakeIsOtherContent(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply("{name: n, document: /D, namespace_aware: true, key: [ID], elements: {ID: text, Amt: text}}")
	db.ingest(`<D><ID>1</ID><Amt>5</Amt></D>`)
	db.equal("conflicts", fmt.Sprint(db.ingest(`<D><ID>1</ID><Amt xmlns="urn:other">5</Amt></D>`).Rejected), "1")
}

func TestANewNamesakeTakesItsValues(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply("{name: n, document: /D, elements: {Amt: text}}")
	db.ingest(`<D><Amt xmlns="urn:cr">5</Amt></D>`)
	db.ingest(`<D><Amt>6</Amt></D>`)
	db.apply(`{name: n, document: /D, namespaces: {cr: "urn:cr"}, elements: {Amt: text, "cr:Amt": {column: credit}}}`)
	db.sql("select amt, credit from n.document order by _doc", "|5\n6|")
}

func TestANewKeyGivesNoPositionTwoDocuments(t *testing.T) {
	t.Parallel()
	db, message := newDatabase(t), "<k><id>1</id><ref>A 1</ref></k>"
	db.apply("{name: k, document: /k, key: [id], elements: {id: text, ref: strip_blanks}}")
	db.ingest(message)
	db.apply("{name: k, document: /k, key: [ref], elements: {id: text, ref: strip_blanks}}")
	db.equal("duplicates", fmt.Sprint(db.ingest(message).Duplicates), "1")
	db.equal("export", db.export(store.Selection{}), "<k><id>1</id><ref>A1</ref></k>")
}

func TestRemovingTheKeyKeepsContextsApart(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply("{name: k, document: //k, key: [id], elements: {id: text}}")
	db.ingest("<batch for='A'><k><id>1</id></k></batch>")
	db.apply("{name: k, document: //k, elements: {id: text}}")
	db.equal("duplicates", fmt.Sprint(db.ingest(`<batch for="A"> <k><id>1</id></k></batch>`).Duplicates), "1")
	db.equal("stored", fmt.Sprint(db.ingest(`<batch for="B"><k><id>1</id></k></batch>`).Stored), "1")
}

func TestFailureLeavesTheOldMapping(t *testing.T) {
	db := newOrders(t)
	before, mapping := db.outside(store.Selection{}), db.parse(changed("no: text", "no: alpha(4)", "who: text", "who: {column: buyer}"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := remap.Apply(ctx, db.store, mapping, remap.Options{Progress: func(int) { cancel() }}); err == nil {
		t.Error("a cancelled apply continued")
	}
	db.query("alter table o.item add constraint mine check (no <> '30')")
	if _, err := remap.Apply(t.Context(), db.store, mapping, remap.Options{}); err == nil || !strings.Contains(err.Error(), `"mine"`) {
		t.Errorf("got %v, want the constraint named", err)
	}
	db.sql("select who, (select max(version) from idocdb.mappings) from o.document where _doc = 1", "Ann|1")
	db.equal("afterwards", db.outside(store.Selection{}), before)
}

func TestWaitingNamesWhoHoldsTheLock(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it waits for timers")
	}
	db := newOrders(t)
	reader, err := pgx.Connect(t.Context(), db.url)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close(t.Context())
	if _, err := reader.Exec(t.Context(), "begin; select from o.item"); err != nil {
		t.Fatal(err)
	}
	want, got := fmt.Sprint([]uint32{reader.PgConn().PID()}), ""
	waiting := func(processes []int32) {
		got = fmt.Sprint(processes)
		_ = reader.Close(t.Context())
	}
	if _, err := remap.Apply(t.Context(), db.store, db.parse(changed("no: text", "no: integer")), remap.Options{Waiting: waiting}); err != nil {
		t.Fatal(err)
	}
	db.equal("waited for", got, want)
}

func TestLoadsAndExportsSeeNoHalfChange(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs many statements")
	}
	db := newOrders(t)
	db.fatal = t.Error
	first := store.Selection{IDs: []int64{1, 2, 3}}
	want, done := db.export(first), make(chan struct{})
	var beside sync.WaitGroup
	repeat := func(work func(round int)) {
		beside.Go(func() {
			for round := 0; ; round++ {
				select {
				case <-done:
					return
				default:
					work(round)
				}
			}
		})
	}
	repeat(func(int) { db.equal("export", db.export(first), want) })
	repeat(func(round int) {
		report := db.ingest(fmt.Sprintf("<order><id>n%d</id><item><no>0077</no></item></order>", round))
		db.equal("stored", fmt.Sprint(report.Stored), "1")
	})
	for range 4 {
		db.apply(changed("no: text", "no: LINE_NO", "table: item", "table: line"))
		db.apply(orderMapping)
	}
	close(done)
	beside.Wait()
	db.sql("select count(*) from o.document left join o.item using (_doc) where _doc > 3 and no is distinct from '0077'", "0")
}

func TestCommentsAndFieldsFollowARenamedParent(t *testing.T) {
	db := newOrders(t)
	const comment = "select obj_description('o.note'::regclass), (select min(parent_table) from idocdb.fields where table_name = 'note')"
	db.apply(changed("table: item", "table: line"))
	db.sql(comment, "one row for each item/note; its parent table is line|line")
	db.query("comment on table o.note is 'mine'")
	db.apply(changed("table: item", "table: position"))
	db.sql(comment, "mine|position")
}

func TestWhichNamesakeIsForeignIsContent(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply("{name: n, document: /D, namespace_aware: true, elements: {A: text, B: text}}")
	for _, content := range []string{`<x:A>1</x:A><A>2</A>`, `<A>1</A><x:A>2</x:A>`, `<x:A>1</x:A><B>2</B>`, `<A>1</A><x:B>2</x:B>`} {
		text := `<D xmlns:x="urn:x">` + content + `</D>`
		db.equal("stored", fmt.Sprint(db.ingest(text).Stored), "1")
		db.equal("duplicates", fmt.Sprint(db.ingest(strings.NewReplacer("x:", "y:", ":x=", ":y=").Replace(text)).Duplicates), "1")
	}
}

func TestADisplacedNamesakeLeavesOtherColumnsAlone(t *testing.T) {
	t.Parallel()
	const rest = `elements: {Amt: text, Ref: text}, derive: {of_amt: Amt, of_ref: Ref}}`
	db := newDatabase(t)
	db.apply("{name: n, document: /D, " + rest)
	db.ingest(`<D><Amt xmlns="urn:other">5</Amt><Ref>r</Ref></D>`)
	db.sql("update n.document set of_ref = 'edited' returning of_amt", "5")
	db.apply("{name: n, document: /D, namespace_aware: true, " + rest)
	db.sql("select amt, of_amt, of_ref from n.document", "||edited")
	db.apply("{name: n, document: /D, " + rest)
	db.sql("select amt, of_amt, of_ref from n.document", "5|5|edited")
}

func TestANewVersionIsNoLongerForeign(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply(`{name: n, document: /D, namespace: "urn:v1", namespace_aware: true, elements: {Amt: text}}`)
	db.ingest(`<D xmlns="urn:v1"><Amt xmlns="urn:v2">5</Amt></D>`)
	db.apply(`{name: n, document: /D, namespace: ["urn:v1", "urn:v2"], namespace_aware: true, elements: {Amt: text}}`)
	db.sql("select amt from n.document", "5")
}
