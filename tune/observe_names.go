package tune

import (
	"cmp"

	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
)

// This file has the one rule for which element of an observation a name is, in a sample and in a schema alike.

// nameIn returns the name that the children of parent have for n, where own is the namespace of the root.
// Mapped is what the matcher of a mapping takes n for, or nil.
func (o *observation) nameIn(parent *element, n name, own string, mapped *metadata.Element) name {
	switch {
	case mapped != nil:
		return nameOf(mapped)
	case n.namespace == own && !n.isAttribute():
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
	var mapped *metadata.Element
	if parent.mapped != nil {
		mapped = parent.mapped.Match(n, o.namespace)
	}
	return o.nameIn(parent, newName(n.Local, n.Namespace, n.Attribute), o.namespace, mapped)
}

func nameOf(mapped *metadata.Element) name {
	return newName(mapped.Local, mapped.Namespace, mapped.Attribute)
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
