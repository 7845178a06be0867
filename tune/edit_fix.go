package tune

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// fix changes the entry of a mapped element, and those below it, as far as the observation shows a better one.
func (r *revision) fix(e *element) {
	if e.visits == 0 && !e.defined.isKnown && !e.isRead && r.senders.withHabits == nil {
		return
	}
	if (e.repeats || e.defined.repeats || e.needsRows) && r.evolving == nil && !e.mapped.Repeats && !e.isAttribute() && !r.mustStayInRow(e.mapped) {
		e.entry.Table = e.defaultName()
		switch {
		case e.repeats:
			e.because("it repeats, so it needs a table")
		case e.defined.repeats:
			e.because("the schema lets it repeat, so it needs a table")
		default:
			e.because("its standard lets it repeat, so it needs a table")
		}
	}
	if e.identity != nil && (e.entry.Identity == nil || !slices.Equal(e.entry.Identity, e.identity)) {
		e.entry.Identity = e.identity
		e.because("its standard says which rows are one object")
	}
	if typed, _ := r.viewNeeds(e); e.isInTarget() {
		if e.mapped.Column != nil && !r.retypeForTarget(e) {
			r.fixFormat(e)
		}
	} else if e.mapped.Column != nil && (typed == nil || typed.Type == e.mapped.Column.Type) {
		r.fixFormat(e)
	} else if reason := r.columnNeeded(e); reason != "" {
		e.entry.Fixed, e.entry.Format = formatter.Value{}, textFormat
		if typed != nil {
			e.entry.Invalid, e.entry.Search = "", e.entry.Search && metadata.IsSearchable(typed.Type)
		}
		if !e.hasChildElements() || typed != nil {
			r.chooseFormat(e)
		}
		e.entry.Guess = r.isGuess(e)
		e.changeFormat(reason)
	}
	if e.mixing.isMixed && !e.mapped.Mixed && e.isField() && (e.mixing.lacksOwnText || !e.mapped.HoldsAllText(true) || r.formats.typeOf(e.entry.Format) == formatter.Text) {
		e.entry.Mixed = true
		e.because("its child elements are markup in its text, so its column holds all of that")
	}
	r.followDefined(e)
	for _, child := range e.children {
		if child.mapped != nil {
			r.fix(child)
		}
	}
	r.arrange(e)
}

// displace gives a prefix to the entry whose name a new one takes. Its column stays the same.
func (r *revision) displace(e *element) {
	if twin := e.parent.byName[name{e.local, r.namespace}]; e.namespace == "" && twin != nil && twin.mapped != nil && twin.mapped.Name == e.entry.Name {
		twin.entry.Name = r.keyIn(twin.namespace, twin)
		e.because(fmt.Sprintf("it is in no namespace, so its namesake becomes %s", twin.entry.Name)).displaced = twin.entry.Name
		r.declarePrefix(e.change, twin)
	}
}

// followDefined gives an entry what it needs to read every document that its definition or schema allows. Evolving only adds the layout of flat files.
func (r *revision) followDefined(e *element) {
	defined, spec := e.defined, e.entry
	if defined.Width > 0 && spec.Width != defined.Width && !spec.Fixed.Valid && (r.evolving == nil || spec.Width <= 0) {
		spec.Width = defined.Width
		e.because("the definition gives it this width")
	}
	if len(spec.Definitions) == 0 && len(defined.Definitions) > 0 {
		spec.Definitions = defined.Definitions
		e.because("flat files have it under this name")
	}
	if r.evolving != nil {
		return
	}
	if defined.isExtensible() && !spec.Extensible {
		spec.Extensible = true
		e.because("the schema allows other elements among its children")
	}
	if text := defined.byDefault; text != "" && e.isField() && !spec.Default.Valid && (!spec.Required || !e.isAttribute()) && reads(r.formats.compile(spec.Format), text) {
		spec.Default = formatter.Of(text)
		e.because("the schema gives it a default")
	}
	if spec.Format != "" && spec.Invalid != metadata.Keep && r.formats.needsKeep(spec.Format, field{declared: defined.value()}) {
		spec.Invalid = metadata.Keep
		e.because("the schema allows values that its format cannot read")
	}
}

// mustStayInRow reports whether a derived column or a view of the enclosing row
// reads a field at or below e, which it could not do if e had its own table. So does an application.
func (o *observation) mustStayInRow(e *metadata.Element) bool {
	read := append(slices.Clone(o.mapping.Order), e.Table.Function)
	for _, column := range e.Table.Columns {
		read = append(read, slice.Map(column.Parts, func(p metadata.Part) *metadata.Column { return p.Source.Column })...)
	}
	if e.Table.View != nil {
		read = append(read, e.Table.View.Qualifier)
	}
	if e.Table.Current != nil {
		read = append(read, slices.Concat(e.Table.Current.Identity...)...)
	}
	return e.Table.Into.IsSet() || slices.ContainsFunc(read, func(c *metadata.Column) bool { return c != nil && isWithin(c.Element, e) })
}

// isWithin reports whether a field is at or below e.
func isWithin(field, e *metadata.Element) bool { return strings.HasPrefix(field.Path+"/", e.Path+"/") }

