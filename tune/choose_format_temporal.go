package tune

import (
	"regexp"
	"slices"
	"strconv"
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

// clockPattern is the time of day that may follow a date.
const clockPattern = `(?:(,? |T)(\d\d?):\d\d(:\d\d)?)?$`

const monthNames = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}`

// Each of these has the three parts of a date with the text between them, and then the groups of clockPattern.
// A year of two digits is never certain, since 15/03/26 may as well start with the year.
var (
	yearLast  = regexp.MustCompile(`^(\d\d?)([-./])(\d\d?)([-./])(\d{4})` + clockPattern)
	yearFirst = regexp.MustCompile(`^(\d{4})([-./])(\d\d?)([-./])(\d\d?)` + clockPattern)
	nameAfter = regexp.MustCompile(`^(\d\d?)(\. |[- /]?)(` + monthNames + `)([- /]?)(\d{4})` + clockPattern)
	nameFirst = regexp.MustCompile(`^(` + monthNames + `)([- /])(\d\d?)(, |[- /])(\d{4})` + clockPattern)
)

var shortYear = regexp.MustCompile(`^\s*\d\d?(/\d\d?/|\.\d\d\.|-(\d\d|` + monthNames + `)-)\d\d\s*$`)

// A dayOrder is the order of day and month in the dates with one separator.
type dayOrder struct {
	separator  string
	isDayFirst bool
}

// stepsForDay returns the steps for a date in one of those patterns, those with leading zeros first.
func stepsForDay(text string) (steps []temporalStep) {
	add := func(m []string, order dayOrder, first, second, third string) {
		layout := first + m[2] + second + m[4] + third
		s := layoutStep("date", layout)
		if m[6] != "" {
			s = layoutStep("timestamp", layout+m[6]+"hh"[:len(m[7])]+":mm"+":ss"[:len(m[8])])
		}
		steps = append(steps, temporalStep{step: s, unambiguous: true, order: order})
	}
	named := func(month string) string { return "MMMM"[:min(len(month), len("MMMM"))] }
	for width := 2; width > 0; width-- {
		day, month := "DD"[:width], "MM"[:width]
		if m := yearLast.FindStringSubmatch(text); m != nil {
			add(m, dayOrder{m[2], true}, day, month, "YYYY")
			add(m, dayOrder{m[2], false}, month, day, "YYYY")
		} else if m := yearFirst.FindStringSubmatch(text); m != nil {
			add(m, dayOrder{}, "YYYY", month, day)
		} else if m := nameAfter.FindStringSubmatch(text); m != nil {
			add(m, dayOrder{}, day, named(m[3]), "YYYY")
		} else if m := nameFirst.FindStringSubmatch(text); m != nil {
			add(m, dayOrder{}, named(m[1]), day, "YYYY")
		}
	}
	return steps
}

// orderOf returns the order that a date settles, because one of its numbers can only be the day.
func orderOf(text string) (_ dayOrder, isSettled bool) {
	m := yearLast.FindStringSubmatch(trim(text))
	if m == nil {
		return dayOrder{}, false
	}
	a, _ := strconv.Atoi(m[1])
	b, _ := strconv.Atoi(m[3])
	return dayOrder{m[2], a > b}, 1 <= min(a, b) && min(a, b) <= 12 && 12 < max(a, b) && max(a, b) <= 31
}

// orders returns those that some text settles.
func (t *texts) orders() (orders []dayOrder) {
	for _, ex := range t.examples {
		if order, isSettled := orderOf(ex.text); isSettled && !slices.Contains(orders, order) {
			orders = append(orders, order)
		}
	}
	return orders
}

// dropRarerOrder forgets the dates that contradict the order which more of them settle.
func (t *texts) dropRarerOrder() {
	counts := map[dayOrder]int{}
	for _, ex := range t.examples {
		if order, isSettled := orderOf(ex.text); isSettled {
			counts[order] += ex.count
		}
	}
	t.examples = slices.DeleteFunc(t.examples, func(ex *example) bool {
		order, isSettled := orderOf(ex.text)
		return isSettled && counts[order] < counts[dayOrder{order.separator, !order.isDayFirst}]
	})
}

// usualWithPoints is taken where nothing settles the order, since those who write the month first use no points.
var usualWithPoints = dayOrder{".", true}

func isDayWithYearLast(text string) bool { return yearLast.MatchString(trim(text)) }

// inBothOrders returns examples that stand for no occurrence, and that every candidate must read. Where both orders are settled,
// they give the format both, so that it reads no date on which the two disagree.
func inBothOrders(examples []*example, settled []dayOrder) (both []*example) {
	for _, ex := range examples {
		if m := yearLast.FindStringSubmatch(trim(ex.text)); m != nil && slices.Contains(settled, dayOrder{m[2], true}) && slices.Contains(settled, dayOrder{m[2], false}) {
			month, rest := "01"[2-min(len(m[1]), len(m[3])):], m[0][len(m[1]+m[2]+m[3]):]
			both = append(both, &example{text: "13" + m[2] + month + rest}, &example{text: month + m[2] + "13" + rest})
		}
	}
	return both
}
