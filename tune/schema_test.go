package tune_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/tune"
)

// schemaOf declares the element d with a content model, and then other things.
func schemaOf(content, others string) string {
	return `<x:schema xmlns:x="http://www.w3.org/2001/XMLSchema" xmlns:o="urn:o"><x:element name="d"><x:complexType>` + content +
		`</x:complexType></x:element>` + others + `</x:schema>`
}

func sequence(parts ...string) string {
	return "<x:sequence>" + strings.Join(parts, "") + "</x:sequence>"
}

// declared returns an element of a built-in type. Its name may end in ?, * or +.
func declared(name, builtin string) string {
	return fmt.Sprintf(`<x:element %s type="x:%s"/>`, nameAndOccurs(name), builtin)
}

func holding(name, content string) string {
	return fmt.Sprintf(`<x:element %s><x:complexType>%s</x:complexType></x:element>`, nameAndOccurs(name), content)
}

func nameAndOccurs(name string) string {
	occurs := map[byte]string{'?': `minOccurs="0"`, '*': `minOccurs="0" maxOccurs="unbounded"`, '+': `maxOccurs="9"`}
	return fmt.Sprintf(`name=%q %s`, strings.TrimRight(name, "?*+"), occurs[name[len(name)-1]])
}

func inferWith(t *testing.T, options tune.Options, inputs ...string) *tune.Inference {
	t.Helper()
	inference, err := tune.Infer(t.Context(), inputsOf(inputs...), options)
	if err != nil {
		t.Fatal(err)
	}
	return inference
}

func onlyMapping(t *testing.T, inference *tune.Inference) *metadata.Mapping {
	t.Helper()
	if len(inference.Mappings) != 1 || len(inference.Problems) > 0 {
		t.Fatalf("%d mappings, and the problems %v", len(inference.Mappings), inference.Problems)
	}
	return inference.Mappings[0]
}

func formatOf(e *metadata.Element) string {
	if e.KeepInvalid {
		return e.Column.FormatText + " keep"
	}
	return e.Column.FormatText
}

