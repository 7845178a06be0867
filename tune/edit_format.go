package tune

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

// fixFormat changes the format of a mapped field, if the samples show a better one.
func (r *revision) fixFormat(e *element) {
	column, spec := e.mapped.Column, e.entry
	mayRetype := r.evolving == nil || mayChangeType(r.mapping, column)
	switch {
	case r.moved != nil: // stored values can be compared only while they stay in their columns
		return
	case e.visits == 0 && (column.Type != formatter.Numeric || r.senders.withHabits == nil):
		return
	case r.evolving != nil && mayRetype:
		defer r.settle(e)
	}
	if e.texts.ownFormat == nil {
		return
	}
	field := r.field(e, e.isTable())
	field.lenient = e.mapped.KeepInvalid
	field.alwaysWritten = field.alwaysWritten || e.bare == 0 // if this is unclear, nothing changes here and the trial decides
	field.declared, field.holdsAnything = nil, false         // the mapping has chosen its type
	cuts := r.splitFormats(e, &field)
	if field.meaning == unknown {
		field.meaning = meaningOfColumn(r.formats.compile(field.current), field)
	}
	odd, reason := r.formats.failures(field)
	if spec.Default.Valid {
		field = field.withExamples(append(slices.Clip(field.examples), &example{text: spec.Default.Text}))
	}
	if field.rejectsWords = r.evolving != nil; !mayRetype {
		field.typed, field.onlyWidens = column, true
	}
	best := r.formats.fit(field)
	sameSenders, addsKeep := maps.Equal(best.bySender, field.bySender), mayRetype && best.keepInvalid && spec.Invalid != metadata.Keep
	// Evolving changes a format only so that more values reach their column, a sender is not misread, or a guessed one keeps what is odd.
	if r.evolving != nil && (odd == 0 || best.odd >= odd && sameSenders && !addsKeep) {
		return
	}
	r.explain(e, field, best)
	if addsKeep {
		spec.Invalid = metadata.Keep
	}
	isSame := best.format == field.current && sameSenders
	switch wider := r.formats.typeOf(best.format); {
	case wider != column.Type && column.Type.IsNumber():
		reason += fmt.Sprintf(", so the column becomes %s", wider)
	case wider != column.Type:
		reason += fmt.Sprintf(", so the column becomes %s (or say `invalid: keep`: it stays %s, and is NULL for such values)", wider, column.Type)
	case addsKeep:
		reason += "; few values are like this, so with `invalid: keep` they are NULL, and the column keeps its type"
	case isSame, spec.Irregular && best.odd == odd && r.evolving == nil:
		return
	case mayRetype && field.lenient && wider.IsNumber() && odd > 0 && best.odd == 0:
		spec.Invalid = ""
		reason += "; without `invalid: keep`, a number that cannot be read rejects its document, and is not left out of sums"
	}
	if e.because(reason).Rereads = true; isSame {
		return
	}
	spec.Guess = spec.Guess && r.evolving != nil // what the user has seen and taken is no guess
	bySender := map[*sender]string{}
	for s := range field.bySender {
		bySender[s] = cuts[s] + best.format
	}
	for s, typed := range best.bySender {
		if _, hasOwn := cuts[s]; !hasOwn {
			cuts[s] = cuts[nil]
		}
		bySender[s] = cuts[s] + typed
	}
	spec.Format = r.formatFor(e, cuts[nil]+best.format, bySender)
	e.changeFormat(reason)
}

// splitFormats gives a field its typed steps, also for each sender that has its own, and returns the text steps before them.
func (r *revision) splitFormats(e *element, field *field) map[*sender]string {
	column, cuts := e.mapped.Column, map[*sender]string{}
	name := r.ownName(e)
	cuts[nil], field.current = r.formats.split(cmp.Or(r.spec.Formatters[name], column.FormatText))
	field.bySender = map[*sender]string{}
	for _, mapped := range r.mapping.Senders {
		if mapped.Format(column.Format) != column.Format {
			s := r.senders.byMapped[mapped]
			cuts[s], field.bySender[s] = s.formats.split(cmp.Or(s.formats.named[name], column.FormatText))
		}
	}
	return cuts
}

// failures counts the occurrences that a mapped field's formats cannot read, and says what they get wrong.
func (f *formats) failures(field field) (odd int, reason string) {
	for _, p := range f.poolsOf(f.typeOf(field.current), field) {
		n, failure := p.measure(p.was, p.field).odd, p.describeFailure(p.was, p.field)
		if p.current != p.was {
			reason = cmp.Or(failure, "the sender's other fields show that "+p.was+" misreads it")
			n++
		} else if reason == "" || odd == 0 && n > 0 {
			reason = failure
		}
		odd += n
	}
	return odd, cmp.Or(reason, field.current+" writes the field where it was absent")
}

// changeFormat notes that the entry of e has a new format.
func (e *element) changeFormat(reason string) {
	if c := e.because(reason); e.named == nil {
		c.Format = e.entry.Format
	} else {
		e.because(e.named.String())
	}
}

// meaningOfColumn lets a date become a timestamp, and an integer a decimal, where a field's name says nothing.
func meaningOfColumn(current *formatter.Chain, field field) meaning {
	isOdd := func(text string) bool { return isFilled(text) && !reads(current, text) && !fraction.MatchString(text) }
	switch {
	case current.Type() == formatter.Date:
		return date
	case current.Type() == formatter.Bigint && field.any(fraction.MatchString) && !field.any(isOdd) && !field.outline.merges():
		return amount
	}
	return unknown
}

// An application's table has the columns that it has. So what lacks one stays in the residue, and a format must suit its column.

// isInTarget reports whether e is mapped, and its row goes into an application's table.
func (e *element) isInTarget() bool { return e.mapped != nil && e.mapped.Table.Into.IsSet() }

// dropNewInTargets leaves out the elements that would need a new entry in such a row.
func (r *revision) dropNewInTargets() {
	for _, e := range r.root.all()[1:] {
		if e.mapped == nil && e.parent.isInTarget() {
			e.remove()
		}
	}
}

// retypeForTarget gives a field a format of its column's type, if it needs one, and reports whether it did.
func (r *revision) retypeForTarget(e *element) bool {
	c := e.mapped.Column
	name := c.Table.Into.String() + "." + c.Name
	types := r.columnTypes[name]
	if len(types) == 0 || slices.Contains(types, c.Type) {
		return false
	}
	field := r.field(e, e.isTable())
	field.typed, field.meaning = &metadata.Column{Type: types[0]}, cmp.Or(meaningOfType[types[0]], label)
	fit := r.formats.fit(field)
	if fit.format != "" {
		r.explain(e, field, fit)
		e.entry.Format = r.formatFor(e, fit.format, fit.bySender)
		e.entry.Search = e.entry.Search && metadata.IsSearchable(types[0])
		e.changeFormat(fmt.Sprintf("%s takes %s", name, types[0]))
	}
	return fit.format != ""
}
