package tune

import (
	"regexp"
	"slices"
	"strings"
	"time"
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
