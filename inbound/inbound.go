// Package inbound loads messages into a store.
//
// Each document received is stored, a duplicate, or rejected and kept with the
// reason. Documents are committed in batches, so a load that was interrupted is
// finished by running it again.
package inbound

import (
	"cmp"
	"context"
	"slices"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Options says how to load. The zero value is safe.
type Options struct {
	OnConflict  record.OnConflict
	NoOriginals bool    // messages are not kept as received, unless they are rejected whole
	Jobs        int     // how many batches are loaded at once, each on a connection; 0 chooses
	Learner     Learner // may be nil

	// Progress, Accepted and Rejected, if set, are called from the caller's goroutine, in the order of the input.
	Progress func(bytes int64)
	Accepted func(document int64, status record.Status) // stored as that document, or a duplicate of it
	Rejected func(*record.Problem)
}

// Ingest loads messages with the store's current mappings; see [store.Store.Register].
// Bad input is not an error: it is rejected. With an error, the report counts what was committed before it.
func Ingest(ctx context.Context, s *store.Store, inputs record.Inputs, options Options) (Report, error) {
	l, err := newLoader(ctx, s, options)
	if err != nil {
		return Report{}, err
	}
	defer l.close()
	report, err := l.load(ctx, nil, options.Learner, func(ctx context.Context, r *run) error { return r.submitInputs(ctx, inputs) })
	if err == nil && report.Stored > 0 {
		l.db.AnalyzeGrown(ctx, l.mappings.Load().catalog.Mappings)
	}
	return report, err
}

// A Learner changes the mappings during one load, as package evolve does. Goroutines share it.
type Learner interface {
	// Fits reports whether a document can be loaded as the mappings are. Other content is what its mapping does not foresee.
	Fits(a *record.Arrival, hasOtherContent bool) bool
	// Learn is called when all before the first document that does not fit is committed. It must
	// change the mappings for all the remaining inputs, since a later call only waits for the first.
	Learn(ctx context.Context) error
	// Explain returns the problem with which a document is rejected, or nil.
	Explain(a *record.Arrival) *record.Problem
}

// learn calls the learner once the earlier jobs are committed, and then takes the current mappings.
func (r *run) learn(ctx context.Context, earlier progress) error {
	if err := earlier.committed.await(ctx); err != nil {
		return err
	}
	if err := r.learner.Learn(ctx); err != nil {
		return err
	}
	current, err := r.refresh(ctx)
	if err == nil {
		r.mappings.Store(current)
		r.hasLearned.Store(true)
	}
	return err
}

// mayLearn reports whether the run has a learner that it has not called yet.
func (r *run) mayLearn() bool { return r.learner != nil && !r.hasLearned.Load() }

// decode reads a job's documents. If one does not fit, it reads them again after learning.
func (r *run) decode(ctx context.Context, coder *codec.Coder, j *job) (*mappings, []*record.Arrival, error) {
	mayLearn, used := r.mayLearn(), r.mappings.Load()
	arrivals := j.Decode(coder, used.set)
	misfit := func(a *record.Arrival) bool { return !r.learner.Fits(a, coder.HasOtherContent(&a.Document)) }
	if mayLearn && slices.ContainsFunc(arrivals, misfit) {
		if err := r.learn(ctx, j.previous); err != nil {
			return nil, nil, err
		}
		if r.mayRestart(j) && r.mappings.Load() != used {
			return nil, nil, errRestart
		}
	}
	if r.mappings.Load() != used {
		return r.decode(ctx, coder, j)
	}
	for i, a := range arrivals {
		if r.learner != nil {
			a.Problem = r.learner.Explain(a)
		} else if j.rejected != nil && j.rejected[i].Hint == record.HintNotation && !r.byID { // only a learner can tell that it is settled
			a.Problem = cmp.Or(a.Problem, j.rejected[i])
		}
	}
	return used, arrivals, nil
}
