package textview

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/slice"
)

const (
	maxChangedRows = 300
	contextRows    = 2    // equal lines that stay visible around a difference
	maxFoldedRows  = 1000 // in all the folds that can be opened
	lookAhead      = 400  // lines in which the sides may become equal again, so that the time stays linear
)

// Comparison is inbound beside outbound.
type Comparison struct {
	Blocks []block
	Dense  bool // long lines are broken between tags
	Capped bool // it ends after maxChangedRows

	unfolds         bool
	changed, folded int // rows
}

// A block is visible rows, or a fold of equal ones.
type block struct {
	Rows   []comparedRow
	Folded int
}

type comparedRow struct {
	Pair
	Line     int // of the inbound side; 0 if it has none
	Changed  bool
	NoA, NoB bool
}

// Compare lays two texts of a document side by side. The inbound one starts in line first.
// Unless it unfolds, it lacks the equal lines that a reader could open, which suits a page with very many comparisons.
func Compare(inbound, outbound string, first int, unfolds bool) *Comparison {
	c := &Comparison{Dense: diff.IsDense(inbound) || diff.IsDense(outbound), unfolds: unfolds}
	a, b := SplitLines(inbound, first, c.Dense), SplitLines(outbound, first, c.Dense)
	// A document starts with the end of the line before it.
	if len(a) > 0 && len(b) > 0 && a[0] == b[0] && strings.TrimSpace(a[0].Text) == "" {
		a, b = a[1:], b[1:]
	}
	for len(a)+len(b) > 0 && !c.Capped {
		n := 0
		for n < min(len(a), len(b)) && a[n].Text == b[n].Text {
			n++
		}
		c.addEqual(a[:n], n == len(a) && n == len(b))
		if a, b = a[n:], b[n:]; len(a)+len(b) > 0 {
			endA, endB := nextEqual(a, b)
			c.addChanged(a[:endA], b[:endB])
			a, b = a[endA:], b[endB:]
		}
	}
	return c
}

// nextEqual returns where two sides that start differently are equal again.
func nextEqual(a, b []Line) (endA, endB int) {
	texts := func(lines []Line) []string {
		return slice.Map(lines[:min(len(lines), lookAhead)], func(l Line) string { return l.Text })
	}
	first := lcs.DiffLines(texts(a), texts(b))[0]
	return first.End, first.ReplEnd
}

func (c *Comparison) addEqual(lines []Line, last bool) {
	rows := func(lines []Line) []comparedRow {
		return slice.Map(lines, func(l Line) comparedRow {
			spans := Visible(l.Text)
			return comparedRow{Pair: Pair{spans, spans}, Line: l.Number}
		})
	}
	from, to := contextRows, len(lines)-contextRows
	if len(c.Blocks) == 0 {
		from = 0
	}
	if last {
		to = len(lines)
	}
	if to-from < 2 {
		c.Blocks = append(c.Blocks, block{Rows: rows(lines)})
		return
	}
	fold := block{Folded: to - from}
	if c.unfolds && c.folded+fold.Folded <= maxFoldedRows {
		fold.Rows, c.folded = rows(lines[from:to]), c.folded+fold.Folded
	}
	c.Blocks = append(c.Blocks, block{Rows: rows(lines[:from])}, fold, block{Rows: rows(lines[to:])})
}

// addChanged pairs the lines in their order. Where two start differently
// and one side has more lines, that side's line gets a row of its own.
func (c *Comparison) addChanged(a, b []Line) {
	var rows []comparedRow
	for ; len(a)+len(b) > 0; c.changed++ {
		if c.Capped = c.changed == maxChangedRows; c.Capped {
			break
		}
		row := comparedRow{Changed: true}
		if len(a) == 0 || len(b) == 0 || opening(a[0]) != opening(b[0]) {
			row.NoA, row.NoB = len(a) < len(b), len(b) < len(a)
		}
		var left, right Line
		if !row.NoA {
			left, a = a[0], a[1:]
		}
		if !row.NoB {
			right, b = b[0], b[1:]
		}
		row.Pair, row.Line = Contrast(left.Text, right.Text), left.Number
		rows = append(rows, row)
	}
	c.Blocks = append(c.Blocks, block{Rows: rows})
}

// opening returns a line's first tag or word.
func opening(l Line) string {
	text := strings.TrimSpace(l.Text)
	if end := strings.IndexAny(text, " >"); end >= 0 {
		return text[:end]
	}
	return text
}
