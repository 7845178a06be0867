package inbound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// loader is the one engine behind Ingest, Replay and Intake. It follows the mappings
// as they change, and survives a lost connection or a short restart of the database. Goroutines may share it.
type loader struct {
	db        *pg.DB
	options   Options
	byID      bool // see pg.Policy
	isShared  bool // it serves many runs, so its mappings may be long out of date
	mappings  atomic.Pointer[mappings]
	committer *committer
	coders    sync.Pool
}

type mappings struct {
	catalog *pg.Catalog
	set     *codec.Set
}

// newLoader returns a loader, which must be closed.
func newLoader(ctx context.Context, s *store.Store, options Options) (*loader, error) {
	options.Jobs = cmp.Or(max(options.Jobs, 0), pipeline.DefaultJobs)
	l := &loader{db: pg.Of(s), options: options, coders: sync.Pool{New: func() any { return new(codec.Coder) }}}
	if _, err := l.refresh(ctx); err != nil {
		return nil, err
	}
	// With two workers, one can work while the other waits for the disk.
	l.committer = newCommitter(l.db, max(options.Jobs, 2))
	return l, nil
}

func (l *loader) close() { l.committer.close() }

// refresh returns the current mappings. They are the same pointer as before if nothing has changed.
func (l *loader) refresh(ctx context.Context) (*mappings, error) {
	catalog, err := l.db.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	known := l.mappings.Load()
	if known == nil || !known.catalog.Equal(catalog) {
		known = &mappings{catalog, codec.NewSet(catalog.Mappings)}
		l.mappings.Store(known)
	}
	return known, nil
}

// run is one pass through some inputs.
type run struct {
	*loader
	committed  observer                 // may be nil
	mappings   atomic.Pointer[mappings] // that its messages are split and read with
	learner    Learner                  // may be nil
	hasLearned atomic.Bool

	// Only the source of the jobs uses these.
	emit     func(*job) error
	last     progress
	unpacked []record.Digest // messages that were rejected whole, and are deleted once their parts are committed

	// A job uses these only after the previous job has reserved its identities, so they need no lock.
	equal   equalDocuments
	pending pendingIdentities
}

// An observer sees each outcome once it is committed, in the order of the input.
type observer func(*record.Arrival, pg.Outcome)

// errRestart says that the mappings changed between an earlier run and this one's first commit.
// Mappings define what a document is, so the run's messages must be split again.
var errRestart = errors.New("the mappings have changed")

// load loads the jobs that source submits, and sums up their results. If the loader is shared, it may call source again.
func (l *loader) load(ctx context.Context, o observer, learner Learner, source func(context.Context, *run) error) (Report, error) {
	r := &run{loader: l, committed: o, learner: learner}
	r.mappings.Store(l.mappings.Load())
	jobs := func(ctx context.Context) iter.Seq2[*job, error] {
		return series.Of(func(emit func(*job) error) error {
			r.emit = emit
			return source(ctx, r)
		})
	}
	sum := totals{replaces: l.options.OnConflict == record.ConflictReplace}
	err := series.Each(pipeline.Map(ctx, l.options.Jobs, jobs, r.loadJob), func(done *job) error {
		close(done.committed)
		sum.superseded = append(sum.superseded, done.superseded...)
		for i, d := range done.documents {
			sum.add(d)
			if d.Problem != nil && l.options.Rejected != nil {
				l.options.Rejected(d.Problem)
			} else if d.ID != 0 && l.options.Accepted != nil {
				l.options.Accepted(d.ID, d.Status)
			}
			if r.committed != nil {
				r.committed(done.arrivals[i], d.Outcome)
			}
		}
		if l.options.Progress != nil {
			l.options.Progress(done.Bytes)
		}
		return nil
	})
	switch {
	case errors.Is(err, errRestart):
		return l.load(ctx, o, learner, source)
	case err != nil:
		return sum.report(), err
	}
	return sum.report(), l.db.DeleteSuperseded(ctx, append(sum.superseded, r.unpacked...))
}

// submitInputs splits messages into jobs.
func (r *run) submitInputs(ctx context.Context, inputs record.Inputs) error {
	logs := map[record.Digest]bool{}
	open := func(input record.Input, flush func()) (*codec.Message, error) {
		if err := pipeline.ReserveInput(ctx, input.Size); err != nil { // a member may be larger than its archive
			return nil, err
		}
		mayLearn := r.mayLearn()
		message, err := r.mappings.Load().set.Open(input)
		if err == nil && mayLearn && message.Problem != nil && !r.learner.Fits(&record.Arrival{Problem: message.Problem}, false) {
			flush()
			if err := r.learn(ctx, r.last); err != nil {
				return nil, err
			}
			message, err = r.mappings.Load().set.Open(input) // a mapping says what its documents are
		}
		if err != nil || !message.IsLog() {
			return message, err
		}
		if logs[message.Log.Start] { // an earlier input may be another version of it
			flush()
			if err := r.last.committed.await(ctx); err != nil {
				return nil, err
			}
		}
		logs[message.Log.Start] = true
		return r.joinLog(ctx, message, input)
	}
	batches := pipeline.Batches(ctx, inputs, open, pipeline.Originals{PartSize: pg.ChunkSize, All: !r.options.NoOriginals})
	return series.Each(batches, func(batch *pipeline.Batch) error { return r.submit(&job{Batch: batch}) })
}

