package tune

import (
	"fmt"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// arrange puts the mapped children of e in the order of the samples, if these
// agree on one, and adds the new children in their places.
func (r *revision) arrange(e *element) {
	attributes, elements, regular := r.order(e)
	if regular && !e.entry.Irregular && (r.evolving == nil || r.definition != nil && e.defined.isKnown) {
		reorder(e, slice.Filter(elements, func(e *element) bool { return e.mapped != nil }))
	}
	byEntry := map[*metadata.ElementSpec]*element{}
	for _, siblings := range [][]*element{attributes, elements} {
		var predecessors []*metadata.ElementSpec
		for _, child := range siblings {
			if child.mapped == nil {
				r.addNew(child)
				insertAfter(e.entry, child.entry, predecessors)
			}
			predecessors, byEntry[child.entry] = append(predecessors, child.entry), child
		}
	}
	for i, entry := range e.entry.Children {
		e.children[i] = byEntry[entry]
	}
}

// reorder puts the entries of e's child elements in the given order. Its attributes stay where they are.
func reorder(e *element, elements []*element) {
	for i, old := range e.entry.Children {
		if isAttribute(old) {
			continue
		}
		e.entry.Children[i], elements = elements[0].entry, elements[1:]
		if now := e.entry.Children[i]; now != old && (e.change == nil || !e.change.reordered) {
			e.because(fmt.Sprintf("the samples agree on another order, with %s before %s", now.Name, old.Name)).reordered = true
		}
	}
}
