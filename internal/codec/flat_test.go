package codec_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

const parcelRows = `document/0/0|EDI_DC40|100|0000000000000001|PARCEL01|Zoë 📦|2026-03-01
item/1/0|10|-1.50
item/2/0|20
line/1/1| fragile`

func renumbered(numbers string) string {
	records := parcel()
	for i, r := range records[1:] {
		records[i+1] = r[:49] + numbers + r[63:]
	}
	return lines(records...)
}

// parcels all have the same content.
var parcels = []struct {
	name, text string
	residue    bool
}{
	{"trimmed", lines(parcel()...), false},
	{"padded to the segment", framed("\n", 524, 81, 77, 75, 77), false},
	{"padded to the record", framed("\r\n", 524, 1063), false},
	{"all padded alike", framed("\r", 1063), false},
	{"no line ends", framed("", 524, 1063), false},
	{"no line ends and a long control record", framed("", 1063), false},
	{"a byte order mark and a blank line", "\uFEFF\n" + lines(parcel()...), false},
	{"blank numbers", renumbered("              "), false},
	{"wrong numbers", renumbered("00000700000901"), true},
	{"letters for numbers", renumbered("abcdef-00001 x"), true},
	{"type names", strings.NewReplacer("E2HEAD003", "E1HEAD   ", "E2POS001", "E1ITEM  ").Replace(lines(parcel()...)), false},
	{"two versions of a segment", strings.Replace(lines(parcel()...), "E2POS001", "E2POS002", 1), true},
	{"a zero DOCNUM in a header", strings.Replace(lines(parcel()...), "1000003", "0000003", 1), true},
	{"a blank DOCNUM in a header", strings.Replace(lines(parcel()...), "0000000000000001000003", "                000003", 1), true},
	{"a DOCNUM without its zeros", strings.Replace(lines(parcel()...), "0000000000000001000003", "1               000003", 1), true},
	{"mixed line ends", strings.Replace(lines(parcel()...), "fragile\n", "fragile\r\n", 1), true},
	{"no last line end", strings.Join(parcel(), "\r\n"), true},
	{"only a last line end", framed("", 524, 1063) + "\n", true},
	{"a short last record", strings.TrimRight(framed("", 524, 1063), " ") + "\n", true},
	{"blank lines and Ctrl-Z", with(3, 3, "", "  ") + "\x1a", true},
	{"an unknown segment", with(3, 3, data("Z2EXTRA000", numbers(9, 2, 3), "more")), true},
	{"data past the last field", with(4, 5, data("E2POS001", numbers(4, 0, 2), "000020          later")), true},
	{"another spelling", strings.Replace(lines(parcel()...), "0000101.50-", "10     -1.50", 1), true},
	{"another order", lines(parcel()[0], parcel()[2], parcel()[3], parcel()[1], parcel()[4]), true},
}

func TestFlatVariantsGiveTheSameRowsAndRoundTrip(t *testing.T) {
	t.Parallel()
	set := newSet(t, flatMapping)
	for _, c := range parcels {
		t.Run(c.name, func(t *testing.T) {
			l := load(t, set, c.text)
			if got := l.rows(); got != parcelRows {
				t.Errorf("rows:\n%s", got)
			}
			if got := l.export(); got != c.text {
				t.Errorf("exported\n%q, want\n%q", got, c.text)
			}
			if l.hasResidue() != c.residue {
				t.Errorf("residue: %v, want %v", l.hasResidue(), c.residue)
			}
		})
	}
}

func TestLargeFlatFileIsStreamed(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	for _, end := range []string{"", "\r\n"} {
		const documents = 1900
		text := strings.Repeat(framed(end, 524, 1063), documents)
		l := load(t, newSet(t, flatMapping), text)
		if len(text) <= 8<<20 || len(l.arrivals) != documents || l.hasResidue() || l.export() != text {
			t.Errorf("line end %q: %d bytes, %d documents, residue %v, or not exact", end, len(text), len(l.arrivals), l.hasResidue())
		}
	}
}

