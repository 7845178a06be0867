package tune

import (
	"cmp"
	"slices"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Evolving is what a database tells [Tune] and [Infer], so that they may change it without a user.
type Evolving struct {
	// Stored has documents that count as samples, and that every new column must read. It may be nil.
	Stored record.Inputs
	// Settled names some of those. Their senders keep their formats, and their other samples do not count.
	Settled []string
	// Used has the names that nothing new may get: schemas under "", tables under "schema", and columns under "schema.table".
	Used map[string][]string
	// Only, unless it is nil, names the mappings whose samples count.
	Only []string
	// KeepsRows forbids to move columns. Where some do move, Tune changes no format; tune again for that.
	KeepsRows bool
}

// takenIn returns the present names, and those under one key of Used. The receiver may be nil.
func (v *Evolving) takenIn(outer string, present []string) nameSet {
	taken := nameSet{}
	for _, name := range slices.Concat(present, cmp.Or(v, &Evolving{}).Used[outer]) {
		taken[name] = true
	}
	return taken
}

// move gives tables to the mapped elements that have begun to repeat, as far as evolving may.
func (r *revision) move() {
	if r.evolving == nil || r.evolving.KeepsRows || r.mapping.Evolve != metadata.EvolveAll {
		return
	}
	for _, e := range r.root.all() {
		m := e.mapped
		if m != nil && e.repeats && !m.Repeats && !m.Attribute && !m.IsSingle && (!m.Once && !r.isOnce(e) || e.defined.repeats) && !r.mustStayInRow(m) {
			e.entry.Table, r.moved = e.defaultName(), append(r.moved, e)
			e.because("it repeats, so it needs a table").Moves = true
		}
	}
}

// isOnce reports whether a schema, a standard or SAP allows an element only once.
func (d *drafter) isOnce(e *element) bool {
	return e.defined.content != nil && !e.defined.repeats || e.known != nil && !e.known.Repeats || d.sap && (!e.isSegment() || idoc.IsControl(e.local))
}

// repeatsKey lets the mapping remember that a schema has chosen its tables, since a later load may lack the schema.
func repeatsKey(e *element) string {
	inherited := ""
	for above := e.parent; above != nil && inherited == ""; above = above.parent {
		inherited = above.entry.Repeats
	}
	switch {
	case e.parent == nil && e.defined.content != nil:
		return metadata.Never
	case inherited == metadata.Never && !e.defined.isKnown && !e.isAttribute() && e.known == nil:
		return metadata.Maybe
	}
	return ""
}

// renameBelowMoved gives new names to the tables that get another parent table, so that a query with the old join fails.
func (r *revision) renameBelowMoved(relations nameSet) {
	for _, e := range r.root.all()[1:] {
		name := ""
		for above := e.parent; e.mapped != nil && e.mapped.Repeats && !above.mapped.Repeats; above = above.parent {
			if !slices.Contains(r.moved, above) {
				continue
			}
			if name == "" {
				name = relations.takeTable(above.entry.Table+"_"+e.defaultName(), e.mapped.Table.Current != nil)
			}
			above.change.edits = append(above.change.edits, func(s *metadata.Spec) { s.Find(e.mapped.Path).Table = name })
		}
	}
}

// settle chooses a guessed type anew if it is text, or if the values no longer suggest it. It takes the mark off a type that is no guess any more.
func (r *revision) settle(e *element) {
	spec, column, field := e.entry, e.mapped.Column, r.field(e, e.isTable())
	isUnread := e.texts.firstWith(column.Format, unreadable) != nil && (e.change == nil || !e.change.Rereads) && !r.mapping.Varies(column.Format)
	if !e.hasChildElements() && (e.texts.ownFormat == nil || isUnread && !column.Format.Cuts() && !slices.Contains(r.formats.typesFor(field), column.Type)) {
		if t := r.formats.typeOf(r.formats.fit(field).format); t != column.Type {
			fit := r.chooseFormat(e)
			spec.Irregular, spec.Search = spec.Irregular || fit.misses > 0, spec.Search && metadata.IsSearchable(t)
			e.changeFormat("its values show that it is " + string(t))
			e.change.Rereads = true
		}
	}
	if !r.isGuess(e) {
		spec.Guess = false
		e.because("its values have settled its type")
	}
}
