package formatter

import (
	"errors"
	"fmt"
	"strings"
)

func lookupStep() Step {
	pairs := listOf(`"CODE=VALUE"`)
	otherwise := StringParam{Name: "otherwise", Need: Optional}
	return Step{
		Name:     "lookup",
		Params:   []Param{pairs, otherwise},
		Nullable: true,
		Typed: func(args Args) (Formatter, error) {
			l := lookup{values: map[string]string{}, codes: map[string]string{}}
			for _, pair := range args.list {
				code, value, found := strings.Cut(pair, "=")
				code, value = trimBlanks(code), trimBlanks(value)
				if !found {
					return nil, fmt.Errorf(`%q has no "="; write a code and its value, as in "PCE=EA"`, pair)
				}
				if _, taken := l.values[code]; taken {
					return nil, fmt.Errorf("the code %q is given twice", code)
				}
				l.values[code] = value
				if _, taken := l.codes[value]; !taken {
					l.codes[value] = code
				}
			}
			l.otherwise = Value{Text: args.String(otherwise), Valid: args.Has(otherwise)}
			if _, hasCode := l.codes[l.otherwise.Text]; l.otherwise.Valid && !hasCode {
				return nil, args.Refuse(otherwise, "must be the value of one of the codes, so that it can be written")
			}
			return l, nil
		},
	}
}

// lookup translates the codes of documents to those of the column, and back.
type lookup struct {
	values, codes map[string]string
	otherwise     Value // of all other codes
}

func (lookup) Type() Type { return Text }

func (l lookup) Parse(text string) (Value, error) {
	code, ok := content(text)
	if value, found := l.values[code]; found || !ok {
		return Value{Text: value, Valid: found}, nil
	}
	if l.otherwise.Valid {
		return l.otherwise, nil
	}
	return Value{}, errors.New("expected one of the codes of lookup")
}

func (l lookup) Format(value Value) (string, bool, error) {
	if !value.Valid {
		return "", false, nil
	}
	code, found := l.codes[value.Text]
	if !found {
		return "", false, fmt.Errorf("lookup has no code for %q", value.Text)
	}
	return code, true, nil
}
