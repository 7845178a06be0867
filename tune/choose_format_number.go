package tune

import (
	"regexp"
	"slices"
	"strings"
)

// bigintDigits is the most digits that always fit a bigint.
const bigintDigits = 18

var (
	fraction = regexp.MustCompile(`^\s*[-+]?(0|[1-9]\d*)\.\d+([eE][-+]\d+)?[-+]?\s*$`)
	// One digit after a comma may as well be a list, such as 1,2.
	commaFraction = regexp.MustCompile(`^\s*[-+]?(0|[1-9][\d.]*),\d\d+[-+]?\s*$`)
	wholeNumber   = regexp.MustCompile(`^\s*[-+]?(0|[1-9]\d*)[-+]?\s*$`)
	scientific    = regexp.MustCompile(`^-?\d\.(\d+)E[-+]\d\d+$`)
	zeroPadded    = regexp.MustCompile(`^-?0\d`)
	// outlineNumber matches few enough texts to remember them all.
	outlineNumber = regexp.MustCompile(`^[1-9]\d?\.[1-9]0?$`)
)

// looksDecimal reports whether a field holds decimals, whatever it is called: some
// texts are fractions, and the others are whole numbers without leading zeros, or odd.
func (field field) looksDecimal() bool {
	fractions := fraction
	if field.notation.point == "," {
		fractions = commaFraction
	}
	isNumber := func(text string) bool { return fractions.MatchString(text) || wholeNumber.MatchString(text) }
	odd := field.count() - field.countIf(isNumber)
	return field.any(fractions.MatchString) && (odd == 0 || field.allowsOdd && field.isFew(odd) && !field.any(zeroPadded.MatchString))
}

func integersFor(texts []string) []step {
	steps := []step{newStep("integer")}
	for _, text := range texts {
		if len(text) > bigintDigits {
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
	if o.numbers == nil {
		o.numbers = map[string]bool{}
	}
	o.hasTwins = o.numbers[text+"0"] || o.numbers[strings.TrimSuffix(text, "0")]
	o.numbers[strings.Clone(text)] = true
}

func decimalsFor(field field) []step {
	texts := slices.DeleteFunc(field.filled(), func(text string) bool {
		isOutlier := slices.ContainsFunc(field.notation.outliers, func(ex *example) bool { return ex.text == text })
		return isOutlier || field.allowsOdd && !reads(field.notation.reader, text)
	})
	base := newStep("decimal")
	// Outside SAP, 100.0 is how a program prints a float, and no agreed scale.
	if scale := paddedScale(texts, field.notation.point); scale > 1 || scale == 1 && field.sap {
		base = base.with(intArg("scale", scale))
	}
	signs := []step{base, base.with(stringArg("sign", "trailing"))}
	if field.sap {
		slices.Reverse(signs)
	}
	var steps []step
	for _, padding := range paddings(texts) {
		for _, signed := range signs {
			steps = appendNew(steps, signed.with(padding...).with(field.notation.args...))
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

// paddings returns the arguments for no padding, and for each that texts show.
func paddings(texts []string) [][]argument {
	all := [][]argument{nil}
	for _, text := range texts {
		width := intArg("width", len(text))
		switch {
		case text[0] == ' ':
			all = append(all, []argument{width})
		case zeroPadded.MatchString(text):
			all = append(all, []argument{width, stringArg("pad", "0")})
		}
	}
	return all
}
