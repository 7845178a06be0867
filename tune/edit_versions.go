package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// versionsOf returns the IDoc types or the namespaces that a mapping lists. The first may be empty.
func versionsOf(m *metadata.Mapping) []string {
	return slices.Concat([]string{m.IDoc + m.Namespace}, m.OtherIDocs, m.OtherNamespaces)
}

// setVersions lists the IDoc types or the namespaces that follow the first.
func setVersions(s *metadata.Spec, others []string) {
	if s.IDoc != "" {
		s.OtherIDocs = others
	} else {
		s.OtherNamespaces = others
	}
}

// addVersions gives the versions that the inputs have to the first mapping of their standard, preferably one without conditions.
// It warns of versions that stay apart.
func (t *Tuning) addVersions(l *library, options Options) (isAdded bool) {
	isDone := map[docType]bool{}
	byConditions := func(a, b *Tuned) int { return len(a.Mapping.When) - len(b.Mapping.When) }
	for _, tuned := range slices.SortedStableFunc(slices.Values(t.Mappings), byConditions) {
		m := tuned.Mapping
		kind := docType{document: m.Document, standard: typeOfMapping(m).standard}
		if missing, _ := m.MissingStep(); kind.standard == nil || isDone[kind] || missing != "" || options.Evolving != nil && m.Evolve == metadata.EvolveNone {
			continue
		}
		isDone[kind] = true
		for _, version := range versionsOf(kind.standard.Mapping) {
			isInInputs := l.sampled[version] || l.idocs[version] != nil || l.declarationOf(docType{document: m.Document, namespace: version}).Element != nil
			if !isInInputs || slices.Contains(versionsOf(m), version) {
				continue
			}
			all := append(versionsOf(tuned.Result), version)
			c := topChange("its standard also has the version "+version, "["+strings.Join(all, ", ")+"]", func(s *metadata.Spec) { setVersions(s, all[1:]) })
			err := obstacleTo(version, m, append(t.results(), options.Known...), l)
			if err == nil {
				err = tuned.add(options.Registry, c)
			}
			if isAdded = isAdded || err == nil; err != nil {
				t.Warnings = append(t.Warnings, apart(m.File, version, m.Name, err.Error()))
			}
		}
	}
	return isAdded
}

const otherLayout = "its definition gives flat files other fields or widths"

func apart(file, version, mapping, reason string) *record.Problem {
	return &record.Problem{Reason: record.Unusable, File: file, Cause: fmt.Sprintf(
		"%s cannot share the tables of %s, so a query of those misses it: %s", version, mapping, reason)}
}

// obstacleTo says why a mapping must not list a version, or returns nil.
func obstacleTo(version string, m *metadata.Mapping, all []*metadata.Mapping, l *library) error {
	owner := slice.Find(all, func(other *metadata.Mapping) bool {
		return other.Document == m.Document && slices.Contains(versionsOf(other), version)
	})
	switch defined := l.idocs[version]; {
	case owner != nil:
		return fmt.Errorf("the mapping %s has it", owner.Name)
	case len(m.When) > 0:
		return errors.New("that mapping has when:; add the type under idoc: if its conditions suit it")
	case defined != nil && !hasLayout(m.Root, defined.Root):
		return errors.New(otherLayout)
	}
	return nil
}

// hasLayout reports whether a mapping reads flat files as a definition does. Either may have more fields at the end of a segment.
func hasLayout(e *metadata.Element, s *definition.Segment) bool {
	fields := s.Fields
	for _, child := range e.Children {
		if segment := s.Segment(child.Local); segment != nil && !idoc.IsControl(child.Local) && !hasLayout(child, segment) {
			return false
		}
		if child.Width > 0 && len(fields) > 0 {
			if f := fields[0]; f.Name != child.Local || f.Width > 0 && f.Width != child.Width {
				return false
			}
			fields = fields[1:]
		}
	}
	return true
}
