package cmd

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/idocdb/evolve"
	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/reselect"
	"example.com/idocdb/tune"
)

type tuneResult struct {
	Documents int               `json:"documents"`
	Changes   int               `json:"changes"`
	Written   bool              `json:"written"`
	Mappings  []tunedMapping    `json:"mappings"` // those that change
	Problems  []*record.Problem `json:"problems"`
	Warnings  []*record.Problem `json:"warnings"`
}

type tunedMapping struct {
	Name    string         `json:"name"`
	File    string         `json:"file"`
	Changes []*tune.Change `json:"changes"`
	Diff    string         `json:"diff"`

	text []byte
}

func (a *app) tune() *cobra.Command {
	var options tune.Options
	var write bool
	c := &cobra.Command{
		Use:   "tune -m MAPPING [INPUT...]",
		Short: "Fix mappings so that they reproduce their documents",
		Long: `Print the changes that remove the differences and rejections: other formats, new fields and
segments, tables for what repeats, wider types. What has no finding stays as it is.
Without inputs, the samples are the stored documents and the rejects. A schema among the
inputs makes its mapping take every valid document, and an IDoc definition adds all its fields.
A mapping of a standard gets its other versions that the inputs have. --zone gives that zone
to all timestamps.

--write changes only the lines concerned, and keeps comments. The exit status is 1 if there
are changes that were not written, or input that no change fixes.`,
		Example: `  idocdb tune -m mappings/ samples/
  idocdb tune -m mappings/ --write`,
		Args: cobra.ArbitraryArgs,
		RunE: a.steps(a.loadMappings, a.findSamples, func(ctx context.Context) error { return a.runTune(ctx, options, write) }),
	}
	a.requireMappings(c)
	a.input.add(c)
	addAll(c, &options)
	addZone(c, &options)
	c.Flags().BoolVar(&options.Search, "search", false, "also let find look in the fields that people quote, such as order numbers")
	c.Flags().BoolVar(&options.Standard, "standard", false, "also add the key, identity and views entries of the mapping's standard, and the fields that they read")
	c.Flags().BoolVar(&write, "write", false, "make the changes in the mapping files")
	return c
}

func (a *app) runTune(ctx context.Context, options tune.Options, write bool) error {
	tuning, err := a.tuneWith(ctx, options)
	if err != nil {
		return err
	}
	result, err := a.rewriteMappings(tuning, write)
	if err != nil {
		return err
	}
	isLeft := result.Changes > 0 && !result.Written || len(result.Problems) > 0
	err = a.conclude(result, isLeft, func() { a.printTuned(result) })
	for _, t := range tuning.Mappings {
		if t.Lacks != "" {
			a.notef("%s lacks the key, an identity or a view of %s; --standard proposes them.", t.Mapping.Name, t.Lacks)
		}
	}
	printEach(a.notef, "cannot fix %v", result.Problems)
	return err
}

// findSamples takes the inputs that the arguments name, or else what the database has.
func (a *app) findSamples(ctx context.Context) (err error) {
	if len(a.args) > 0 {
		return a.findInputs(ctx)
	}
	if err = a.open(ctx); err == nil {
		a.inputs, err = evolve.Stored(ctx, a.store, a.mappings)
	}
	return err
}

func (a *app) tuneWith(ctx context.Context, options tune.Options) (*tune.Tuning, error) {
	var err error
	if slices.ContainsFunc(a.mappings, (*metadata.Mapping).HasTargets) {
		if a.store == nil {
			err = a.connect(ctx)
		}
		if err == nil {
			options.ColumnTypes, err = a.store.ColumnTypes(ctx, a.mappings)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the tables that `into` names: %w", err)
		}
	}
	options.Registry, options.Progress = a.registry, a.bytesProgress("tuning", -1)
	tuning, err := tune.Tune(ctx, a.mappings, a.inputs, options)
	if err == nil {
		printEach(a.notef, "warning: %v", tuning.Warnings)
	}
	return tuning, err
}

// propose adds proposals to a report that has findings. The report is still valid if that fails.
func (a *app) propose(ctx context.Context, report *reselect.Report) {
	if len(report.Findings) == 0 {
		return
	}
	tuning, err := a.tuneWith(ctx, tune.Options{})
	if err != nil {
		a.notef("No proposals: %v", err)
		return
	}
	tuning.Propose(report.Findings)
}

// rewriteMappings writes no file until every new text is known to be valid.
func (a *app) rewriteMappings(tuning *tune.Tuning, write bool) (tuneResult, error) {
	result := tuneResult{
		Mappings: []tunedMapping{},
		Problems: append([]*record.Problem{}, tuning.Problems...),
		Warnings: append([]*record.Problem{}, tuning.Warnings...),
	}
	for _, t := range tuning.Mappings {
		result.Documents += t.Documents
		result.Changes += len(t.Changes)
		if len(t.Changes) == 0 {
			continue
		}
		m := tunedMapping{Name: t.Mapping.Name, File: t.Mapping.File, Changes: t.Changes}
		source, err := os.ReadFile(m.File)
		if err != nil {
			return result, err
		}
		if m.text, m.Diff, err = t.Rewrite(source, a.mappingOptions()); err != nil {
			return result, err
		}
		result.Mappings = append(result.Mappings, m)
	}
	if result.Written = write && result.Changes > 0; result.Written {
		return result, slice.Each(result.Mappings, func(m tunedMapping) error { return atomicfile.Write(m.File, m.text) })
	}
	return result, nil
}

func (a *app) printTuned(r tuneResult) {
	for _, m := range r.Mappings {
		for _, c := range m.Changes {
			a.printf("%s %s: %s", m.Name, pathText(c.Path), c.Reason)
			a.printf("    proposal  %s", c.Entry)
			a.printExceptions(c.Exceptions)
		}
		a.printf("\n%s", m.Diff)
	}
	changes, documents := phrase.Count(r.Changes, "change"), phrase.Count(r.Documents, "document")
	switch {
	case r.Written:
		a.printf("Wrote %s, from %s. For a database, run `idocdb apply` with the mapping, then `idocdb replay`.", changes, documents)
	case r.Changes > 0:
		a.printf("%s, from %s; --write makes them.", changes, documents)
	case r.Documents > 0 || len(r.Problems) > 0:
		a.printf("Nothing to change for %s.", documents)
	default:
		a.printf("Nothing to change: no sample, reject or stored residue shows a problem.")
	}
}

func (a *app) printExceptions(texts []string) {
	if len(texts) > 0 {
		a.printf("    except    %s", strings.Join(slice.Map(texts, strconv.Quote), ", "))
	}
}
