package metadata

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
)

// View is a flat view, by paths or by a qualifier. The latter has a row for each parent row,
// with the columns of the child row that has each of the wanted values.
type View struct {
	Name    string
	Table   *Table // that it has a row for each row of
	Rows    []Stop // whose tests choose among those
	Columns []ViewColumn
	Fields  []*Column // all that its paths read

	Qualifier *Column // nil for a view by paths
	Negative  *Route  // may be nil, as may Prefer
	// Rows of different parents that agree in the columns Same count once. One in which Prefer finds something stays.
	Same   []string
	Prefer *Route
	// Of the documents that agree in Latest, only the last in this Order counts.
	Latest, Order []*Expression
}

// ViewColumn is a column of a View, such as ag_name1.
type ViewColumn struct {
	Name       string
	Expression *Expression
	// With a qualifier, it shows the column Source of the row that has this Value, as PostgreSQL prints it.
	Value  string
	Source *Column
}

func (b *builder) addViews(top entry) {
	for _, origin := range top.field("views").value.entries() {
		view := &View{Name: origin.key.Value, Same: b.spec.Views[origin.key.Value].Same}
		b.reserveRelation(view.Name, origin.key)
		b.resolve(view, origin)
		for i, name := range view.Same {
			if !view.hasColumn(name) {
				b.fail(origin.field("same").value.list()[i], "the view has no column %s; name its own columns", name)
			}
		}
		if view.Prefer != nil && view.Same == nil {
			b.fail(origin.field("prefer").key, "prefer needs same:, the columns in which rows agree")
		}
		b.mapping.Views = append(b.mapping.Views, view)
	}
}

// resolve gives a view its rows and columns.
func (b *builder) resolve(view *View, origin entry) {
	r, row := &resolver{builder: b, view: view}, b.mapping.Root
	route := func(key string) (*Route, *Element) {
		text, isSet := origin.value.find(key)
		if !isSet {
			return nil, nil
		}
		r.at = text.value
		path, err := fieldpath.Parse(r.at.Value)
		r.require(err == nil, "%v", err)
		return r.route(row, path, true)
	}
	if rows, end := route("rows"); rows != nil {
		r.require(end.Repeats, "%s has no rows of its own; give it a table:", end.Name)
		view.Rows, row = rows.Stops, end
	}
	view.Table = row.Table
	view.Negative, _ = route("negative")
	view.Prefer, _ = route("prefer")
	expression := func(in node) *Expression {
		r.at = in
		written, err := fieldpath.ParseExpression(in.Value)
		r.require(err == nil, "%v", err)
		return r.expression(row, written, false)
	}
	if latest, isSet := origin.value.find("latest"); isSet {
		view.Latest = slice.Map(latest.value.list(), expression)
	}
	if order, isSet := origin.value.find("order"); isSet {
		view.Order = slice.Map(order.value.list(), expression)
	}
	if len(view.Latest) > 0 && view.Same != nil || len(view.Latest) == 0 && len(view.Order) > 0 {
		b.fail(origin.key, "order goes with latest:, and latest does not go with same:; remove one")
	}
	for _, column := range origin.field("columns").value.entries() {
		b.addViewColumn(view, ViewColumn{Name: column.key.Value, Expression: expression(column.value)}, column.key)
	}
	if len(view.Columns) == 0 {
		b.fail(origin.key, "a view needs columns:, each with a name and a path")
	}
}

func (v *View) hasColumn(name string) bool {
	return slices.ContainsFunc(v.Columns, func(c ViewColumn) bool { return c.Name == name })
}

func (b *builder) addViewColumn(v *View, c ViewColumn, at node) {
	switch err := sqlname.Check(c.Name); {
	case err != nil:
		b.fail(at, "in view %s, %v; choose another name for the column", v.Name, err)
	case v.hasColumn(c.Name):
		b.fail(at, "view %s already has a column %s; remove this value or rename the column", v.Name, c.Name)
	case len(v.Columns) == maxColumns:
		b.fail(at, "view %s has more than %d columns; list fewer values or columns", v.Name, maxColumns)
	default:
		v.Columns = append(v.Columns, c)
	}
}

// addView gives e's table the view that its qualifier asks for, if any.
func (b *builder) addView(e *Element) {
	spec, origin := e.spec, b.origins[e.spec]
	switch {
	case spec.Qualifier == "" && len(spec.Values) == 0:
		return
	case spec.Qualifier == "":
		b.fail(origin.field("values").key, "values needs qualifier:, the field that holds them")
	case len(spec.Values) == 0:
		b.fail(origin.field("qualifier").key, "qualifier needs the values wanted, as in values: [AG, WE]")
	}
	at := origin.field("qualifier").value
	qualifier := b.findFieldInRow(e, spec.Qualifier, at)
	view := &View{Name: sqlname.View(e.Table.Name, qualifier.Column.Name), Table: e.Table.Parent, Qualifier: qualifier.Column}
	b.reserveRelation(view.Name, at)
	for _, value := range origin.field("values").value.list() {
		b.addValue(view, value, e.Table)
	}
	for _, field := range b.mapping.Elements[e.ID:] {
		field.IsSingle = field.IsSingle || field.Table == e.Table
	}
	e.Table.View, b.mapping.Views = view, append(b.mapping.Views, view)
}

// addValue adds the columns for one value of the qualifier.
func (b *builder) addValue(v *View, text node, table *Table) {
	value, err := v.Qualifier.Format.Parse(text.Value)
	switch {
	case err != nil:
		b.fail(text, "the qualifier's format cannot read %q: %v", text.Value, err)
	case slices.ContainsFunc(table.Element.Variants, func(other *Element) bool { return other.QualifierValue == text.Value && other.Table != table }):
		b.fail(text, "the elements with %q have an entry of their own, and are not in this table; remove the value", text.Value)
	case !value.Valid:
		b.fail(text, "the qualifier's format reads %q as NULL, which selects no row; remove it", text.Value)
	case slices.ContainsFunc(v.Columns, func(c ViewColumn) bool { return c.Value == value.Text }):
		b.fail(text, "the value %q is already listed; remove one of them", text.Value)
	}
	field := func(c *Column, stops ...Stop) *Expression { return &Expression{Type: c.Type, Route: &Route{stops, c}} }
	rows := Stop{table, []Test{{Subject: field(v.Qualifier), Values: []string{strings.TrimSpace(value.Text)}}}}
	for _, source := range table.Columns {
		if source != v.Qualifier && b.err == nil {
			b.addViewColumn(v, ViewColumn{sqlname.ViewPrefix(text.Value) + source.Name, field(source, rows), value.Text, source}, text)
		}
	}
}
