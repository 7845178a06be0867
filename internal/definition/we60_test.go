package definition_test

import (
	"strings"
	"testing"

	"example.com/idocdb/internal/definition"
)

// lines joins lines, in which a semicolon is a line end too.
func lines(texts ...string) string {
	return strings.ReplaceAll(strings.Join(texts, "\n"), ";", "\n") + "\n"
}

func exportOf(idocType string, nodes ...string) string {
	return lines("BEGIN_SEGMENT_SECTION", "BEGIN_IDOC "+idocType, strings.Join(nodes, "")+"END_IDOC", "END_SEGMENT_SECTION")
}

func segment(name, segmentType string, fields ...string) string {
	return lines("BEGIN_SEGMENT "+name, "SEGMENTTYPE "+segmentType, "BEGIN_FIELDS", lines(fields...)+"END_FIELDS", "END_SEGMENT")
}

func group(nodes ...string) string {
	return lines("BEGIN_GROUP 1;LEVEL 02;STATUS OPTIONAL;LOOPMIN 0000000001;LOOPMAX 9999999999", strings.Join(nodes, "")+"END_GROUP")
}

func exportCases() []readCase {
	const x = "NAME X;LENGTH 1"
	a, b, c := segment("E2A", "E1A", x), segment("E2B", "E1B", x), segment("E2C", "E1C", x)
	withFields := func(fields ...string) string { return exportOf("T", segment("E2A", "E1A", fields...)) }
	records := lines("BEGIN_RECORD_SECTION;BEGIN_CONTROL_RECORD;BEGIN_FIELDS;NAME TABNAM;LENGTH 10;CHARACTER_FIRST 1;END_FIELDS;END_CONTROL_RECORD",
		"BEGIN_DATA_RECORD;BEGIN_FIELDS;NAME SEGNAM;LENGTH 30;END_FIELDS;END_DATA_RECORD;END_RECORD_SECTION")
	return []readCase{
		{"positions", withFields(
			"NAME X;TEXT An  ex;TYPE CHARACTER;LENGTH 000003;FIELD_POS 0001;CHARACTER_FIRST 000064;CHARACTER_LAST 000066",
			"NAME Y;TEXT;BYTE_FIRST 000067;BYTE_LAST 000068"), "T(E1A=E2A(X/3'An ex' Y/2))"},
		{"value lists", withFields(x + ";VALUE 'A';VALUE_TEXT One;VALUE ' ';VALUE_TEXT None"), "T(E1A=E2A(X/1))"},
		{"groups", exportOf("T", group(a, group(b, c), c), b), "T(E1A=E2A(X/1 E1B=E2B(X/1 E1C=E2C(X/1)) E1C=E2C(X/1)) E1B=E2B(X/1))"},
		{"records and an extension", records + exportOf("T;EXTENSION ZT", a), "T(E1A=E2A(X/1))"},
		{"slashes", exportOf("/N/T", segment("/N/E2A001", "/N/E1A;QUALIFIED", "NAME /N/X;LENGTH 1")), "/N/T(_-N_-E1A=/N/E2A001(_-N_-X/1))"},
		{"several in a section", exportOf("T;END_IDOC;BEGIN_IDOC U"), "T()\nU()"},
		{"several sections", exportOf("T") + records + exportOf("U"), "T()\nU()"},

		{"a gap", withFields(x, "NAME Y;LENGTH 1;CHARACTER_FIRST 66"), "f:8:: Y starts at 66 and not at 65…"},
		{"a length at odds", withFields(x + ";CHARACTER_LAST 65"), "f:6:: X ends at 65, but its LENGTH ends it at 64…"},
		{"no length", withFields("NAME X"), "f:6:: X has no LENGTH…"},
		{"a bad number", withFields("NAME X;LENGTH -1"), "f:7:: LENGTH must be a number…"},
		{"an unknown keyword in a field", withFields(x + ";DECIMALS 2"), `f:8:: the keyword "DECIMALS" is not allowed…`},
		{"an unknown keyword after a type", exportOf("T") + "COLOUR", "T()\n" + `f:5:: the keyword "COLOUR" is not allowed…`},
		{"cut short", lines("BEGIN_SEGMENT_SECTION;BEGIN_IDOC T") + a, "f:9:: the export ends before END_IDOC…"},
		{"a segment twice", exportOf("T", a, a), "f:2:T: it has E1A twice"},
		{"no type", exportOf(""), `f:2:: "" is not the name of an IDoc type`},
	}
}

func TestExports(t *testing.T) {
	t.Parallel()
	nested := exportOf("T", strings.Repeat("BEGIN_GROUP 1;"+segment("E2A", "E1A", "NAME X;LENGTH 1"), 2000))
	checkCases(t, append(exportCases(), readCase{"endless groups", nested, "f:8003:: the groups are nested more than 1000 deep"}))
}

// FuzzExport holds the reader to its promise: a whole type with every width, or an error that says where.
func FuzzExport(f *testing.F) {
	for _, c := range exportCases() {
		f.Add(strings.TrimPrefix(c.text, "BEGIN_SEGMENT_SECTION\n"))
	}
	f.Fuzz(func(t *testing.T, rest string) {
		file := read(t, "f", "BEGIN_SEGMENT_SECTION\n"+rest)
		if file == nil || len(file.IDocs)+len(file.Problems) == 0 {
			t.Fatal("passed over in silence")
		}
		for _, err := range file.Problems {
			if err.Line < 1 {
				t.Errorf("no line for: %s", err.Cause)
			}
		}
		for _, idoc := range file.IDocs {
			checkWidths(t, idoc.Root.Parts[1:])
		}
	})
}

func checkWidths(t *testing.T, segments []*definition.Part) {
	for _, s := range segments {
		for _, f := range s.Fields() {
			if f.Width < 1 || f.Name == "" {
				t.Errorf("%s has the field %+v", s.Name, f)
			}
		}
		checkWidths(t, s.Parts)
	}
}
