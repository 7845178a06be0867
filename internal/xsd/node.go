package xsd

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
)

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
	if namespace, isSet := attribute(n.Element, "targetNamespace"); isSet {
		return xml.Name{Space: namespace, Local: n.get("name")}
	}
	form, isSet := attribute(n.Element, "form")
	if !isSet {
		form, _ = attribute(n.file.root, n.Tag+"FormDefault")
	}
	if n.isGlobal() || form == "qualified" {
		return xml.Name{Space: n.file.namespace, Local: n.get("name")}
	}
	return xml.Name{Local: n.get("name")}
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
