package tune

import (
	"slices"

	"example.com/idocdb/internal/idoc"
)

// isSegment reports whether e is a segment of an IDoc and not a field, even if it is empty or lacks its marker.
// It follows the definition, unless samples show elements inside its field.
func (e *element) isSegment() bool {
	if e.defined.isKnown {
		return e.defined.isSegment || e.hasChildElements()
	}
	return e.hasChildElements() || e.child(idoc.SegmentMarker) != nil || idoc.LooksLikeSegment(e.local) && e.texts.blank()
}

// isConstant reports whether a marker was always there, and always "1". If only
// some senders write it, it gets a column, so that the residue is not needed.
func isConstant(marker *element) bool {
	return marker.parents == marker.parent.seen && marker.texts.only(idoc.MarkerText)
}

// controlRecord returns the control record, and adds it if no sample had one.
func controlRecord(root *element) *element {
	other := slices.IndexFunc(root.children, func(e *element) bool { return idoc.IsControl(e.local) && e.namespace == "" })
	if root.child(idoc.ControlRecord) == nil && other >= 0 {
		return root.children[other]
	}
	return root.ensureChild(name{local: idoc.ControlRecord})
}

// completeKey adds the fields that identify an IDoc, where no sample had them,
// and returns their paths.
func completeKey(root *element) (key []string) {
	control := controlRecord(root)
	if control.seen == 0 {
		control.ensureChild(name{local: idoc.SegmentMarker})
		for _, first := range root.children {
			control.next = append(control.next, successor{element: first})
		}
	}
	for _, field := range idoc.KeyFields() {
		control.ensureChild(name{local: field})
		key = append(key, control.local+"/"+field)
	}
	var usualOrder []*element
	for _, field := range idoc.ControlFields() {
		if e := control.child(field.Name); e != nil {
			usualOrder = append(usualOrder, e)
		}
	}
	linkInOrder(usualOrder, 0)
	return key
}
