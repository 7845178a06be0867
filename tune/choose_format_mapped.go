package tune

import (
	"fmt"
	"slices"

	"example.com/idocdb/formatter"
)

// split returns the text steps of a format, and its typed step. A name that
// stands for both is expanded.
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
	calls, _ := formatter.ParseCalls(typed) // it has been compiled
	return newStep(calls[0].Name, calls[0].Arguments...)
}

// sameType returns the candidates that leave the type of a mapped field as it is, the current format first.
func (f *formats) sameType(field field) []step {
	if field.current == "" {
		return nil
	}
	columnType := f.compile(field.current).Type()
	suggested := stepsFor(columnType, field)
	steps := slices.Concat([]step{newStep(field.current)}, f.namedSteps(), variations(f.parseStep(field.current), suggested), suggested)
	return slices.DeleteFunc(steps, func(s step) bool { return f.typeOf(s) != columnType })
}

// anyType returns the candidates that a field's name and texts suggest. For a
// mapped field, the mapping's own formatters of those types come first.
func (f *formats) anyType(field field) []step {
	steps := candidates(field)
	if field.current == "" {
		return steps
	}
	named := slices.DeleteFunc(f.namedSteps(), func(named step) bool {
		return !slices.ContainsFunc(steps, func(s step) bool { return f.typeOf(s) == f.typeOf(named) })
	})
	return append(named, steps...)
}

// typeOf returns "" for a step that does not compile.
func (f *formats) typeOf(s step) formatter.Type {
	if chain := f.compile(s.String()); chain != nil {
		return chain.Type()
	}
	return ""
}

// meaningOfType has the types of columns for which candidates proposes steps.
var meaningOfType = map[formatter.Type]meaning{
	formatter.Bigint: counter, formatter.Numeric: amount, formatter.Date: date,
	formatter.Time: timeOfDay, formatter.Timetz: timeOfDay,
	formatter.Timestamp: timestamp, formatter.Timestamptz: timestamp,
}

// stepsFor returns the candidates for a column of a given type, which takes the place of the field's name.
func stepsFor(columnType formatter.Type, field field) (steps []step) {
	if meaning, ok := meaningOfType[columnType]; ok {
		field.meaning, field.declared = meaning, nil
		return candidates(field)
	}
	if columnType == formatter.Boolean {
		return []step{newStep("flag"), flagStep("true", "false"), flagStep("1", "0"), flagStep("Y", "N")}
	}
	for _, text := range field.filled() {
		if zeroPadded.MatchString(text) {
			steps = appendNew(steps, sizedStep("alpha", len(text)))
		}
	}
	return append(steps, newStep(textFormat))
}

// variations returns s, and s with one argument dropped or taken from the suggested
// steps: the smallest changes, which keep the rest of what the mapping's author chose.
func variations(s step, suggested []step) []step {
	without := func(drop func(arg argument) bool) step {
		return step{s.name, slices.DeleteFunc(slices.Clone(s.args), drop)}
	}
	steps := []step{s}
	for _, dropped := range s.args {
		steps = append(steps, without(func(arg argument) bool { return arg == dropped }))
	}
	var offered []argument
	for _, other := range suggested {
		offered = append(offered, other.args...)
	}
	for _, arg := range offered {
		if arg.Name != "" {
			steps = appendNew(steps, without(func(old argument) bool { return old.Name == arg.Name }).with(arg))
		}
	}
	return steps
}

// describeFailure says what a typed step gets wrong in a field, by its worst example.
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
	return typed + " writes the field where it was absent"
}
