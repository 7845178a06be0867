package evolve

import (
	"cmp"
	"context"
	"slices"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/tune"
)

func isMove(c *tune.Change) bool { return c.Moves }

// extend changes the existing mappings. It reports whether there are inputs left for new ones.
func (l *lesson) extend(ctx context.Context) (needsType bool, _ error) {
	tuning, err := l.tune(ctx, nil, l.samples)
	if err != nil || len(l.steps) == 0 {
		return true, err
	}
	var moving []string
	for _, t := range tuning.Mappings {
		if slices.ContainsFunc(t.Changes, isMove) {
			moving = append(moving, t.Mapping.Name)
		}
	}
	if moving != nil {
		var samples record.Inputs
		if samples, err = l.landing(ctx, moving); err == nil {
			err = l.move(ctx, moving, samples)
		}
	}
	if l.evolving.KeepsRows = true; err == nil && (l.widenScopes(ctx, tuning) || moving != nil) {
		tuning, err = l.tune(ctx, nil, l.samples)
	}
	if err == nil {
		tuning, err = l.complete(ctx, tuning)
	}
	if err != nil {
		return false, err
	}
	for i, tuned := range tuning.Mappings {
		if l.steps[i].Mapping != l.steps[i].Before {
			l.result.Untyped = append(l.result.Untyped, tuned.Untyped...)
		}
	}
	l.note(tuning.Problems, tuning.Warnings)
	return tuning.LeavesInputs, nil
}

// tune returns the changes that the samples of some mappings call for, or with nil those of all.
func (l *lesson) tune(ctx context.Context, only []string, samples record.Inputs) (_ *tune.Tuning, err error) {
	l.evolving.Only = only
	l.evolving.Used, err = l.db.UsedNames(ctx, slice.Map(l.steps, func(s *Step) string { return s.Mapping.Name }))
	if err != nil || len(l.steps) == 0 {
		return nil, err
	}
	return tune.Tune(ctx, l.mappings(), samples, l.tuneOptions())
}

// move gives tables to the elements of some mappings that have begun to repeat.
func (l *lesson) move(ctx context.Context, mappings []string, samples record.Inputs) error {
	tuning, err := l.tune(ctx, mappings, samples)
	for i := 0; err == nil && i < len(l.steps); i++ {
		err = l.change(ctx, l.steps[i], slice.Filter(tuning.Mappings[i].Changes, isMove))
	}
	return err
}

// complete makes the other changes, and returns the last tuning. It tunes again whenever more stored documents have a say.
func (l *lesson) complete(ctx context.Context, tuning *tune.Tuning) (_ *tune.Tuning, err error) {
	for {
		if settled := len(l.settled); !l.widenScopes(ctx, tuning) {
			for i := 0; err == nil && i < len(l.steps); i++ {
				err = l.change(ctx, l.steps[i], tuning.Mappings[i].Changes)
			}
			if err != nil || len(l.settled) == settled {
				return tuning, err
			}
			l.widenScopes(ctx, tuning)
		}
		if tuning, err = l.tune(ctx, l.evolving.Only, l.samples); err != nil {
			return nil, err
		}
	}
}

// widenScopes reports whether a change must be chosen again, with more documents.
func (l *lesson) widenScopes(ctx context.Context, tuning *tune.Tuning) (isWider bool) {
	var stored []record.Inputs
	for _, tuned := range tuning.Mappings {
		m := tuned.Mapping
		retypes := func(c *tune.Change) bool { return c.Rereads && c.WasGuess && l.refusalOf(m, c) == nil }
		scope := l.scopes[m.Name]
		if slices.ContainsFunc(tuned.Changes, retypes) {
			scope = remap.All
		} else if slices.ContainsFunc(tuned.Changes, (*tune.Change).Adds) {
			scope = cmp.Or(scope, remap.WithResidue)
		}
		if scope == remap.All { // the inputs that fit the old type must fit the new one too
			l.samples = concat(l.options.Schemas, l.inputs)
		}
		isWider, l.scopes[m.Name] = isWider || scope != l.scopes[m.Name], scope
		stored = append(stored, storedSamples(ctx, l.db, m.Name, scope, l.settled))
	}
	l.evolving.Stored, l.evolving.Settled = concat(stored...), slice.Map(l.settled, nameOfStored)
	return isWider
}

// landing returns the samples without the messages that some mappings would reject all the same, so that those move no column.
func (l *lesson) landing(ctx context.Context, mappings []string) (record.Inputs, error) {
	trial := &lesson{learner: l.Evolver.learner(l.inputs), samples: l.samples, scopes: map[string]remap.Scope{}, isTrial: true}
	trial.steps = slice.Map(l.mappings(), func(m *metadata.Mapping) *Step { return newStep(m, m) })
	if err := trial.move(ctx, mappings, l.samples); err != nil {
		return nil, err
	}
	trial.evolving.KeepsRows = true
	tuning, err := trial.tune(ctx, mappings, l.samples)
	if err == nil {
		_, err = trial.complete(ctx, tuning)
	}
	if err != nil {
		return nil, err
	}
	return choose(ctx, l.samples, trial.mappings(), func(_ *codec.Coder, a *record.Arrival) bool { return a.Problem == nil })
}
