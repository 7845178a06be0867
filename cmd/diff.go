package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/compare"
	"example.com/idocdb/finding"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/report"
	"example.com/idocdb/internal/slice"
)

type diffFlags struct {
	rules     compare.Rules
	rulesFile string
}

func (a *app) diff() *cobra.Command {
	var f diffFlags
	c := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two files, folders or archives of documents, ignoring markup",
		Long: `Pair the documents of A and B, give each pair a verdict, and group the differences by field.
White space, comments, quoting, prefixes and the envelope do not count, but namespaces do.
Repeated segments are aligned, so an inserted one is one difference. It needs no database;
flat files need -m.

The documents of two files are paired by their content. Those of folders and archives are
paired by the key of their mapping, or else by the names of their files. --pair-by overrides both.

A PATH is names joined by /. It matches by its end, so CRETIM is enough. A name may have
a condition, as in 'E1EDK03[IDDAT=012]/DATUM'.`,
		Example: `  idocdb diff sent.xml received.xml
  idocdb diff old/ new/ --pair-by E1EDK01/BELNR --ignore DOCNUM --match E1EDP01=POSEX
  idocdb diff old.zip new.zip --rules rules.yaml --junit diff.xml --html diff.html`,
		Args: cobra.ExactArgs(2),
		RunE: a.steps(a.loadMappings, a.startReports("diff", "A", "B"), func(ctx context.Context) error { return a.runDiff(ctx, f) }),
	}
	a.addMappings(c)
	a.input.addEncoding(c)
	a.addReports(c)
	c.Flags().StringArrayVar(&f.rules.PairBy, "pair-by", nil, "pair documents by the field at this `path`; may repeat")
	c.Flags().StringArrayVar(&f.rules.Ignore, "ignore", nil, "leave out the field or segment at this `path`; may repeat")
	c.Flags().StringArrayVar(&f.rules.Unordered, "unordered", nil, "let the repeats of the segment at this `path` come in any order; may repeat")
	c.Flags().StringArrayVar(&f.rules.Match, "match", nil, "pair the repeats of a segment by fields, as `PATH=FIELD[,FIELD]`; may repeat")
	c.Flags().StringArrayVar(&f.rules.Tolerance, "tolerance", nil, "let the numbers in a field differ by an amount, as `PATH=AMOUNT`; may repeat")
	c.Flags().BoolVar(&f.rules.IgnoreEmpty, "ignore-empty", false, "count an empty element or attribute as absent")
	c.Flags().BoolVar(&f.rules.Typed, "typed", false, "compare column values, so that 7.000 equals 7")
	c.Flags().BoolVar(&f.rules.IgnoreNamespaces, "ignore-namespaces", false, "compare local names only")
	c.Flags().StringVar(&f.rulesFile, "rules", "", "read these rules from a YAML `file`, with keys such as pair_by")
	refuse(c, "only one of A and B can be stdin", func() bool { return slices.Equal(c.Flags().Args(), []string{"-", "-"}) })
	return c
}

// allRules adds the flags to the file's rules. Only --pair-by replaces its counterpart.
func (f *diffFlags) allRules() (compare.Rules, error) {
	if f.rulesFile == "" {
		return f.rules, nil
	}
	source, err := os.ReadFile(f.rulesFile)
	if err != nil {
		return compare.Rules{}, err
	}
	rules, err := compare.ParseRules(f.rulesFile, source)
	if len(f.rules.PairBy) > 0 {
		rules.PairBy = f.rules.PairBy
	}
	rules.Ignore, rules.Unordered = slices.Concat(rules.Ignore, f.rules.Ignore), slices.Concat(rules.Unordered, f.rules.Unordered)
	rules.Typed, rules.IgnoreNamespaces = rules.Typed || f.rules.Typed, rules.IgnoreNamespaces || f.rules.IgnoreNamespaces
	rules.Match, rules.Tolerance = append(rules.Match, f.rules.Match...), append(rules.Tolerance, f.rules.Tolerance...)
	rules.IgnoreEmpty = rules.IgnoreEmpty || f.rules.IgnoreEmpty
	return rules, err
}

