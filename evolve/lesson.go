package evolve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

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
	isTrial  bool // it changes nothing and meets no obstacle, and so shows which documents would be rejected whatever was done
}

func (l *lesson) mappings() []*metadata.Mapping {
	return slice.Map(l.steps, func(s *Step) *metadata.Mapping { return s.Mapping })
}

func (l *lesson) tuneOptions(evolving *tune.Evolving) tune.Options {
	options := l.options.Tune
	options.Evolving, options.Known = evolving, l.mappings()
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
	if err == nil && len(l.earlier) > 0 && slices.ContainsFunc(l.steps, (*Step).isChanged) { // they concern the new columns too
		var again []dispute
		again, err = l.findDisputes(ctx)
		l.disputes = append(l.disputes, again...)
	}
	if err != nil || !needsType {
		return err
	}
	l.evolving.Stored = nil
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

func (s *Step) isChanged() bool { return s.Mapping != s.Before }

// create makes the mappings for new types. One that cannot be made stops no other.
func (l *lesson) create(ctx context.Context) error {
	inference, err := tune.Infer(ctx, l.samples, l.tuneOptions(&l.evolving))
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
			l.retryLater(m.Name)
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
	}
	if step.Before != nil {
		l.result.Warnings = slices.Concat(warningsOf(metadata.Compare(step.Before, step.Mapping)), l.result.Warnings)
	}
	return l.options.Done(step)
}

// note adds warnings and new problems to the result. It leaves out the problems of documents, since the load reports those.
func (l *lesson) note(problems, warnings []*record.Problem) {
	add := func(list *[]*record.Problem, more []*record.Problem, counts func(*record.Problem) bool) {
		for _, p := range more {
			if counts(p) && !slices.ContainsFunc(*list, func(known *record.Problem) bool { return *known == *p }) {
				*list = append(*list, p)
			}
		}
	}
	add(&l.result.Problems, problems, func(p *record.Problem) bool { return p.Reason == record.Unusable })
	add(&l.result.Warnings, warnings, func(p *record.Problem) bool { return p.Hint != record.HintTuneStored }) // the stored documents have been checked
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
