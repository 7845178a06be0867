package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
)

// chooseCurrent gives the segments of master data their identities, and returns how their IDocs count.
// It adds the fields that this needs, where no sample had them. Other IDocs get nothing.
func (d *drafter) chooseCurrent() (current metadata.CurrentSpec) {
	root := d.root
	for _, segment := range root.children {
		if idoc.IsMasterData(segment.local) && segment.namespace == "" {
			d.identify(segment)
		}
	}
	if !slices.ContainsFunc(root.children, func(e *element) bool { return e.identity != nil }) {
		return current
	}
	current.Function = idoc.FunctionField
	control := controlRecord(root)
	// Two IDocs may have the same SERIAL, which is often a time in seconds.
	order := []string{idoc.SerialField, idoc.NumberField}
	isEmpty := func(text string) bool { return strings.Trim(text, "0/ ") == "" }
	if serial := control.child(idoc.SerialField); root.visits == 0 || serial == nil || serial.visits < root.visits || serial.texts.any(isEmpty) {
		order = []string{"CREDAT", "CRETIM", idoc.NumberField}
	}
	for _, field := range order {
		control.ensureChild(name{local: field})
		current.Order = append(current.Order, control.local+"/"+field)
	}
	return current
}

// identify notes the identity of a segment, if it is known, and then those of the segments below it.
func (d *drafter) identify(segment *element) {
	identity := idoc.Identity(segment.local)
	if identity == nil || segment.namespace != "" {
		return
	}
	var first, last []string // SAP starts a segment with its function and its key, and appends the longer forms of fields
	for _, part := range identity {
		fields := strings.Split(part, " or ")
		first, last = append(first, fields[0]), append(last, fields[1:]...)
	}
	if len(identity) > 0 {
		first = slices.Insert(first, 0, idoc.FunctionField)
	}
	isTable := func(field string) bool { return segment.child(field) != nil && d.needsTable(segment.child(field)) }
	if slices.ContainsFunc(slices.Concat(first, last), isTable) {
		return
	}
	segment.identity = identity
	var leading []*element
	for _, field := range first {
		leading = append(leading, segment.ensureChild(name{local: field}))
	}
	segment.putFirst(leading)
	for _, field := range last {
		segment.ensureChild(name{local: field})
	}
	for _, child := range segment.children {
		d.identify(child)
	}
}
