package codec

import (
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/tree"
)

// Compare returns the differences in content between doc and another text of the same document.
func (c *Coder) Compare(style *Style, doc RawDocument, other string) ([]diff.Difference, error) {
	a, err := c.IndependentTree(style, doc)
	if err != nil {
		return nil, err
	}
	doc.Text = other
	b, err := c.IndependentTree(style, doc)
	if err != nil {
		return nil, err
	}
	return diff.Compare(a, b), nil
}

// IndependentTree is Tree for comparing. It reads XML with a parser that is
// not ours, so that a bug in our parser cannot hide a difference.
func (c *Coder) IndependentTree(style *Style, doc RawDocument) (*tree.Node, error) {
	if style.Form != XML {
		return c.Tree(style, doc)
	}
	root, err := diff.ParseXML(doc.Text)
	if err == nil {
		var envelope scope
		envelope.declare(style.Scope...)
		placeInMessage(root, doc.Line-1, envelope)
	}
	return root, err
}

// placeInMessage adds what a document alone does not show: the lines before it, and the namespaces that its envelope declares.
func placeInMessage(n *tree.Node, lines int, envelope scope) {
	n.Line += lines
	if n.Namespace == "" && (n.Prefix != "" || !n.IsAttribute()) {
		n.Namespace = envelope.uri(n.Prefix)
	}
	for _, child := range n.Children {
		placeInMessage(child, lines, envelope)
	}
}
