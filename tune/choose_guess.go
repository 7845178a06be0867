package tune

import (
	"slices"
	"sync"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// fewValues is the most that leave a type a guess.
const fewValues = 20

// isGuess reports whether only a few values have chosen the type of a field, which has its format.
func (d *drafter) isGuess(e *element) bool {
	f := d.field(e, true)
	switch {
	case f.declared != nil && e.defined.content != nil, f.typed != nil, e.known != nil, f.meaning == label, e.hasChildElements():
		return false
	case d.sap && (e.defined.isKnown || idoc.KindOf(e.local) != idoc.Unknown || e.parent == nil || idoc.IsControl(e.parent.local)):
		return false
	case f.count() > fewValues && f.varied:
		return false
	}
	return d.formats.typeOf(e.entry.Format) != formatter.Text || !f.any(func(text string) bool { return !f.leavesOpen(text) })
}

// mayChangeType reports whether evolving may give a column another type. The column may be nil.
func mayChangeType(m *metadata.Mapping, c *metadata.Column) bool {
	return c != nil && c.IsGuess && !c.Table.Into.IsSet() && m.Evolve == metadata.EvolveAll
}

// leavesOpen reports whether a text does not show the type of a field: it is empty, a whole number that may be a code, or a date such as 01/02/2026.
func (f field) leavesOpen(text string) bool {
	if wholeNumber.MatchString(text) {
		return f.meaning == unknown && !f.namesAmount
	}
	order, isSettled := orderOf(text)
	return !isFilled(text) || meansNothing(text) || isDayWithYearLast(text) && !isSettled && order.separator != usualWithPoints.separator
}

// A Judge tells the documents that fit their mappings from those that evolving can learn from. Goroutines may share it.
type Judge struct {
	watched sync.Map // a *watched, by the name of its mapping
}

// watched has the columns whose values may teach a mapping although it reads them, by table.
type watched struct {
	mapping *metadata.Mapping
	columns [][]watchedColumn
}

type watchedColumn struct {
	index   int
	teaches func(value string) bool
}

// Fits reports whether a document gives evolving no reason to change anything. Other content is what its mapping does not foresee.
func (j *Judge) Fits(a *record.Arrival, hasOtherContent bool) bool {
	m, p := a.Mapping, a.Problem
	switch {
	case m == nil:
		return p.Reason != record.Unclaimed
	case m.Evolve == metadata.EvolveNone || m.Records != nil:
		return true
	case p != nil && p.Reason == record.Repeated:
		return p.Hint != record.HintTune // it is in an application's table
	case p != nil:
		return !slices.Contains([]record.Reason{record.Invalid, record.Unmapped, record.Unclaimed}, p.Reason)
	case hasOtherContent:
		return false
	}
	known, _ := j.watched.Load(m.Name)
	w, _ := known.(*watched)
	if w == nil || w.mapping != m {
		w = watch(m)
		j.watched.Store(m.Name, w)
	}
	for _, row := range a.Rows {
		for _, c := range w.columns[row.Table] {
			if value := row.Values[c.index]; value.Valid && c.teaches(value.Text) {
				return false
			}
		}
	}
	return true
}

func watch(m *metadata.Mapping) *watched {
	w := &watched{m, make([][]watchedColumn, len(m.Tables))}
	add := func(c *metadata.Column, teaches func(string) bool) {
		w.columns[c.Table.Index] = append(w.columns[c.Table.Index], watchedColumn{c.Index, teaches})
	}
	for _, e := range m.Elements[1:] {
		if c := e.Column; mayChangeType(m, c) && c.Type == formatter.Text {
			f := namedField(e.Local, e.Parent.Local, m.IDoc != "")
			add(c, func(text string) bool { return !f.leavesOpen(text) })
		}
	}
	for _, view := range m.Views {
		values := map[string]bool{}
		for _, c := range view.Columns {
			values[c.Value] = true
		}
		if view.Qualifier != nil && len(values) < maxViewValues {
			add(view.Qualifier, func(value string) bool { return !values[value] && qualifierValue.MatchString(value) })
		}
	}
	return w
}
