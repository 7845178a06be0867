package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/record"
)

func (a *app) ingest() *cobra.Command {
	l := &loading{app: a}
	c := &cobra.Command{
		Use:   "ingest [--evolve] [-m MAPPING] INPUT...",
		Short: "Load documents into the database",
		Long: `Load files, folders or stdin (-). Each document is stored, a duplicate, or rejected
and kept with the reason. A load that was interrupted is finished by running it again.

A new mapping gets its tables. Without -m, the mappings in the database are used.

--evolve changes the mappings where a document does not fit, as far as their key evolve allows,
and writes them back to the files of -m. A query then keeps its meaning or fails, and no stored
value changes. XML schemas and IDoc definitions among the inputs are used as infer uses them.`,
		Example: `  idocdb ingest --evolve -m mappings/ inbox/
  idocdb ingest --evolve UBL-Invoice-2.1.xsd invoices/
  idocdb ingest -m mappings/ inbox/
  idocdb ingest --on-conflict replace corrected.xml
  idocdb ingest january.zip packet.xml.gz`,
		Args: needsInputs,
		RunE: a.steps(a.findInputs, l.openWithMappings, l.ingest),
	}
	a.addMappings(c)
	a.input.add(c)
	l.addFlags(c, "give the database the types, tables and columns that the inputs need")
	addJobs(c, &l.options.Jobs)
	c.Flags().BoolVar(&l.evolving.DryRun, "dry-run", false, "show what --evolve would change, and neither change nor load anything")
	c.Flags().BoolVar(&l.verbose, "verbose", false, "print each step and each warning of --evolve")
	addZone(c, &l.evolving.Tune)
	refuse(c, "--zone changes the mapping, so it needs --evolve; give that too, or run `idocdb tune --zone`",
		func() bool { return !l.evolves && l.evolving.Tune.Zone != "" })
	refuse(c, "--dry-run shows what --evolve would change, so give that too; `idocdb reselect` tries a load",
		func() bool { return !l.evolves && l.evolving.DryRun })
	return c
}

func (l *loading) ingest(ctx context.Context) error {
	l.start("loading", l.inputSize)
	switch {
	case l.evolving.DryRun:
		return l.dryRun(ctx)
	case l.evolves:
		report, result, err := evolve.New(l.store, l.evolving).Ingest(ctx, l.inputs, l.options)
		l.finishEvolving(ctx, result)
		return l.finish(report, err)
	}
	if stored, err := l.store.Mappings(ctx); err != nil || len(stored) == 0 {
		return cmp.Or(err, errors.New("the database has no mapping yet; give --evolve, or write one with `idocdb infer` and pass it with -m"))
	}
	return l.finish(inbound.Ingest(ctx, l.store, l.inputs, l.options))
}

func loadSummary(r inbound.Report) string {
	summary := fmt.Sprintf("%d received: %d stored, %s, %d rejected", r.Received, r.Stored, phrase.Count(r.Duplicates, "duplicate"), r.Rejected)
	if r.Replaced > 0 {
		summary += fmt.Sprintf("; %d of the stored replaced an earlier version", r.Replaced)
	}
	return summary
}

func (a *app) printLoad(r inbound.Report) {
	a.printf("%s", loadSummary(r))
	a.printNoteCounts("This content has no column, and is kept for export:", r.Fields)
	a.printNoteCounts("These values are invalid, so they are NULL in their columns. They are kept for export:", r.KeptInvalid)
	has := func(kind record.NoteKind) bool {
		return slices.ContainsFunc(r.Fields, func(t record.NoteCount) bool { return t.Kind == kind })
	}
	if has(record.NoColumn) {
		a.notef("`idocdb tune` maps what is unmapped, except in a table of your own. For a flat file, it needs a newer IDoc definition among its inputs.")
	}
	if has(record.MixedText) {
		a.notef("Mixed text stands between child elements. With `mixed: true`, the column of their parent holds all the text.")
	}
	if len(r.KeptInvalid) > 0 {
		a.notef("To read an invalid value, give its field another format and run `idocdb apply`.")
	}
	if r.Duplicates > 0 && has(record.InEnvelope) {
		a.notef("The envelope of a message that held only duplicates is written by `idocdb export --all --original`.")
	}
	a.noteDuplicates(r)
	if r.EqualElsewhere > 0 {
		a.notef("%d of the stored documents had an equal one in another envelope or log. Without a key, these are different documents.\n"+
			"If they are the same, as in an XML statement that was downloaded again, delete the repeats. A `key` in an XML mapping merges them from then on.", r.EqualElsewhere)
	}
	if r.Skipped > 0 {
		a.notef("Skipped %s that arrived before the stored version; --id replays one anyway.", phrase.Count(r.Skipped, "reject"))
	}
	if r.Rejected > 0 {
		a.notef("Rejected input is kept; `idocdb rejects` lists it.")
	}
}

// noteDuplicates says where a duplicate, or a replacement that did not happen, may surprise.
func (a *app) noteDuplicates(r inbound.Report) {
	printEach(a.notef, "The mapping %s has no `key`, so --on-conflict replace replaces none of its documents: a changed one is stored in addition.", r.WithoutKey)
	if r.Doubtful > 0 {
		a.notef("%s without a key counted as already stored, in a message that also has new ones:", phrase.Count(r.Doubtful, "document"))
		for _, d := range firstShown(r.DoubtfulDuplicates) {
			a.notef("  %s equals document %d", place(d.File, d.Line), d.Document)
		}
		endList(a.notef, r.Doubtful)
		a.notef("If they were sent again, nothing is lost. If they are new, load the file again with --on-conflict keep, or give the mapping a `key`.")
	}
	if r.Pruned > 0 && r.Stored > 0 {
		a.notef("%d of the duplicates had been pruned, so the originals of their messages are not kept.", r.Pruned)
	}
	if r.DeletedRecords > 0 && r.DeletedRecords == r.Duplicates {
		a.notef("The duplicates are records that were deleted from their log. To load a log anew, first run `idocdb delete --type` for its mapping.")
	}
}

func (a *app) printNoteCounts(heading string, counts []record.NoteCount) {
	if len(counts) > 0 {
		a.printf("\n%s", heading)
	}
	for _, t := range firstShown(counts) {
		a.printf("  %s\t%s\t%s\t%s", t.Mapping, pathText(t.Path), t.Kind, phrase.Count(t.Documents, "document"))
	}
	endList(a.printf, len(counts))
}

func pathText(path string) string {
	if path == "" || path == "." {
		return "(document)"
	}
	return path
}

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
	printEach(l.notef, "%v", l.loaded.Problems)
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
