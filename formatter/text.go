package formatter

import "errors"

func textStep() Step {
	return Step{Name: "text", Typed: func(Args) (Formatter, error) { return verbatim{}, nil }}
}

// verbatim keeps text as it is.
type verbatim struct{}

func (verbatim) Type() Type { return Text }

func (verbatim) Parse(text string) (Value, error) {
	if !storable(text) {
		return Value{}, errors.New("expected UTF-8 text without NUL")
	}
	return Of(text), nil
}

func (verbatim) Format(value Value) (string, bool, error) { return value.Text, value.Valid, nil }

func alphaStep() Step {
	width := IntParam{Name: "width", Need: Required, Min: 1, Max: maxWidth}
	return Step{
		Name:   "alpha",
		Params: []Param{width},
		Typed:  func(args Args) (Formatter, error) { return alpha{args.Int(width)}, nil },
	}
}

// alpha is SAP's ALPHA conversion: a key of digits alone is padded with zeros
// in documents, and any other key is not.
type alpha struct{ width int }

func (alpha) Type() Type { return Text }

func (alpha) Parse(text string) (Value, error) {
	if isDigits(text) {
		return Of(stripZeros(text)), nil
	}
	return verbatim{}.Parse(text)
}

func (a alpha) Format(value Value) (string, bool, error) {
	if isDigits(value.Text) {
		return repeat("0", a.width-len(value.Text)) + value.Text, true, nil
	}
	return verbatim{}.Format(value)
}
