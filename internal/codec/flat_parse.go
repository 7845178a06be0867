package codec

import (
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// placedRecord is a record of a document, with its place in the tree of segments.
type placedRecord struct {
	flatRecord
	at     int   // the offset in the document's text
	node   *node // nil for a blank line or an unknown segment
	parent int   // the index of its parent's record; the control record, 0, stands for the document
	known  bool  // the order of the records gives it a node

	namesake *node // see [child]
	follows  *node // the variant that would take it, but has an earlier record
}

// flatParser cuts a document into records, and builds their tree.
type flatParser struct {
	measure   measure
	records   []placedRecord
	ancestors []int                     // the indexes of the segments that may still get children, the outermost first
	taken     map[*metadata.Element]int // for a variant, the latest record of its parent that has it
}

func (f *flatParser) cutRecords(style *Style, mapping *metadata.Mapping, text string) {
	f.measure, f.records = style.measure(mapping), f.records[:0]
	for rest := text; rest != ""; {
		r := placedRecord{at: len(text) - len(rest)}
		r.flatRecord, rest = style.cutRecord(rest, f.measure)
		f.records = append(f.records, r)
	}
}

// eachField visits the fields that a record's data reaches, and returns the text past the last.
// It stops with ok false where a character lies across the edge of a field.
func (m measure) eachField(fields []flatField, data string, visit func(i int, padded string)) (rest string, ok bool) {
	ascii := isASCII(data)
	for i := 0; i < len(fields) && data != ""; i++ {
		width := fields[i].width
		text := data[:min(len(data), width)]
		if !ascii {
			if text, _ = m.cut(data, width); m.length(text) > width {
				return "", false
			}
		}
		visit(i, text)
		data = data[len(text):]
	}
	return data, true
}

func (m measure) splitCharacter() string {
	if m == characters {
		return "a character that counts as two lies across the edge of a field; SAP counts an emoji as two, so pad its field with one blank less"
	}
	return "the bytes of one character lie across the edge of a field; shorten that field's text, or remove `widths: bytes` if the file counts characters"
}

func (flatForm) tree(c *Coder, style *Style, doc RawDocument) (*tree.Node, error) {
	if !isControl(doc.Text) {
		return nil, &record.Problem{Reason: record.Malformed, Line: doc.Line, Cause: noControlCause(doc.Text)}
	}
	if doc.Mapping == nil {
		return nil, &record.Problem{
			Reason: record.Unclaimed, Line: doc.Line, Value: record.Excerpt(doc.Type),
			Cause: "a flat file can be read only with the field widths of its IDoc type; " + WhereWidthsAre, Hint: record.HintDefinition,
		}
	}
	f, p := &c.decoder.flat.flatParser, c.plan(doc.Mapping)
	f.cutRecords(style, doc.Mapping, doc.Text)
	if r, path, cause := f.place(p); r != nil {
		return nil, &record.Problem{Reason: record.Unclaimed, Line: doc.Line + lineEnds(doc.Text[:r.at]), Path: path, Cause: cause, Hint: record.HintDefinition}
	}
	nodes := make([]*tree.Node, len(f.records))
	line := doc.Line
	for i := range f.records {
		r := &f.records[i]
		switch {
		case i == 0:
			nodes[0] = &tree.Node{Name: p.Root.Local, Line: line, Children: []*tree.Node{f.segmentNode(p, p.flat().control, r.text, line)}}
		case r.node != nil:
			nodes[i] = f.segmentNode(p, r.node, r.data(), line)
		case !r.isBlank():
			nodes[i] = &tree.Node{Name: idoc.XMLName(r.name()), Text: r.data(), Line: line}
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
func (f *flatParser) segmentNode(p *plan, n *node, data string, line int) *tree.Node {
	segment, fields := &tree.Node{Name: n.Local, Line: line}, p.flat().segments[n.ID].fields
	rest, ok := f.measure.eachField(fields, data, func(i int, padded string) {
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
