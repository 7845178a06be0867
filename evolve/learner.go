package evolve

import (
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/idocdb/inbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// A learner is the [inbound.Learner] of one load.
type learner struct {
	*Evolver
	inputs record.Inputs
	types  sync.Map // has the names for Result.Types

	learning   sync.Once
	err        error // of learning
	result     Result
	lastReject int64 // before it learned

	explaining sync.Mutex
	reasons    map[place]string // why the changes that documents need there were not made
}

// A place is an element of a mapping. The zero place stands for the types that have none.
type place struct{ mapping, path string }

func (e *Evolver) learner(inputs record.Inputs) *learner {
	return &learner{Evolver: e, inputs: inputs, reasons: map[place]string{}}
}

// Fits implements [inbound.Learner].
func (l *learner) Fits(a *record.Arrival, hasOtherContent bool) bool {
	if a.Mapping != nil {
		l.types.LoadOrStore(a.Mapping.Name, true)
	}
	return l.judge.Fits(a, hasOtherContent)
}

// Learn implements [inbound.Learner].
func (l *learner) Learn(ctx context.Context) error {
	return l.once(func() error {
		mappings, err := l.store.Mappings(ctx)
		if err != nil {
			return err
		}
		samples, err := l.misfits(ctx, mappings)
		if err != nil {
			return err
		}
		return l.learnFrom(ctx, samples)
	})
}

func (l *learner) once(learn func() error) error {
	l.learning.Do(func() { l.err = learn() })
	return l.err
}

// errOvertaken says that another process has changed a mapping since it was read.
var errOvertaken = errors.New("another process has changed the mapping")

// learnFrom makes the changes that some samples call for. Whoever is overtaken starts again, so each try makes somebody's change.
func (l *learner) learnFrom(ctx context.Context, samples record.Inputs) (err error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if l.lastReject, err = l.db.LastReject(ctx); err != nil {
		return err
	}
	for err = errOvertaken; errors.Is(err, errOvertaken); {
		err = (&lesson{learner: l, samples: concat(l.options.Schemas, samples)}).run(ctx)
	}
	return err
}

// Explain implements [inbound.Learner].
func (l *learner) Explain(a *record.Arrival) *record.Problem {
	at, p := place{}, *a.Problem
	if a.Mapping != nil {
		at = place{a.Mapping.Name, p.Path}
	}
	l.explaining.Lock()
	defer l.explaining.Unlock()
	if reason := l.reasons[at]; reason != "" && !l.judge.Fits(a, false) {
		p.Cause += "; " + reason
	}
	return &p
}

func (l *learner) explain(at place, reason string) {
	l.explaining.Lock()
	defer l.explaining.Unlock()
	l.reasons[at] = reason
}

// retryLater notes the rejects that a step concerns.
func (l *learner) retryLater(step *Step) {
	filters := []store.RejectFilter{{Reason: record.Unclaimed}}
	if step.Before != nil {
		for _, reason := range []record.Reason{record.Repeated, record.Invalid, record.Unmapped} {
			filters = append(filters, store.RejectFilter{Mapping: step.Mapping.Name, Reason: reason})
		}
		if len(step.Mapping.OtherIDocs)+len(step.Mapping.OtherNamespaces) == len(step.Before.OtherIDocs)+len(step.Before.OtherNamespaces) {
			filters = filters[1:]
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range filters {
		if f.Through = l.lastReject; f.Through > 0 && !slices.ContainsFunc(l.pending, func(other store.RejectFilter) bool {
			return other.Mapping == f.Mapping && other.Reason == f.Reason && other.Through == f.Through
		}) {
			l.pending = append(l.pending, f)
		}
	}
}

// replay tries the pending rejects. After an error, the next load of the evolver does.
func (l *learner) replay(ctx context.Context, options inbound.Options) error {
	l.mu.Lock()
	filters := l.pending
	l.pending = nil
	l.mu.Unlock()
	for i, f := range filters {
		report, err := inbound.Replay(ctx, l.store, f, "", inbound.Options{OnConflict: options.OnConflict, NoOriginals: options.NoOriginals, Jobs: options.Jobs})
		l.result.Replayed += report.Stored
		if _, isRetired := errors.AsType[*record.NotFoundError](err); err != nil && !isRetired {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.pending = append(l.pending, filters[i:]...)
			return err
		}
	}
	return nil
}

func (l *learner) outcome() Result {
	for name := range l.types.Range {
		l.result.Types = append(l.result.Types, name.(string))
	}
	slices.Sort(l.result.Types)
	return l.result
}
