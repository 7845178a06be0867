package metadata

import (
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/slice"
)

// A key such as E1EDKA1[PARVW=WE] takes only the occurrences whose qualifier has that value.
// The entries of one name are its variants. The rules in match.go find a name, and [Element.Choose] then finds the variant.

// cutQualifier splits a key of the form NAME[FIELD=VALUE]. Any other key is all name.
func cutQualifier(key string) (name, field, value string) {
	name, condition, _ := strings.Cut(key, "[")
	condition, isClosed := strings.CutSuffix(condition, "]")
	field, value, _ = strings.Cut(condition, "=")
	if !isClosed || field == "" || value == "" || value != strings.TrimSpace(value) || strings.ContainsAny(condition, `/|,[]"'`) {
		return key, "", ""
	}
	return name, field, value
}

// impliedQualifier returns the child that the key of e implies, or nil.
func (e *ElementSpec) impliedQualifier() *ElementSpec {
	if _, field, value := cutQualifier(e.Name); field != "" {
		return &ElementSpec{Name: field, Fixed: formatter.Of(value)}
	}
	return nil
}

// completeQualifier gives e the entry of its qualifier. That is fixed, unless it asks for a column.
func (e *ElementSpec) completeQualifier(written entry) {
	implied := e.impliedQualifier()
	if implied == nil {
		return
	}
	own := written.field(elementsKey).field(implied.Name).value
	if i := e.Index(implied.Name); i < 0 {
		e.Children = slices.Insert(e.Children, 0, implied)
	} else if own.isMap() && !own.has(formatKey) && !own.has("column") && !own.has("fixed") {
		e.Children[i].Format, e.Children[i].Fixed = "", implied.Fixed
	}
}

// addQualifier finds the child that the key of e names, if any.
func (b *builder) addQualifier(e *Element) {
	_, field, value := cutQualifier(e.Name)
	if field == "" || b.err != nil {
		return
	}
	e.Qualifier, e.QualifierValue = e.Find(field), value
	if q := e.Qualifier; q.Repeats || q.Column == nil && q.Fixed.Text != value {
		b.fail(q.Position, "%s is the qualifier of %s, so it has no table, and is fixed to %q or has a column", q.Name, e.Name, value)
	}
}

// addVariant lists e with the other entries of its name, after checking that an occurrence cannot be two of them.
func (b *builder) addVariant(e *Element) {
	_, field, value := cutQualifier(e.Name)
	first := e.Parent.sameAs(e)
	if first == e && field == "" {
		return
	}
	variants := first.Variants
	if variants == nil && first != e {
		variants = []*Element{first}
	}
	for _, other := range variants {
		switch {
		case other.QualifierValue == value && (field == "" || other.Qualifier.Name == field):
			b.fail(e.Position, "%s is the same name as %s on line %d; remove one of them", e.Name, other.Name, other.Position.Line)
		case field != "" && other.Qualifier != nil && other.Qualifier.Name != field:
			b.fail(e.Position, "an element could be both %s and %s; choose them by the same field", other.Name, e.Name)
		}
	}
	variants = append(variants, e)
	for _, v := range variants {
		v.Variants = variants
	}
}

// Choose returns the variant of e that an occurrence is, or nil. Takes reports whether a variant with a qualifier takes it.
// What none of those takes goes to the plain key.
func (e *Element) Choose(takes func(*Element) bool) (plain *Element) {
	for _, v := range e.Variants {
		if v.Qualifier == nil {
			plain = v
		} else if takes(v) {
			return v
		}
	}
	return plain
}

// missedVariant returns a variant whose occurrences would meet some conditions on the plain key e, or nil.
func (e *Element) missedVariant(conditions []fieldpath.Condition) *Element {
	return slice.Find(e.Variants, func(v *Element) bool {
		return e.Qualifier == nil && v != e && !slices.ContainsFunc(conditions, func(c fieldpath.Condition) bool {
			steps := c.Subject.Path.Steps
			return c.Values != nil && len(steps) == 1 && steps[0].Name == v.Qualifier.Name && !c.Holds([]string{v.QualifierValue})
		})
	})
}
