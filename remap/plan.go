package remap

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// plan collects the steps of a change, in words.
type plan struct {
	*metadata.Change
	steps []string
	drops int // the first steps, which drop or move something
}

func (p *plan) add(format string, args ...any) {
	p.steps = append(p.steps, fmt.Sprintf(format, args...))
}

// drop adds a step that users must not overlook.
func (p *plan) drop(format string, args ...any) {
	p.steps = slices.Insert(p.steps, p.drops, fmt.Sprintf(format, args...))
	p.drops++
}

func creation(m *metadata.Mapping) []string {
	names := slice.Map(m.Tables, tableText)
	return []string{fmt.Sprintf("create the schema %s, with the tables %s", m.Name, strings.Join(names, ", "))}
}

func tableText(t *metadata.Table) string {
	if t.Into.IsSet() {
		return fmt.Sprintf("%s (a view of %s)", t.Name, t.Into)
	}
	return t.Name
}

func stepsOf(change *metadata.Change) (steps []string, drops int) {
	p := &plan{Change: change}
	if was, is := selectorText(p.Old), selectorText(p.New); strings.HasPrefix(is, was+" or ") {
		p.add("match %s, not %s; the stored documents stay", is, was)
	} else if was != is {
		p.drop("match %s, not %s; the stored documents stay", is, was)
	}
	if p.Rekeys() {
		p.add("identify documents by %s", cmp.Or(strings.Join(p.New.Spec().Key, ", "), "their content"))
	}
	if order := slice.Map(p.New.Order, pathInRow); !slices.Equal(order, slice.Map(p.Old.Order, pathInRow)) {
		p.add("count documents in the order of %s", cmp.Or(strings.Join(order, ", "), "their arrival"))
	}
	if old, function := p.Old.Spec().Current.Function, p.New.Spec().Current.Function; function != old {
		p.add("take deletions from %s", cmp.Or(function, "no field"))
	}
	if p.ChangesWidths() {
		p.add("count the widths of flat files in %s", cmp.Or(p.New.Widths, metadata.Characters))
	}
	for _, t := range p.New.Tables {
		p.table(t)
	}
	isGone := func(old *metadata.Table) bool { return p.Tables.New(old) == nil }
	for _, old := range append(slice.Filter(p.Old.Tables, isGone), slices.DeleteFunc(slices.Clone(p.Old.Tables), isGone)...) {
		p.leftOut(old)
	}
	p.views()
	for _, e := range p.New.Elements {
		p.element(e)
	}
	if len(p.steps) == 0 {
		p.add("store the new settings; no table changes")
	}
	return p.steps, p.drops
}

func selectorText(m *metadata.Mapping) string {
	switch {
	case m.Records != nil:
		return "the records that match " + m.Records.String()
	case m.IDoc != "":
		text := "the IDoc type " + strings.Join(m.IDocTypes(), " or ")
		for _, c := range m.When {
			text += fmt.Sprintf(" with %s %q", c.Field, c.Values) //nolint:modernize // there are few
		}
		return text
	case m.Namespace != "":
		return m.Document + " in " + strings.Join(m.DocumentNamespaces(), " or ")
	}
	return m.Document
}

func (p *plan) table(t *metadata.Table) {
	old := p.Tables.Old(t)
	switch {
	case old == nil:
		p.add("create the table %s, for %s", tableText(t), cmp.Or(t.Element.Path, "the document"))
		p.current(nil, t.Current)
		return
	case old.Name != t.Name:
		p.add("rename the table %s to %s", old.Name, t.Name)
	}
	for _, c := range t.Columns {
		name, before := t.Name+"."+c.Name, p.Columns.Old(c)
		if before == nil && t.Into.IsSet() {
			p.add("fill the column %s.%s", t.Into, c.Name)
			continue
		} else if before == nil {
			p.add("add the column %s %s", name, c.Type)
			continue
		}
		if before.Name != c.Name {
			p.add("rename the column %s.%s to %s", t.Name, before.Name, c.Name)
		}
		how := "derive it again"
		if c.Element != nil {
			path, is, was := cmp.Or(c.Element.Path, "its text"), readingText(c), readingText(before)
			if is == was {
				how = fmt.Sprintf("read %s with %s, whose meaning has changed", path, c.FormatText)
			} else {
				how = fmt.Sprintf("read %s with %s, not %s", path, is, was)
			}
		}
		if before.Type != c.Type && !t.Into.IsSet() {
			p.add("change the column %s from %s to %s: %s", name, before.Type, c.Type, how)
		} else if !p.Keeps(c) {
			p.add("refill the column %s: %s", name, how)
		}
	}
	p.current(old.Current, t.Current)
}

