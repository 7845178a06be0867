// Package textview shows the text of documents in HTML, alone or side by side, for the workbench and for reports.
package textview

import (
	_ "embed"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/idocdb/internal/diff"
)

// A Span is a stretch of a document's text, as it is shown.
type Span struct {
	Text   string
	Marked bool
	Glyphs bool // Text stands for blanks or control characters
	Repeat int  // and for this many of them, if it is cut short
	Elided int  // in place of Text, this many characters are left out
}

// longestPadding is how many blanks are shown one by one.
const longestPadding = 24

// A marking is a text with some of its characters marked.
type marking struct {
	text   []rune
	marked [][2]int // from and to, in order
}

// Visible returns a text with its unusual blanks shown as symbols.
func Visible(text string) []Span { return marking{text: []rune(text)}.spans() }

// Pair is two texts with the characters marked in which they differ.
type Pair struct{ A, B []Span }

// Contrast marks the characters in which two texts differ.
func Contrast(textA, textB string) Pair {
	if textA == "" || textB == "" { // it would not help to mark everything
		return Pair{Visible(textA), Visible(textB)}
	}
	a, b := marking{text: []rune(textA)}, marking{text: []rune(textB)}
	for _, d := range differences(a.text, b.text) {
		a.marked, b.marked = append(a.marked, [2]int{d.Start, d.End}), append(b.marked, [2]int{d.ReplStart, d.ReplEnd})
	}
	return Pair{a.spans(), b.spans()}
}

// differences returns one difference for everything between the common prefix and suffix. It splits
// that only at long equal parts, as between the fields of a flat record; short ones are coincidence.
func differences(a, b []rune) []lcs.Diff {
	const longestRefined, shortestEqual = 2000, 8
	start := 0
	endA, endB := len(a), len(b)
	for start < min(endA, endB) && a[start] == b[start] {
		start++
	}
	for start < min(endA, endB) && a[endA-1] == b[endB-1] {
		endA, endB = endA-1, endB-1
	}
	if max(endA, endB)-start > longestRefined {
		return []lcs.Diff{{Start: start, End: endA, ReplStart: start, ReplEnd: endB}}
	}
	var merged []lcs.Diff
	for _, d := range lcs.DiffRunes(a[start:endA], b[start:endB]) {
		d = lcs.Diff{Start: start + d.Start, End: start + d.End, ReplStart: start + d.ReplStart, ReplEnd: start + d.ReplEnd}
		if last := len(merged) - 1; last >= 0 && d.Start-merged[last].End < shortestEqual {
			merged[last].End, merged[last].ReplEnd = d.End, d.ReplEnd
		} else {
			merged = append(merged, d)
		}
	}
	return merged
}

// Highlight shows a text with the last occurrence of part marked.
func Highlight(text, part string) []Span {
	m := marking{text: []rune(text)}
	if i := strings.LastIndex(text, part); i >= 0 && part != "" {
		from := utf8.RuneCountInString(text[:i])
		m.marked = [][2]int{{from, from + utf8.RuneCountInString(part)}}
	}
	return m.spans()
}

func (m marking) spans() (spans []Span) {
	at := 0
	for _, mark := range m.marked {
		spans = m.appendStretch(spans, at, mark[0], false)
		spans, at = m.appendStretch(spans, mark[0], mark[1], true), mark[1]
	}
	// A line's end shows only where it is the difference.
	end := len(m.text)
	if end > at && m.text[end-1] == '\n' {
		end--
		if end > at && m.text[end-1] == '\r' {
			end--
		}
	}
	return m.appendStretch(spans, at, end, false)
}

// appendStretch leaves out the middle of a long stretch.
func (m marking) appendStretch(spans []Span, from, to int, marked bool) []Span {
	const kept, longest = 300, 1200 // at each end; a flat record stays whole
	if elided := to - from - 2*kept; to-from > longest {
		spans = append(m.appendStretch(spans, from, from+kept, marked), Span{Marked: marked, Elided: elided})
		from = to - kept
	}
	for from < to {
		var text []rune
		_, glyphs := m.glyph(from, marked)
		for ; from < to; from++ {
			r, isGlyph := m.glyph(from, marked)
			if isGlyph != glyphs {
				break
			}
			text = append(text, r)
		}
		s := Span{Text: string(text), Marked: marked, Glyphs: glyphs}
		if glyphs && len(text) > longestPadding && strings.Trim(s.Text, "·") == "" {
			s.Text, s.Repeat = "···", len(text)
		}
		spans = append(spans, s)
	}
	return spans
}

// glyph returns what shows for a character. A lone space between words shows as itself, unless it is marked.
func (m marking) glyph(i int, marked bool) (_ rune, isSymbol bool) {
	isWord := func(i int) bool { return i >= 0 && i < len(m.text) && !unicode.IsSpace(m.text[i]) }
	switch r := m.text[i]; {
	case r == ' ' && (marked || !isWord(i-1) || !isWord(i+1)):
		return '·', true
	case r == '\t':
		return '→', true
	case r == '\n':
		return '↵', true
	case r < ' ':
		return '␀' + r, true
	case (r == '\u200c' || r == '\u200d') && !marked && m.isJoinable(i-1) && m.isJoinable(i+1):
		return r, false
	case r == '\u00a0', unicode.In(r, unicode.Cc, unicode.Cf): // invisible, or they would reorder what is around them
		return '¤', true
	default:
		return r, false
	}
}

// isJoinable reports whether a joiner or a non-joiner beside a character is ordinary spelling, as in Persian or in an emoji.
func (m marking) isJoinable(i int) bool {
	return i >= 0 && i < len(m.text) && unicode.In(m.text[i], unicode.L, unicode.M, unicode.So, unicode.Sk) &&
		!unicode.In(m.text[i], unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Han) && m.text[i] > unicode.MaxLatin1
}

// A Line is a line of a file, with its end, or a part of a long one.
type Line struct {
	Number int
	Text   string
}

// SplitLines splits a text that starts in line first. Dense text is also split wherever two tags touch, except within <a></a>.
func SplitLines(text string, first int, dense bool) (lines []Line) {
	for l := range strings.Lines(text) {
		if !dense {
			lines = append(lines, Line{first, l})
		} else {
			for _, part := range diff.BetweenTags(l) {
				lines = append(lines, Line{first, part})
			}
		}
		first++
	}
	return lines
}

// CSS has the colours, the fonts and the parts that every page uses.
//
//go:embed base.css
var CSS string

//go:embed view.html
var definitions string

// Templates returns a new set of templates that has "spans", "text", "both-sides" and "sides", and the functions that they use.
func Templates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": Count[int], "count64": Count[int64], "number": Number[int], "number64": Number[int64],
		"visible": Visible, "contrast": Contrast,
	}).Parse(definitions))
}

// Count returns "1 row" or "1,000 rows".
func Count[N int | int64](n N, noun string) string { return english.Plural(int(n), noun, "") }

// Number writes a count with commas.
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }
