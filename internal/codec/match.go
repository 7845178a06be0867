package codec

import (
	"slices"
	"strings"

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
