package formatter

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of PostgreSQL's numeric.
const (
	maxWholeDigits    = 131072
	maxFractionDigits = 16383
	maxExponent       = 1<<30 - 2
)

// groupDigits is the number of digits between two group separators.
const groupDigits = 3

func decimalStep() Step {
	var (
		scale = IntParam{Name: "scale", Max: maxWidth}
		sign  = StringParam{Name: "sign", Default: "leading", OneOf: []string{"leading", "trailing"}}
		width = IntParam{Name: "width", Max: maxWidth}
		pad   = StringParam{Name: "pad", Default: " ", OneOf: []string{" ", "0"}}
		point = StringParam{Name: "point", Default: ".", OneOf: []string{".", ","}}
		group = StringParam{Name: "group"}

		implied   = IntParam{Name: "implied", Need: Optional, Min: 1, Max: maxWidth}
		ambiguous = StringParam{Name: "ambiguous", Need: Optional, OneOf: []string{"reject"}}
		zeros     = StringParam{Name: "zeros", Need: Optional, OneOf: []string{"reject"}}
	)
	return Step{
		Name:      "decimal",
		Params:    []Param{scale, sign, width, pad, point, group},
		Nullable:  true,
		afterNull: []Param{implied, ambiguous, zeros},
		Typed: func(args Args) (Formatter, error) {
			d := &decimal{
				scale:        args.Int(scale),
				trailingSign: args.String(sign) == "trailing",
				width:        args.Int(width),
				pad:          args.String(pad),
				point:        args.String(point),
				group:        args.String(group),
				implied:      args.Int(implied),
				onlyCertain:  args.Has(ambiguous),
				noZeros:      args.Has(zeros),
			}
			switch {
			case d.implied > 0 && (d.scale > 0 || d.group != "" || d.point != "." || d.onlyCertain):
				return nil, args.Refuse(implied, "means digits without a point, so it does not go with scale, point, group or ambiguous")
			case d.noZeros && d.pad == "0":
				return nil, args.Refuse(zeros, `does not go with pad="0"`)
			case d.group == "":
			case d.group == d.point:
				return nil, args.Refuse(group, "must differ from point, which is "+strconv.Quote(d.point))
			case !isGroupSeparator(d.group):
				return nil, args.Refuse(group, "must be one character, and no letter, digit or sign")
			case d.pad == "0":
				return nil, args.Refuse(group, `does not go with pad="0"`)
			}
			return d, nil
		},
	}
}

