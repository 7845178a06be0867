package tune_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/metadata"
)

// clashingNames spell the same SQL names in many ways, and make paths that are too long.
var clashingNames = []string{
	"Party", "PartyName", "Name", "From", "DFrom", "ID", "Note",
	"BuyerOrganisationalUnitResponsibleForOrders", "SellerOrganisationalUnitResponsibleForOrders", "BuyerOrganisationalUnitResponsibleForOrderLines",
}

// A modelType is a complex type of a generated schema. Each child has a name, an occurrence mark, and a type that is -1 for text.
type modelType []struct {
	name, occurs string
	of           int
}

func drawTypes(t *rapid.T) []modelType {
	types := make([]modelType, 3)
	for i := range types {
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(clashingNames), 1, 5, rapid.ID).Draw(t, "names") {
			types[i] = append(types[i], modelType{{name, rapid.SampledFrom([]string{"?", "?", "*"}).Draw(t, "occurs"), rapid.IntRange(-1, len(types)-1).Draw(t, "type")}}...)
		}
	}
	return types
}

func schemaFor(types []modelType) string {
	var others strings.Builder
	for i, children := range types {
		var parts []string
		for _, c := range children {
			of := fmt.Sprint("T", c.of)
			if c.of < 0 {
				of = "x:string"
			}
			parts = append(parts, fmt.Sprintf(`<x:element %s type=%q/>`, nameAndOccurs(c.name+c.occurs), of))
		}
		fmt.Fprintf(&others, `<x:complexType name="T%d">%s<x:attribute name="id"/></x:complexType>`, i, sequence(parts...))
	}
	return schemaOf(`<x:complexContent><x:extension base="T0"/></x:complexContent>`, others.String())
}

func drawElement(t *rapid.T, types []modelType, name string, of, depth int) string {
	if of < 0 {
		return fmt.Sprintf("<%s>%s</%[1]s>", name, rapid.SampledFrom([]string{"x", "1.50", "2026-01-31"}).Draw(t, "text"))
	}
	var text strings.Builder
	text.WriteString("<" + name + rapid.SampledFrom([]string{"", ` id="1"`}).Draw(t, "id") + ">")
	for _, c := range types[of] {
		most := min(depth, map[string]int{"?": 1, "*": 2}[c.occurs])
		for range rapid.IntRange(0, most).Draw(t, "count") {
			text.WriteString(drawElement(t, types, c.name, c.of, depth-1))
		}
	}
	return text.String() + "</" + name + ">"
}

// places returns the table and column of each field, and the table of each element that has one.
func places(m *metadata.Mapping) map[string]string {
	byPath := map[string]string{}
	for _, e := range m.Elements {
		if e.Column != nil {
			byPath[e.Path] = e.Table.Name + "." + e.Column.Name
		}
		if e.Repeats {
			byPath[e.Path+" (table)"] = e.Table.Name
		}
	}
	return byPath
}

func TestMoreSamplesKeepWhatANameMeans(t *testing.T) {
	t.Parallel()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" { // rapid would pick one at random
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		types := drawTypes(r)
		first, second := drawElement(r, types, "d", 0, 4), drawElement(r, types, "d", 0, 4)

		meant := map[string]string{}
		for path, name := range places(onlyMapping(t, inferAsIs(t, first))) {
			meant[name] = path
		}
		for path, name := range places(onlyMapping(t, inferAsIs(t, second, first))) {
			if before, wasUsed := meant[name]; wasUsed && before != path {
				r.Fatalf("%s meant %s, and now means %s", name, before, path)
			}
			if role := strings.ToLower(path[:min(len(path), len("Seller"))]); role == "seller" && strings.HasPrefix(name, "document.") && !strings.Contains(name, role) {
				r.Fatalf("%s has lost its party: %s", path, name)
			}
		}

		fewer := onlyMapping(t, inferAsIs(t, schemaFor(types), first))
		checkTakes(t, fewer, second)
		more := places(onlyMapping(t, inferAsIs(t, schemaFor(types), second, first)))
		for path, name := range places(fewer) {
			if more[path] != name {
				r.Fatalf("with a schema, %s has moved from %s to %s", path, name, more[path])
			}
		}
	})
}

func TestWithASchemaNoNameMoves(t *testing.T) {
	t.Parallel()
	open := sequence(laxWildcard)
	for name, c := range map[string]struct{ content, first, second string }{
		"one local name in two namespaces": {
			`<x:attribute name="lang"/><x:attribute ref="xml:lang"/>`, `<d xml:lang="en"/>`, `<d lang="en"/>`},
		"one name under two wildcards": {
			sequence(holding("A?", open), holding("B?", open)), "<d><A><X>x</X></A></d>", "<d><B><X>x</X></B></d>"},
		"a declared name under a wildcard": {
			sequence(holding("A?", open), declared("X*", "string"), declared("AY*", "string"), declared("A_Y*", "string")),
			"<d><A><X>x</X><Y>y</Y></A></d>", "<d><X>x</X><A_Y>y</A_Y></d>"},
	} {
		schema := schemaOf(c.content, "")
		more := places(onlyMapping(t, inferAsIs(t, schema, c.second, c.first)))
		for path, place := range places(onlyMapping(t, inferAsIs(t, schema, c.first))) {
			if more[path] != place {
				t.Errorf("%s: %s has moved from %s to %s", name, path, place, more[path])
			}
		}
	}
}

func TestAShortenedNameTellsSimilarPartiesApart(t *testing.T) {
	t.Parallel()
	for _, role := range []string{"Invoicer", "Invoicee", "Consignor", "Consignee"} {
		path := "Transaction/Settlement/" + role + "Party/LegalOrganisation/PostalAddress/CountrySubDivisionName"
		sample := "x"
		for _, step := range slices.Backward(strings.Split(path, "/")) {
			sample = fmt.Sprintf("<%s>%s</%[1]s>", step, sample)
		}
		if name := onlyMapping(t, inferAsIs(t, "<d>"+sample+"</d>")).Find(path).Column.Name; !strings.Contains(name, strings.ToLower(role)) {
			t.Errorf("%s is %s", path, name)
		}
	}
}
