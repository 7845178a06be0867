// Package tree is a document's content without its markup, whatever form it
// came in. It is what diff compares and what mappings are inferred from.
package tree

import (
	"io"
	"slices"
	"strings"

	"example.com/idocdb/internal/xmlscan"
)

// Node is an element, an attribute, a segment or a field.
type Node struct {
	Name      string // the local name; an attribute's starts with @
	Prefix    string
	Namespace string
	// Text is the node's own character data, unescaped. Beside child elements,
	// runs that are only white space do not count.
	Text string
	// TextBefore is the part of its parent's Text that stands between it and the element before it.
	TextBefore string
	// TextNamespace is set for the attribute xsi:type: the namespace of the name in its Text.
	TextNamespace string
	Children      []*Node // attributes first; namespace declarations are markup
	Line          int
	AfterBlank    bool // only white space stands between it and the tag before it. Only [Node.AllText] needs that
}

// IsAttribute reports whether n is an attribute.
func (n *Node) IsAttribute() bool { return n.Name[0] == '@' }

// HasElements reports whether n has children other than attributes.
func (n *Node) HasElements() bool {
	return len(n.Children) > 0 && !n.Children[len(n.Children)-1].IsAttribute()
}

// AllText returns the text of n and of the elements in it, for showing. White space between two tags is one blank.
func (n *Node) AllText(withTags bool) string {
	var text strings.Builder
	rest := n.Text
	for _, child := range n.Children {
		if child.IsAttribute() {
			continue
		}
		if text.WriteString(child.TextBefore); child.AfterBlank {
			text.WriteString(" ")
		}
		if rest = rest[len(child.TextBefore):]; withTags {
			text.WriteString("<" + child.Name + ">" + child.AllText(true) + "</" + child.Name + ">")
		} else {
			text.WriteString(child.AllText(false))
		}
	}
	return text.String() + rest
}

// IsNil reports whether n is empty, and has the attribute xsi:nil to say that it has no value.
func (n *Node) IsNil() bool {
	return n.Text == "" && slices.ContainsFunc(n.Children, func(a *Node) bool {
		return a.Name == "@nil" && a.Namespace == xmlscan.XSINamespace && xmlscan.IsTrue(a.Text)
	})
}

// A Document is the body of an input that has been read already. It lets a tree pass through
// the public API of tune.Infer, which observes the tree as it is. It has no bytes.
type Document struct {
	IDocType string // empty for other documents
	Root     *Node
}

// ReadAt implements [io.ReaderAt].
func (Document) ReadAt([]byte, int64) (int, error) { return 0, io.EOF }

// A Slab hands out slices from large blocks, since a tree has very many small parts. The zero value is ready to use.
type Slab[T any] struct {
	block []T // its length is what has been taken
}

// Reserve makes sure that n values can be taken without another block.
func (s *Slab[T]) Reserve(n int) {
	if cap(s.block)-len(s.block) < n {
		s.block = make([]T, 0, max(n, 2*cap(s.block)))
	}
}

// Take returns n values, whose content is undefined after a Reset.
func (s *Slab[T]) Take(n int) []T {
	s.Reserve(n)
	from := len(s.block)
	s.block = s.block[:from+n]
	return s.block[from : from+n : from+n]
}

// Reset takes back all that was handed out.
func (s *Slab[T]) Reset() { s.block = s.block[:0] }

// An Arena is the memory of trees. Reset makes them invalid, since their memory is used again.
type Arena struct {
	Nodes Slab[Node]
	Links Slab[*Node]
}

// Reset takes back the memory of all trees.
func (a *Arena) Reset() {
	a.Nodes.Reset()
	a.Links.Reset()
}
