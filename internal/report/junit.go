package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/slice"
)

// junit writes the JUnit XML that CI servers read.
type junit struct {
	tests, failures int
	uses            map[string]int // of each name. A CI server shows only one case of a name
}

type junitCase struct {
	XMLName   xml.Name      `xml:"testcase"`
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Failure   *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

func (*junit) start() string { return xml.Header + "<testsuites " }

func (j *junit) writeCase(w io.Writer, suite *Suite, c *Case) error {
	j.tests++
	written := junitCase{Name: c.Name, ClassName: suite.Title}
	for j.uses[written.Name] > 0 {
		j.uses[c.Name]++
		written.Name = fmt.Sprintf("%s (%d)", c.Name, j.uses[c.Name])
	}
	if j.uses[written.Name]++; c.Failed {
		j.failures++
		lines := slice.Map(c.Findings, func(f finding.Finding) string { return line(f, suite.Sides) })
		message := strings.Join(append([]string{c.Verdict}, lines[:min(len(lines), 1)]...), ": ")
		written.Failure = &junitFailure{message, c.Verdict, strings.Join(append(lines, c.Places...), "\n")}
	}
	text, err := xml.Marshal(written)
	if err == nil {
		_, err = fmt.Fprintf(w, "    %s\n", text)
	}
	return err
}

// line is a finding on one line.
func line(f finding.Finding, sides [2]string) string {
	text := f.String()
	if f.Proposal != "" {
		text += "; proposal: " + f.Proposal
	}
	if f.HasInbound() {
		text += fmt.Sprintf("; %s %q", sides[0], f.Inbound)
	}
	if f.HasOutbound() {
		text += fmt.Sprintf("; %s %q", sides[1], f.Outbound)
	}
	return text
}

func (j *junit) writeAll(w io.Writer, suite *Suite, cases io.Reader) error {
	var name strings.Builder
	_ = xml.EscapeText(&name, []byte(suite.Title)) // a Builder does not fail
	attributes := fmt.Sprintf(`name="%s" tests="%d" failures="%d" errors="0"`, &name, j.tests, j.failures)
	head := j.start() + attributes + ">\n  <testsuite " + attributes + ">\n"
	_, err := io.Copy(w, io.MultiReader(strings.NewReader(head), cases, strings.NewReader("  </testsuite>\n</testsuites>\n")))
	return err
}
