package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// What lies beyond these limits is not observed, and so stays unmapped.
const (
	maxSiblings = 1400
	maxElements = 20_000
)

// An observation sums up the samples of one type. Its size depends on how
// varied they are, and not on how many.
type observation struct {
	docType
	root *element
	file string // of the first sample
	line int
	// declared is the root as a schema declares it, and is zero without one.
	declared  declaration
	enclosure *enclosure // nil unless its path leads through other elements

	formats       *formats
	matcher       codec.Matcher
	elements      int
	sample        string // the file of the current sample
	rootNamespace string // the namespace of its root
	// omitsEmptyFields means that the current sample is a flat file. That form has no attributes
	// and no empty fields, so it says nothing about what is absent. It also does
	// not name or delimit the fields that its mapping lacks.
	omitsEmptyFields bool
}

// A name is that of an element or, with an @, an attribute. An element in the
// root's namespace counts as having none.
type name struct{ local, namespace string }

func (n name) isAttribute() bool { return n.local[0] == '@' }

// An element sums up the occurrences of an element or attribute at one path.
type element struct {
	name
	prefix   string     // as first seen
	children []*element // as first seen
	byName   map[name]*element
	// unqualified means that it is an element in no namespace. Its name does not tell that from the root's.
	unqualified bool
	mapped      *metadata.Element // what a mapping that is being tuned has for it

	visits     int  // occurrences, in samples of any form
	lastParent int  // the number of the latest visit to its parent that held it
	repeats    bool // some occurrence of its parent held it twice

	seen    int // occurrences, in samples that do not omit empty fields
	parents int // how many such occurrences of its parent held it
	bare    int // occurrences with neither attributes nor child elements
	allNull int // occurrences in which all columns may be NULL
	longest int // the bytes of its longest text
	texts   texts
	values  []string // some of its texts, if it is a qualifier; under a mapping, those that its view lacks
	// unread means that the format chosen for it, or for a field below it in the same row, leaves a text unread.
	unread bool

	first, next successors // among its children, and among its siblings
}

// successors count the siblings that came directly after one.
type successors []successor

type successor struct {
	*element
	count int
}

func (e *element) mayBeAllNull() bool { return e.allNull > 0 || e.unread }

func (e *element) hasChildElements() bool {
	return slices.ContainsFunc(e.children, func(c *element) bool { return !c.isAttribute() })
}

func (e *element) holdsUnqualified() bool {
	return e.unqualified || slices.ContainsFunc(e.children, (*element).holdsUnqualified)
}

// ensureChild returns the child with that name, and adds it if it is missing.
func (e *element) ensureChild(n name) *element {
	child := e.byName[n]
	if child == nil {
		// A name is a slice of its whole message, which must not be kept alive.
		child = &element{name: name{strings.Clone(n.local), strings.Clone(n.namespace)}}
		if e.byName == nil {
			e.byName = map[name]*element{}
		}
		e.byName[child.name] = child
		e.children = append(e.children, child)
	}
	return child
}

func newObservation(t docType, formats *formats) *observation {
	return &observation{docType: t, formats: formats, root: &element{name: name{local: t.rootName()}}}
}

// add observes one document.
func (o *observation) add(file string, root *tree.Node) {
	if o.file == "" {
		o.file, o.line, o.root.prefix = file, root.Line, strings.Clone(root.Prefix)
	}
	o.sample, o.rootNamespace = file, root.Namespace
	if o.root.mapped == nil { // a mapping may name the wrapper's namespace
		codec.DropWrapperNamespace(root)
	}
	o.visit(o.root, root)
}

// visit observes an occurrence of e, and reports whether all its columns may be NULL.
func (o *observation) visit(e *element, n *tree.Node) (allNull bool) {
	weight := 1
	if o.omitsEmptyFields {
		weight = 0
	}
	e.visits++
	e.seen += weight
	e.unqualified = e.unqualified || n.Namespace == "" && !n.IsAttribute()
	allNull = true
	isLeaf, expected := true, &e.first
	for _, c := range n.Children {
		isLeaf = isLeaf && c.IsAttribute()
		child := o.follow(expected, e, c, o.matcher.Child(e.mapped, n, c))
		if child == nil {
			continue
		}
		if child.lastParent == e.visits {
			child.repeats = true
		} else {
			child.lastParent = e.visits
			child.parents += weight
		}
		allNull = o.visit(child, c) && allNull
		expected = &child.next
	}
	if (isLeaf || n.Text != "") && (!o.omitsEmptyFields || e.mapped.Column != nil || e.mapped.Fixed.Valid) {
		e.longest = max(e.longest, len(n.Text))
		e.texts.add(n.Text, origin{o.sample, n.Line}, o.formats)
	}
	if e.isNewQualifier(n.Text) {
		e.noteQualifier(n.Text)
	}
	if len(n.Children) == 0 {
		e.bare++
	}
	if allNull = allNull && (!isLeaf || mayBeNull(n.Text) || idoc.IsMarker(n.Name)); allNull {
		e.allNull++
	}
	return allNull
}

// follow counts n as one of the expected, and returns its element, or nil if it is not observed.
func (o *observation) follow(expected *successors, parent *element, n *tree.Node, mapped *metadata.Element) *element {
	id := name{n.Name, n.Namespace}
	if id.namespace == o.rootNamespace && !n.IsAttribute() {
		id.namespace = ""
	}
	if mapped != nil {
		id = nameOf(mapped)
	} else if o.omitsEmptyFields {
		return nil
	}
	for i := range *expected {
		if s := &(*expected)[i]; s.name == id {
			s.count++
			return s.element
		}
	}
	child := parent.byName[id]
	if child == nil {
		if len(parent.children) == maxSiblings || o.elements == maxElements {
			return nil
		}
		o.elements++
		child = parent.ensureChild(id)
		child.prefix = strings.Clone(n.Prefix)
	}
	*expected = append(*expected, successor{child, 1})
	return child
}
