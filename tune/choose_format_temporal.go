package tune

import (
	"regexp"
	"slices"
	"strings"
)

const (
	isoLayout     = "iso"
	compactLayout = "YYYYMMDDhhmmss" // that of a timestamp step without arguments
)

// A temporalStep is a date, time or timestamp step that might read a text.
type temporalStep struct {
	step
	// unambiguous means that the text is a date or time whatever its field is called.
	// Eight digits alone may as well be an order number.
	unambiguous  bool
	lacksSeconds bool     // the text ends with the minutes
	order        dayOrder // it is right only if the samples settle this; may be zero
}

const offsetPattern = `(Z|[-+]\d\d(?::?\d\d)?)?$`

// In each of these that has an offset, it is the last group.
var (
	isoTimestamp     = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ])\d\d:\d\d(:\d\d(\.\d+)?)?` + offsetPattern)
	isoDate          = regexp.MustCompile(`^\d{4}-\d\d-\d\d(Z|[-+]\d\d:\d\d)?$`)
	isoTime          = regexp.MustCompile(`^\d\d:\d\d:\d\d(\.\d+)?` + offsetPattern)
	compactTimestamp = regexp.MustCompile(`^\d{12}(\d\d(\.\d+)?)?([-+]\d\d:?\d\d)?$`)
)

var (
	beyondMicros    = regexp.MustCompile(`\.\d{7}`)
	digit           = regexp.MustCompile(`\d`)
	letter          = regexp.MustCompile(`\pL`)
	truncating      = stringArg("fraction", "truncate")
	optionalSeconds = stringArg("seconds", "optional")
)

// temporalStepsFor returns the steps that suit the pattern of text, the most lenient first.
func temporalStepsFor(text string) []temporalStep {
	steps := stepsForPattern(trim(text))
	for i := range steps {
		if beyondMicros.MatchString(text) {
			steps[i].step = steps[i].with(truncating)
		}
	}
	return steps
}

func stepsForPattern(text string) []temporalStep {
	offset := writtenOffset(text)
	// fitted cuts a layout that ends with the seconds to the length of the text, or adds the digits of its fraction.
	fitted := func(layout string) string {
		return (layout + "." + strings.Repeat("f", len(text)))[:len(text)-len(offset)]
	}
	certain := func(s step) temporalStep { return temporalStep{step: s, unambiguous: true} }
	switch {
	case isoTimestamp.MatchString(text):
		return isoTimestamps(fitted("YYYY-MM-DD"+string(text[len("YYYY-MM-DD")])+"hh:mm:ss"), offset)
	case isoDate.MatchString(text):
		return []temporalStep{certain(layoutStep("date", isoLayout))}
	case isoTime.MatchString(text) && offset != "":
		return []temporalStep{certain(isoStep("time", spellOffset(offset)))}
	case isoTime.MatchString(text):
		return []temporalStep{certain(layoutStep("time", isoLayout)), certain(layoutStep("time", fitted("hh:mm:ss")))}
	case compactTimestamp.MatchString(text):
		return []temporalStep{compactStep(fitted(compactLayout), offset)}
	}
	return append(stepsForDay(text), digitSteps[digit.ReplaceAllString(text, "9")]...)
}

// writtenOffset returns the offset with which a timestamp or a time ends, or "".
func writtenOffset(text string) string {
	for _, pattern := range []*regexp.Regexp{isoTimestamp, isoTime, compactTimestamp} {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match[len(match)-1]
		}
	}
	return ""
}

// digitSteps has the steps for the other patterns, with a 9 for each digit.
var digitSteps = map[string][]temporalStep{
	"99999999": {{step: newStep("date")}},
	"999999":   {{step: newStep("time")}},
	"9999":     {{step: layoutStep("time", "hhmm"), lacksSeconds: true}},
	"99:99":    {{step: layoutStep("time", "hh:mm"), lacksSeconds: true}},
}

func isoTimestamps(layout, offset string) []temporalStep {
	lenient, exact := layoutStep("timestamp", isoLayout), layoutStep("timestamp", layout)
	if offset == "Z" {
		lenient, exact = isoStep("timestamp", utc), layoutStep("timestamp", layout+"Z").with(stringArg("zone", utc))
	} else if offset != "" { // a literal offset in a layout would reject documents once the clocks change
		lenient, exact = isoStep("timestamp", offset), exact.with(stringArg("zone", offset), offsetArg(offset))
	}
	lacksSeconds := strings.HasSuffix(layout, "mm")
	return []temporalStep{{lenient, true, lacksSeconds, dayOrder{}}, {exact, true, lacksSeconds, dayOrder{}}}
}

// compactStep is for a timestamp of digits alone. With an offset, it can be nothing else.
func compactStep(layout, offset string) temporalStep {
	s := newStep("timestamp")
	if layout != compactLayout {
		s = layoutStep("timestamp", layout)
	}
	if offset != "" {
		s = s.with(stringArg("zone", spellOffset(offset)), offsetArg(offset))
	}
	return temporalStep{s, offset != "", strings.HasSuffix(layout, "mm"), dayOrder{}}
}

func offsetArg(offset string) argument {
	if strings.Contains(offset, ":") {
		return stringArg("offset", "+hh:mm")
	}
	return stringArg("offset", "+hhmm")
}

// temporalCandidates returns the steps that texts suggest and the field's meaning allows.
func temporalCandidates(field field) []step {
	texts, of := field.filled(), field.meaning
	if len(texts) == 0 && of != unknown {
		return []step{newStep(string(of))}
	}
	var steps []step
	lacksSeconds, orders := false, append(field.orders(), field.settled...)
	if temporalStepNames[of] != nil && !slices.Contains(orders, dayOrder{".", false}) {
		orders = append(orders, usualWithPoints)
	}
	for _, text := range texts {
		for _, m := range temporalStepsFor(text) {
			if (m.unambiguous || slices.Contains(temporalStepNames[of], m.name)) && (m.order == dayOrder{} || slices.Contains(orders, m.order)) {
				steps, lacksSeconds = appendNew(steps, field.zone.applyTo(m.step, texts)), lacksSeconds || m.lacksSeconds
			}
		}
	}
	showsClock := func(text string) bool { return len(text) != len("hhmm") || text[0] == '0' } // 1500 and 2000 may be durations, but not 0930
	if !field.sap && field.current == "" && !slices.ContainsFunc(texts, showsClock) {
		return nil
	}
	if slices.ContainsFunc(texts, beyondMicros.MatchString) {
		for i := range steps {
			steps[i] = steps[i].withOnce(truncating)
		}
	}
	for _, s := range slices.Clone(steps) {
		if lacksSeconds && s.name != "date" {
			steps = append(steps, s.with(optionalSeconds))
		}
	}
	return steps
}
