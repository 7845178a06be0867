package cmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/evolve"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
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

// checkDryRun refuses a dry run with a new mapping, whose tables it would have to create.
func (l *loading) checkDryRun(ctx context.Context) error {
	if !l.evolving.DryRun {
		return nil
	}
	stored, err := l.store.Mappings(ctx)
	if m := slice.Find(l.mappings, func(m *metadata.Mapping) bool { return named(stored, m.Name) == nil }); m != nil && err == nil {
		return fmt.Errorf("%s is not in the database yet, and a dry run creates nothing; run `idocdb apply -m %[1]s` first", m.File)
	}
	return err
}

func (l *loading) dryRun(ctx context.Context) error {
	result, err := evolve.Run(ctx, l.store, l.inputs, l.evolving)
	if l.finishEvolving(ctx, result); err != nil {
		return err
	}
	isRefused := slices.ContainsFunc(l.done, func(step *evolve.Step) bool { return len(step.Plan.Obstacles) > 0 })
	return l.conclude(l.loaded.evolved, isRefused || len(result.Problems) > 0, func() { l.printf("Dry run: nothing was changed or loaded.") })
}

func (l *loading) printStep(step *evolve.Step) {
	switch steps := step.Plan.Steps; {
	case len(steps) == 0:
	case step.Before == nil:
		l.printf("%s: new type, with %s", step.Mapping.Name, phrase.Count(len(step.Mapping.Tables), "table"))
	default:
		l.printf("%s: %s: %s", step.Mapping.Name, phrase.Count(len(steps), "change"), record.Excerpt(strings.Join(steps, "; ")))
	}
	if l.verbose {
		printEach(l.printf, "  %s", step.Plan.Steps)
	}
	for _, obstacle := range step.Plan.Obstacles {
		l.printf("%s: refused: %s", step.Mapping.Name, obstacle.Summary())
	}
}

// finishEvolving prints a line for each type that has changed, writes the files, and prints what the user should check.
func (l *loading) finishEvolving(ctx context.Context, result evolve.Result) {
	l.loaded.evolved = evolved{SchemaProblems: result.Problems, Warnings: result.Warnings, Untyped: result.Untyped, Replayed: result.Replayed}
	for _, step := range l.done {
		if l.loaded.Evolved = append(l.loaded.Evolved, step.Plan); !l.json {
			l.printStep(step)
		}
	}
	if !l.evolving.DryRun {
		written, err := l.follow(context.WithoutCancel(ctx), result.Types)
		if len(written) > shownWarnings {
			written = []string{phrase.Count(len(written), "mapping file")}
		}
		if len(written) > 0 && !l.json {
			l.printf("Wrote %s.", strings.Join(written, ", "))
		}
		if err != nil {
			l.notef("warning: the database has the current mappings, but a file could not be written: %v", err)
		}
	}
	others := 0
	for _, warning := range result.Warnings {
		if warning.Reason != record.Evolved {
			others++
		}
		if l.verbose || others <= shownWarnings || warning.Reason == record.Evolved {
			l.notef("warning: %v", warning)
		}
	}
	if l.verbose {
		l.printUntyped(result.Untyped)
	} else if hidden := max(others-shownWarnings, 0) + len(result.Untyped); hidden > 0 {
		l.notef("--verbose lists %s to check, such as fields that look like amounts or dates and stay text.", phrase.Count(hidden, "more choice"))
	}
	printEach(l.notef, "%v", result.Problems)
	if l.folder == "" && slices.ContainsFunc(l.loaded.Evolved, func(plan *remap.Result) bool { return plan.New && plan.Applied }) {
		l.notef("The new mappings are only in the database. With -m FOLDER, --evolve also keeps them as files, which `idocdb tune` needs.")
	}
}

// shownWarnings is how many --evolve prints beside its moves and new types.
const shownWarnings = 5
