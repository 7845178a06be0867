package codec

import (
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/tree"
)

// Compare returns how the content of another text of a document departs from the piece.
func (c *Coder) Compare(style *Style, piece Piece, other string) ([]diff.Difference, error) {
	a, err := c.independentTree(style, piece)
	if err != nil {
		return nil, err
	}
	piece.Text = other
	b, err := c.independentTree(style, piece)
	if err != nil {
		return nil, err
	}
	differences := diff.Compare(a, b)
	for i := range differences {
		differences[i].Line += piece.Line - 1
	}
	return differences, nil
}

// independentTree reads XML with another parser than ours, so that a fault in ours cannot hide itself.
func (c *Coder) independentTree(style *Style, piece Piece) (*tree.Node, error) {
	if style.Form == XML {
		return diff.ParseXML(piece.Text)
	}
	piece.Line = 1
	return c.Tree(style, piece)
}
