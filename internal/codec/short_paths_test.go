package codec_test

import (
	"cmp"
	"fmt"
	"html"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// shortPathsMapping allows every short path: it has no namespaces, plain fields, and rows with
// constant start tags, also right after a text. Some names differ only in their case or length.
const shortPathsMapping = `
name: short
document: //order
elements:
  "@version": {fixed: "1"}
  "@note": text
  id: text
  ID: {column: upper_id, format: text}
  id2: text
  day: {format: date, invalid: keep}
  head:
    table: head
    elements:
      name: text
      remark: {format: text, elements: {part: {table: part, elements: {code: text}}, b: text}}
  item:
    table: item
    elements:
      "@SEGMENT": {fixed: "1"}
      no: {format: ITEM_NO, invalid: keep}
      due: {format: 'date(null="00000000")', invalid: keep}
      price: {format: decimal(scale=2), invalid: keep, elements: {"@unit": text}}
      tag: {table: tag, format: text}
      lot: {elements: {batch: text, bin: text, plant: text}}
  box:
    table: box
    elements:
      "@kind": {fixed: "a&b"}
      label: text
`

// TestShortPathsAgreeWithGeneralPaths compares them on generated documents, before and after edits.
func TestShortPathsAgreeWithGeneralPaths(t *testing.T) {
	t.Parallel()
	m, err := metadata.Parse("mapping.yaml", []byte(shortPathsMapping), metadata.Options{})
	check(t, err)
	set := codec.NewSet([]*metadata.Mapping{m})
	messages := rapid.Custom(func(t *rapid.T) string { return drawMessage(t, m.Root) })
	edits := rapid.SliceOfN(rapid.Custom(drawEdit), 1, 6)

	examples := 1000
	if testing.Short() {
		examples = 200
	}
	accepted := 0
	for seed := range examples {
		accepted += comparePaths(t, set, messages.Example(seed), edits.Example(seed))
	}
	if accepted < examples*9/10 {
		t.Errorf("only %d of %d documents were accepted, so few were written", accepted, examples)
	}
}

// A rowEdit changes a document's rows, as a statement in SQL would.
type rowEdit struct {
	name  string
	apply func(*record.Document)
}

// comparePaths requires that the short and the general paths read the same rows from text, and write
// the same bytes from them: at first, and after each edit. It returns how many documents were accepted.
func comparePaths(t *testing.T, set *codec.Set, text string, edits []rowEdit) (accepted int) {
	t.Helper()
	message, err := set.Open(record.Input{Name: "in.xml", Body: strings.NewReader(text), Size: int64(len(text))})
	check(t, err)
	for doc, err := range message.RawDocuments() {
		check(t, err)
		if doc.Mapping == nil {
			continue
		}
		var short, general codec.Coder
		general.DisableShortPaths(doc.Mapping)
		got := short.Decode(message.Message, message.Style, doc)
		want := general.Decode(message.Message, message.Style, doc)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%q is read differently.\n  short: %v\n%s\ngeneral: %v\n%s", text, got.Problem, showRows(got), want.Problem, showRows(want))
		}
		if got.Problem != nil {
			continue
		}
		accepted++

		var done []string
		for _, edit := range slices.Insert(slices.Clone(edits), 0, rowEdit{"load", func(*record.Document) {}}) {
			edit.apply(&got.Document)
			done = append(done, edit.name)
			gotText, gotErr := short.Encode(nil, message.Style, &got.Document)
			wantText, wantErr := general.Encode(nil, message.Style, &got.Document)
			if string(gotText) != string(wantText) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
				t.Fatalf("%q is written differently after %q.\n  short: %q, %v\ngeneral: %q, %v", text, done, gotText, gotErr, wantText, wantErr)
			}
		}
	}
	return accepted
}

func showRows(a *record.Arrival) string {
	var lines []string
	for _, row := range a.Rows {
		lines = append(lines, fmt.Sprintf("\t%s %d %v %q", a.Mapping.Tables[row.Table].Name, row.Seq, row.Values, row.Residue))
	}
	return strings.Join(lines, "\n")
}

func drawEdit(t *rapid.T) rowEdit {
	row := rapid.IntRange(0, 20).Draw(t, "row")
	column := rapid.IntRange(0, 4).Draw(t, "column")
	text := pick(t, "NULL", "", "7", "2030-02-03", `x < "y" & 'z'`, "a\r\nb", "€", "\x01")
	return pick(t, setValue(row, column, text), setValue(row, column, text), clearRow(row), insertRow(row), deleteRow(row), clearResidues())
}

// The edits count rows and columns in a circle, so that any number names one.

func setValue(row, column int, text string) rowEdit {
	return rowEdit{fmt.Sprintf("set column %d of row %d to %s", column, row, text), func(d *record.Document) {
		if values := d.Rows[row%len(d.Rows)].Values; len(values) > 0 {
			values[column%len(values)] = value(text)
		}
	}}
}

