package formatter

import (
	"strings"

	"example.com/idocdb/internal/slice"
)

// A Call is one step of a format as it is written, for programs that change formats.
type Call struct {
	Name      string // of a step, or of a named formatter
	Arguments []Argument
	Or        bool // it follows "or", and not "|"

	offset int
}

// An Argument is one argument of a [Call].
type Argument struct {
	Name  string // empty if it is given by position
	Value string // as it is written: a number, or a string with its quotes
}

// String returns the call in the format language.
func (c Call) String() string {
	if len(c.Arguments) == 0 {
		return c.Name
	}
	arguments := slice.Map(c.Arguments, func(a Argument) string { return strings.TrimPrefix(a.Name+"="+a.Value, "=") })
	return c.Name + "(" + strings.Join(arguments, ", ") + ")"
}

// Join returns the format that has these steps. It is the reverse of [ParseCalls].
func Join(calls []Call) string {
	var format strings.Builder
	for i, c := range calls {
		if c.Or {
			format.WriteString(" or ")
		} else if i > 0 {
			format.WriteString(" | ")
		}
		format.WriteString(c.String())
	}
	return format.String()
}
