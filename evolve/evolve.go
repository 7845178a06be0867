// Package evolve changes the mappings of a database as far as documents need, and as their key evolve allows.
//
// A query either keeps its meaning or fails, and no stored value changes its meaning. A document that
// would need more is rejected, and left for package tune. [Stored] gives that package the samples that a database has.
package evolve

import (
	"cmp"
	"context"
	"sync"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
	"example.com/idocdb/tune"
)

// Options says how to evolve. The zero value is fine.
type Options struct {
	Tune tune.Options // its Registry is by default that of the store
	// Schemas, if set, has XML schemas and IDoc definitions that count for all inputs.
	Schemas record.Inputs
	Limits  Limits
	DryRun  bool // plan and check the changes, and make none
	// Waiting, if set, is called with the PostgreSQL processes whose locks block a change.
	Waiting func(processes []int32)
	// Done, if set, is called for each mapping that has or needs a change, as soon as the database has that.
	// Any goroutine may call it. An error stops the run.
	Done func(*Step) error
}

// Limits bound what documents can do to a database. Zero means no limit.
type Limits struct {
	Types, Tables int // that all mappings have together
	Changes       int // that evolving makes in an hour
}

// Step is what happened to one mapping.
type Step struct {
	// Before is nil for a new mapping. Mapping is the one that the database now has, or would have after a dry run.
	Before, Mapping *metadata.Mapping
	// Plan has the Steps that were made, and the Obstacles to the others.
	Plan *remap.Result
}

// Result is what the user should know beyond the steps.
type Result struct {
	Problems []*record.Problem // schemas and definitions that cannot be used, and types whose mapping cannot be made
	Warnings []*record.Problem // columns that have moved or changed their type, and then choices that the user should check
	Untyped  []*record.Problem // new fields whose samples look like amounts or dates, and why they are text
	Types    []string          // the mappings that the inputs have documents of, or have changed
	Replayed int               // the earlier rejects that are now stored
}

// An Evolver evolves one store. Goroutines may share it, and other processes may evolve the same database.
type Evolver struct {
	options Options
	store   *store.Store
	db      *pg.DB
	judge   tune.Judge
	turn    chan struct{} // has an entry while a load is learning, and guards refused
	refused map[refusalKey]refusal
	open    openDisputes
	pending sync.Map // for the rejects that changes concern, the last id to try again
}

// New returns an evolver.
func New(s *store.Store, options Options) *Evolver {
	options.Tune.Registry = cmp.Or(options.Tune.Registry, pg.Of(s).Registry())
	if options.Done == nil {
		options.Done = func(*Step) error { return nil }
	}
	return &Evolver{options: options, store: s, db: pg.Of(s), turn: make(chan struct{}, 1), refused: map[refusalKey]refusal{}}
}

// Run changes the stored mappings for the inputs, and makes new ones for the other types among them. It loads nothing: pass
// [Documents] to inbound.Ingest for that, or use [Evolver.Ingest]. Schemas and definitions among the inputs count as they do for [tune.Infer].
//
// A zone in the options also goes to the stored mappings that the inputs concern. Run fails if that would change a stored value.
func Run(ctx context.Context, s *store.Store, inputs record.Inputs, options Options) (Result, error) {
	l := New(s, options).learner(inputs)
	err := l.Learn(ctx)
	return l.outcome(), err
}

// Ingest loads the inputs as inbound.Ingest does. At the first document that does not fit, it does as [Run] does, and goes on.
// At the end it tries the earlier rejects that the changes concern.
func (e *Evolver) Ingest(ctx context.Context, inputs record.Inputs, options inbound.Options) (report inbound.Report, _ Result, err error) {
	l := e.learner(inputs)
	if e.options.Tune.Zone != "" { // it changes how documents that fit are read
		err = l.Learn(ctx)
	}
	if err == nil {
		err = l.recall(ctx)
	}
	definitions := map[int]bool{}
	if options.Learner = l; err == nil {
		report, err = inbound.Ingest(ctx, e.store, documents(inputs, func(number int) { definitions[number] = true }), options)
	}
	if err == nil && len(definitions) > 0 { // they may add what no document has
		err = l.once(func() error { return l.learnFrom(ctx, withFirstDocument(inputs, definitions)) })
	}
	if err == nil {
		err = l.replay(ctx, options)
	}
	return report, l.outcome(), err
}

// Replay is [Evolver.Ingest] for rejects, which it loads as inbound.Replay does.
func (e *Evolver) Replay(ctx context.Context, filter store.RejectFilter, encoding string, options inbound.Options) (inbound.Report, Result, error) {
	l := e.learner(Documents(inbound.Rejected(ctx, e.store, filter)))
	if err := l.recall(ctx); err != nil {
		return inbound.Report{}, Result{}, err
	}
	options.Learner = l
	report, err := inbound.Replay(ctx, e.store, filter, encoding, options)
	return report, l.outcome(), err
}

// Receive is [Evolver.Ingest] for an intake. A schema among the inputs is a document like any other, since it comes from a sender.
func (e *Evolver) Receive(ctx context.Context, intake *inbound.Intake, inputs record.Inputs) (inbound.Receipt, Result, error) {
	l := e.learner(Documents(inputs))
	if err := l.recall(ctx); err != nil {
		return inbound.Receipt{}, Result{}, err
	}
	receipt, err := intake.Receive(ctx, inputs, l)
	if err == nil {
		if failure := l.replay(ctx, intake.Options()); failure != nil { // the message is committed all the same
			l.result.Problems = append(l.result.Problems, &record.Problem{Reason: record.Unusable, Cause: "earlier rejects were not tried again: " + failure.Error()})
		}
	}
	return receipt, l.outcome(), err
}
