package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A name is that of an element or, with an @, an attribute. An element in the
// root's namespace counts as having none.
type name struct{ local, namespace string }

func (n name) isAttribute() bool { return n.local[0] == '@' }

// defaultName returns the SQL name that an entry has if the mapping states none.
func (n name) defaultName() string { return sqlname.Default(strings.TrimPrefix(n.local, "@")) }

// An element has all that is known of the element or attribute at one path:
// what the samples show, what is defined for it, and its entry in the mapping.
type element struct {
	name
	parent   *element   // nil for the root
	path     string     // the local names below the root, joined by /
	children []*element // as first seen, and in the order of their entries once they have these
	byName   map[name]*element
	prefix   string // as first seen
	// unqualified means that it is an element in no namespace. Its name does not tell that from the root's.
	unqualified bool

	visits     int  // occurrences, in samples of any form
	lastParent int  // the number of the latest visit to its parent that held it
	forms      form // that it had in that visit
	repeats    bool // some occurrence of its parent held it twice

	seen    int // occurrences, in samples that do not omit empty fields
	parents int // how many such occurrences of its parent held it
	bare    int // occurrences with neither attributes nor child elements
	allNull int // occurrences in which all columns may be NULL
	longest int // the bytes of its longest text
	texts   texts
	mixing  mixing
	values  []string // some of its texts, if it is a qualifier; under a mapping, those that its view lacks

	first, next []link // among its children, and among its siblings

	known     *metadata.Element // what its standard has for it
	isRead    bool              // a key, an identity or a view that is being added reads it, or something below it
	needsRows bool              // such an identity or view is of its rows
	identity  []string          // of a segment of master data
	derived   int               // how many derived columns its entry had before tuning

	defined part
	mapped  *metadata.Element // what a mapping that is being tuned has for it
	entry   *metadata.ElementSpec
	change  *Change // what tuning does to its entry; it may be nil
	// unread means that the format chosen for it, or for a field below it in the same row, leaves a text unread.
	unread   bool
	warnings []*record.Problem
	named    *namedFormat    // if its format depends on the sender, and is new or changed
	untyped  *record.Problem // why it is text, although it looks typed
}

// all returns e and its descendants, parents first.
func (e *element) all() []*element {
	all := []*element{e}
	for _, child := range e.children {
		all = append(all, child.all()...)
	}
	return all
}

// child returns the child that has this name without a prefix, or nil.
func (e *element) child(local string) *element { return e.byName[name{local: local}] }

// ensureChild returns the child with that name, and adds it if it is missing.
func (e *element) ensureChild(n name) *element {
	child := e.byName[n]
	if child == nil {
		// A name is a slice of its whole message, which must not be kept alive.
		n = name{strings.Clone(n.local), strings.Clone(n.namespace)}
		child = &element{name: n, parent: e, path: pathBelow(e.path, n.local)}
		e.byName = put(e.byName, n, child)
		e.children = append(e.children, child)
	}
	return child
}

// remove leaves e out of the mapping.
func (e *element) remove() {
	e.parent.children = slices.DeleteFunc(e.parent.children, func(other *element) bool { return other == e })
	delete(e.parent.byName, e.name)
	if around := e.parent.entry; around != nil {
		around.Children = slices.DeleteFunc(around.Children, func(other *metadata.ElementSpec) bool { return other == e.entry })
	}
}

func (e *element) hasMappedColumn() bool { return e.mapped != nil && e.mapped.Column != nil }

func (e *element) hasChildElements() bool {
	return slices.ContainsFunc(e.children, func(c *element) bool { return !c.isAttribute() })
}

// pathBelow returns the path of a child. The path of the document element is empty.
func pathBelow(path, child string) string { return strings.TrimPrefix(path+"/"+child, "/") }

// The methods below are for an element that has its entry.

// entryPath returns the path of e as the mapping writes it.
func (e *element) entryPath() string {
	if e.parent == nil {
		return ""
	}
	return pathBelow(e.parent.entryPath(), e.entry.Name)
}

// entryPrefix returns the prefix of the entry's name, such as cbc for cbc:ID, or "" if it has none.
func (e *element) entryPrefix() string {
	prefix, _ := xmlscan.SplitName(strings.TrimPrefix(e.entry.Name, "@"))
	return prefix
}

func (e *element) isTable() bool { return e.parent == nil || e.entry.Table != "" }

func (e *element) isField() bool { return e.entry.Format != "" || e.entry.Column != "" }

func (e *element) columnName() string { return cmp.Or(e.entry.Column, e.defaultName()) }

// row returns the element whose table has the columns of e.
func (e *element) row() *element {
	if e.isTable() {
		return e
	}
	return e.parent.row()
}

// inRow returns e and what is below it in the same row.
func (e *element) inRow() []*element {
	all := []*element{e}
	for _, child := range e.children {
		if !child.isTable() {
			all = append(all, child.inRow()...)
		}
	}
	return all
}

// put returns a map, which may have been nil, with one more entry.
func put[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}
