package tune

import (
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/internal/definition"
)

const (
	idocElement   = "IDOC"
	controlRecord = definition.ControlRecord
	beginMarker   = "@BEGIN"
	segmentMarker = "@SEGMENT"
	markerText    = "1"

	keyFields wordList = `SNDPRN MANDT DOCNUM`
)

var segmentName = regexp.MustCompile(`^[EYZ]1[A-Z_]`)

func isMarker(name string) bool { return name == segmentMarker || name == beginMarker }

// isControl also knows the control records of other releases, such as EDI_DC.
func isControl(name string) bool { return strings.HasPrefix(name, "EDI_DC") }

// isSegment tells a segment of an IDoc from a field, even if it is empty or lacks its marker.
func isSegment(e *element) bool {
	return e.hasChildElements() || e.byName[name{local: segmentMarker}] != nil ||
		segmentName.MatchString(e.local) && e.texts.blank()
}

// isConstant reports whether a marker was always there, and always "1". If only
// some senders write it, a column says which did, and no residue has to.
func isConstant(marker, parent *element) bool {
	return marker.parents == parent.seen && marker.texts.only(markerText)
}

// completeKey adds the fields that identify an IDoc, where no sample had them,
// and returns their paths.
func completeKey(root *element) (key []string) {
	id := name{local: controlRecord}
	other := slices.IndexFunc(root.children, func(e *element) bool { return isControl(e.local) && e.namespace == "" })
	if root.byName[id] == nil && other >= 0 {
		id = root.children[other].name
	}
	control := root.adopt(id)
	if control.seen == 0 {
		control.adopt(name{local: segmentMarker})
		for _, first := range root.children {
			control.next = append(control.next, successor{element: first})
		}
	}
	for field := range strings.FieldsSeq(string(keyFields)) {
		control.adopt(name{local: field})
		key = append(key, control.local+"/"+field)
	}
	var usualOrder []string
	for _, field := range definition.ControlFields() {
		usualOrder = append(usualOrder, field.Name)
	}
	suggestOrder(control, usualOrder)
	return key
}
