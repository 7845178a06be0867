package formatter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
)

// content returns text without the blanks around it, and whether that is a value at all.
func content(text string) (string, bool) {
	text = trimBlanks(text)
	return text, text != "" && text != idoc.NoData
}

var nullParam = StringParam{Name: "null", Need: Optional}

// withNull applies the argument null, if there is one. A text that already
// means a value is refused, or that value would come back as NULL.
func withNull(f Formatter, args Args) (Formatter, error) {
	if !args.Has(nullParam) {
		return f, nil
	}
	null := args.String(nullParam)
	if value, err := f.Parse(null); err == nil && value.Valid {
		return nil, args.Refuse(nullParam, fmt.Sprintf("cannot be %q, which is the value %s", null, value.Text))
	}
	return nullText{f, null}, nil
}

// nullText writes NULL as a text instead of leaving the field out.
type nullText struct {
	Formatter
	null string
}

func (s nullText) Parse(text string) (Value, error) {
	if text == s.null {
		return Value{}, nil
	}
	value, err := s.Formatter.Parse(text)
	if err != nil && trimBlanks(text) == trimBlanks(s.null) {
		return Value{}, nil
	}
	return value, err
}

func (s nullText) Format(value Value) (string, bool, error) {
	if !value.Valid {
		return s.null, true, nil
	}
	return s.Formatter.Format(value)
}

func nullStep() Step {
	return Step{
		Name:   "null",
		Params: []Param{listOf(`"WORD"`)},
		Typed: func(args Args) (Formatter, error) {
			return nullWords(slice.Map(args.list, trimBlanks)), nil
		},
	}
}

// nullWords reads some words as NULL, and writes none. It has no type, so it stands only beside "or".
type nullWords []string

func (nullWords) Type() Type { return "" }

func (w nullWords) Parse(text string) (Value, error) {
	if text = trimBlanks(text); slices.ContainsFunc(w, func(word string) bool { return strings.EqualFold(word, text) }) {
		return Value{}, nil
	}
	return Value{}, errors.New("expected a word that null lists")
}

func (nullWords) Format(Value) (string, bool, error) { return "", false, errors.ErrUnsupported }
