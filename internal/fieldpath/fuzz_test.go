package fieldpath_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/slice"
)

// saysWhere matches the errors that quote the text at fault, or say that it ends.
var saysWhere = regexp.MustCompile(`(?s) at ".+"$|but the text ends$|^".+" is no value`)

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		`/a:B[ C/@d = x y, "1,]" ,][not(.='')]/E= a=b `, "A or /B or sum(C, ../order)", "or or or", "A[not(sum(B) or C<0)][D=/E[F=1]]",
		"A[B=1,2]/C, D[not(E=)]", "A[B=1 or B=2]", "A[B<0]", "A[B='x]", strings.Repeat("A[B=/", 30) + "C" + strings.Repeat("]", 30), "or(A)",
		strings.Repeat("f(", 30),
		strings.Repeat("A[", 19) + "B" + strings.Repeat("=1]", 19),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		expression, errExpression := fieldpath.ParseExpression(text)
		path, errPath := fieldpath.Parse(text)
		simple, errSimple := fieldpath.ParseSimple(text)
		list, errList := fieldpath.ParseList(text)
		target, value, errCut := fieldpath.CutAssignment(text)
		for _, err := range []error{errExpression, errPath, errSimple, errList, errCut} {
			if err != nil && !saysWhere.MatchString(err.Error()) {
				t.Fatalf("%q: the error does not say where: %v", text, err)
			}
		}
		if errSimple == nil && (errPath != nil || errList != nil || !reflect.DeepEqual(simple, path) || !reflect.DeepEqual(list, []fieldpath.Path{path})) {
			t.Fatalf("%q is a simple path, but not the same as a path or a list: %v, %v", text, errPath, errList)
		}
		if errPath == nil && (errExpression != nil || !reflect.DeepEqual(expression, fieldpath.Expression{Path: path})) {
			t.Fatalf("%q is a path, but not the same as an expression: %v", text, errExpression)
		}
		if errCut == nil {
			if _, err := fieldpath.ParseSimple(target); err != nil || !strings.HasSuffix(text, "="+value) {
				t.Fatalf("%q is cut into %q and %q: %v", text, target, value, err)
			}
		}
		if errExpression == nil {
			var p printer
			printed := p.expression(expression)
			if again, err := fieldpath.ParseExpression(printed); err != nil || !reflect.DeepEqual(again, expression) || p.deepest > 20 {
				t.Fatalf("%q is %d deep, and prints as %q, which gives %+v, %v", text, p.deepest, printed, again, err)
			}
		}
	})
}

// A printer writes what the parser has read, and counts the brackets within each other.
type printer struct{ depth, deepest int }

func (p *printer) within(write func() string) string {
	p.depth++
	defer func() { p.depth-- }()
	p.deepest = max(p.deepest, p.depth)
	return write()
}

func (p *printer) expression(e fieldpath.Expression) string {
	switch e.Function {
	case "":
		return p.path(e.Path)
	case fieldpath.Or:
		return strings.Join(slice.Map(e.Arguments, p.expression), " or ")
	}
	return p.within(func() string {
		return e.Function + "(" + strings.Join(slice.Map(e.Arguments, p.expression), ", ") + ")"
	})
}

func (p *printer) path(path fieldpath.Path) string {
	text := strings.Join(slice.Map(path.Steps, func(s fieldpath.Step) string {
		return s.Name + strings.Join(slice.Map(s.Conditions, p.condition), "")
	}), "/")
	if path.FromRoot {
		return "/" + text
	}
	return text
}

func (p *printer) condition(c fieldpath.Condition) string {
	return p.within(func() string {
		text := p.expression(c.Subject)
		switch {
		case c.Other != nil:
			text += "=" + p.path(*c.Other)
		case c.Values != nil:
			text += "=" + strings.Join(slice.Map(c.Values, quoted), ",")
		default:
			text += "<0"
		}
		if c.Not {
			return "[not(" + text + ")]"
		}
		return "[ " + text + "]"
	})
}

// quoted leaves a value with both kinds of quotes bare, which is the only way to write it.
func quoted(value string) string {
	for _, quote := range []string{`"`, "'"} {
		if !strings.Contains(value, quote) {
			return quote + value + quote
		}
	}
	return value
}
