package codec

import (
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// planFor returns the plan of a document's mapping, with the formats of its sender.
func (c *Coder) planFor(d *record.Document) *plan {
	p := c.plan(d.Mapping)
	p.follow(d)
	return p
}

// follow gives the nodes the formats of a document's sender, and reports whether they had those of another.
func (p *plan) follow(d *record.Document) (changed bool) {
	sender := d.Sender()
	if changed = sender != p.sender; changed {
		p.sender = sender
		p.setFormats(p.varying)
	}
	return changed
}

func (p *plan) setFormats(nodes []*node) {
	for _, n := range nodes {
		wasImplied := n.implied()
		if n.setFormat(p.sender.Format(n.Column.Format)); n.implied() != wasImplied {
			parent := p.nodeOf(n.Parent)
			parent.attributes.implied = slice.Filter(parent.attributes.nodes, (*node).implied)
			parent.content.implied = slice.Filter(parent.content.nodes, (*node).implied)
		}
	}
}

// SenderOf returns the sender that decoding finds for a document, or nil. The mapping may be nil.
func SenderOf(m *metadata.Mapping, root *tree.Node) *metadata.Sender {
	if m == nil {
		return nil
	}
	return m.SenderOf(func(field *metadata.Element) formatter.Value { return new(Matcher).firstValue(field, m.Root, root) })
}

// firstValue returns the first value that an occurrence of e gives the column of a field.
func (m *Matcher) firstValue(field, e *metadata.Element, n *tree.Node) (value formatter.Value) {
	if e == field {
		text, _ := TextOf(e, n)
		value, _ = field.Column.Format.Parse(text) // NULL if it cannot be read
		if n.IsNil() {
			value = formatter.Value{}
		} else if text == "" && !e.Attribute && e.Default.Valid {
			value = e.Column.Default
		}
	}
	for i := 0; i < len(n.Children) && !value.Valid; i++ {
		if child := m.Child(e, n, n.Children[i]); child != nil && strings.HasPrefix(field.Path, child.Path) {
			value = m.firstValue(field, child, n.Children[i])
		}
	}
	if !value.Valid && field.Attribute && field.Parent == e {
		return field.Column.Default
	}
	return value
}
