package codec

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unsafe"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// decoder builds the rows of one document from what a form finds in it.
type decoder struct {
	plan       *plan // nil if no mapping matches the document
	style      *Style
	arrival    *record.Arrival
	cut        bool       // a text step changed a value
	cuts       []NewValue // those values, in a conversion
	keyOnly    bool       // the text is parsed already, and reading may stop once it has the key
	valueCount int        // how many values the rows have

	content            []byte            // the document's content without markup
	normalized         []byte            // content with DOCNUM in 16 digits, or with LF for CR; nil if that changes nothing
	namespaces         []byte            // those that are content too
	key                []formatter.Value // the first text of each of its fields
	volatile           []volatileField   // in the order of the document
	generation         int               // numbers documents and rows, so that no scratch state needs clearing
	documentGeneration int               // the generation of the current document
	rows               []record.Row
	counts             []int32           // of the rows, by table
	values             []formatter.Value // a slab for the rows to come
	children           []child           // a stack: those of the open elements
	scratch            []byte

	xml  xmlReader
	flat flatReader
}

// A volatileField is an occurrence that the content leaves out.
type volatileField struct {
	at          int    // where its element, or its text in a flat record, starts
	attribute   string // its name, if it is an attribute of that element
	size, width int    // of its text in a flat record, in bytes and as the file counts
}

// openRow is a row while it is being read.
type openRow struct {
	index      int
	seq        int32
	generation int
	values     []formatter.Value
	residue    residueWriter
	noData     []string
	old        *record.Row // what it was before a conversion, if that is known
}

func (d *decoder) begin(p *plan, style *Style, a *record.Arrival) {
	d.generation++
	d.plan = p
	d.style = style
	d.arrival = a
	d.documentGeneration = d.generation
	if d.valueCount > MaxValues {
		d.values = nil // rows that were not kept have written into it
	}
	d.cut, d.cuts = false, nil
	d.valueCount = 0
	d.normalized, d.namespaces = nil, d.namespaces[:0]
	d.content = d.content[:0]
	d.key, d.volatile = d.key[:0], d.volatile[:0]
	d.rows = d.rows[:0]
	d.children = d.children[:0]
	if p == nil {
		cause, hint := "no mapping matches this IDoc type", record.HintInfer
		if a.Type == "" {
			cause = "its mapping was retired"
		}
		if style.Form == Flat {
			cause, hint = cause+", and a flat file needs one with field widths; "+WhereWidthsAre, record.HintDefinition
		}
		d.rejectWith(hint, record.Unclaimed, 0, "", a.Type, cause)
		if a.Type != "" { // people still look for it by its number
			control := controlFields(a.Input)
			for _, field := range idoc.KeyFields() {
				d.key = append(d.key, formatter.Of(strings.TrimSpace(control[field])))
			}
		}
		return
	}
	if p.missingStep != "" {
		d.rejectWith(record.HintReplay, record.Invalid, 0, "", "", p.missingStepCause()+"; use the program that has it, or apply a mapping without it")
	}
	d.counts = append(d.counts[:0], make([]int32, len(p.tables))...)
	d.key = append(d.key, make([]formatter.Value, len(p.Key))...)
	for i, field := range p.Key {
		if field.Up > 0 {
			d.key[i] = formatter.Of(strings.TrimSpace(p.enclosingValue(field, a.Message.Envelope, a.Position).Text))
		}
	}
}

func (d *decoder) end() {
	a := d.arrival
	a.Rows = append([]record.Row(nil), d.rows...)
	a.Weight = max(a.Weight, d.valueCount)
	a.PlainContent = record.Sum(d.content)
	a.Content = a.PlainContent
	if d.normalized != nil {
		a.Content = record.Sum(d.normalized)
	}
	if len(d.namespaces) > 0 {
		a.Content = record.Sum(append(d.namespaces, a.Content[:]...))
	}
	if key := d.keyParts(); len(key) > 0 && strings.Trim(key[len(key)-1], "0") != "" {
		a.Key = key
	}
}

// keyParts makes the key of the texts of its fields. A text that a part's format cannot read counts as it is.
func (d *decoder) keyParts() (key record.Key) {
	texts := d.key
	if d.plan == nil {
		return slice.Map(texts, func(v formatter.Value) string { return v.Text })
	}
	for _, part := range d.plan.KeyParts {
		text := ""
		for range part.Fields {
			text, texts = cmp.Or(text, texts[0].Text), texts[1:]
		}
		if part.Format != nil {
			if value, err := part.Format.Parse(text); err == nil {
				text = formatter.Shortest(part.Format.Type(), value).Text
			}
		}
		key = append(key, text)
	}
	return key
}

