package codec

import (
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/record"
)

// flatReader reads a flat IDoc into a decoder. It mirrors flatWriter.
type flatReader struct {
	*decoder
	flatParser
	layout  *flatPlan
	numbers numberer
	ids     string // that data records usually have
	next    int    // the index of the record to read
}

// An unknown record is stored after one of these, which says whether its MANDT and DOCNUM follow the control record's.
const (
	usualIDs = "="
	ownIDs   = "!"
)

func (flatForm) decode(d *decoder) {
	f, text := &d.flat, d.arrival.Input
	f.decoder = d
	f.cutRecords(d.style, d.arrival.Mapping, text)
	defer f.appendContent(f.records)
	if cause := f.controlProblem(); cause != "" {
		d.arrival.Problem = nil // its type may be truncated too, and no mapping would help
		d.reject(record.Malformed, 0, "", f.records[0].name(), cause)
	}
	if d.plan == nil || !isControl(text) {
		return
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		d.reject(record.Invalid, at, "", "", "it holds a NUL character, which PostgreSQL cannot store; replace it with a blank")
	}
	if r, path, cause := f.place(d.plan); r != nil {
		d.rejectWith(record.HintDefinition, record.Unclaimed, r.at, path, "", cause)
		f.records = f.records[:1] // the reject still needs its key
	}
	f.layout = d.plan.flat()
	if f.layout.control == nil {
		return
	}
	f.checkRecords()
	control, root := &f.records[0], d.plan.root
	f.numbers = numberer{style: d.style}
	f.ids = d.style.usualIDs(control.text)
	f.next = 1

	r := d.open(root, 0)
	d.markSeen(root, &r, 0)
	r.readAbsentAttributes(root)
	d.markSeen(f.layout.control, &r, 0)
	f.fields(f.layout.control, &r, control, control.text)
	f.ending(f.layout.control, &r, control, d.style.ControlLength, true)
	f.segments(root, &r, 0, 0)
	if f.numbers.irregular {
		r.residue.add(slotSeries, root, f.numbers.sum())
	}
	if docnum := docnumOf(control.text); slices.ContainsFunc(f.records[1:], func(r placedRecord) bool {
		ids := columns(r.text, atIDs, atNumber)
		return ids != f.ids && matchesDocnum(ids[atDocnum-atIDs:], docnum)
	}) {
		r.residue.add(slotIDs, root, docnum)
	}
	if lineEnd(text) == "" && d.style.Newline != "" {
		r.residue.add(slotUnended, root, "")
	}
	d.close(root, &r, 0)
}

func (s *Style) usualIDs(control string) string {
	if s.NoIDs {
		control = ""
	}
	return idsOf(control)
}

// appendContent leaves out what is markup here: padding, line ends, and all of the header except the name.
func (f *flatReader) appendContent(records []placedRecord) {
	f.blankVolatileFields(records)
	control := records[0].text
	f.content = appendSqueezed(f.content, control[min(len(control), controlIDs):])
	data := len(f.content)
	for i := 1; i < len(records); i++ {
		if r := &records[i]; !r.isBlank() {
			f.content = appendSqueezed(append(append(append(f.content, '\n'), r.name()...), '\r'), r.data())
		}
	}
	if number := docnumOf(control); idoc.FullNumber(number) != number {
		const from, to = controlIDs + atDocnum - atIDs, controlIDs + atNumber - atIDs
		full := control[controlIDs:from] + idoc.FullNumber(number) + control[min(len(control), to):]
		f.normalized = append(appendSqueezed(nil, full), f.content[data:]...)
	}
}

func (f *flatReader) blankVolatileFields(records []placedRecord) {
	i := len(records) - 1
	for _, field := range slices.Backward(f.volatile) {
		for records[i].at > field.at {
			i--
		}
		text, at := records[i].text, field.at-records[i].at
		records[i].text = trimPadding(text[:min(at, len(text))] + strings.Repeat(" ", field.width) + text[min(at+field.size, len(text)):])
	}
}

// appendSqueezed appends text with a NUL for each run of eight blanks that starts at
// a multiple of eight. There is far less to digest then.
func appendSqueezed(dst []byte, text string) []byte {
	for ; len(text) >= 8; text = text[8:] {
		if text[:8] == spaces[:8] {
			dst = append(dst, 0)
		} else {
			dst = append(dst, text[:8]...)
		}
	}
	return append(dst, text...)
}

