package tune

import (
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
)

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
