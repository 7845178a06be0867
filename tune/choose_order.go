package tune

import (
	"cmp"
	"slices"

	"example.com/idocdb/internal/slice"
)

// A link says that one sibling came directly before another, count times. An
// order agrees with every sample exactly if it agrees with every link.
type link struct {
	from, to *element // an element leaves from out of its own links
	count    int
}

// usually is the count of the links of a standard. Samples and the order of a mapping outweigh it.
const usually = -1

// linkInOrder links each of the siblings to the next. Any sample overrides a count of 0.
func linkInOrder(siblings []*element, count int) {
	for i := 1; i < len(siblings); i++ {
		siblings[i-1].next = append(siblings[i-1].next, link{to: siblings[i], count: count})
	}
}

// partition returns the attributes and the elements among siblings, each in their order.
func partition(siblings []*element) (attributes, elements []*element) {
	return slice.Filter(siblings, (*element).isAttribute), slices.DeleteFunc(slices.Clone(siblings), (*element).isAttribute)
}

// order returns the children of e in outbound order, and whether that serves all samples.
// Where these leave a choice, a new field follows its predecessor at once, and a new segment comes last.
func (d *drafter) order(e *element) (attributes, elements []*element, regular bool) {
	rank := func(child *element) int {
		switch {
		case child.mapped != nil:
			return 0
		case d.sap && !child.isAttribute() && child.isSegment():
			return 1
		}
		return -1
	}
	attributes, elements = partition(slices.SortedStableFunc(slices.Values(e.children), func(a, b *element) int { return rank(a) - rank(b) }))
	attributes, _ = mergeOrders(attributes) // their order is only markup
	elements, regular = mergeOrders(elements)
	return attributes, elements, regular
}

// mergeOrders returns siblings in one order that serves all samples. Where they
// contradict each other or interleave, the more frequent links win, and regular
// is false. Where they leave a choice, siblings keep the order they are given in.
func mergeOrders(siblings []*element) (merged []*element, regular bool) {
	var links []link
	for _, from := range siblings {
		for _, l := range from.next {
			if l.to != from && slices.Contains(siblings, l.to) {
				links = append(links, link{from, l.to, l.count})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.count, a.count) })

	before, regular := precedence{}, true
	for _, l := range links {
		if before.requires(l.from, l.to, map[*element]bool{}) {
			regular = regular && l.count <= 0
		} else {
			before[l.to] = append(before[l.to], l.from)
		}
	}
	return before.sort(siblings), regular
}

// precedence gives, for each element, some that must come before it. It has no cycles.
type precedence map[*element][]*element

// requires reports whether earlier must come before e.
func (p precedence) requires(e, earlier *element, visited map[*element]bool) bool {
	if visited[e] {
		return false
	}
	visited[e] = true
	return e == earlier || slices.ContainsFunc(p[e], func(q *element) bool { return p.requires(q, earlier, visited) })
}

// sort repeatedly takes the first sibling whose predecessors have all been placed.
func (p precedence) sort(siblings []*element) (sorted []*element) {
	placed := map[*element]bool{}
	waiting := func(e *element) bool { return !placed[e] }
	ready := func(e *element) bool { return waiting(e) && !slices.ContainsFunc(p[e], waiting) }
	for range siblings {
		next := slice.Find(siblings, ready)
		sorted = append(sorted, next)
		placed[next] = true
	}
	return sorted
}
