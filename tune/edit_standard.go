package tune

import (
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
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
