package tune

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/idocdb/formatter"
)

// bigintDigits is the most digits that always fit a bigint.
const bigintDigits = 18

var (
	fraction = regexp.MustCompile(`^\s*[-+]?(0|[1-9]\d*)\.\d+([eE][-+]\d+)?[-+]?\s*$`)
	// One digit after a comma may as well be a list, such as 1,2. Three may be thousands.
	otherFraction = regexp.MustCompile(`^\s*[-+]?((0|[1-9]\d*),(\d\d|\d{4,})|(0|[1-9]\d{3,}),\d{3}|[1-9]\d{0,2}((,\d{3})+\.|(\.\d{3})+,|([ '’\x{a0}\x{202f}]\d{3})+[.,])\d+)[-+]?\s*$`)
	// A longer number, or one with a plus, is rather an identifier or a telephone number.
	wholeNumber = regexp.MustCompile(`^\s*(0|-?[1-9]\d{0,14})\s*$`)
	scientific  = regexp.MustCompile(`^-?\d\.(\d+)E[-+]\d\d+$`)
	zeroPadded  = regexp.MustCompile(`^-?0\d`)
	// deepOutline has several points that cannot stand between thousands.
	deepOutline = regexp.MustCompile(`^\d+(\.\d+)+\.\d\d?$`)
	// outlineNumber matches few enough texts to remember them all.
	outlineNumber = regexp.MustCompile(`^[1-9]\d?\.[1-9]0?$`)
)

func isFraction(text string) bool {
	return fraction.MatchString(text) || otherFraction.MatchString(text)
}

// looksDecimal reports whether a field may hold decimals, whatever it is called.
func (field field) looksDecimal() bool {
	return field.any(isFraction) && !field.any(zeroPadded.MatchString) && !field.any(deepOutline.MatchString) && !field.outline.merges()
}

// looksWhole reports whether whole numbers make a field a number, although its name does not end in an amount's word.
// Codes mostly have one length.
func (field field) looksWhole() bool {
	numbers := slices.DeleteFunc(field.filled(), func(text string) bool { return !wholeNumber.MatchString(text) })
	if len(numbers) == 0 || field.mayBeCode || !slices.ContainsFunc(numbers, func(text string) bool { return !isCompactDate(text) }) {
		return false
	}
	return field.namesAmount || slices.ContainsFunc(numbers, func(text string) bool { return len(trim(text)) != len(trim(numbers[0])) })
}

// isCompactDate is true of a day in this century or the last, written as 20260131.
func isCompactDate(text string) bool {
	day, err := time.Parse("20060102", trim(text))
	return err == nil && 1900 <= day.Year() && day.Year() < 2100
}

// noZeros marks the format of a field that only whole numbers made a number. It becomes text at its first other text.
var noZeros = stringArg("zeros", "reject")

func isGuessed(format string) bool { return strings.Contains(format, noZeros.Name+"="+noZeros.Value) }

func integersFor(texts []string) []step {
	steps := []step{newStep("integer")}
	for _, text := range texts {
		if len(text) > bigintDigits && !isWord(text) {
			return nil
		}
		if zeroPadded.MatchString(text) {
			steps = appendNew(steps, sizedStep("leading_zeros", len(text)))
		}
	}
	return steps
}

// An outline watches a field for item numbers such as 1.1 and 1.10, which a numeric column would merge.
type outline struct {
	numbers   map[string]bool
	hasTwins  bool
	hasAmount bool // a text such as 12.05 or 0.5, which numbers no item
}

func (o *outline) merges() bool { return o.hasTwins && !o.hasAmount }

func (o *outline) add(text string) {
	whole, decimals, hasPoint := strings.Cut(text, ".")
	if !hasPoint || o.hasAmount || o.numbers[text] {
		return
	}
	if whole == "0" || len(decimals) > 2 || len(decimals) == 2 && decimals[0] == '0' {
		o.hasAmount = fraction.MatchString(text)
	}
	if o.hasTwins || len(text) > len("99.10") || !outlineNumber.MatchString(text) {
		return
	}
	o.hasTwins = o.numbers[text+"0"] || o.numbers[strings.TrimSuffix(text, "0")]
	o.numbers = put(o.numbers, strings.Clone(text), true)
}

func (f *formats) decimalsFor(field field) []step {
	usual := f.compile(field.notation.step().String())
	texts := slices.DeleteFunc(field.filled(), func(text string) bool { return !reads(usual, text) })
	base := newStep("decimal")
	// Outside SAP, 100.0 is how a program prints a float, and no agreed scale.
	if scale := paddedScale(texts, field.notation.point); scale > 1 || scale == 1 && field.sap {
		base = base.with(intArg("scale", scale))
	}
	signs := []step{base, base.with(stringArg("sign", "trailing"))}
	if field.sap {
		slices.Reverse(signs)
	}
	paddings := [][]argument{nil}
	for _, text := range texts {
		if width := intArg("width", len(text)); text[0] == ' ' {
			paddings = append(paddings, []argument{width})
		} else if zeroPadded.MatchString(text) {
			paddings = append(paddings, []argument{width, stringArg("pad", "0")})
		}
	}
	var steps []step
	for _, padding := range paddings {
		for _, signed := range signs {
			steps = appendNew(steps, signed.with(padding...).with(field.notation.step().args...))
		}
	}
	for _, text := range texts {
		if match := scientific.FindStringSubmatch(text); match != nil {
			steps = appendNew(steps, sizedStep("scientific", len(match[1])))
		}
	}
	return steps
}

// paddedScale returns the number of decimals that every text has, if one of
// them ends in a zero and so shows that the sender pads to it. Otherwise it is 0.
func paddedScale(texts []string, point string) int {
	scale, padded := 0, false
	for i, text := range texts {
		_, decimals, _ := strings.Cut(strings.TrimRight(text, blanks+"+-"), point)
		if i > 0 && len(decimals) != scale || strings.ContainsAny(text, "eE") {
			return 0
		}
		scale = len(decimals)
		padded = padded || strings.HasSuffix(decimals, "0")
	}
	if !padded {
		return 0
	}
	return scale
}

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