func (a *app) runDiff(ctx context.Context, f diffFlags) (err error) {
	options := compare.Options{Registry: a.registry, Mappings: a.mappings, Texts: a.html != ""}
	if options.Rules, err = f.allRules(); err != nil {
		return err
	}
	var sides [2]compare.Side
	var total int64
	for i, path := range a.args {
		inputs, size, err := a.messagesIn(ctx, path)
		if err != nil {
			return err
		}
		info, err := os.Stat(path)
		sides[i], total = compare.Side{Inputs: inputs, Path: path, IsFolder: err == nil && info.IsDir()}, total+size
		if path == "-" {
			sides[i].Path = "stdin"
		}
	}
	result := diffResult{Pairs: []*compare.Pair{}, first: map[bool][]*compare.Pair{}}
	options.Progress, options.Each = a.bytesProgress("comparing", total), func(pair *compare.Pair) error {
		c := caseOfPair(pair)
		pair.TextA, pair.TextB = "", "" // only the reports need them
		if a.json {
			result.Pairs = append(result.Pairs, pair)
		} else if c.Failed && len(result.first[c.IsMinor()]) < shown {
			result.first[c.IsMinor()] = append(result.first[c.IsMinor()], pair)
		}
		return a.reports.Add(c)
	}
	if result.Report, err = compare.Run(ctx, sides[0], sides[1], options); err != nil {
		return err
	}
	if result.Report.Pairs() == 0 {
		return errors.New("there is no file to compare")
	}
	a.reports.Notes = diffNotes(result.Report)
	printEach(a.notef, "%s", a.reports.Notes)
	a.reports.Totals, a.reports.Findings = diffTotals(result.Report), result.Findings
	if err := a.reports.Finish(); err != nil {
		return err
	}
	return a.conclude(result, len(result.Findings) > 0, func() { a.printDiff(result) })
}

func diffNotes(r *compare.Report) []string {
	notes := slice.Map(r.UnusedRules, func(rule string) string { return "The rule " + rule + " matches nothing in any document." })
	has := func(kind finding.Kind) bool {
		return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Kind == kind })
	}
	if r.Equal+r.Different == 0 && !r.OfTwoFiles && has(finding.Missing) && has(finding.Added) {
		notes = append(notes, "No document has a partner. Give --pair-by a field that is the same on both sides, such as an order number.")
	}
	return notes
}

type diffResult struct {
	*compare.Report
	Pairs []*compare.Pair          `json:"pairs"`
	first map[bool][]*compare.Pair // without --json: some that are not equal, by whether only their formats differ
}

var statusWords = map[compare.Status]string{compare.Equal: "equal", compare.Different: "different", compare.OnlyA: "only in A", compare.OnlyB: "only in B"}

func diffTotals(r *compare.Report) (totals []report.Total) {
	counts := []int{r.Equal, r.Different, r.OnlyA, r.OnlyB}
	for i, status := range []compare.Status{compare.Equal, compare.Different, compare.OnlyA, compare.OnlyB} {
		totals = append(totals, report.Total{Verdict: statusWords[status], Count: counts[i], Failed: status != compare.Equal})
	}
	return totals
}

func placesOf(pair *compare.Pair) (places []string) {
	if pair.FileA != "" {
		places = append(places, place(pair.FileA, pair.LineA))
	}
	if pair.FileB != "" {
		places = append(places, place(pair.FileB, pair.LineB))
	}
	return places
}

func caseOfPair(pair *compare.Pair) *report.Case {
	return &report.Case{
		Name: pair.Key, Places: placesOf(pair), Verdict: statusWords[pair.Status], Failed: pair.Status != compare.Equal,
		Findings: pair.Findings, Texts: [2]string{pair.TextA, pair.TextB},
	}
}

func (a *app) printDiff(r diffResult) {
	line := "No differences, ignoring markup."
	if len(r.Findings) > 0 {
		line = phrase.Count(len(r.Findings), "finding")
	}
	if !r.OfTwoFiles {
		line = fmt.Sprintf("%s: %s, %s", strings.TrimSuffix(line, ", ignoring markup."), phrase.Count(r.Report.Pairs(), "document"), listTotals(diffTotals(r.Report)))
	}
	a.printf("%s", line)
	a.printFindings(r.Findings, "A", "B")
	pairs := slices.Concat(r.first[false], r.first[true])
	if r.OfTwoFiles || len(pairs) == 0 {
		return
	}
	a.printf("\nNot equal:")
	for _, pair := range firstShown(pairs) {
		a.printf("  %s\t%s\t%s", oneLine(pair.Key), statusWords[pair.Status], strings.Join(placesOf(pair), "  "))
	}
	endList(a.printf, r.Report.Pairs()-r.Equal)
}
