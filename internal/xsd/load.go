package xsd

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// A Document is a parsed file: a schema, or a WSDL with schemas in it.
type Document struct {
	Name    string
	schemas []*etree.Element
}

// IsRoot reports whether a document element is that of a schema or a WSDL.
func IsRoot(name xml.Name) bool {
	return name == xml.Name{Space: Namespace, Local: "schema"} ||
		name == xml.Name{Space: "http://schemas.xmlsoap.org/wsdl/", Local: "definitions"} ||
		name == xml.Name{Space: "http://www.w3.org/ns/wsdl", Local: "description"}
}

// Parse parses the text of a file. The error is a [*record.Problem].
func Parse(name, text string) (*Document, error) {
	parsed := etree.NewDocument()
	parsed.ReadSettings.Entity = entitiesOf(text)
	if err := parsed.ReadFromString(text); err != nil {
		malformed := &record.Problem{Reason: record.Unusable, File: name, Cause: fmt.Sprintf("the schema is not well-formed: %v", err)}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			malformed.Line = syntax.Line
		}
		return nil, malformed
	}
	switch root := parsed.Root(); {
	case root == nil || !IsRoot(xml.Name{Space: root.NamespaceURI(), Local: root.Tag}):
		return nil, &record.Problem{Reason: record.Unusable, File: name, Cause: "it is not an XML schema"}
	case root.Tag == "schema":
		return &Document{name, []*etree.Element{root}}, nil
	default:
		return &Document{name, root.FindElements("./types/schema")}, nil
	}
}

// Defines reports whether it has a schema with that target namespace.
func (d *Document) Defines(namespace string) bool {
	return slices.ContainsFunc(d.schemas, func(root *etree.Element) bool { return node{Element: root}.get("targetNamespace") == namespace })
}

// A Reference is an import or an include.
type Reference struct {
	From     string // the name of the file that has it
	Location string // may be empty
	// Namespace is that of an import. It is empty for an include.
	Namespace string
}

// A Resolver finds the file that a reference means. For one file it must always return the same pointer.
// Its error says what to do about a file that is missing, and is shown only where a declaration is needed.
type Resolver func(Reference) (*Document, error)

// Schema is the declarations of a file, and of all that it imports and includes.
type Schema struct {
	File string
	// Uses has the names of the files that its imports and includes have led to.
	Uses map[string]bool
	// Peers are all the schemas that were given with it, and may declare what its wildcards allow. The caller sets them.
	Peers []*Schema

	resolve  Resolver
	files    map[file]bool
	all      []node // the global declarations, in order
	own      []node // the global elements of the first file and its includes
	globals  map[globalName]node
	replaced map[node]node              // what a redefinition redefines
	missing  map[string]*record.Problem // why a file of a namespace could not be read
	prefixes map[string]string          // by namespace

	substitutes map[node][]node // by the head of their group
	derived     map[node][]node // complex types, by their base
	contents    map[string]*Content
	steps       int
}

// A globalName tells a declaration from all others: an element, a type and a group may have the same name.
type globalName struct {
	xml.Name
	kind string // a tag, or "type"
}

// Load reads the declarations of a document.
func Load(d *Document, resolve Resolver) *Schema {
	s := &Schema{
		File: d.Name, Uses: map[string]bool{}, resolve: resolve, files: map[file]bool{}, globals: map[globalName]node{}, replaced: map[node]node{},
		missing: map[string]*record.Problem{}, prefixes: map[string]string{xmlscan.XMLNamespace: "xml", xmlscan.XSINamespace: "xsi"},
		substitutes: map[node][]node{}, derived: map[node][]node{}, contents: map[string]*Content{},
	}
	s.add(d, "", true)
	onlyImports := len(s.own) == 0
	for _, n := range s.all {
		s.link(n)
		if onlyImports && n.Tag == "element" {
			s.own = append(s.own, n)
		}
	}
	return s
}

