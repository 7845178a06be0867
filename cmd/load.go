package cmd

import (
	"context"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/record"
)

// A loading is what ingest, replay and serve share: their flags, and what --evolve has done.
type loading struct {
	*app
	options          inbound.Options
	evolving         evolve.Options
	evolves, verbose bool

	folder   string     // of -m, for the mappings that have no file yet; may be empty
	fileLock sync.Mutex // guards the mappings, which are as their files were last read or written
	done     []*evolve.Step
	loaded   loadResult
}

type loadResult struct {
	inbound.Report
	evolved
	Problems []*record.Problem `json:"problems"` // the first few
}

func (l *loading) addFlags(c *cobra.Command, evolveUsage string) {
	c.Flags().Func("on-conflict", "`reject|keep|replace|skip`: what to do with a document that has the same key as a stored one but different content (default reject)",
		into(&l.options.OnConflict, record.ParseOnConflict))
	c.Flags().BoolVar(&l.options.NoOriginals, "no-originals", false, "do not keep the messages as they were received")
	c.Flags().BoolVar(&l.evolves, "evolve", false, evolveUsage)
}

// openWithMappings opens the database, and registers the mappings of -m.
func (l *loading) openWithMappings(ctx context.Context) error {
	if l.evolves {
		l.mappingPaths = slices.DeleteFunc(l.mappingPaths, l.noteFolder)
	}
	return inOrder(ctx, l.loadMappings, l.open, l.checkDryRun, func(ctx context.Context) error { return l.store.Register(ctx, l.mappings...) })
}

// start sets the calls by which a load tells l what happens.
func (l *loading) start(label string, size int64) {
	l.loaded.Problems = []*record.Problem{}
	l.options.Progress = l.bytesProgress(label, size)
	l.options.Rejected = func(p *record.Problem) {
		if len(l.loaded.Problems) < shown {
			l.loaded.Problems = append(l.loaded.Problems, p)
		}
	}
	l.evolving.Waiting, l.evolving.Done = l.noteWaiting, func(step *evolve.Step) error {
		l.done = append(l.done, step)
		return nil
	}
}

// finish reports on a load that has ended with err.
func (l *loading) finish(report inbound.Report, err error) error {
	for _, p := range l.loaded.Problems {
		l.notef("%v", p)
	}
	if err != nil {
		if report.Received > 0 {
			l.notef("Before it stopped: %s", loadSummary(report))
		}
		return err
	}
	l.loaded.Report = report
	return l.conclude(l.loaded, report.Rejected > 0 || len(l.loaded.SchemaProblems) > 0, func() {
		l.printLoad(report)
		if l.loaded.Replayed > 0 {
			l.printf("The changes also let %s in.", phrase.Count(l.loaded.Replayed, "earlier reject"))
		}
	})
}
