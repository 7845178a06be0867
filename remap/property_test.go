package remap_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"pgregory.net/rapid"

	"example.com/idocdb/formatter"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

// TestAnySeriesOfChanges checks that export and verify say the same after each
// change, and that a document without edits has the rows of a fresh load, also
// when the change's scope let apply skip it.
func TestAnySeriesOfChanges(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs many statements")
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	db := newDatabase(t)
	scopes := map[remap.Scope]int{}
	round := 0
	rapid.Check(t, func(t *rapid.T) {
		round++
		db.fatal = t.Fatal
		model, name := newModel(), fmt.Sprint("m", round)
		defer db.query("drop schema if exists " + name + " cascade")
		model.start(t)
		db.apply(model.mapping(name))
		documents := make([]string, 4)
		for i := range documents {
			documents[i] = model.element(t, rapid.SampledFrom([]int{1000, 8, 2}).Draw(t, "oddness"))
		}
		message := fmt.Sprintf("<orders round='%d'>%s</orders>", round, strings.Join(documents, ""))
		t.Log(model.mapping(name), "\n", message)
		db.equal("stored", fmt.Sprint(db.ingest(message).Stored), "4")
		edit(t, db, db.parse(model.mapping(name)))
		before := db.outside(store.Selection{Type: name})
		for range 5 {
			model.change(t)
			t.Log(model.mapping(name))
			scopes[db.apply(model.mapping(name)).Scope]++
			db.equal("export and verify", db.outside(store.Selection{Type: name}), before)
			compareWithFresh(db, db.parse(model.mapping(name)), message)
		}
	})
	if len(scopes) < 3 {
		t.Errorf("the changes had only the scopes %v", scopes)
	}
}

// edit changes the first document in SQL.
func edit(t *rapid.T, db *database, m *metadata.Mapping) {
	values := map[formatter.Type]string{"text": "'x < y'", "bigint": "77", "numeric": "2.5", "date": "'2030-02-03'"}
	doc := fmt.Sprintf("(select min(_doc) from %s.document)", m.Name)
	for range rapid.IntRange(0, 4).Draw(t, "edits") {
		table := m.Tables[rapid.IntRange(0, len(m.Tables)-1).Draw(t, "table")]
		name, seq := pgx.Identifier{m.Name, table.Name}.Sanitize(), rapid.IntRange(0, 2).Draw(t, "seq")
		sql := "select"
		switch kind := rapid.SampledFrom([]string{"update", "null", "insert", "delete"}).Draw(t, "edit"); {
		case kind == "delete" && table.Parent != nil:
			sql = fmt.Sprintf("delete from %s where _doc = %s and _seq = %d", name, doc, seq)
		case kind == "insert" && (table.Name == "item" || table.Name == "note" || table.Name == "part"):
			parent := pgx.Identifier{m.Name, table.Parent.Name}.Sanitize()
			sql = fmt.Sprintf("insert into %s (_doc, _parent) select _doc, _seq from %s where _doc = %s and _seq = %d", name, parent, doc, seq)
		case len(table.Columns) > 0:
			column, value := table.Columns[rapid.IntRange(0, len(table.Columns)-1).Draw(t, "column")], "null"
			if kind != "null" {
				value = values[column.Type]
			}
			sql = fmt.Sprintf("update %s set %s = %s where _doc = %s and _seq <= %d", name, pgx.Identifier{column.Name}.Sanitize(), value, doc, seq)
		}
		t.Log(sql)
		db.query(sql)
	}
}

// compareWithFresh compares each stored document but the first with what loading it now would give.
func compareWithFresh(db *database, m *metadata.Mapping, message string) {
	var stored []*pg.Document
	for batch, err := range pg.Of(db.store).Read(db.t.Context(), pg.Query{Selection: pg.Selection{Type: m.Name}}) {
		db.check(err)
		stored = append(stored, batch...)
	}
	for input, err := range inbound.Bytes("in.xml", []byte(message)) {
		db.check(err)
		opened, err := codec.NewSet([]*metadata.Mapping{m}).Open(input)
		db.check(err)
		var coder codec.Coder
		for raw, err := range opened.RawDocuments() {
			if db.check(err); raw.Position > 0 {
				fresh := coder.Decode(&record.Message{}, opened.Style, raw)
				db.equal("the rows of "+raw.Text, rowsOf(&stored[raw.Position].Document), rowsOf(&fresh.Document))
			}
		}
	}
}

func rowsOf(d *record.Document) string {
	var b strings.Builder
	d.Sort()
	for _, row := range d.Rows {
		fmt.Fprintf(&b, "\n%s[%d] in %d: %v %q", d.Mapping.Tables[row.Table].Name, row.Seq, row.Parent, row.Values, row.Residue)
	}
	return b.String()
}
