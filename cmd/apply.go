package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/idocdb/internal/phrase"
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
in one transaction; its loads wait while it works.`,
		Example: `  idocdb apply -m mappings/orders05.yaml --dry-run
  idocdb apply -m mappings/ && idocdb replay`,
		Args: cobra.NoArgs,
		RunE: a.steps(a.loadMappings, a.open, func(ctx context.Context) error {
			var advance func(int)
			options.Progress = func(documents int) { advance(documents) }
			options.Waiting = a.noteWaiting
			options.Planned = func(r *remap.Result) {
				if !a.json {
					a.printPlan(r)
				}
				advance = a.documentProgress("converting")
			}
			results, refused := []*remap.Result{}, false
			for _, m := range a.mappings {
				result, err := remap.Apply(ctx, a.store, m, options)
				if err != nil {
					return err
				}
				results = append(results, result)
				refused = refused || len(result.Obstacles) > 0
				if !a.json {
					a.printApplied(result)
				}
			}
			return a.conclude(map[string][]*remap.Result{"mappings": results}, refused, func() {})
		}),
	}
	a.requireMappings(c)
	c.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the plan and check the documents, but change nothing")
	c.Flags().BoolVar(&options.AllowLoss, "allow-loss", false, "let new text steps cut stored values")
	c.Flags().BoolVar(&options.Force, "force", false, "apply an earlier version, and so undo what --evolve has changed since")
	return c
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
