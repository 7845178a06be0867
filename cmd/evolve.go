package cmd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
)

// evolved is what ingest --evolve adds to the result of a load.
type evolved struct {
	Evolved        []*remap.Result   `json:"evolved,omitempty"`
	SchemaProblems []*record.Problem `json:"schema_problems,omitempty"`
	Warnings       []*record.Problem `json:"warnings,omitempty"`
	Untyped        []*record.Problem `json:"untyped,omitempty"`
	Replayed       int               `json:"replayed,omitempty"`
}

// evolution is one run of ingest or replay with --evolve.
type evolution struct {
	*app
	evolved
	files   *mappingFiles
	steps   []*evolve.Step
	verbose bool
}

// reporting returns the options with the calls that tell e what happens.
func (e *evolution) reporting(options evolve.Options) evolve.Options {
	options.Waiting, options.Done = e.noteWaiting, func(step *evolve.Step) error {
		e.steps = append(e.steps, step)
		return nil
	}
	return options
}

func (a *app) evolve(ctx context.Context, flags mappingFlags, inputs record.Inputs, size int64, load inbound.Options, options evolve.Options, verbose bool) error {
	files, err := a.openToEvolve(ctx, flags, options.DryRun)
	if err != nil {
		return err
	}
	e := &evolution{app: a, files: files, verbose: verbose}
	options = e.reporting(options)
	if options.DryRun {
		result, err := evolve.Run(ctx, e.files.store, inputs, options)
		if e.finish(ctx, result, true); err != nil {
			return err
		}
		isRefused := slices.ContainsFunc(e.Evolved, func(plan *remap.Result) bool { return len(plan.Obstacles) > 0 })
		return a.conclude(e.evolved, isRefused || len(e.SchemaProblems) > 0, func() { a.printf("Dry run: nothing was changed or loaded.") })
	}
	return a.load(load, &e.evolved, func(load inbound.Options) (inbound.Report, error) {
		load.Progress = a.bytesProgress("loading", size)
		report, result, err := evolve.New(e.files.store, options).Ingest(ctx, inputs, load)
		e.finish(ctx, result, false)
		return report, err
	})
}

func (e *evolution) printStep(step *evolve.Step) {
	if len(step.Plan.Steps) > 0 {
		e.printf("%s: %s", step.Mapping.Name, summaryOf(step))
	}
	for i := 0; e.verbose && i < len(step.Plan.Steps); i++ {
		e.printf("  %s", step.Plan.Steps[i])
	}
	for _, obstacle := range step.Plan.Obstacles {
		e.printf("%s: refused: %s", step.Mapping.Name, obstacle.Summary())
	}
}

func summaryOf(step *evolve.Step) string {
	if step.Before == nil {
		return "new type, with " + phrase.Count(len(step.Mapping.Tables), "table")
	}
	change, counts := metadata.Compare(step.Before, step.Mapping), map[string]int{}
	for _, e := range step.Mapping.Elements {
		old := cmp.Or(change.Elements.Old(e), &metadata.Element{})
		if e.Repeats && !old.Repeats {
			counts["new table"]++
		}
		switch {
		case e.Column == nil:
		case old.Column == nil:
			counts["new column"]++
		case change.Columns.Old(e.Column) == nil:
			counts["moved column"]++
		case !change.Keeps(e.Column):
			counts["changed format"]++
		}
	}
	var parts []string
	for _, what := range []string{"new table", "new column", "moved column", "changed format"} {
		if counts[what] > 0 {
			parts = append(parts, phrase.Count(counts[what], what))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), record.Excerpt(step.Plan.Steps[0]))
}

// finish prints a line for each type that has changed, writes the files, and prints what the user should check.
func (e *evolution) finish(ctx context.Context, result evolve.Result, isDryRun bool) {
	e.SchemaProblems, e.Warnings, e.Untyped, e.Replayed = result.Problems, result.Warnings, result.Untyped, result.Replayed
	for _, step := range e.steps {
		if e.Evolved = append(e.Evolved, step.Plan); !e.json {
			e.printStep(step)
		}
	}
	if !isDryRun {
		written, err := e.files.follow(context.WithoutCancel(ctx), result.Types)
		if len(written) > shownWarnings {
			written = []string{phrase.Count(len(written), "mapping file")}
		}
		if len(written) > 0 && !e.json {
			e.printf("Wrote %s.", strings.Join(written, ", "))
		}
		if err != nil {
			e.notef("warning: the database has the current mappings, but a file could not be written: %v", err)
		}
	}
	others := 0
	for _, warning := range result.Warnings {
		if warning.Reason != record.Evolved {
			others++
		}
		if e.verbose || others <= shownWarnings || warning.Reason == record.Evolved {
			e.notef("warning: %v", warning)
		}
	}
	if e.verbose {
		e.printUntyped(result.Untyped)
	} else if hidden := max(others-shownWarnings, 0) + len(result.Untyped); hidden > 0 {
		e.notef("--verbose lists %s to check, such as fields that look like amounts or dates and stay text.", phrase.Count(hidden, "more choice"))
	}
	for _, problem := range result.Problems {
		e.notef("%v", problem)
	}
	if e.files.folder == "" && slices.ContainsFunc(e.Evolved, func(plan *remap.Result) bool { return plan.New && plan.Applied }) {
		e.notef("The new mappings are only in the database. With -m FOLDER, --evolve also keeps them as files, which `idocdb tune` needs.")
	}
}

// shownWarnings is how many --evolve prints beside its moves and new types.
const shownWarnings = 5
