package inbound

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync"
	"sync/atomic"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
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
	committed observer                 // may be nil
	mappings  atomic.Pointer[mappings] // that its messages are split and read with

	unpacked []pg.Superseded // see noteUnpacked

	// A job uses these only after the previous job has reserved its identities, so they need no lock.
	equal   equalDocuments
	pending pendingIdentities
}

// An observer sees each outcome once it is committed, in the order of the input.
type observer func(*record.Arrival, pg.Outcome)

// errRestart says that the mappings changed between an earlier run and this one's first commit.
// Mappings define what a document is, so the run's messages must be split again.
var errRestart = errors.New("the mappings have changed")

// load loads the jobs that source yields, and sums up their results. If the loader is shared, it may call source again.
func (l *loader) load(ctx context.Context, source func(context.Context, *run) iter.Seq2[*job, error], o observer) (Report, error) {
	for {
		r := &run{loader: l, committed: o}
		r.mappings.Store(l.mappings.Load())
		report, err := r.loadAll(ctx, func(ctx context.Context) iter.Seq2[*job, error] { return inOrder(source(ctx, r)) })
		if !errors.Is(err, errRestart) {
			return report, err
		}
	}
}

// loadInputs is load for messages.
func (l *loader) loadInputs(ctx context.Context, inputs record.Inputs, o observer) (Report, error) {
	return l.load(ctx, func(ctx context.Context, r *run) iter.Seq2[*job, error] { return r.jobsFor(ctx, inputs) }, o)
}

func (r *run) loadAll(ctx context.Context, jobs func(context.Context) iter.Seq2[*job, error]) (Report, error) {
	sum := totals{replaces: r.options.OnConflict == record.ConflictReplace}
	for result, err := range pipeline.Map(ctx, r.options.Jobs, jobs, r.loadJob) {
		if err != nil {
			return sum.report(), err
		}
		close(result.job.committed)
		sum.add(result)
		for i, outcome := range result.Outcomes {
			if outcome.Problem != nil && r.options.Rejected != nil {
				r.options.Rejected(outcome.Problem)
			}
			if r.committed != nil {
				r.committed(result.arrivals[i], outcome)
			}
		}
		if r.options.Progress != nil {
			r.options.Progress(result.job.Bytes)
		}
	}
	return sum.report(), r.db.DeleteSuperseded(ctx, append(sum.superseded, r.unpacked...))
}

// jobsFor splits messages into jobs.
func (r *run) jobsFor(ctx context.Context, inputs record.Inputs) iter.Seq2[*job, error] {
	return func(yield func(*job, error) bool) {
		var last *job
		logs := map[record.Digest]bool{}
		open := func(input record.Input, flush func()) (*codec.Message, error) {
			if err := pipeline.ReserveInput(ctx, input.Size); err != nil { // a member may be larger than its archive
				return nil, err
			}
			message, err := r.mappings.Load().set.Open(input)
			if err != nil {
				return nil, err
			}
			if !message.IsLog() {
				return message, nil
			}
			if logs[message.Log.Start] { // an earlier input may be another version of it
				flush()
				if !wait(ctx, last.committed) {
					return nil, ctx.Err()
				}
			}
			logs[message.Log.Start] = true
			return r.joinLog(ctx, message, input)
		}
		originals := pipeline.Originals{PartSize: pg.ChunkSize, All: !r.options.NoOriginals}
		for batch, err := range pipeline.Batches(ctx, inputs, open, originals) {
			last = &job{Batch: batch}
			if !yield(last, err) {
				return
			}
		}
	}
}

// result is a job that is committed.
type result struct {
	pg.Loaded
	job      *job
	arrivals []*record.Arrival // only if the observer wants them
	unmapped []unmapped
	keyless  []keyless
}

// loadJob needs no state of its worker: coders come from a pool, so that short runs share them.
func (r *run) loadJob(ctx context.Context, _ *struct{}, j *job) (result, error) {
	coder := r.coders.Get().(*codec.Coder)
	if j.Weight <= 2*pipeline.BatchWeight { // a coder keeps the memory of its largest document
		defer r.coders.Put(coder)
	}
	batch := pg.Batch{
		Chunks: compress(j.Batch), Policy: pg.Policy{OnConflict: r.options.OnConflict, ByID: r.byID},
		Reserved: sync.OnceFunc(func() { close(j.reserved) }),
	}
	for try := 0; ; try++ {
		used := r.mappings.Load()
		batch.Catalog, batch.Arrivals = used.catalog, j.Decode(coder, used.set)
		if !j.isFirst && !wait(ctx, j.previousReserved) {
			return result{}, ctx.Err()
		}
		r.equal.number(j, batch.Arrivals)
		if try == 0 && !r.pending.await(ctx, j, batch.Arrivals) { // on a retry, the next job may already be using r.pending
			return result{}, ctx.Err()
		}
		loaded, err := r.committer.commit(ctx, batch)
		if err == nil {
			return r.resultOf(coder, j, batch.Arrivals, loaded), nil
		}
		if err := r.followMappings(ctx, used, err); err != nil {
			return result{}, err
		}
		if r.isShared && j.isFirst && !isClosed(j.reserved) {
			return result{}, errRestart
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

// resultOf keeps no more than is needed, since a result may wait for earlier ones.
func (r *run) resultOf(coder *codec.Coder, j *job, arrivals []*record.Arrival, loaded pg.Loaded) result {
	done := result{Loaded: loaded, job: j, unmapped: unmappedAmong(coder, arrivals, loaded.Outcomes), keyless: keylessAmong(arrivals, loaded.Outcomes)}
	if r.committed != nil {
		done.arrivals = arrivals
	}
	j.Items = nil
	return done
}

// compress turns a batch's parts into chunks, and frees the parts.
func compress(batch *pipeline.Batch) (chunks []pg.Chunk) {
	for _, part := range batch.Parts {
		chunks = append(chunks, pg.NewChunk(part.Message, part.Number, part.Raw))
	}
	batch.Parts = nil
	return chunks
}
