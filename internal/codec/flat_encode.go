package codec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/record"
)

// flatWriter writes an encoder's document as flat records.
type flatWriter struct {
	*encoder
	layout  *flatPlan
	measure measure
	ids     string
	docnum  string
	parser  flatParser
	flatProgress

	renumbered map[string]int // the new numbers of unknown records, by their old ones; nil while the stored numbers are valid
	explicit   bool           // every header says where its record belongs, whatever the style
}

// flatProgress is what must be restored to undo the writing of a record.
type flatProgress struct {
	numbers        numberer
	missingPadding int     // blanks that the last record lacks, if another follows it without a line end
	nodes          []*node // of the data records so far
}

func (flatForm) encode(e *encoder, row *record.Row) {
	f := &e.flat
	*f = flatWriter{encoder: e, layout: e.plan.flat(), measure: e.style.measure(e.plan.Mapping), parser: f.parser, flatProgress: f.flatProgress}
	if f.layout.control == nil {
		e.fail(errors.New(noControlInMapping))
	}
	if e.err != nil {
		return
	}
	defer e.leave(e.enter(row))
	start := len(e.out)
	visited := len(e.visited)
	o := &e.plan.root.overrides
	writeRenumbered := func() {
		e.out, e.visited = e.out[:start], e.visited[:visited]
		f.renumbered = map[string]int{}
		f.document(row)
	}
	f.document(row)
	if f.numbers.irregular && f.numbers.sum() != o.or(slotSeries, "") { // rows were inserted or deleted
		writeRenumbered()
	}
	if f.wouldBeMisplaced(asString(e.out[start:])) {
		f.explicit = true
		writeRenumbered()
	}
	if o.is(slotUnended) {
		e.out = e.out[:len(e.out)-len(lineEnd(asString(e.out[start:])))]
	}
}

// wouldBeMisplaced reports whether an edit has left a record that a reader would put in its type's other place.
func (f *flatWriter) wouldBeMisplaced(text string) bool {
	if !slices.ContainsFunc(f.nodes, func(n *node) bool { return f.layout.segments[n.ID].twoPlaces }) {
		return false
	}
	f.parser.cutRecords(f.style, f.plan.Mapping, text)
	// A document that was stored by the order of its records keeps the headers that it had.
	f.parser.arrange(f.plan, hints{})
	if f.parser.hasNodes(f.nodes) && !slices.ContainsFunc(f.rows, func(r record.Row) bool { return r.Seq > MaxParts }) {
		return false
	}
	f.parser.place(f.plan)
	return !f.parser.hasNodes(f.nodes)
}

func (f *flatWriter) document(row *record.Row) {
	control, start := f.layout.control, len(f.out)
	f.flatProgress = flatProgress{numbers: numberer{style: f.style, explicit: f.explicit}, nodes: f.nodes[:0]}
	f.checkOthers(f.plan.root, row)
	f.fields(control, row)
	head := string(f.out[start : start+controlType])
	f.ids, f.docnum = f.style.usualIDs(head), docnumOf(head)
	if !isASCII(f.ids) {
		f.fail(errors.New("MANDT and DOCNUM must be ASCII, since every record's header repeats them"))
	}
	f.end(control, row, start, f.style.ControlLength)
	f.segments(f.plan.root, row, 0)
}

func (f *flatWriter) segments(n *node, row *record.Row, number int) (hasContent bool) {
	if len(f.layout.segments[n.ID].children) == 0 && !n.overrides.any {
		return false
	}
	f.eachChild(&n.content, row, n.overrides.amongContent, func(c child) {
		switch {
		case c.node == nil:
			f.extra(c, number)
			hasContent = true
		case c.node.isText || c.node == f.layout.control || !f.layout.segments[c.node.ID].isSegment:
			// It has no data record of its own.
		case c.node.Repeats:
			height := f.enter(c.row)
			hasContent = f.segment(c.node, c.row, c.seq, number)
			f.leave(height)
		default:
			hasContent = f.segment(c.node, row, 0, number) || hasContent
		}
	})
	return hasContent
}

