package outbound_test

import (
	"flag"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/store"
)

// An edit changes the model and returns the SQL that makes the same change,
// with a regular expression for the text that takes the place of hole.
type edit func(t *rapid.T, g *generator, order *element) (sql, filling string)

const hole = "\x00"

// TestExactAndColumnsWin checks the two promises on generated documents: export
// gives the same bytes, and after an edit in SQL it gives that change and no other.
func TestExactAndColumnsWin(t *testing.T) {
	t.Parallel()
	seeded(t)
	checkXMLModel(t, newDatabase(t, modelMapping), func(sql string) string { return sql })
}

// checkXMLModel passes the SQL of each edit through translate.
func checkXMLModel(t *testing.T, db *database, translate func(string) string) {
	t.Helper()
	id := 0
	rapid.Check(t, func(t *rapid.T) {
		id++
		g := newGenerator(t)
		order := g.order(id)
		if report := db.ingest(g.message(order)); report.Stored != 1 {
			t.Fatalf("%q: %+v", g.message(order), report)
		}
		doc := db.query(fmt.Sprintf("select _doc from model.document where id = '%d'", id))
		sel := store.Selection{Where: "_doc = " + doc}
		if got, want := db.export(sel), g.message(order); got != want {
			t.Fatalf("export is not exact:\n got %q\nwant %q", got, want)
		}

		sql, filling := rapid.SampledFrom([]edit{update, setNull, deleteRow, insertRow}).Draw(t, "edit")(t, g, order)
		db.query(strings.ReplaceAll(translate(sql), "$doc", doc))
		want := strings.Replace(regexp.QuoteMeta(g.message(order)), hole, filling, 1)
		if got := db.export(sel); !regexp.MustCompile("^" + want + "$").MatchString(got) {
			t.Fatalf("after %s\n got %q\nwant %q, with %s in the hole", sql, got, g.message(order), filling)
		}
	})
}

// seeded makes a run repeatable, unless a seed was asked for. Under -short, it also makes the run smaller.
func seeded(t *testing.T) {
	t.Helper()
	if checks := flag.Lookup("rapid.checks"); testing.Short() && checks.Value.String() == checks.DefValue {
		if err := checks.Value.Set("25"); err != nil { // rapid runs a fifth of them under -short
			t.Fatal(err)
		}
	}
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}

// choose draws an element that passes the filter, with its parent.
func choose(t *rapid.T, order *element, filter func(*element) bool) (parent, child *element) {
	var found [][2]*element
	order.walk(func(parent, child *element) {
		if child.markup == "" && filter(child) {
			found = append(found, [2]*element{parent, child})
		}
	})
	if len(found) == 0 {
		t.Skip("nothing to edit")
	}
	pair := found[rapid.IntRange(0, len(found)-1).Draw(t, "target")]
	return pair[0], pair[1]
}

func (e *element) where() string {
	return fmt.Sprintf(" where _doc = $doc and _seq = %d", e.seq)
}

func (e *element) remove(child *element) {
	e.children = slices.DeleteFunc(e.children, func(c *element) bool { return c == child })
}

func update(t *rapid.T, _ *generator, order *element) (sql, filling string) {
	_, field := choose(t, order, func(e *element) bool { return e.column != "" && e.column != "id" })
	value, written := "x < y", html.EscapeString("x < y")
	switch field.column {
	case "day", "due":
		value, written = "2030-02-03", "20300203"
	case "posex":
		value, written = "77", "000077"
	case "price":
		value, written = "-3.10", "3.10-"
	case "sum":
		value, written = "1.5", "1.5" // equal to 1.50 in SQL, yet another text
	}
	if field.text == "" && field.selfClosing {
		field.space = "" // it was part of how the empty element ended
	}
	field.text = hole
	return fmt.Sprintf("update model.%s set %s = '%s'", field.table, field.column, value) + field.where(), regexp.QuoteMeta(written)
}

func setNull(t *rapid.T, _ *generator, order *element) (sql, filling string) {
	parent, field := choose(t, order, func(e *element) bool {
		return (e.column == "posex" || e.column == "day" || e.column == "sum") && strings.ContainsAny(e.text, "123456789")
	})
	parent.remove(field)
	return fmt.Sprintf("update model.%s set %s = null", field.table, field.column) + field.where(), ""
}

func deleteRow(t *rapid.T, _ *generator, order *element) (sql, filling string) {
	parent, row := choose(t, order, func(e *element) bool { return e.rowOf })
	parent.remove(row)
	return "delete from model." + row.table + row.where(), ""
}

func insertRow(t *rapid.T, _ *generator, order *element) (sql, filling string) {
	item, sibling := choose(t, order, func(e *element) bool { return e.rowOf && e.table != "item" })
	last := 0
	for i, child := range item.children {
		if child.rowOf && child.table == sibling.table {
			last = i
		}
	}
	item.children = slices.Insert(item.children, last+1, &element{markup: hole})
	column, filling := "note", `\s*<(p:)?NOTE>new</(p:)?NOTE>`
	if sibling.table == "part" {
		column, filling = "id", `\s*<(p:)?PART>\s*<(p:)?ID>new</(p:)?ID>\s*</(p:)?PART>`
	}
	return fmt.Sprintf("insert into model.%s (_doc, _parent, %s) values ($doc, %d, 'new')", sibling.table, column, item.seq), filling
}
