package tune

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/record"
)

// A field is what a format is fitted to.
type field struct {
	*texts
	meaning meaning
	sap     bool // it is in an IDoc
	absent  int  // how often its parent came without it
	// alwaysWritten means that the element is written even if its column is NULL,
	// because it is a row or has a value in an attribute.
	alwaysWritten bool
	lenient       bool   // a text that cannot be read is kept, and rejects nothing
	current       string // the typed step that a mapping has for it, or ""
	notation      notation
	zone          zone
	declared      *xsd.Value // its type in a schema, or nil
	holdsAnything bool       // its name, such as Value, leaves open what the next document puts there
	allowsOdd     bool       // a few texts may be unreadable
}

// A field keeps its type if the format cannot read at most one value in oddShare. Those values are NULL in the column.
const oddShare = 5

// isFew reports whether a field can keep its type with this number of unreadable values.
func (t *texts) isFew(odd int) bool { return odd*oddShare <= t.count() }

// A fit is a format that rejects none of a field's texts.
type fit struct {
	format string
	misses int      // occurrences that it would not reproduce
	nulls  []string // the example texts that it reads as NULL
	// keepInvalid means that it cannot read some texts, and so needs `invalid: keep`.
	keepInvalid bool
	warning     *record.Problem // what the user should check; it has no Path yet
}

// fit chooses a field's format, for inference and tuning alike. A mapped field
// keeps its type if a format of that type will do. Otherwise its name and its
// texts decide. A format that leaves a few of them unread comes next, and text is the last resort.
func (f *formats) fit(field field) fit {
	field.notation = f.notationOf(field)
	best, found := f.bestOfAnyType(field)
	if !found {
		field.allowsOdd = true
		best, found = f.bestOfAnyType(field)
	}
	switch {
	case !found:
		best = fit{format: textFormat}
		isNumber := field.meaning == amount || f.typeOf(newStep(field.current)) == formatter.Numeric
		if isNumber && field.freeText.count == 0 {
			best.warning = field.notation.warning("so the column is text; " +
				`if you know it, set the format to decimal(group=",") or decimal(point=",", group=".")`)
		}
	case best.keepInvalid && !field.lenient && len(field.notation.outliers) == 0:
		best.warning = f.oddWarning(field, best.format)
	case best.keepInvalid && !field.lenient:
		best.warning = field.notation.warning("so such values are NULL in the column, and `invalid: keep` keeps their text; " +
			"find out what the sender means and set them in SQL, or change the format")
	default:
		best.warning = f.rereadWarning(field, best.format)
	}
	return best
}

func (f *formats) bestOfAnyType(field field) (best fit, found bool) {
	best, found = f.best(field, f.sameType(field))
	if !found && (field.freeText.count == 0 || field.allowsOdd) {
		return f.best(field, f.anyType(field))
	}
	return best, found
}

// survivesOdd reports whether a column is worth its type although some values are NULL in it.
// An item number or an identifier is not: NULL would lose what it links.
func (field field) survivesOdd(columnType formatter.Type) bool {
	switch {
	case decidesType(field.declared):
		return true
	case columnType == formatter.Bigint:
		return field.meaning == amount && field.current != ""
	}
	return columnType != formatter.Boolean && field.meaning != label && field.meaning != counter
}

func (f *formats) oddWarning(field field, format string) *record.Problem {
	odd := cmp.Or(field.firstWith(f.compile(format), unreadable), &field.freeText)
	return odd.problem(fmt.Sprintf("%s cannot read a few values such as this, so they are NULL in the column, and `invalid: keep` keeps their text", format))
}

// best tries each step, also with each way to write NULL, and returns the first with the fewest misses.
func (f *formats) best(field field, steps []step) (best fit, found bool) {
	consider := func(s step) fit {
		result, ok := f.measure(s.String(), field)
		if ok && (!found || result.misses < best.misses) && f.isSafe(result.format, field) {
			best, found = result, true
		}
		return result
	}
	for _, s := range steps {
		for _, null := range consider(s).nulls {
			consider(s.with(stringArg("null", null)))
		}
		if found && best.misses == 0 {
			break
		}
	}
	return best, found
}

// measure runs a format on a field. It is not ok if a text would be rejected.
func (f *formats) measure(format string, field field) (_ fit, ok bool) {
	chain := f.compile(format)
	if chain == nil {
		return fit{}, false
	}
	result := fit{format: format}
	if _, present, _ := chain.Format(formatter.Value{}); present {
		result.misses = field.absent
	}
	odd := 0
	if field.own == nil && chain.Type() != formatter.Text { // free text has no examples then
		odd = field.freeText.count
		result.misses, result.keepInvalid = result.misses+odd, odd > 0
	}
	for _, ex := range field.examples {
		value, outcome := try(chain, ex.text)
		switch {
		case outcome == unreadable && !field.lenient && (chain.Type() != formatter.Numeric || !field.notation.isException(ex)):
			odd += ex.count
			result.keepInvalid = true
		case outcome == unreadable:
			result.keepInvalid = true
		case !value.Valid:
			result.nulls = append(result.nulls, ex.text)
		}
		if outcome != reproduced && (outcome != dropped || ex.text != "" || !field.alwaysWritten) {
			result.misses += ex.count
		}
	}
	return result, odd == 0 || field.allowsOdd && field.isFew(odd) && field.survivesOdd(chain.Type())
}

// candidates returns the typed steps that a field's meaning and texts suggest, the best first.
func candidates(field field) []step {
	filled := field.filled()
	isNumber := field.meaning == counter || field.meaning == amount
	switch {
	case decidesType(field.declared):
		return declaredSteps(field)
	case field.meaning == label, len(filled) == 0 && !field.sap:
		return nil
	case slices.ContainsFunc(filled, isBoolean) && !field.allowsOdd:
		// One "true" must not turn the quantities 1 and 0 into booleans.
		if isNumber && slices.ContainsFunc(filled, func(text string) bool { return !isBoolean(text) }) {
			return nil
		}
		return []step{flagStep("true", "false")}
	case field.meaning == counter:
		return integersFor(filled)
	case field.meaning == amount, field.meaning == unknown && field.looksDecimal() && !field.outline.merges():
		return decimalsFor(field)
	}
	return temporalCandidates(field)
}
