package formatter

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
)

// A Chain is a compiled format: text steps, then one typed step or several with "or". It is a
// [Formatter], though the laws hold only for the text that its text steps
// leave. Any number of goroutines may use it.
type Chain struct {
	cutters    []Cutter
	typed      Formatter
	canonical  []string // one for each cutter, then one for typed
	deriveOnly bool
	missing    string
}

// A Stage is the result of one step of a [Chain].
type Stage struct {
	Step  string // in canonical form
	Value Value
}

// Type returns the type of the column.
func (c *Chain) Type() Type { return c.typed.Type() }

// Parse applies the text steps, then the typed step.
func (c *Chain) Parse(text string) (Value, error) {
	cut := c.Cut(text)
	if !cut.Valid {
		return Value{}, nil
	}
	return c.typed.Parse(cut.Text)
}

// Format writes a value with the typed step. Text steps cannot be reversed.
func (c *Chain) Format(value Value) (text string, present bool, err error) {
	return c.typed.Format(value)
}

// Cut applies the text steps alone.
func (c *Chain) Cut(text string) Value {
	for _, cutter := range c.cutters {
		cut := cutter.Cut(text)
		if !cut.Valid {
			return Value{}
		}
		text = cut.Text
	}
	return Of(text)
}

// Cuts reports whether the chain has a text step.
func (c *Chain) Cuts() bool { return len(c.cutters) > 0 }

// After returns the chain without the text steps that it starts with in common
// with another. It reads text that the other has cut, and does not cut it twice.
func (c *Chain) After(other *Chain) *Chain {
	n := 0
	for n < min(len(c.cutters), len(other.cutters)) && c.canonical[n] == other.canonical[n] {
		n++
	}
	return &Chain{c.cutters[n:], c.typed, c.canonical[n:], c.deriveOnly, c.missing}
}

// Typed returns the typed step, or all that "or" joins as one.
func (c *Chain) Typed() Formatter { return c.typed }

// Verbatim reports whether the typed step is plain text. The chain may still cut.
func (c *Chain) Verbatim() bool {
	_, ok := c.typed.(verbatim)
	return ok
}

// DeriveOnly reports whether the chain has a step, such as identifier, that a
// mapping may use only for a derived column.
func (c *Chain) DeriveOnly() bool { return c.deriveOnly }

// String returns the canonical format: names expanded, the typed step stated,
// and every argument named, with defaults filled in. Formats that differ only in
// how they are written give the same string, and compiling it gives the same chain.
func (c *Chain) String() string { return strings.Join(c.canonical, " | ") }

// Trace is Parse with the result after each step. It stops after a step that
// gives NULL. Of steps with "or", it shows the one that read the text. With an error, it returns the stages before the step that failed.
func (c *Chain) Trace(text string) ([]Stage, error) {
	var stages []Stage
	for i, cutter := range c.cutters {
		cut := cutter.Cut(text)
		stages = append(stages, Stage{c.canonical[i], cut})
		if !cut.Valid {
			return stages, nil
		}
		text = cut.Text
	}
	value, err := c.typed.Parse(text)
	if err != nil {
		return stages, err
	}
	step := c.canonical[len(c.cutters)]
	if a, ok := c.typed.(*alternatives); ok {
		_, by, _ := a.read(text)
		step = a.names[by]
	}
	return append(stages, Stage{step, value}), nil
}

// Every name expands to at least one step, so these limits bound the work
// of compiling, even where each name doubles the one before.
const (
	maxTextSteps  = 32
	maxTypedSteps = 32
	maxNesting    = 32
)

// Compile turns a format into a Chain. The empty format is "text".
//
// named holds a mapping's own formatters. They may use each other, and they
// hide the predefined names. Errors are of type [*Error].
func (r *Registry) Compile(format string, named map[string]string) (*Chain, error) {
	c := compiler{registry: r, named: named, chain: &Chain{}, typed: &alternatives{}}
	if err := c.addFormat(format, false); err != nil {
		return nil, err
	}
	if len(c.typed.steps) == 0 {
		_ = c.typed.add(verbatim{}, "text") // the first step always fits
	}
	switch c.chain.typed = c.typed; {
	case c.typed.typ == "":
		return nil, &Error{Message: `null gives the column no type; put a typed step beside it, as in decimal or null("n/a")`}
	case c.typed.typ == unknownType:
		c.chain.typed = standIn{}
	case len(c.typed.steps) == 1:
		c.chain.typed = c.typed.steps[0]
	}
	c.chain.canonical = append(c.chain.canonical, strings.Join(c.typed.names, " or "))
	return c.chain, nil
}

