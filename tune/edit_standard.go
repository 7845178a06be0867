package tune

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// standardChanges returns those that give a mapping what it lacks of its standard. All entries must have their names.
func (d *drafter) standardChanges() (changes []*Change) {
	s := new(metadata.Spec)
	if d.standard != nil {
		s = d.translated()
	}
	if d.sap && len(d.spec.Key) == 0 {
		for _, field := range idoc.KeyFields() {
			s.Key = append(s.Key, controlRecord(d.root).local+"/"+field)
		}
	}
	list := func(paths []string) string { return "[" + strings.Join(paths, ", ") + "]" }
	if len(s.Key) > 0 {
		changes = append(changes, topChange("with a key, a corrected document is not stored beside the first", "key: "+list(s.Key),
			func(to *metadata.Spec) { to.Key = s.Key }))
	}
	if order := s.Current.Order; len(order) > 0 {
		changes = append(changes, topChange("the current views need the order in which documents count", "current: {order: "+list(order)+"}",
			func(to *metadata.Spec) { to.Current.Order = order }))
	}
	if function := s.Current.Function; function != "" {
		changes = append(changes, topChange("the current views need the field that deletes a row", "current: {function: "+function+"}",
			func(to *metadata.Spec) { to.Current.Function = function }))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Views)) {
		changes = append(changes, topChange("its standard has this view", "views: {"+name+": …}",
			func(to *metadata.Spec) { to.Views = put(to.Views, name, s.Views[name]) }))
	}
	return changes
}

// lacksStandard reports whether the mapping lacks the key, a view or the outermost identity of its standard.
func (r *revision) lacksStandard() bool {
	s := r.lacking()
	return len(s.Key)+len(s.Views) > 0 || s.Root.Identity != nil && r.spec.Root.Identity == nil
}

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
