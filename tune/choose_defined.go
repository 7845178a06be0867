package tune

import (
	"math"
	"slices"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xsd"
)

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
