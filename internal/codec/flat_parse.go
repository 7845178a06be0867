package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/record"
)

// placedRecord is a record of a document, with its place in the tree of segments.
type placedRecord struct {
	flatRecord
	at     int   // in the piece
	node   *node // nil for a blank line or an unknown segment
	parent int   // the index of its parent's record; the control record, 0, stands for the document
}

// flatParser builds the tree of a document's records from their order and the
// mapping, since the numbers in their headers are often blank or wrong.
type flatParser struct {
	records   []placedRecord
	ancestors []int // the indexes of the segments that may still get children, the outermost first
}

func (f *flatParser) cutRecords(style *Style, text string) {
	f.records = f.records[:0]
	for rest := text; rest != ""; {
		r := placedRecord{at: len(text) - len(rest)}
		r.flatRecord, rest = style.cutRecord(rest)
		f.records = append(f.records, r)
	}
}

// place gives each record its node and parent. It returns the first record that the mapping cannot read, and why.
func (f *flatParser) place(p *plan) (_ *placedRecord, path, cause string) {
	layout := p.flat()
	if layout.control == nil {
		return &f.records[0], controlName, "the mapping has no control record without a `table`, which a flat file needs; " + whichExport
	}
	f.records[0].node, f.ancestors = p.root, append(f.ancestors[:0], 0)
	unplaced := 1
	for i := 1; i < len(f.records); i++ {
		r := &f.records[i]
		segmentType := layout.typeOf(r.name())
		depth := len(f.ancestors) - 1
		for ; depth >= 0 && r.node == nil; depth-- {
			r.node = layout.segments[f.records[f.ancestors[depth]].node.ID].children[segmentType]
		}
		if r.node == nil {
			continue
		}
		if cause := layout.segments[r.node.ID].unusable; cause != "" {
			return r, r.node.Path, cause
		}
		f.host(f.records[unplaced:i], depth+1)
		r.parent = f.ancestors[depth+1] // the search has stepped one past the parent
		f.ancestors = append(f.ancestors[:depth+2], i)
		unplaced = i + 1
	}
	f.host(f.records[unplaced:], 0)
	return nil, "", ""
}

// host finds parents for unknown records among the open segments from a depth down.
// PSGNUM may choose one. Otherwise it is the outermost, with which they are least likely to be deleted.
func (f *flatParser) host(unknown []placedRecord, outermost int) {
	numbers := func(r *placedRecord) (own, parent string) {
		return trimPadding(columns(r.text, atNumber, atParent)), trimPadding(columns(r.text, atParent, atLevel))
	}
	hosts := f.ancestors[outermost:]
	var run []string // the numbers of the latest few, which may be each other's parents
	for i := range unknown {
		own, parent := numbers(&unknown[i])
		if !unknown[i].isBlank() && (parent == "" || !slices.Contains(run, parent)) {
			named := slices.IndexFunc(hosts, func(host int) bool {
				number, _ := numbers(&f.records[host])
				return host > 0 && parent != "" && number == parent
			})
			hosts, run = hosts[:max(named, 0)+1], run[:0]
		}
		unknown[i].parent = hosts[len(hosts)-1]
		if len(run) < 100 {
			run = append(run, own)
		}
	}
	// A blank line belongs to no segment, so it goes with what follows, and a final Ctrl-Z stays final.
	parent := f.ancestors[outermost]
	for i := range slices.Backward(unknown) {
		if unknown[i].isBlank() {
			unknown[i].parent = parent
		}
		parent = unknown[i].parent
	}
}

// eachField visits the fields that a record's data reaches, and returns the text past the last.
// It stops with ok false where a character lies across the edge of a field.
func eachField(fields []flatField, data string, visit func(i int, padded string)) (rest string, ok bool) {
	ascii := asciiPrefix(data) == len(data)
	for i := 0; i < len(fields) && data != ""; i++ {
		width := fields[i].width
		text := data[:min(len(data), width)]
		if !ascii {
			if text, _ = cutUnits(data, width); len(text) > width && units(text) > width {
				return "", false
			}
		}
		visit(i, text)
		data = data[len(text):]
	}
	return data, true
}

// paddedInBytes reports whether a record has its full length in bytes though not
// in characters, with fields after multibyte text, which would be read from the wrong columns.
func (s *segment) paddedInBytes(r *flatRecord, data string) bool {
	isFull := func(length int) bool { return length == dataLength || length == len(r.text)-len(data)+s.width }
	if !isFull(len(r.text)+r.pad) || r.pad == 0 || asciiPrefix(data) == len(data) || isFull(r.length()) {
		return false
	}
	shifted, found := false, false
	eachField(s.fields, data, func(_ int, padded string) {
		found = found || shifted && trimPadding(padded) != ""
		shifted = shifted || asciiPrefix(padded) < len(padded)
	})
	return found
}

const countedBytes = "its fields are padded in bytes, so those after multibyte text are out of place; " +
	"have the file written with widths in characters, as a Unicode port (WE21) does"

const splitCharacter = "a character that counts as two lies across the edge of a field; SAP counts an emoji as two, so pad its field with one blank less"

func (flatForm) tree(c *Coder, style *Style, piece Piece) (*tree.Node, error) {
	if piece.Mapping == nil {
		return nil, &record.Problem{
			Reason: record.Unclaimed, Line: piece.Line, Value: piece.Type,
			Cause: "a flat file can be read only with the field widths of its IDoc type; " + whichExport,
		}
	}
	f, p := &c.decoder.flat.flatParser, c.plan(piece.Mapping)
	f.cutRecords(style, piece.Text)
	if r, path, cause := f.place(p); r != nil {
		return nil, &record.Problem{Reason: record.Unclaimed, Line: piece.Line + lineEnds(piece.Text[:r.at]), Path: path, Cause: cause}
	}
	nodes := make([]*tree.Node, len(f.records))
	line := piece.Line
	for i := range f.records {
		r := &f.records[i]
		switch {
		case i == 0:
			nodes[0] = &tree.Node{Name: p.Root.Local, Line: line, Children: []*tree.Node{segmentNode(p, p.flat().control, r.text, line)}}
		case r.node != nil:
			nodes[i] = segmentNode(p, r.node, r.data(), line)
		case !r.isBlank():
			nodes[i] = &tree.Node{Name: xmlName(r.name()), Text: r.data(), Line: line}
		}
		if i > 0 && nodes[i] != nil {
			nodes[r.parent].Children = append(nodes[r.parent].Children, nodes[i])
		}
		if r.end != "" {
			line++
		}
	}
	return nodes[0], nil
}

// segmentNode makes what lies past the last field the segment's own text.
func segmentNode(p *plan, n *node, data string, line int) *tree.Node {
	segment, fields := &tree.Node{Name: n.Local, Line: line}, p.flat().segments[n.ID].fields
	rest, ok := eachField(fields, data, func(i int, padded string) {
		if text := trimPadding(padded); text != "" {
			segment.Children = append(segment.Children, &tree.Node{Name: fields[i].name, Text: text, Line: line})
		}
	})
	segment.Text = rest
	if !ok {
		segment.Text = data
	}
	return segment
}

// xmlName is how SAP spells a name in XML.
func xmlName(name string) string { return strings.ReplaceAll(name, "/", "_-") }