func clearRow(row int) rowEdit {
	return rowEdit{fmt.Sprintf("set row %d to NULL", row), func(d *record.Document) {
		clear(d.Rows[row%len(d.Rows)].Values)
	}}
}

// insertRow adds a sibling that has the same values and no residue.
func insertRow(row int) rowEdit {
	return rowEdit{fmt.Sprintf("copy row %d", row), func(d *record.Document) {
		if r := d.Rows[row%len(d.Rows)]; r.Table != 0 {
			seq := int32(1000 + len(d.Rows))
			d.Rows = append(d.Rows, record.Row{Table: r.Table, Seq: seq, Parent: r.Parent, Values: slices.Clone(r.Values)})
		}
	}}
}

func deleteRow(row int) rowEdit {
	return rowEdit{fmt.Sprintf("delete row %d", row), func(d *record.Document) {
		if i := row % len(d.Rows); d.Rows[i].Table != 0 {
			d.Rows = slices.Delete(d.Rows, i, i+1)
		}
	}}
}

func clearResidues() rowEdit {
	return rowEdit{"clear the residues", func(d *record.Document) {
		for i := range d.Rows {
			d.Rows[i].Residue = nil
		}
	}}
}

func pick[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "option") }

// xmlAuthor writes documents in one style, and sometimes differs from it.
type xmlAuthor struct {
	t       *rapid.T
	newline string
	indent  string
	prefix  string
	quote   string
	empty   string // how an empty element ends, or "" for an end tag
}

func drawMessage(t *rapid.T, root *metadata.Element) string {
	a := xmlAuthor{
		t:       t,
		newline: pick(t, "", "\n", "\r\n"),
		prefix:  pick(t, "", "", "", "p:"),
		quote:   pick(t, `"`, `"`, "'"),
		empty:   pick(t, "/>", " />", ""),
	}
	if a.newline != "" {
		a.indent = pick(t, "  ", "\t", "")
	}
	return pick(t, "", `<?xml version="1.0" encoding="latin1"?>`) + a.element(root, 0)
}

// rarely is true about one time in ten. It avoids the ends of the range, which rapid prefers.
func (a xmlAuthor) rarely() bool { return rapid.IntRange(0, 9).Draw(a.t, "rarely") == 5 }

// mostly returns usual, and rarely one of the others.
func (a xmlAuthor) mostly(usual string, others ...string) string {
	if a.rarely() {
		return pick(a.t, others...)
	}
	return usual
}

func (a xmlAuthor) lead(depth int) string {
	return a.mostly(a.newline+strings.Repeat(a.indent, depth), "", " ", "<!-- c -->", "<unknown>u</unknown>")
}

func (a xmlAuthor) text(e *metadata.Element) string {
	usual := map[string]string{"day": "20260302", "due": "20260401", "no": "000010", "price": "1.50"}[e.Local]
	return a.mostly(cmp.Or(usual, "abc"), "", " ", "10", "00000000", "a &amp; b", "&#x41;", "a\nb", "ä")
}

func (a xmlAuthor) element(e *metadata.Element, depth int) string {
	name := a.mostly(a.prefix, "", "p:") + e.Local
	tag := "<" + name
	if depth == 0 {
		tag += " xmlns:p=" + a.quote + "urn:p" + a.quote
	}
	var attributes, children []string
	for _, child := range e.Children {
		switch {
		case a.rarely(): // leave it out
		case child.Attribute:
			text := cmp.Or(html.EscapeString(child.Fixed.Text), a.text(child))
			attributes = append(attributes, " "+child.Local+"="+a.quote+a.mostly(text, "2")+a.quote)
		case child.Repeats:
			for range rapid.IntRange(0, 2).Draw(a.t, "rows") {
				children = append(children, a.element(child, depth+1))
			}
		default:
			children = append(children, a.element(child, depth+1))
		}
	}
	if a.rarely() {
		children = rapid.Permutation(children).Draw(a.t, "order")
	}
	tag += strings.Join(attributes, "") + a.mostly("", " ", ` x="y"`)

	var content strings.Builder
	if e.Column != nil {
		content.WriteString(a.mostly(a.text(e), "<![CDATA[c]]>", "1<b/>"))
	}
	for _, child := range children {
		if content.Len() > 0 && e.Column != nil && !a.rarely() {
			content.WriteString(child) // white space would become part of the text
		} else {
			content.WriteString(a.lead(depth+1) + child)
		}
	}
	if len(children) > 0 {
		content.WriteString(a.lead(depth))
	}
	if content.Len() == 0 && a.empty != "" {
		return tag + a.empty
	}
	return tag + ">" + content.String() + "</" + name + a.mostly("", " ") + ">"
}