func isGroupSeparator(s string) bool {
	r, size := utf8.DecodeRuneInString(s)
	return size == len(s) && r != '+' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// decimal is a number of any precision. It only moves digits, so it cannot round.
type decimal struct {
	scale, width      int
	trailingSign      bool
	pad, point, group string
	implied           int  // how many of the digits are decimals, where no point is written
	onlyCertain       bool // a number such as 1.250 is neither read nor written
	noZeros           bool // nor is 007
}

func (*decimal) Type() Type { return Numeric }

func (d *decimal) Parse(text string) (Value, error) {
	text, ok := content(text)
	if !ok {
		return Value{}, nil
	}
	unsigned, negative := cutSign(text)
	whole, rest := d.cutWhole(unsigned)
	var fraction string
	if after, found := strings.CutPrefix(rest, d.point); found {
		fraction, rest = cutDigits(after)
	}
	exponent, ok := parseExponent(rest)
	switch isNumber := ok && (whole != "" || fraction != ""); {
	case d.implied > 0 && !isDigits(unsigned):
		return Value{}, errors.New("expected digits without a point")
	case (!isNumber || d.onlyCertain) && isAmbiguous(unsigned):
		return Value{}, bothReadings(unsigned, negative)
	case !isNumber:
		return Value{}, errors.New("expected a number such as 1" + d.group + "234" + d.point + "5")
	case d.noZeros && (whole != stripZeros(whole) || rest != "" || strings.Contains(text, "+")):
		return Value{}, errors.New("expected a number without a leading zero, a plus or an exponent, which would make it a code")
	}
	if whole, fraction, ok = shiftPoint(whole, fraction, exponent-d.implied); !ok {
		return Value{}, errors.New("expected a number within the range of numeric")
	}
	negative = negative && (whole != "0" || !isZeros(fraction))
	return Of(printNumeric(negative, whole, fraction, text)), nil
}

// isAmbiguous reports whether a number without its sign has a point or a comma that could as well stand between thousands.
func isAmbiguous(number string) bool {
	whole, rest := cutDigits(number)
	return whole != "" && len(whole) <= groupDigits && whole[0] != '0' &&
		len(rest) == 1+groupDigits && (rest[0] == '.' || rest[0] == ',') && isDigits(rest[1:])
}

func bothReadings(number string, negative bool) error {
	whole, last := number[:len(number)-groupDigits-1], number[len(number)-groupDigits:]
	return &AmbiguousError{Of(printNumeric(negative, whole+last, "", "")), Of(printNumeric(negative, whole, last, ""))}
}

// cutWhole splits s after the digits before the point, which it returns without
// separators. A separator in a wrong position is left in rest.
func (d *decimal) cutWhole(s string) (whole, rest string) {
	whole, rest = cutDigits(s)
	if d.group == "" || whole == "" || len(whole) > groupDigits || whole[0] == '0' {
		return whole, rest
	}
	for strings.HasPrefix(rest, d.group) {
		digits, after := cutDigits(rest[len(d.group):])
		if len(digits) != groupDigits {
			break
		}
		rest = after
	}
	return strings.ReplaceAll(s[:len(s)-len(rest)], d.group, ""), rest
}

// parseExponent reads what follows a number's digits: nothing, or an exponent such as E+02.
func parseExponent(s string) (exponent int, ok bool) {
	if s == "" {
		return 0, true
	}
	if s[0] != 'e' && s[0] != 'E' {
		return 0, false
	}
	// An overflow gives the nearest int, which shiftPoint refuses.
	exponent, err := strconv.Atoi(s[1:])
	return exponent, err == nil || errors.Is(err, strconv.ErrRange)
}

// shiftPoint multiplies a number by a power of ten and strips its leading zeros.
// It fails, before making any digits, if numeric cannot hold the result.
func shiftPoint(whole, fraction string, exponent int) (_, _ string, ok bool) {
	if exponent < -maxExponent || exponent > maxExponent || len(fraction)-exponent > maxFractionDigits {
		return "", "", false
	}
	if exponent != 0 {
		digits := strings.TrimLeft(whole+fraction, "0")
		scale := len(fraction) - exponent
		switch point := len(digits) - scale; {
		case digits == "" || point <= 0:
			whole, fraction = "", repeat("0", -point)+digits
		case point > maxWholeDigits:
			return "", "", false
		case scale < 0:
			whole, fraction = digits+repeat("0", -scale), ""
		default:
			whole, fraction = digits[:point], digits[point:]
		}
	}
	whole = cmp.Or(stripZeros(whole), "0")
	return whole, fraction, len(whole) <= maxWholeDigits
}

// printNumeric writes a number as PostgreSQL does. Most inbound texts already end in that form.
func printNumeric(negative bool, whole, fraction, inbound string) string {
	var buffer [48]byte
	b := buffer[:0]
	if negative {
		b = append(b, '-')
	}
	b = append(b, whole...)
	if fraction != "" {
		b = append(append(b, '.'), fraction...)
	}
	return suffixOrCopy(inbound, b)
}

func (d *decimal) Format(value Value) (string, bool, error) {
	if !value.Valid {
		return "", false, nil
	}
	unsigned, negative := strings.CutPrefix(value.Text, "-")
	whole, fraction, pointed := strings.Cut(unsigned, ".")
	if !isDigits(whole) || pointed && !isDigits(fraction) {
		return "", false, errors.New("only a finite number can be written")
	}

	if d.implied > 0 {
		decimals, rest := splitChars(fraction, d.implied)
		if !isZeros(rest) {
			return "", false, errors.New("the value has more decimals than the format implies")
		}
		whole, pointed = stripZeros(whole+decimals+repeat("0", d.implied-len(decimals))), false
	}

	var buffer [48]byte
	b := buffer[:0]
	leadingSign := negative && !d.trailingSign
	if leadingSign {
		b = append(b, '-')
	}
	start := len(b)
	b = d.appendWhole(b, whole)
	if pointed || d.scale > 0 {
		b = append(append(b, d.point...), fraction...)
		b = append(b, repeat("0", d.scale-len(fraction))...)
	}
	switch {
	case !d.onlyCertain || !isAmbiguous(string(b[start:])):
	case len(whole) > groupDigits:
		b = append(b[:start], whole...)
	default:
		b = append(b, '0')
	}
	if negative && d.trailingSign {
		b = append(b, '-')
	}

	if d.width == 0 {
		return suffixOrCopy(value.Text, b), true, nil
	}
	padding := repeat(d.pad, d.width-utf8.RuneCount(b))
	if leadingSign && d.pad == "0" {
		return "-" + padding + string(b[1:]), true, nil
	}
	return padding + string(b), true, nil
}

func (d *decimal) appendWhole(b []byte, whole string) []byte {
	for d.group != "" && len(whole) > groupDigits {
		size := (len(whole)-1)%groupDigits + 1
		b = append(append(b, whole[:size]...), d.group...)
		whole = whole[size:]
	}
	return append(b, whole...)
}

func scientificStep() Step {
	scale := IntParam{Name: "scale", Default: 15, Max: maxWidth}
	return Step{
		Name:     "scientific",
		Params:   []Param{scale},
		Nullable: true,
		Typed: func(args Args) (Formatter, error) {
			return &scientific{decimal{point: ".", scale: args.Int(scale)}}, nil
		},
	}
}

// scientific is a decimal that is written with an exponent, as SAP writes its type FLTP.
type scientific struct{ decimal }

func (s *scientific) Format(value Value) (string, bool, error) {
	if _, present, err := s.decimal.Format(value); err != nil || !present {
		return "", false, err
	}
	unsigned, negative := strings.CutPrefix(value.Text, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	exponent := len(digits) - len(fraction) - 1
	if digits == "" {
		digits, exponent = "0"+fraction, 0
	}
	mantissa := strings.TrimSuffix(digits[:1]+"."+digits[1:]+repeat("0", s.scale+1-len(digits)), ".")
	if negative {
		mantissa = "-" + mantissa
	}
	return fmt.Sprintf("%sE%+03d", mantissa, exponent), true, nil
}
