package tune

import (
	"math"
	"slices"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xsd"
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
	if other := slice.Find(root.children, isControl); other != nil && root.child(idoc.ControlRecord) == nil {
		return other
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

// A part is what an IDoc definition or a schema says about an element.
type part struct {
	definition.Part      // a schema gives only its Description and Presence
	isKnown         bool // it says anything at all

	content   *xsd.Content // nil unless a schema declares it
	byDefault string       // the text that it stands for if it is empty or, as an attribute, absent
	repeats   bool         // a document that is valid against the schema may repeat it
	isLarge   bool         // it may not fit the row of its parent
	isOpen    bool         // a wildcard allows it, with any content
	isLax     bool         // what a wildcard allows in it must follow its global declaration, if there is one
	// declared is nil unless the schema names it and each element above it, so that no wildcard is on its path.
	declared *xsd.Element
}

func (p part) isRequired() bool { return p.Presence == definition.Required }

// define gives e all that p has in it, whether samples showed it or not. A segment also gets a marker.
func (e *element) define(p *definition.Part, marker string) *element {
	if e.defined = (part{Part: *p, isKnown: true}); p.IsSegment {
		e.ensureChild(name{local: marker})
	}
	e.fixOrder(slice.Map(p.Parts, func(child *definition.Part) *element {
		return e.ensureChild(name{local: child.Name}).define(child, idoc.SegmentMarker)
	}))
	return e
}

// fixOrder gives the defined children of e their order. Flat files and validators depend on it, so no number of samples outweighs it.
func (e *element) fixOrder(defined []*element) {
	linkInOrder(defined, math.MaxInt)
	// What only samples have goes as late as they allow, where SAP appends new fields.
	e.children = slices.Concat(defined, slices.DeleteFunc(e.children, func(child *element) bool { return slices.Contains(defined, child) }))
}
