package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/record"
)

//go:embed page.html
var pageTemplates string

var templates = template.Must(textview.Templates().Funcs(template.FuncMap{"anchor": anchor}).Parse(pageTemplates))

// anchor is the same for a finding of the whole test, and for the one in a document that is its example.
func anchor(f finding.Finding) string {
	return fmt.Sprintf("f%.8x", record.Sum(fmt.Append(nil, f.File, f.Line, f.Path[strings.LastIndex(f.Path, "/")+1:], f.Kind, f.Inbound, " ", f.Outbound)))
}

const (
	// openCases is how many documents are shown unfolded, and with the equal lines that can be opened. With thousands, the page would be slow.
	openCases = 20
	// maxRows bounds a table of findings.
	maxRows = 200
)

// page writes one HTML file that loads nothing.
type page struct {
	shown map[bool]int // cases, by whether they are minor
}

// A table is the first findings of a list.
type table struct {
	Sides    [2]string
	Rows     []finding.Finding
	More     int
	IsOfCase bool
}

func tableOf(suite *Suite, findings []finding.Finding, isOfCase bool) table {
	n := min(len(findings), maxRows)
	return table{suite.Sides, findings[:n], len(findings) - n, isOfCase}
}

func (*page) start() string { return "<!doctype html>" }

func (p *page) writeCase(w io.Writer, suite *Suite, c *Case) error {
	if !c.Failed {
		return nil
	}
	p.shown[c.IsMinor()]++
	view := struct {
		*Case
		Table      table
		Comparison *textview.Comparison
		IsOpen     bool
	}{Case: c, Table: tableOf(suite, c.Findings, true), IsOpen: p.shown[c.IsMinor()] <= openCases}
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
	}{suite, tableOf(suite, suite.Findings, false), template.CSS(textview.CSS)}) //nolint:gosec // it is our own
	_, errCases := io.Copy(w, cases)
	return cmp.Or(err, errCases, templates.ExecuteTemplate(w, "bottom", nil))
}
