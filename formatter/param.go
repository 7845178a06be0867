package formatter

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/internal/slice"
)

// maxWidth bounds every argument that pads, so that a short format cannot ask for a huge text.
const maxWidth = 10_000

// A Param is a parameter of a [Step]: an [IntParam] or a [StringParam].
type Param interface{ describe() param }

// param is a parameter of any kind.
type param struct {
	name     string
	need     Need
	fallback literal // it also shows whether the parameter takes a string
	min, max int
	oneOf    []string
	// isList makes it take all the positional arguments of its step: one or more strings. Any other argument must be named.
	isList bool
}

func (p param) describe() param { return p }

func listOf(example string) param {
	return param{name: example + ", …", need: Required, fallback: literal{quoted: true}, isList: true}
}

// check says why a value does not fit, in words that follow the parameter's name.
func (p param) check(value literal) error {
	switch {
	case value.quoted && !p.fallback.quoted:
		return errors.New("must be a whole number, without quotes")
	case !value.quoted && p.fallback.quoted:
		return fmt.Errorf(`must be a string: write "%d"`, value.number)
	case (p.min != 0 || p.max != 0) && (value.number < p.min || value.number > p.max):
		return fmt.Errorf("must be from %d to %d", p.min, p.max)
	case !storable(value.text):
		return errors.New("must be UTF-8 without NUL")
	case len(p.oneOf) > 0 && !slices.Contains(p.oneOf, value.text):
		return fmt.Errorf("must be %s", strings.Join(slice.Map(p.oneOf, strconv.Quote), " or "))
	}
	return nil
}

// Need says what it means to leave an argument out.
type Need int

// The meanings of a missing argument.
const (
	Defaulted Need = iota // the parameter's Default is used
	Required              // it is an error
	Optional              // it stays unset, which [Args.Has] reports
)

// An IntParam takes a whole number.
type IntParam struct {
	Name    string
	Need    Need
	Default int
	// Min and Max are inclusive. If both are zero, any number fits.
	Min, Max int
}

func (p IntParam) describe() param {
	return param{name: p.Name, need: p.Need, fallback: literal{number: p.Default}, min: p.Min, max: p.Max}
}

// A StringParam takes a quoted string, which is always UTF-8 without NUL.
type StringParam struct {
	Name    string
	Need    Need
	Default string
	// OneOf, unless it is empty, lists the strings that fit.
	OneOf []string
}

func (p StringParam) describe() param {
	return param{name: p.Name, need: p.Need, fallback: literal{quoted: true, text: p.Default}, oneOf: p.OneOf}
}

// storable reports whether PostgreSQL accepts s as text.
func storable(s string) bool {
	return strings.IndexByte(s, 0) < 0 && utf8.ValidString(s)
}
