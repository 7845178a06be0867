package metadata

import (
	"slices"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
)

// This file has the one rule for which mapped element a name in a document is.

// Name is that of an element or attribute in a document.
type Name struct {
	Prefix, Local, Namespace string
	Attribute                bool
}

// accepted is the namespaces that a mapped element takes, beside the one that the mapping gives it.
type accepted struct {
	all    bool
	listed []string
	own    bool // also that of the document element, whatever it is
}

// adopt makes e a child of parent, and compiles the mapping's keys into the namespaces that e accepts.
func (m *Mapping) adopt(parent, e *Element) {
	e.accepts = accepted{all: !m.NamespaceAware && (e.Attribute || !parent.Extensible), own: e.Namespace == ""}
	if e.Namespace == "" || m.HasNamespace(e.Namespace) { // the versions that the mapping lists count as one namespace
		e.accepts.listed = m.DocumentNamespaces()
	}
	byLocal := &parent.elements
	if e.Attribute {
		byLocal = &parent.attributes
	}
	if *byLocal == nil {
		*byLocal = map[string][]*Element{}
	}
	if parent.sameAs(e) == nil { // else it is a variant of that one
		(*byLocal)[e.Local] = append((*byLocal)[e.Local], e)
	}
	parent.Children = append(parent.Children, e)
}

// Namesakes returns the children of e that have a local name. The first of several variants stands for all, here and in what follows.
func (e *Element) Namesakes(local string, attribute bool) []*Element {
	if attribute {
		return e.attributes[local]
	}
	return e.elements[local]
}

// sameAs returns the child of e that has the name and the namespace of another element, or nil.
func (e *Element) sameAs(other *Element) *Element {
	return slice.Find(e.Namesakes(other.Local, other.Attribute), func(child *Element) bool { return child.Namespace == other.Namespace })
}

// Match returns the child of e that a name is, or nil. Own is the namespace of the document element.
func (e *Element) Match(name Name, own string) *Element {
	if name.Attribute {
		return e.MatchAttribute(name, func(*Element) bool { return false })
	}
	if child := e.Closest(name); child != nil && child.Accepts(name, own) {
		return child
	}
	return nil
}

// MatchAttribute is Match for one of several attributes, of which the earlier ones have taken some of e's.
func (e *Element) MatchAttribute(name Name, isTaken func(*Element) bool) *Element {
	return e.closest(name, func(child *Element) bool { return isTaken(child) || !child.Accepts(name, "") })
}

// Closest returns the only child of e that a name can be, whether or not that accepts it, or nil.
func (e *Element) Closest(name Name) *Element {
	return e.closest(name, func(*Element) bool { return false })
}

// closest prefers the namesake in the name's namespace. Otherwise it takes the only one, the element without a prefix,
// or the first attribute. Attributes with and without a prefix never match, since an element may have both lang and xml:lang.
func (e *Element) closest(name Name, skips func(attribute *Element) bool) (found *Element) {
	namesakes := e.Namesakes(name.Local, name.Attribute)
	for _, child := range namesakes {
		switch {
		case name.Attribute && ((child.Prefix == "") != (name.Prefix == "") || skips(child)):
		case child.Namespace == name.Namespace:
			return child
		case child.Namespace != "" && slices.Contains(child.accepts.listed, name.Namespace): // in another version
			found = child
		case found == nil && (name.Attribute || child.Namespace == "" || len(namesakes) == 1):
			found = child
		}
	}
	return found
}

// Accepts reports whether e takes the namespace of a name. A prefix that is not declared tells nothing.
// The default namespace of a transport wrapper spreads into a document that was pasted there, and counts as none.
func (e *Element) Accepts(name Name, own string) bool {
	switch a := &e.accepts; {
	case a.all, name.Namespace == e.Namespace, name.Prefix != "" && name.Namespace == "":
		return true
	case a.own && (name.Namespace == own || name.Prefix == "" && xmlscan.IsWrapper(name.Namespace)):
		return true
	}
	return slices.Contains(e.accepts.listed, name.Namespace)
}

func (e *Element) name() Name { return Name{e.Prefix, e.Local, e.Namespace, e.Attribute} }
