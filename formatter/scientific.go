package formatter

import (
	"fmt"
	"strings"
)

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
