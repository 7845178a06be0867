// Package diff finds where the content of two documents differs.
//
// It shares no code with the loader's scanner, so that a bug there cannot affect
// both sides of a comparison and stay unnoticed.
package diff

import (
	"slices"

	"example.com/idocdb/internal/tree"
)

// Kind says how two documents differ at a path.
type Kind string

// The kinds of difference.
const (
	Changed Kind = "changed" // the text differs, or the root's name
	Format  Kind = "format"  // the text differs, and its value does not
	Missing Kind = "missing" // the node and all below it are only in a
	Added   Kind = "added"   // the node and all below it are only in b
	Order   Kind = "order"   // the node has the same children in another order
)

// Difference is one way in which document b differs from document a.
type Difference struct {
	// Path joins the local names from below the root with "/". An attribute's
	// starts with @, and one with a row has it in brackets. The root's own path is empty.
	Path string
	Kind Kind
	// A and B are the text on each side. For a Missing or Added node that has
	// child elements, one is a short summary. For Order, they list the names
	// around the first difference, numbered as in a if names alone read the same.
	A, B string
	Line int        // in a; the parent's if Added
	Node *tree.Node // in a; in b if Added
	// Ancestors lead from the root down to the parent of Node, in the same document.
	Ancestors []*tree.Node
	// InB leads from the root of b down to the node there, or to its parent if it is Missing.
	InB []*tree.Node
}

// Compare returns the differences between a and b, or none if they are equal
// except for markup: prefixes, namespaces and the order of attributes. Siblings of
// one name are paired by content, so that inserting, deleting, editing or moving
// one is one difference. The time is near-linear in the number of siblings.
func Compare(a, b *tree.Node) []Difference { return new(Comparer).Compare(noRules{}, a, b) }

// A Comparer reuses its memory. The zero value is ready for one goroutine.
type Comparer struct{ forest forest }

// Compare is [Compare] under the rules for the roots.
func (r *Comparer) Compare(rules Rules, a, b *tree.Node) []Difference {
	var c comparison
	if a.Name != b.Name {
		c.report(Changed, "", a, b, a.Name, b.Name)
	}
	r.forest.reset()
	c.compare("", r.forest.add(a, rules), r.forest.add(b, rules))
	return c.differences
}

type comparison struct {
	differences []Difference
	inA, inB    []*tree.Node // the ancestors of the nodes that are being compared
}

// report adds a difference between n in a and other in b. Other is nil if b lacks the node.
func (c *comparison) report(kind Kind, path string, n, other *tree.Node, a, b string) {
	inB := slices.Clone(c.inB)
	if other != nil {
		inB = append(inB, other)
	}
	c.differences = append(c.differences, Difference{Path: path, Kind: kind, A: a, B: b, Line: n.Line, Node: n, Ancestors: slices.Clone(c.inA), InB: inB})
}

func (c *comparison) compare(path string, a, b *subtree) {
	switch {
	case comparableText(a, b) == comparableText(b, a):
	case a.value == b.value:
		c.report(Format, path, a.Node, b.Node, a.Text, b.Text)
	default:
		c.report(Changed, path, a.Node, b.Node, a.Text, b.Text)
	}
	if len(a.Children)+len(b.Children) == 0 {
		return
	}
	c.compareChildren(path, a, b, pair(a.attributes, b.attributes))
	elements := pair(a.elements, b.elements)
	if inA, inB := elements.orders(); !slices.Equal(inA, inB) {
		namesA, namesB := describeOrder(a.elements, inA, inB)
		c.report(Order, path, a.Node, b.Node, namesA, namesB)
	}
	c.compareChildren(path, a, b, elements)
	if len(a.unordered)+len(b.unordered) > 0 {
		c.compareChildren(path, a, b, pairUnordered(a.unordered, b.unordered))
	}
}

func (c *comparison) compareChildren(path string, parentA, parentB *subtree, p pairing) {
	depth := len(c.inA)
	c.inA = append(c.inA, parentA.Node)
	c.inB = append(c.inB, parentB.Node)
	if path != "" {
		path += "/"
	}
	for i, a := range p.a {
		if j := p.inB[i]; j == unpaired {
			c.report(Missing, path+a.label(), a.Node, nil, Summary(a.Node), "")
		} else if a.exact != p.b[j].exact {
			c.compare(path+a.label(), a, p.b[j])
		}
	}
	for j, b := range p.b {
		if p.inA[j] == unpaired {
			c.differences = append(c.differences, Difference{
				Path: path + b.label(), Kind: Added, B: Summary(b.Node), Line: parentA.Line, Node: b.Node,
				Ancestors: slices.Clone(c.inB), InB: append(slices.Clip(c.inB), b.Node),
			})
		}
	}
	c.inA = c.inA[:depth]
	c.inB = c.inB[:depth]
}

// comparableText returns the text of s to compare with that of other. White space alone
// is only indentation if other has child elements in its place.
func comparableText(s, other *subtree) string {
	if !s.hasElements() && other.hasElements() && isBlank(s.Text) {
		return ""
	}
	return s.Text
}
