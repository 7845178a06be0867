package inbound

import (
	"context"
	"slices"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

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
	for i := 0; r.learner != nil && i < len(arrivals); i++ {
		arrivals[i].Problem = r.learner.Explain(arrivals[i])
	}
	return used, arrivals, nil
}
