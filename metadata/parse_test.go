package metadata_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

func parse(t testing.TB, source string) *metadata.Mapping {
	t.Helper()
	return parseWith(t, source, nil)
}

func parseWith(t testing.TB, source string, params map[string]string) *metadata.Mapping {
	t.Helper()
	m, err := metadata.Parse("m.yaml", []byte(source), metadata.Options{Params: params})
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return m
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) { // cmp takes exponential time on deeply nested slices
		t.Errorf("%s (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

// documented returns the mappings that the reference shows.
func documented(t testing.TB) []string {
	t.Helper()
	page, err := os.ReadFile("../docs/mapping.md")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		sources = append(sources, block[1])
	}
	if len(sources) == 0 {
		t.Fatal("the reference has no yaml block")
	}
	return sources
}

// shape describes each table on a line.
func shape(m *metadata.Mapping) []string {
	var tables []string
	for _, table := range m.Tables {
		var columns []string
		for _, column := range table.Columns {
			columns = append(columns, fmt.Sprint(column.Name, " ", column.Type))
		}
		tables = append(tables, table.Name+"("+strings.Join(columns, ", ")+")")
	}
	return tables
}

func TestDocumentedMappings(t *testing.T) {
	t.Parallel()
	var got []string
	for _, source := range documented(t) {
		m := parseWith(t, source, map[string]string{"PARTNER": "acme", "WIDTH": "3"})
		checkRoundTrips(t, m)
		got = append(got, shape(m)...)
	}
	equal(t, "tables", got, []string{
		"document(docnum text, sndprn text, credat date)",
		"e1edka1(parvw text, name1 text)",
		"e1edp01(posex bigint, netwr numeric, ntgew numeric, plant text, region text, tag text)",
		"document(issue_date date, payable_amount numeric, currency_id text)",
		"note(note text)",
		"document(customer_no text, ship_to text)",
		"other_partner(parvw text, partn text)",
		"document(record text, day date)",
		"document(sndprn text)",
		"item(menge numeric)",
		"document()",
		"partner(parvw text, name1 text)",
		"item(menge numeric)",
		"condition(kschl text, betrg numeric)",
		"material(qualf text, idtnr text)",
		"document(ktext text)",
	})
}

func TestModel(t *testing.T) {
	t.Parallel()
	m := parse(t, `name: m
document: //Batch/Order
namespace: urn:order
namespaces: {a: urn:a}
unmapped: reject
key: Line/a:ID
column: body
elements:
  "@xml:lang": {width: 2}
  Empty: {elements: {}}
  Line:
    table: line
    format: integer
    invalid: keep
    qualifier: a:ID
    values: [001, "-2"]
    derive: {twin: . | decimal, both: [., "a:ID | integer"]}
    elements:
      "@ID": {fixed: 01}
      a:ID: ITEM_NO
      Part: {table: part, definition: E2PART}
`)
	equal(t, "tables", shape(m), []string{
		"document(body text, lang text)", "line(line bigint, id bigint, twin numeric, both text)", "part(part text)",
	})
	var paths []string
	for i, e := range m.Elements {
		if e.ID != i || m.Find(e.Path) != e {
			t.Errorf("%q is not found by its ID and path", e.Path)
		}
		paths = append(paths, fmt.Sprintf("%s {%s}%s in %s", e.Path, e.Namespace, e.Local, e.Table.Name))
	}
	equal(t, "elements", paths, []string{
		" {urn:order}Order in document",
		"@xml:lang {http://www.w3.org/XML/1998/namespace}lang in document",
		"Empty {}Empty in document",
		"Line {}Line in line",
		"Line/@ID {}ID in line",
		"Line/a:ID {urn:a}ID in line",
		"Line/Part {}Part in part",
	})
	line := m.Find("Line")
	id := m.Find("Line/a:ID")
	var view []string
	for _, column := range line.Table.View.Columns {
		view = append(view, column.Name+"="+column.Value)
	}
	equal(t, "view", view, []string{"q001_line=1", "q001_twin=1", "q001_both=1", "q_2_line=-2", "q_2_twin=-2", "q_2_both=-2"})
	equal(t, "view name", line.Table.View.Name, "line_by_id")
	equal(t, "fixed", m.Find("Line/@ID").Fixed, formatter.Of("01"))
	equal(t, "position", id.Position, metadata.Position{Line: 20, Column: 7})
	equal(t, "format text", id.Column.FormatText, "ITEM_NO")
	equal(t, "key", len(m.Key) == 1 && m.Key[0] == id, true)
	equal(t, "policies", m.RejectUnmapped && line.KeepInvalid && !id.KeepInvalid, true)
	equal(t, "parent table", m.Tables[2].Parent == line.Table && line.Repeats && !id.Repeats, true)
	equal(t, "absent elements", m.Find("Line/ID") == nil && m.Find("Line/@Part") == nil, true)
	checkRoundTrips(t, m)
}

func TestScalarsAreTakenAsWritten(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"01", "1.50", "0x1F", "1_000", "null", "~", "TRUE", ".inf", "a\tb"} {
		equal(t, "fixed", parse(t, fields+"  A:\n    fixed: "+text+"\n").Find("A").Fixed, formatter.Of(text))
	}
	m := parse(t, fields+"  NO: text\n  NULL: text\n  ON: text\n  Y: text\n  true: text\n")
	equal(t, "tables", shape(m), []string{"document(no text, null text, on text, y text, true text)"})
	checkRoundTrips(t, m)
}