// columnNeeded says why a wrapper or a fixed value needs a column, or a field one of another type, or returns "".
func (r *revision) columnNeeded(e *element) string {
	spec := e.entry
	tolerant := spec.Irregular && !r.mapping.RejectUnmapped
	switch fixed := spec.Fixed; {
	case e.isReadField():
		return fmt.Sprintf("its standard reads it, so it needs a column of type %s", e.known.Column.Type)
	case !fixed.Valid && !e.texts.blank() && (!tolerant || e.bare > 0):
		return "it has text, and no column for it"
	case !fixed.Valid:
		return ""
	case e.isTable():
		return "an element with a table cannot have a fixed value"
	case !e.texts.only(fixed.Text) && !tolerant:
		return fmt.Sprintf("it is not always %s, so it needs a column", quote(fixed.Text))
	case e.parents < e.parent.seen && !spec.Irregular:
		return "it is sometimes absent, so it needs a column that shows whether it was there"
	}
	return ""
}

// addNew gives an element that the mapping lacks its entry, as inference would write it.
func (r *revision) addNew(e *element) {
	if parent := e.parent.mapped; parent.Repeats && parent.Table.HasIdentity() && e.known != nil {
		r.identify(e)
		r.recognize(e, e.known)
	}
	r.addEntry(e)
	reason := "the mapping has no place for it"
	if e.visits == 0 && !e.defined.isKnown {
		reason = "its standard has it"
	}
	e.because(reason)
	r.displace(e)
	hasWidths := r.hasWidths()
	for _, added := range e.all() {
		r.declarePrefix(e.change, added)
		if hasWidths && added.entry.Width == 0 && added.isField() && !added.isAttribute() {
			added.entry.Width = metadata.NotFlat
			e.because("if flat files have a new field too, give it its `width`")
		}
	}
}

// declarePrefix makes a change declare the prefix that the entry of e has.
func (r *revision) declarePrefix(c *Change, e *element) {
	if prefix := e.entryPrefix(); prefix != "" && prefix != "xml" {
		uri := r.spec.Namespaces[prefix]
		c.edits = append(c.edits, func(s *metadata.Spec) { s.Namespaces = put(s.Namespaces, prefix, uri) })
	}
}

// extendView gives the view of a qualifier the values that the samples have and it lacks, as far as they fit.
// New values go last, so that the view's columns keep their places.
func extendView(qualifier *element) {
	table := qualifier.row()
	old := table.entry.Values
	added := slices.DeleteFunc(valuesThatFit(slices.Concat(old, qualifier.values), table), func(value string) bool { return slices.Contains(old, value) })
	if added = added[:min(len(added), max(maxViewValues-len(old), 0))]; len(added) > 0 {
		table.entry.Values = slices.Concat(old, added)
		table.because(fmt.Sprintf("its view has no columns for the %s %s", table.entry.Qualifier, strings.Join(added, ", ")))
	}
}

// makeRoom makes room for what tuning added or widened. The other entries move
// only if the samples themselves may not fit their row.
func (r *revision) makeRoom() {
	needed := map[*metadata.Table]int{} // by the longest texts
	for _, e := range r.root.all() {
		if e.mapped != nil && e.visits > 0 {
			needed[e.mapped.Table] += min(1+e.longest, mappedBytes(e.mapped))
		}
	}
	moved := r.splitRows(func(e *element) bool {
		was := e.mapped
		return was == nil || !was.Repeats && r.evolving == nil && !r.mustStayInRow(was) &&
			(needed[was.Table] > rowBytes || r.formats.entryBytes(e) > mappedBytes(was))
	})
	for _, e := range moved {
		if e.mapped != nil {
			e.because("its row may be too big for PostgreSQL, so it needs a table")
		}
	}
}

func mappedBytes(e *metadata.Element) int {
	if e.Column == nil {
		return 0
	}
	return columnBytes(e.Column.Type, e.Width)
}

// arrange puts the mapped children of e in the order of the samples, if these
// agree on one, and adds the new children in their places.
func (r *revision) arrange(e *element) {
	attributes, elements, regular := r.order(e)
	if regular && !e.entry.Irregular && (r.evolving == nil || r.definition != nil && e.defined.isKnown) {
		reorder(e, slice.Filter(elements, func(e *element) bool { return e.mapped != nil }))
	}
	byEntry := map[*metadata.ElementSpec]*element{}
	for _, siblings := range [][]*element{attributes, elements} {
		var predecessors []*metadata.ElementSpec
		for _, child := range siblings {
			if child.mapped == nil {
				r.addNew(child)
				insertAfter(e.entry, child.entry, predecessors)
			}
			predecessors, byEntry[child.entry] = append(predecessors, child.entry), child
		}
	}
	for i, entry := range e.entry.Children {
		e.children[i] = byEntry[entry]
	}
}

// reorder puts the entries of e's child elements in the given order. Its attributes stay where they are.
func reorder(e *element, elements []*element) {
	for i, old := range e.entry.Children {
		if isAttribute(old) {
			continue
		}
		e.entry.Children[i], elements = elements[0].entry, elements[1:]
		if now := e.entry.Children[i]; now != old && (e.change == nil || !e.change.reordered) {
			e.because(fmt.Sprintf("the samples agree on another order, with %s before %s", now.Name, old.Name)).reordered = true
		}
	}
}