// add indexes a document's declarations. The namespace is that of the file which includes it.
func (s *Schema) add(d *Document, namespace string, isOwn bool) {
	for _, root := range d.schemas {
		f := &file{name: d.Name, root: root}
		schema := node{root, f}
		if f.namespace = cmp.Or(schema.get("targetNamespace"), namespace); s.files[*f] {
			continue
		}
		s.files[*f] = true
		s.notePrefixes(root)
		for _, n := range schema.children() {
			switch n.Tag {
			case "import":
				s.follow(n, n.get("namespace"), false)
			case "include", "redefine", "override":
				s.follow(n, f.namespace, isOwn)
				for _, redefinition := range n.children() {
					s.declare(redefinition, true, isOwn)
				}
			default:
				s.declare(n, false, isOwn)
			}
		}
	}
}

// follow adds the file of an import or include, which has declarations of a namespace.
func (s *Schema) follow(n node, namespace string, isOwn bool) {
	reference, inherited := Reference{From: n.file.name, Location: n.get("schemaLocation")}, namespace
	if n.Tag == "import" {
		reference.Namespace, inherited = namespace, ""
	}
	d, err := s.resolve(reference)
	if err == nil && len(s.files) >= maxFiles {
		err = fmt.Errorf("a schema may have at most %d files", maxFiles)
	}
	if err != nil {
		s.missing[namespace] = n.errorf("its %s of %q cannot be read: %v", n.Tag, cmp.Or(reference.Location, namespace), err)
		return
	}
	s.Uses[d.Name] = true
	s.add(d, inherited, isOwn)
}

// declare keeps the first declaration of a name, unless a later one redefines it.
func (s *Schema) declare(n node, redefines, isOwn bool) {
	name := globalName{n.name(), n.Tag}
	if n.Tag == "complexType" || n.Tag == "simpleType" {
		name.kind = "type"
	}
	switch earlier := s.globals[name]; {
	case earlier.exists() && !redefines:
		return
	case earlier.exists():
		s.replaced[n] = earlier
	case isOwn && n.Tag == "element":
		s.own = append(s.own, n)
	}
	s.globals[name] = n
	s.all = append(s.all, n)
}

// notePrefixes gives each namespace the first prefix that is declared for it.
func (s *Schema) notePrefixes(root *etree.Element) {
	for e := root; e != nil; e = e.Parent() {
		for _, a := range e.Attr {
			if a.Space == "xmlns" && s.prefixes[a.Value] == "" {
				s.prefixes[a.Value] = a.Key
			}
		}
	}
}

// Prefix returns the prefix that the schema uses for a namespace, or "".
func (s *Schema) Prefix(namespace string) string { return s.prefixes[namespace] }

// find returns the declaration that a reference in n names. For a built-in type, that is the zero node.
func (s *Schema) find(n node, kind, reference string) (node, *record.Problem) {
	name := globalName{n.expand(reference), kind}
	found := s.globals[name]
	// A file without a target namespace takes another's. Middleware also adds one to SAP's schemas, and leaves their references alone.
	if !found.exists() && name.Local == reference {
		found = s.globals[globalName{xml.Name{Space: n.file.namespace, Local: reference}, kind}]
	}
	for found.exists() && s.replaced[found].exists() && n.isWithin(found) && n.Tag != "element" {
		found = s.replaced[found]
	}
	if found.exists() || kind == "type" && name.Space == Namespace {
		return found, nil
	}
	missing := cmp.Or(s.missing[name.Space], s.missing[cmp.Or(name.Space, n.file.namespace)])
	return node{}, cmp.Or(missing, n.errorf("the %s %s is not declared; give the schema that declares it too", kind, reference))
}

func (n node) isWithin(ancestor node) bool {
	return n.exists() && (n.Element == ancestor.Element || node{n.Parent(), n.file}.isWithin(ancestor))
}

// internalEntity matches the declaration of a general entity that is plain text.
var internalEntity = regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+("[^"<&]*"|'[^'<&]*')\s*>`)

