package codec

import (
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/tree"
)

// Compare returns how the content of another text of a document departs from the piece.
func (c *Coder) Compare(style *Style, piece Piece, other string) ([]diff.Difference, error) {
	a, err := c.IndependentTree(style, piece)
	if err != nil {
		return nil, err
	}
	piece.Text = other
	b, err := c.IndependentTree(style, piece)
	if err != nil {
		return nil, err
	}
	return diff.Compare(a, b), nil
}

// IndependentTree is Tree for comparing. It reads XML with another parser than
// ours, so that a fault in ours cannot hide itself.
func (c *Coder) IndependentTree(style *Style, piece Piece) (*tree.Node, error) {
	if style.Form != XML {
		return c.Tree(style, piece)
	}
	root, err := diff.ParseXML(piece.Text)
	if err == nil {
		moveDown(root, piece.Line-1)
	}
	return root, err
}

func moveDown(n *tree.Node, lines int) {
	n.Line += lines
	for _, child := range n.Children {
		moveDown(child, lines)
	}
}
