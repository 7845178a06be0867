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

// admit notes a guest, or lets it wait if it would need a new table.
func (x *declarer) admit(g *element) {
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
	var left []*element
	for len(x.waiting) > 0 {
		level := x.waiting
		x.waiting = nil
		slices.SortStableFunc(level, func(a, b *element) int { return cmp.Compare(b.visits, a.visits) })
		for _, g := range level {
			if x.hasRoomForGuest() {
				x.declareGuest(g)
				continue
			}
			left = append(left, g)
			g.remove()
		}
	}
	if len(left) > 0 {
		x.warnings = append(x.warnings, &record.Problem{
			Reason: record.Unmapped, File: x.declared.Schema.File, Path: left[0].path,
			Cause: fmt.Sprintf("each element under a wildcard needs a table, and there are too many, so the mapping leaves %d of them to the residue, such as this one; "+
				"add those that you need", len(left)),
		})
	}
}

// declareGuest notes that a guest may repeat, and so may all in it, unless a global declaration says more.
func (x *declarer) declareGuest(g *element) {
	repeats := !g.isAttribute() && (x.hasRoomForGuest() || g.mapped.Repeats)
	if repeats {
		x.guestTables++
	}
	if global := x.globalFor(g); global != nil {
		global.Required, global.Repeats = false, repeats
		x.rows.add(global.Content())
		x.declare(g, global, true)
		return
	}
	g.defined = part{isKnown: true, repeats: repeats, isOpen: true, isLax: g.parent.defined.isLax}
	if repeats {
		x.tables++
	}
	for _, child := range g.children {
		x.admit(child)
	}
}

// globalFor returns the declaration of a guest, or nil. It may be in a schema that the document's does not import, as CFDI's complements are.
func (x *declarer) globalFor(g *element) *xsd.Element {
	name := xml.Name{Space: x.namespaceOf(g), Local: g.local}
	for _, schema := range append([]*xsd.Schema{x.declared.Schema}, x.declared.Schema.Peers...) {
		if global := schema.Global(name); g.parent.defined.isLax && global != nil && global.Content().Err == nil {
			return global
		}
	}
	return nil
}
