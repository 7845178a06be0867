package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/idocdb/evolve"
	"example.com/idocdb/internal/atomicfile"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/tune"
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

// Under --evolve, the files of -m follow the database.

func named(mappings []*metadata.Mapping, name string) *metadata.Mapping {
	return slice.Find(mappings, func(m *metadata.Mapping) bool { return m.Name == name })
}

// noteFolder keeps the first path that is a folder, or can become one. It reports whether the path is a folder without a mapping.
func (l *loading) noteFolder(path string) (isEmpty bool) {
	entries, err := os.ReadDir(path)
	if isNew := errors.Is(err, fs.ErrNotExist) && !metadata.IsFileName(filepath.Base(path)); err != nil && !isNew {
		return false // Load reports a folder that cannot be read
	}
	l.folder = cmp.Or(l.folder, path)
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return metadata.IsFileName(e.Name()) })
}

// follow brings the files that are behind up to date, and gives some types a file if they have none. It returns those that it wrote.
func (l *loading) follow(ctx context.Context, types []string) (written []string, _ error) {
	l.fileLock.Lock()
	defer l.fileLock.Unlock()
	for count := -1; count < len(written); { // after a write, another process may have a later version
		count = len(written)
		stored, err := l.store.Mappings(ctx)
		for _, m := range stored {
			file, failure := l.writeFile(ctx, m, slices.Contains(types, m.Name))
			if err = cmp.Or(err, failure); file != "" {
				written = append(written, file)
			}
		}
		if err != nil {
			return written, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(written))), nil
}

// writeFile returns the file that it has written for a stored mapping, if any. One that the user has changed is left alone.
func (l *loading) writeFile(ctx context.Context, stored *metadata.Mapping, needsFile bool) (string, error) {
	file, given := filepath.Join(l.folder, filepath.Base(stored.Name)+".yaml"), named(l.mappings, stored.Name)
	for slices.ContainsFunc(l.mappings, func(m *metadata.Mapping) bool { return m.File == file }) {
		file = strings.TrimSuffix(file, ".yaml") + "_other.yaml"
	}
	switch missing, _ := stored.MissingStep(); {
	case missing != "", given == nil && (!needsFile || l.folder == ""), given != nil && given.Canonical() == stored.Canonical():
		return "", nil
	case given != nil:
		file = given.File
	}
	source, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		source, err = []byte(stored.Source), os.MkdirAll(filepath.Dir(file), 0o777)
	} else if source, err = l.updated(ctx, file, source, stored); source == nil {
		return "", err
	}
	if err == nil {
		err = atomicfile.Write(file, source)
	}
	if err != nil {
		return "", err
	}
	now := *stored
	now.File, l.mappings = file, append(slices.DeleteFunc(l.mappings, func(m *metadata.Mapping) bool { return m == given }), &now)
	return file, nil
}

// updated returns the text of a file with the changes of the stored mapping, or nil unless it is behind.
func (l *loading) updated(ctx context.Context, file string, source []byte, stored *metadata.Mapping) ([]byte, error) {
	m, err := metadata.Parse(file, source, l.mappingOptions())
	if err != nil || m.Name != stored.Name {
		return nil, cmp.Or(err, fmt.Errorf("%s holds another mapping; rename that file", file))
	}
	if isBehind, err := pg.Of(l.store).Behind(ctx, m); !isBehind {
		return nil, err
	}
	return tune.Follow(file, source, l.mappingOptions(), stored)
}