func TestFlatRejections(t *testing.T) {
	t.Parallel()
	head := func(fields string) string { return with(1, 2, data("E1HEAD", "", fields)) }
	for _, c := range []struct {
		name, mapping, text string
		reason              record.Reason
		line                int
		cause               string
	}{
		{"old layout", flatMapping, "EDI_DC    100\n", record.Malformed, 1, "before 4.0"},
		{"other type", flatMapping, strings.Replace(lines(parcel()...), "PARCEL01", "PARCEL02", 1), record.Unclaimed, 1, "WE60"},
		{"no widths", "{name: p, idoc: PARCEL01, elements: {EDI_DC40: {elements: {DOCNUM: text}}, E1HEAD: {elements: {NAME: text}}}}",
			lines(parcel()...), record.Unclaimed, 2, "WE60"},
		{"broken line", flatMapping, with(4, 4, "and the rest"), record.Malformed, 5, "join it"},
		{"Latin-1", flatMapping, head("Zo\xeb"), record.Malformed, 2, "--encoding"},
		{"NUL", flatMapping, head("a\x00"), record.Invalid, 2, "NUL"},
		{"emoji across fields", flatMapping, head("123456789📦"), record.Invalid, 2, "counts as two"},
		{"padded in bytes", flatMapping, with(1, 2, data("E1HEAD", "", "Zoë      20260301")+strings.Repeat(" ", 1063-81)), record.Invalid, 2, "in bytes"},
		{"joined without a line end", flatMapping, strings.Join(parcel(), "\n") + lines(parcel()...), record.Malformed, 5, "inside this record"},
		{"joined with a byte order mark", flatMapping, lines(parcel()...) + "\uFEFF" + lines(parcel()...), record.Malformed, 6, "byte order mark"},
		{"repeated", flatMapping, with(2, 2, parcel()[1]), record.Repeated, 3, "`table`"},
		{"unmapped", flatMapping + "unmapped: reject\n", with(2, 2, data("Z1NEW", "", "x")), record.Unmapped, 3, "no column"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := load(t, newSet(t, c.mapping), c.text).problem()
			if p == nil || p.Reason != c.reason || p.Line != c.line || !strings.Contains(p.Error(), c.cause) {
				t.Errorf("got %#v", p)
			}
		})
	}
}

func TestUnmappedFlatContentNeedsADefinitionUnlessItsWidthIsKnown(t *testing.T) {
	t.Parallel()
	const strict = flatMapping + "unmapped: reject\n"
	for _, c := range []struct {
		name, mapping, text string
		hint                record.Hint
	}{
		{"segment", strict, with(2, 2, data("Z1NEW", "", "x")), record.HintDefinition},
		{"data past the last field", strict, with(4, 5, data("E2POS001", numbers(4, 0, 2), "000020          later")), record.HintDefinition},
		{"control field", strings.Replace(strict, "      MANDT: text\n", "", 1), lines(parcel()...), record.HintTune},
		{"fixed field", strings.Replace(strict, "NAME: {format: text", "NAME: {fixed: other", 1), lines(parcel()...), record.HintTune},
		{"XML", strict, "<PARCEL01><IDOC><Z1NEW/></IDOC></PARCEL01>", record.HintTune},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := load(t, newSet(t, c.mapping), c.text).problem()
			if p == nil || p.Reason != record.Unmapped || p.Hint != c.hint || strings.HasSuffix(p.Cause, codec.WhereWidthsAre) != (c.hint == record.HintDefinition) {
				t.Errorf("got %#v", p)
			}
		})
	}
}

func TestFlatValuesThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ column, value, want string }{
		{"name", "12345678901", `parcels.document.name, _seq 0: "12345678901": it has 11 characters`},
		{"name", "123456789📦", "it has 11 characters"},
		{"price", "123456.78", "parcels.item.price, _seq 1"},
		{"tdline", "a\nb", "line break"},
		{"memo", "x", "E1HEAD/MEMO"},
		{"tabnam", "OTHER", "must start with EDI_DC40"},
	} {
		l := load(t, newSet(t, flatMapping), lines(parcel()...))
		*l.column(c.column) = value(c.value)
		if _, err := l.as(codec.Flat); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s = %q: %v", c.column, c.value, err)
		}
	}
}

func TestNewDocnumGoesIntoEveryHeader(t *testing.T) {
	t.Parallel()
	text := with(5, 5, data("Z1NEW", numbers(5, 0, 2), "x"))
	l := load(t, newSet(t, flatMapping), text)
	*l.column("docnum") = value("7777777777777777")
	if got := l.export(); got != strings.ReplaceAll(text, "1000000000000000001", "1007777777777777777") {
		t.Errorf("exported\n%s", got)
	}
}

// An older version of a segment is shorter, so multibyte text may give it the newest one's length in bytes.
func TestSizeInBytesMayBeACoincidence(t *testing.T) {
	t.Parallel()
	const mapping = `{name: p, idoc: PARCEL01, elements: {EDI_DC40: {elements: {TABNAM: text}},
  E1TO: {table: recipient, elements: {NAME: {width: 6}, TOWN: {width: 6}, NEWER: {width: 1}}}}}`
	padded := func(fields string) string { return fmt.Sprintf("%-75s\n", data("E1TO", "", fields)) }
	l := load(t, newSet(t, mapping), control(1)+"\n"+padded("Zoë   Ely")+padded("Ann   Rye"))
	if p := l.problem(); p != nil || *l.column("town") != value("Ely") {
		t.Errorf("got the problem %v", p)
	}
}

