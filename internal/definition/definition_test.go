package definition_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/record"
)

func inputOf(name, text string) record.Input {
	return record.Input{Name: name, Body: strings.NewReader(text), Size: int64(len(text))}
}

func readAll(t testing.TB, inputs ...record.Input) *definition.Library {
	t.Helper()
	library, err := definition.Read(t.Context(), func(yield func(record.Input, error) bool) {
		for i := 0; i < len(inputs) && yield(inputs[i], nil); i++ {
		}
	})
	if err != nil {
		t.Fatalf("Read: %v", err)
	}
	return library
}

// read returns nil for a text that is no definition.
func read(t testing.TB, name, text string) *definition.Library {
	t.Helper()
	library := readAll(t, inputOf(name, text))
	for range library.Samples {
		return nil
	}
	return library
}

// outline shows IDocs without their control records, and then errors.
func outline(library *definition.Library) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(library.IDocs)) {
		lines = append(lines, name+parts(library.IDocs[name].Root.Parts[1:]))
	}
	for _, err := range library.Problems {
		lines = append(lines, fmt.Sprintf("%s:%d:%s: %s", err.File, err.Line, err.Path, err.Cause))
	}
	return strings.Join(lines, "\n")
}

func parts(all []*definition.Part) string {
	var texts []string
	quoted := func(description string) string { return strings.TrimSuffix("'"+description+"'", "''") }
	for _, p := range all {
		if p.IsSegment {
			texts = append(texts, strings.Join(append([]string{p.Name}, p.Definitions...), "=")+quoted(p.Description)+parts(p.Parts))
		} else {
			texts = append(texts, fmt.Sprintf("%s/%d%s", p.Name, p.Width, quoted(p.Description)))
		}
	}
	return "(" + strings.Join(texts, " ") + ")"
}

// A readCase wants an outline, or its start if that ends in an ellipsis.
type readCase struct{ name, text, want string }

func checkCases(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			file := read(t, "f", c.text)
			if file == nil {
				t.Fatal("not recognised")
			}
			got := outline(file)
			if start, open := strings.CutSuffix(c.want, "…"); got != c.want && (!open || !strings.HasPrefix(got, start)) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestEncodings(t *testing.T) {
	t.Parallel()
	export := exportOf("T", segment("E2A", "E1A", "NAME X;TEXT Größe;LENGTH 2"))
	schema := schemaOf(packet("T", element("E1A", `<x:element name="X">`+note("Größe")+`</x:element>`)))
	encode := func(encoder interface{ String(string) (string, error) }, text string) string {
		encoded, err := encoder.String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	const fromExport, fromSchema = "T(E1A=E2A(X/2'Größe'))", "T(E1A(X/0'Größe'))"
	latin1 := charmap.ISO8859_1.NewEncoder()
	checkCases(t, []readCase{
		{"export with a byte order mark", "\uFEFF" + export, fromExport},
		{"export with CRLF", strings.ReplaceAll(export, "\n", "  \r\n\r\n"), fromExport},
		{"export in Latin-1", encode(latin1, export), fromExport},
		{"export in UTF-16", encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(), export), fromExport},
		{"export in unmarked UTF-16", encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder(), export), fromExport},
		{"schema with a byte order mark", "\uFEFF" + schema, fromSchema},
		{"schema in Latin-1", encode(latin1, `<?xml version="1.0" encoding="ISO-8859-1"?>`+schema), fromSchema},
		{"schema in UTF-16", encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder(), `<?xml version="1.0" encoding="utf-16"?>`+schema), fromSchema},
		{"schema after a long comment", "<!--" + strings.Repeat("licence ", 2000) + "-->" + schema, fromSchema},
	})
}

func TestOtherInputIsNoDefinition(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "\x00", "a log line", "EDI_DC40  100", "<schema/>", "<a>\nBEGIN_IDOC X\n</a>", "<broken"} {
		if file := read(t, "f", text); file != nil {
			t.Errorf("%q is read as %s", text, outline(file))
		}
	}
}

func TestTheControlRecordIsAlwaysWhole(t *testing.T) {
	t.Parallel()
	given := element("EDI_DC40", `<x:element name="DIRECT">`+note("Way")+`</x:element>`, field("MANDT", 9))
	for _, segments := range []string{"", given} {
		control := read(t, "f", schemaOf(packet("T", element("E1A"), segments))).IDocs["T"].Root.Parts[0]
		width := 0
		for _, f := range control.Parts {
			width += f.Width
		}
		described := control.Part("DIRECT").Description == "Way"
		if control.Name != "EDI_DC40" || width != 524 || described != (segments != "") {
			t.Errorf("the control record is %d wide: %+v", width, control)
		}
	}
}

func TestMerge(t *testing.T) {
	t.Parallel()
	const x, y = "NAME X;LENGTH 1", "NAME Y;LENGTH 2"
	for _, c := range []struct{ name, a, b, want string }{
		{
			"an extension's segments keep their places",
			exportOf("T", segment("E2A", "E1A", x, y), segment("E2B", "E1B", x)),
			exportOf("T", segment("E2A", "E1A", x), segment("Z2A", "Z1A", x)),
			"T(E1A=E2A(X/1 Y/2) Z1A=Z2A(X/1) E1B=E2B(X/1))",
		},
		{
			"the later version is named first",
			exportOf("T", segment("E2A001", "E1A", x)), exportOf("T", segment("E2A002", "E1A", x, y)),
			"T(E1A=E2A002=E2A001(X/1 Y/2))",
		},
		{
			"a schema and an export complete each other",
			schemaOf(packet("T", element("E1A", `<x:element name="X">`+note("Ex")+`</x:element>`))), exportOf("T", segment("E2A", "E1A", x)),
			"T(E1A=E2A(X/1'Ex'))",
		},
		{
			"other widths",
			exportOf("T", segment("E2A", "E1A", x, y)), exportOf("T", segment("E2B", "E1A", "NAME X;LENGTH 3")),
			"T(E1A=E2A(X/1 Y/2))\nb:2:T/E1A: X is 3 wide here, but 1 in a, whose layout is used; give the definitions of one release",
		},
		{
			"other fields",
			exportOf("T", segment("E2A", "E1A", x)), exportOf("T", segment("E2A", "E1A", y)),
			"T(E1A=E2A(X/1 Y/0))\nb:2:T/E1A: field 1 is Y here, but X in a, whose layout is used; give the definitions of one release",
		},
		{"other types", exportOf("U"), exportOf("T"), "T()\nU()"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, reversed := range []bool{false, true} {
				inputs := []record.Input{inputOf("a", c.a), inputOf("b", c.b)}
				if reversed {
					slices.Reverse(inputs)
				}
				if got := outline(readAll(t, inputs...)); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			}
		})
	}
}
