package formatter_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"example.com/idocdb/formatter"
)

const manual = "../docs/formats.md"

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestDocsListEveryStep(t *testing.T) {
	t.Parallel()
	page := readPage(t, manual)
	for _, signature := range formatter.NewRegistry().Steps() {
		if !strings.Contains(page, "\n| `"+signature+"` |") {
			t.Errorf("no row for %s", signature)
		}
	}
}

func TestExamples(t *testing.T) {
	t.Parallel()
	checkExamples(t, manual)
	checkExamples(t, "testdata/examples.md")
}

func checkExamples(t *testing.T, page string) {
	t.Helper()
	examples := 0
	for block := range strings.SplitSeq(readPage(t, page), "\n\n") {
		if !strings.HasPrefix(block, "| Format | Text | Value |") {
			continue
		}
		lines := strings.Split(strings.TrimSpace(block), "\n")
		header := cells(lines[0])
		for _, line := range lines[2:] {
			examples++
			row := cells(line)
			t.Run(row[0], func(t *testing.T) { checkExample(t, header[len(header)-1], row) })
		}
	}
	if examples == 0 {
		t.Errorf("%s has no examples", page)
	}
}

func checkExample(t *testing.T, lastColumn string, row []string) {
	t.Helper()
	chain, last := compile(t, row[0]), row[len(row)-1]
	value := parsed(chain, outcome(t, row[1]))
	if value != outcome(t, row[2]) {
		t.Fatalf("the value is %q, not %s", value, row[2])
	}
	if lastColumn == "Written" && value != refused && written(chain, value) != outcome(t, last) {
		t.Errorf("it writes %q, not %s", written(chain, value), last)
	}
	if lastColumn == "Stands for" && chain.String() != compile(t, last).String() {
		t.Errorf("it stands for %s, not %s", chain, last)
	}
}

// cells returns the cells of a Markdown table's row, without their backquotes.
func cells(line string) []string {
	row := strings.Split(strings.Trim(line, "|"), " | ")
	for i, cell := range row {
		row[i] = strings.ReplaceAll(strings.Trim(cell, " `"), `\|`, "|")
	}
	return row
}

func outcome(t *testing.T, cell string) string {
	t.Helper()
	if word, ok := map[string]string{"NULL": null, "left out": absent, "error": refused}[cell]; ok {
		return word
	}
	text, err := strconv.Unquote(cell)
	if err != nil {
		t.Fatalf("cell %s: %v", cell, err)
	}
	return text
}
