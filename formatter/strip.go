package formatter

import "strings"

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
