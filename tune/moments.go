package tune

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const iso = `"iso"`

// A moment is a date, time or timestamp step that might read a text.
type moment struct {
	step
	// evident means that the text is a moment whatever its field is called.
	// Eight digits alone may as well be an order number.
	evident bool
	zoned   bool
}

var (
	isoTimestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d(?::?\d\d)?)?$`)
	isoDate      = regexp.MustCompile(`^\d{4}-\d\d-\d\d(Z|[-+]\d\d:\d\d)?$`)
	isoTime      = regexp.MustCompile(`^\d\d:\d\d:\d\d(\.\d+)?$`)
	sapTimestamp = regexp.MustCompile(`^\d{14}(\.\d+)$`)
)

// momentsFor returns the steps that suit the pattern of text, the most lenient first.
func momentsFor(text string) []moment {
	text = trim(text)
	if m := isoTimestamp.FindStringSubmatch(text); m != nil {
		return isoTimestamps("YYYY-MM-DD"+m[1]+"hh:mm:ss"+fractionLayout(m[2]), m[3])
	}
	if isoDate.MatchString(text) {
		return []moment{{step: newStep("date", iso), evident: true}}
	}
	if m := isoTime.FindStringSubmatch(text); m != nil {
		return []moment{
			{step: newStep("time", iso), evident: true},
			{step: newStep("time", strconv.Quote("hh:mm:ss"+fractionLayout(m[1]))), evident: true},
		}
	}
	if m := sapTimestamp.FindStringSubmatch(text); m != nil {
		return []moment{{step: newStep("timestamp", strconv.Quote("YYYYMMDDhhmmss"+fractionLayout(m[1])))}}
	}
	switch strings.Map(nineForDigit, text) {
	case "99999999":
		return []moment{{step: newStep("date")}}
	case "99.99.9999":
		return []moment{{step: newStep("date", `"DD.MM.YYYY"`)}}
	case "9999/99/99":
		return []moment{{step: newStep("date", `"YYYY/MM/DD"`)}}
	case "999999":
		return []moment{{step: newStep("time")}}
	case "99:99":
		return []moment{{step: newStep("time", `"hh:mm"`)}}
	case "99999999999999":
		return []moment{{step: newStep("timestamp")}}
	}
	return nil
}

func isoTimestamps(layout, offset string) []moment {
	var lenient, exact step
	switch offset {
	case "":
		lenient, exact = newStep("timestamp", iso), newStep("timestamp", strconv.Quote(layout))
	case "Z":
		lenient, exact = newStep("timestamp", iso, `zone="UTC"`), newStep("timestamp", strconv.Quote(layout+"Z"), `zone="UTC"`)
	default:
		// An offset spelled out in a layout would reject documents once the clocks change.
		return []moment{{newStep("timestamp", iso, "zone="+strconv.Quote(offset)), true, true}}
	}
	return []moment{{lenient, true, offset != ""}, {exact, true, offset != ""}}
}

// fractionLayout turns ".250" into ".fff".
func fractionLayout(fraction string) string {
	if fraction == "" {
		return ""
	}
	return "." + strings.Repeat("f", len(fraction)-1)
}

func nineForDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return '9'
	}
	return r
}

// momentCandidates returns the steps that texts suggest and the field's meaning allows.
func momentCandidates(texts []string, of meaning) []step {
	var moments []moment
	for _, text := range texts {
		moments = append(moments, momentsFor(text)...)
	}
	if len(texts) == 0 && of != unknown {
		return []step{newStep(string(of))}
	}
	var steps []step
	for _, m := range moments {
		if m.zoned != moments[0].zoned {
			return nil // nothing says which zone the local times are in
		}
		if m.evident || slices.Contains(of.momentSteps(), m.name) {
			steps = appendNew(steps, m.step)
		}
	}
	return steps
}
