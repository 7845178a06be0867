package tune

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// translated returns what the mapping lacks of the standard, with the mapping's names in its paths. It adds the elements that
// these read, and once all have entries, the derived columns. The paths are right only once those have their names.
func (d *drafter) translated() *metadata.Spec {
	s, root := d.lacking(), d.standard.Mapping.Root
	if s.Current.Order != nil && !d.areInRow(d.root, d.standard.Mapping.Order) {
		s.Current.Order = nil
	}
	fromRoot := [][]string{s.Key, s.Current.Order}
	for _, view := range s.Views {
		fromRoot = append(fromRoot, view.Latest, view.Order)
	}
	for _, paths := range fromRoot {
		for i := range paths {
			paths[i], _ = d.translate(root, paths[i])
		}
	}
	for name, view := range s.Views {
		var row *metadata.Element
		view.Rows, row = d.translate(root, view.Rows)
		view.Negative, _ = d.translate(row, view.Negative)
		view.Prefer, _ = d.translate(row, view.Prefer)
		for _, column := range view.Columns {
			column.Parts[0], _ = d.translate(row, column.Parts[0])
		}
		s.Views[name] = view
	}
	return s
}

// translate takes an expression of the standard, which may be empty or end in "| format". It also returns where its path ends.
func (d *drafter) translate(from *metadata.Element, text string) (string, *metadata.Element) {
	paths, _, _ := strings.Cut(text, "|")
	x, _ := fieldpath.ParseExpression(paths) // the standard has been parsed
	if text == "" {
		return "", from
	}
	t := &translation{drafter: d, rest: text}
	end := t.expression(from, x)
	return t.done + t.rest, end
}

// A translation goes through a text and its parsed form together, so that all but the names stays as it is written.
type translation struct {
	*drafter
	done, rest string
}

func (t *translation) replace(old, with string) {
	before, after, _ := strings.Cut(t.rest, old)
	t.done, t.rest = t.done+before+with, after
}

func (t *translation) expression(known *metadata.Element, x fieldpath.Expression) *metadata.Element {
	for _, argument := range x.Arguments {
		t.expression(known, argument)
	}
	if x.Path.FromRoot {
		known = t.standard.Mapping.Root
	}
	for _, step := range x.Path.Steps {
		known = t.step(known, step.Name)
		for _, c := range step.Conditions {
			t.expression(known, c.Subject)
			for _, value := range c.Values {
				t.replace(value, value)
			}
			if c.Other != nil {
				t.expression(known, fieldpath.Expression{Path: *c.Other})
			}
		}
	}
	return known
}

func (t *translation) step(known *metadata.Element, name string) *metadata.Element {
	derived := slices.IndexFunc(known.Table.Columns, func(c *metadata.Column) bool { return c.Element == nil && c.Name == name })
	switch {
	case name == "..":
		known = known.Parent
	case derived >= 0:
		t.replace(name, t.derive(t.need(known), known.Table.Columns[derived]))
	case name != ".":
		known = t.standard.Mapping.Find(pathBelow(known.Path, name))
		t.replace(name, cmp.Or(t.need(known).entry, new(metadata.ElementSpec)).Name)
	}
	return known
}

// derive gives a derived column of the standard to the row that has its source, and returns the path from an element to it.
func (d *drafter) derive(from *element, column *metadata.Column) string {
	sources := slice.Map(column.Parts, func(part metadata.Part) *element { return d.need(part.Source) })
	if !d.hasEntries {
		return ""
	}
	row := sources[len(sources)-1].row()
	var parts []string
	for i, part := range column.Parts {
		// Only a document that breaks the standard puts them in different rows.
		if source := sources[i]; source.row() == row {
			parts = append(parts, cmp.Or(source.pathFrom(row), ".")+" | "+part.Format.String())
			if source.texts.any(func(text string) bool { return !accepts(part.Format, text) }) {
				source.entry.Invalid = metadata.Keep
			}
		}
	}
	i := slices.IndexFunc(row.entry.Derive, func(old metadata.DeriveSpec) bool { return slices.Equal(old.Parts, parts) })
	if i < 0 {
		i, row.entry.Derive = len(row.entry.Derive), append(row.entry.Derive, metadata.DeriveSpec{Name: column.Name, Parts: parts})
		if row.mapped != nil {
			row.because("a view needs the derived column " + column.Name)
		}
	}
	return pathBelow(row.pathFrom(from), row.entry.Derive[i].Name)
}

// pathFrom returns the path of e's entry below that of an ancestor. It is empty for any other element.
func (e *element) pathFrom(ancestor *element) string {
	if below, isBelow := strings.CutPrefix("/"+e.entryPath(), strings.TrimSuffix("/"+ancestor.entryPath(), "/")+"/"); isBelow {
		return below
	}
	return ""
}

// addDerived is called once all elements have entries. It adds the standard's derived columns, and takes the names of its views.
func (d *drafter) addDerived(relations nameSet) {
	d.hasEntries = true
	for view := range d.translated().Views {
		relations[view] = true
	}
}