// entitiesOf returns the entities with which a schema abbreviates its namespaces or patterns.
// It returns none if their uses might make the text longer than a file may be.
func entitiesOf(text string) map[string]string {
	entities, longest := map[string]string{}, 0
	for _, match := range internalEntity.FindAllStringSubmatch(text, -1) {
		name, value := match[1], match[2][1:len(match[2])-1]
		if _, isDeclared := entities[name]; !isDeclared {
			entities[name], longest = value, max(longest, len(value))
		}
	}
	if longest > MaxFileSize/(1+strings.Count(text, "&")) {
		return nil
	}
	return entities
}

// A node is an element of a schema's own XML. The zero node is none, and has no children.
type node struct {
	*etree.Element
	file *file
}

// A file is one schema element, as it was included or imported.
type file struct {
	name string
	root *etree.Element
	// namespace is its target namespace. A file that has none takes that of the file which includes it.
	namespace string
}

func (n node) exists() bool { return n.Element != nil }

// children returns the children that have one of the tags, or without tags all but annotations.
func (n node) children(tags ...string) (children []node) {
	if !n.exists() {
		return nil
	}
	for child := range n.ChildElementsSeq() {
		if slices.Contains(tags, child.Tag) || len(tags) == 0 && child.Tag != "annotation" {
			children = append(children, node{child, n.file})
		}
	}
	return children
}

// child returns the first child that has one of the tags.
func (n node) child(tags ...string) node { return cmp.Or(n.children(tags...)...) }

func (n node) get(key string) string {
	value, _ := attribute(n.Element, key)
	return value
}

func (n node) isTrue(key string) bool { return xmlscan.IsTrue(n.get(key)) }

// attribute matches the whole key, where etree would take sap:name for name.
func attribute(e *etree.Element, key string) (value string, ok bool) {
	for _, a := range e.Attr {
		if a.FullKey() == key {
			return strings.TrimSpace(a.Value), true
		}
	}
	return "", false
}

// expand resolves the prefix of a reference, such as cbc:ID.
func (n node) expand(reference string) xml.Name {
	prefix, local, isPrefixed := strings.Cut(reference, ":")
	declaration := "xmlns:" + prefix
	if !isPrefixed {
		declaration, local = "xmlns", reference
	}
	for e := n.Element; e != nil; e = e.Parent() {
		if namespace, ok := attribute(e, declaration); ok {
			return xml.Name{Space: namespace, Local: local}
		}
	}
	if prefix == "xml" {
		return xml.Name{Space: xmlscan.XMLNamespace, Local: local}
	}
	return xml.Name{Local: local}
}

// name returns the name that an element or attribute of this declaration has in documents.
func (n node) name() xml.Name {
	form, isSet := attribute(n.Element, "form")
	if !isSet {
		form, _ = attribute(n.file.root, n.Tag+"FormDefault")
	}
	namespace, isSet := attribute(n.Element, "targetNamespace")
	if !isSet && (n.isGlobal() || form == "qualified") {
		namespace = n.file.namespace
	}
	return xml.Name{Space: namespace, Local: n.get("name")}
}

func (n node) isGlobal() bool {
	parent := n.Parent()
	return parent == n.file.root || parent.Parent() == n.file.root && (parent.Tag == "redefine" || parent.Tag == "override")
}

// occurs reads minOccurs and maxOccurs.
func (n node) occurs() (allowed, required, repeats bool) {
	least, hasLeast := attribute(n.Element, "minOccurs")
	most, hasMost := attribute(n.Element, "maxOccurs")
	least, most = strings.TrimLeft(least, "+0"), strings.TrimLeft(most, "+0")
	return !hasMost || most != "", !hasLeast || least != "", hasMost && most != "" && most != "1"
}

// descriptions are the places of a declaration's description, the best first. UBL and ISO 20022 mark theirs as the definition, among other notes.
var descriptions = slice.Map([]string{
	"documentation[@source='Definition']", "documentation/*/Definition", "documentation/Definition", "documentation",
}, etree.MustCompilePath)

// documentation returns a declaration's description on one line.
func (n node) documentation() string {
	if annotation := n.child("annotation"); annotation.exists() {
		for _, place := range descriptions {
			if found := annotation.FindElementPath(place); found != nil {
				return phrase.OneLine(found.Text())
			}
		}
	}
	return ""
}
