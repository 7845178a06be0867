package formatter

import "strings"

func stripBlanksStep() Step {
	return Step{Name: "strip_blanks", Text: func(Args) (Cutter, error) { return remover{blanks}, nil }}
}

func trimStep() Step {
	return Step{Name: "trim", Text: func(Args) (Cutter, error) { return trimmer{}, nil }}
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
			return remover{args.String(chars)}, nil
		},
	}
}

// remover drops some characters, wherever they are.
type remover struct{ chars string }

func (r remover) Cut(text string) Value {
	var kept strings.Builder
	start := 0 // of the text not yet kept or dropped
	for i, c := range text {
		if strings.ContainsRune(r.chars, c) {
			kept.WriteString(text[start:i])
			dropped, _ := splitChars(text[i:], 1)
			start = i + len(dropped)
		}
	}
	if kept.Len() == 0 {
		return Of(text[start:])
	}
	kept.WriteString(text[start:])
	return Of(kept.String())
}

// trimmer drops the outer blanks.
type trimmer struct{}

func (trimmer) Cut(text string) Value { return Of(trimBlanks(text)) }
