package definition

import (
	"slices"
	"strconv"
	"strings"
)

// ControlRecord is the name of the segment that opens every IDoc.
const ControlRecord = "EDI_DC40"

// controlLayout has not changed since release 4.0. Schemas leave out the widths of its fixed fields.
const controlLayout = `TABNAM/10 MANDT/3 DOCNUM/16 DOCREL/4 STATUS/2 DIRECT/1 OUTMOD/1 EXPRSS/1 TEST/1 IDOCTYP/30
	CIMTYP/30 MESTYP/30 MESCOD/3 MESFCT/3 STD/1 STDVRS/6 STDMES/6 SNDPOR/10 SNDPRT/2 SNDPFC/2 SNDPRN/10 SNDSAD/21
	SNDLAD/70 RCVPOR/10 RCVPRT/2 RCVPFC/2 RCVPRN/10 RCVSAD/21 RCVLAD/70 CREDAT/8 CRETIM/6 REFINT/14 REFGRP/14
	REFMES/14 ARCKEY/70 SERIAL/20`

// ControlFields returns the fields of the control record, in order.
func ControlFields() []Field {
	var fields []Field
	for entry := range strings.FieldsSeq(controlLayout) {
		name, digits, _ := strings.Cut(entry, "/")
		width, _ := strconv.Atoi(digits)
		fields = append(fields, Field{Name: name, Width: width})
	}
	return fields
}

// completeControl puts the standard control record first in root. What the
// definition says of it gives the descriptions, and any further fields.
func completeControl(root *Segment) {
	control := &Segment{Name: ControlRecord}
	if i := root.indexOf(ControlRecord); i >= 0 {
		control = root.Segments[i]
		root.Segments = slices.Delete(root.Segments, i, i+1)
	}
	given := control.Fields
	control.Fields = ControlFields()
	control.addFields(given, false)
	root.Segments = slices.Insert(root.Segments, 0, control)
}
