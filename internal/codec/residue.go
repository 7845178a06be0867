package codec

import (
	"cmp"
	"encoding/binary"
	"errors"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// A residue is a version byte, then entries. An entry is a slot byte, the path
// of a node from the row's element (left out if samePath is set), and a text.
// Strings have a uvarint length before them. Nodes are named, not numbered, so
// a residue stays valid when a mapping gains elements.
const (
	residueVersion = 1
	samePath       = 0x80
)

// slot says what an entry overrides. The numbers are stored.
type slot uint8

const (
	slotValue   slot = iota // the raw text, used while it parses to the column's value
	slotNull                // the raw text, used while the column is NULL
	slotInvalid             // the same, for text that the format could not read
	slotPresent             // it was there, though it holds nothing
	slotAbsent              // it was not there, though its parent implies it

	slotLead         // white space before it
	slotPrefix       // its namespace prefix
	slotAssign       // an attribute's equals sign and quote
	slotOpenSpace    // white space before the > of its start tag
	slotEmpty        // how it ends if it is empty
	slotCloseLead    // white space before its end tag
	slotCloseSpace   // white space before the > of its end tag
	slotDeclarations // the document element lacks the style's namespace declarations

	slotSegmentName // of a flat record
	slotIDs         // its MANDT and DOCNUM; of the root, the DOCNUM that some of those repeat
	slotNumbers     // its SEGNUM and PSGNUM, used while the document's slotSeries matches
	slotLevel       // its HLEVEL
	slotRest        // its data that has no field in the mapping
	slotLength      // what it is padded to
	slotLineEnd
	slotSeries  // a sum of the document's records as they arrived
	slotUnended // the document's last line has no line end

	slotLoaded  // the value that its mixed content or its xsi:nil came with
	slotDefault // the raw text, used while the column has the default: of an empty field, or of an attribute that was there
	slotMixed   // the value that its content gives as a whole. While the column has it, the insertions stand in its place

	textSlots // the slots above occur once for a node

	slotAmongAttributes slot = 0x40 // an insertion
	slotAmongContent    slot = 0x41 // an insertion
)

var errResidue = errors.New("its _residue is damaged or belongs to another table; set it to NULL to write the columns alone")

// overrides are the entries of a residue that concern one node.
type overrides struct {
	has                           uint32
	texts                         [textSlots]string
	amongAttributes, amongContent []insertion
	any                           bool
}

func (o *overrides) is(s slot) bool { return o.has&(1<<s) != 0 }

// or returns the text of a slot, or the default.
func (o *overrides) or(s slot, otherwise string) string {
	if o.is(s) {
		return o.texts[s]
	}
	return otherwise
}

// residueWriter builds the residue of one row.
type residueWriter struct {
	bytes []byte
	last  *node
}

func (w *residueWriter) add(s slot, n *node, text string) {
	if w.bytes == nil {
		w.bytes = append(make([]byte, 0, 32+len(text)), residueVersion)
	}
	if n == w.last {
		w.bytes = append(w.bytes, byte(s)|samePath)
	} else {
		w.bytes = appendString(append(w.bytes, byte(s)), n.rowPath)
	}
	w.bytes, w.last = appendString(w.bytes, text), n
}

// readResidue sets the overrides of a table's nodes, and appends those nodes to overridden.
func readResidue(overridden []*node, table *planTable, residue []byte) ([]*node, error) {
	r := fieldReader{rest: string(residue)}
	if r.byte() != residueVersion {
		return overridden, errResidue
	}
	var n *node
	for r.rest != "" {
		head := r.byte()
		if head&samePath == 0 {
			n = table.nodes[r.string()]
		}
		s, text := slot(head&^samePath), r.string()
		if n == nil || r.failed {
			return overridden, errResidue
		}
		if !n.overrides.any {
			n.overrides.any = true
			overridden = append(overridden, n)
		}
		if !n.setOverride(s, text) {
			return overridden, errResidue
		}
	}
	return overridden, nil
}

func (n *node) setOverride(s slot, text string) (ok bool) {
	o := &n.overrides
	switch {
	case s == slotInvalid && n.dropsInvalid:
		o.texts[slotMixed] = "-" // no value has this sum, so split text goes too
		return true
	case s < textSlots:
		o.has, o.texts[s] = o.has|1<<s, text
		return s != slotAssign || text != ""
	case s == slotAmongAttributes:
		o.amongAttributes, ok = appendInsertion(o.amongAttributes, &n.attributes, text)
	case s == slotAmongContent:
		o.amongContent, ok = appendInsertion(o.amongContent, &n.content, text)
	}
	return ok
}

func clearOverrides(nodes []*node) {
	for _, n := range nodes {
		o := &n.overrides
		o.has = 0
		o.any = false
		o.amongAttributes = o.amongAttributes[:0]
		o.amongContent = o.amongContent[:0]
	}
}

func appendString(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

// fieldReader parses what appendString and binary.AppendUvarint wrote.
// After an error it gives zero values.
type fieldReader struct {
	rest   string
	failed bool
}

func (r *fieldReader) take(n uint64) string {
	if n > uint64(len(r.rest)) {
		*r = fieldReader{failed: true}
		return ""
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *fieldReader) byte() byte {
	if b := r.take(1); b != "" {
		return b[0]
	}
	return 0
}

func (r *fieldReader) number() uint64 {
	value, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		*r = fieldReader{failed: true}
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

func (r *fieldReader) string() string { return r.take(r.number()) }

// ResidueNotes returns what a document's residues hold beyond markup.
func (c *Coder) ResidueNotes(document *record.Document) (notes []record.ResidueNote) {
	c.eachOverridden(document, func(n *node, row *record.Row) { notes = n.notes(notes, row) })
	return notes
}

// HasOtherContent reports whether a document has what its mapping does not foresee: content without a column, or markup in a field that is not `mixed`.
// The rows in an application's tables do not count, since those get no new columns.
func (c *Coder) HasOtherContent(document *record.Document) (has bool) {
	isContent := func(note record.ResidueNote) bool { return note.Kind != record.Irregular }
	c.eachOverridden(document, func(n *node, row *record.Row) {
		if !n.Table.Into.IsSet() {
			has = has || n.overrides.is(slotMixed) && !n.Mixed && n.verbatim || slices.ContainsFunc(n.notes(nil, row), isContent)
		}
	})
	return has
}

func (c *Coder) eachOverridden(document *record.Document, visit func(*node, *record.Row)) {
	if document.Mapping == nil {
		return
	}
	var overridden []*node
	p := c.planFor(document)
	for i := range document.Rows {
		row := &document.Rows[i]
		if row.Residue == nil {
			continue
		}
		var err error
		overridden, err = readResidue(overridden[:0], &p.tables[row.Table], row.Residue)
		for _, n := range overridden {
			if err == nil { // export reports a damaged residue
				visit(n, row)
			}
		}
		clearOverrides(overridden)
	}
}

func (n *node) notes(dst []record.ResidueNote, row *record.Row) []record.ResidueNote {
	o := &n.overrides
	null := n.column < 0 || !row.Values[n.column].Valid
	note := func(child string, kind record.NoteKind) {
		dst = append(dst, record.ResidueNote{Path: path.Join(n.Path, child), Kind: kind})
	}
	irregular := false
	switch {
	case null && o.is(slotInvalid) && n.column < 0:
		note("", record.NoColumn)
	case null && o.is(slotInvalid):
		note("", record.KeptInvalid)
	case null:
		irregular = o.is(slotNull) || o.is(slotPresent) || o.is(slotAbsent)
	case o.is(slotValue) && !n.verbatim:
		// Blanks and zeros are irregular; a character reference is only markup.
		written, _, err := n.typed.Format(row.Values[n.column])
		irregular = err == nil && written != xmlscan.Unescape(o.texts[slotValue])
	}
	if o.is(slotRest) {
		note("", record.NoColumn)
	}
	for _, in := range o.amongAttributes {
		if in.kind == extraContent {
			name, _, _ := strings.Cut(in.raw, "=")
			note("@"+strings.TrimSpace(name), record.NoColumn)
		}
	}
	replaced := n.replacesMixed(row)
	for _, in := range o.amongContent {
		switch {
		case in.kind == movedRun:
			irregular = true
		case in.kind == extraRecord:
			unknown := flatRecord{text: strings.TrimRight(in.raw[1:], blanks)}
			note(idoc.XMLName(unknown.name()), record.NoColumn)
		case in.kind != extraContent || replaced:
		case in.isText() && (n.column >= 0 || n.Irregular):
			note("", record.MixedText)
		default:
			note(elementName(in.raw), record.NoColumn)
		}
	}
	if irregular {
		note("", record.Irregular)
	}
	return dst
}

// elementName returns the name of the element that raw starts with, or "" for text.
func elementName(raw string) string {
	tag, ok := strings.CutPrefix(strings.TrimLeft(raw, blanks), "<")
	if end := strings.IndexAny(tag, blanks+"/>"); ok && end > 0 && xmlscan.IsName(tag[:end]) {
		return tag[:end]
	}
	return ""
}

// maxNoteCounts bounds the memory that documents with many different names can use.
const maxNoteCounts = 10_000

// NoteCounter counts residue notes. The zero value is empty.
type NoteCounter struct{ counts map[record.NoteCount]int }

// Add counts the notes of one document, each once. It reorders them.
func (c *NoteCounter) Add(mapping string, notes []record.ResidueNote) {
	if c.counts == nil {
		c.counts = map[record.NoteCount]int{}
	}
	slices.SortFunc(notes, compareNotes)
	for _, note := range slices.Compact(notes) {
		if key := (record.NoteCount{Mapping: mapping, ResidueNote: note}); len(c.counts) < maxNoteCounts || c.counts[key] > 0 {
			c.counts[key]++
		}
	}
}

// Sorted returns the counts, the most frequent first.
func (c *NoteCounter) Sorted() []record.NoteCount {
	sorted := make([]record.NoteCount, 0, len(c.counts))
	for count, documents := range c.counts {
		count.Documents = documents
		sorted = append(sorted, count)
	}
	slices.SortFunc(sorted, func(a, b record.NoteCount) int {
		return cmp.Or(b.Documents-a.Documents, cmp.Compare(a.Mapping, b.Mapping), compareNotes(a.ResidueNote, b.ResidueNote))
	})
	return sorted
}

func compareNotes(a, b record.ResidueNote) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind))
}
