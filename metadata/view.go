package metadata

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/phrase"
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
	expression := func(from *Element, in node) *Expression {
		r.at = in
		written, err := fieldpath.ParseExpression(in.Value)
		r.require(err == nil, "%v", err)
		return r.expression(from, written, false)
	}
	ofDocument := func(in node) *Expression { return expression(b.mapping.Root, in) }
	if latest, isSet := origin.value.find("latest"); isSet {
		view.Latest = slice.Map(latest.value.list(), ofDocument)
	}
	if order, isSet := origin.value.find("order"); isSet {
		view.Order = slice.Map(order.value.list(), ofDocument)
	}
	if len(view.Latest) > 0 && view.Same != nil || len(view.Latest) == 0 && len(view.Order) > 0 {
		b.fail(origin.key, "order goes with latest:, and latest does not go with same:; remove one")
	}
	for _, column := range origin.field("columns").value.entries() {
		b.addViewColumn(view, ViewColumn{Name: column.key.Value, Expression: expression(row, column.value)}, column.key)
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

// The functions of an [Expression]. The first three take all the values that their paths find.
const (
	Sum    = "sum"
	First  = "first"
	Join   = "join"
	Code   = "code"   // as text, without the zeros before a number
	Signed = "signed" // negated where the view's Negative holds
	Or     = "or"
)

// An Expression is the one value of a route, or a function of its arguments.
type Expression struct {
	Type      formatter.Type
	Route     *Route // nil for a function
	Function  string
	Arguments []*Expression
}

// A Route is a path whose elements have been found.
type Route struct {
	Stops  []Stop
	Column *Column // nil if it is only asked whether the path finds anything
}

// A Stop is one step of a route.
type Stop struct {
	Rows  *Table // if the step leads down to the rows of a table
	Tests []Test // all must hold
}

// A Test asks whether its subject has one of the Values, or that of Other. With neither, it asks whether the subject is negative.
type Test struct {
	Not     bool
	Subject *Expression
	Values  []string // as the column has them; "" is also NULL, or no row
	Other   *Expression
}

// A resolver finds what the paths of one view name. It returns no nil.
type resolver struct {
	*builder
	view *View
	at   node // the text that is being resolved
}

func (r *resolver) require(holds bool, format string, operands ...any) {
	if !holds {
		r.fail(r.at, format, operands...)
	}
}

// expression resolves one that gives one value or, in a function that takes all, any number.
func (r *resolver) expression(from *Element, written fieldpath.Expression, takesAll bool) *Expression {
	if written.Function == "" {
		route, e := r.route(from, written.Path, takesAll)
		route.Column = cmp.Or(route.Column, e.Column)
		if r.require(route.Column != nil, "%s has no column; name a field that has a format", e.Name); r.err != nil {
			return &Expression{}
		}
		if !slices.Contains(r.view.Fields, route.Column) {
			r.view.Fields = append(r.view.Fields, route.Column)
		}
		return &Expression{Type: route.Column.Type, Route: route}
	}
	name := written.Function
	x := &Expression{Function: name}
	for _, argument := range written.Arguments {
		a := r.expression(from, argument, name == Sum || name == First || name == Join)
		r.require(a.Route != nil || name != Sum && name != First && name != Join, "%s takes a path; write %[1]s(A) or %[1]s(B)", name)
		r.require(a.Type.IsNumber() || name != Sum && name != Signed, "%s takes numbers, and this field is %s; give it a format such as decimal", name, a.Type)
		r.require(a.Type == formatter.Text || name != Join && (name != Code || a.Type.IsNumber()), "%s does not take a field that is %s", name, a.Type)
		if a.Type.IsNumber() && (name == Sum || x.Type.IsNumber() && x.Type != a.Type) {
			x.Type = formatter.Numeric
		} else {
			r.require(x.Type == "" || x.Type == a.Type, "one side of \"or\" is %s and the other %s; give them formats of one type", x.Type, a.Type)
			x.Type = a.Type
		}
		x.Arguments = append(x.Arguments, a)
	}
	r.require(slices.Contains([]string{Sum, First, Join, Code, Signed, Or}, name), "there is no function %s; use sum, first, join, code or signed", name)
	r.require(len(x.Arguments) == 1 || name == Sum || name == Or, "%s takes one argument", name)
	r.require(name != Signed || r.view.Negative != nil, "signed needs the view's negative:, which says where the sign changes")
	if name == Code {
		x.Type = formatter.Text
	}
	return x
}

// route also returns the element that the path ends at. The route has a column only if that is a derived one.
func (r *resolver) route(e *Element, path fieldpath.Path, takesAll bool) (*Route, *Element) {
	route, hasDescended := &Route{}, false
	if path.FromRoot {
		e = r.mapping.Root
	}
	for _, step := range path.Steps {
		var stop Stop
		child, conditions := fieldpath.Follow(step, e.Find)
		switch derived := e.Table.derived(step.Name); {
		case step.Name == ownText:
		case step.Name == "..":
			r.require(e.Parent != nil && !hasDescended, "\"..\" stands only at the start of a path, and stays within the document")
			e = cmp.Or(e.Parent, e)
		case child != nil && route.Column == nil:
			if missed := child.missedVariant(conditions); missed != nil {
				r.require(false, "%s lacks the elements of %s; name that, or exclude them with [not(%s=%s)]", child.Name, missed.Name, missed.Qualifier.Name, missed.QualifierValue)
			}
			child.IsSingle = child.IsSingle || !takesAll
			if e, hasDescended = child, true; child.Repeats {
				stop.Rows = child.Table
			}
		case derived != nil && route.Column == nil:
			route.Column = derived
		default:
			names := slice.Map(e.Children, func(child *Element) string { return child.Name })
			guess := cmp.Or(suggestField(e, step.Name), phrase.Nearest(step.Name, names))
			r.fail(r.at, "%s has no %s; %s", e.Name, step.Name, didYouMean(guess, "add it under elements:, or start the path with / or ../"))
		}
		stop.Tests = slice.Map(conditions, func(c fieldpath.Condition) Test { return r.test(e, c) })
		route.Stops = append(route.Stops, stop)
	}
	return route, e
}

func (r *resolver) test(e *Element, c fieldpath.Condition) Test {
	t := Test{Not: c.Not, Subject: r.expression(e, c.Subject, false)}
	if c.Other != nil {
		t.Other = r.expression(e, fieldpath.Expression{Function: First, Arguments: []fieldpath.Expression{{Path: *c.Other}}}, false)
		r.require(t.Other.Type == t.Subject.Type, "one side of \"=\" is %s and the other %s; give them formats of one type", t.Subject.Type, t.Other.Type)
	}
	r.require(c.Values != nil || c.Other != nil || t.Subject.Type.IsNumber(), "only a number can be below 0")
	for i := 0; i < len(c.Values) && r.err == nil; i++ {
		column := t.Subject.Route.Column
		format := column.Format
		if len(column.Parts) == 1 {
			format = column.Parts[0].Format
		} else if format == nil { // several parts give a text
			format = r.compile(defaultFormat, r.at, 0)
		}
		value, err := format.Typed().Parse(c.Values[i])
		r.require(err == nil, "the format of %s cannot read %q: %v", column.Name, c.Values[i], err)
		t.Values = append(t.Values, value.Text)
	}
	return t
}
