package formatter

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A layout is one way to write a date or time.
type layout struct {
	name   string // as messages show it
	fields []field
	tail   string // the literal after the last field
	has    [unitCount]bool
	// fractionDigits is the length of the run of f, if there is one.
	fractionDigits int
	// freeFraction lets a point and any number of digits follow, as ISO 8601 and PostgreSQL do.
	freeFraction bool
	pivot        int  // the first of the hundred years that YY stands for
	truncates    bool // digits beyond microseconds are read, and left out of the value
}

// A field is a run of one letter in a layout, and the literal before it.
type field struct {
	lead   string
	unit   unit
	digits int // the length of the run
}

func (f *field) isMonthName() bool { return f.unit == month && f.digits > 2 }

// isUnpadded reports whether the field has one digit or two.
func (f *field) isUnpadded() bool { return f.digits == 1 && f.unit != microsecond }

// monthName returns how the field writes a month.
func (f *field) monthName(m int) string {
	if f.digits == len("MMM") {
		return time.Month(m).String()[:f.digits]
	}
	return time.Month(m).String()
}

// cut reads the field's number from the start of text.
func (f *field) cut(text string) (n int, rest string, ok bool) {
	size := f.digits
	switch {
	case f.isMonthName():
		for m := 1; m <= 12; m++ {
			if name := f.monthName(m); len(text) >= len(name) && strings.EqualFold(text[:len(name)], name) {
				return m, text[len(name):], true
			}
		}
		return 0, "", false
	case f.isUnpadded() && len(text) > 1 && isDigits(text[1:2]):
		size = 2
	}
	if len(text) < size || !isDigits(text[:size]) {
		return 0, "", false
	}
	return digitsValue(text[:size]), text[size:], true
}

// unitLetters has the letter of each unit, in order.
const unitLetters = "YMDhmsf"

// tokens returns the ways in which a layout writes the unit, the usual one first. The one for microsecond may repeat.
func (u unit) tokens() []string {
	return strings.Fields([unitCount]string{"YYYY YY", "MM M MMM MMMM", "DD D", "hh h", "mm", "ss", "f"}[u])
}

// scanLayout reads each run of a unit's letter as a field, and everything else as literals.
func scanLayout(pattern string) layout {
	l := layout{name: pattern}
	for {
		start := strings.IndexAny(pattern, unitLetters)
		if start < 0 {
			l.tail = pattern
			return l
		}
		letter := pattern[start : start+1]
		rest := strings.TrimLeft(pattern[start:], letter)
		f := field{lead: pattern[:start], unit: unit(strings.Index(unitLetters, letter)), digits: len(pattern) - start - len(rest)}
		l.fields = append(l.fields, f)
		l.has[f.unit] = true
		if f.unit == microsecond {
			l.fractionDigits = f.digits
		}
		pattern = rest
	}
}

// standardLayout is scanLayout with a free fraction after the seconds, if there are any.
func standardLayout(pattern string) layout {
	l := scanLayout(pattern)
	l.freeFraction = l.has[second]
	return l
}

// withoutSeconds returns the layout for reading a text that ends with the minutes.
func (l *layout) withoutSeconds() layout {
	fields := slices.DeleteFunc(slices.Clone(l.fields), func(f field) bool { return f.unit >= second })
	return layout{name: l.name, fields: fields, tail: l.tail, pivot: l.pivot}
}

// check reports why the layout cannot write the values of a column, which PostgreSQL prints in another.
// Only seconds and their fraction may be left out, since anything more would be a guess.
func (l *layout) check(column *layout) error {
	if l.name != trimBlanks(l.name) {
		return errors.New("must not begin or end with a blank")
	}
	var seen [unitCount]bool
	for i, f := range l.fields {
		token := f.unit.tokens()[0]
		switch run := repeat(token[:1], f.digits); {
		case !column.has[min(f.unit, second)]:
			return fmt.Errorf("cannot have %s here; MM is the month and mm the minute, and only timestamp takes both", run)
		case f.unit != microsecond && !slices.Contains(f.unit.tokens(), run):
			return fmt.Errorf("has %s; write %s", run, strings.Join(f.unit.tokens(), " or "))
		case f.isUnpadded() && l.hasDigitAfter(i):
			return fmt.Errorf("has a digit right after %s, so its end is unclear; write %s", run, token)
		case seen[f.unit]:
			return fmt.Errorf("has %s twice", token)
		}
		seen[f.unit] = true
	}
	for u := range microsecond {
		if column.has[u] && !seen[u] && (u < second || seen[microsecond]) {
			return fmt.Errorf(`lacks %s; use YYYY MM DD hh mm ss f, in upper and lower case as shown, or "iso"`, u.tokens()[0])
		}
	}
	return nil
}

