package xsd_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.com/idocdb/internal/xsd"
)

// schema wraps declarations, which may start with attributes of the schema element and a >.
func schema(declarations string) string {
	if strings.HasPrefix(declarations, "<") {
		declarations = ">" + declarations
	}
	return `<schema xmlns="` + xsd.Namespace + `" xmlns:a="urn:a" xmlns:b="urn:b" ` + declarations + `</schema>`
}

// load reads the first of the files, which are named 0, 1 and so on.
func load(files ...string) (*xsd.Schema, error) {
	parsed := map[string]*xsd.Document{}
	for i, text := range files {
		d, err := xsd.Parse(fmt.Sprint(i), text)
		if err != nil {
			return nil, err
		}
		parsed[d.Name] = d
	}
	return xsd.Load(parsed["0"], func(r xsd.Reference) (*xsd.Document, error) {
		if d := parsed[r.Location]; d != nil {
			return d, nil
		}
		return nil, errors.New("no such file")
	}), nil
}

// describe writes an element as a DTD would, with its type after a colon. It stops at a depth, and when it has written enough.
func describe(b *strings.Builder, s *xsd.Schema, e *xsd.Element, depth int) {
	if e.Attribute {
		b.WriteString("@")
	}
	if e.Name.Space != "" {
		b.WriteString(s.Prefix(e.Name.Space) + ".")
	}
	b.WriteString(e.Name.Local + map[[2]bool]string{{false, false}: "?", {false, true}: "*", {true, true}: "+"}[[2]bool{e.Required, e.Repeats}])
	c := e.Content()
	if c.Value != nil && c.Value.Type != "string" {
		b.WriteString(":" + c.Value.Type)
	}
	for _, flag := range []struct {
		isSet bool
		name  string
	}{{c.Mixed, "mixed"}, {c.Unordered, "unordered"}, {c.Open, "open"}, {c.Lax, "lax"}} {
		if flag.isSet {
			b.WriteString("[" + flag.name + "]")
		}
	}
	if c.Err != nil {
		b.WriteString("{" + c.Err.Error() + "}")
	}
	if len(c.Children) == 0 || depth == 0 || b.Len() > 10_000 {
		return
	}
	separator := "("
	for _, child := range c.Children {
		b.WriteString(separator)
		describe(b, s, child, depth-1)
		separator = " "
	}
	b.WriteString(")")
}

// root declares the element R with a content, and then other things.
func root(content, others string) string {
	return schema(`<element name="R"><complexType>` + content + `</complexType></element>` + others)
}

// elements declares string elements, each written as its name and further attributes.
func elements(declarations ...string) (text string) {
	for _, declaration := range declarations {
		name, rest, _ := strings.Cut(declaration, " ")
		text += `<element name="` + name + `" type="string" ` + rest + `/>`
	}
	return text
}

func sequence(parts string) string { return "<sequence>" + parts + "</sequence>" }

func derived(name, how, base, content string) string {
	return fmt.Sprintf(`<complexType name=%q><complexContent><%s base=%q>%s</%[2]s></complexContent></complexType>`, name, how, base, content)
}

var (
	base   = `<complexType name="B">` + sequence(elements("X", `Y minOccurs="0"`)) + `<attribute name="p"/><attribute name="q"/></complexType>`
	amount = `<complexType name="Amount"><simpleContent><extension base="decimal"><attribute name="unit"/></extension></simpleContent></complexType>`
)

