package cmd

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/report"
)

func (a *app) addReports(c *cobra.Command) {
	c.Flags().StringVar(&a.junit, "junit", "", "write a test case for each document to this `file`, for CI")
	c.Flags().StringVar(&a.html, "html", "", "write the findings and the differing documents to this `file`, as one page")
}

// startReports returns the step that starts the reports of a command, with its names for the two sides.
func (a *app) startReports(command, left, right string) step {
	return func(context.Context) (err error) {
		suite := report.Suite{Title: "idocdb " + command + " " + strings.Join(a.args, " "), Sides: [2]string{left, right}}
		if a.reports, err = report.Create(suite, a.junit, a.html); err == nil {
			a.closers = append(a.closers, a.reports.Discard)
		}
		return err
	}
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
		case f.Cause != "" && f.Inbound+f.Outbound != "":
			value("value", f.Inbound+f.Outbound, true)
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