func TestTypesFromASchema(t *testing.T) {
	t.Parallel()
	restricted := func(base, facets string) string {
		return `<x:element name="F" maxOccurs="9"><x:simpleType><x:restriction base="x:` + base + `">` + facets + `</x:restriction></x:simpleType></x:element>`
	}
	union := func(members string, words ...string) string {
		return `<x:element name="F" maxOccurs="9"><x:simpleType><x:union ` + members + `><x:simpleType><x:restriction base="x:string"><x:enumeration value="` +
			strings.Join(words, `"/><x:enumeration value="`) + `"/></x:restriction></x:simpleType></x:union></x:simpleType></x:element>`
	}
	of := func(builtin string) string { return declared("F+", builtin) }
	for _, c := range []struct {
		declaration, samples, want string
		later, value               string // a valid text that no sample has, and its value in the column
	}{
		{of("decimal"), "", "decimal", "+.5", "0.5"},
		{of("decimal"), "1.250|2.500", "decimal(scale=3)", "1.250", "1.250"},
		{of("double"), "1.5", `decimal or null("+INF", "-INF", "INF", "NaN")`, "-INF", ""},
		{of("int"), "007", "leading_zeros(3)", "-12", "-12"},
		{of("integer"), "", "decimal", "123456789012345678901234567890", "123456789012345678901234567890"},
		{of("integer"), "123456789012345678901234567890", "decimal", "7", "7"},
		{restricted("integer", `<x:totalDigits value="4"/>`), "", "integer", "+9999", "9999"},
		{restricted("integer", `<x:totalDigits value="20"/>`), "", "decimal", "12345678901234567890", "12345678901234567890"},
		{of("boolean"), "0", `flag("true", "false")`, "1", "t"},
		{of("boolean"), "\n  true\n| false ", `flag("true", "false")`, " 1 ", "t"},
		{of("date"), "", `date("iso") keep`, "2026-01-31+02:00", "2026-01-31"},
		{of("date"), "", `date("iso") keep`, "12026-01-31", ""},
		{of("time"), "08:15:00", `time("iso", fraction="truncate") keep`, "08:15:00Z", ""},
		{of("time"), "08:15:00Z", `time("iso", zone="UTC", fraction="truncate") keep`, "08:15:00", "08:15:00+00"},
		{of("dateTime"), "", `timestamp("iso", zone="UTC", fraction="truncate") keep`, "2026-01-31T08:15:00.0000019", "2026-01-31 08:15:00.000001+00"},
		{of("dateTime"), "2026-01-31T08:15:00+0100|2026-01-31T08:15:00+01:00|2026-01-31T08:15:00Z",
			`timestamp("iso", zone="+01:00", fraction="truncate") keep`, "2026-01-31T08:15:00", "2026-01-31 07:15:00+00"},
		{of("gYearMonth"), "2026-01", "TOKEN", "2026-02", "2026-02"},
		{`<x:element name="F"><x:simpleType><x:list itemType="x:decimal"/></x:simpleType></x:element>`, "1.50", "TOKEN", "1.50 2", "1.50 2"},
		{`<x:element name="F"><x:simpleType><x:union memberTypes="x:date x:gYear"/></x:simpleType></x:element>`, "2026-01-31", `date("iso") keep`, "2026", ""},
		{union(`memberTypes="x:decimal"`, "N/A", ""), "", `decimal or null("N/A")`, "N/A", ""},
		{union(`memberTypes="x:int x:decimal"`, "none"), "none|none|1", `decimal or null("none")`, "2.5", "2.5"},
		{union(`memberTypes="x:date"`, "open"), "", `date("iso") keep`, "open", ""},
		{union(`memberTypes="x:string"`, "open"), "4000.10", "text", "open", "open"},
		{union(`memberTypes="x:date x:dateTime"`, "open"), "2026-01-31", `timestamp("iso", zone="UTC", fraction="truncate") or date("iso") keep`,
			"2026-02-01T10:00:00", "2026-02-01 10:00:00+00"},
		{strings.Replace(union(`memberTypes="x:decimal"`, "N/A|none"), "enumeration", "pattern", 1), "1.5", `decimal or null("N/A", "none")`, "none", ""},
		{`<x:element name="F" maxOccurs="9" type="x:double" default="INF"/>`, "2.5|", `decimal or null("+INF", "-INF", "INF", "NaN")`, "INF", ""},
		{of("token"), " a", "TOKEN", "\n b  c", "b c"},
		{of("normalizedString"), "a", "NORMALIZED", " b\nc", " b c"},
		{restricted("string", `<x:pattern value="[0-9]{1,18}(\.[0-9]{1,6})?"/>`), "10", "decimal", "10.5", "10.5"},
		{restricted("string", `<x:pattern value="\d{4}\.\d\d"/>`), "4000.10", "text", "4000.10", "4000.10"},
		{restricted("string", `<x:pattern value="\d{4}-\d\d-\d\d"/>`), "2026-01-31", `date("iso") keep`, "2026-02-01", "2026-02-01"},
		{restricted("string", `<x:pattern value="\d{8}"/>`), "20260131", "text", "20269999", "20269999"},
		{of("string"), "", "text", "1.50", "1.50"},
		{of("string"), "10.50|7.25", "text", "n/a", "n/a"},
		{restricted("string", `<x:enumeration value="1.0"/><x:enumeration value="1.1"/>`), "1.0", "text", "1.1", "1.1"},
	} {
		inputs := []string{schemaOf(sequence(c.declaration), "")}
		if c.samples != "" {
			inputs = append(inputs, "<d><F>"+strings.ReplaceAll(c.samples, "|", "</F><F>")+"</F></d>")
		}
		m := onlyMapping(t, inferAsIs(t, inputs...))
		field := m.Find("F")
		value, _ := field.Column.Format.Parse(c.later)
		if got := formatOf(field); got != c.want || value.Text != c.value {
			t.Errorf("%s with %q: %s reads %q as %q; want %s and %q", c.declaration, c.samples, got, c.later, value.Text, c.want, c.value)
		}
		checkTakes(t, m, "<d><F>"+c.later+"</F></d>")
	}
}

