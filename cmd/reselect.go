package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/phrase"
	reporting "example.com/idocdb/internal/report"
	"example.com/idocdb/outbound"
	"example.com/idocdb/reselect"
	"example.com/idocdb/tune"
)

type reselectFlags struct {
	out     string
	diff    bool
	options reselect.Options
}

func (a *app) reselect() *cobra.Command {
	var f reselectFlags
	c := &cobra.Command{
		Use:   "reselect [-m MAPPING] INPUT...",
		Short: "Test the round trip, and show what the formatters get wrong",
		Long: `Insert the documents into temporary tables, select them, regenerate them and compare.
Nothing is left behind. Without -m, a mapping is inferred from the inputs.

Each document is graded by what the columns and formatters give without the residue:
  identical   the same bytes
  equivalent  only markup differs: white space, comments, quoting, escapes, prefixes
  accepted    it differs only where the mapping cuts text, or says irregular
  different   the findings say where
  rejected    ingest would not store it`,
		Example: `  idocdb reselect samples/
  idocdb reselect -m mappings/ samples/ --diff
  idocdb reselect -m mappings/ samples/ --expect golden/ --update`,
		Args: needsInputs,
		RunE: a.steps(a.findInputs, a.loadOrInfer, a.startReports("reselect", "Inbound", "Outbound"), a.connect,
			func(ctx context.Context) error { return a.runReselect(ctx, f) }),
	}
	a.addMappings(c)
	a.input.add(c)
	a.addReports(c)
	addJobs(c, &f.options.Jobs)
	c.Flags().StringVarP(&f.out, "out", "o", "", "keep what the formatters alone wrote, in this `folder`")
	c.Flags().BoolVar(&f.diff, "diff", false, "also print a unified diff of each document that is not identical")
	c.Flags().StringVar(&f.options.Expect.Dir, "expect", "", "also compare the rows with the golden files in this `folder`")
	c.Flags().BoolVar(&f.options.Expect.Update, "update", false, "with --expect, write the golden files")
	refuse(c, "--update needs --expect, which names the folder of the golden files", func() bool { return f.options.Expect.Update && f.options.Expect.Dir == "" })
	return c
}

func (a *app) runReselect(ctx context.Context, f reselectFlags) (err error) {
	f.options.Progress = a.bytesProgress("reselecting", a.inputSize)
	if f.out != "" {
		if f.options.Out, err = outbound.Folder(f.out); err != nil {
			return err
		}
	}
	var diffs strings.Builder
	f.options.Each = func(r *reselect.Result) error {
		if name := place(r.Message.Name, r.FirstLine()); f.diff && r.Grade != reselect.Rejected {
			diffs.WriteString(diff.Documents(name+" (inbound)", r.Input, name+" (outbound)", r.Outbound))
		}
		return a.reports.Add(caseOfResult(r))
	}
	report, err := reselect.Run(ctx, a.store, a.mappings, a.inputs, f.options)
	if err != nil {
		return err
	}
	if report.Documents == 0 {
		return errors.New("the input holds no file to test")
	}
	a.propose(ctx, report)
	a.reports.Totals, a.reports.Findings = gradeTotals(report), report.Findings
	if err := a.reports.Finish(); err != nil {
		return err
	}
	result := struct {
		*reselect.Report
		Diff string `json:"diff,omitempty"`
	}{report, diffs.String()}
	return a.conclude(result, !report.Clean(), func() {
		a.printReselect(report)
		if result.Diff != "" {
			a.printf("")
			_, _ = io.WriteString(a.data, result.Diff)
		}
	})
}

func (a *app) loadOrInfer(ctx context.Context) error {
	if len(a.mappingPaths) > 0 {
		return a.loadMappings(ctx)
	}
	inference, err := a.inferWith(ctx, tune.Options{})
	if err == nil {
		a.mappings = inference.Mappings
		a.notef("Using %s inferred from the input (-m names yours).", phrase.Count(len(a.mappings), "mapping"))
	}
	return err
}

func fails(grade reselect.Grade) bool {
	return grade == reselect.Different || grade == reselect.Rejected
}

func gradeTotals(r *reselect.Report) (totals []reporting.Total) {
	counts := []int{r.Identical, r.Equivalent, r.Accepted, r.Different, r.Rejected}
	for i, grade := range []reselect.Grade{reselect.Identical, reselect.Equivalent, reselect.Accepted, reselect.Different, reselect.Rejected} {
		totals = append(totals, reporting.Total{Verdict: string(grade), Count: counts[i], Failed: fails(grade)})
	}
	return totals
}

func caseOfResult(r *reselect.Result) *reporting.Case {
	c := &reporting.Case{Name: place(r.Message.Name, r.FirstLine()), Verdict: string(r.Grade), Failed: fails(r.Grade)}
	if c.Failed {
		var tally finding.Tally
		tally.Add(r.Findings...)
		c.Findings = slices.DeleteFunc(tally.Findings(), func(f finding.Finding) bool { return f.Accepted })
	}
	if r.Grade == reselect.Different {
		c.Texts, c.FirstLine = [2]string{r.Input, r.Outbound}, r.Line
	}
	return c
}

func (a *app) printReselect(r *reselect.Report) {
	verdict := "Clean"
	if !r.Clean() {
		verdict = phrase.Count(len(r.Findings), "finding")
	}
	line := fmt.Sprintf("%s: %s, %s", verdict, phrase.Count(r.Documents, "document"), listTotals(gradeTotals(r)))
	if r.Identical < r.Documents {
		line += fmt.Sprintf("; with the residue, %d of %d exact", r.Restored, r.Documents)
	}
	a.printf("%s", line)
	if r.Conflicts > 0 {
		a.printf("%s: ingest would reject each document that has the same key as an earlier one, but different content.", phrase.Count(r.Conflicts, "conflict"))
	}
	a.printFindings(r.Findings, "inbound", "outbound")
	if len(r.Tolerated) > 0 {
		a.printf("\nAccepted by the mapping:")
		for _, f := range firstShown(r.Tolerated) {
			a.printf("  %d×\t%s\t%s", f.Count, f.Field(), f.Kind)
		}
		endList(a.printf, len(r.Tolerated))
	}
}
