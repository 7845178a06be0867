package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A library is the schemas and IDoc definitions among the inputs.
type library struct {
	idocs    map[string]*definition.IDoc // by type
	counts   map[string]int              // how many definitions each was merged from
	schemas  []*xsd.Schema               // of other documents
	samples  record.Inputs               // all other inputs
	size     int64                       // of the schemas and definitions
	problems []*record.Problem
}

// readLibrary takes a pass of its own, because a flat sample cannot be read before its definition.
func readLibrary(ctx context.Context, inputs record.Inputs) (*library, error) {
	l := &library{idocs: map[string]*definition.IDoc{}, counts: map[string]int{}}
	var set definition.Set
	isDefinition, number := map[int]bool{}, 0
	for input, err := range inputs {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if ok, err := set.Add(input); err != nil {
			return nil, fmt.Errorf("%s: %w", input.Name, err)
		} else if ok {
			isDefinition[number], l.size = true, l.size+input.Size
		}
		number++
	}
	l.samples = func(yield func(record.Input, error) bool) {
		number := 0
		for input, err := range inputs {
			if !isDefinition[number] && !yield(input, cmp.Or(err, ctx.Err())) {
				return
			}
			number++
		}
	}
	found := set.Definitions()
	for _, defined := range found.IDocs {
		l.counts[defined.Type]++
	}
	merged, conflicts := definition.Merge(found.IDocs)
	for _, defined := range merged {
		l.idocs[defined.Type] = defined
	}
	l.schemas = found.Schemas
	for _, err := range slices.Concat(found.Errors, conflicts) {
		l.problems = append(l.problems, &record.Problem{
			Reason: record.Unusable, File: err.File, Line: err.Line, Path: record.Excerpt(err.Path), Cause: err.Cause,
		})
	}
	return l, nil
}

// observations returns one for each defined type, with no samples yet.
func (l *library) observations(formats *formats) map[docType]*observation {
	observations := map[docType]*observation{}
	for _, defined := range l.idocs {
		o := newObservation(docType{idoc: defined.Type, definition: defined}, formats, nil)
		o.file, o.line = defined.File, defined.Line
		observations[o.docType] = o
	}
	return observations
}

// mappings returns what the definitions give without samples. A type that
// can have no mapping is left out here, and reported when it is drafted again.
func (l *library) mappings(formats *formats) (mappings []*metadata.Mapping) {
	for _, o := range l.observations(formats) {
		d := draft(fmt.Sprintf("defined_%d", len(mappings)), o, Options{})
		if m, err := metadata.Parse(o.file, []byte(d.spec.YAML()), metadata.Options{Registry: formats.registry}); err == nil {
			mappings = append(mappings, m)
		}
	}
	return mappings
}
