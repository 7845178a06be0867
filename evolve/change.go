package evolve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/tune"
)

// A refusal that was slow to find is remembered for ten times as long, so that a sender cannot make a service read all stored documents for each request.
type refusal struct {
	obstacles []remap.Obstacle
	until     time.Time
}

type refusalKey struct{ mapping, path, senders string }

func (l *lesson) refusalOf(m *metadata.Mapping, c *tune.Change) []remap.Obstacle {
	maps.DeleteFunc(l.refused, func(_ refusalKey, r refusal) bool { return time.Now().After(r.until) })
	return l.refused[refusalKey{m.Name, c.Path, c.Senders}].obstacles
}

// change makes those changes to a mapping that nothing is in the way of.
func (l *lesson) change(ctx context.Context, step *Step, changes []*tune.Change) error {
	var groups [][]*tune.Change // each is made whole, or not at all
	for _, c := range changes {
		belongsTo := func(group []*tune.Change) bool {
			return group[0].IsLayout && c.IsLayout || isForSenders(group[0]) && isForSenders(c)
		}
		if i := slices.IndexFunc(groups, belongsTo); i >= 0 {
			groups[i] = append(groups[i], c)
		} else {
			groups = append(groups, []*tune.Change{c})
		}
	}
	if missing, _ := step.Mapping.MissingStep(); groups == nil || missing != "" {
		return nil
	}
	return l.try(ctx, step, groups)
}

// try makes some groups of changes at once. If that is refused, it halves them until it has found those that are to blame.
func (l *lesson) try(ctx context.Context, step *Step, groups [][]*tune.Change) error {
	changes := slices.Concat(groups...)
	m, err := tune.Changed(step.Mapping, l.options.Tune.Registry, changes...)
	var obstacles []remap.Obstacle
	for i := 0; i < len(changes) && !l.isTrial; i++ {
		obstacles = append(obstacles, l.refusalOf(step.Mapping, changes[i])...)
	}
	isRemembered := obstacles != nil
	if err != nil {
		obstacles = []remap.Obstacle{{Cause: err.Error()}}
	} else if !isRemembered {
		if obstacles, err = l.apply(ctx, step, m); err != nil {
			return err
		}
	}
	if len(obstacles) == 0 {
		l.retryLater(m.Name, changes...)
		return nil
	}
	if half := len(groups) / 2; half > 0 {
		if err := l.try(ctx, step, groups[:half]); err != nil {
			return err
		}
		return l.try(ctx, step, groups[half:])
	}
	if changes[0].SetsZone() {
		return fmt.Errorf("%s cannot take the zone %s, so nothing was loaded: %v; leave out --zone, or read the stored documents in that zone "+
			"with `idocdb tune -m MAPPING --zone %[2]s --write` and `idocdb apply -m MAPPING`", step.Mapping.Name, l.options.Tune.Zone, obstacles[0].Summary())
	}
	for _, c := range changes {
		if took := time.Since(l.start); took > time.Second && c.Rereads && !isRemembered && !l.isTrial {
			l.refused[refusalKey{step.Mapping.Name, c.Path, c.Senders}] = refusal{obstacles, time.Now().Add(10 * took)}
		}
	}
	l.refuse(step, m, changes, obstacles)
	return nil
}

// refuse notes why one group of changes was not made. They would have given m, which is nil if they give no valid mapping.
func (l *lesson) refuse(step *Step, m *metadata.Mapping, changes []*tune.Change, obstacles []remap.Obstacle) {
	reason := "that change was refused: " + obstacles[0].Summary()
	for _, c := range changes {
		l.reasons[place{step.Mapping.Name, c.Path}] = reason
	}
	forSenders := slices.ContainsFunc(changes, isForSenders)
	if forSenders && m != nil {
		l.disputes = append(l.disputes, dispute{m, reason})
	}
	for _, o := range obstacles {
		if !slices.ContainsFunc(step.Plan.Obstacles, func(known remap.Obstacle) bool { return known.String() == o.String() }) {
			step.Plan.Obstacles = append(step.Plan.Obstacles, o)
		}
		if forSenders { // without the senders of those, the others may get their formats
			l.settled = slices.Compact(slices.Sorted(slices.Values(append(l.settled, o.Documents...))))
		}
	}
}

// apply makes m the mapping of a step, or returns why it cannot be.
func (l *lesson) apply(ctx context.Context, step *Step, m *metadata.Mapping) ([]remap.Obstacle, error) {
	if l.isTrial {
		step.Mapping = m
		return nil, nil
	}
	if cause, err := l.limitFor(ctx, step, m); cause != "" || err != nil {
		return []remap.Obstacle{{Cause: cause}}, err
	}
	plan, err := remap.Apply(ctx, l.store, m, remap.Options{Evolves: true, DryRun: l.options.DryRun, Waiting: l.options.Waiting, Check: step.check})
	if err != nil {
		return nil, err
	}
	for i, o := range plan.Obstacles {
		if cause, _, hasAdvice := strings.Cut(o.Cause, "; "); hasAdvice && o.Count == 0 { // that is for apply
			plan.Obstacles[i].Cause = cause + "; remove that, and run `idocdb replay --evolve`"
		}
	}
	if len(plan.Obstacles) > 0 {
		return plan.Obstacles, nil
	}
	if before := step.Plan; before.Applied { // a dry run plans from the stored mapping each time
		plan.Steps = slices.Concat(before.Steps, plan.Steps)
		plan.Examined, plan.Rewritten = max(plan.Examined, before.Examined), max(plan.Rewritten, before.Rewritten)
	}
	plan.Obstacles = step.Plan.Obstacles
	step.Mapping, step.Plan = m, plan
	return nil, nil
}

// check fails unless the database has the mapping that the step goes on from. That is nil for a new one.
func (s *Step) check(current *metadata.Mapping) error {
	stored := s.Before
	if s.Plan.Applied {
		stored = s.Mapping
	}
	if (current == nil) != (stored == nil) || current != nil && current.Canonical() != stored.Canonical() {
		return errOvertaken
	}
	return nil
}

// limitFor says which limit forbids to make m the mapping of a step, or returns "".
func (l *lesson) limitFor(ctx context.Context, step *Step, m *metadata.Mapping) (string, error) {
	limits, added, tables := l.options.Limits, len(m.Tables), 0
	if step.Before != nil {
		added -= len(step.Mapping.Tables)
	}
	for _, other := range l.steps {
		tables += len(other.Mapping.Tables)
	}
	switch {
	case m.Evolve == metadata.EvolveNone:
		return "its mapping says `evolve: none`", nil
	case limits.Types > 0 && step.Before == nil && len(l.steps) >= limits.Types:
		return "the limit is " + phrase.Count(limits.Types, "type") + " (--max-types)", nil
	case limits.Tables > 0 && added > 0 && tables+added > limits.Tables:
		return "the limit is " + phrase.Count(limits.Tables, "table") + " (--max-tables)", nil
	case limits.Changes == 0:
		return "", nil
	}
	if recent, err := l.db.RecentEvolutions(ctx); err != nil || recent < limits.Changes {
		return "", err
	}
	return "the limit is " + phrase.Count(limits.Changes, "change") + " an hour (--max-changes)", nil
}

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
		if l.steps[i].isChanged() {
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
