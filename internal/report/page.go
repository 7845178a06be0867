package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"errors"
	"html/template"
	"io"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/textview"
)

//go:embed page.html
var pageTemplates string

var templates = template.Must(textview.Templates().Parse(pageTemplates))

const (
	// openCases is how many documents are shown unfolded, and with the equal lines that can be opened. With thousands, the page would be slow.
	openCases = 20
	// maxRows bounds a table of findings.
	maxRows = 200
)

// page writes one HTML file that loads nothing.
type page struct{ shown int }

// A table is the first findings of a list.
type table struct {
	Sides [2]string
	Rows  []finding.Finding
	More  int
}

func tableOf(suite *Suite, findings []finding.Finding) table {
	n := min(len(findings), maxRows)
	return table{suite.Sides, findings[:n], len(findings) - n}
}

func (*page) start() string { return "<!doctype html>" }

func (p *page) writeCase(w io.Writer, suite *Suite, c *Case) error {
	if !c.Failed {
		return nil
	}
	p.shown++
	view := struct {
		*Case
		Table      table
		Comparison *textview.Comparison
		IsOpen     bool
	}{Case: c, Table: tableOf(suite, c.Findings), IsOpen: p.shown <= openCases}
	if c.Texts[0] != c.Texts[1] {
		view.Comparison = textview.Compare(c.Texts[0], c.Texts[1], c.FirstLine, view.IsOpen)
	}
	buffered := bufio.NewWriter(w)
	return errors.Join(templates.ExecuteTemplate(buffered, "case", view), buffered.Flush())
}

func (p *page) writeAll(w io.Writer, suite *Suite, cases io.Reader) error {
	err := templates.ExecuteTemplate(w, "top", struct {
		*Suite
		Table table
		CSS   template.CSS
	}{suite, tableOf(suite, suite.Findings), template.CSS(textview.CSS)}) //nolint:gosec // it is our own
	_, errCases := io.Copy(w, cases)
	return cmp.Or(err, errCases, templates.ExecuteTemplate(w, "bottom", nil))
}
