package tune

import (
	"slices"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
)

// isSegment reports whether e is a segment of an IDoc and not a field, even if it is empty or lacks its marker.
// It follows the definition, unless samples show elements inside its field.
func (e *element) isSegment() bool {
	if e.defined.isKnown {
		return e.defined.IsSegment || e.hasChildElements()
	}
	return e.hasChildElements() || e.child(idoc.SegmentMarker) != nil || idoc.LooksLikeSegment(e.local) && e.texts.blank()
}

func isControl(e *element) bool { return idoc.IsControl(e.local) && e.namespace == "" }

// controlRecord returns the control record, and adds it if no sample had one.
func controlRecord(root *element) *element {
	other := slices.IndexFunc(root.children, isControl)
	if root.child(idoc.ControlRecord) == nil && other >= 0 {
		return root.children[other]
	}
	return root.ensureChild(name{local: idoc.ControlRecord})
}

// completeControl gives the control record its standard fields, where no sample had them.
// That of an old release has others, and gets only those of the key.
func (d *drafter) completeControl() {
	root, control := d.root, controlRecord(d.root)
	root.isRead, control.isRead = true, true
	if control.seen == 0 && control.mapped == nil {
		control.ensureChild(name{local: idoc.SegmentMarker})
		for _, first := range root.children {
			control.next = append(control.next, link{to: first})
		}
	}
	var usualOrder []*element
	for _, field := range idoc.ControlFields() {
		if control.local == idoc.ControlRecord || control.child(field.Name) != nil || slices.Contains(idoc.KeyFields(), field.Name) {
			e := control.ensureChild(name{local: field.Name})
			if usualOrder = append(usualOrder, e); e.mapped == nil && d.hasWidths() {
				e.defined.Width = field.Width
			}
		}
	}
	linkInOrder(usualOrder, usually)
}

// hasWidths reports whether the mapping is one for flat files too.
func (d *drafter) hasWidths() bool {
	return d.definition != nil || d.mapping != nil && slices.ContainsFunc(d.mapping.Elements, func(e *metadata.Element) bool { return e.Width > 0 })
}
