package reselect

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/charset"
	"example.com/idocdb/record"
)

// Expect compares the rows with golden files, because two columns that were
// swapped still pass the round trip.
//
// An input file NAME has the golden file NAME.rows. After a line `document 1`,
// it has a line `table[seq].column = "value"` for each value that is not NULL.
type Expect struct {
	Dir    string
	Update bool // write the golden files, and compare nothing
}

// golden is the golden file of the input that is being read.
type golden struct {
	Expect
	pathsByName map[string][]string // the inputs' absolute paths, by file name

	input    string
	first    *record.Message // of the input, which --start may split into several
	line     int             // of its first document
	path     string
	number   int                       // of the current document in the input
	expected map[int]map[string]string // by number; nil if the file is missing
	updated  bytes.Buffer
}

// check adds to a document where its rows differ. If it starts the next input, ofFiles gets the findings of the one before.
func (g *golden) check(a *Result, ofFiles *finding.Tally) error {
	again := g.first != nil && a.Message != g.first && a.Message.Digest == g.first.Digest && a.Line == g.line
	if a.Message.Name != g.input || again {
		g.first, g.line = a.Message, a.Line
		if err := g.finish(ofFiles); err != nil {
			return err
		}
		if err := g.start(a.Message.Name); err != nil {
			return err
		}
	}
	g.number++
	if g.Update {
		fmt.Fprintf(&g.updated, "document %d\n", g.number)
	}
	expected := g.expected[g.number]
	delete(g.expected, g.number)
	if a.Problem != nil || g.expected == nil && !g.Update {
		return nil
	}
	differs := func(cell, want, got string) {
		table, _, _ := strings.Cut(cell, "[")
		_, column, _ := strings.Cut(cell, "]")
		a.Grade, a.Findings = Different, append(a.Findings, finding.Finding{
			Mapping: a.Mapping.Name, Path: table + column, Kind: finding.Unexpected, Count: 1, File: a.Message.Name, Line: a.FirstLine(),
			Inbound: want, Outbound: got,
		})
	}
	eachCell(&a.Document, func(cell, value string) {
		want, ok := expected[cell]
		delete(expected, cell) // what is left at the end is NULL in the tables
		switch {
		case g.Update:
			fmt.Fprintf(&g.updated, "  %s = %q\n", cell, value)
		case !ok:
			differs(cell, null, value)
		case want != value:
			differs(cell, want, value)
		}
	})
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		differs(name, expected[name], null)
	}
	return nil
}

const null = "NULL"

func eachCell(d *record.Document, visit func(cell, value string)) {
	d.Sort()
	for _, row := range d.Rows {
		table := d.Mapping.Tables[row.Table]
		prefix := fmt.Sprintf("%s[%d].", table.Name, row.Seq)
		if table.Parent != nil {
			visit(prefix+"_parent", strconv.Itoa(int(row.Parent)))
		}
		for i, value := range row.Values {
			if value.Valid {
				visit(prefix+table.Columns[i].Name, value.Text)
			}
		}
	}
}

func (g *golden) start(input string) error {
	path, err := filepath.Abs(input)
	if err != nil {
		return err
	}
	name := filepath.Base(input)
	if !slices.Contains(g.pathsByName[name], path) {
		g.pathsByName[name] = append(g.pathsByName[name], path)
	}
	if i := slices.Index(g.pathsByName[name], path); i > 0 { // in another folder
		name += "~" + strconv.Itoa(i+1)
	}
	g.input = input
	g.path = filepath.Join(g.Dir, name+".rows")
	g.number = 0
	g.expected = nil
	g.updated.Reset()
	if g.Update {
		return os.MkdirAll(g.Dir, 0o777)
	}
	text, err := os.ReadFile(g.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		g.expected, err = parseGolden(g.path, string(text))
	}
	return err
}

func parseGolden(path, text string) (map[int]map[string]string, error) {
	documents := map[int]map[string]string{}
	var current map[string]string
	for i, line := range strings.Split(strings.TrimPrefix(text, charset.BOM), "\n") {
		line = strings.TrimSpace(line)
		name, quoted, _ := strings.Cut(line, " = ")
		if value, err := strconv.Unquote(quoted); err == nil && current != nil {
			current[name] = value
		} else if number, err := strconv.Atoi(strings.TrimPrefix(line, "document ")); err == nil {
			current = map[string]string{}
			documents[number] = current
		} else if line != "" {
			return nil, fmt.Errorf(`%s:%d: %q: expected "document N" or table[seq].column = "value"; write the file again with --update`,
				path, i+1, record.Excerpt(line))
		}
	}
	return documents, nil
}

// finish ends the current input, if there is one.
func (g *golden) finish(findings *finding.Tally) error {
	add := func(cause string) {
		findings.Add(finding.Finding{Path: finding.RootPath, Kind: finding.Unexpected, Count: 1, File: g.input, Line: 1, Cause: cause + "; if that is right, run with --update"})
	}
	switch {
	case g.input == "":
	case g.Update:
		return atomicfile.Write(g.path, g.updated.Bytes())
	case g.expected == nil:
		add("there is no golden file " + g.path)
	case len(g.expected) > 0:
		add(g.path + " has more documents than the input")
	}
	return nil
}
