package tune

import (
	"regexp"
	"slices"
	"strconv"
)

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
