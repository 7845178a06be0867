package formatter

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"unicode/utf8"
)

// substringStep keeps the start of a text. Either limit is unset at its zero value.
func substringStep() Step {
	var (
		size      = IntParam{Name: "size", Max: math.MaxInt32}
		separator = StringParam{Name: "separator"}
	)
	return Step{
		Name:   "substring",
		Params: []Param{size, separator},
		Text: func(args Args) (Cutter, error) {
			limit, stop := args.Int(size), args.String(separator)
			if limit == 0 && stop == "" {
				return nil, errors.New("give a size above 0, a separator or both")
			}
			return cutFunc(func(text string) Value {
				if stop != "" {
					text, _, _ = strings.Cut(text, stop)
				}
				return Of(sliceChars(text, 0, cmp.Or(limit, len(text))))
			}), nil
		},
	}
}

func cutStep() Step {
	var (
		from = IntParam{Name: "from"}
		to   = IntParam{Name: "to", Need: Required}
	)
	return Step{
		Name:   "cut",
		Params: []Param{from, to},
		Text:   func(args Args) (Cutter, error) { return cut{args.Int(from), args.Int(to)}, nil },
	}
}

// cut is Pentaho's Strings cut, with all its edge cases, but counting characters and not UTF-16 units.
type cut struct{ from, to int }

func (c cut) Cut(text string) Value {
	n := utf8.RuneCountInString(text)
	switch {
	case n == 0, c.from == 0 && c.to == 0:
		return Of(text)
	case c.from >= 0 && c.to >= 0:
		if c.from > n || c.to < c.from {
			return Value{}
		}
		return Of(sliceChars(text, c.from, c.to-c.from))
	case c.from <= 0 && c.to < 0: // both count from the end, so to is the left edge
		if c.from < -n || c.from < c.to {
			return Value{}
		}
		start := max(n+c.to, 0)
		return Of(sliceChars(text, start, n+c.from-start))
	}
	return Of(text)
}

// cutFunc is a built-in text step.
type cutFunc func(text string) Value

func (f cutFunc) Cut(text string) Value { return f(text) }

func stripBlanksStep() Step {
	return Step{Name: "strip_blanks", Text: func(Args) (Cutter, error) { return remover(blanks), nil }}
}

func trimStep() Step {
	trim := cutFunc(func(text string) Value { return Of(trimBlanks(text)) })
	return Step{Name: "trim", Text: func(Args) (Cutter, error) { return trim, nil }}
}

func removeStep() Step {
	chars := StringParam{Name: "chars", Need: Required}
	return Step{
		Name:   "remove",
		Params: []Param{chars},
		Text: func(args Args) (Cutter, error) {
			if args.String(chars) == "" {
				return nil, args.Refuse(chars, "must list at least one character")
			}
			return remover(args.String(chars)), nil
		},
	}
}

// remover drops some characters, wherever they are.
func remover(chars string) cutFunc {
	isDropped := func(c rune) bool { return strings.ContainsRune(chars, c) }
	return func(text string) Value { return Of(strings.Join(strings.FieldsFunc(text, isDropped), "")) }
}
