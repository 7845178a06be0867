package metadata

import (
	"slices"

	"example.com/idocdb/internal/slice"
)

// Change pairs the parts of two versions of a mapping. Elements are the same
// if they stand at the same path, and tables and columns if they hold the same
// element. So a new name for a table or a column is a renaming, unless it names one of an application.
type Change struct {
	Old, New *Mapping
	Elements Pairs[Element]
	Tables   Pairs[Table]
	Columns  Pairs[Column]
}

// Pairs relates parts of an old mapping to parts of a new one.
type Pairs[T any] struct{ old, new map[*T]*T }

// Old returns what a part of the new mapping was, or nil if it is added.
func (p Pairs[T]) Old(part *T) *T { return p.old[part] }

// New returns what a part of the old mapping becomes, or nil if it is removed.
func (p Pairs[T]) New(part *T) *T { return p.new[part] }

func (p *Pairs[T]) add(before, after *T) {
	if p.old == nil {
		p.old, p.new = map[*T]*T{}, map[*T]*T{}
	}
	p.old[after], p.new[before] = before, after
}

// Compare returns the change from one version of a mapping to another.
func Compare(before, after *Mapping) *Change {
	c := &Change{Old: before, New: after}
	c.pair(before.Root, after.Root)
	for _, field := range after.Enclosing {
		if old := slice.Find(before.Enclosing, func(e *Element) bool { return e.Path == field.Path }); old != nil {
			c.Elements.add(old, field)
		}
	}
	return c
}

func (c *Change) pair(before, after *Element) {
	c.Elements.add(before, after)
	if before.Repeats && after.Repeats && before.Table.Into == after.Table.Into {
		c.Tables.add(before.Table, after.Table)
		for _, column := range after.Table.Columns {
			if old := before.Table.derived(column.Name); old != nil && column.Element == nil {
				c.Columns.add(old, column)
			}
		}
	}
	if before.Column != nil && after.Column != nil && c.Tables.Old(after.Table) == before.Table &&
		(!after.Table.Into.IsSet() || before.Column.Name == after.Column.Name) {
		c.Columns.add(before.Column, after.Column)
	}
	for _, child := range after.Children {
		if old := c.findOldTwin(before, child); old != nil {
			c.pair(old, child)
		}
	}
}

// findOldTwin is findOld, except where a name in the document's namespace gets a prefix because its namesake in none is added.
func (c *Change) findOldTwin(oldParent, e *Element) *Element {
	own := Name{Local: e.Local, Namespace: c.Old.Namespace, Attribute: e.Attribute}
	old, now := oldParent.Closest(own), e.Parent.Closest(own)
	switch {
	case c.Old.Unqualified || e.Variants != nil || old == nil || now == nil || old.Prefix != "" || now.Namespace != own.Namespace:
	case e == now:
		return old
	case e.Prefix == "":
		return nil
	}
	return findOld(oldParent, e)
}

// findOld returns the old child that has e's key, or else the one that e takes the place of.
func findOld(oldParent, e *Element) *Element {
	if old := oldParent.Find(e.Name); old != nil {
		return old
	}
	if old := oldParent.Closest(e.name()); old != nil && old.Variants == nil && e.Variants == nil &&
		e.Parent.Find(old.Name) == nil && e.Parent.Closest(old.name()) == e {
		return old
	}
	return nil
}

// Keeps reports whether a column of the new mapping is computed as it was, so that its values stay.
func (c *Change) Keeps(column *Column) bool {
	old := c.Columns.Old(column)
	if old == nil || column.Element != nil {
		return old != nil && c.Old.meanings(old.Format) == c.New.meanings(column.Format) && sameText(old.Element, column.Element)
	}
	return slices.EqualFunc(old.Parts, column.Parts, func(a, b Part) bool {
		return c.Elements.New(a.Source) == b.Source && c.Old.meanings(a.Format) == c.New.meanings(b.Format) && sameText(a.Source, b.Source)
	})
}

// Reparents reports whether a table of the old mapping stays, and gets another parent table.
func (c *Change) Reparents(old *Table) bool {
	t := c.Tables.New(old)
	return t != nil && c.Tables.Old(t.Parent) != old.Parent
}

// sameText reports whether two versions of a field take the same text from a document.
func sameText(a, b *Element) bool {
	return a.Default == b.Default && a.Mixed == b.Mixed && (a.Mixed || a.HasElements() == b.HasElements())
}

// Reorders reports whether the children that an element of the new mapping had before now come in another order.
func (c *Change) Reorders(e *Element) bool {
	last := map[bool]int{} // attributes and elements have an order each
	for _, child := range e.Children {
		if old := c.Elements.Old(child); old != nil {
			if old.ID < last[old.Attribute] {
				return true
			}
			last[old.Attribute] = old.ID
		}
	}
	return false
}

// ChangesWidths reports whether flat IDocs counted characters and now count bytes, or the reverse.
func (c *Change) ChangesWidths() bool { return (c.Old.Widths == Bytes) != (c.New.Widths == Bytes) }

// Rekeys reports whether documents are identified by another key.
func (c *Change) Rekeys() bool {
	sameField := func(a, b *Element) bool { return c.Elements.New(a) == b && a.Mixed == b.Mixed }
	return !slices.EqualFunc(c.Old.KeyParts, c.New.KeyParts, func(a, b KeyPart) bool {
		sameFormat := a.Format == b.Format || a.Format != nil && b.Format != nil && a.Format.String() == b.Format.String()
		return sameFormat && slices.EqualFunc(a.Fields, b.Fields, sameField)
	})
}
