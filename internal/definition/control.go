package definition

import (
	"cmp"
	"slices"

	"example.com/idocdb/internal/idoc"
)

// completeControl puts the standard control record first in root. What the
// definition says of it gives the descriptions, and any further fields. Schemas
// leave out the widths of the standard ones.
func completeControl(root *Part) {
	control := cmp.Or(root.Part(idoc.ControlRecord), &Part{Name: idoc.ControlRecord, IsSegment: true})
	control.forgetLayout()
	control.Presence = Required
	for _, f := range slices.Backward(idoc.ControlFields()) {
		control.putFirst(cmp.Or(control.Part(f.Name), &Part{Name: f.Name}))
		control.Parts[0].Width = f.Width
	}
	root.putFirst(control)
}

func (p *Part) putFirst(child *Part) {
	p.Parts = slices.Insert(slices.DeleteFunc(p.Parts, func(other *Part) bool { return other == child }), 0, child)
}
