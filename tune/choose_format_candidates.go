package tune

import (
	"slices"

	"example.com/idocdb/formatter"
)

// candidates returns the typed steps that a field's meaning and texts suggest, the best first.
func (f *formats) candidates(field field) (steps []step) {
	filled := field.filled()
	switch {
	case decidesType(field.declared):
		return f.declaredSteps(field)
	case field.meaning == label:
		return nil
	}
	if field.any(isBoolean) {
		steps = append(steps, flagStep("true", "false"))
	}
	switch {
	case field.meaning != counter && field.meaning != amount || steps == nil:
	case field.countIf(isBoolean) == field.count():
		return steps
	case field.countIf(func(text string) bool { return reads(f.compile(steps[0].String()), text) }) == field.count():
		return nil // one "true" must not turn the quantities 1 and 0 into booleans
	}
	switch {
	case field.meaning == counter:
		return append(steps, integersFor(filled)...)
	case field.meaning == amount:
		return append(steps, f.decimalsFor(field)...)
	case field.meaning == unknown && field.looksDecimal():
		steps = append(steps, f.decimalsFor(field)...)
	case field.meaning == unknown && field.looksWhole():
		steps = append(steps, newStep("decimal", noZeros))
	}
	return append(steps, temporalCandidates(field)...)
}

// typesFor returns the types that a field may get, the best first.
func (f *formats) typesFor(field field) (types []formatter.Type) {
	if len(field.filled()) == 0 && !field.sap && field.current == "" && !decidesType(field.declared) {
		return nil
	}
	field.notation = f.notationOf(field)
	steps := f.candidates(field)
	if field.current != "" {
		steps = slices.Insert(steps, 0, newStep(field.current))
	}
	for _, s := range steps {
		if t := f.typeOf(s.String()); t != "" && !slices.Contains(types, t) && (!field.isCode || t == formatter.Text || t.IsNumber()) {
			types = append(types, t)
		}
	}
	return types
}

// stepsOfType returns the candidates for a column of one type. For a mapped field, its own format comes first,
// then the smallest changes. All keep what follows its first "or".
func (f *formats) stepsOfType(t formatter.Type, field field) []step {
	steps := f.stepsFor(t, field)
	switch {
	case field.current == "" && field.typed != nil && t != formatter.Numeric && !decidesType(field.declared) && len(field.filled()) == 0:
		steps = []step{f.parseStep(field.typed.FormatText)} // only the standard says how it is written
	case field.current != "" && field.onlyWidens:
		steps = []step{newStep(field.current)}
	case field.current != "" && f.typeOf(field.current) == t:
		head := f.parseStep(field.current)
		steps = slices.Concat(variations(head, steps), steps)
		for i := range steps {
			steps[i].tail = head.tail
		}
		steps = slices.Insert(steps, 0, newStep(field.current))
	}
	return slices.DeleteFunc(steps, func(s step) bool { return f.typeOf(s.String()) != t })
}

// typeOf returns "" for a format that does not compile.
func (f *formats) typeOf(format string) formatter.Type {
	if chain := f.compile(format); chain != nil {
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
func (f *formats) stepsFor(t formatter.Type, field field) (steps []step) {
	isGuess := t == formatter.Numeric && field.meaning == unknown && !field.any(isFraction) &&
		(isGuessed(field.current) || f.typeOf(field.current) != t && field.looksWhole())
	meaning, isTyped := meaningOfType[t]
	switch {
	case decidesType(field.declared) && field.sender == nil:
		return f.declaredSteps(field)
	case isGuess:
		return []step{newStep("decimal", noZeros)}
	case isTyped:
		field.meaning, field.declared = meaning, nil
		return f.candidates(field)
	case t == formatter.Boolean && field.current == "":
		return []step{flagStep("true", "false")}
	case t == formatter.Boolean:
		return []step{newStep("flag"), flagStep("true", "false"), flagStep("1", "0"), flagStep("Y", "N")}
	}
	for _, text := range field.filled() {
		if zeroPadded.MatchString(text) {
			steps = appendNew(steps, sizedStep("alpha", len(text)))
		}
	}
	return append(steps, newStep(textFormat))
}