// isDone reports whether the rest of the document is not needed.
func (d *decoder) isDone() bool {
	return d.keyOnly && !slices.ContainsFunc(d.key, func(part formatter.Value) bool { return !part.Valid })
}

// open starts a row of n's table.
func (d *decoder) open(n *node, parentSeq int32) openRow {
	d.counts[n.Table.Index]++
	seq := d.counts[n.Table.Index]
	var old *record.Row
	if oldRows := d.plan.tables[n.Table.Index].oldRows; int(seq) <= len(oldRows) {
		old = oldRows[seq-1]
		seq = old.Seq
	}
	if n == d.plan.root {
		seq = 0
	}
	width := len(n.Table.Columns)
	if len(d.values) < width {
		d.values = make([]formatter.Value, max(width, 2048))
	}
	d.generation++
	r := openRow{index: len(d.rows), seq: seq, generation: d.generation, values: d.values[:width:width], old: old}
	d.valueCount += width
	if d.valueCount > MaxValues {
		d.reject(record.Malformed, 0, n.Path, "", tooManyValues)
		r.index = 0 // reading continues, but keeps no more rows
		return r
	}
	d.values = d.values[width:]
	d.rows = append(d.rows, record.Row{Table: n.Table.Index, Seq: r.seq, Parent: parentSeq, Values: r.values})
	return r
}

// close ends a row that starts at offset at.
func (d *decoder) close(n *node, r *openRow, at int) {
	for _, column := range d.plan.tables[n.Table.Index].derived {
		r.values[column.Index] = d.derive(column, r, at)
	}
	d.rows[r.index].Residue, d.rows[r.index].NoData = r.residue.bytes, r.noData
}

// derive computes a column from the inbound text of its parts. It is NULL if any of them is.
func (d *decoder) derive(column *metadata.Column, r *openRow, at int) formatter.Value {
	joined := ""
	for _, part := range column.Parts {
		source := part.Source
		inbound := d.inboundText(source, r)
		if !inbound.Valid {
			return formatter.Value{}
		}
		format := d.plan.sender.Format(part.Format)
		if source.Default.Valid && d.plan.nodeOf(source).tookDefault { // which is in no sender's notation
			format = part.Format
		}
		value, err := format.Parse(inbound.Text)
		if err != nil && !d.plan.keepsInvalid(source) {
			otherwise := "give the field `invalid: keep`"
			if source.Up > 0 {
				otherwise = "remove it, which makes the column text"
			} else if d.plan.Records != nil {
				otherwise = "take the value with identifier(pattern=…), which gives NULL where it does not match"
			}
			d.reject(record.Invalid, at, source.Path, inbound.Text,
				fmt.Sprintf("the derived column %s: %v; fix its format, or %s", column.Name, err, otherwise))
		}
		if err != nil || !value.Valid {
			return formatter.Value{}
		}
		joined += value.Text //nolint:modernize // one part, as is usual, needs no copy
	}
	return formatter.Of(joined)
}

// inboundText is NULL if the row, or the envelope, does not have the field.
func (d *decoder) inboundText(field *metadata.Element, r *openRow) formatter.Value {
	if field.Up > 0 {
		return d.plan.enclosingValue(field, d.arrival.Message.Envelope, d.arrival.Position)
	}
	if n := d.plan.nodes[field.ID]; n.seenIn == r.generation {
		return n.inbound
	}
	return formatter.Value{}
}

// markSeen records an occurrence of n in a row, and rejects a second one.
func (d *decoder) markSeen(n *node, r *openRow, at int) {
	switch {
	case n.seenIn != r.generation:
	case n.Table.Into.IsSet():
		d.reject(record.Repeated, at, n.Path, "", "it occurs more than once in a row of "+n.Table.Into.String()+"; give its entry a `table` or a qualifier, or remove it")
	default:
		d.rejectWith(record.HintTune, record.Repeated, at, n.Path, "", "it occurs more than once, and a column holds one value, so it needs a `table`")
	}
	n.seenIn, n.inbound, n.isNil, n.tookDefault = r.generation, formatter.Of(""), false, false
}

// reading is the outcome of reading a field.
type reading struct {
	text    string // after the cuts
	slot    slot   // where the raw text goes, if the writer would write it differently
	regular bool   // the format writes text for the value
}

// hasContent reports whether the writer must write the field.
func (r reading) hasContent() bool { return !r.regular || r.slot == slotValue }

// read puts the text of a field into its column.
func (d *decoder) read(n *node, r *openRow, text string, at int) reading {
	d.noteKey(n, text)
	return d.readValue(n, r, text, at)
}

// noteKey takes the first text of a field of the key.
func (d *decoder) noteKey(n *node, text string) {
	if n.keyField >= 0 && !d.key[n.keyField].Valid {
		d.key[n.keyField] = formatter.Of(strings.TrimSpace(text))
	}
}

