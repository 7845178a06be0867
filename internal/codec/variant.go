package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
)

// A key with a qualifier takes an element in which the first field of that name has the value, apart from blanks.
// Without a table, it takes only the first such element of a parent. This file has that rule for XML, flat records and trees.

func qualifies(v *metadata.Element, text string) bool {
	return strings.Trim(text, blanks) == v.QualifierValue
}

func (n *node) isOrIsVariantOf(e *metadata.Element) bool {
	return e == n.Element || slices.Contains(n.Variants, e)
}

// variant returns the variant of n that element i is, or nil.
func (x *xmlReader) variant(n *node, i int32, r *openRow) *node {
	height := len(x.scope)
	x.scope.declareAmong(x.tree.AttributesOf(&x.tree.Elements[i]))
	defer func() { x.scope = x.scope[:height] }()
	return x.plan.nodeOf(n.Choose(func(v *metadata.Element) bool {
		meets, taker := qualifies(v, x.qualifier(v, i)), x.plan.nodeOf(v)
		if meets && !v.Repeats && taker.seenIn == r.generation {
			r.keepFirst(taker)
			return false
		}
		return meets
	}))
}

// qualifier returns the text that element i has for the qualifier of v.
func (x *xmlReader) qualifier(v *metadata.Element, i int32) string {
	e := &x.tree.Elements[i]
	for _, a := range x.tree.AttributesOf(e) {
		if v.Qualifier.Attribute && v.Match(x.scope.attributeName(a.Name), "") == v.Qualifier {
			return xmlscan.UnescapeAttribute(a.Value)
		}
	}
	for j := i + 1; j < e.Next; j = x.tree.Elements[j].Next {
		if v.Match(x.nameOf(&x.tree.Elements[j]), x.rootNamespace) == v.Qualifier {
			return strings.Join(x.appendTexts(nil, j), "")
		}
	}
	return ""
}

// keepFirst has a variant written even when its columns are cleared, since a later occurrence would then be read in its place.
func (r *openRow) keepFirst(variant *node) { r.residue.add(slotPresent, variant, "") }

// variant takes a record that has its parent, and any variant as its node. A variant that cannot be read takes it, and so reports why.
func (f *flatParser) variant(p *plan, r *placedRecord) *node {
	if f.taken == nil {
		f.taken = map[*metadata.Element]int{}
	}
	r.namesake = r.node
	return p.nodeOf(r.node.Choose(func(v *metadata.Element) (meets bool) {
		layout := &p.flat().segments[v.ID]
		f.measure.eachField(layout.fields, r.data(), func(i int, padded string) {
			meets = meets || layout.fields[i].node.Element == v.Qualifier && qualifies(v, padded)
		})
		if parent, isTaken := f.taken[v]; meets && isTaken && parent == r.parent && !v.Repeats {
			r.follows = p.nodeOf(v)
			return false
		} else if meets {
			f.taken[v] = r.parent
		}
		return meets || layout.unusable != ""
	}))
}

// firstTaken is the child of a parent that a variant takes, or nil.
type firstTaken struct{ parent, node *tree.Node }

// variant returns the variant of e that a child of parent is, or nil. It returns e itself if that has none.
func (m *Matcher) variant(e *metadata.Element, parent, child *tree.Node) *metadata.Element {
	if e == nil || e.Variants == nil {
		return e
	}
	if m.firsts == nil {
		m.firsts = map[*metadata.Element]firstTaken{}
	}
	return e.Choose(func(v *metadata.Element) bool {
		meets := func(n *tree.Node) bool {
			field := slice.Find(n.Children, func(c *tree.Node) bool { return v.Match(nameOf(c), m.rootNamespace) == v.Qualifier })
			return field != nil && qualifies(v, field.AllText(false)) && e.Parent.Match(nameOf(n), m.rootNamespace) == e
		}
		if v.Repeats {
			return meets(child)
		}
		if m.firsts[v].parent != parent {
			m.firsts[v] = firstTaken{parent, slice.Find(parent.Children, meets)}
		}
		return m.firsts[v].node == child
	})
}