var contentCases = []struct {
	name  string
	files []string
	want  string
}{
	{"how often", []string{root(sequence(elements("A", `B minOccurs="0"`, `C maxOccurs="2"`, `D minOccurs="0" maxOccurs="unbounded"`, `E maxOccurs="0"`)), "")},
		"R(A B? C+ D*)"},
	{"a sequence that repeats", []string{root(`<sequence maxOccurs="9">`+elements("A", "B")+`</sequence>`, "")}, "R[unordered](A+ B+)"},
	{"an optional sequence", []string{root(sequence(elements("A")+`<sequence minOccurs="0">`+elements("B")+`</sequence>`), "")}, "R(A B?)"},
	{"a name twice", []string{root(sequence(elements("A", "B", "A")), "")}, "R[unordered](A+ B)"},
	{"a choice", []string{root("<choice>"+sequence(elements("A", "Z"))+sequence(elements("B", "Z"))+"</choice>", "")}, "R(A? B? Z?)"},
	{"a choice of orders", []string{root("<choice>"+sequence(elements("A", "B"))+sequence(elements("B", "A"))+"</choice>", "")}, "R[unordered](A? B?)"},
	{"a choice of types", []string{root(`<choice><element name="A" type="date"/><element name="A" type="int"/></choice>`, "")}, "R(A?:union)"},
	{"all", []string{root("<all>"+elements("A", `B minOccurs="0"`)+"</all>", "")}, "R[unordered](A B?)"},
	{"groups", []string{root(`<group ref="G" maxOccurs="2"/><attributeGroup ref="G"/>`,
		`<group name="G">`+sequence(elements("A"))+`</group><attributeGroup name="G"><attribute name="n" type="int" use="required"/></attributeGroup>`)},
		"R(@n:int A+)"},
	{"an extension", []string{schema(`<element name="R" type="E"/>` + base + derived("E", "extension", "B", sequence(elements("Z"))))}, "R(@p? @q? X Y? Z)"},
	{"a restriction", []string{schema(`<element name="R" type="E"/>` + base +
		derived("E", "restriction", "B", sequence(elements("X"))+`<attribute name="p" use="prohibited"/>`))}, "R(@q? X)"},
	{"xsi:type", []string{schema(`<element name="R" type="B"/>` + base + derived("E", "extension", "B", sequence(elements("Z"))) +
		derived("F", "extension", "E", sequence(elements("Z"))))}, "R(@p? @q? @xsi.type?:QName X Y? Z*)"},
	{"an abstract type", []string{schema(`<element name="R" type="B"/><complexType name="B" abstract="true"/>` +
		derived("E", "extension", "B", sequence(elements("Z"))))}, "R(@xsi.type:QName Z)"},
	{"simple content", []string{schema(`<element name="R" type="Price"/>` + amount + `<complexType name="Price"><simpleContent>
		<restriction base="Amount"><attribute name="unit" use="required"/></restriction></simpleContent></complexType>`)}, "R:decimal(@unit)"},
	{"a substitution group", []string{root(sequence(`<element ref="H" maxOccurs="2"/>`), `<element name="H" type="date" abstract="true"/>
		<element name="A" substitutionGroup="H"/><element name="B" substitutionGroup="A"/>`)}, "R[unordered](A*:date B*:date)"},
	{"lists and unions", []string{root(sequence(`<element name="L"><simpleType><list itemType="int"/></simpleType></element>
		<element name="U"><simpleType><union memberTypes="date int"/></simpleType></element>`), "")}, "R(L:list U:union)"},
	{"any", []string{root(sequence(`<any processContents="skip"/><element name="Untyped"/>`), "")}, "R[open](Untyped[mixed][open][lax])"},
	{"mixed", []string{schema(`<element name="R"><complexType mixed="true">` + sequence(elements("A")) + `</complexType></element>`)}, "R[mixed](A)"},
	{"nillable", []string{schema(`<element name="R" type="B" nillable="true"/>` + base)}, "R(@p? @q? @xsi.nil?:QName X? Y?)"},
	{"recursion", []string{root(sequence(`<element ref="R" minOccurs="0"/>`), "")}, "R(R?(R?(R?)))"},
	{"xml:lang", []string{root(`<attribute ref="xml:lang"/>`, "")}, "R(@xml.lang?)"},

	{"an import", []string{
		schema(`targetNamespace="urn:a"><import namespace="urn:b" schemaLocation="1"/><element name="R" type="b:T"/>`),
		schema(`targetNamespace="urn:b" elementFormDefault="qualified"><import namespace="urn:a" schemaLocation="0"/>
			<complexType name="T">` + sequence(elements("A", `B form="unqualified"`)) + `<attribute name="n"/></complexType>`),
	}, "a.R(@n? b.A B)"},
	{"an include without a namespace", []string{
		schema(`targetNamespace="urn:a"><include schemaLocation="1"/>`),
		root(sequence(`<element ref="A"/>`), elements("A")),
	}, "a.R(a.A)"},
	{"a redefinition", []string{
		schema(`<redefine schemaLocation="1">` + derived("B", "extension", "B", sequence(elements("Z"))) + `</redefine>`),
		schema(`<element name="R" type="B"/>` + base),
	}, "R(@p? @q? X Y? Z)"},
	{"a missing import", []string{root(sequence(elements("A")+`<element ref="b:S" minOccurs="0"/>`), `<import namespace="urn:b" schemaLocation="sig.xsd"/>`)},
		`R(A b.S?{0: its import of "sig.xsd" cannot be read: no such file})`},
	{"an unknown type", []string{schema(`<element name="R" type="a:T"/>`)}, "R{0: the type a:T is not declared; give the schema that declares it too}"},
	{"a group in itself", []string{root(`<group ref="G"/>`, `<group name="G"><choice><group ref="G"/></choice></group>`)}, "R{0: the group G is defined by itself}"},
	{"a type from itself", []string{schema(`<element name="R" type="S"/><simpleType name="S"><restriction base="S"/></simpleType>`)},
		"R{0: the simpleType S is defined by itself}"},
}