func TestANameCorrectsASchema(t *testing.T) {
	t.Parallel()
	for _, c := range [][4]string{
		{"InvoiceDate", "integer", "20260131", "date keep"},
		{"InvoiceDate", "long", "1769817600", "integer"},
		{"InvoiceDate", "integer", "", "TOKEN"},
		{"InvoiceDate", "string", "2026-01-31", `date("iso") keep`},
		{"YearToDate", "decimal", "20260101", "decimal"},
		{"CostElement", "string", "4000.10", "text"},
		{"NetAmount", "string", "10", "decimal"},
		{"Door", "string", "2026-01-31", "text"},
	} {
		inputs := []string{schemaOf(sequence(declared(c[0], c[1])), "")}
		if c[2] != "" {
			inputs = append(inputs, fmt.Sprintf("<d><%s>%s</%[1]s></d>", c[0], c[2]))
		}
		if got := formatOf(onlyMapping(t, inferAsIs(t, inputs...)).Find(c[0])); got != c[3] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestDefaultsFromASchema(t *testing.T) {
	t.Parallel()
	schema := schemaOf(sequence(`<x:element name="Qty" type="x:decimal" default="1" minOccurs="0"/>`)+
		`<x:attribute name="per" type="x:int" default="100"/><x:attribute name="list" fixed="6"/><x:attribute name="v" fixed="2" use="required"/>`, "")
	samples := []string{`<d v="2"><Qty/></d>`, `<d v="2" list="6"><Qty>2</Qty></d>`}
	plain := parseMapping(t, mappingTop+`elements: {"@v": text, Qty: decimal}`)
	for _, m := range []*metadata.Mapping{
		onlyMapping(t, inferAsIs(t, append(samples, schema)...)), tuneOnce(t, plain, append(samples, schema)...).Mappings[0].Result,
	} {
		var got []string
		for _, path := range []string{"Qty", "@per", "@list", "@v"} {
			got = append(got, m.Find(path).Column.FormatText+"="+m.Find(path).Column.Default.Text)
		}
		if want := "decimal=1 integer=100 text=6 text="; strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s\n%s", got, want, m.Source)
		}
		if report := runReselect(t, connect(t), m, samples...); !report.Clean() {
			t.Errorf("reselect finds %+v\n%s", report.Findings, m.Source)
		}
	}
}

func TestShapesFromASchema(t *testing.T) {
	t.Parallel()
	a, b := declared("A", "string"), declared("B?", "string")
	const tree = `<x:complexType name="T"><x:sequence><x:element name="A" type="x:string"/><x:element name="N" type="T" minOccurs="0"/></x:sequence></x:complexType>`
	for _, c := range []struct{ name, content, others, sample, want, later string }{
		{"all of it without samples", sequence(a, b, holding("W?", sequence(declared("C*", "int"), a))), "", "", "document(a b w_a) c(c)", ""},
		{"samples choose, and required paths stay", sequence(holding("W", sequence(a, b)), b, declared("C*", "int"), declared("E?", "int")), "",
			"<d><C>1</C></d>", "document(w_a) c(c)", "<d><W><A/><B/></W><C>1</C><C>2</C><E>3</E></d>"},
		{"a name is no guess", sequence(declared("Item", "string")), "", "<d><Item/></d>", "document(item)", ""},
		{"a choice that repeats", `<x:choice maxOccurs="unbounded">` + a + declared("B", "int") + `</x:choice>`, "", "", "document() a(a) b(b) !/",
			"<d><B>1</B><A/><B>2</B></d>"},
		{"a mark", sequence(holding("Cash?", ""), holding("Always", "")), "", "", "document(cash)", "<d><Cash/><Always/></d>"},
		{"recursion without samples", sequence(`<x:element name="N" type="T"/>`), tree, "", "document(n_a)", "<d><N><A/><N><A/></N></N></d>"},
		{"recursion as deep as samples go", sequence(`<x:element name="N" type="T"/>`), tree, "<d><N><A>1</A><N><A>2</A></N></N></d>", "document(n_a) n_n(a)", ""},
		{"a wildcard", sequence(a, `<x:any namespace="##other" processContents="lax" maxOccurs="9"/>`), "", `<d><A>a</A><X xmlns="urn:o"><Total>1.50</Total></X></d>`,
			"document(a) x() x_total(total)", `<d><A/><X xmlns="urn:o"><Total>1</Total><Total/></X><X xmlns="urn:o"/></d>`},
		{"a missing import that nothing needs", sequence(a, `<x:element ref="o:S" minOccurs="0"/>`), `<x:import namespace="urn:o" schemaLocation="o.xsd"/>`, "",
			"document(a)", `<d><A/><S xmlns="urn:o"/></d>`},
	} {
		t.Run(c.name, func(t *testing.T) {
			inputs := []string{schemaOf(c.content, c.others)}
			if c.sample != "" {
				inputs = append(inputs, c.sample)
			}
			m := onlyMapping(t, inferAsIs(t, inputs...))
			if got := outline(m); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if c.later != "" {
				checkTakes(t, m, c.later)
			}
		})
	}
}

func TestAWildcardFillsNoDeclaredColumn(t *testing.T) {
	t.Parallel()
	m := onlyMapping(t, inferAsIs(t, schemaOf(sequence(declared("N", "int"), `<x:any processContents="lax" minOccurs="0" maxOccurs="9"/>`), "")))
	for _, document := range []string{`<d><N>1</N><N>2</N></d>`, `<d><N>1</N><N xmlns="urn:o">x</N></d>`, `<d xmlns:o="urn:o"><o:N>7</o:N><N>1</N></d>`} {
		checkTakes(t, m, document)
		got := "it is rejected"
		message, err := codec.NewSet([]*metadata.Mapping{m}).Open(record.Input{Body: strings.NewReader(document), Size: int64(len(document))})
		if err != nil {
			t.Fatal(err)
		}
		for raw := range message.RawDocuments() {
			if a := new(codec.Coder).Decode(message.Message, message.Style, raw); a.Problem == nil {
				got = a.Field("N").Text
			}
		}
		if got != "1" {
			t.Errorf("%s: got %s, want 1", document, got)
		}
	}
}

func TestASchemaGivesOrderRequirementsAndDescriptions(t *testing.T) {
	t.Parallel()
	described := `<x:element name="B" type="x:string"><x:annotation><x:documentation>The second</x:documentation></x:annotation></x:element>`
	schema := schemaOf(sequence(declared("A?", "string"), described, `<x:choice>`+declared("C", "string")+declared("D", "string")+`</x:choice>`), "")
	var got []string
	for _, e := range onlyMapping(t, inferAsIs(t, "<d><D/><A/></d>", schema)).Elements[1:] {
		got = append(got, fmt.Sprintf("%s %t %q", e.Path, e.Required, e.Description))
	}
	if got, want := strings.Join(got, ", "), `A false "", B true "The second", D false ""`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheDocumentElementIsChosen(t *testing.T) {
	t.Parallel()
	part := holding("part", sequence(declared("A", "string")))
	one, two := schemaOf(sequence(`<x:element ref="part"/>`), part), schemaOf("", part)
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, `<x:complexType name="T%d"><x:sequence><x:element name="L" type="T%d" minOccurs="0"/>`+
			`<x:element name="R" type="T%[2]d" minOccurs="0"/></x:sequence></x:complexType>`, i, i+1)
	}
	huge := schemaOf(sequence(`<x:element name="N" type="T0"/>`), doubling.String()+`<x:complexType name="T40"/>`)
	needsImport := schemaOf(sequence(`<x:element ref="o:S" minOccurs="0"/>`), `<x:import namespace="urn:o" schemaLocation="o.xsd"/>`)
	for name, c := range map[string]struct {
		options tune.Options
		inputs  []string
		want    string // among the mappings, problems and warnings
	}{
		"the only one that is no part":  {inputs: []string{one}, want: "[/d] [] []"},
		"by a sample":                   {inputs: []string{two, "<part/>"}, want: "[/part] [] []"},
		"by name":                       {options: tune.Options{Root: "part"}, inputs: []string{one}, want: "[/part] [] []"},
		"by nothing":                    {inputs: []string{two}, want: "[] [1.xml: give samples, to show which of these is the document element: d, part; or name it with --root]"},
		"by a wrong name":               {options: tune.Options{Root: "D"}, inputs: []string{one}, want: `no global element "D"`},
		"a sample in another namespace": {inputs: []string{one, `<d xmlns="urn:o"/>`}, want: "[/d] [] [2.xml:1: none of the schemas declares d,"},
		"in two schemas":                {inputs: []string{one, two, "<d/>"}, want: "[/d] [] [1.xml: the mapping follows this schema, but d is also declared by 2.xml"},
		"beside a file of types":        {inputs: []string{one, `<schema xmlns="http://www.w3.org/2001/XMLSchema"/>`}, want: "[/d] [] []"},
		"too large":                     {inputs: []string{huge}, want: "[] [1.xml: d expands to more than"},
		"too large with all":            {options: tune.Options{All: true}, inputs: []string{huge, "<d><N/></d>"}, want: "leave out --all"},
		"small with a sample":           {inputs: []string{huge, "<d><N><L/></N></d>"}, want: "[/d] [] []"},
		"an import that a sample needs": {inputs: []string{needsImport, `<d><S xmlns="urn:o"/></d>`}, want: `[/d] [] [1.xml: S: it is mapped from the samples alone: its import of "o.xsd" cannot be read`},
	} {
		inference := inferWith(t, c.options, c.inputs...)
		var documents []string
		for _, m := range inference.Mappings {
			documents = append(documents, m.Document)
		}
		if got := fmt.Sprint(documents, inference.Problems, inference.Warnings); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheZoneIsStated(t *testing.T) {
	t.Parallel()
	const sample = "<d><At>2026-07-01T08:00:00</At></d>"
	for _, inputs := range [][]string{{sample}, {sample, schemaOf(sequence(declared("At", "dateTime")), "")}} {
		inference := inferWith(t, tune.Options{Zone: "Europe/Berlin"}, inputs...)
		m := onlyMapping(t, inference)
		value, _ := m.Find("At").Column.Format.Parse("2026-07-01T08:00:00")
		const statement = "without an offset are read in the zone Europe/Berlin"
		if value.Text != "2026-07-01 06:00:00+00" || !strings.Contains(m.Source, statement) || !strings.Contains(fmt.Sprint(inference.Warnings), statement) {
			t.Errorf("the value is %s, with %v and\n%s", value.Text, inference.Warnings, m.Source)
		}
	}
	if _, err := tune.Infer(t.Context(), inputsOf(sample), tune.Options{Zone: "Berlin"}); err == nil {
		t.Error("an unknown zone was accepted")
	}
}

func TestTuningByASchema(t *testing.T) {
	t.Parallel()
	schema := schemaOf(sequence(declared("Day", "date"), declared("Note*", "string"), declared("Total", "decimal"), declared("Fee*", "decimal"), declared("Rare?", "int")), "")
	m := parseMapping(t, mappingTop+`elements: {Day: 'date("iso")', Note: text}`)
	result := tuneOnce(t, m, schema, "<d><Day>2026-01-31</Day><Total>1</Total><Fee>1</Fee></d>").Mappings[0].Result
	if got, want := outline(result)+" "+formatOf(result.Find("Day")), `document(day total) note(note) fee(fee) date("iso") keep`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTuningByADefinition(t *testing.T) {
	t.Parallel()
	definition := exportWith("X/3 Y/2")
	whole := onlyMapping(t, inferAsIs(t, definition))
	m := onlyMapping(t, inferAsIs(t, idoc(`<E1A SEGMENT="1"><Y>y</Y></E1A>`)))
	result := tuneOnce(t, m, definition).Mappings[0].Result
	layout := func(m *metadata.Mapping) (fields []string) {
		for _, e := range m.Elements {
			fields = append(fields, fmt.Sprint(e.Path, e.Width, e.Definitions))
		}
		return fields
	}
	if got, want := fmt.Sprint(layout(result)), fmt.Sprint(layout(whole)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const laxWildcard = `<x:any processContents="lax" minOccurs="0" maxOccurs="unbounded"/>`

func TestAnotherSchemaDeclaresWhatAWildcardHolds(t *testing.T) {
	t.Parallel()
	stamp := `<x:schema xmlns:x="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:o" elementFormDefault="qualified">` +
		holding("Stamp", sequence(declared("Serial", "int"), declared("Seal*", "string"))) + `</x:schema>`
	m := onlyMapping(t, inferAsIs(t, schemaOf(sequence(laxWildcard), ""), stamp, `<d><o:Stamp xmlns:o="urn:o"><o:Serial>7</o:Serial><o:Seal>a</o:Seal></o:Stamp></d>`))
	if got, want := outline(m)+" "+formatOf(m.Find("o:Stamp/o:Serial")), "document() stamp(serial) stamp_seal(seal) integer"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTooManyNamesUnderAWildcardStayUnmapped(t *testing.T) {
	t.Parallel()
	schema := schemaOf(sequence(holding("P", sequence(laxWildcard)), declared("Z*", "int")), "")
	sample := func(prefix string) string {
		var names strings.Builder
		for i := range metadata.MaxTables + 1 {
			fmt.Fprintf(&names, "<%s%d>x</%[1]s%[2]d>", prefix, i)
		}
		return "<d><P>" + names.String() + "</P><Z>1</Z></d>"
	}
	inference := inferAsIs(t, schema, sample("p"), "<d><P><p999>x</p999></P></d>")
	m := onlyMapping(t, inference)
	if m.Find("Z") == nil || m.Find("P/p999") == nil || !strings.Contains(fmt.Sprint(inference.Warnings), "leaves 501 of them to the residue") {
		t.Errorf("%d tables, with the warnings %v", len(m.Tables), inference.Warnings)
	}
	checkTakes(t, m, sample("p"))

	tuning, err := tune.Tune(t.Context(), []*metadata.Mapping{m}, inputsOf(schema, sample("q")), tune.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if tuned := tuning.Mappings[0].Result; len(tuned.Tables) != len(m.Tables) {
		t.Errorf("tuning went from %d tables to %d, with the problems %v", len(m.Tables), len(tuned.Tables), tuning.Problems)
	}
}

// As a number, 20260131 plus 30 would be 20260161.
func TestAnIntegerOfEightDigitsThatIsNamedAsADate(t *testing.T) {
	t.Parallel()
	schema := schemaOf(sequence(`<x:element name="InvoiceDate"><x:simpleType><x:restriction base="x:integer"><x:totalDigits value="8"/>`+
		`</x:restriction></x:simpleType></x:element>`), "")
	if got := formatOf(onlyMapping(t, inferAsIs(t, schema)).Find("InvoiceDate")); got != "date keep" {
		t.Errorf("without samples, its format is %s", got)
	}
}

func TestMixedContentHoldsAllTextIfItsChildrenAreOptionalAndRepeat(t *testing.T) {
	t.Parallel()
	for child, want := range map[string]bool{"N*": true, "N+": false, "N?": false} {
		schema := schemaOf(sequence(`<x:element name="A"><x:complexType mixed="true">`+sequence(declared(child, "string"))+`</x:complexType></x:element>`), "")
		if a := onlyMapping(t, inferAsIs(t, schema)).Find("A"); a.Mixed != want || a.Column == nil {
			t.Errorf("with %s, Mixed is %t and the column %v", child, a.Mixed, a.Column)
		}
	}
}