// segments reads the records whose parent is the one at an index.
func (f *flatReader) segments(n *node, r *openRow, index, number int) (hasContent bool) {
	base := len(f.children)
	for f.next < len(f.records) && f.records[f.next].parent == index {
		i := f.next
		f.next++
		rec := &f.records[i]
		if rec.follows != nil {
			r.keepFirst(rec.follows)
		}
		switch {
		case rec.node == nil:
			f.children = append(f.children, f.extra(n, rec))
			f.children[len(f.children)-1].namesake = rec.namesake
			hasContent = true
		case rec.node.Repeats:
			row := f.open(rec.node, r.seq)
			f.segment(i, &row, row.seq, number)
			f.close(rec.node, &row, rec.at)
			f.children = append(f.children, child{node: rec.node, seq: row.seq})
			hasContent = true
		default:
			hasContent = f.segment(i, r, 0, number) || hasContent
			f.children = append(f.children, child{node: rec.node})
		}
	}
	f.noteOrder(n, r, slotAmongContent, base)
	return hasContent
}

func (f *flatReader) extra(parent *node, r *placedRecord) child {
	raw := f.arrival.Input[r.at:][:len(r.text)+r.pad+len(r.end)]
	if r.isBlank() {
		return child{kind: extraMarkup, raw: raw}
	}
	f.unmapped(r.at, parent, idoc.XMLName(r.name()), "")
	f.numbers.count(0, columns(r.text, atNumber, atLevel))
	if len(r.text)+r.pad >= atNumber && columns(r.text, atIDs, atNumber) == f.ids {
		return child{kind: extraRecord, raw: usualIDs + raw}
	}
	return child{kind: extraRecord, raw: ownIDs + raw}
}

// segment reads the record at an index, and those below it.
func (f *flatReader) segment(i int, r *openRow, seq int32, parentNumber int) (hasContent bool) {
	rec := &f.records[i]
	n := rec.node
	f.markSeen(n, r, rec.at)
	usual, inStyle := f.layout.usual(n, f.style)
	if !inStyle || rec.name() != usual.Name {
		r.residue.add(slotSegmentName, n, rec.name())
	}
	if ids := columns(rec.text, atIDs, atNumber); ids != f.ids {
		r.residue.add(slotIDs, n, ids)
	}
	own := columns(rec.text, atNumber, atLevel)
	f.scratch = f.numbers.appendUsual(f.scratch[:0], parentNumber)
	if own == string(f.scratch) {
		own = ""
	} else {
		r.residue.add(slotNumbers, n, own)
	}
	number := f.numbers.count(seq, own)
	if level := columns(rec.text, atLevel, atData); !inStyle || level != usual.Level {
		r.residue.add(slotLevel, n, level)
	}
	hasContent = f.fields(n, r, rec, rec.data())
	f.ending(n, r, rec, usual.Length, inStyle)
	return f.notePresence(n, r, f.segments(n, r, i, number) || hasContent)
}

func (f *flatReader) fields(n *node, r *openRow, rec *placedRecord, data string) (hasContent bool) {
	fields := f.layout.segments[n.ID].fields
	var unmapped []byte
	at := rec.at + len(rec.text) - len(data)
	rest, ok := f.measure.eachField(fields, data, func(i int, padded string) {
		field, text := fields[i].node, trimPadding(padded)
		if field != nil && field.Volatile {
			f.volatile = append(f.volatile, volatileField{at: at, size: len(padded), width: fields[i].width})
		}
		at += len(padded)
		switch {
		case field == nil:
			unmapped = append(unmapped, padded...)
			if text != "" {
				f.unmapped(rec.at, n, fields[i].name, text)
			}
		case text != "":
			f.markSeen(field, r, rec.at)
			r.readAbsentAttributes(field)
			read := f.read(field, r, text, rec.at)
			if !read.regular {
				r.residue.add(read.slot, field, read.text)
			}
			hasContent = hasContent || read.hasContent()
		}
	})
	if !ok {
		f.reject(record.Invalid, rec.at, n.Path, "", f.measure.splitCharacter())
	}
	if rest != "" {
		f.unmapped(rec.at, n, "", strings.TrimSpace(rest))
	}
	if rest = trimPadding(string(unmapped) + rest); rest != "" {
		r.residue.add(slotRest, n, rest)
		hasContent = true
	}
	r.readAbsentAttributes(n)
	for _, c := range n.content.defaulted {
		if c.seenIn != r.generation && slices.ContainsFunc(fields, func(field flatField) bool { return field.node == c }) {
			r.readDefault(c)
			r.readAbsentAttributes(c)
			r.residue.add(slotDefault, c, "")
			hasContent = true
		}
	}
	for _, implied := range n.content.implied {
		if implied.seenIn != r.generation && implied.null.Text != "" {
			r.residue.add(slotAbsent, implied, "")
		}
	}
	return hasContent
}

// ending notes a record's padding and line end. If the usual length is not the style's, it is not relied on.
func (f *flatReader) ending(n *node, r *openRow, rec *placedRecord, usualLength int, inStyle bool) {
	length := rec.length(f.measure)
	if !inStyle || length != max(length-rec.pad, usualLength) {
		if rec.pad == 0 {
			length = 0
		}
		r.residue.add(slotLength, n, strconv.Itoa(length))
	}
	if rec.end != f.style.Newline && rec.end != "" {
		r.residue.add(slotLineEnd, n, rec.end)
	}
}
