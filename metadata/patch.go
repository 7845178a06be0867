package metadata

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/idocdb/formatter"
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

// merge returns written, which is what a user wrote for old, changed to say wanted. Whatever the change does not concern
// keeps its node, and so its comments, quotes and parameters.
func merge(written, old, wanted node) node {
	if old.equal(wanted) {
		return written
	}
	merged := *wanted.Node
	switch {
	case wanted.isText() && written.isMap() && written.isFlow() && !written.has(formatKey) && written.isOneLine():
		// A fixed value becomes a field in the short form.
	case wanted.isMap() || written.isMap():
		merged = *long(written).Node
		merged.Content = mergeEntries(long(written), long(old), long(wanted))
	case wanted.isText() && written.isText():
		merged.Value = keepParams(written.Value, old.Value, wanted.Value)
	case !wanted.isText():
		if !written.isText() {
			merged = *written.Node
		}
		merged.Content = slices.Clone(wanted.Content)
		for i, item := range wanted.list() {
			if k := slices.IndexFunc(old.list(), item.equal); k >= 0 && !written.isText() {
				merged.Content[i] = written.Content[k]
			}
		}
	}
	merged.LineComment = written.LineComment
	return node{&merged}
}

// long returns an element's value as a map.
func long(n node) node {
	if n.isMap() {
		return n
	}
	format := *n.Node
	format.LineComment, format.FootComment = "", ""
	return newMap(yaml.FlowStyle, entry{newText(formatKey), node{&format}})
}

func mergeEntries(written, old, wanted node) []*yaml.Node {
	var entries, removed []entry
	for _, e := range written.entries() {
		before, had := old.find(e.key.Value)
		after, has := wanted.find(e.key.Value)
		switch {
		case had && has:
			e.value = merge(e.value, before.value, after.value)
		case has: // it was written with its default, such as false or {}
			e.value = merge(e.value, e.value, after.value)
		case had:
			removed = append(removed, e)
			continue
		}
		entries = append(entries, e)
	}

	order := places(wanted)
	byOrder := func(a, b entry) int { return order[a.key.Value] - order[b.key.Value] }
	if kept := slices.DeleteFunc(old.entries(), func(e entry) bool { return order[e.key.Value] == 0 }); !slices.IsSortedFunc(kept, byOrder) {
		slices.SortStableFunc(entries, byOrder)
	}
	for _, e := range wanted.entries() {
		// A default need not be written. But text is the default format only where there are no children.
		before, had := old.find(e.key.Value)
		if written.has(e.key.Value) || had && before.value.equal(e.value) && !wanted.has(elementsKey) {
			continue
		}
		if len(removed) > 0 { // it takes that key's place, and its comments
			key := *removed[0].key.Node
			key.Value, e.value.LineComment = e.key.Value, removed[0].value.LineComment
			e.key, removed = node{&key}, removed[1:]
		}
		next := slices.IndexFunc(entries, func(other entry) bool { return byOrder(other, e) > 0 })
		if next < 0 {
			next = len(entries)
		}
		entries = slices.Insert(entries, next, e)
	}
	return newMap(block, entries...).Content
}

// places returns where each key stands in a map, counted from 1.
func places(n node) map[string]int {
	places := map[string]int{}
	for i, e := range n.entries() {
		places[e.key.Value] = i + 1
	}
	return places
}

// keepParams returns the format wanted, in which the steps that old has too are as the user wrote them.
func keepParams(written, old, wanted string) string {
	masked := formatter.Split(written)
	filled := formatter.Split(old)
	steps := formatter.Split(wanted)
	for i := range min(len(steps), len(filled)) {
		if len(masked) == len(filled) && steps[i] == filled[i] {
			steps[i] = masked[i]
		}
	}
	if format := strings.Join(steps, " | "); maskPattern.MatchString(format) {
		return format
	}
	return wanted
}
