package tune

import (
	"fmt"
	"slices"

	"example.com/idocdb/metadata"
)

// arrange puts the mapped children of e in the order of the samples, if these
// agree on one, and adds the new children in their places.
func (r *revision) arrange(e *element, spec *metadata.ElementSpec, specs map[*element]*metadata.ElementSpec) {
	attributes, elements, regular := r.order(e)
	if regular && !spec.Irregular && !r.onlyAdds {
		r.reorder(spec, elements, specs)
	}
	for _, siblings := range [][]*element{attributes, elements} {
		var predecessors []*metadata.ElementSpec
		for _, child := range siblings {
			if child.mapped == nil {
				specs[child] = r.draft(child, e)
				insertAfter(spec, specs[child], predecessors)
			}
			predecessors = append(predecessors, specs[child])
		}
	}
}

// order merges the orders of the mapping and the samples. Where they leave a
// choice, a new field follows its predecessor at once, and a new segment comes last.
func (r *revision) order(e *element) (attributes, elements []*element, regular bool) {
	rank := func(child *element) int {
		switch {
		case child.mapped != nil:
			return 0
		case r.drafter.sap && !child.isAttribute() && isSegment(child):
			return 1
		}
		return -1
	}
	for _, child := range slices.SortedStableFunc(slices.Values(e.children), func(a, b *element) int { return rank(a) - rank(b) }) {
		if child.isAttribute() {
			attributes = append(attributes, child)
		} else {
			elements = append(elements, child)
		}
	}
	attributes, _ = mergeOrders(attributes)
	elements, regular = mergeOrders(elements)
	return attributes, elements, regular
}

// reorder puts the child elements of spec in the given order. Its attributes stay where they are.
func (r *revision) reorder(spec *metadata.ElementSpec, elements []*element, specs map[*element]*metadata.ElementSpec) {
	elements = slices.DeleteFunc(slices.Clone(elements), func(e *element) bool { return e.mapped == nil })
	for i, child := range spec.Children {
		if isAttribute(child) {
			continue
		}
		spec.Children[i] = specs[elements[0]]
		elements = elements[1:]
		if c := spec.Children[i]; c != child && !r.change(spec).reordered {
			r.change(spec).reordered = true
			r.change(spec).because(fmt.Sprintf("the samples agree on another order, with %s before %s", c.Name, child.Name))
		}
	}
}