// kept returns the stored value of n's column, if a conversion leaves that as it is.
func (r *openRow) kept(n *node) (_ formatter.Value, isKept bool) {
	if n.keptFrom == nil || r.old == nil {
		return formatter.Value{}, false
	}
	return r.old.Values[n.keptFrom.Index], true
}

func (d *decoder) readValue(n *node, r *openRow, text string, at int) reading {
	n.inbound = formatter.Of(text)
	if n.column < 0 {
		if text != n.Fixed.Text {
			d.unmapped(at, n, "", text)
			return reading{text, slotInvalid, false}
		}
		return reading{text, slotNull, true}
	}
	if n.listsNoData && strings.Trim(text, blanks) == idoc.NoData {
		r.noData = append(r.noData, n.rowPath)
	}
	if stored, isKept := r.kept(n); text == "" && !stored.Valid && (n.isNil || isKept && n.before.cuts != nil) {
		n.inbound.Valid = !n.isNil
		return reading{text, slotNull, n.null.Text == ""}
	}
	if n.cuts != nil {
		kept := n.cuts.Cut(text)
		if kept.Text != text {
			d.cut = true
			if d.plan.converts() {
				d.cuts = append(d.cuts, NewValue{n.Column, formatter.Of(text), kept})
			}
		}
		text = kept.Text
		if !kept.Valid && !n.emptyIsDefault() {
			return reading{text, slotNull, n.null.Text == ""}
		}
	}
	if text == "" && n.emptyIsDefault() {
		r.readDefault(n)
		return reading{text, slotDefault, false}
	}
	if n.verbatim {
		r.values[n.column] = formatter.Of(text)
		return reading{text, slotValue, true}
	}
	value, err := n.typed.Parse(text)
	switch {
	case err != nil:
		return d.invalid(n, text, at, fmt.Sprintf("%v; fix the value or the format %s", err, d.plan.sender.FormatText(n.Column)))
	case !value.Valid:
		return reading{text, slotNull, text == n.null.Text}
	}
	r.values[n.column] = value
	written, _, err := n.typed.Format(value)
	return reading{text, slotValue, err == nil && written == text}
}

// invalid rejects a text that gives no value, unless the field keeps such texts.
func (d *decoder) invalid(n *node, text string, at int, cause string) reading {
	if !d.plan.keepsInvalid(n.Element) {
		d.rejectWith(record.HintTune, record.Invalid, at, n.Path, n.inbound.Text, cause)
	}
	return reading{text, slotInvalid, false}
}

// noteOrder records how the order of the children from index base on differs from the mapping's, and pops them.
func (d *decoder) noteOrder(n *node, r *openRow, s slot, base int) {
	if children := d.children[base:]; !inDefaultOrder(children) {
		for _, in := range insertionsFor(children, &n.content) {
			r.residue.add(s, n, in.String())
		}
	}
	d.children = d.children[:base]
}

// notePresence marks a node that the writer would leave out, and returns whether the node then has content.
func (d *decoder) notePresence(n *node, r *openRow, hasContent bool) bool {
	if hasContent || n.Repeats || n.implied() {
		return hasContent
	}
	r.residue.add(slotPresent, n, "")
	return true
}

// unmapped rejects content that has no column, if the mapping asks for that. It is n's child with a name, or else n's own text.
func (d *decoder) unmapped(at int, n *node, name, text string) {
	if d.plan.RejectUnmapped && !d.plan.converts() {
		cause, hint := "the mapping has no column for it, and says `unmapped: reject`", record.HintTune
		if d.style.Form == Flat && !n.Fixed.Valid && n != d.plan.flat().control { // the widths of those two are known
			cause, hint = cause+"; "+WhereWidthsAre, record.HintDefinition
		}
		d.rejectWith(hint, record.Unmapped, at, path.Join(n.Path, name), text, cause)
	}
}

// reject keeps the document's first problem. Reading continues, to find its key.
func (d *decoder) reject(reason record.Reason, at int, path, value, cause string) {
	d.rejectWith("", reason, at, path, value, cause)
}

func (d *decoder) rejectWith(hint record.Hint, reason record.Reason, at int, path, value, cause string) {
	if a := d.arrival; a.Problem == nil {
		at = max(at, len(a.Input)-len(strings.TrimLeft(a.Input, blanks)))
		a.Problem = &record.Problem{
			Reason: reason, File: a.Message.Name, Line: a.Line + lineEnds(a.Input[:at]),
			Path: path, Value: record.Excerpt(value), Cause: cause, Hint: hint,
		}
	}
}

const blanks = " \t\r\n"

// lineEnds counts LF, CRLF and lone CR.
func lineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// asBytes shares the bytes of text, which must not be changed.
func asBytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// asString shares b's bytes, which must not change while the string is in use.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
