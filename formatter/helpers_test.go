package formatter_test

import (
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/formatter"
)

// Outcomes that are not a text, written so that no case can mean them as one.
const (
	null    = "\x00NULL"
	absent  = "\x00left out"
	refused = "\x00error"
)

func compile(tb rapid.TB, format string) *formatter.Chain {
	tb.Helper()
	chain, err := formatter.NewRegistry().Compile(format, nil)
	if err != nil {
		tb.Fatalf("Compile(%q): %v", format, err)
	}
	return chain
}

func parsed(f formatter.Formatter, text string) string {
	switch value, err := f.Parse(text); {
	case err != nil:
		return refused
	case !value.Valid:
		return null
	default:
		return value.Text
	}
}

func written(f formatter.Formatter, value string) string {
	column := formatter.Of(value)
	if value == null {
		column = formatter.Value{}
	}
	switch text, present, err := f.Format(column); {
	case err != nil:
		return refused
	case !present:
		return absent
	default:
		return text
	}
}

// A conversion is a named case of Parse or Format.
type conversion struct{ name, format, in, want string }

func run(t *testing.T, convert func(formatter.Formatter, string) string, cases []conversion) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := convert(compile(t, c.format), c.in); got != c.want {
				t.Errorf("%s of %.60q = %.60q, want %.60q", c.format, c.in, got, c.want)
			}
		})
	}
}