// loadJob needs no state of its worker: coders come from a pool, so that short runs share them.
func (r *run) loadJob(ctx context.Context, _ *struct{}, j *job) (*job, error) {
	coder := r.coders.Get().(*codec.Coder)
	if j.Weight <= 2*pipeline.BatchWeight { // a coder keeps the memory of its largest document
		defer r.coders.Put(coder)
	}
	batch := pg.Batch{
		Policy:   pg.Policy{OnConflict: r.options.OnConflict, ByID: r.byID},
		Reserved: sync.OnceFunc(func() { close(j.reserved) }),
	}
	for _, part := range j.Parts {
		batch.Chunks = append(batch.Chunks, pg.NewChunk(part.Message, part.Number, part.Raw))
	}
	j.Parts = nil // frees their memory
	for try := 0; ; try++ {
		used, arrivals, err := r.decode(ctx, coder, j)
		if err == nil {
			err = j.previous.reserved.await(ctx)
		}
		if err != nil {
			return nil, err
		}
		batch.Catalog, batch.Arrivals = used.catalog, arrivals
		r.equal.number(j, arrivals)
		if try == 0 && r.pending.await(ctx, j, arrivals) != nil { // on a retry, the next job may already be using r.pending
			return nil, ctx.Err()
		}
		loaded, err := r.committer.commit(ctx, batch)
		if err == nil {
			r.keepOutcomes(coder, j, arrivals, loaded)
			return j, nil
		}
		if err := r.followMappings(ctx, used, err); err != nil {
			return nil, err
		}
		if r.mayRestart(j) {
			return nil, errRestart
		}
	}
}

// followMappings returns nil if a commit failed because the mappings have changed. The run then has the new ones.
func (r *run) followMappings(ctx context.Context, used *mappings, failure error) error {
	isStale := errors.Is(failure, pg.ErrStale)
	if !isStale && !pg.IsMissingTable(failure) {
		return failure
	}
	current, err := r.refresh(ctx)
	switch {
	case err != nil:
		return err
	case current == used && !isStale: // a table is gone, and not its whole schema
		return failure
	}
	r.mappings.Store(current)
	return nil
}

// keepOutcomes keeps no more than is needed, since a job may wait for earlier ones.
func (r *run) keepOutcomes(coder *codec.Coder, j *job, arrivals []*record.Arrival, loaded pg.Loaded) {
	j.documents, j.superseded = make([]counted, len(arrivals)), loaded.Superseded
	for i, a := range arrivals {
		j.documents[i] = newCounted(coder, a, loaded.Outcomes[i])
	}
	if r.committed != nil {
		j.arrivals = arrivals
	}
	j.Items = nil
}

// joinLog returns a log as a version of the stored one, if there is one, and cut into the same records.
func (r *run) joinLog(ctx context.Context, log *codec.Message, input record.Input) (*codec.Message, error) {
	warn := func(text string) {
		if input.Inspect.Warning != nil {
			input.Inspect.Warning(input.Name, input.Line+1, text)
		}
	}
	used := r.mappings.Load()
	joined, err := r.db.JoinLog(ctx, used.catalog, log)
	if joined.HasNamesake {
		warn("a stored log has this name and first line, but other text, so all records of this one are new; " +
			"if the file was edited, they are now stored twice, and `idocdb delete` removes one set")
	}
	if err != nil || joined.Recut == nil {
		return log, err
	}
	if joined.Recut.Pattern != log.Log.Pattern {
		warn(fmt.Sprintf("this log keeps the pattern that it was first loaded with, %s; to cut it anew, run `idocdb delete --type %s` and load it again",
			joined.Recut.Pattern, joined.Recut.Mapping))
	}
	again := input
	again.Encoding, again.Inspect = joined.Encoding, record.Inspector{}
	if log, err = used.set.ForLog(*joined.Recut).Open(again); err != nil || !log.IsLog() {
		return log, err
	}
	if joined, err = r.db.JoinLog(ctx, used.catalog, log); err == nil && joined.Recut != nil {
		err = fmt.Errorf("%s: another load has just changed how this log is read; load it again", input.Name)
	}
	return log, err
}
