package workbench

import (
	"strings"

	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/record"
)

const excerptContext = 3 // lines on each side

type excerptLine struct {
	Number    int
	Spans     []textview.Span
	Offending bool
}

// excerptOf returns the lines around a problem, or none if the text, which starts in line first, does not reach it.
func excerptOf(text string, first int, problem *record.Problem) (excerpt []excerptLine) {
	lines := textview.SplitLines(text, first, diff.IsDense(text))
	if len(lines) > 0 && strings.HasSuffix(text, "\n") && problem.Line == lines[len(lines)-1].Number+1 {
		lines = append(lines, textview.Line{Number: problem.Line}) // the problem is that the text ends too soon
	}
	at := offendingLine(lines, problem)
	if at < 0 {
		return nil
	}
	for i := max(at-excerptContext, 0); i < min(at+excerptContext+1, len(lines)); i++ {
		shown := excerptLine{Number: lines[i].Number, Spans: textview.Visible(lines[i].Text), Offending: i == at}
		if shown.Offending {
			shown.Spans = textview.Highlight(lines[i].Text, problem.Value)
		}
		excerpt = append(excerpt, shown)
	}
	return excerpt
}

// offendingLine picks, among the parts of the problem's line, the first that best shows its field and its value.
func offendingLine(lines []textview.Line, problem *record.Problem) int {
	field := problem.Path[strings.LastIndexAny(problem.Path, "/@:")+1:]
	at, best := -1, -1
	for i, l := range lines {
		if l.Number != problem.Line {
			continue
		}
		score := 0
		for _, sign := range []string{field, problem.Value, ">" + problem.Value + "<"} {
			if strings.Contains(l.Text, sign) {
				score++
			}
		}
		if score > best {
			at, best = i, score
		}
	}
	return at
}
