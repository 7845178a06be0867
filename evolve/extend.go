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

func hasMove(t *tune.Tuned) bool {
	return slices.ContainsFunc(t.Changes, func(c *tune.Change) bool { return c.Moves })
}

// extend changes the existing mappings, and reports whether there are inputs left for new ones.
// Columns move first. It tunes again after that, and whenever more stored documents have a say.
func (l *lesson) extend(ctx context.Context) (needsType bool, _ error) {
	for {
		tuning, err := l.tune(ctx, l.samples, &l.evolving)
		if err != nil || len(l.steps) == 0 {
			return true, err
		}
		l.evolving.KeepsRows = true
		moves, settled := slices.ContainsFunc(tuning.Mappings, hasMove), len(l.settled)
		if !moves && l.widenScopes(ctx, tuning) {
			continue
		}
		chosen := tuning
		if moves && !l.isTrial {
			if chosen, err = l.landing(ctx, tuning); err != nil {
				return false, err
			}
		}
		for i, tuned := range chosen.Mappings {
			if err := l.change(ctx, l.steps[i], slice.Filter(tuned.Changes, func(c *tune.Change) bool { return c.Moves == moves })); err != nil {
				return false, err
			}
		}
		if !moves && len(l.settled) == settled {
			l.noteTuning(tuning)
			return tuning.LeavesInputs, nil
		}
		l.widenScopes(ctx, tuning)
	}
}

// tune returns the changes that some samples call for.
func (l *lesson) tune(ctx context.Context, samples record.Inputs, evolving *tune.Evolving) (_ *tune.Tuning, err error) {
	evolving.Used, err = l.db.UsedNames(ctx, slice.Map(l.steps, func(s *Step) string { return s.Mapping.Name }))
	if err != nil || len(l.steps) == 0 {
		return nil, err
	}
	return tune.Tune(ctx, l.mappings(), samples, l.tuneOptions(evolving))
}

func (l *lesson) noteTuning(tuning *tune.Tuning) {
	for i, tuned := range tuning.Mappings {
		if l.steps[i].Mapping != l.steps[i].Before {
			l.result.Untyped = append(l.result.Untyped, tuned.Untyped...)
		}
	}
	l.note(tuning.Problems, tuning.Warnings)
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

// landing tunes the mappings with moves again, without the messages that they would reject all the same, so that those move no column.
func (l *lesson) landing(ctx context.Context, tuning *tune.Tuning) (*tune.Tuning, error) {
	moving := slice.Map(slice.Filter(tuning.Mappings, hasMove), func(t *tune.Tuned) string { return t.Mapping.Name })
	trial := &lesson{learner: l.Evolver.learner(l.inputs), samples: l.samples, evolving: tune.Evolving{Only: moving}, scopes: map[string]remap.Scope{}, isTrial: true}
	trial.steps = slice.Map(l.mappings(), func(m *metadata.Mapping) *Step { return newStep(m, m) })
	if _, err := trial.extend(ctx); err != nil {
		return nil, err
	}
	samples, err := choose(ctx, l.samples, trial.mappings(), func(_ *codec.Coder, a *record.Arrival) bool { return a.Problem == nil })
	if err != nil {
		return nil, err
	}
	return l.tune(ctx, samples, &tune.Evolving{Only: moving})
}