func TestFullRecordOfAPaddedFileKeepsItsLength(t *testing.T) {
	t.Parallel()
	text := fmt.Sprintf("%-524s\n%s\n", control(1), data("E1HEAD", "", "name      20260301"))
	l := load(t, newSet(t, flatMapping), text)
	*l.column("day") = value("NULL")
	if got := l.export(); got != strings.Replace(text, "20260301", "        ", 1) {
		t.Errorf("exported %q", got)
	}
}

// TestShuffledRecordsRoundTrip mixes whole records, lengths and line ends, which mutating bytes seldom does.
func TestShuffledRecordsRoundTrip(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it loads many generated files")
	}
	records := append(parcel(), "", "\x1a", "E1ITEM", "Z1NEW", control(2), data("Z1NEW", numbers(3, 2, 3), "x"),
		data("E2POS002", "", "1"), data("/NS/E2SUM000", numbers(0, 0, 0), "00000000"), data("/NS/E1SUM", "", "          x"))
	set, random := newSet(t, flatMapping), rand.New(rand.NewPCG(1, 1))
	ends := []string{"\n", "\r\n", "\r", ""}
	for range 2000 {
		text, end := fmt.Sprintf("%-*s", random.IntN(2)*524, control(1)), ends[random.IntN(len(ends))]
		for range random.IntN(7) {
			if random.IntN(8) == 0 {
				end = ends[random.IntN(len(ends))]
			}
			text += fmt.Sprintf("%s%-*s", end, []int{0, 77, 1063, 1063}[random.IntN(4)], records[random.IntN(len(records))])
		}
		checkFlatExact(t, set, text+ends[random.IntN(len(ends))])
	}
}

func TestDeletedRowsRenumber(t *testing.T) {
	t.Parallel()
	start := parcel()[:2]
	second := data("E2POS001", numbers(2, 0, 2), "000020")
	unknown := func(own, parent int) string { return data("Z1NEW", numbers(own, parent, 2), "x") }
	for _, c := range []struct {
		name, text string
		item       int32
		want       string
	}{
		{"regular", lines(parcel()...), 1, lines(start...) + lines(second)},
		{"an unknown child goes along", with(3, 3, unknown(9, 2)), 1, lines(start...) + lines(second)},
		{"unknown records keep their tree", with(5, 5, unknown(5, 0), unknown(6, 5)), 1, lines(start...) + lines(second, unknown(3, 0), unknown(4, 3))},
		{"zero is nobody's number", with(5, 5, unknown(0, 0), unknown(0, 0)), 1, lines(start...) + lines(second, unknown(3, 0), unknown(4, 0))},
		{"Ctrl-Z stays", lines(parcel()...) + "\x1a", 2, lines(parcel()[:4]...) + "\x1a"},
		{"the file stays unended", lines(parcel()[:3]...) + parcel()[3] + "\r\n" + parcel()[4], 2, strings.Join(parcel()[:4], "\n")},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := load(t, newSet(t, flatMapping), c.text)
			l.deleteRow("item", c.item)
			if got := l.export(); got != c.want {
				t.Errorf("exported\n%q, want\n%q", got, c.want)
			}
		})
	}
}

func FuzzFlatExact(f *testing.F) {
	for _, c := range parcels {
		f.Add(strings.TrimPrefix(c.text, "EDI_DC40"))
	}
	f.Add("_U" + with(5, 5, data("/NS/E2SUM000", "", ""), data("/NS/E1SUM", "", "00000000"), control(2), "E1TEXT")[10:])
	set := newSet(f, flatMapping)
	f.Fuzz(func(t *testing.T, text string) { checkFlatExact(t, set, "EDI_DC40"+text) })
}

// checkFlatExact checks that a flat file is exported exactly, unless it is rejected as bad input.
func checkFlatExact(t *testing.T, set *codec.Set, text string) {
	t.Helper()
	l := load(t, set, text)
	if p := l.problem(); p != nil {
		if strings.Contains(p.Cause, "bug in idocdb") || strings.Contains(p.Cause, "could not be exported") {
			t.Fatalf("%q: %v", text, p)
		}
	} else if got := l.export(); got != text {
		t.Fatalf("exported\n%q, want\n%q", got, text)
	}
}
