package codec_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

const salesMapping = `
name: sales
idoc: PARCEL01
key: [EDI_DC40/DOCNUM]
elements:
  "@BEGIN": {fixed: "1"}
  EDI_DC40: {elements: {"@SEGMENT": {fixed: "1"}, TABNAM: text, MANDT: text, DOCNUM: text, IDOCTYP: text, SNDLAD: text, RCVPOR: text}}
  Z1ITEM:
    table: item
    elements:
      NAME: {format: text, width: 20}
      CITY: {format: text, width: 10}
      NETWR: {format: decimal, width: 12}
      Z1TEXT: {table: item_text, elements: {LINE: {format: text, width: 20}}}
      Z1DATE: {table: item_date, elements: {DAY: {format: text, width: 8}}}
  Z1TEXT: {table: header_text, elements: {LINE: {format: text, width: 20}}}
  Z1SUM: {elements: {TOTAL: {format: decimal, width: 12}, CURCY: {format: text, width: 3}}}
`

func paddedControl(docnum int) string { return fmt.Sprintf("%-524s", control(docnum)) }

// recordOf returns a data record at the top level of a document.
func recordOf(docnum, segnum int, name, fields string) string {
	return fmt.Sprintf("%-30s100%016d%s%s", name, docnum, numbers(segnum, 0, 2), fields)
}

// item returns a record that is padded to its segment's length.
func item(docnum, segnum int) string {
	return recordOf(docnum, segnum, "Z1ITEM", fmt.Sprintf("%-20s%-10s%-12s", "Alder", "Ulm", "311.20"))
}

func unended(records ...string) string { return strings.Join(records, "\n") }

// outcomes gives each document's number of rows or the line of its problem, and checks that a replay gives the same.
func (l *loaded) outcomes() string {
	l.t.Helper()
	if l.message.Problem != nil {
		return "message: " + l.message.Problem.Cause
	}
	var coder codec.Coder
	style, err := coder.Style(l.message.Message.Style)
	check(l.t, err)
	var out []string
	for _, a := range l.arrivals {
		again := coder.Decode(a.Message, style, codec.RawDocument{Text: a.Input, Position: a.Position, Line: a.Line, Type: a.Type, Mapping: a.Mapping})
		if fmt.Sprint(again.Problem) != fmt.Sprint(a.Problem) {
			l.t.Errorf("a replay gives %v, not %v", again.Problem, a.Problem)
		}
		if a.Problem != nil {
			out = append(out, fmt.Sprintf("%s at %d", a.Problem.Reason, a.Problem.Line))
		} else {
			out = append(out, fmt.Sprintf("%d rows", len(a.Rows)))
		}
	}
	return strings.Join(out, ", ")
}

func TestTruncationRejectsOnlyTheLastDocument(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it loads a file that is cut at each byte")
	}
	set := newSet(t, salesMapping)
	for _, framing := range []struct {
		end    string
		length int
	}{{"\n", 105}, {"\r\n", 1063}, {"", 1063}} {
		text, starts := "", map[int]bool{}
		add := func(record string, length int) {
			starts[len(text)], starts[len(text)-len(framing.end)], starts[len(text)-min(len(framing.end), 1)] = true, true, true
			text += fmt.Sprintf("%-*s", length, record) + framing.end
		}
		add(control(1), 524)
		add(item(1, 1), framing.length)
		second := len(text)
		add(control(4711), 524)
		add(item(4711, 1), framing.length)
		add(item(4711, 2), framing.length)
		for cut := second + len("ED"); cut < len(text)-len(framing.end); cut++ {
			l := load(t, set, text[:cut])
			if got := l.outcomes(); !starts[cut] && (!strings.HasPrefix(got, "2 rows, malformed") || !strings.Contains(l.problem().Cause, "ends inside")) {
				t.Fatalf("%+v, cut after %q: %s: %v", framing, text[second:cut], got, l.problem())
			}
		}
	}
}

