package metadata_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

// checkRoundTrips checks that each way to write m parses, without parameters, to the same mapping.
func checkRoundTrips(t testing.TB, m *metadata.Mapping) {
	t.Helper()
	equal(t, "Source", parse(t, m.Source).Spec(), m.Spec())
	equal(t, "Spec.YAML", parse(t, m.Spec().YAML()).Spec(), m.Spec())
	canonical := parse(t, m.Canonical())
	equal(t, "Canonical", canonical.Canonical(), m.Canonical())
	equal(t, "tables of Canonical", shape(canonical), shape(m))
}

func TestSpecWritesWhatItRead(t *testing.T) {
	t.Parallel()
	const source = `name: orders
idoc: ORDERS05
key: [EDI_DC40/DOCNUM, "@ID"]
unmapped: reject
irregular: true
formatters:
  AMOUNT: decimal(scale=2, sign="trailing")
namespaces:
  z: urn:z
elements:
  "@BEGIN": {fixed: "1"}
  "@ID": text
  z:Mark: {elements: {}}
  EDI_DC40:
    elements:
      DOCNUM: {format: text, width: 16, description: IDoc number}
  E1EDP01:
    table: item
    definition: [E2EDP01002, E2EDP01]
    qualifier: POSEX
    values: ["10", "20"]
    elements:
      POSEX: ITEM_NO
      MENGE: strip_blanks | decimal(scale=3)
      NETWR: {format: 'decimal(scale=2, sign="trailing")', invalid: keep, irregular: true}
      WERKS: {column: plant}
    derive:
      region: WERKS | cut(0, 2)
      tag:
        - WERKS | identifier(len=3, suffix="-")
        - POSEX
`
	m := parse(t, source)
	equal(t, "mapping", m.Spec().YAML(), source)
}

func TestSpecIsACopy(t *testing.T) {
	t.Parallel()
	m := parse(t, table+"    derive: {d: A}\n")
	before := m.Spec().YAML()
	m.Spec().Find("S").Children[0].Format = "date"
	m.Spec().Root.Children[0].Derive[0].Parts[0] = "Q"
	equal(t, "mapping", m.Spec().YAML(), before)
}

func TestCanonicalIgnoresOnlyHowItIsWritten(t *testing.T) {
	t.Parallel()
	want := parse(t, fields+"  A: ITEM_NO\nderive: {d: A}\n").Canonical()
	for source, same := range map[string]bool{
		"  A: F # a comment\nformatters: {F: leading_zeros(width=6)}\nderive: {d: [A|text]}\n": true,
		"  A: {column: a, format: ITEM_NO, invalid: reject}\nderive: {d: A}\nunmapped: keep\n": true,
		"  A: LINE_NO\nderive: {d: A}\n":                              false,
		"  A: ITEM_NO\nderive: {d: A | trim}\n":                       false,
		"  A: {format: ITEM_NO, irregular: true}\nderive: {d: A}\n":   false,
		"  A: {format: ITEM_NO, description: Item}\nderive: {d: A}\n": false,
	} {
		equal(t, source, parse(t, fields+source).Canonical() == want, same)
	}
}

func TestParamsKeepTheLayout(t *testing.T) {
	t.Parallel()
	const source = "name: m # ${UNSET}\nidoc: ${T}\ndescription: |\n  For ${T},\n  # $${T}\nelements:\n  ${T}: cut(${RANGE})\n  B: {format: cut(${RANGE})}\n"
	const want = "name: m # ${UNSET}\nidoc: A\ndescription: |\n  For A,\n  # $${T}\nelements:\n  A: cut(0, 2)\n  B: {format: \"cut(0, 2)\"}\n"
	m := parseWith(t, source, map[string]string{"T": "A", "RANGE": "0, 2"})
	equal(t, "Source", m.Source, want)
	equal(t, "description", m.Root.Description, "For A,\n# ${T}\n")

	const lines = "a\nirregular: true"
	m = parseWith(t, head+"description: |\n  ${T}\n", map[string]string{"T": lines})
	equal(t, "a value of several lines", m.Spec().Root, metadata.ElementSpec{Description: lines + "\n"})
}

// FuzzText checks that any text survives being written, and being a parameter in each kind of scalar.
func FuzzText(f *testing.F) {
	for _, text := range []string{
		"", " ", "a ", "01", "null", "~", "true", "-", "- a", "---", "...", "a: b", "a:", "a #b", "#", "a, b", "[a]", "{a}", "a]", "a}",
		"'", `"`, `\`, `a'b"c\`, "&a", "*a", "!a", "|", ">", "%a", "@a", "`", "? a", "<<", "a\nirregular: true", "\t", "\r\n",
		"$", "${", "${X}", "$${X}", "$$", "größe 😀", "\u0085\u00a0\u2028\uFEFF", "\x7f",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		notXML := func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0xFFFE || r == 0xFFFF }
		isReserved := func(r rune) bool { return r >= 0xD0000 && r <= 0xD2029 } // unassigned; the reader hides other characters there
		if !utf8.ValidString(text) || strings.ContainsFunc(text, notXML) || strings.ContainsFunc(text, isReserved) {
			t.Skip("no mapping holds this text")
		}
		spec := &metadata.Spec{Name: "m", IDoc: "T", Root: metadata.ElementSpec{
			Description: text,
			Children:    []*metadata.ElementSpec{{Name: "A", Fixed: formatter.Of(text), Description: text}},
		}}
		m := parse(t, spec.YAML())
		equal(t, "Spec", m.Spec(), spec)
		checkRoundTrips(t, m)

		for _, scalar := range []string{"${X}", "'${X}'", `"${X}"`} {
			source := fields + "  A: {fixed: " + scalar + ", description: " + scalar + "}\ndescription: " + scalar + "\n"
			m := parseWith(t, source, map[string]string{"X": text})
			equal(t, "Spec from "+scalar, m.Spec(), spec)
			checkRoundTrips(t, m)
		}
	})
}
