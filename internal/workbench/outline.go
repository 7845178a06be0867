package workbench

import (
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// entry is a segment, a field or a derived column in the outline of a document.
type entry struct {
	Depth   int
	Name    string
	Text    string // as export writes it, unescaped
	Parent  bool   // the entries that follow are below it
	Element *metadata.Element
	Column  *metadata.Column // with no Element, it is derived; with neither, the entry is unmapped
	Value   formatter.Value  // what the column holds
	Place   string           // see [diff.Places]
	Anchor  string           // for links to it, only if it was edited
}

// outline returns a stored document as export writes it, beside the values of
// its columns. It leaves out the attributes that are equal to their fixed value.
// It fails if the document cannot be written.
func outline(d *pg.Document, withPlaces bool) ([]entry, error) {
	var coder codec.Coder
	version, err := exported(&coder, d)
	if err != nil {
		return nil, err
	}
	root, err := coder.Tree(version.Style, version.RawDocument)
	if err != nil {
		return nil, err
	}
	o := outliner{rows: map[siblings][]record.Row{}}
	if withPlaces {
		o.places = diff.Places{}
	}
	d.Sort()
	for _, row := range d.Rows {
		key := siblings{row.Table, row.Parent}
		o.rows[key] = append(o.rows[key], row)
	}
	o.add(root, d.Mapping.Root, record.Row{}, 0)
	return o.entries, nil
}

func exported(coder *codec.Coder, d *pg.Document) (diff.Version, error) {
	_, style, err := coder.MessageFor(d.Message, &d.Document)
	if err != nil {
		return diff.Version{}, err
	}
	text, err := coder.Encode(nil, style, &d.Document)
	return diff.Version{Style: style, RawDocument: codec.RawDocument{Text: string(text), Mapping: d.Mapping}}, err
}

// siblings are the rows of a table below one row. They are written in their order.
type siblings struct {
	table  int
	parent int32
}

type outliner struct {
	matcher codec.Matcher
	rows    map[siblings][]record.Row // those that no node has taken yet
	entries []entry

	places    diff.Places  // nil unless they are needed
	ancestors []*tree.Node // of the node that is being added, and that node
}

// add adds a node within a row, and all below it. The element is nil if the node is unmapped.
func (o *outliner) add(n *tree.Node, e *metadata.Element, row record.Row, depth int) {
	if e != nil && e.Repeats {
		key := siblings{e.Table.Index, row.Seq}
		if rows := o.rows[key]; len(rows) > 0 {
			row, o.rows[key] = rows[0], rows[1:]
		} else {
			e = nil
		}
	}
	text, isWhole := codec.TextOf(e, n)
	added := entry{Depth: depth, Name: n.Name, Text: text, Element: e}
	if e != nil && e.Attribute && e.Fixed == formatter.Of(n.Text) {
		return
	}
	if e != nil && e.Column != nil {
		added.Column, added.Value = e.Column, row.Values[e.Column.Index]
	}
	o.ancestors = append(o.ancestors[:depth], n)
	if e == nil {
		added.Name = diff.FullName(o.ancestors)
	}
	if o.places != nil {
		added.Place = o.places.Of(o.ancestors)
	}
	at := len(o.entries)
	o.entries = append(o.entries, added)
	if e != nil {
		for _, a := range e.Children { // an absent attribute shows its default
			if a.Attribute && a.Default.Valid && !slices.ContainsFunc(n.Children, func(c *tree.Node) bool { return o.matcher.Child(e, n, c) == a }) {
				o.add(&tree.Node{Name: "@" + a.Local}, a, row, depth+1)
			}
		}
	}
	for _, child := range n.Children {
		if mapped := o.matcher.Child(e, n, child); mapped != nil || child.IsAttribute() || !isWhole {
			o.add(child, mapped, row, depth+1)
		}
	}
	if e != nil && e.Repeats {
		for _, c := range e.Table.Columns {
			if c.Element == nil {
				o.entries = append(o.entries, entry{Depth: depth + 1, Name: c.Name, Column: c, Value: row.Values[c.Index]})
			}
		}
	}
	o.entries[at].Parent = len(o.entries) > at+1
}
