package evolve_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	oneGroup  = "<R><Id>1</Id><Group><Name>a</Name><Line><Amount>1.50</Amount></Line></Group></R>"
	twoGroups = "<R><Id>2</Id><Group><Name>b</Name><Line><Amount>2.50</Amount></Line></Group><Group><Name>c</Name><Line><Amount>3.50</Amount></Line></Group></R>"
	newField  = "<R><Id>3</Id><New>x</New></R>"
)

func TestOldQueriesFailAfterAMove(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve(oneGroup)
	f.expectIn(fmt.Sprint(f.evolve(twoGroups).Warnings), "move from the table document to the new table", "the table line is renamed")
	group, line := f.mapping().Find("Group").Table.Name, f.mapping().Find("Group/Line").Table.Name
	f.expect(f.query(fmt.Sprintf(`select string_agg(group_name || amount, ' ' order by 1) from r.%q g join r.%q l on (l._doc, l._parent) = (g._doc, g._seq)`, group, line)),
		"a1.50 b2.50 c3.50")

	later := "<R><Id>3</Id><GroupName>z</GroupName><Line><Amount>9.50</Amount></Line></R>" // they would like the old names
	f.evolve(later)
	f.expect(f.query(`select to_regclass('r.line') is null, not exists (select from idocdb.fields where (table_name, column_name) = ('document', 'group_name'))`), "t|t")
	f.expect(f.export(), oneGroup+twoGroups+later)
}

func TestOnlyTheDocumentsThatNeedABlockedChangeAreRejected(t *testing.T) {
	t.Parallel()
	const label = "<R><Id>2</Id><Share>FV/7</Share></R>"
	for name, c := range map[string]struct{ sql, message string }{
		"a view of a column that moves":   {"create view mine as select group_name from r.document", twoGroups},
		"a view with the old join":        {"create view mine as select amount from r.document d join r.line l on (l._doc, l._parent) = (d._doc, d._seq)", twoGroups},
		"an index on a column that moves": {"create index mine on r.document (group_name)", twoGroups},
		"a key with the old parent":       {"alter table r.line add constraint mine foreign key (_doc, _parent) references r.document deferrable initially deferred", twoGroups},
		"a view of whole rows":            {"create view mine as select to_jsonb(d)->>'group_name' from r.document d", twoGroups},
		"a trigger": {`create function f() returns trigger language plpgsql as 'begin perform new.group_name; return new; end';
			create trigger mine before insert on r.document for each row execute function f()`, twoGroups},
		"a trigger that names a table which is renamed": {`create function f() returns trigger language plpgsql as 'begin perform from r.line; return new; end';
			create trigger mine before insert on r.document for each row execute function f()`, twoGroups},
		"a view of a guessed column":  {"create view mine as select share from r.document", label},
		"a check on a guessed column": {"alter table r.document add constraint mine check (share > 0)", label},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFeed(t)
			f.evolve(oneGroup, "<R><Id>0</Id><Share>0.5</Share></R>")
			f.query(c.sql)
			o := f.evolve(c.message, newField)
			f.expect(fmt.Sprint(o.Stored, o.Rejected, o.Unmapped), "1 1 0")
			f.expectIn(o.rejects, "that change was refused", "mine", "replay --evolve")
		})
	}
}

func TestWhatIsAllowedOnceGetsNoTable(t *testing.T) {
	t.Parallel()
	const (
		schema = `<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="R"><complexType><sequence>
			<element name="A" type="string" minOccurs="0"/></sequence></complexType></element></schema>`
		once, twice = "<R><A>a</A></R>", "<R><A>b</A><A>c</A></R>"
		top         = "name: r\ndocument: /R\nelements: {A: text}\n"
	)
	for name, c := range map[string]struct {
		mapping string
		batches [][]string
		want    string
	}{
		"by its schema":                    {"", [][]string{{schema, once}, {schema, twice}}, "text: a"},
		"by a schema that was given once":  {"", [][]string{{schema, once}, {twice}}, "text: a"},
		"by its schema, in the first load": {"", [][]string{{schema, once, twice}}, "text: a"},
		"unless the schema never had it":   {"", [][]string{{strings.ReplaceAll(schema, `"A"`, `"B"`), "<R/>"}, {once}, {twice}}, "text: a b c"},
		"by a view":                        {top + "evolve: all\nviews: {v: {columns: {a: A}}}", [][]string{{once}, {twice}}, "text: a"},
		"unless that takes all values":     {top + "evolve: all\nviews: {v: {columns: {a: join(A)}}}", [][]string{{once}, {twice}}, "text: a b c"},
		"by the mapping":                   {top + "evolve: all\nrepeats: never", [][]string{{once}, {twice}}, "text: a"},
		"by default":                       {top, [][]string{{once}, {twice}}, "text: a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFeed(t)
			if c.mapping != "" {
				f.check(f.store.Register(t.Context(), f.parse(c.mapping)))
			}
			for _, batch := range c.batches {
				f.evolve(batch...)
			}
			f.expect(f.values("A"), c.want)
		})
	}
}

func TestNoneChangesNothing(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.check(f.store.Register(t.Context(), f.parse("name: r\ndocument: /R\nevolve: none\nelements: {Id: text}")))
	o := f.evolve(newField, "<Other><A>1</A></Other>")
	f.expect(fmt.Sprint(o.Stored, o.Unmapped, " ", f.query("select max(version) from idocdb.mappings")), "2 1 1")
}

func TestNamesThatUsersHaveTaken(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.query("create schema r")
	f.evolve("<R><Id>1</Id></R>")
	f.query(fmt.Sprintf("alter table %s.document add new text; create view %[1]s.line as select 1", f.mapping().Name))
	o := f.evolve(newField, oneGroup)
	f.expect(fmt.Sprint(o.Stored, o.Unmapped, " ", f.values("New")), "2 0 text: x")
}

func TestADocumentThatIsRejectedAnywayMovesNothing(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.evolve("<R><Amount>10.50</Amount><Vat><Rate>1.5</Rate></Vat></R>")
	o := f.evolve("<R><Amount>abc</Amount><Vat><Rate>1.5</Rate></Vat><Vat><Rate>2.5</Rate></Vat></R>", newField)
	f.expect(fmt.Sprint(o.Stored, o.Rejected, " ", f.query("select sum(vat_rate) from r.document")), "1 1 1.5")
}

func TestAnExistingMappingGetsNoKeyOrViews(t *testing.T) {
	t.Parallel()
	f := newFeed(t)
	f.check(f.store.Register(t.Context(), f.parse("name: r\nidoc: ORDERS05\nelements: {EDI_DC40: {elements: {DOCNUM: text}}}")))
	f.evolve("<ORDERS05><IDOC><EDI_DC40><DOCNUM>1</DOCNUM></EDI_DC40><E1EDK01><BELNR>45</BELNR></E1EDK01></IDOC></ORDERS05>")
	if m := f.mapping(); m.Find("E1EDK01/BELNR") == nil || len(m.Key)+len(m.Views) > 0 {
		t.Errorf("got\n%s", m.Source)
	}
}
