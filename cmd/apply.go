package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/metadata"
	"example.com/idocdb/remap"
)

func (a *app) apply() *cobra.Command {
	var options remap.Options
	c := &cobra.Command{
		Use:   "apply -m MAPPING",
		Short: "Make a changed mapping current, and convert the stored documents",
		Long: `Print a plan, then change the tables in place and convert the stored documents. Export
writes the same bytes afterwards. SQL edits, ids, and your views, indexes and grants survive.

A change that would lose or cannot read a stored value is refused. Each mapping is applied
in one transaction; its loads wait while it works. One that is refused or has a mistake does
not stop the others.`,
		Example: `  idocdb apply -m mappings/orders05.yaml --dry-run
  idocdb apply -m mappings/ && idocdb replay`,
		Args: cobra.NoArgs,
		RunE: a.steps(func(ctx context.Context) error { return a.runApply(ctx, options) }),
	}
	a.requireMappings(c)
	c.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the plan and check the documents, but change nothing")
	c.Flags().BoolVar(&options.AllowLoss, "allow-loss", false, "let new text steps cut stored values")
	c.Flags().BoolVar(&options.Force, "force", false, "apply an earlier version, and so undo what --evolve has changed since")
	return c
}

type applyResult struct {
	Mappings []*remap.Result `json:"mappings"`
	Failed   []string        `json:"failed,omitempty"` // the files that have no result
	Error    string          `json:"error,omitempty"`
}

func (a *app) runApply(ctx context.Context, options remap.Options) error {
	files, failure := metadata.Files(a.mappingPaths)
	result := applyResult{Mappings: []*remap.Result{}}
	fail := func(file string, err error) {
		failure = errors.Join(failure, err)
		result.Failed, result.Error = append(result.Failed, file), failure.Error()
	}
	for _, file := range files {
		loaded, err := metadata.Load([]string{file}, a.mappingOptions())
		if a.mappings = append(a.mappings, loaded...); err != nil {
			fail(file, err)
		}
	}
	if len(a.mappings) == 0 {
		return failure
	} else if err := a.open(ctx); err != nil {
		return errors.Join(failure, err)
	}
	for _, m := range a.mappings {
		if applied, err := a.applyOne(ctx, m, options); err != nil {
			fail(m.File, err)
		} else {
			result.Mappings = append(result.Mappings, applied)
		}
	}
	isRefused := slices.ContainsFunc(result.Mappings, func(r *remap.Result) bool { return len(r.Obstacles) > 0 })
	return cmp.Or(failure, a.conclude(result, isRefused, func() {}))
}

// applyOne applies neither of two mappings that exclude each other, since only the user knows which is meant.
func (a *app) applyOne(ctx context.Context, m *metadata.Mapping, options remap.Options) (*remap.Result, error) {
	for _, other := range a.mappings {
		if err := metadata.CheckSet([]*metadata.Mapping{other, m}); err != nil && other != m {
			return nil, err
		}
	}
	var advance func(int)
	options.Progress, options.Waiting = func(documents int) { advance(documents) }, a.noteWaiting
	options.Planned = func(r *remap.Result) {
		if !a.json {
			a.printPlan(r)
		}
		advance = a.documentProgress("converting")
	}
	result, err := remap.Apply(ctx, a.store, m, options)
	switch _, namesFile := errors.AsType[*metadata.Error](err); {
	case err != nil && !namesFile:
		err = fmt.Errorf("%s: %w", m.File, err)
	case err == nil && !a.json:
		a.printApplied(result)
	}
	return result, err
}

func (a *app) noteWaiting(processes []int32) {
	which := ""
	if len(processes) > 0 {
		which = fmt.Sprintf(": pid %v in pg_stat_activity", processes)
	}
	a.notef("Waiting for a load, an export or an open transaction%s.", which)
}

func (a *app) printPlan(r *remap.Result) {
	if len(r.Steps) == 0 {
		a.printf("%s is current.", r.Mapping)
		return
	}
	a.printf("Plan for %s:", r.Mapping)
	printEach(a.printf, "  %s", r.Steps)
	_ = a.flush() // before the wait; an error stays for the last flush
}

func (a *app) printApplied(r *remap.Result) {
	switch {
	case len(r.Obstacles) > 0:
		a.printf("Refused, and nothing changed:")
		printEach(a.printf, "  %v", r.Obstacles)
		return
	case len(r.Steps) == 0:
	case r.New && r.Applied:
		a.printf("Applied.")
	case r.Applied:
		a.printf("Applied: %s rewritten.", phrase.Count(r.Rewritten, "document"))
	default:
		a.printf("Dry run: %s would be rewritten.", phrase.Count(r.Rewritten, "document"))
	}
	printEach(a.printf, "  %v", r.Losses)
	printEach(a.printf, "  %v", r.NewValues)
}

func (a *app) distribute() *cobra.Command {
	return &cobra.Command{
		Use:   "distribute TYPE",
		Short: "Spread a type's tables over the workers of a Citus cluster",
		Long: `Spread a type's tables over the workers of a Citus cluster, with the stored documents.
All rows of a document are on one worker. It is one transaction; the type's loads and
queries wait while it works. From then on, only idocdb can add and delete its documents.`,
		Example: `  idocdb distribute orders05 --db postgres://coordinator/idocs`,
		Args:    cobra.ExactArgs(1),
		RunE: a.steps(a.open, func(ctx context.Context) error {
			if err := a.store.Distribute(ctx, a.args[0], a.noteWaiting); err != nil {
				return err
			}
			return a.result(map[string]string{"distributed": a.args[0]}, func() { a.printf("%s is distributed.", a.args[0]) })
		}),
	}
}