func TestEncodingsGiveTheSameMapping(t *testing.T) {
	t.Parallel()
	const source = "---\n" + head + "description: |\n  Größe\n  😀\n"
	windows := strings.ReplaceAll(source, "\n", "\r\n")
	sources := map[string]string{"CRLF": windows, "BOM": "\uFEFF" + source}
	for name, order := range map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian} {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		if err != nil {
			t.Fatal(err)
		}
		sources[name] = encoded
	}
	for name, encodedSource := range sources {
		m := parse(t, encodedSource)
		equal(t, name, []string{m.Source, m.Root.Description}, []string{source, "Größe\n😀\n"})
	}
}

func TestNestingAtTheLimit(t *testing.T) {
	t.Parallel()
	m := parse(t, nested(200))
	equal(t, "elements", len(m.Elements), 201)
	checkRoundTrips(t, m)
}

func TestLoad(t *testing.T) {
	t.Parallel()
	dir, empty := t.TempDir(), t.TempDir()
	for name, content := range map[string]string{
		"a.yaml": "name: a\nidoc: A\n", "b.YML": "name: b\nidoc: B\n", "twin.txt": "name: c\nidoc: A\n", "._a.yaml": "\x00",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	mappings, err := metadata.Load([]string{dir, filepath.Join(dir, "a.yaml")}, metadata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, m := range mappings {
		files = append(files, filepath.Base(m.File))
	}
	equal(t, "files", files, []string{"a.yaml", "b.YML"})

	for path, want := range map[string]string{
		empty:                           empty + ": no .yaml or .yml file",
		filepath.Join(dir, "none.yaml"): "none.yaml",
		filepath.Join(dir, "._a.yaml"):  "._a.yaml:1:1",
		filepath.Join(dir, "twin.txt"):  "also matched",
	} {
		if _, err := metadata.Load([]string{dir, path}, metadata.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Load(%s) = %v, want %q", path, err, want)
		}
	}
}

func TestCheckSet(t *testing.T) {
	t.Parallel()
	tests := []struct {
		a, b     string
		conflict bool
	}{
		{"name: a, idoc: A", "name: a, idoc: B", true},
		{"name: a, idoc: A", "name: b, idoc: A", true},
		{"name: a, idoc: A", "name: b, idoc: B", false},
		{"name: a, records: ^a", "name: b, records: ^a", true},
		{"name: a, records: ^a", "name: b, records: ^b", false},
		{"name: a, document: /A", "name: b, document: /A", true},
		{"name: a, document: /A", "name: b, document: //A", true},
		{"name: a, document: /B/A", "name: b, document: //A", true},
		{"name: a, document: //B/A", "name: b, document: //A", true},
		{"name: a, document: /A", "name: b, document: //B/A", false},
		{"name: a, document: /A", "name: b, document: /B/A", false},
		{"name: a, document: /BA", "name: b, document: //A", false},
		{"name: a, document: /A, namespace: x", "name: b, document: /A", false},
		{"name: a, document: /A, namespace: x", "name: b, document: //A, namespace: x", true},
		{"name: a, document: /A, namespace: x", "name: b, document: /A, namespace: y", false},
	}
	for _, test := range tests {
		a, b := parse(t, "{"+test.a+"}"), parse(t, "{"+test.b+"}")
		a.File, b.File = "a.yaml", "b.yaml"
		for _, set := range [][]*metadata.Mapping{{a, b}, {b, a}} {
			message := fmt.Sprint(metadata.CheckSet(set))
			if namesBoth := strings.Contains(message, a.File) && strings.Contains(message, b.File); namesBoth != test.conflict {
				t.Errorf("%s beside %s: %s", test.a, test.b, message)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range documented(f) {
		f.Add(source, "3")
	}
	f.Add(table+"    qualifier: A\n    values: [${PARTNER}, '$${x}']\ndescription: >\n  a ${WIDTH}\n", "a, b")
	f.Add("name: a\nidoc: A\ndescription: two\n  lines ${WIDTH}", "\x12")
	f.Add("name: a\nidoc: A\nviews: {v: {latest: [B], order: [C], columns: {c: code(B) or B}}}\nelements: {B: guess(text), C: guess(decimal or null(\"${WIDTH}\"))}", "n/a")
	f.Fuzz(func(t *testing.T, source, value string) {
		options := metadata.Options{Params: map[string]string{"PARTNER": value, "WIDTH": value}}
		m, err := metadata.Parse("m.yaml", []byte(source), options)
		if err == nil {
			checkRoundTrips(t, m)
			// An edit may be refused, but must not panic.
			_, _ = metadata.Edit("m.yaml", []byte(source), options, func(s *metadata.Spec) error {
				s.Root.Description += "x"
				slices.Reverse(s.Root.Children)
				return nil
			})
		} else if !regexp.MustCompile(`^m\.yaml:[1-9]\d*:[1-9]\d*: `).MatchString(err.Error()) {
			t.Errorf("no position in %q", err)
		}
	})
}

// TestLooseYAML has what released versions read or wrote, and YAML 1.1 does not allow.
func TestLooseYAML(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{
		"{fixed: Is it paid?}":              "Is it paid?",
		"{fixed: ?a ? b}":                   "?a ? b",
		"{fixed: %}":                        "%",
		"{fixed: <<}":                       "<<",
		"{fixed:a}":                         "a",
		"{width:1,fixed:'a, b:c'}":          "a, b:c",
		`{"fixed":"\/\ud83d\ude00"}`:        "/😀",
		"{fixed: a\x7f\u0085\u009f\u2028b}": "a\x7f\u0085\u009f\u2028b",
	} {
		for _, source := range []string{fields + "  A: " + value, "%YAML 1.2\n---\n" + fields + "  A: " + value + "\n---\n"} {
			m := parse(t, source)
			equal(t, source, m.Find("A").Fixed.Text, want)
			checkRoundTrips(t, m)
		}
	}
	checkRoundTrips(t, parse(t, fields+"  "+strings.Repeat("A", 200)+": {column: a}\n"))
}

func TestLooseYAMLLeavesTheRestOfTheFileAlone(t *testing.T) {
	t.Parallel()
	const rest = "name: m\ndocument: /D\nnamespace: [urn:a, urn:b]\nelements:\n  A:\n    fixed: |-\n      a,b:c {d:e}\n"
	for _, source := range []string{"%YAML 1.2\n---\n" + rest, rest + "  B: {format:text}\n"} {
		m := parse(t, source)
		equal(t, source, m.Find("A").Fixed.Text, "a,b:c {d:e}")
		equal(t, source, strings.Join(m.DocumentNamespaces(), " "), "urn:a urn:b")
	}
}
