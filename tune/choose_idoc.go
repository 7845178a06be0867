package tune

import (
	"slices"

	"example.com/idocdb/internal/idoc"
)

// isSegment reports whether e is a segment of an IDoc and not a field, even if it is empty or lacks its marker.
func isSegment(e *element) bool {
	return e.hasChildElements() || e.byName[name{local: idoc.SegmentMarker}] != nil ||
		idoc.LooksLikeSegment(e.local) && e.texts.blank()
}

// isConstant reports whether a marker was always there, and always "1". If only
// some senders write it, it gets a column, so that the residue is not needed.
func isConstant(marker, parent *element) bool {
	return marker.parents == parent.seen && marker.texts.only(idoc.MarkerText)
}

// controlRecord returns the control record, and adds it if no sample had one.
func controlRecord(root *element) *element {
	id := name{local: idoc.ControlRecord}
	other := slices.IndexFunc(root.children, func(e *element) bool { return idoc.IsControl(e.local) && e.namespace == "" })
	if root.byName[id] == nil && other >= 0 {
		id = root.children[other].name
	}
	return root.ensureChild(id)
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
	var usualOrder []string
	for _, field := range idoc.ControlFields() {
		usualOrder = append(usualOrder, field.Name)
	}
	suggestOrder(control, usualOrder)
	return key
}
