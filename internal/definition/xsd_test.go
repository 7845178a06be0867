package definition_test

import (
	"fmt"
	"strings"
	"testing"
)

const xsdNamespace = "http://www.w3.org/2001/XMLSchema"

func schemaOf(declarations ...string) string {
	return `<x:schema xmlns:x="` + xsdNamespace + `">` + strings.Join(declarations, "") + `</x:schema>`
}

func wsdlOf(schemas ...string) string {
	return `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:a="urn:a"><types>` + strings.Join(schemas, "") + `</types><message name="m"/></definitions>`
}

func sequence(particles ...string) string {
	return `<x:sequence>` + strings.Join(particles, "") + `</x:sequence>`
}

func element(name string, particles ...string) string {
	return `<x:element name="` + name + `"><x:complexType>` + sequence(particles...) + `</x:complexType></x:element>`
}

func packet(name string, segments ...string) string {
	return element(name, element("IDOC", segments...))
}

func complexType(name string, content ...string) string {
	return `<x:complexType name="` + name + `">` + strings.Join(content, "") + `</x:complexType>`
}

func typed(name, typeName string) string {
	return `<x:element name="` + name + `" type="` + typeName + `"/>`
}

func restricted(name, facets string) string {
	return `<x:element name="` + name + `"><x:simpleType><x:restriction base="x:string">` + facets + `</x:restriction></x:simpleType></x:element>`
}

func field(name string, width int) string {
	return restricted(name, fmt.Sprintf(`<x:maxLength value="%d"/>`, width))
}

func note(text string) string {
	return `<x:annotation><x:documentation>` + text + `</x:documentation></x:annotation>`
}

func TestTypesThatDoubleAreRefused(t *testing.T) {
	t.Parallel()
	doubling := []string{complexType("T60")}
	for i := range 60 {
		next := fmt.Sprintf("T%d", i+1)
		doubling = append(doubling, complexType(fmt.Sprintf("T%d", i), sequence(typed("L", next), typed("R", next))))
	}
	schema := schemaOf(append(doubling, packet("T", typed("E1A", "T0")))...)
	checkCases(t, []readCase{{"60 levels", schema, "f:0:T/IDOC/E1A/L/L/L/L/…"}})
}

func TestSchemas(t *testing.T) {
	t.Parallel()
	x := field("X", 3)
	inSegment := func(particles ...string) string { return schemaOf(packet("T", element("E1A", particles...))) }
	ofType := func(name string, declarations ...string) string {
		return schemaOf(append(declarations, packet("T", typed("E1A", name)))...)
	}
	inNamespace := func(schema string) string { return strings.Replace(schema, ">", ` targetNamespace="urn:a">`, 1) }
	withType := func(idocType string) string { return schemaOf(packet("ZT", element("EDI_DC40", idocType))) }
	named := complexType("A", note("An\n a"), sequence(x), `<x:attribute name="SEGMENT" fixed="1"/>`)
	checkCases(t, []readCase{
		{"anonymous types", inSegment(x, element("E1B", x), element("E1C")), "T(E1A(X/3 E1B(X/3) E1C()))"},
		{"a named type", ofType("A", named), "T(E1A'An a'(X/3))"},
		{"no prefix", strings.NewReplacer("x:", "", ":x", "").Replace(ofType("A", named)), "T(E1A'An a'(X/3))"},
		{"references", schemaOf(element("T", `<x:element ref="IDOC"/>`), element("IDOC", `<x:element ref="E1A"/>`), element("E1A", `<x:element ref="X"/>`), x), "T(E1A(X/3))"},
		{"named simple types", schemaOf(packet("T", element("E1A", typed("X", "S"))),
			`<x:simpleType name="S"><x:restriction base="B"/></x:simpleType>`,
			`<x:simpleType name="B"><x:restriction base="x:string"><x:length value="4"/></x:restriction></x:simpleType>`), "T(E1A(X/4))"},
		{"no length", inSegment(typed("X", "x:string"), restricted("Y", `<x:enumeration value="1"/>`)), "T(E1A(X/0 Y/0))"},
		{"an extension", withType(`<x:element name="IDOCTYP" fixed="T"/>`), "T()"},
		{"an enumerated type", withType(restricted("IDOCTYP", `<x:enumeration value="T"/>`)), "T()"},
		{"slashes", schemaOf(packet("_-N_-T", element("_-N_-E1A"))), "/N/T(_-N_-E1A())"},
		{"a WSDL", wsdlOf(
			schemaOf(`<x:import namespace="urn:a"/>`, packet("T", typed("E1A", "a:A")), packet("U"),
				element("TResponse", `<x:choice/>`), typed("UResponse", "a:Elsewhere")),
			inNamespace(schemaOf(named))), "T(E1A'An a'(X/3))\nU()"},

		{"a choice", inSegment(`<x:choice>` + x + field("Y", 1) + `</x:choice><x:any/>`), "T(E1A(X/3 Y/1))"},
		{"a derived type", ofType("B", named, complexType("B", `<x:complexContent><x:extension base="A">`+sequence(field("Y", 1))+`</x:extension></x:complexContent>`)),
			"T(E1A(X/3 Y/1))"},
		{"untyped elements", inSegment(`<x:element name="X"/>`, `<x:element name="E1B" maxOccurs="9"/>`), "T(E1A(X/0 E1B()))"},
		{"status records", schemaOf(packet("T", element("E1A", x), `<x:element name="EDI_DS40" type="x:string" maxOccurs="unbounded"/>`)), "T(E1A(X/3) EDI_DS40())"},
		{"a sequence that repeats", schemaOf(packet("T", `<x:sequence maxOccurs="9">`+element("E1A", x)+element("EDI_DS40", x)+`</x:sequence>`)),
			"T(E1A(X/3) EDI_DS40(X/3))"},
		{"an include that is not needed", ofType("A", named, `<x:include schemaLocation="o.xsd"/>`), "T(E1A'An a'(X/3))"},

		{"a field that repeats", inSegment(`<x:element name="X" type="x:string" maxOccurs="2"/>`), "f:0:T/IDOC/E1A/X: a field that repeats…"},
		{"a field after a segment", inSegment(element("E1B"), x), "f:0:T/IDOC/E1A/X: a field after a segment…"},
		{"a bad length", inSegment(restricted("X", `<x:maxLength value="long"/>`)), "f:0:T/IDOC/E1A/X: maxLength must be a number…"},
		{"an import that is needed", wsdlOf(ofType("a:A", `<x:import namespace="urn:a" schemaLocation="o.xsd"/>`)), `f:0:T/IDOC/E1A: its import of "o.xsd" cannot be read…`},
		{"an unknown type", ofType("A"), "f:0:T/IDOC/E1A: the type A is not declared…"},
		{"a recursive type", ofType("A", complexType("A", sequence(typed("E1B", "A")))), "f:0:T/IDOC/E1A/E1B: its type is recursive…"},
		{"a good neighbour", schemaOf(packet("T", typed("E1A", "A")), packet("U")), "U()\nf:0:T/IDOC/E1A: the type A is not declared…"},
		{"not well-formed", schemaOf("\n<a b>"), "f:2:: the schema is not well-formed…"},
	})
}
