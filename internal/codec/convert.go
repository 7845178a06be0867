package codec

import (
	"bytes"
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// reasonLoss refuses a conversion that may lose stored text. No reject is stored with it.
const reasonLoss record.Reason = "loss"

// Converter gives stored documents the rows that a changed mapping requires, by
// writing them with the old mapping and reading them with the new. It is for one goroutine.
type Converter struct {
	change *metadata.Change
	coder  Coder
	plan   *plan
	text   []byte
	place  Place // of the document being converted

	kept, keptFlat keptColumns // the second is for flat IDocs
	keptNone       keptColumns // for documents whose text moves to other columns, as by a change of `widths`
	shiftsFields   bool        // some field has another place in its flat record
}

// keptColumns gives, by table and column, the old column whose values stay, or -1.
type keptColumns [][]int

func findKept(change *metadata.Change, displaced func(*metadata.Element) bool) (kept keptColumns) {
	for _, t := range change.New.Tables {
		from := slices.Repeat([]int{-1}, len(t.Columns))
		for i, column := range t.Columns {
			reread := column.Element != nil && displaced(column.Element) ||
				slices.ContainsFunc(column.Parts, func(p metadata.Part) bool { return displaced(p.Source) })
			if change.Keeps(column) && !reread {
				from[i] = change.Columns.Old(column).Index
			}
		}
		kept = append(kept, from)
	}
	return kept
}

// fieldSpans returns where each field starts and ends in its flat record.
func fieldSpans(p *plan) map[*metadata.Element][2]int {
	spans := map[*metadata.Element][2]int{}
	for _, s := range p.flat().segments {
		at := 0
		for _, field := range s.fields {
			if field.node != nil {
				spans[field.node.Element] = [2]int{at, at + field.width}
			}
			at += field.width
		}
	}
	return spans
}

// NewConverter returns a converter. If loss is allowed, it also takes documents whose typed step this program lacks.
func NewConverter(change *metadata.Change, allowLoss bool) *Converter {
	c := &Converter{change: change, plan: newPlan(change.New)}
	c.plan.before, c.plan.changesWidths = c.coder.plan(change.Old), change.ChangesWidths()
	c.keptNone = findKept(change, func(*metadata.Element) bool { return true })
	if allowLoss {
		c.plan.before.cannotWrite = false
	}
	for _, n := range c.plan.nodes {
		if old := change.Elements.Old(n.Element); old != nil && old.Column != nil && n.Column != nil {
			n.before = c.plan.before.nodeOf(old)
			if n.setFormat(n.format); change.Old.Varies(old.Column.Format) && !change.New.Varies(n.Column.Format) { // else newPlan has listed it
				c.plan.varying = append(c.plan.varying, n)
			}
			if change.Keeps(n.Column) {
				n.keptFrom = old.Column
			}
		}
	}
	before, after := fieldSpans(c.plan.before), fieldSpans(c.plan)
	c.kept = findKept(change, func(*metadata.Element) bool { return false })
	isShifted := func(e *metadata.Element) bool {
		was, had := before[change.Elements.Old(e)]
		return had && was != after[e]
	}
	c.keptFlat, c.shiftsFields = findKept(change, isShifted), slices.ContainsFunc(change.New.Elements, isShifted)
	return c
}

// NewPruner returns a converter that gives documents the residues which their export needs,
// without the invalid texts that are kept for the fields at some paths.
func NewPruner(m *metadata.Mapping, invalid []string) *Converter {
	c := NewConverter(metadata.Compare(m, m), false)
	for _, path := range invalid {
		if field := m.Find(path); field != nil && field.Column != nil {
			c.coder.plan(m).nodes[field.ID].dropsInvalid = true
		}
	}
	return c
}

func (c *Converter) sameDocuments() bool {
	before, after := c.change.Old, c.change.New
	return before.Root.Local == after.Root.Local && (before.Records == nil) == (after.Records == nil)
}

// A Place is where a stored document stood in its message. One that was authored in SQL has the zero Place.
type Place struct {
	Envelope []byte
	Position int
}

// Converted is a document under the new mapping.
type Converted struct {
	*record.Arrival
	Before record.Digest // of what the old mapping wrote
	// Changed has the rows that need more than their tables' new shape. If OtherRows, it has all, and they replace the stored ones.
	Changed   []record.Row
	OtherRows bool
	Values    []NewValue // those that become NULL, or another value of their type, or get a zone
	Cuts      []NewValue // stored texts that a new text step shortens, or makes NULL

	moved     bool                // a table has gained or lost rows
	differing []*metadata.Element // whose columns were read anew, and are not as they were
}

// NewValue is what a stored value becomes.
type NewValue struct {
	Column  *metadata.Column
	Was, Is formatter.Value
}

// Convert converts a document. What export writes stays the same but for new
// cuts, rows keep their Seq, and a column that is computed as before keeps its values.
// Received is its content digest, which it keeps if it has been edited since.
func (c *Converter) Convert(style *Style, place Place, document *record.Document, received record.Digest) Converted {
	c.place = place
	converted := c.convert(style, document, received, nil)
	if style.Form == XML && converted.Problem != nil && c.change.Old != c.change.New {
		converted = c.convertDisplaced(style, document, received)
	}
	// The writer leaves wrong headers as they are if the order alone gives the stored rows. Rows move only with a change of the mapping.
	if style.Form == Flat && (converted.Problem != nil || converted.moved && c.change.Old == c.change.New) {
		c.plan.placesByOrder = true
		converted = c.convert(style, document, received, nil)
		c.plan.placesByOrder = false
	}
	return converted
}

// convertDisplaced is for a document with an element that now matches another column than before, or none, because of its namespace.
// Reading every column anew shows which are affected. The others keep their values.
func (c *Converter) convertDisplaced(style *Style, document *record.Document, received record.Digest) Converted {
	converted := c.convert(style, document, received, c.keptNone)
	if converted.Problem != nil {
		return converted
	}
	return c.convert(style, document, received, findKept(c.change, func(e *metadata.Element) bool { return slices.Contains(converted.differing, e) }))
}

// convert keeps the given columns, or with nil those that the change leaves alone.
func (c *Converter) convert(style *Style, document *record.Document, received record.Digest, kept keptColumns) Converted {
	refuse := func(cause string) Converted {
		return Converted{Arrival: &record.Arrival{Problem: &record.Problem{Reason: record.Invalid, Cause: cause}}}
	}
	if !c.sameDocuments() {
		return refuse("the new mapping matches a different kind of document; give it a different name")
	}
	if old := c.plan.before; old.cannotWrite && c.change.Old != c.change.New {
		cause := old.missingStepCause() + "; use the program that has it, or let the new format read the values as PostgreSQL prints them"
		return Converted{Arrival: &record.Arrival{Problem: &record.Problem{Reason: reasonLoss, Cause: cause, Hint: record.HintAllowLoss}}}
	}
	var err error
	if c.text, err = c.coder.Encode(c.text[:0], style, document); err != nil {
		return refuse("it cannot be written as it is: " + err.Error())
	}
	c.plan.setFormats(c.plan.varying) // the old plan has followed the document's sender
	for i := range c.plan.tables {
		c.plan.tables[i].oldRows = c.plan.tables[i].oldRows[:0]
	}
	for _, row := range c.coder.encoder.visited {
		if t := c.change.Tables.New(c.change.Old.Tables[row.Table]); t != nil {
			c.plan.tables[t.Index].oldRows = append(c.plan.tables[t.Index].oldRows, row)
		}
	}
	switch {
	case kept != nil:
	case style.Form == Flat && c.plan.changesWidths && style.bytes().length(asString(c.text)) != characters.length(asString(c.text)):
		kept = c.keptNone
	case style.Form == Flat:
		kept = c.keptFlat
	default:
		kept = c.kept
	}
	a := c.read(style, kept)
	moved := a.Problem == nil && c.dropMisalignedRows()
	if moved {
		a = c.read(style, kept)
	}
	converted := Converted{Arrival: a, Before: record.Checksum(c.text), Cuts: c.coder.decoder.cuts, moved: moved}
	a.ID = document.ID
	if a.Problem == nil {
		c.carryOver(&converted, kept)
		if converted.OtherRows = converted.OtherRows || len(a.Rows) != len(document.Rows); converted.OtherRows {
			converted.Changed = a.Rows
		}
		c.coder.verifyRoundTrip(a, style, c.coder.decoder.cut)
	}
	if !a.MatchesContent(received) && !c.matchedOldContent(style, received) {
		a.Content = received
	}
	return converted
}

// matchedOldContent reports whether the text has the given content digest under the old
// mapping. Only namespaces and volatile fields make that differ from the new one's.
func (c *Converter) matchedOldContent(style *Style, content record.Digest) bool {
	old := c.change.Old
	return c.coder.read(c.coder.plan(old), &record.Message{}, style, RawDocument{Text: string(c.text), Line: 1, Mapping: old}).MatchesContent(content)
}

// read reads the text with the new mapping. It derives no column whose values
// stay, since the text may have been cut or edited after they were computed.
func (c *Converter) read(style *Style, kept keptColumns) *record.Arrival {
	for i, t := range c.change.New.Tables {
		table := &c.plan.tables[i]
		table.derived = table.derived[:0]
		for k, column := range t.Columns {
			if column.Element == nil && (kept[i][k] < 0 || len(table.oldRows) == 0) {
				table.derived = append(table.derived, column)
			}
		}
	}
	doc := RawDocument{Text: string(c.text), Position: c.place.Position, Line: 1, Mapping: c.change.New}
	return c.coder.read(c.plan, &record.Message{Envelope: c.place.Envelope}, style, doc)
}

// dropMisalignedRows drops the old rows of each table that has gained or lost some, since they no longer line up.
func (c *Converter) dropMisalignedRows() (some bool) {
	for i := range c.plan.tables {
		t := &c.plan.tables[i]
		if len(t.oldRows) > 0 && int(c.coder.decoder.counts[i]) != len(t.oldRows) {
			t.oldRows, some = nil, true
		}
	}
	return some
}

// carryOver keeps the values that cannot be read from the text, such as edits to a derived
// column. It takes the rows in document order, and lists those that are not as they were.
func (c *Converter) carryOver(converted *Converted, kept keptColumns) {
	seen := make([]int, len(c.plan.tables))
	for i := range converted.Rows {
		row := &converted.Rows[i]
		oldRows := c.plan.tables[row.Table].oldRows
		if len(oldRows) == 0 {
			converted.OtherRows = true
			continue
		}
		old := oldRows[seen[row.Table]]
		seen[row.Table]++
		changed := row.Parent != old.Parent || !bytes.Equal(row.Residue, old.Residue) ||
			row.NoData != nil // the stored list is not read, so it may differ
		for k, column := range c.change.New.Tables[row.Table].Columns {
			if from := kept[row.Table][k]; from >= 0 {
				row.Values[k] = old.Values[from]
				continue
			}
			var was formatter.Value
			before := c.change.Columns.Old(column)
			if before != nil {
				was = old.Values[before.Index]
			}
			if row.Values[k] != was && column.Element != nil && !slices.Contains(converted.differing, column.Element) {
				converted.differing = append(converted.differing, column.Element)
			}
			changed = changed || row.Values[k] != was || was.Valid && before.Type != column.Type
			if is := row.Values[k]; was.Valid && (!is.Valid || before.Type+"tz" == column.Type || before.Type == column.Type && formatter.Shortest(column.Type, was) != formatter.Shortest(column.Type, is)) {
				converted.Values = append(converted.Values, NewValue{column, was, is})
			}
		}
		if changed {
			converted.Changed = append(converted.Changed, *row)
		}
	}
}

// Scope says which stored documents a change of their mapping may affect.
type Scope int

// Each scope includes those before it.
const (
	NoDocument Scope = iota
	WithResidue
	EveryDocument
)

// Scope returns which documents need Convert. The others are written the same, and have the same rows.
func (c *Converter) Scope() Scope {
	change := c.change
	removed := func(e *metadata.Element) bool { return change.Elements.New(e) == nil }
	if change.Rekeys() || change.ChangesWidths() || c.shiftsFields || slices.ContainsFunc(change.Old.Elements, removed) || !c.sameDocuments() ||
		change.Old.NamespaceAware != change.New.NamespaceAware ||
		change.New.NamespaceAware && !slices.Equal(change.Old.DocumentNamespaces(), change.New.DocumentNamespaces()) {
		return EveryDocument
	}
	for _, t := range change.New.Tables {
		derivesAgain := func(column *metadata.Column) bool { return column.Element == nil && !change.Keeps(column) }
		if old := change.Tables.Old(t); slices.ContainsFunc(t.Columns, derivesAgain) || t.NoData && old != nil && !old.NoData {
			return EveryDocument
		}
	}
	return slices.Max(slice.Map(c.plan.nodes, c.scopeOf))
}

func (c *Converter) scopeOf(n *node) Scope {
	old := c.change.Elements.Old(n.Element)
	if old == nil {
		writesNull := func(s *metadata.Sender) bool {
			_, isPresent, _ := s.Format(n.Column.Format).Format(formatter.Value{})
			return isPresent
		}
		isImplied := n.implied() || n.Column != nil && !n.Repeats && slices.ContainsFunc(c.change.New.Senders, writesNull)
		if parent := c.change.Elements.Old(n.Parent); n.Volatile || parent != nil && (isImplied || n.Default.Valid || parent.Mixed || c.displaces(n, parent)) {
			return EveryDocument
		}
		return WithResidue
	}
	sameText := old.Fixed == n.Fixed && (old.Column == nil) == (n.Column == nil) && (n.Column == nil || c.change.Keeps(n.Column))
	samePlace := old.Repeats == n.Repeats && old.Table.Into == n.Table.Into && old.Extensible == n.Extensible && old.Name == n.Name && old.Namespace == n.Namespace &&
		old.Width == n.Width && slices.Equal(old.Definitions, n.Definitions)
	switch {
	case !sameText || !samePlace || old.Volatile != n.Volatile || c.change.Reorders(n.Element):
		return EveryDocument
	case old.KeepInvalid && !n.KeepInvalid:
		return WithResidue
	}
	return NoDocument
}

// displaces reports whether a new node may match content that another element has matched so far.
func (c *Converter) displaces(n *node, oldParent *metadata.Element) bool {
	wasKnown := func(name string) bool { return c.plan.before.flat().typeOf(name) != "" }
	sized := func(e *metadata.Element) bool { return e.Width > 0 }
	return len(oldParent.Namesakes(n.Local, n.Attribute)) > 0 ||
		isSegment(n) && slices.ContainsFunc(c.change.Old.Elements, sized) && slices.ContainsFunc(recordNames(n), wasKnown)
}