// A compiler appends steps to a chain.
type compiler struct {
	registry  *Registry
	named     map[string]string
	expanding []string // the names being expanded, outermost first
	chain     *Chain
	typed     *alternatives
}

// addFormat adds the steps of a format, which may itself follow "or".
func (c *compiler) addFormat(format string, followsOr bool) error {
	calls, err := ParseCalls(format)
	if err != nil {
		return err
	}
	for i, use := range calls {
		use.Or = use.Or || i == 0 && followsOr
		if err := c.addCall(use, i == len(calls)-1 || calls[i+1].Or); err != nil {
			return &Error{use.offset, err.Error()}
		}
	}
	return nil
}

// addCall adds a step, or those that a name stands for. Only a stand-in needs to know whether it is where typed steps are.
func (c *compiler) addCall(use Call, isAtEnd bool) error {
	step, isStep := c.registry.step(use.Name)
	format, isNamed := c.named[use.Name]
	if !isNamed {
		format, isNamed = c.registry.predefined[use.Name]
	}
	switch {
	case isStep && isNamed:
		return fmt.Errorf("the formatter %s has the name of a step; rename it", use.Name)
	case isStep:
		return c.addStep(step, use)
	case c.registry.standIns && c.named[use.Name] == "":
		return c.addStandIn(use.Name, isAtEnd)
	case isNamed:
		return c.expand(format, use)
	}
	return c.unknown(use)
}

func (c *compiler) expand(format string, use Call) error {
	switch {
	case len(use.Arguments) > 0:
		return fmt.Errorf("%s takes no arguments; it stands for %s", use.Name, format)
	case trimBlanks(format) == "":
		return fmt.Errorf("the formatter %s is empty; give it a step, such as text", use.Name)
	case slices.Contains(c.expanding, use.Name):
		return fmt.Errorf("%s refers to itself", use.Name)
	case len(c.expanding) == maxNesting:
		return fmt.Errorf("names are nested more than %d deep", maxNesting)
	}
	inner := *c
	inner.expanding = append(slices.Clip(c.expanding), use.Name)
	if err := inner.addFormat(format, use.Or); err != nil {
		return fmt.Errorf("in %s: %w", use.Name, err)
	}
	return nil
}

func (c *compiler) addStep(step Step, use Call) error {
	switch typed := len(c.typed.steps); {
	case use.Or && (typed == 0 || step.Text != nil):
		return errors.New(`"or" joins typed steps; put text steps first, where they apply to all of them`)
	case typed > 0 && !use.Or:
		return fmt.Errorf(`%s follows a typed step; put text steps first, and join typed steps with "or"`, step.Name)
	case step.Text != nil && len(c.chain.cutters) == maxTextSteps:
		return fmt.Errorf("a format may have at most %d text steps", maxTextSteps)
	case typed == maxTypedSteps:
		return fmt.Errorf("a format may have at most %d typed steps", maxTypedSteps)
	}
	args, canonical, err := bind(step, use.Arguments)
	if err == nil {
		err = c.add(step, args, canonical)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", step.Name, err)
	}
	return nil
}

// add makes a step from its arguments and appends it.
func (c *compiler) add(step Step, args Args, canonical string) error {
	c.chain.deriveOnly = c.chain.deriveOnly || step.DeriveOnly
	if step.Text != nil {
		cutter, err := step.Text(args)
		c.chain.cutters, c.chain.canonical = append(c.chain.cutters, cutter), append(c.chain.canonical, canonical)
		return err
	}
	typed, err := step.Typed(args)
	if err == nil && step.Nullable {
		typed, err = withNull(typed, args)
	}
	if err != nil {
		return err
	}
	return c.typed.add(typed, canonical)
}

func (c *compiler) unknown(use Call) error {
	steps := slice.Map(c.registry.steps, func(s Step) string { return s.Name })
	known := slices.Concat(slices.Sorted(maps.Keys(c.named)), steps, slices.Sorted(maps.Keys(c.registry.predefined)))
	if guess := phrase.Nearest(use.Name, known); guess != "" {
		return fmt.Errorf("unknown step %s; did you mean %s?", use.Name, guess)
	}
	return fmt.Errorf("unknown step %s; define it under formatters, or use one of %s", use.Name, strings.Join(steps, ", "))
}
