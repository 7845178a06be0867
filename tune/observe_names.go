package tune

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
)

// This file has the one rule for which element of an observation a name is, in a sample and in a schema alike.

// A form says whether an element is in its root's namespace, or in none. The two forms of a name are one element,
// since senders differ in this. Only where a sample or a schema has both in one parent are they twins, and two elements.
type form uint8

const (
	qualified form = 1 << iota
	unqualified
)

// formOf returns 0 for an attribute, and for an element of another namespace than own, which is that of the root.
func formOf(n name, own string) form {
	switch {
	case n.isAttribute():
	case n.namespace == "":
		return unqualified
	case n.namespace == own:
		return qualified
	}
	return 0
}

// twins are the places where twins have been found. When one is added, the samples must be observed again.
type twins map[twinPlace]bool

type twinPlace struct{ document, namespace, parent, local string }

func (o *observation) hasTwins(parent *element, local string) bool {
	return len(o.twins) > 0 && o.twins[twinPlace{o.document, o.namespace, parent.path, local}]
}

// noteTwins is called where one parent has both forms of a name. An entry of a mapping
// stays as it is if it takes only one form, has a table for both, or would have to be renamed and cannot be.
func (o *observation) noteTwins(parent *element, local string) {
	if parent.mapped != nil {
		m := parent.mapped.Match(metadata.Name{Local: local, Namespace: o.namespace}, o.namespace)
		if m != nil && (m.Prefix != "" || m.Repeats || !o.mapping.Unqualified && o.isNamedElsewhere(m)) {
			return
		}
	}
	if o.namespace != "" {
		o.twins[twinPlace{o.document, o.namespace, parent.path, strings.Clone(local)}] = true
	}
}

// isNamedElsewhere reports whether the key, a derived column or a view names a field at or below e.
func (o *observation) isNamedElsewhere(e *metadata.Element) bool {
	named := slices.Clone(o.mapping.Key)
	for _, view := range o.mapping.Views {
		for _, column := range view.Fields {
			named = append(named, cmp.Or(column.Element, column.Table.Element))
		}
	}
	return o.mustStayInRow(e) || slices.ContainsFunc(named, func(k *metadata.Element) bool { return isWithin(k, e) })
}

// nameIn returns the name that the children of parent have for n, where own is the namespace of the root.
// Mapped is what the matcher of a mapping takes n for, or nil.
func (o *observation) nameIn(parent *element, n name, own string, mapped *metadata.Element) name {
	switch isQualified := formOf(n, own) == qualified; {
	case isQualified && o.hasTwins(parent, n.local):
		return name{n.local, o.namespace}
	case formOf(n, own) == unqualified && o.hasTwins(parent, n.local) && (mapped == nil || mapped.Prefix == ""):
		return n
	case mapped != nil:
		return nameOf(mapped)
	case isQualified:
		return name{local: n.local}
	}
	return n
}

// declaredName is nameIn for a child that a schema declares.
func (o *observation) declaredName(parent *element, c *xsd.Element) name {
	n := metadata.Name{Local: c.Name.Local, Namespace: c.Name.Space, Attribute: c.Attribute}
	if n.Namespace != "" {
		n.Prefix = "ns" // an attribute has a namespace only by a prefix
	}
	return o.matchedName(parent, n, o.declared.Name.Space)
}

// matchedName is nameIn for a name that no sample gave.
func (o *observation) matchedName(parent *element, n metadata.Name, own string) name {
	var mapped *metadata.Element
	if parent.mapped != nil {
		mapped = parent.mapped.Match(n, own)
	}
	if mapped != nil && mapped.Variants != nil { // what a schema says of a name is for its plain key
		mapped = mapped.Choose(func(*metadata.Element) bool { return false })
	}
	return o.nameIn(parent, newName(n.Local, n.Namespace, n.Attribute), own, mapped)
}

func nameOf(mapped *metadata.Element) name {
	local := mapped.Local
	if _, qualifier, has := strings.Cut(mapped.Name, "["); has {
		local += "[" + qualifier
	}
	return newName(local, mapped.Namespace, mapped.Attribute)
}

func newName(local, namespace string, isAttribute bool) name {
	if isAttribute {
		local = "@" + local
	}
	return name{local, namespace}
}

// namespaceOf returns the namespace that e has in documents.
func (o *observation) namespaceOf(e *element) string {
	if e.unqualified || e.isAttribute() {
		return e.namespace
	}
	return cmp.Or(e.namespace, o.namespace)
}

var prefixPattern = regexp.MustCompile(`\{[^}]*\}|[^/@{]+:`)

// localPath leaves the prefixes and namespaces out of a path.
func localPath(path string) string { return prefixPattern.ReplaceAllString(path, "") }
