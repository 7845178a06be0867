package tune

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/formatter"
)

var argumentPattern = regexp.MustCompile("(?:\"(?:\\\\.|[^\"\\\\])*\"|`[^`]*`|[^,])+")

// split returns the text steps of a format, and its typed step. A name that
// stands for both is spelled out.
func (f *formats) split(format string) (cuts []string, typed string) {
	steps, _ := formatter.Split(format) // it has been compiled
	cuts, last := steps[:len(steps)-1], steps[len(steps)-1]
	switch {
	case !f.compile(last).Cuts():
		return cuts, last
	case f.named[last] == "":
		return steps, textFormat
	}
	inner, typed := f.split(f.named[last])
	return append(cuts, inner...), typed
}

// parseStep takes a typed step apart, or the one that a name stands for.
func (f *formats) parseStep(typed string) step {
	for f.named[typed] != "" {
		typed = trim(f.named[typed])
	}
	name, args, _ := strings.Cut(strings.TrimSuffix(typed, ")"), "(")
	s := newStep(trim(name))
	for _, arg := range argumentPattern.FindAllString(trim(args), -1) {
		s.args = append(s.args, trim(arg))
	}
	return s
}

// refit returns the typed step that suits a field best, which is the current one
// unless another misses less. It leaves the column's type only if no step of
// that type reads every text.
func (f *formats) refit(field field, current string) fit {
	if result, ok := f.measure(current, field); ok && result.misses == 0 {
		return result
	}
	chain := f.compile(current)
	for _, columnType := range widerTypes(chain.Type()) {
		suggested := f.stepsFor(columnType, field)
		base := f.parseStep(current)
		if columnType != chain.Type() && len(suggested) > 0 {
			base = newStep(suggested[0].name)
		}
		steps := slices.Concat([]step{newStep(current)}, f.namedSteps(), variations(base, suggested), suggested)
		steps = slices.DeleteFunc(steps, func(s step) bool {
			candidate := f.compile(s.String())
			return candidate == nil || candidate.Type() != columnType || !agree(chain, candidate, field)
		})
		if best, found := f.best(field, steps); found {
			return best
		}
	}
	return fit{format: textFormat}
}

// widerTypes returns a type, and those that its values can be converted to.
func widerTypes(t formatter.Type) []formatter.Type {
	switch t {
	case formatter.Bigint:
		return []formatter.Type{t, formatter.Numeric}
	case formatter.Date:
		return []formatter.Type{t, formatter.Timestamp, formatter.Timestamptz}
	}
	return []formatter.Type{t}
}

// stepsFor returns the steps that a field's texts suggest for a type, whatever the field is called.
func (f *formats) stepsFor(columnType formatter.Type, field field) []step {
	filled := field.filled()
	switch columnType {
	case formatter.Bigint:
		return integersFor(filled)
	case formatter.Numeric:
		return f.decimalsFor(field)
	case formatter.Date:
		return momentCandidates(filled, date)
	case formatter.Time:
		return momentCandidates(filled, clock)
	case formatter.Timestamp, formatter.Timestamptz:
		return momentCandidates(filled, timestamp)
	case formatter.Boolean:
		return []step{newStep("flag"), newStep("flag", `"true"`, `"false"`), newStep("flag", `"1"`, `"0"`), newStep("flag", `"Y"`, `"N"`)}
	}
	var steps []step
	for _, text := range filled {
		if zeroPadded.MatchString(text) {
			steps = appendNew(steps, newStep("alpha", strconv.Itoa(len(text))))
		}
	}
	return append(steps, newStep(textFormat))
}

// variations returns s, and s with one argument dropped or taken from the suggested
// steps: the smallest changes, which keep the rest of what the mapping's author chose.
func variations(s step, suggested []step) []step {
	without := func(drop func(arg string) bool) step {
		return step{s.name, slices.DeleteFunc(slices.Clone(s.args), drop)}
	}
	steps := []step{s}
	for _, dropped := range s.args {
		steps = append(steps, without(func(arg string) bool { return arg == dropped }))
	}
	offered := []string{`sign="trailing"`} // even where the texts leave the notation open, and so suggest nothing
	for _, other := range suggested {
		offered = append(offered, other.args...)
	}
	for _, arg := range offered {
		if key, _, named := strings.Cut(arg, "="); named {
			steps = appendNew(steps, without(func(old string) bool { return strings.HasPrefix(old, key) }).with(arg))
		}
	}
	return steps
}

// agree reports whether a candidate reads the same values as the current format.
// A round trip cannot tell: 1.250 comes back the same as a thousand and as one.
func agree(current, candidate *formatter.Chain, field field) bool {
	if current.Type() == formatter.Text {
		return true // such a value is its spelling
	}
	return !field.any(func(text string) bool {
		was, _ := current.Parse(text)
		is, _ := candidate.Parse(text)
		return was.Valid && is.Valid && is.Text != was.Text && !strings.HasPrefix(is.Text, was.Text+" 00:00:00")
	})
}

// complaint says what a typed step gets wrong in a field, by its worst example.
func (f *formats) complaint(typed string, field field) string {
	chain := f.compile(typed)
	example := func(o outcome) (string, bool) {
		i := slices.IndexFunc(field.witnesses, func(w *witness) bool { return try(chain, w.text) == o })
		if i < 0 {
			return "", false
		}
		return field.witnesses[i].text, true
	}
	if text, found := example(unreadable); found {
		return fmt.Sprintf("%s cannot read %s", typed, quote(text))
	}
	if text, found := example(altered); found {
		value, _ := chain.Parse(text)
		written, _, _ := chain.Format(value)
		return fmt.Sprintf("%s writes %s as %s", typed, quote(text), quote(written))
	}
	if text, found := example(dropped); found {
		return fmt.Sprintf("%s reads %s as NULL, and leaves it out", typed, quote(text))
	}
	return typed + " writes the field where it was absent"
}