func (f *flatWriter) segment(n *node, row *record.Row, seq int32, parentNumber int) (hasContent bool) {
	o := &n.overrides
	before := len(f.out)
	progress, misread := f.flatProgress, f.misread
	usual, _ := f.layout.usual(n, f.style)
	start := f.begin()
	f.padded(o.or(slotSegmentName, usual.Name), atIDs)
	f.padded(o.or(slotIDs, f.ids), atNumber-atIDs)
	f.followDocnum(f.out[start:])
	own := o.or(slotNumbers, "")
	if f.renumbered != nil || len(own) != atLevel-atNumber {
		own = ""
		f.out = f.numbers.appendUsual(f.out, parentNumber)
	}
	f.write(own)
	number := f.numbers.count(seq, own)
	level := o.or(slotLevel, usual.Level)
	if f.explicit {
		level = levelOf(n)
	}
	f.padded(level, atData-atLevel)
	f.nodes = append(f.nodes, n)
	hasContent = f.fields(n, row)
	f.end(n, row, start, usual.Length)
	hasContent = f.keep(n, before, f.segments(n, row, number) || hasContent)
	if len(f.out) == before {
		f.flatProgress, f.misread = progress, misread
	} else if cause := f.layout.segments[n.ID].unusable; cause != "" {
		f.fail(fmt.Errorf("%s: %s", n.Path, cause))
	}
	return hasContent
}

// followDocnum puts an edited DOCNUM into a header that has the old one in a different form, such as without zeros.
func (f *flatWriter) followDocnum(header []byte) {
	old := f.plan.root.overrides.or(slotIDs, f.docnum)
	if old != f.docnum && len(header) >= atNumber && matchesDocnum(asString(header[atDocnum:atNumber]), old) {
		copy(header[atDocnum:atNumber], f.docnum)
	}
}

// begin starts a record, and returns where.
func (f *flatWriter) begin() int {
	f.out, f.missingPadding = appendSpaces(f.out, f.missingPadding), 0
	return len(f.out)
}

// padded writes a part of a header.
func (f *flatWriter) padded(text string, width int) {
	if len(text) > width {
		f.fail(fmt.Errorf("%q does not fit the %d characters that a record's header has for it", text, width))
	}
	f.out = appendSpaces(append(f.out, text...), width-len(text))
}

func unchanged(text string) string { return text }

func (f *flatWriter) fields(n *node, row *record.Row) (hasContent bool) {
	rest := n.overrides.or(slotRest, "")
	hasContent = rest != ""
	for _, field := range f.layout.segments[n.ID].fields {
		var text string
		switch c := field.node; {
		case c == nil:
			text, rest = f.measure.cut(rest, field.width)
		case !c.bare || c.overrides.any || row.Values[c.column].Valid:
			if s := f.render(c, row, unchanged); s.hasContent || !c.overrides.is(slotAbsent) {
				text, hasContent = f.checkField(c, row, trimPadding(s.text), field.width), hasContent || s.hasContent
			}
		}
		if n == f.layout.control && trimPadding(text) == "" {
			text = f.requiredText(field.name)
		} else if n == f.layout.control && field.node != nil && field.name == idoc.TableField && !isControl(text) {
			f.failAt(field.node, row, text, errors.New("a flat IDoc must start with "+controlName))
		}
		if text == "" && field.node != nil {
			f.wroteNothing(field.node, row)
		}
		f.out = appendSpaces(append(f.out, text...), field.width-f.measure.length(text))
	}
	f.write(rest)
	return f.checkOthers(n, row) || hasContent
}

// requiredText returns the text of a control field without which the IDoc could not be read again, or "".
func (f *flatWriter) requiredText(field string) string {
	switch field {
	case idoc.TableField:
		return controlName
	case idoc.TypeField:
		return f.plan.IDoc
	}
	return ""
}

// Overflow fills a field of a [Coder.Draft] whose text does not fit, as in ABAP.
const Overflow = "*"

