package tune

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/metadata"
)

// A library is the schemas and IDoc definitions among the inputs.
type library struct {
	*definition.Library
	sampled      map[string]bool // the versions of the samples, as far as tuning has read them
	hasUnclaimed bool            // tuning has read a sample that no mapping matches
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
	for _, idocType := range slices.Sorted(maps.Keys(s.library.IDocs)) {
		defined := s.library.IDocs[idocType]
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
