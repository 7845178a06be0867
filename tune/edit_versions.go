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
			isInInputs := l.sampled[version] || l.IDocs[version] != nil || l.declarationOf(docType{document: m.Document, namespace: version}) != nil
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
	switch defined := l.IDocs[version]; {
	case owner != nil:
		return fmt.Errorf("the mapping %s has it", owner.Name)
	case len(m.When) > 0:
		return errors.New("that mapping has when:; add the type under idoc: if its conditions suit it")
	case defined != nil && !layoutOf(m.Root).Agrees(defined.Root):
		return errors.New(otherLayout)
	}
	return nil
}

// layoutOf returns what a mapping defines for flat files. The control record has one layout in all of them.
func layoutOf(e *metadata.Element) *definition.Part {
	children := slice.Filter(e.Children, func(child *metadata.Element) bool { return !idoc.IsControl(child.Local) })
	return &definition.Part{Name: e.Local, Width: e.Width, IsSegment: e.Width <= 0, Parts: slice.Map(children, layoutOf)}
}
