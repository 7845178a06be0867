package tune

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A revision is a mapping while it is being tuned. The spec of its drafter is the mapping as it is to be.
type revision struct {
	*drafter
	moved     []*element // that evolving gives tables
	adopted   []*Change  // from the standard, at the top level
	lacks     string     // as in [Tuned]
	isMatched bool       // by some sample, which may be a text record

	columnTypes map[string][]formatter.Type // as in [Options]
}

// newRevision returns one that is ready for samples.
func newRevision(m *metadata.Mapping, registry *formatter.Registry, l *library, twins twins) *revision {
	t := typeOfMapping(m)
	for _, idocType := range m.IDocTypes() { // of several definitions, the last counts
		t.definition = cmp.Or(l.IDocs[idocType], t.definition)
	}
	r := &revision{drafter: newDrafter(m.Spec(), newObservation(t, newFormats(registry, nil), twins))}
	r.versions, r.views = versionsOf(m), slices.Clone(m.Views)
	l.attach(r.observation)
	for _, s := range m.Senders {
		r.senders.byMapped = put(r.senders.byMapped, s, &sender{mapped: s, formats: newFormats(registry, r.spec.FormattersOf(s.Name))})
	}
	r.mapping, r.namesWrapper = m, slices.ContainsFunc(slices.Collect(maps.Values(m.Namespaces)), xmlscan.IsWrapper)
	r.addMapped(r.root, m.Root, &r.spec.Root)
	return r
}

// revise makes the changes that the observation calls for.
func (r *revision) revise(options Options) {
	r.file = cmp.Or(r.file, r.mapping.File)
	if r.evolving = options.Evolving; r.evolving != nil && (r.mapping.Evolve == metadata.EvolveNone || !r.isConcerned()) {
		return
	}
	options.Standard = options.Standard && !r.mapping.HasTargets() // it would add columns
	r.columnTypes = options.ColumnTypes
	r.complete(options)
	r.dropNewInTargets()
	missing, _ := r.mapping.MissingStep()
	if missing != "" && r.isConcerned() {
		r.problems = append(r.problems, r.problem(record.Unusable, fmt.Sprintf(
			"the mapping %s stays as it is, because it uses the step %s, which this program lacks", r.mapping.Name, missing)))
	}
	if missing != "" || len(r.problems) > 0 {
		return
	}
	r.move()
	r.fix(r.root)
	relations := r.evolving.takenIn(r.mapping.Name, r.mapping.Relations)
	if r.standard != nil && options.Standard {
		r.addDerived(relations)
	}
	r.makeRoom()
	if slices.ContainsFunc(r.root.all(), func(e *element) bool { return e.change != nil }) || options.Standard {
		r.name(relations)
	}
	r.renameBelowMoved(relations)
	if options.Standard {
		r.adopted = r.standardChanges()
	} else if r.standard != nil && !r.mapping.HasTargets() && r.lacksStandard() {
		r.lacks = r.standard.Name
	}
	for _, e := range r.root.all() {
		if e.mapped != nil && len(e.values) > 0 {
			extendView(e)
		}
		if e.named != nil {
			c := e.holder().change
			c.edits, c.Senders = append(c.edits, e.named.addTo), c.Senders+fmt.Sprint(sortedSenders(e.named.bySender))
		}
	}
	r.addSearch(options.Search)
}

// isConcerned reports whether the inputs have a sample, a definition or a schema for the mapping.
func (r *revision) isConcerned() bool {
	return r.root.visits > 0 || r.definition != nil || r.declared != nil
}

// result adds the changes so far, in the mapping's order, to those that were made before the samples were observed.
func (r *revision) result(t Tuned) (*Tuned, error) {
	t.Documents, t.Lacks = r.root.visits, r.lacks
	var changes []*Change
	for _, e := range r.root.all() {
		if c := e.change; c != nil {
			c.Path, c.Entry = cmp.Or(e.entryPath(), finding.RootPath), e.entry.Entry()
			c.WasGuess = e.mapped != nil && mayChangeType(r.mapping, e.mapped.Column)
			c.IsLayout = r.definition != nil && e.defined.isKnown && !c.Rereads
			c.place, changes = placeOf(c.Path), append(changes, c)
		}
	}
	switch changes = append(changes, r.adopted...); {
	case r.evolving == nil && len(changes) > 0:
		return &t, t.add(r.formats.registry, changes...)
	case !r.isMatched && r.evolving != nil && len(changes) == 0 && len(t.Changes) == 1 && t.Changes[0].SetsZone():
		t.Changes = nil // a mapping that the inputs do not concern keeps its zone
	default:
		t.Changes = append(slices.Clip(t.Changes), changes...)
	}
	return &t, nil
}
