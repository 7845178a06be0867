package tune

import (
	"slices"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// whyText explains a text column most of whose samples look like numbers or dates. For any other it returns nil.
func (f *formats) whyText(field field) *record.Problem {
	isTemporal := func(text string) bool {
		return slices.ContainsFunc(temporalStepsFor(text), func(s temporalStep) bool { return s.unambiguous })
	}
	isDigits := func(text string) bool { return wholeNumber.MatchString(text) || zeroPadded.MatchString(text) }
	// Digits of one length are no news in SAP, or if they are many or start with a zero. Nearly all such fields are codes.
	isShort := !field.any(func(text string) bool { return len(trim(text)) > 7 || zeroPadded.MatchString(text) })
	isCount := field.looksWhole() || !field.sap && isShort
	looksTyped := func(text string) bool {
		return isFraction(text) || f.isAmbiguousNumber(text) || isTemporal(text) || field.meaning != label && shortYear.MatchString(text) ||
			field.meaning == unknown && !field.mayBeCode && (isCompactDate(text) || wholeNumber.MatchString(text) && isCount)
	}
	ex := slice.Find(field.examples, func(ex *example) bool { return looksTyped(ex.text) })
	if ex == nil || 2*field.countIf(func(text string) bool { return looksTyped(text) || isDigits(text) }) <= field.count() {
		return nil
	}
	switch {
	case decidesType(field.declared) && f.typesFor(field) == nil:
		return ex.problem("the schema says that it is a code, or of a type that no format reads")
	case field.meaning == label && field.declared != nil && !decidesType(field.declared):
		return ex.problem("the schema says that it is a string, and neither its name nor its pattern says amount or date")
	case field.meaning == label && !decidesType(field.declared):
		return ex.problem("its name says that it is an identifier, a code, a version or free text")
	case field.meaning == counter:
		return ex.problem("its name says that it numbers items, and not all are whole numbers")
	case field.outline.merges(), field.any(deepOutline.MatchString) && field.any(isFraction):
		return ex.problem("it has labels such as 1.1 and 1.10, which would be one number")
	case isDayWithYearLast(ex.text) && len(field.orders()) == 0:
		return ex.problem("no sample shows whether the day or the month comes first")
	case shortYear.MatchString(ex.text):
		return ex.problem("no sample shows which number is the year, or its century; a layout with YY reads it")
	case isCompactDate(ex.text) && field.meaning == unknown:
		return ex.problem("it may be a date, but its name does not say so")
	case field.meaning == unknown && (field.any(zeroPadded.MatchString) && !isTemporal(ex.text) || !field.any(isFraction) && wholeNumber.MatchString(ex.text)):
		return ex.problem("it may be a code, since its numbers have one length, a leading zero or other texts among them")
	}
	return ex.problem("too many of its values have no certain reading")
}
