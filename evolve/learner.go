package evolve

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/idocdb/finding"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

// A learner is the [inbound.Learner] of one load.
type learner struct {
	*Evolver
	inputs  record.Inputs
	types   sync.Map  // has the names for Result.Types
	earlier []dispute // that were open at its start
	coders  sync.Pool // for reading as a dispute would

	learning   sync.Once
	err        error // of learning
	result     Result
	lastReject int64 // before it learned

	hasLearned atomic.Bool      // and so the rest no longer changes
	reasons    map[place]string // why the changes that documents need there were not made
	disputes   []dispute        // that it has opened
}

// A place is an element of a mapping. The zero place stands for the types that have none.
type place struct{ mapping, path string }

func (e *Evolver) learner(inputs record.Inputs) *learner {
	return &learner{Evolver: e, inputs: inputs, reasons: map[place]string{}, coders: sync.Pool{New: func() any { return new(codec.Coder) }}}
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
		seen := map[*metadata.Mapping]bool{} // the first document of each shows that the inputs concern it
		samples, err := choose(ctx, l.inputs, mappings, func(coder *codec.Coder, a *record.Arrival) bool {
			isFirst := !seen[a.Mapping]
			seen[a.Mapping] = true
			return !l.Fits(a, coder.HasOtherContent(&a.Document)) || isFirst
		})
		if err != nil {
			return err
		}
		return l.learnFrom(ctx, samples)
	})
}

func (l *learner) once(learn func() error) error {
	l.learning.Do(func() {
		l.err = learn()
		l.hasLearned.Store(true)
	})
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
	for {
		attempt := &lesson{learner: l, samples: concat(l.options.Schemas, samples)}
		if err := attempt.run(ctx); err == nil || !errors.Is(err, errOvertaken) && !attempt.missesType(ctx) {
			return err
		}
	}
}

// rejects are those of one mapping, or of any, with one reason, and at one path or at any.
type rejects struct {
	place
	reason record.Reason
}

// retryLater notes the rejects that the changes to a mapping concern. A new mapping has none.
func (l *learner) retryLater(mapping string, changes ...*tune.Change) {
	var concerned []rejects
	if changes == nil || changes[0].Path == finding.RootPath {
		concerned = append(concerned, rejects{reason: record.Unclaimed}) // a new version comes first
	}
	for _, c := range changes {
		switch at := (place{mapping, c.Path}); {
		case c.Moves:
			concerned = append(concerned, rejects{at, record.Repeated})
		case c.Rereads:
			concerned = append(concerned, rejects{at, record.Invalid})
		default:
			concerned = append(concerned, rejects{place{mapping: mapping}, record.Unmapped}, rejects{place{mapping: mapping}, record.Unclaimed})
		}
	}
	for i := 0; i < len(concerned) && l.lastReject > 0; i++ {
		l.pending.Store(concerned[i], l.lastReject)
	}
}

// replay tries the pending rejects. After an error, the next load of the evolver does.
func (l *learner) replay(ctx context.Context, options inbound.Options) error {
	options = inbound.Options{OnConflict: options.OnConflict, NoOriginals: options.NoOriginals, Jobs: options.Jobs}
	for key, last := range l.pending.Range {
		r := key.(rejects)
		filter := store.RejectFilter{Mapping: r.mapping, Path: r.path, Reason: r.reason, Through: last.(int64)}
		if !l.pending.CompareAndDelete(key, last) {
			continue
		}
		if err := l.replayOne(ctx, filter, options); err != nil && !errors.As(err, new(*record.NotFoundError)) { // that of a retired mapping
			l.pending.LoadOrStore(key, last)
			return err
		}
	}
	return nil
}

// replayOne evolves for the rejects of a mapping, so that none is misread. Those without one get no new types,
// since l learns only from its own inputs.
func (l *learner) replayOne(ctx context.Context, filter store.RejectFilter, options inbound.Options) (err error) {
	var report inbound.Report
	var result Result
	if options.Learner = l; filter.Mapping == "" {
		report, err = inbound.Replay(ctx, l.store, filter, "", options)
	} else {
		report, result, err = l.Replay(ctx, filter, "", options)
	}
	l.result.Replayed, l.result.Warnings = l.result.Replayed+report.Stored, append(l.result.Warnings, result.Warnings...)
	return err
}

// outcome ends a load.
func (l *learner) outcome() Result {
	l.remember()
	for name := range l.types.Range {
		l.result.Types = append(l.result.Types, name.(string))
	}
	slices.Sort(l.result.Types)
	return l.result
}
