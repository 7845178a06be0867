package tune

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/record"
)

// isSafe reports whether a format leaves the meaning of a field's texts as it
// is. A round trip cannot tell, so every candidate has to pass this too.
func (f *formats) isSafe(format string, field field) bool {
	if format == field.current {
		return true
	}
	candidate := f.compile(format)
	if null, _, _ := candidate.Format(formatter.Value{}); trim(null) == idoc.NoData {
		return false // a value cleared in SQL would stay in SAP
	}
	var current *formatter.Chain
	if field.current != "" {
		if current = f.compile(field.current); current.Type() == formatter.Text {
			return true // such a value is its text
		}
	}
	needed := 0 // occurrences that the current format cannot read
	for _, ex := range field.examples {
		is, _ := try(candidate, ex.text)
		if current != nil {
			if was, outcome := try(current, ex.text); outcome != unreadable {
				if isRezoned := gainsZone(current, candidate) && was.Valid && is.Valid; !isRezoned && !isSameValue(was, is) {
					return false
				}
				continue
			}
			needed += ex.count
		}
		if candidate.Type() == formatter.Numeric && is.Valid && field.notation.contradicts(ex, is) {
			return false
		}
	}
	// The samples may be only a few of the documents, so one odd value is not enough to change what the stored ones mean.
	return current == nil || needed > 1 || rereadText(current, candidate) == ""
}

// contradicts reports whether the notation forbids reading a number as that value.
func (n notation) contradicts(ex *example, value formatter.Value) bool {
	want, _ := try(n.reader, ex.text)
	return slices.Contains(n.outliers, ex) || want.Valid && want != value
}

// gainsZone reports whether the same clock times are now read in a zone, of which the user is told.
func gainsZone(current, candidate *formatter.Chain) bool {
	return candidate.Type() == current.Type()+"tz"
}

// isSameValue reports whether two values are equal. A date equals its own midnight.
func isSameValue(was, is formatter.Value) bool {
	return was == is || was.Valid && strings.HasPrefix(is.Text, was.Text+" 00:00:00")
}

// rereadText returns a text that the current format writes and the candidate reads as another value, or "".
func rereadText(current, candidate *formatter.Chain) string {
	ambiguous := map[formatter.Type][]string{
		formatter.Numeric:     {"1.250", "1250"},
		formatter.Date:        {"2001-02-03"},
		formatter.Time:        {"04:05:06"},
		formatter.Timetz:      {"04:05:06+00"},
		formatter.Timestamp:   {"2001-02-03 04:05:00"},
		formatter.Timestamptz: {"2001-02-03 04:05:00+00", "2001-07-08 04:05:00+00"},
		formatter.Boolean:     {"t", "f"},
	}
	for _, value := range ambiguous[current.Type()] {
		text, _, _ := current.Format(formatter.Of(value))
		was, _ := try(current, text)
		if is, _ := try(candidate, text); was.Valid && is.Valid && !isSameValue(was, is) && !gainsZone(current, candidate) {
			return text
		}
	}
	return ""
}

// rereadWarning says if a new format would give other values to documents that are not among the samples.
func (f *formats) rereadWarning(field field, format string) *record.Problem {
	if field.current == "" {
		return nil
	}
	current, candidate := f.compile(field.current), f.compile(format)
	text := rereadText(current, candidate)
	if text == "" {
		return nil
	}
	was, _ := current.Parse(text)
	is, _ := candidate.Parse(text)
	warning := field.firstWith(current, unreadable).problem(fmt.Sprintf(
		"the samples call for %s, which reads %s as %s and not as %s", format, quote(text), is.Text, was.Text))
	warning.Hint = record.HintTuneStored
	return warning
}
