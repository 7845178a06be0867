package tune

import (
	"slices"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

// addMapped prepares an observation for the samples of a mapping. The children of
// each element start with the mapped ones, in the mapping's order.
func (o *observation) addMapped(e *element, mapped *metadata.Element, entry *metadata.ElementSpec) {
	e.mapped, e.entry, e.texts.isMapped = mapped, entry, true
	if c := mapped.Column; c != nil && (!c.Format.Verbatim() || o.mapping.Varies(c.Format)) {
		e.texts.ownFormat, e.texts.ownProbes = c.Format, o.probesFor(c)
	}
	e.derived, e.unqualified = len(entry.Derive), mapped.Namespace == "" && o.mapping.Unqualified
	for i, m := range mapped.Children[:len(entry.Children)] { // the one field of a text record has no entry
		n := nameOf(m)
		if formOf(n, o.namespace) == unqualified && !o.mapping.Unqualified && o.hasTwins(e, n.local) {
			n.namespace = o.namespace // the entry stays with the twin that it has meant so far
		}
		o.addMapped(e.ensureChild(n), m, entry.Children[i])
	}
	attributes, elements := partition(e.children)
	linkInOrder(attributes, 0)
	linkInOrder(elements, 0)
}

// probesFor returns the formats by which a column's texts must be told apart.
func (o *observation) probesFor(column *metadata.Column) (probes []formatter.Formatter) {
	seen := map[string]bool{}
	for _, s := range slices.Concat([]*metadata.Sender{nil}, o.mapping.Senders) {
		if format := s.Format(column.Format); !seen[format.String()] {
			seen[format.String()], probes = true, append(probes, format.Typed())
		}
	}
	return probes
}
