package formatter

import (
	"errors"
	"fmt"
	"slices"

	"example.com/idocdb/internal/slice"
)

// A Step declares a word of the format language. Exactly one of Typed and Text
// is set. Compile calls it with arguments that already fit Params, so it need
// only check what Params cannot say.
type Step struct {
	Name string
	// Params are in the order of positional arguments.
	Params []Param
	// Typed makes a typed step.
	Typed func(Args) (Formatter, error)
	// Text makes a text step.
	Text func(Args) (Cutter, error)
	// Nullable gives a typed step the last parameter "null": the text that is
	// written for NULL, and read as NULL.
	Nullable bool
	// DeriveOnly marks a step whose result must not replace a field's text.
	DeriveOnly bool

	afterNull []Param // so that null keeps its position in formats that are stored
}

// params returns the declared parameters and the implied one.
func (s Step) params() []param {
	if s.Nullable {
		s.Params = slices.Concat(s.Params, []Param{nullParam}, s.afterNull)
	}
	return slice.Map(s.Params, Param.describe)
}

// signature returns the step as help shows it: date(layout="YYYYMMDD", [null]).
func (s Step) signature() string {
	c := Call{Name: s.Name}
	for _, p := range s.params() {
		switch p.need {
		case Defaulted:
			c.Arguments = append(c.Arguments, Argument{p.name, p.fallback})
		case Required:
			c.Arguments = append(c.Arguments, Argument{Value: p.name})
		case Optional:
			c.Arguments = append(c.Arguments, Argument{Value: "[" + p.name + "]"})
		}
	}
	return c.String()
}

// validate reports what would keep the step from being called, or its
// canonical form from being compiled again.
func (s Step) validate() error {
	switch {
	case !isName(s.Name):
		return errors.New("its name must be letters, digits and _, and not start with a digit")
	case (s.Typed == nil) == (s.Text == nil):
		return errors.New("set exactly one of Typed and Text")
	case s.Nullable && s.Typed == nil:
		return errors.New("only a typed step can be Nullable")
	}
	seen := map[string]bool{}
	for _, p := range s.params() {
		if !isName(p.name) || seen[p.name] {
			return fmt.Errorf("the parameter name %q is unusable or repeated", p.name)
		}
		seen[p.name] = true
		if _, err := p.canonical(p.fallback); err != nil && p.need == Defaulted {
			return fmt.Errorf("the default of %s %w", p.name, err)
		}
	}
	return nil
}
