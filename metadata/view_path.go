package metadata

import (
	"cmp"
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
)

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
