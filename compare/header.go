package compare

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
)

// headerOf returns the texts of the fields that a document's mapping reads with ../, by their ID.
// Consecutive documents share one slice, so it is not repeated for each entry of a statement.
func (w *worker) headerOf(m *metadata.Mapping, item *pipeline.Item) (texts []string) {
	if m == nil {
		return nil
	}
	for _, field := range m.Enclosing {
		texts = append(texts, w.coder.EnclosingText(m, field, item.Message, item.RawDocument.Position))
	}
	if !slices.Equal(texts, w.header) {
		w.header = texts
	}
	return w.header
}

// addHeader puts those fields into the document's tree, below nodes named "..". They are in its columns, so they count.
func (d *document) addHeader(root *tree.Node) {
	for id, text := range d.header {
		if text == "" {
			continue
		}
		n := root
		for name := range strings.SplitSeq(d.raw.Mapping.Enclosing[id].Path, "/") {
			n = ensureChild(n, name)
		}
		n.Text = text
	}
}

func ensureChild(parent *tree.Node, name string) *tree.Node {
	at := slices.IndexFunc(parent.Children, func(n *tree.Node) bool { return n.Name == name })
	if at < 0 {
		child := &tree.Node{Name: name, Line: parent.Line}
		if at = len(parent.Children); child.IsAttribute() {
			at = 0
		}
		parent.Children = slices.Insert(slices.Clip(parent.Children), at, child)
	}
	return parent.Children[at]
}

// addPacket puts the name and the namespace of an IDoc's root into its tree, as a node named "..".
func addPacket(root, packet *tree.Node) {
	n := ensureChild(root, "..")
	n.Text, n.Prefix, n.Namespace = packet.Name, packet.Prefix, packet.Namespace
}
