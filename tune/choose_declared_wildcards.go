package tune

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// maxGuestTables leaves room for what the schema declares. Samples may have any number of names under a wildcard, as in Maven's properties.
const maxGuestTables = metadata.MaxTables / 2

// A guest is an element or attribute that only a wildcard allows.
type guest struct {
	*element
	parent *element
	path   string
	isLax  bool // it must follow its global declaration, if there is one
}

// admit notes a guest, or lets it wait if it would need a new table.
func (x *declarer) admit(g guest) {
	if g.isAttribute() || g.mapped != nil {
		x.declareGuest(g)
	} else {
		x.waiting = append(x.waiting, g)
	}
}

func (x *declarer) hasRoomForGuest() bool {
	return x.guestTables < maxGuestTables && x.tables+1 < metadata.MaxTables
}

// admitWaiting gives tables to the outermost and then the commonest guests. It takes the others out of the observation.
func (x *declarer) admitWaiting() {
	var left []guest
	for len(x.waiting) > 0 {
		level := x.waiting
		x.waiting = nil
		slices.SortStableFunc(level, func(a, b guest) int { return cmp.Compare(b.visits, a.visits) })
		for _, g := range level {
			if x.hasRoomForGuest() {
				x.declareGuest(g)
				continue
			}
			left = append(left, g)
			g.parent.children = slices.DeleteFunc(g.parent.children, func(e *element) bool { return e == g.element })
			delete(g.parent.byName, g.name)
		}
	}
	if len(left) > 0 {
		x.warnings = append(x.warnings, &record.Problem{
			Reason: record.Unmapped, File: x.schema.File, Path: left[0].path,
			Cause: fmt.Sprintf("each element under a wildcard needs a table, and there are too many, so the mapping leaves %d of them to the residue, such as this one; "+
				"add those that you need", len(left)),
		})
	}
}

// declareGuest notes that a guest may repeat, and so may all in it, unless a global declaration says more.
func (x *declarer) declareGuest(g guest) {
	repeats := !g.isAttribute() && (x.hasRoomForGuest() || g.mapped.Repeats)
	if repeats {
		x.guestTables++
	}
	if global := x.globalFor(g); global != nil {
		global.Required, global.Repeats = false, repeats
		x.rows.add(global.Content())
		x.declare(g.element, global, g.path)
		return
	}
	x.add(g.element, part{repeats: repeats, isOpen: true})
	for _, child := range g.children {
		x.admit(guest{child, g.element, g.path + "/" + child.local, g.isLax})
	}
}

// globalFor returns the declaration of a guest, or nil. It may be in a schema that the document's does not import, as CFDI's complements are.
func (x *declarer) globalFor(g guest) *xsd.Element {
	name := xml.Name{Space: cmp.Or(g.namespace, x.Name.Space), Local: g.local}
	if g.unqualified {
		name.Space = ""
	}
	for _, schema := range append([]*xsd.Schema{x.schema}, x.others...) {
		if global := schema.Global(name); g.isLax && global != nil && global.Content().Err == nil {
			return global
		}
	}
	return nil
}