// readingText says how a field's column gets its values.
func readingText(c *metadata.Column) string {
	text := c.FormatText
	if c.Default.Valid {
		text += fmt.Sprintf(" and the default %q", c.Element.Default.Text)
	}
	if c.Element.Mixed {
		text += " as mixed content"
	} else if c.Element.HasElements() {
		text += " beside its child elements"
	}
	return text
}

func (p *plan) current(old, v *metadata.Current) {
	switch {
	case v == nil:
	case old == nil || old.Name != v.Name:
		p.add("create the view %s, with %s", v.Name, identityText(v))
	case identityText(old) != identityText(v):
		p.add("give the view %s %s", v.Name, identityText(v))
	}
}

func identityText(v *metadata.Current) string {
	fields := slice.Map(v.IdentityColumns(), func(c metadata.CurrentColumn) string {
		paths := strings.Join(slice.Map(c.Identity, pathInRow), " or ")
		if c.Source.IsCode {
			return "code(" + paths + ")"
		}
		return paths
	})
	if !v.HasIdentity {
		return "the latest rows for each " + cmp.Or(strings.Join(fields, ", "), "parent")
	}
	return "one row for each " + cmp.Or(strings.Join(fields, ", "), "parent")
}

func pathInRow(c *metadata.Column) string { return cmp.Or(c.Element.PathInRow(), ".") }

func (p *plan) views() {
	before, after := p.Old.Spec().Views, p.New.Spec().Views
	same := func(a, b metadata.ViewColumn) bool { return a.Name == b.Name && a.Value == b.Value }
	for _, v := range p.New.Views {
		if old := slice.Find(p.Old.Views, func(old *metadata.View) bool { return old.Name == v.Name }); old == nil {
			p.add("create the view %s", v.Name)
		} else if !slices.EqualFunc(old.Columns, v.Columns, same) || !reflect.DeepEqual(before[v.Name], after[v.Name]) {
			p.add("change the columns of the view %s", v.Name)
		}
	}
	for _, old := range p.Old.Views {
		if !slices.ContainsFunc(p.New.Views, func(v *metadata.View) bool { return v.Name == old.Name }) {
			p.drop("drop the view %s", old.Name)
		}
	}
}

func (p *plan) leftOut(old *metadata.Table) {
	t := p.Tables.New(old)
	if old.Current != nil && (t == nil || t.Current == nil || t.Current.Name != old.Current.Name) {
		p.drop("drop the view %s", old.Current.Name)
	}
	dropTable, dropColumn, name := "drop the table", "drop the column", old.Name
	if old.Into.IsSet() {
		dropTable, dropColumn, name = "leave the rows of", "leave the column", old.Into.String()
	}
	if t == nil {
		p.drop("%s %s; %s", dropTable, name, p.contentDestination(old.Element))
		return
	}
	for _, c := range old.Columns {
		if p.Columns.New(c) == nil {
			p.drop("%s %s.%s; %s", dropColumn, name, c.Name, p.contentDestination(c.Element))
		}
	}
}

// contentDestination says where the content of an element goes when its table or column does.
func (p *plan) contentDestination(old *metadata.Element) string {
	if old == nil {
		return "it was derived"
	}
	if e := p.Elements.New(old); e != nil && (e.Column != nil || old.Column == nil) {
		return "its content moves to the table " + tableText(e.Table)
	}
	return "its content moves to the residue"
}

func (p *plan) element(e *metadata.Element) {
	old, path := p.Elements.Old(e), cmp.Or(e.Path, "the document")
	if e.Fixed.Valid && (old == nil && p.Elements.Old(e.Parent) != nil || old != nil && old.Fixed != e.Fixed) {
		p.add("give %s the fixed value %q", path, e.Fixed.Text)
	}
	setting := func(was, is bool, on, off string) {
		if is && !was {
			p.add(on, path)
		} else if was && !is {
			p.add(off, path)
		}
	}
	setting(p.Old.IsSearched(old), p.New.IsSearched(e), "index %s for searching", "no longer search %s")
	if old == nil {
		return
	}
	if p.Reorders(e) {
		p.add("reorder the children of %s", path)
	}
	if old.Description != e.Description {
		p.add("change the comment on %s", path)
	}
	if old.Column != nil && e.Column != nil {
		setting(old.Column.IsGuess, e.Column.IsGuess, "let evolving change the type of %s", "take the type of %s as settled")
	}
	setting(old.Required, e.Required, "require %s in what is dispatched", "no longer require %s")
	setting(old.Volatile, e.Volatile, "leave %s out of the comparison for duplicates", "count %s in the comparison for duplicates")
	if old.Width != e.Width {
		p.add("change the width of %s in flat files", path)
	}
}
