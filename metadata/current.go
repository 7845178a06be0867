package metadata

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
)

// Current is the view of a table that gives the present state of each object, out of all the documents that have changed it.
type Current struct {
	Name string // such as e1maram_current
	// HasIdentity is false for a table whose rows replace each other as a whole, for each parent.
	HasIdentity bool
	Identity    []IdentityPart // it is empty if there is one row for each parent
	// Columns are the identities of the ancestors, outermost first, and then the table's own columns.
	Columns []CurrentColumn
}

// An IdentityPart is the first of its columns that is filled. In a view it takes the place of the first of them.
type IdentityPart []*Column

// CurrentColumn is a column of a [Current] view.
type CurrentColumn struct {
	Name     string
	Source   *Column
	Identity IdentityPart // nil unless it is part of an identity
}

// IdentityColumns returns those that together say which object a row is, or belongs to.
func (v *Current) IdentityColumns() []CurrentColumn {
	return slice.Filter(v.Columns, func(c CurrentColumn) bool { return c.Identity != nil })
}

// alternative joins the fields of an IdentityPart, as in MATNR or MATNR_LONG.
const alternative = " or "

// Lineage returns the tables from "document" down to t.
func (t *Table) Lineage() []*Table {
	if t.Parent == nil {
		return []*Table{t}
	}
	return append(t.Parent.Lineage(), t)
}

// HasIdentity reports whether the mapping says which rows of different documents are the same object.
func (t *Table) HasIdentity() bool { return t.Current != nil && t.Current.HasIdentity }

// addCurrent gives a view to each table that has an identity, or lies below one.
func (b *builder) addCurrent(top entry) {
	m := b.mapping
	for _, t := range m.Tables {
		if t.Element.spec.Identity != nil || t.Parent != nil && t.Parent.Current != nil {
			b.addCurrentView(t)
		}
	}
	settings := top.field("current")
	if top.value.has("current") && !slices.ContainsFunc(m.Tables, (*Table).HasIdentity) {
		b.fail(settings.key, "current needs a table with identity:, the fields that say which object a row is")
	}
	for i, path := range b.spec.Current.Order {
		field := b.findFieldInRow(m.Root, path, settings.field("order").value.list()[i])
		m.Order = append(m.Order, field.Column)
	}
	b.addFunction(settings.field("function").value)
}

func (b *builder) addFunction(at node) {
	name, isUsed := b.spec.Current.Function, false
	for _, t := range b.mapping.Tables {
		if field := t.Element.Find(name); field != nil && field.Column != nil && field.Table == t {
			t.Function, isUsed = field.Column, true
		}
	}
	if name != "" && !isUsed {
		b.fail(at, "no table has a field %q; give the name that the field has in each segment, such as MSGFN", name)
	}
}

func (b *builder) addCurrentView(t *Table) {
	spec := t.Element.spec
	origin := b.origins[spec].field("identity")
	view := &Current{Name: sqlname.Current(t.Name), HasIdentity: spec.Identity != nil}
	if parent := t.Parent; view.HasIdentity && parent != nil && parent.Current != nil && !parent.HasIdentity() {
		b.fail(origin.key, "the rows of %s are replaced as a whole, with all below them; give that table an identity too, or remove this one", parent.Name)
	}
	b.reserveRelation(view.Name, origin.key)
	for i, text := range spec.Identity {
		b.addIdentity(view, t.Element, text, origin.value.list()[i])
	}
	if t.Parent != nil && t.Parent.Current != nil {
		view.Columns = t.Parent.Current.IdentityColumns()
	}
	for _, c := range t.Columns {
		b.addCurrentColumn(view, c)
	}
	t.Current, t.NoData = view, view.HasIdentity && b.mapping.IDoc != ""
}

func (b *builder) addIdentity(v *Current, row *Element, text string, at node) {
	var part IdentityPart
	paths, isCode := strings.CutPrefix(text, "code(")
	if isCode {
		if paths, isCode = strings.CutSuffix(paths, ")"); !isCode {
			b.fail(at, "code( must end with the last field, as in code(MATNR or MATNR_LONG)")
		}
	}
	for path := range strings.SplitSeq(paths, alternative) {
		field := b.findFieldInRow(row, strings.TrimSpace(path), at)
		switch {
		case slices.Contains(slices.Concat(append(v.Identity, part)...), field.Column):
			b.fail(at, "%s is already in the identity; remove one of them", path)
		case len(part) > 0 && part[0].Type != field.Column.Type:
			b.fail(at, "%s is %s and %s is %s; give them formats of one type", part[0].Element.Name, part[0].Type, field.Name, field.Column.Type)
		}
		field.Column.IsCode = isCode
		part = append(part, field.Column)
	}
	v.Identity = append(v.Identity, part)
}

// addCurrentColumn puts the table's name before that of a column which repeats an ancestor's identity, as the segments of a vendor repeat LIFNR.
func (b *builder) addCurrentColumn(v *Current, source *Column) {
	t := source.Table
	column := CurrentColumn{Name: source.Name, Source: source}
	column.Identity = slice.Find(v.Identity, func(part IdentityPart) bool { return part[0] == source })
	isTaken := func(c CurrentColumn) bool { return c.Name == column.Name }
	if slices.ContainsFunc(v.Columns, isTaken) {
		column.Name = t.Name + "_" + source.Name
	}
	switch at := b.columns[t.Name+"."+source.Name]; {
	case sqlname.Check(column.Name) != nil || slices.ContainsFunc(v.Columns, isTaken):
		b.fail(at, "view %s already has a column %s; choose another name with column:", v.Name, source.Name)
	case len(v.Columns) == maxColumns:
		b.fail(at, "view %s has more than %d columns; give a group of its fields a table: of their own", v.Name, maxColumns)
	}
	v.Columns = append(v.Columns, column)
}
