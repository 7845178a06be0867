package formatter

import (
	"errors"
	"strconv"
	"strings"
)

// bigintDigits is the most digits that always fit a bigint.
const bigintDigits = 18

func integerStep() Step {
	return Step{Name: "integer", Nullable: true, Typed: func(Args) (Formatter, error) { return integer{}, nil }}
}

func leadingZerosStep() Step {
	width := IntParam{Name: "width", Need: Required, Min: 1, Max: maxWidth}
	return Step{
		Name:     "leading_zeros",
		Params:   []Param{width},
		Nullable: true,
		Typed:    func(args Args) (Formatter, error) { return integer{args.Int(width)}, nil },
	}
}

// integer is a whole number, padded with zeros to a width that includes its sign.
type integer struct{ width int }

func (n integer) Type() Type {
	if n.width > bigintDigits {
		return Numeric
	}
	return Bigint
}

func (n integer) Parse(text string) (Value, error) {
	text, ok := content(text)
	if !ok {
		return Value{}, nil
	}
	digits, negative := cutSign(text)
	if !isDigits(digits) {
		return Value{}, errors.New("expected a whole number")
	}
	digits = stripZeros(digits)
	number := digits
	if negative && digits != "0" {
		number = "-" + digits
	}
	if len(digits) > bigintDigits {
		if _, err := strconv.ParseInt(number, 10, 64); err != nil && n.Type() == Bigint || len(digits) > maxWholeDigits {
			return Value{}, errors.New("expected a number within the range of " + string(n.Type()))
		}
	}
	return Of(number), nil
}

func (n integer) Format(value Value) (string, bool, error) {
	if !value.Valid {
		return "", false, nil
	}
	digits, negative := strings.CutPrefix(value.Text, "-")
	if !isDigits(digits) {
		return "", false, errors.New("only a whole number without decimals can be written")
	}
	zeros := repeat("0", n.width-len(value.Text))
	if negative {
		return "-" + zeros + digits, true, nil
	}
	return zeros + digits, true, nil
}

// cutSign removes one sign from the start of s or, as SAP writes it, from the end. s is not empty.
func cutSign(s string) (unsigned string, negative bool) {
	switch first, last := s[0], s[len(s)-1]; {
	case first == '-' || first == '+':
		return s[1:], first == '-'
	case last == '-' || last == '+':
		return s[:len(s)-1], last == '-'
	}
	return s, false
}