func (l *layout) hasDigitAfter(i int) bool {
	next := field{lead: l.tail + " "}
	if i+1 < len(l.fields) {
		next = l.fields[i+1]
	}
	return next.lead == "" && !next.isMonthName() || next.lead != "" && isDigits(next.lead[:1])
}

// read sets m from the start of text, and returns what follows. It does not check the calendar.
func (l *layout) read(m *dateTime, text string) (rest string, err error) {
	var fraction string
	var hasLead bool
	for i := range l.fields {
		f := &l.fields[i]
		text, hasLead = strings.CutPrefix(text, f.lead)
		n, rest, ok := f.cut(text)
		switch {
		case !ok || !hasLead:
			return "", l.mismatch()
		case f.unit == microsecond:
			fraction = text[:f.digits]
		default:
			m[f.unit] = n
		}
		text = rest
	}
	if l.pivot > 0 && *m != (dateTime{}) { // all zeros is no date
		m[year] = l.pivot + (m[year]+100-l.pivot%100)%100
	}
	rest, ok := strings.CutPrefix(text, l.tail)
	if l.freeFraction && strings.HasPrefix(rest, ".") {
		fraction, rest = cutDigits(rest[1:])
		ok = fraction != ""
	}
	if !ok {
		return "", l.mismatch()
	}
	if fraction != "" {
		m[microsecond], err = l.microseconds(fraction)
	}
	return rest, err
}

func (l *layout) mismatch() error { return errors.New("expected the layout " + l.name) }

func (l *layout) microseconds(fraction string) (int, error) {
	kept := min(len(fraction), microsecondDigits)
	if !l.truncates && !isZeros(fraction[kept:]) {
		return 0, errors.New(`expected only zeros beyond six decimals, since PostgreSQL keeps microseconds; fraction="truncate" leaves the rest out of the column`)
	}
	return digitsValue(fraction[:kept]) * powersOfTen[microsecondDigits-kept], nil
}

// write appends m, or returns nil and an error if the layout would lose some of it.
func (l *layout) write(b []byte, m *dateTime) ([]byte, error) {
	lostDigits := microsecondDigits - min(l.fractionDigits, microsecondDigits)
	switch first := l.pivot; {
	case first > 0 && (m[year] < first || m[year] > first+99):
		return nil, fmt.Errorf("the layout %s holds only the years %d to %d; pivot= says which hundred", l.name, first, first+99)
	case m[second] != 0 && !l.has[second], !l.freeFraction && m[microsecond]%powersOfTen[lostDigits] != 0:
		return nil, errors.New("the layout " + l.name + " cannot hold the value's seconds or their fraction")
	}
	return l.append(b, m), nil
}

// append writes m, which the layout must hold.
func (l *layout) append(b []byte, m *dateTime) []byte {
	for i := range l.fields {
		f := &l.fields[i]
		if f.lead != "" {
			b = append(b, f.lead...)
		}
		switch n := m[f.unit]; {
		case f.unit == microsecond:
			b = appendDigits(b, n, microsecondDigits)
			b = append(b, repeat("0", f.digits-microsecondDigits)...)
			b = b[:len(b)-max(microsecondDigits-f.digits, 0)]
		case f.isMonthName():
			b = append(b, f.monthName(n)...)
		case f.isUnpadded():
			b = strconv.AppendInt(b, int64(n), 10)
		case f.digits == len("YY") && f.unit == year:
			b = appendDigits(b, n%100, f.digits)
		default:
			b = appendDigits(b, n, f.digits)
		}
	}
	if l.freeFraction && m[microsecond] != 0 {
		b = appendDigits(append(b, '.'), m[microsecond], microsecondDigits)
		for b[len(b)-1] == '0' {
			b = b[:len(b)-1]
		}
	}
	return append(b, l.tail...)
}

// appendDigits appends n, padded with zeros to a count of digits that it does not exceed.
func appendDigits(b []byte, n, digits int) []byte {
	for range digits {
		b = append(b, '0')
	}
	for i := len(b) - 1; n > 0; i, n = i-1, n/10 {
		b[i] += byte(n % 10)
	}
	return b
}

var powersOfTen = [microsecondDigits + 1]int{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6}