// checkField reports an error for a text that its field cannot hold, and returns what to write.
func (f *flatWriter) checkField(n *node, row *record.Row, text string, width int) string {
	if mayNotFit := len(text) > width || f.measure != characters; mayNotFit && f.measure.length(text) > width {
		f.failAt(n, row, text, fmt.Errorf("it has %d %s, and its field in a flat file has %d", f.measure.length(text), f.measure, width))
		return strings.Repeat(Overflow, width)
	}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' {
			f.failAt(n, row, text, errors.New("a flat record cannot hold a line break"))
			return strings.Repeat(Overflow, width)
		}
	}
	f.checkEncodable(n, row, text)
	return text
}

// checkOthers reports an error for values that have no place in a segment's record, and returns whether there is one.
func (f *flatWriter) checkOthers(n *node, row *record.Row) (found bool) {
	for _, other := range f.layout.segments[n.ID].others {
		if other.Repeats && other != n {
			if len(f.rowsOf(other, row)) > 0 {
				f.fail(fmt.Errorf("%s: a flat file has no place for a segment below the control record; delete its rows", other.Path))
			}
		} else if s := f.render(other, row, unchanged); s.hasContent && s.text != "" && (!other.Attribute || !other.isDefault(row.Values)) {
			found = true
			noPlace := fmt.Sprintf("%q has no place in a flat record, which holds only a segment's fields that have a `width`; "+
				"make it one, or set it to NULL", record.Excerpt(s.text))
			f.fail(fmt.Errorf("%s: %s", other.Path, cmp.Or(f.layout.segments[n.ID].unusable, noPlace)))
		}
	}
	return found
}

// end pads the record that began at start, and ends its line.
func (f *flatWriter) end(n *node, row *record.Row, start, usualLength int) {
	text := trimPadding(asString(f.out[start:]))
	length, fixed := f.measure.length(text), dataLength
	if n == f.layout.control {
		fixed = f.style.ControlLength
	}
	if n.overrides.is(slotLength) {
		usualLength, _ = strconv.Atoi(n.overrides.texts[slotLength])
	}
	usualLength = min(usualLength, maxFlatRecord)
	f.out = appendSpaces(f.out[:start+len(text)], usualLength-length)
	end := n.overrides.or(slotLineEnd, f.style.Newline)
	f.write(end)
	if end == "" {
		f.missingPadding = fixed - max(length, usualLength)
		if f.missingPadding < 0 {
			f.fail(fmt.Errorf("%s, _seq %d: its record has %d %s, and a file without line ends has room for %d",
				n.Path, row.Seq, length, f.measure, fixed))
		}
	}
}

// extra writes a blank line, or an unknown record with the header that it needs now.
func (f *flatWriter) extra(c child, parentNumber int) {
	start, raw := f.begin(), c.raw
	if c.kind == extraRecord {
		raw = raw[1:]
	}
	end := lineEnd(raw)
	raw = strings.TrimSuffix(raw, end)
	f.write(raw)
	if written := f.out[start:]; c.kind == extraRecord {
		if strings.HasPrefix(c.raw, usualIDs) && len(raw) >= atNumber {
			copy(written[atIDs:atNumber], f.ids)
		}
		f.followDocnum(written)
		own := columns(raw, atNumber, atLevel)
		if f.renumbered != nil {
			if parent, ok := f.renumbered[own[atParent-atNumber:]]; ok {
				parentNumber = parent
			}
			if len(raw) >= atLevel {
				f.numbers.appendUsual(written[:atNumber], parentNumber)
			}
			if number := own[:atParent-atNumber]; strings.Trim(number, "0 ") != "" {
				f.renumbered[number] = f.numbers.last + 1
			}
			own = ""
		}
		f.numbers.count(0, own)
	}
	end = cmp.Or(end, f.style.Newline)
	f.write(end)
	if end == "" {
		f.missingPadding = dataLength - f.measure.length(raw)
	}
}