func TestContent(t *testing.T) {
	t.Parallel()
	for _, c := range contentCases {
		s, err := load(c.files...)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var got strings.Builder
		describe(&got, s, s.Globals()[0], 3)
		if got.String() != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, &got, c.want)
		}
	}
}

func TestValues(t *testing.T) {
	t.Parallel()
	for restriction, want := range map[string]xsd.Value{
		`base="string"><maxLength value="35"/>`:                                               {Type: "string", MaxLength: 35},
		`base="Short"><enumeration value="A"/>`:                                               {Type: "token", MaxLength: 4, Values: []string{"A"}, WhiteSpace: xsd.Collapse},
		`base="integer"><minInclusive value="1"/><maxInclusive value="999"/>`:                 {Type: "integer", Digits: 3, WhiteSpace: xsd.Collapse},
		`base="integer"><maxInclusive value="999"/>`:                                          {Type: "integer", WhiteSpace: xsd.Collapse},
		`base="positiveInteger"><maxExclusive value="10"/>`:                                   {Type: "positiveInteger", Digits: 2, WhiteSpace: xsd.Collapse},
		`base="string"><whiteSpace value="replace"/><pattern value="a"/><pattern value="b"/>`: {Type: "string", Pattern: "a|b", WhiteSpace: xsd.Replace},
		`base="decimal"><totalDigits value="18"/>`:                                            {Type: "decimal", Digits: 18, WhiteSpace: xsd.Collapse},
	} {
		s, err := load(schema(`<element name="R"><simpleType><restriction ` + restriction + `</restriction></simpleType></element>
			<simpleType name="Short"><restriction base="token"><length value="4"/></restriction></simpleType>`))
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Global(xml.Name{Local: "R"}).Content().Value; !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: got %+v, want %+v", restriction, *got, want)
		}
	}
}

func TestDescriptions(t *testing.T) {
	t.Parallel()
	for _, notes := range []string{
		"<documentation>The\n total</documentation>",
		`<documentation source="Name">Ttl</documentation><documentation source="Definition">The total</documentation>`,
		"<documentation><a:Component><a:Kind>BBIE</a:Kind><a:Definition>The total</a:Definition></a:Component></documentation>",
	} {
		s, err := load(schema(`<element name="R"><annotation>` + notes + `</annotation></element>`))
		if err != nil || s.Globals()[0].Description != "The total" {
			t.Errorf("%s: got %q, %v", notes, s.Globals()[0].Description, err)
		}
	}
}

func TestGroupsThatDoubleAreRefused(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it expands groups up to the limit")
	}
	var groups strings.Builder
	groups.WriteString(`<group name="G60">` + sequence(elements("A")) + `</group>`)
	for i := range 60 {
		fmt.Fprintf(&groups, `<group name="G%d"><sequence><group ref="G%d"/><group ref="G%[2]d"/></sequence></group>`, i, i+1)
	}
	s, err := load(root(`<group ref="G0"/>`, groups.String()))
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Globals()[0].Content().Err; err == nil || !strings.Contains(err.Cause, "expands to more than") {
		t.Errorf("got %v", err)
	}
}

// FuzzSchema checks that no schema makes the reader panic, and that each content lists a name once, attributes first.
func FuzzSchema(f *testing.F) {
	for _, c := range contentCases {
		f.Add(c.files[0], c.files[len(c.files)-1])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		s, err := load(first, second)
		if err != nil {
			return
		}
		for _, e := range s.Globals() {
			describe(&strings.Builder{}, s, e, 4)
			c := e.Content()
			for i, child := range c.Children {
				if c.Child(child.Name, child.Attribute) != child || i > 0 && child.Attribute && !c.Children[i-1].Attribute {
					t.Fatalf("%s has %s in the wrong place", e.Name.Local, child.Name.Local)
				}
			}
		}
	})
}
