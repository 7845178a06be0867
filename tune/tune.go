package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Tuning holds the changes that a set of mappings needs for a set of samples.
type Tuning struct {
	Mappings []*Tuned          // one for each mapping, in their order
	Problems []*record.Problem // input that no change fixes: malformed, matched by no mapping, or flat with an unknown layout
	Warnings []*record.Problem // choices that the user should check, such as where samples contradict each other
	// LeavesInputs says that there are schemas, definitions or samples of no mapping, from which [Infer] may make some.
	LeavesInputs bool
}

// Tuned is one mapping with its changes.
type Tuned struct {
	Mapping *metadata.Mapping // as it was
	// Result is the mapping with all changes made. Like any Source, its text has
	// the parameters filled in: [Tuned.Rewrite] is for the file. In evolving, the caller makes the changes with [Changed].
	Result    *metadata.Mapping
	Changes   []*Change         // in the mapping's order
	Documents int               // how many samples it matched, not counting text records
	Untyped   []*record.Problem // as in [Inference], for the fields whose format was chosen now
	// Lacks names the mapping's standard, if Options.Standard would add its key, a view or an identity.
	Lacks string
}

// Tune returns the changes with which the mappings reproduce the samples that
// they match. Apart from the Problems, no sample is then rejected or different,
// and tuning again changes nothing. An entry without a finding stays as it is.
//
// A schema among the inputs also makes its mapping take every valid document, and an IDoc definition
// adds all its segments, fields and widths. Neither creates a mapping.
//
// A mapping of a standard also gets the versions of it that the inputs have, as far as they can share its tables.
//
// Options.Zone replaces the zone of all timestamps, in a change that comes first.
//
// A mapping with a [metadata.Mapping.MissingStep] stays as it is. Options.Registry must have all other steps of the mappings.
//
// It goes through the inputs at least twice, and calls Options.Progress in each
// pass. The error is for input that cannot be read.
func Tune(ctx context.Context, mappings []*metadata.Mapping, inputs record.Inputs, options Options) (*Tuning, error) {
	return pipeline.Await(ctx, func() (*Tuning, error) { return tune(ctx, mappings, inputs, options) })
}

func tune(ctx context.Context, mappings []*metadata.Mapping, inputs record.Inputs, options Options) (*Tuning, error) {
	if err := metadata.CheckSet(mappings); err != nil {
		return nil, err
	}
	library, err := options.start(ctx, inputs)
	if err != nil {
		return nil, err
	}
	start := &Tuning{} // with the changes that decide how the samples are read
	for i, m := range mappings {
		start.Mappings = append(start.Mappings, &Tuned{Mapping: m, Result: m, Changes: []*Change{}})
		if err := start.Mappings[i].rezone(options); err != nil {
			return nil, err
		}
	}
	revisions, err := revise(ctx, start.results(), library, options, twins{})
	if err == nil && start.addVersions(library, options) {
		revisions, err = revise(ctx, start.results(), library, options, twins{})
	}
	if err != nil {
		return nil, err
	}
	t := &trial{revisions: revisions}
	for t.incomplete = options.Evolving == nil; ; {
		tuning := &Tuning{Problems: slices.Clone(library.Problems), Warnings: slices.Clone(start.Warnings), LeavesInputs: library.Size > 0 || library.hasUnclaimed}
		for i, m := range mappings {
			r := t.revisions[m.Name]
			tuned, err := r.result(*start.Mappings[i])
			if err != nil {
				return nil, fmt.Errorf("the samples need changes that %s cannot take: %w", m.Name, err)
			}
			tuning.Mappings = append(tuning.Mappings, tuned)
			warnings, untyped := r.report()
			tuned.Untyped = untyped
			tuning.Problems, tuning.Warnings = append(tuning.Problems, r.problems...), append(tuning.Warnings, warnings...)
		}
		if !t.incomplete {
			tuning.Problems = append(tuning.Problems, t.problems...)
			return tuning, nil
		}
		t.incomplete, t.problems = false, nil
		if err := eachDocument(ctx, codec.NewSet(tuning.results()), library.Samples, options.Progress, t.run); err != nil {
			return nil, err
		}
	}
}

func (t *Tuning) results() []*metadata.Mapping {
	return slice.Map(t.Mappings, func(tuned *Tuned) *metadata.Mapping { return tuned.Result })
}

// revise observes the samples, and returns the revision of each mapping by its name.
func revise(ctx context.Context, mappings []*metadata.Mapping, l *library, options Options, twins twins) (map[string]*revision, error) {
	revisions, known := map[string]*revision{}, len(twins)
	for _, m := range mappings {
		revisions[m.Name] = newRevision(m, options.Registry, l, twins)
	}
	observe := func(s sample, root *tree.Node, isStored bool) {
		if v := options.Evolving; root == nil || v != nil && v.Only != nil && !slices.Contains(v.Only, s.Mapping.Name) {
			return
		}
		r, form := revisions[s.Mapping.Name], s.message.Style.Form
		if r.isMatched = true; form != codec.Text {
			r.omitsEmptyFields, r.sample.isStored = form != codec.XML, isStored
			r.add(s.message.Name, root)
			if isStored && r.sample.sender != nil && slices.Contains(options.Evolving.Settled, s.message.Name) {
				r.sample.sender.isSettled = true
			}
		}
	}
	if v := options.Evolving; v != nil && v.Stored != nil { // they come first, so that they are the examples of their texts
		if err := eachTree(ctx, mappings, v.Stored, func(int64) {}, func(s sample, root *tree.Node) { observe(s, root, true) }); err != nil {
			return nil, err
		}
	}
	err := eachTree(ctx, mappings, l.Samples, options.Progress, func(s sample, root *tree.Node) {
		l.noteVersion(s)
		observe(s, root, false)
	})
	if err != nil {
		return nil, err
	}
	for _, r := range revisions {
		r.revise(options)
	}
	if len(twins) > known {
		return revise(ctx, mappings, l, options, twins)
	}
	return revisions, nil
}

// Rewrite makes all changes in source, the bytes of the mapping's file. It also
// returns a unified diff, for showing.
func (t *Tuned) Rewrite(source []byte, options metadata.Options) (rewritten []byte, unified string, err error) {
	file := t.Mapping.File
	if rewritten, err = Apply(file, source, options, t.Changes...); err != nil {
		return nil, "", err
	}
	before, errBefore := metadata.Text(source)
	after, errAfter := metadata.Text(rewritten)
	return rewritten, udiff.Unified(file, file, before, after), cmp.Or(errBefore, errAfter)
}
