package codec

import (
	"slices"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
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

// hints says which numbers of the headers must agree with the tree of records.
type hints struct{ parents, levels bool } // PSGNUM and HLEVEL

// place gives each record its node and parent. It returns the first record that the mapping cannot read, and why.
//
// The tree comes from the order of the records, since the numbers in their headers are often
// blank or wrong. The numbers are used only if the order is ambiguous and they fit the whole document.
func (f *flatParser) place(p *plan) (_ *placedRecord, path, cause string) {
	layout := p.flat()
	if layout.control == nil {
		return &f.records[0], controlName, noControlInMapping + "; " + WhereWidthsAre
	}
	f.arrange(p, hints{})
	ambiguous := false
	for i := range f.records {
		r := &f.records[i]
		r.known = r.node != nil
		ambiguous = ambiguous || r.known && layout.segments[r.node.ID].twoPlaces
	}
	if ambiguous && !p.placesByOrder {
		// Some senders write 0 for every PSGNUM, so that alone does not overrule HLEVEL.
		_ = f.arrange(p, hints{parents: true, levels: true}) ||
			slices.ContainsFunc(f.records[1:], namesParent) && f.arrange(p, hints{parents: true}) ||
			f.arrange(p, hints{levels: true}) ||
			f.arrange(p, hints{})
	}
	for i := 1; i < len(f.records); i++ {
		if r := &f.records[i]; r.node != nil && layout.segments[r.node.ID].unusable != "" {
			return r, r.node.Path, layout.segments[r.node.ID].unusable
		}
	}
	return nil, "", ""
}

func namesParent(r placedRecord) bool {
	parent, _ := r.number(atParent, atLevel)
	return parent > 0
}

// arrange puts each record below the innermost open segment that the mapping and
// the hints allow. It is not ok if the hints leave a known record without a place.
func (f *flatParser) arrange(p *plan, by hints) (ok bool) {
	layout := p.flat()
	f.records[0].node = p.root
	f.ancestors = append(f.ancestors[:0], 0)
	unplaced := 1
	clear(f.taken)
	for i := 1; i < len(f.records); i++ {
		r := &f.records[i]
		segmentType, depth := layout.typeOf(r.name()), len(f.ancestors)
		for r.node = nil; r.node == nil && depth > 0; {
			depth--
			parent := &f.records[f.ancestors[depth]]
			if n := layout.segments[parent.node.ID].children[segmentType]; n != nil && by.allow(r, parent) {
				r.node = n
			}
		}
		if r.node == nil && r.known {
			return false
		} else if r.node == nil {
			continue
		}
		f.assignParents(f.records[unplaced:i], depth)
		r.parent, f.ancestors, unplaced = f.ancestors[depth], f.ancestors[:depth+1], i
		if r.node.Variants != nil {
			r.node = f.variant(p, r)
		}
		if r.node != nil { // else it is unknown, and its children do not go to the segment before it
			f.ancestors, unplaced = append(f.ancestors, i), i+1
		}
	}
	f.assignParents(f.records[unplaced:], 0)
	return true
}

// hasNodes reports whether the data records that have a node have these.
func (f *flatParser) hasNodes(nodes []*node) bool {
	placed := slice.Filter(f.records[1:], func(r placedRecord) bool { return r.node != nil })
	return slices.EqualFunc(placed, nodes, func(r placedRecord, n *node) bool { return r.node == n })
}

// allow reports whether a record may be the child of another. A blank number allows any parent.
func (h hints) allow(r, parent *placedRecord) bool {
	return (!h.parents || fitsParentNumber(r, parent)) && (!h.levels || fitsLevel(r, parent))
}

func fitsParentNumber(r, parent *placedRecord) bool {
	named, given := r.number(atParent, atLevel)
	own, _ := r.number(atNumber, atParent)
	switch {
	case !given || named == 0 && own == 0:
		return true
	case parent.node.depth == 0:
		return named == 0
	}
	number, _ := parent.number(atNumber, atParent)
	return named == number && named > 0
}

// fitsLevel allows for SAP's levels, in which a segment at the top has 1 or 2.
func fitsLevel(r, parent *placedRecord) bool {
	level, _ := r.number(atLevel, atData)
	if parent.node.depth == 0 {
		return level <= 2
	}
	above, _ := parent.number(atLevel, atData)
	return level == 0 || above == 0 || above < level && level <= max(above, 2)+1
}

// assignParents finds parents for unknown records among the open segments from a depth down.
// PSGNUM may choose one. Otherwise it is the outermost, with which they are least likely to be deleted.
func (f *flatParser) assignParents(unknown []placedRecord, outermost int) {
	numbers := func(r *placedRecord) (own, parent string) {
		return trimPadding(columns(r.text, atNumber, atParent)), trimPadding(columns(r.text, atParent, atLevel))
	}
	candidates := f.ancestors[outermost:]
	var run []string // the numbers of the latest few, which may be each other's parents
	for i := range unknown {
		own, parent := numbers(&unknown[i])
		if !unknown[i].isBlank() && (parent == "" || !slices.Contains(run, parent)) {
			named := slices.IndexFunc(candidates, func(index int) bool {
				number, _ := numbers(&f.records[index])
				return index > 0 && parent != "" && number == parent
			})
			candidates, run = candidates[:max(named, 0)+1], run[:0]
		}
		unknown[i].parent = candidates[len(candidates)-1]
		if len(run) < 100 {
			run = append(run, own)
		}
	}
	// A blank line belongs to no segment. It gets the parent of the next record, so that a final Ctrl-Z stays at the end.
	parent := f.ancestors[outermost]
	for i := range slices.Backward(unknown) {
		if unknown[i].isBlank() {
			unknown[i].parent = parent
		}
		parent = unknown[i].parent
	}
}
