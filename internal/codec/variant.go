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
	e, height := &x.tree.Elements[i], len(x.scope)
	x.scope.declareAmong(x.tree.AttributesOf(e))
	defer func() { x.scope = x.scope[:height] }()
	return x.plan.nodeOf(n.Choose(func(v *metadata.Element) bool {
		if !v.Repeats && x.plan.nodes[v.ID].seenIn == r.generation {
			return false
		}
		for _, a := range x.tree.AttributesOf(e) {
			if v.Qualifier.Attribute && v.Match(x.scope.attributeName(a.Name), "") == v.Qualifier {
				return qualifies(v, xmlscan.UnescapeAttribute(a.Value))
			}
		}
		for j := i + 1; j < e.Next; j = x.tree.Elements[j].Next {
			if v.Match(x.nameOf(&x.tree.Elements[j]), x.rootNamespace) == v.Qualifier {
				return qualifies(v, strings.Join(x.appendTexts(nil, j), ""))
			}
		}
		return false
	}))
}

// variant takes a record that has its parent, and any variant as its node. A variant that cannot be read takes it, and so reports why.
func (f *flatParser) variant(p *plan, r *placedRecord) *node {
	if f.taken == nil {
		f.taken = map[*metadata.Element]int{}
	}
	return p.nodeOf(r.node.Choose(func(v *metadata.Element) (takes bool) {
		layout := &p.flat().segments[v.ID]
		if parent, isTaken := f.taken[v]; isTaken && parent == r.parent && !v.Repeats {
			return false
		}
		f.measure.eachField(layout.fields, r.data(), func(i int, padded string) {
			takes = takes || layout.fields[i].node.Element == v.Qualifier && qualifies(v, padded)
		})
		if takes {
			f.taken[v] = r.parent
		}
		return takes || layout.unusable != ""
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
