package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
)

// DropWrapperNamespace puts the elements below a document's root back in no namespace, if they have only inherited a wrapper's.
func DropWrapperNamespace(root *tree.Node) {
	if root.Prefix == "" || xmlscan.IsWrapper(root.Namespace) {
		return
	}
	var drop func(*tree.Node)
	drop = func(parent *tree.Node) {
		for _, n := range parent.Children {
			if roleOf(n.Name, n.Namespace, wrapper, header) != counted { // the document has one of its own
				continue
			}
			if n.Prefix == "" && xmlscan.IsWrapper(n.Namespace) {
				n.Namespace = ""
			}
			drop(n)
		}
	}
	drop(root)
}

// A Matcher finds the mapped elements for the nodes of a document's tree, as decoding does.
// It takes one document at a time, from the root down.
type Matcher struct {
	rootNamespace string
	firsts        map[*metadata.Element]firstTaken // of the variants that take only one
}

// Child returns the element that a child of parent is decoded as, or nil if it is
// unmapped. The element e is that of parent, or nil if that is unmapped.
func (m *Matcher) Child(e *metadata.Element, parent, child *tree.Node) *metadata.Element {
	if e == nil {
		return nil
	}
	if e.Parent == nil {
		if m.rootNamespace = parent.Namespace; child == parent.Children[0] {
			clear(m.firsts) // this tree may have the memory of the last one
		}
	}
	if !child.IsAttribute() {
		return m.variant(e.Match(nameOf(child), m.rootNamespace), parent, child)
	}
	var taken []*metadata.Element // by the earlier attributes with its local name
	isTaken := func(other *metadata.Element) bool { return slices.Contains(taken, other) }
	for _, earlier := range parent.Children {
		if earlier == child {
			break
		} else if earlier.Name == child.Name {
			taken = append(taken, e.MatchAttribute(nameOf(earlier), isTaken))
		}
	}
	return e.MatchAttribute(nameOf(child), isTaken)
}

// TextOf returns the text of an occurrence of e, which may be nil, and whether that has the text of its child elements too.
func TextOf(e *metadata.Element, n *tree.Node) (text string, isWhole bool) {
	if e != nil && n.HasElements() && e.HoldsAllText(n.Text != "") {
		return n.AllText(false), true
	}
	return n.Text, false
}

func nameOf(n *tree.Node) metadata.Name {
	local, isAttribute := strings.CutPrefix(n.Name, "@")
	return metadata.Name{Prefix: n.Prefix, Local: local, Namespace: n.Namespace, Attribute: isAttribute}
}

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
		if isMet := meets(child); !isMet || v.Repeats { // so the siblings are not searched for a variant that none of them is
			return isMet
		}
		if m.firsts[v].parent != parent {
			m.firsts[v] = firstTaken{parent, slice.Find(parent.Children, meets)}
		}
		return m.firsts[v].node == child
	})
}
