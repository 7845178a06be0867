package codec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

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
