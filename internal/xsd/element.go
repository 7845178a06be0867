package xsd

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// A typeRef is a declared type, or a built-in one.
type typeRef struct {
	node
	builtin string
}

var anyType = typeRef{builtin: "anyType"}

// link notes what a global declaration may stand in for.
func (s *Schema) link(n node) {
	for head := range strings.FieldsSeq(n.get("substitutionGroup")) {
		if found, _ := s.find(n, "element", head); found.exists() {
			s.substitutes[found] = append(s.substitutes[found], n)
		}
	}
	if derivation := derivationOf(n); n.Tag == "complexType" && derivation.exists() && !s.replaced[n].exists() {
		if base, _ := s.find(derivation, "type", derivation.get("base")); base.exists() {
			s.derived[base] = append(s.derived[base], n)
		}
	}
}

// derivationOf returns the extension or restriction of a complex type, if it has one.
func derivationOf(complexType node) node {
	return complexType.child("simpleContent", "complexContent").child("extension", "restriction")
}

// family returns n and all that may stand in for it, directly or not, except what is abstract.
func family(n node, standIns map[node][]node) []node {
	all, seen := []node{n}, map[node]bool{n: true}
	for i := 0; i < len(all); i++ {
		for _, next := range standIns[all[i]] {
			if !seen[next] {
				seen[next] = true
				all = append(all, next)
			}
		}
	}
	return slices.DeleteFunc(all, func(n node) bool { return n.isTrue("abstract") })
}

// Global returns the global element with a name, or nil.
func (s *Schema) Global(name xml.Name) *Element {
	if n := s.globals[globalName{name, "element"}]; n.exists() && !n.isTrue("abstract") {
		return s.element(n, n)
	}
	return nil
}

// Globals returns the global elements of the first file and its includes, in their order.
// If those declare none, it returns the imported ones.
func (s *Schema) Globals() (elements []*Element) {
	for _, n := range s.own {
		if e := s.Global(n.name()); e != nil {
			elements = append(elements, e)
		}
	}
	return elements
}

// element returns an element or attribute that occurs once. Use is its declaration, or a reference to that.
func (s *Schema) element(use, declaration node) *Element {
	t, err := s.typeOfElement(declaration)
	return &Element{
		Name: declaration.name(), Attribute: declaration.Tag == "attribute", Required: true, Nillable: declaration.isTrue("nillable"),
		Default:     cmp.Or(use.get("fixed"), use.get("default"), declaration.get("fixed"), declaration.get("default")),
		Description: cmp.Or(use.documentation(), declaration.documentation(), t.documentation()),
		File:        declaration.file.name,
		Schema:      s, types: []typeRef{t}, err: err,
	}
}

// undeclared returns an element or attribute whose reference leads to no declaration.
func (s *Schema) undeclared(use node, err *record.Problem) *Element {
	e := &Element{Name: use.expand(use.get("ref")), Attribute: use.Tag == "attribute", Required: true, Schema: s, err: err}
	if e.Name.Space == xmlscan.XMLNamespace { // schemas import xml:lang from the web, and it is only text
		e.types, e.err = []typeRef{{builtin: "string"}}, nil
	}
	return e
}

// typeOfElement gives an element without a type that of its substitution group.
func (s *Schema) typeOfElement(n node) (typeRef, *record.Problem) {
	for range maxNesting {
		t, err := s.typeOf(n, "type")
		heads := strings.Fields(n.get("substitutionGroup"))
		switch {
		case err != nil || t != typeRef{}:
			return t, err
		case n.Tag == "attribute":
			return typeRef{builtin: "string"}, nil
		case len(heads) == 0:
			return anyType, nil
		}
		if n, err = s.find(n, "element", heads[0]); err != nil {
			return typeRef{}, err
		}
	}
	return typeRef{}, n.errorf("the substitution group of %s contains itself", n.get("name"))
}

// typeOf returns the type that n names in an attribute or else has inside it, or the zero typeRef.
func (s *Schema) typeOf(n node, key string) (typeRef, *record.Problem) {
	reference := n.get(key)
	if reference == "" {
		return typeRef{node: n.child("complexType", "simpleType")}, nil
	}
	found, err := s.find(n, "type", reference)
	if err != nil || found.exists() {
		return typeRef{node: found}, err
	}
	return typeRef{builtin: n.expand(reference).Local}, nil
}

// absorb makes e stand for another declaration of its name too.
func (e *Element) absorb(other *Element) {
	for _, t := range other.types {
		if !slices.Contains(e.types, t) {
			e.types = append(slices.Clip(e.types), t)
		}
	}
	if e.Default != other.Default {
		e.Default = ""
	}
	e.Repeats = e.Repeats || other.Repeats
	e.Nillable = e.Nillable || other.Nillable
	e.Description = cmp.Or(e.Description, other.Description)
	e.err = cmp.Or(e.err, other.err)
}