func TestLastRecordWithoutALineEnd(t *testing.T) {
	t.Parallel()
	sum := func(fields string) string { return recordOf(1, 2, "Z1SUM", fields) }
	trimmed := func(record string) string { return strings.TrimRight(record, " ") }
	full := func(docnum int) string { return recordOf(docnum, 1, "Z1SUM", "311.20      EUR") }
	for _, c := range []struct{ name, text, want string }{
		{"whole", unended(paddedControl(1), item(1, 1), item(1, 2)), "3 rows"},
		{"the only one, whole", unended(paddedControl(1), item(1, 1), sum("311.20      EUR")), "2 rows"},
		{"the only one, of an older version", unended(paddedControl(1), item(1, 1), sum("311.20      ")), "2 rows"},
		{"an older version beside a newer", unended(paddedControl(1), item(1, 1), recordOf(1, 2, "Z2ITEM000", "Alder               ")), "3 rows"},
		{"as short as another", unended(paddedControl(1), item(1, 1), item(1, 2)[:93], item(1, 3)[:93]), "4 rows"},
		{"trimmed", unended(control(1), trimmed(item(1, 1)), sum("31")), "2 rows"},
		{"trimmed but for the control record", unended(paddedControl(1), trimmed(item(1, 1)), item(1, 2)[:95]), "3 rows"},
		{"trimmed and all alike", unended(paddedControl(1), trimmed(item(1, 1)), paddedControl(2), trimmed(item(2, 1))), "2 rows, 2 rows"},
		{"short, with a line end", lines(paddedControl(1), item(1, 1), item(1, 2)[:95]), "3 rows"},
		{"the only one, cut", unended(paddedControl(1), item(1, 1), sum("31")), "malformed at 3"},
		{"among records of 1063, cut between fields", unended(paddedControl(1), fmt.Sprintf("%-1063s", item(1, 1)), sum("311.20      ")), "malformed at 3"},
		{"among records of 1063, with all its fields", unended(paddedControl(1), fmt.Sprintf("%-1063s", item(1, 1)), sum("311.20      EUR")), "2 rows"},
		{"the only control record, cut in a value", control(1) + strings.Repeat(" ", 100) + "SAP", "malformed at 1"},
		{"the only data record, cut", unended(paddedControl(1), item(1, 1)[:95]), "malformed at 2"},
		{"the others are full", unended(paddedControl(1), full(1), paddedControl(2), full(2)[:75]), "1 rows, malformed at 4"},
		{"an unknown segment", unended(paddedControl(1), recordOf(1, 1, "Z1NEW", "abc  "), recordOf(1, 2, "Z1NEW", "a")), "malformed at 3"},
		{"a trimmed file, in a header", unended(control(1), trimmed(item(1, 1)), item(1, 2)[:40]), "malformed at 3"},
	} {
		if got := load(t, newSet(t, salesMapping), c.text).outcomes(); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestRecordsOfAnotherIDoc(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, text, want string }{
		{"a control record is missing", lines(control(1), item(1, 1), item(2, 1), item(2, 2), control(3), item(3, 1)), "2 rows, malformed at 3, 2 rows"},
		{"two are missing", lines(control(1), item(1, 1), item(2, 1), item(3, 1)), "2 rows, malformed at 3"},
		{"more is missing", lines(control(1), item(1, 1), item(2, 5), control(3), item(3, 1)), "malformed at 3, 2 rows"},
		{"they are mixed", lines(control(1), item(1, 1), item(2, 1), item(1, 2)), "malformed at 3"},
		{"none is its own", lines(control(1), item(2, 1)), "malformed at 2"},
		{"an unknown segment", lines(control(1), item(1, 1), recordOf(2, 1, "Z1NEW", "x")), "2 rows, malformed at 3"},
		{"zero in a header", lines(control(1), item(1, 1), item(0, 2)), "3 rows"},
		{"zero in the control record", lines(control(0), item(1, 1)), "2 rows"},
	} {
		if got := load(t, newSet(t, salesMapping), c.text).outcomes(); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestEditedDocnumReachesHeadersWithoutZeros(t *testing.T) {
	t.Parallel()
	set := newSet(t, salesMapping)
	short := func(record string) string { return strings.Replace(record, "0000000000004711", "4711            ", 1) }
	for _, docnum := range []int{4711, 0} {
		text := lines(paddedControl(docnum), short(item(4711, 1)), short(recordOf(4711, 2, "Z1NEW", "x")), item(4711, 3))
		l := load(t, set, text)
		if got := l.export(); got != text {
			t.Errorf("not exact: %q", got)
		}
		*l.column("docnum") = value("0000000000000815")
		if got, want := l.export(), lines(paddedControl(815), item(815, 1), recordOf(815, 2, "Z1NEW", "x"), item(815, 3)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDamageInAStreamedFile(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	const documents = 5400
	whole := paddedControl(1) + fmt.Sprintf("%-1063s", item(1, 1))
	text := strings.Repeat(whole, documents) + fmt.Sprintf("%-1063s", item(2, 1)) + whole[:524+95]
	got := load(t, newSet(t, salesMapping), text).outcomes()
	if want := strings.Repeat("2 rows, ", documents) + "malformed at 1, malformed at 1"; len(text) <= codec.InMemory || got != want {
		t.Errorf("%d bytes: …%s", len(text), got[max(len(got)-100, 0):])
	}
}

// convert applies a mapping to the first document, and returns its rows or the problem.
func (l *loaded) convert(mapping string) (string, *record.Problem) {
	l.t.Helper()
	m, err := metadata.Parse("new.yaml", []byte(mapping), metadata.Options{})
	check(l.t, err)
	a := l.arrivals[0]
	converted := codec.NewConverter(metadata.Compare(a.Mapping, m), false).Convert(l.message.Style, codec.Place{}, &a.Document, a.Content)
	if converted.Problem != nil {
		return "", converted.Problem
	}
	return (&loaded{t: l.t, message: l.message, arrivals: []*record.Arrival{converted.Arrival}}).rows(), nil
}
