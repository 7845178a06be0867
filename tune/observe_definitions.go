package tune

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/standard"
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
	sampled  map[string]bool             // the versions of those, as far as tuning has read them
	size     int64                       // of the schemas and definitions
	problems []*record.Problem

	hasUnclaimed bool // tuning has read a sample that no mapping matches
}

// readLibrary takes a pass of its own, because a flat sample cannot be read before its definition.
func readLibrary(ctx context.Context, inputs record.Inputs) (*library, error) {
	l := &library{idocs: map[string]*definition.IDoc{}, counts: map[string]int{}, sampled: map[string]bool{}}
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
		first := l.definitionOf(defined.Type)
		if l.idocs[defined.Type] = defined; first != nil && first.Join(defined) {
			l.idocs[defined.Type], l.counts[first.Type] = first, l.counts[first.Type]+l.counts[defined.Type]
		}
	}
	l.schemas = found.Schemas
	for _, err := range slices.Concat(found.Errors, conflicts) {
		l.problems = append(l.problems, unreadablePart(err, record.Excerpt(err.Path), ""))
	}
	return l, nil
}

// definitionOf returns the definition of an IDoc type, or else that of another version of its standard, or nil.
func (l *library) definitionOf(idocType string) *definition.IDoc {
	defined := l.idocs[idocType]
	if defined != nil || len(l.idocs) == 0 {
		return defined
	}
	if s := standard.Of(idocType, "", ""); s != nil {
		for _, version := range s.Mapping.IDocTypes() {
			defined = cmp.Or(defined, l.idocs[version])
		}
	}
	return defined
}

// noteVersion notes the IDoc type or the namespace of a sample. A namespace that a mapping lists counts as its first.
func (l *library) noteVersion(s sample) {
	version := s.Type
	l.hasUnclaimed = l.hasUnclaimed || s.Mapping == nil
	if root := s.message.Root; root != nil {
		version = root.Namespace
	} else if s.Mapping != nil {
		version += s.Mapping.Namespace
	}
	if !l.sampled[version] && len(l.sampled) < maxProblems {
		l.sampled[strings.Clone(version)] = true
	}
}

// startPass leaves one observation for each definition, with no samples yet.
func (s *sampler) startPass() {
	s.pass = pass{}
	for _, idocType := range slices.Sorted(maps.Keys(s.library.idocs)) {
		defined := s.library.idocs[idocType]
		o := s.observationOf(docType{idoc: idocType, definition: defined}.withStandard())
		o.file, o.line = defined.File, defined.Line
	}
}

// draftDefinitions makes the mappings that the definitions give without samples. A type that
// can have no mapping is left out here, and reported when it is drafted again.
func (s *sampler) draftDefinitions() {
	s.startPass()
	for _, o := range s.observations {
		d := draft(fmt.Sprintf("defined_%d", len(s.defined)), o, Options{})
		if m, err := metadata.Parse(o.file, []byte(d.spec.YAML()), metadata.Options{Registry: s.Registry}); err == nil {
			s.defined = append(s.defined, m)
		}
	}
}
