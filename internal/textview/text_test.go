package textview

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sketch(spans []Span) string {
	var b strings.Builder
	for _, s := range spans {
		text := s.Text
		if n := s.Elided + s.Repeat; n > 0 {
			text += fmt.Sprintf("(%d)", n)
		}
		if s.Marked {
			text = "[" + text + "]"
		}
		b.WriteString(text)
	}
	return strings.ReplaceAll(b.String(), "][", "")
}

func TestMarksCharacters(t *testing.T) {
	long, kept := strings.Repeat("x", 5000), strings.Repeat("x", 300)
	for name, c := range map[string]struct{ a, b, want string }{
		"zeros":                   {"000010", "10", "[0000]10 | 10"},
		"outer blanks":            {" a b ", "a b", "[·a·b·] | [a·b]"},
		"a blank at the end":      {"a b ", "a b", "a b[·] | a b"},
		"line ends":               {"a\r\n", "a\n", "a[␍] | a"},
		"one side empty":          {"a  b", "", "a··b | "},
		"two fields far apart":    {"1 the same here 2", "3 the same here 4", "[1] the same here [2] | [3] the same here [4]"},
		"padding":                 {"a" + strings.Repeat(" ", 40), "a", "a[···(40)] | a"},
		"invisible characters":    {"a\u202eb", "ab", "a[¤]b | ab"},
		"a non-joiner in Persian": {"می\u200cروم 1", "می\u200cروم 2", "می\u200cروم [1] | می\u200cروم [2]"},
		"one that differs":        {"می\u200cروم", "میروم", "می[¤]روم | میروم"},
		"one in a number":         {"4\u200c7", "", "4¤7 | "},
		"a long equal stretch":    {long + "1", long, kept + "(4400)" + kept + "[1] | " + kept + "(4400)" + kept},
	} {
		p := Contrast(c.a, c.b)
		if got := sketch(p.A) + " | " + sketch(p.B); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestComparesAndFolds(t *testing.T) {
	same := strings.Repeat("<S>same</S>", 100)
	var got []string
	for _, b := range Compare("<D>"+same+"<E></E><N>010</N></D>", "<D>"+same+"<N>10</N></D>", 7, true).Blocks {
		if b.Folded > 0 {
			got = append(got, fmt.Sprint(b.Folded, " folded"))
			continue
		}
		for _, row := range b.Rows {
			got = append(got, fmt.Sprint(row.Line, " ", sketch(row.A), " | ", sketch(row.B)))
		}
	}
	want := []string{
		"99 folded", "7 <S>same</S> | <S>same</S>", "7 <S>same</S> | <S>same</S>",
		"7 <E></E> | ", "7 <N>[0]10</N> | <N>10</N>", "7 </D> | </D>",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCapsAComparison(t *testing.T) {
	c := Compare(strings.Repeat("<S><N>010</N></S>", 50_000), strings.Repeat("<S><N>10</N></S>", 50_000), 1, true)
	changed := 0
	for _, b := range c.Blocks {
		for _, row := range b.Rows {
			if !row.Changed {
				continue
			}
			if changed++; sketch(row.A) != "<N>[0]10</N>" {
				t.Fatalf("the sides are out of step: %s | %s", sketch(row.A), sketch(row.B))
			}
		}
	}
	if !c.Capped || changed != maxChangedRows {
		t.Errorf("%d changed rows, capped: %v", changed, c.Capped)
	}
}

func TestHighlightOfNothingHidesTheLineEnd(t *testing.T) {
	if got := sketch(Highlight("<DAY/>\r\n", "")); got != "<DAY/>" {
		t.Errorf("got %s", got)
	}
}
