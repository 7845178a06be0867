package cmd

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/report"
)

// reportFlags are --junit and --html.
type reportFlags struct{ junit, html string }

func (f *reportFlags) add(c *cobra.Command) {
	c.Flags().StringVar(&f.junit, "junit", "", "write a test case for each document to this `file`, for CI")
	c.Flags().StringVar(&f.html, "html", "", "write the findings and the differing documents to this `file`, as one page")
}

func place(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }

// oneLine keeps the text of a key or a row from breaking the layout.
var oneLine = strings.NewReplacer("\n", "␊", "\t", "␉").Replace

// printFindings prints those of diff, reselect and verify, with their names for the two sides.
func (a *app) printFindings(findings []finding.Finding, inbound, outbound string) {
	detail := func(label, text string) {
		if text != "" {
			a.printf("    %-8s  %s", label, text)
		}
	}
	value := func(label, text string, isPresent bool) {
		if text = strconv.Quote(text); !isPresent {
			text = "(absent)"
		}
		detail(label, text)
	}
	for _, f := range findings {
		a.printf("\n%s", oneLine(f.String()))
		switch {
		case f.Cause != "" && f.HasInbound():
			value("value", f.Inbound, true)
		case f.Cause != "":
		case f.Kind == finding.Unexpected:
			value("expected", f.Inbound, true)
			value("found", f.Outbound, true)
		default:
			value(inbound, f.Inbound, f.HasInbound())
			value(outbound, f.Outbound, f.HasOutbound())
		}
		if detail("in", oneLine(f.Row)); f.File != "" {
			detail("first at", place(f.File, f.Line))
		}
		detail("proposal", f.Proposal)
		a.printExceptions(f.Exceptions)
	}
}

// listTotals names the verdicts that some document has.
func listTotals(totals []report.Total) string {
	var parts []string
	for _, total := range totals {
		if total.Count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", total.Count, total.Verdict))
		}
	}
	return strings.Join(parts, ", ")
}
