package tune

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
)

// chooseCurrent gives the segments of master data their identities, and returns how their IDocs count.
// It adds the fields that this needs, where no sample had them. Other IDocs get nothing.
func (d *drafter) chooseCurrent(root *element) (current metadata.CurrentSpec) {
	for _, segment := range root.children {
		if idoc.IsMasterData(segment.local) && segment.namespace == "" {
			d.identify(segment)
		}
	}
	if len(d.identities) == 0 {
		return current
	}
	current.Function = idoc.FunctionField
	control := controlRecord(root)
	// Two IDocs may have the same SERIAL, which is often a time in seconds.
	order := []string{idoc.SerialField, idoc.NumberField}
	isEmpty := func(text string) bool { return strings.Trim(text, "0/ ") == "" }
	if serial := control.byName[name{local: idoc.SerialField}]; root.visits == 0 || serial == nil || serial.visits < root.visits || serial.texts.any(isEmpty) {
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
	isTable := func(field string) bool {
		e := segment.byName[name{local: field}]
		return e != nil && d.isRow(e, segment)
	}
	if slices.ContainsFunc(slices.Concat(first, last), isTable) {
		return
	}
	d.identities[segment] = identity
	others := slices.DeleteFunc(slices.Clone(segment.children), func(e *element) bool { return slices.Contains(first, e.local) })
	segment.children = nil
	for _, field := range first {
		if e := segment.byName[name{local: field}]; e != nil {
			segment.children = append(segment.children, e)
		}
		segment.ensureChild(name{local: field})
	}
	segment.children = append(segment.children, others...)
	for _, field := range last {
		segment.ensureChild(name{local: field})
	}
	for _, child := range others {
		d.identify(child)
	}
}
