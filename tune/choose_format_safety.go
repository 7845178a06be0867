package tune

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// isSafe reports whether a format leaves the meaning of a field's texts as it
// is. A round trip cannot tell, so every candidate has to pass this too.
func (f *formats) isSafe(format string, field field) bool {
	if format == field.current {
		return true
	}
	candidate, current := f.compile(format), f.compile(field.current)
	if null, _, _ := candidate.Format(formatter.Value{}); trim(null) == idoc.NoData {
		return false // SAP reads that mark as "leave unchanged", so it would ignore a value that was cleared in SQL
	}
	if strings.HasPrefix(current.String(), "alpha(") && f.parseStep(field.current).tail == "" {
		return true // such a value is its text, but for its zeros
	}
	needed, isInUse := 0, false // occurrences that the current format cannot read, and whether it reads any
	for _, ex := range field.examples {
		is, _ := try(candidate, ex.text)
		was, outcome := try(current, ex.text)
		switch {
		case ex.count == 0:
			if !is.Valid { // such as a default, or a date in the other order
				return false
			}
		case field.current != "" && outcome != unreadable:
			if isRezoned := gainsZone(current, candidate) && was.Valid && is.Valid; !isRezoned && !isSameValue(was, is) {
				return false
			}
			isInUse = isInUse || was.Valid
		case candidate.Type().IsNumber() && is.Valid && is != f.numberOf(ex.text, field.notation):
			return false
		case !candidate.Type().IsNumber() && is.Valid && isAmbiguous(current, ex.text):
			return false
		default:
			needed += ex.count
		}
	}
	switch {
	case field.current == "":
		return true
	case isGuessed(current.String()) && reads(candidate, "007"), mixesNotations(candidate) && !mixesNotations(current):
		return false
	case needed > 1 && !isInUse && field.sender == nil: // the format was wrong from the start
		return true
	}
	// The samples may be only a few of the documents, and the stored ones must keep their values.
	isLost := func(text string) bool { return !reads(candidate, text) && !isAmbiguous(candidate, text) }
	return rereadText(current, candidate) == "" && (!isInUse && !candidate.Type().IsNumber() || !slices.ContainsFunc(writtenBy(current), isLost))
}

// gainsZone reports whether the same clock times are now read in a zone, of which the user is told.
func gainsZone(current, candidate *formatter.Chain) bool {
	return candidate.Type() == current.Type()+"tz"
}

// isSameValue reports whether two values are equal. A date equals its own midnight.
func isSameValue(was, is formatter.Value) bool {
	return was == is || was.Valid && strings.HasPrefix(is.Text, was.Text+" 00:00:00")
}

// writtenBy returns texts of a format that another may well read differently.
func writtenBy(chain *formatter.Chain) (texts []string) {
	ambiguous := map[formatter.Type][]string{
		formatter.Bigint:      {"1250"},
		formatter.Numeric:     {"1.250", "1250", "2.5"},
		formatter.Date:        {"2001-02-03"},
		formatter.Time:        {"04:05:06"},
		formatter.Timetz:      {"04:05:06+00"},
		formatter.Timestamp:   {"2001-02-03 04:05:00"},
		formatter.Timestamptz: {"2001-02-03 04:05:00+00", "2001-07-08 04:05:00+00"},
		formatter.Boolean:     {"t", "f"},
	}
	for _, value := range ambiguous[chain.Type()] {
		if text, _, err := chain.Format(formatter.Of(value)); err == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

// rereadText returns a text that the current format writes and the candidate reads as another value, or "".
func rereadText(current, candidate *formatter.Chain) string {
	return slice.Find(writtenBy(current), func(text string) bool {
		was, _ := try(current, text)
		is, _ := try(candidate, text)
		return was.Valid && is.Valid && !isSameValue(was, is) && !gainsZone(current, candidate)
	})
}

// rereadWarning says if a new format would give other values to documents that are not among the samples.
func (f *formats) rereadWarning(format, was string, field field) *record.Problem {
	current, candidate := f.compile(was), f.compile(format)
	text, cause := rereadText(current, candidate), field.firstWith(current, unreadable)
	if text == "" || cause == nil {
		return nil
	}
	before, _ := current.Parse(text)
	after, _ := candidate.Parse(text)
	warning := cause.problem(fmt.Sprintf(
		"the samples call for %s, which reads %s as %s and not as %s", format, quote(text), after.Text, before.Text))
	warning.Hint = record.HintTuneStored
	return warning
}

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
