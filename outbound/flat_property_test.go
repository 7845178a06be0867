package outbound_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

// A flatEdit changes the model at a segment, and returns the SQL that makes the same change.
type flatEdit func(t *rapid.T, f *flatFile, at int) string

// TestFlatExactAndColumnsWin checks that a generated flat file comes back exactly,
// and after an edit in SQL with that change and no other.
func TestFlatExactAndColumnsWin(t *testing.T) {
	t.Parallel()
	seeded(t)
	checkFlatModel(t, newDatabase(t, flatMapping), func(sql string) string { return sql })
}

// checkFlatModel passes the SQL of each edit through translate.
func checkFlatModel(t *testing.T, db *database, translate func(string) string) {
	t.Helper()
	docnum := 0
	rapid.Check(t, func(t *rapid.T) {
		docnum++
		f := drawFlatFile(t, docnum)
		doc := db.storeFlat(t, f.String(), docnum)
		sel := store.Selection{Where: "_doc = " + doc}
		if got := db.export(sel); got != f.String() {
			t.Fatalf("export is not exact:\n got %q\nwant %q", got, f)
		}

		edit := rapid.SampledFrom([]flatEdit{updateField, deleteSegment, insertNote}).Draw(t, "edit")
		sql := edit(t, f, rapid.IntRange(0, len(f.segments)-1).Draw(t, "segment"))
		db.query(strings.ReplaceAll(translate(sql), "$doc", doc))
		if got := db.export(sel); got != f.String() {
			t.Fatalf("after %s\n got %q\nwant %q", sql, got, f)
		}
	})
}

// TestFlatToXMLToFlat checks that every field's text survives both conversions.
func TestFlatToXMLToFlat(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	seeded(t)
	first, second := newDatabase(t, flatMapping), newDatabase(t, flatMapping)
	convert := func(t *rapid.T, db *database, text string, docnum int, to outbound.Format) string {
		var out strings.Builder
		sel := store.Selection{Where: "_doc = " + db.storeFlat(t, text, docnum)}
		report, err := outbound.Export(t.Context(), db.store, sel, outbound.Stream(&out), outbound.Options{Format: to})
		if err != nil || report.Documents != 1 {
			t.Fatalf("to %s: %v, %+v", to, err, report)
		}
		return out.String()
	}
	docnum := 0
	rapid.Check(t, func(t *rapid.T) {
		docnum++
		f := drawFlatFile(t, docnum)
		xml := convert(t, first, f.String(), docnum, outbound.XML)
		f.padding = "segment"
		f.end = "\n"
		f.numbered = "correctly"
		if got := convert(t, second, xml, docnum, outbound.Flat); got != f.String() {
			t.Fatalf("through %s\n got %q\nwant %q", xml, got, f)
		}
	})
}

// TestOwnFlatOutputReloads checks that after any edits, a segment with two places goes back into its own table.
func TestOwnFlatOutputReloads(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	seeded(t)
	first, second := newDatabase(t, flatMapping), newDatabase(t, flatMapping)
	const tree = `select array(select (name, day)::text from flat.remark where _doc = $doc order by _seq),
		array(select (posex, name, price, array(select (n.name, n.day)::text from flat.note n
			where (n._doc, n._parent) = (i._doc, i._seq) order by n._seq))::text from flat.item i where _doc = $doc order by _seq)`
	docnum := 0
	rapid.Check(t, func(t *rapid.T) {
		docnum++
		f := drawFlatFile(t, docnum)
		if f.numbered == "wrongly" {
			t.Skip("its numbers may happen to name the other place")
		}
		doc := first.storeFlat(t, f.String(), docnum)
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			sql := "insert into flat.remark (_doc, name) values ($doc, 'for all')"
			if len(f.segments) > 0 && rapid.Bool().Draw(t, "in an item") {
				edit := rapid.SampledFrom([]flatEdit{updateField, deleteSegment, insertNote}).Draw(t, "edit")
				sql = edit(t, f, rapid.IntRange(0, len(f.segments)-1).Draw(t, "segment"))
			}
			first.query(strings.ReplaceAll(sql, "$doc", doc))
		}
		var out strings.Builder
		options := outbound.Options{Format: rapid.SampledFrom([]outbound.Format{"", outbound.Flat}).Draw(t, "format")}
		_, err := outbound.Export(t.Context(), first.store, store.Selection{Where: "_doc = " + doc}, outbound.Stream(&out), options)
		first.check(err)
		again := second.storeFlat(t, out.String(), docnum)
		got, want := second.query(strings.ReplaceAll(tree, "$doc", again)), first.query(strings.ReplaceAll(tree, "$doc", doc))
		if got != want {
			t.Fatalf("%s\n got %s\nwant %s", &out, got, want)
		}
	})
}

// storeFlat loads an IDoc of the flat mapping, and returns its id.
func (db *database) storeFlat(t *rapid.T, text string, docnum int) string {
	if report := db.ingest(text); report.Stored != 1 {
		t.Fatalf("%q: %+v", text, report)
	}
	return db.query(fmt.Sprintf("select _doc from flat.document where docnum = '%016d'", docnum))
}

func (s segment) where() string { return fmt.Sprintf(" where _doc = $doc and _seq = %d", s.seq) }

func updateField(t *rapid.T, f *flatFile, at int) string {
	s := f.segments[at]
	k := rapid.IntRange(0, len(s.texts)-1).Draw(t, "field")
	field := flatFields[s.table][k]
	value, written := "'"+field.value+"'", field.written
	if strings.Trim(s.texts[k], "/0") != "" && rapid.Bool().Draw(t, "null") {
		value, written = "null", ""
	}
	s.texts[k] = written
	return fmt.Sprintf("update flat.%s set %s = %s", s.table, field.column, value) + s.where()
}

// afterNotes returns where the notes end that follow a segment.
func (f *flatFile) afterNotes(at int) int {
	for at++; at < len(f.segments) && f.segments[at].table == "note"; {
		at++
	}
	return at
}

func deleteSegment(_ *rapid.T, f *flatFile, at int) string {
	s, end := f.segments[at], at+1
	if s.table == "item" {
		end = f.afterNotes(at)
	}
	f.segments = slices.Delete(f.segments, at, end)
	f.renumber()
	return "delete from flat." + s.table + s.where()
}

func insertNote(_ *rapid.T, f *flatFile, at int) string {
	for f.segments[at].table != "item" {
		at--
	}
	f.segments = slices.Insert(f.segments, f.afterNotes(at), segment{table: "note", texts: []string{"new", ""}})
	f.renumber()
	return fmt.Sprintf("insert into flat.note (_doc, _parent, name) values ($doc, %d, 'new')", f.segments[at].seq)
}
