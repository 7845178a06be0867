package tune

import (
	"slices"

	"example.com/idocdb/record"
)

// whyText explains a text column most of whose samples look like amounts or ISO dates. For any other it returns nil.
func whyText(field field) *record.Problem {
	isTemporal := func(text string) bool {
		return slices.ContainsFunc(temporalStepsFor(text), func(s temporalStep) bool { return s.unambiguous })
	}
	looksTyped := func(text string) bool { return fraction.MatchString(text) || isTemporal(text) }
	first := slices.IndexFunc(field.examples, func(ex *example) bool { return looksTyped(ex.text) })
	typed := field.countIf(func(text string) bool { return looksTyped(text) || wholeNumber.MatchString(text) })
	if first < 0 || 2*typed <= field.count() {
		return nil
	}
	ex := field.examples[first]
	switch {
	case decidesType(field.declared) && declaredSteps(field) == nil:
		return ex.problem("the schema says that it is a code, or of a type that no format reads")
	case field.meaning == label && !decidesType(field.declared):
		return ex.problem("its name says that it is an identifier, a code, a version or free text")
	case field.meaning == counter:
		return ex.problem("its name says that it numbers items, and not all are whole numbers")
	case field.outline.merges():
		return ex.problem("it has labels such as 1.1 and 1.10, which would be one number")
	}
	return ex.problem("no single format reads at least four in five of its values")
}
