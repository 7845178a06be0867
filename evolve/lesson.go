package evolve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/tune"
)

// A lesson is one try to give the database what some samples need.
type lesson struct {
	*learner
	samples  record.Inputs
	steps    []*Step // one for each mapping
	evolving tune.Evolving
	scopes   map[string]remap.Scope // the stored documents that count, by mapping
	settled  []int64                // the stored documents whose senders keep their formats
	start    time.Time
	// A trial changes nothing, and meets no obstacle. It shows which documents would be rejected whatever was done.
	isTrial, isTried bool
}

func (l *lesson) mappings() []*metadata.Mapping {
	return slice.Map(l.steps, func(s *Step) *metadata.Mapping { return s.Mapping })
}

func (l *lesson) tuneOptions() tune.Options {
	options := l.options.Tune
	options.Evolving, options.Known = &l.evolving, l.mappings()
	return options
}

func (l *lesson) run(ctx context.Context) error {
	mappings, err := l.store.Mappings(ctx)
	if err != nil {
		return err
	}
	l.scopes, l.start = map[string]remap.Scope{}, time.Now()
	l.steps = slice.Map(mappings, func(m *metadata.Mapping) *Step { return newStep(m, m) })
	needsType, err := l.extend(ctx)
	for _, step := range l.steps { // even after an error, since the database has them
		err = cmp.Or(l.finish(step), err)
	}
	if err != nil || !needsType {
		return err
	}
	return l.create(ctx)
}

// missesType reports whether another process has added a mapping, with which a new one may clash.
func (l *lesson) missesType(ctx context.Context) bool {
	mappings, err := l.store.Mappings(ctx)
	return err == nil && l.steps != nil && len(mappings) > len(l.steps)
}

func newStep(before, m *metadata.Mapping) *Step {
	return &Step{Before: before, Mapping: m, Plan: remap.NewResult(m.Name)}
}

// extend tunes the mappings and makes the changes, in rounds: columns move first, and stored documents are
// read only for the changes that they have a say in. It reports whether there are inputs left for new mappings.
func (l *lesson) extend(ctx context.Context) (needsType bool, err error) {
	names := slice.Map(l.steps, func(s *Step) string { return s.Mapping.Name })
	if l.evolving.Used, err = l.db.UsedNames(ctx, names); err != nil || len(names) == 0 {
		return true, err
	}
	tuning, err := tune.Tune(ctx, l.mappings(), l.samples, l.tuneOptions())
	if err != nil {
		return false, err
	}
	having := func(holds func(*tune.Change) bool) (names []string) {
		for _, t := range tuning.Mappings {
			if slices.ContainsFunc(t.Changes, holds) {
				names = append(names, t.Mapping.Name)
			}
		}
		return names
	}
	isMove := func(c *tune.Change) bool { return c.Moves }
	if risky := having(func(c *tune.Change) bool { return c.Moves || c.Rereads }); risky != nil && !l.isTrial && !l.isTried {
		if err := l.dropHopeless(ctx, risky); err != nil {
			return false, err
		}
		l.evolving.Only = having(isMove)
		l.widenScopes(ctx, tuning)
		return l.extend(ctx)
	}
	moves, settled := having(isMove) != nil || l.evolving.Only != nil && !l.isTrial, len(l.settled)
	if l.evolving.KeepsRows = true; !moves && l.widenScopes(ctx, tuning) {
		return l.extend(ctx)
	}
	for i, tuned := range tuning.Mappings {
		if moves {
			tuned.Changes = slice.Filter(tuned.Changes, isMove)
		}
		if missing, _ := tuned.Mapping.MissingStep(); missing == "" {
			if err := l.change(ctx, l.steps[i], tuned.Changes); err != nil {
				return false, err
			}
		}
	}
	if moves || len(l.settled) > settled {
		if !l.isTrial {
			l.evolving.Only = nil
		}
		l.widenScopes(ctx, tuning)
		return l.extend(ctx)
	}
	for i, tuned := range tuning.Mappings {
		if l.steps[i].Mapping != l.steps[i].Before {
			l.result.Untyped = append(l.result.Untyped, tuned.Untyped...)
		}
	}
	l.note(tuning.Problems, tuning.Warnings)
	return tuning.LeavesInputs, nil
}

// dropHopeless takes the messages out of the samples that would be rejected all the same, so that they move no column and change no type.
func (l *lesson) dropHopeless(ctx context.Context, mappings []string) error {
	trial := &lesson{learner: l.Evolver.learner(l.inputs), samples: l.samples, scopes: map[string]remap.Scope{}, isTrial: true, evolving: tune.Evolving{Only: mappings}}
	trial.steps = slice.Map(l.mappings(), func(m *metadata.Mapping) *Step { return newStep(m, m) })
	_, err := trial.extend(ctx)
	if err == nil {
		l.samples, err = choose(ctx, trial.samples, trial.mappings(), func(_ *codec.Coder, a *record.Arrival) bool {
			return a.Mapping == nil || !slices.Contains(mappings, a.Mapping.Name) || mayLand(a)
		})
	}
	l.isTried, l.scopes = true, trial.scopes
	return err
}

