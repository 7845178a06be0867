package tune

import (
	"strings"

	"example.com/idocdb/formatter"
)

// A notation is how numbers use the point and the comma. No round trip can
// show a wrong one: 1.250 comes back the same as one and as a thousand.
type notation struct {
	point, group string
	onlyCertain  bool // it does not say what 1.250 is
}

var (
	plainNotation = notation{point: "."}
	onlyCertain   = stringArg("ambiguous", "reject")
)

func (n notation) step() step {
	s := newStep("decimal")
	if n.point != "." {
		s = s.with(stringArg("point", n.point))
	}
	if n.group != "" {
		s = s.with(stringArg("group", n.group))
	}
	if n.onlyCertain {
		s = s.with(onlyCertain)
	}
	return s
}

// certainNotations read every number that has only one reading, and agree on it.
var certainNotations = func() (all []notation) {
	for _, group := range []string{"", ",", ".", " ", "'", "’", "\u00a0", "\u202f"} {
		for _, point := range []string{".", ","} {
			if point != group {
				all = append(all, notation{point, group, true})
			}
		}
	}
	return all
}()

// certainNumber returns the value of a number that has only one reading, and the simplest notation that gives it.
func (f *formats) certainNumber(text string) (formatter.Value, notation) {
	for _, n := range certainNotations {
		if !strings.Contains(text, n.group) {
			continue
		}
		if value, _ := try(f.compile(n.step().String()), text); value.Valid {
			return value, n
		}
	}
	return formatter.Value{}, notation{}
}

// evidence counts the numbers that speak for one decimal separator.
type evidence struct {
	notation
	certain   int  // such as 2.5, 0.125 or 1,250,000
	ambiguous int  // such as 1.250, where it could as well stand between thousands
	hasOther  bool // a certain one has the other separator between its thousands
}

// notationOf weighs a field's numbers. The point is the default, and only a point between thousands speaks against it.
// If the texts may be from several senders, a few certain numbers do not settle many ambiguous ones.
func (f *formats) notationOf(field field) notation {
	point, comma := &evidence{notation: plainNotation}, &evidence{notation: notation{point: ","}}
	of := map[bool]*evidence{false: point, true: comma}
	for _, ex := range field.examples {
		value, n := f.certainNumber(ex.text)
		switch e, hasOther := of[n.point == ","], n.group == "." || n.group == ","; {
		case !value.Valid && f.isAmbiguousNumber(ex.text):
			of[strings.Contains(ex.text, ",")].ambiguous += ex.count
		case value.Valid && (hasOther || strings.Contains(ex.text, n.point)):
			e.certain, e.hasOther = e.certain+ex.count, e.hasOther || hasOther
			if hasOther || e.group == "" {
				e.group = n.group
			}
		}
	}
	isOneSender := field.sender != nil
	switch {
	case !isOneSender && decidesType(field.declared):
		return plainNotation
	case !isOneSender && field.usual == notation{point: ",", group: "."} && point.certain == 0:
		return field.usual
	}
	chosen, other := point, comma
	if comma.certain > point.certain && (point.ambiguous == 0 || comma.hasOther) {
		chosen, other = comma, point
	}
	n := chosen.notation
	settles := func(e *evidence) bool { return isOneSender || chosen.certain >= e.ambiguous }
	switch {
	case other.hasOther, chosen == comma && !settles(comma): // its decimal separator may stand between thousands
		n.onlyCertain = true
	case chosen.hasOther && (other.certain > 0 || !settles(other)): // and the other may stand before decimals
		n.group = ""
	}
	return n
}

func (f *formats) isAmbiguousNumber(text string) bool {
	return isAmbiguous(f.compile(certainNotations[0].step().String()), text)
}

// numberOf returns what a text means in a notation, or else in any that is certain.
func (f *formats) numberOf(text string, n notation) formatter.Value {
	value, _ := try(f.compile(n.step().String()), text)
	if !value.Valid {
		value, _ = f.certainNumber(text)
	}
	return value
}

// mixesNotations reports whether a format takes a separator for thousands in 1.250,00, and for decimals in 1.250.
// It would misread whoever writes both.
func mixesNotations(chain *formatter.Chain) bool {
	mixes := func(certain, ambiguous string) bool {
		value, _ := try(chain, ambiguous)
		return value.Text == "1.250" && reads(chain, certain)
	}
	return chain.Type() == formatter.Numeric && (mixes("1.250,00", "1.250") || mixes("1,250.00", "1,250"))
}
