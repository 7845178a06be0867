package tune

import (
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
)

// candidates returns the typed steps that a field's meaning and texts suggest, the best first.
func (f *formats) candidates(field field) (steps []step) {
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
		return append(steps, integersFor(field.filled())...)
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

// maxFurtherSteps limits what is added to one format with "or".
const maxFurtherSteps = 8

// furtherSteps returns the steps that may follow "or" in a column of one type. They read only what is certain, or what a sender has settled.
func (f *formats) furtherSteps(t formatter.Type, field field) (steps []step) {
	switch t {
	case formatter.Text:
		return []step{newStep(textFormat)}
	case formatter.Numeric:
		steps = slice.Map(certainNotations, notation.step)
		if field.sender != nil {
			steps = append(steps, field.notation.step())
		}
		return steps
	case formatter.Bigint, formatter.Boolean:
		return nil
	}
	field.meaning = meaningOfType[t]
	steps = temporalCandidates(field)
	for i, s := range steps {
		if t == formatter.Timestamptz && s.name == "timestamp" && !s.has("zone") {
			steps[i] = s.with(stringArg("zone", field.zone.name))
		}
	}
	return steps
}

// widen returns what must follow a format so that it reads more of a field's texts, and how many steps that is.
func (f *formats) widen(format string, further []step, field field) (tail string, steps int) {
	chain := f.compile(format)
	unread := slices.DeleteFunc(slices.Clone(field.examples), func(ex *example) bool { return accepts(chain, ex.text) })
	for ; len(unread) > 0 && steps < maxFurtherSteps; steps++ {
		best, rest := "", unread
		for _, s := range further {
			if isGuessed(chain.String()) {
				s = s.with(noZeros)
			}
			longer := tail + " or " + s.String()
			if wider := f.compile(format + longer); wider != nil && wider.Type() == chain.Type() && !mixesNotations(wider) {
				if left := slices.DeleteFunc(slices.Clone(unread), func(ex *example) bool { return accepts(wider, ex.text) }); len(left) < len(rest) {
					best, rest = longer, left
				}
			}
		}
		if best == "" {
			break
		}
		tail, unread = best, rest
	}
	var words []string
	for _, ex := range unread {
		isListed := slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, trim(ex.text)) })
		if chain.Type().IsNumber() && isWord(ex.text) && !ex.isMixed && !isListed && (!field.rejectsWords || meansNothing(ex.text)) {
			words = append(words, trim(ex.text))
		}
	}
	if len(words) > 0 {
		tail, steps = tail+orNull(words), steps+1
	}
	return tail, steps
}

// orNull returns the end of a format that reads some words as NULL.
func orNull(words []string) string {
	if len(words) == 0 {
		return ""
	}
	args := slice.Map(slices.Sorted(slices.Values(words)), func(word string) argument { return stringArg("", word) })
	return " or " + newStep("null", args...).String()
}

// isWord reports whether a text may stand in the place of a number that is not given.
func isWord(text string) bool {
	const longest = 40
	return isFilled(text) && len(trim(text)) <= longest && !strings.ContainsFunc(text, unicode.IsNumber)
}

// wordsForNothing say only that there is no value. However many a field has, they do not count against its type.
var wordsForNothing = listOf(`n/a na n.a. n.a n/d nd k.a. none null nil nan unknown empty tbd - -- --- ? .`)

func meansNothing(text string) bool { return wordsForNothing.has(strings.ToLower(trim(text))) }
