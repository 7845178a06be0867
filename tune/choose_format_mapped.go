package tune

import (
	"fmt"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
)

// split returns the text steps of a format, each with its " | ", and its typed steps. A name that
// stands for both is expanded.
func (f *formats) split(format string) (cuts, typed string) {
	steps := formatter.Split(format)
	last := steps[len(steps)-1]
	cuts = strings.TrimSuffix(strings.Join(steps, " | "), last)
	switch first := firstStep(last); {
	case !f.compile(last).Cuts():
		return cuts, last
	case f.named[first.name] != "":
		inner, typed := f.split(f.named[first.name])
		return cuts + inner, typed + first.tail
	}
	return cuts + last + " | ", textFormat
}

// parseStep takes the first of some typed steps apart, or the one that a name stands for.
func (f *formats) parseStep(typed string) step {
	s := firstStep(typed)
	if f.named[s.name] != "" {
		return f.parseStep(f.named[s.name] + s.tail)
	}
	return s
}

func firstStep(typed string) step {
	calls, _ := formatter.ParseCalls(typed) // it has been compiled
	return step{calls[0].Name, calls[0].Arguments, formatter.Join(calls[1:])}
}

// variations returns s, and s with one argument dropped or taken from the suggested
// steps: the smallest changes, which keep the rest of what the mapping's author chose.
func variations(s step, suggested []step) []step {
	steps := []step{s}
	for _, dropped := range s.args {
		if dropped != noZeros && dropped != onlyCertain { // they keep a text from being misread
			steps = append(steps, newStep(s.name, slice.Filter(s.args, func(arg argument) bool { return arg != dropped })...))
		}
	}
	for _, other := range suggested {
		for _, arg := range other.args {
			if arg.Name != "" {
				steps = appendNew(steps, s.withOnce(arg))
			}
		}
	}
	return append(steps, s.with(onlyCertain))
}

// describeFailure says what a typed step gets wrong in a field, by its worst example, or returns "".
func (f *formats) describeFailure(typed string, field field) string {
	chain := f.compile(typed)
	if ex := field.firstWith(chain, unreadable); ex != nil {
		return fmt.Sprintf("%s cannot read %s", typed, quote(ex.text))
	}
	if ex := field.firstWith(chain, altered); ex != nil {
		value, _ := chain.Parse(ex.text)
		written, _, _ := chain.Format(value)
		return fmt.Sprintf("%s writes %s as %s", typed, quote(ex.text), quote(written))
	}
	if ex := field.firstWith(chain, dropped); ex != nil {
		return fmt.Sprintf("%s reads %s as NULL, and leaves it out", typed, quote(ex.text))
	}
	return ""
}