// mayLand is also true of a document that only its sender's own format rejects, since it would be misread without that.
func mayLand(a *record.Arrival) bool {
	if a.Problem == nil {
		return true
	}
	e := a.Mapping.Find(a.Problem.Path)
	return e != nil && e.Column != nil && a.Mapping.Varies(e.Column.Format)
}

// widenScopes reports whether a change must be chosen again, with more documents.
func (l *lesson) widenScopes(ctx context.Context, tuning *tune.Tuning) (isWider bool) {
	var stored []record.Inputs
	for _, tuned := range tuning.Mappings {
		m := tuned.Mapping
		retypes := func(c *tune.Change) bool {
			return c.Rereads && m.Evolve == metadata.EvolveAll && m.Find(c.Path).Column.IsGuess && l.refusalOf(m, c) == nil
		}
		scope := l.scopes[m.Name]
		if slices.ContainsFunc(tuned.Changes, retypes) {
			scope = remap.All
		} else if slices.ContainsFunc(tuned.Changes, (*tune.Change).Adds) {
			scope = cmp.Or(scope, remap.WithResidue)
		}
		if l.isTrial && scope == remap.All { // the inputs that fit the old type must fit the new one too
			l.samples = concat(l.options.Schemas, l.inputs)
		}
		isWider, l.scopes[m.Name] = isWider || scope != l.scopes[m.Name], scope
		if l.evolving.Only == nil || l.isTrial { // a move needs none
			stored = append(stored, storedSamples(ctx, l.db, m.Name, scope, l.settled))
		}
	}
	l.evolving.Stored, l.evolving.Settled = concat(stored...), slice.Map(l.settled, nameOfStored)
	return isWider
}

// create makes the mappings for new types. One that cannot be made stops no other.
func (l *lesson) create(ctx context.Context) error {
	l.evolving.Stored = nil
	inference, err := tune.Infer(ctx, l.samples, l.tuneOptions())
	if err != nil {
		return err
	}
	for _, m := range inference.Mappings {
		step := newStep(nil, m)
		obstacles, err := l.apply(ctx, step, m)
		if err != nil {
			return err
		}
		if step.Plan.Obstacles = append(step.Plan.Obstacles, obstacles...); len(obstacles) > 0 {
			l.reasons[place{}] = fmt.Sprintf("the new mapping %s was refused: %s", m.Name, obstacles[0].Summary())
		} else {
			l.steps = append(l.steps, step)
		}
		if err := l.finish(step); err != nil {
			return err
		}
	}
	l.note(inference.Problems, inference.Warnings)
	if len(l.result.Problems) > 0 {
		l.reasons[place{}] = cmp.Or(l.reasons[place{}], "see also "+l.result.Problems[0].Summary())
	}
	l.result.Untyped = append(l.result.Untyped, inference.Untyped...)
	return nil
}

// finish reports a step, if there is anything to say.
func (l *lesson) finish(step *Step) error {
	if len(step.Plan.Steps)+len(step.Plan.Obstacles) == 0 {
		return nil
	}
	if step.Plan.Applied {
		l.types.Store(step.Mapping.Name, true)
		l.retryLater(step)
	}
	if step.Before != nil {
		l.result.Warnings = slices.Concat(warningsOf(metadata.Compare(step.Before, step.Mapping)), l.result.Warnings)
	}
	return l.options.Done(step)
}

// note adds warnings and new problems to the result. It leaves out the problems of documents, since the load reports those.
func (l *lesson) note(problems, warnings []*record.Problem) {
	add := func(list *[]*record.Problem, p *record.Problem) {
		if !slices.ContainsFunc(*list, func(known *record.Problem) bool { return *known == *p }) {
			*list = append(*list, p)
		}
	}
	for _, p := range problems {
		if p.Reason == record.Unusable {
			add(&l.result.Problems, p)
		}
	}
	for _, p := range warnings {
		if p.Hint != record.HintTuneStored { // the stored documents have been checked
			add(&l.result.Warnings, p)
		}
	}
}

// warningsOf names what queries will notice: columns that have moved, tables with new names, and new types.
func warningsOf(change *metadata.Change) (warnings []*record.Problem) {
	warn := func(e *metadata.Element, format string, args ...any) {
		warnings = append(warnings, &record.Problem{Reason: record.Evolved, File: change.New.Name, Path: e.Path, Cause: fmt.Sprintf(format, args...)})
	}
	for _, t := range change.New.Tables {
		switch e, old := change.Elements.Old(t.Element), change.Tables.Old(t); {
		case old == nil && e != nil:
			warn(t.Element, "it repeats, so its columns move from the table %s to the new table %s", e.Table.Name, t.Name)
		case old != nil && old.Name != t.Name:
			warn(t.Element, "its rows now belong to those of %s, so the table %s is renamed to %s", t.Parent.Name, old.Name, t.Name)
		}
	}
	for _, e := range change.New.Elements {
		if old := change.Elements.Old(e); old != nil && old.Column != nil && e.Column != nil && old.Column.Type != e.Column.Type {
			warn(e, "the column %s.%s changes from %s to %s, which may change comparisons, count, max and order by", e.Table.Name, e.Column.Name, old.Column.Type, e.Column.Type)
		}
	}
	return warnings
}
