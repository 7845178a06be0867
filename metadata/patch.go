package metadata

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

var (
	// gapPattern matches a line that holds no key and no value.
	gapPattern = regexp.MustCompile(`^(?:---|\.\.\.)?\s*(?:#.*)?\s*$`)
	// commentPattern matches a text in quotes, or else the blanks before a comment and that comment.
	commentPattern = regexp.MustCompile(`(?m)[ \[{]'.*?'|[ \[{]"(?:\\.|.)*?"|(^|[ \t]+)(#.*\n)`)
	// blockHeaderPattern matches a line after which # is text.
	blockHeaderPattern = regexp.MustCompile(`:\s+[|>][-+\d]*\s+(?:#|$)`)
)

// A patcher copies a text, and has the library write only the entries that have changed.
// The library alone would drop empty lines, and move comments.
type patcher struct {
	lines  []string // the first is empty, so that they count from 1
	indent int
	out    strings.Builder
}

// patch takes the text of before, and returns a text of after. Their keys are the same if they have the same Line.
func patch(text string, before, after node) string {
	complete := strings.TrimSuffix(text, "\n") + "\n"
	p := &patcher{lines: slices.AppendSeq([]string{""}, strings.Lines(complete)), indent: indentStep}
	for _, e := range before.entries() {
		if e.value.isBlockMap() {
			p.indent = e.value.Column - e.key.Column
		}
	}
	p.copy(1, before.Line)
	if before.isBlockMap() {
		p.entries(before, after, before.Line, len(p.lines))
	} else {
		p.replace(after, 1, before.Line, len(p.lines))
	}
	return strings.TrimSuffix(p.out.String(), complete[len(text):])
}

func (p *patcher) copy(from, to int) { p.out.WriteString(strings.Join(p.lines[from:to], "")) }

// entries writes after in the place of the map before, which has the lines from..to. An entry moves with the comments above it.
func (p *patcher) entries(before, after node, from, to int) {
	old := before.entries()
	starts := []int{from}
	for _, e := range old[1:] {
		starts = append(starts, p.gapAbove(e.key.Line, before.Column))
	}
	starts = append(starts, p.gapAbove(to, before.Column))
	for _, e := range after.entries() {
		i, found := slices.BinarySearchFunc(old, e.key.Line, func(e entry, line int) int { return cmp.Compare(e.key.Line, line) })
		switch {
		case !found:
			p.replace(newMap(block, e), before.Column, to, to)
		case e.key.equal(old[i].key) && e.value.equal(old[i].value):
			p.copy(starts[i], starts[i+1])
		case e.key.equal(old[i].key) && e.value.isBlockMap() && e.value.Line > 0:
			p.copy(starts[i], e.key.Line+1)
			p.entries(old[i].value, e.value, e.key.Line+1, starts[i+1])
		default:
			p.copy(starts[i], e.key.Line)
			p.replace(newMap(block, e), before.Column, e.key.Line, starts[i+1])
		}
	}
	p.copy(starts[len(old)], to)
}

// gapAbove returns the first of the empty lines and comments that lie above a line, and start no further right than column.
func (p *patcher) gapAbove(line, column int) int {
	for gapPattern.MatchString(p.lines[line-1]) && strings.Index(p.lines[line-1], "#") < column {
		line--
	}
	return line
}

// replace writes n in the place of the lines from..to, apart from the comments at their end.
// No comment is lost, but one may move above n.
func (p *patcher) replace(n node, column, from, to int) {
	end := max(from, p.gapAbove(to, math.MaxInt))
	old := strings.Join(p.lines[from:end], "")
	if from < to && blockHeaderPattern.MatchString(p.lines[from]) {
		end, old = to, p.lines[from]
	}
	fit(n, old)
	text, lost := writeYAML(n, p.indent), ""
	for _, match := range commentPattern.FindAllStringSubmatch(old, -1) {
		if blanks, comment := match[1], match[2]; !strings.Contains(text, comment) {
			lost += comment // the library has no place for it, as after a bracket
		} else if comment != "" && strings.HasSuffix(p.lines[from], comment) {
			text = strings.Replace(text, " "+comment, blanks+comment, 1)
		}
	}
	for line := range strings.Lines(lost + text) {
		if line != "\n" {
			p.out.WriteString(strings.Repeat(" ", column-1))
		}
		p.out.WriteString(line)
	}
	p.copy(end, to)
}

// fit prepares n to take the place of a text. It removes the comments from outside that text, and those that the library
// would write in a wrong place. Brackets over several lines become a block, since the library would join the lines.
func fit(n node, text string) {
	if first, _, _ := strings.Cut(n.HeadComment, "\n"); !strings.Contains(text, first) {
		n.HeadComment = ""
	}
	n.FootComment = ""
	for _, e := range n.entries() {
		e.value.HeadComment = ""
	}
	if n.isFlow() && !n.isOneLine() {
		n.Style, n.LineComment = block, ""
	}
	for _, inner := range n.Content {
		fit(node{inner}, text)
	}
}
