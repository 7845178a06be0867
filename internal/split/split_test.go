package split_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/idocdb/internal/split"
)

func collect(t *testing.T, r io.Reader, expression string) (records []split.Record, _ error) {
	t.Helper()
	start, err := split.Compile(expression)
	if err != nil {
		t.Fatal(err)
	}
	for record, err := range split.Records("", r, start, split.Inspector{}) {
		if err != nil {
			return records, err
		}
		records = append(records, record)
	}
	return records, nil
}

func TestRecords(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, start string
		records     []string
		lines       []int
	}{
		{"nothing", "^A", nil, nil},
		{"continued", "^A", []string{"A\nx A\n\n", "A"}, []int{1, 4}},
		{"text before the first match", "^A", []string{"x\ny\n", "A\n"}, []int{1, 3}},
		{"every line end", "^A", []string{"A\r\n", "A\r", "A\n\r", "A\r"}, []int{1, 2, 3, 5}},
		{"each alternative is anchored", "^A|B", []string{"A\nxB\n", "B\n"}, []int{1, 3}},
		{"dollar before any line end", "^A$", []string{"A\r\nAx\n", "A\r", "A"}, []int{1, 3, 4}},
		{"the line end is LF", `^A\n`, []string{"A\n", "A\r\nA"}, []int{1, 2}},
		{"blank lines", "^$", []string{"x\n", "\r\ny\n"}, []int{1, 2}},
		{"byte order marks", "^A", []string{"\uFEFFA\n", "\uFEFFA\n"}, []int{1, 2}},
		{"not UTF-8", "^A", []string{"A\xe4\n", "A\xff"}, []int{1, 2}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var want []split.Record
			for i, text := range c.records {
				want = append(want, split.Record{Text: text, Line: c.lines[i]})
			}
			text := strings.Join(c.records, "")
			for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
				if got, err := collect(t, r, c.start); err != nil || !slices.Equal(got, want) {
					t.Errorf("got %#v, %v", got, err)
				}
			}
		})
	}
}

func TestBadPatterns(t *testing.T) {
	t.Parallel()
	for _, expression := range []string{"", "A", "(?i)^A", "^(", "^A)|(B"} {
		if _, err := split.Compile(expression); err == nil {
			t.Errorf("%q was accepted", expression)
		}
	}
}

func TestRecordsComeBeforeTheStreamEnds(t *testing.T) {
	t.Parallel()
	broken := errors.New("broken")
	got, err := collect(t, io.MultiReader(strings.NewReader("A1\nA2\n"), iotest.ErrReader(broken)), "^A")
	if !errors.Is(err, broken) || !slices.Equal(got, []split.Record{{Text: "A1\n", Line: 1}}) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestRecordOverTheLimit(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it uses large inputs")
	}
	for _, end := range []string{"\n", "x"} {
		text := "A\nA" + strings.Repeat(strings.Repeat("x", 1<<20-1)+end, split.MaxRecord>>20)
		var tooLarge *split.TooLargeError
		if _, err := collect(t, strings.NewReader(text), "^A"); !errors.As(err, &tooLarge) || tooLarge.Line != 2 {
			t.Errorf("lines that end in %q: %v", end, err)
		}
	}
}
