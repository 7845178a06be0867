package codec

import (
	"fmt"
	"slices"

	"example.com/idocdb/internal/idoc"
)

// flatPlan is the layout of a mapping in flat records.
type flatPlan struct {
	control  *node
	segments []segment         // by element ID
	types    map[string]string // by each name that the mapping gives a segment; the type is an element's local name

	style  *Style // that usuals were made from
	usuals map[string]segmentStyle
}

// segment is the layout of an element's record. It is zero for a field.
type segment struct {
	isSegment bool
	fields    []flatField
	width     int
	others    []*node // have text, and no place in the record
	children  map[string]*node
	twoPlaces bool   // the order of records may not determine its place, since its type also occurs higher or lower on its path
	unusable  string // why its records cannot be read, if they cannot
}

type flatField struct {
	name  string
	width int
	node  *node // nil for a field of the control record that the mapping lacks
}

// WhereWidthsAre goes with [record.HintDefinition].
const WhereWidthsAre = "SAP's transaction WE60 exports the definition of an IDoc type (Documentation, Parser or XML Schema)"

const noControlInMapping = "a flat file needs a control record in the mapping, and that record must not have a `table`"

func (p *plan) flat() *flatPlan {
	if p.flatPlan == nil {
		p.flatPlan = &flatPlan{segments: make([]segment, len(p.nodes)), types: map[string]string{}}
		p.flatPlan.add(p.root)
		for _, n := range p.nodes { // a definition's own names come first
			for _, name := range n.Definitions {
				p.flatPlan.types[name] = n.Local
			}
			p.flatPlan.findOtherPlaces(n)
		}
	}
	return p.flatPlan
}

func (f *flatPlan) findOtherPlaces(n *node) {
	if n.Parent == nil || !f.segments[n.ID].isSegment {
		return
	}
	for above := n.Parent.Parent; above != nil; above = above.Parent {
		if other := f.segments[above.ID].children[n.Local]; other != nil {
			f.segments[n.ID].twoPlaces, f.segments[other.ID].twoPlaces = true, true
		}
	}
}

// endsField reports whether data of a length ends where a field does, as in each version of a segment.
func (s *segment) endsField(length int) bool {
	for i := 0; i < len(s.fields) && length > 0; i++ {
		length -= s.fields[i].width
	}
	return length == 0
}

// splitsField reports whether data of a length ends inside a field.
func (s *segment) splitsField(length int) bool { return length < s.width && !s.endsField(length) }

func isSegment(n *node) bool {
	return !n.isText && !n.Attribute && (n.Repeats || !n.hasText() || len(n.content.nodes) > 1)
}

func (f *flatPlan) add(n *node) {
	s := &f.segments[n.ID]
	s.isSegment, s.children = true, map[string]*node{}
	if n.hasText() {
		s.others = append(s.others, n)
	}
	var unsized *node
	for _, child := range slices.Concat(n.attributes.nodes, n.content.nodes) {
		if n == f.control || !isSegment(child) {
			s.others = appendInner(s.others, child)
		}
		switch {
		case child.isText, idoc.IsMarker(child.Name):
			// The text was handled above, and only XML has the two markers.
		case isSegment(child):
			f.addChild(n, child)
		case n == f.control && slices.ContainsFunc(idoc.ControlFields(), func(c idoc.Field) bool { return c.Name == child.Name }):
			// SAP fixes its place; see below.
		case child.Width <= 0 || child.Attribute || n == f.control || n.depth == 0:
			s.others = append(s.others, child)
			if unsized == nil && child.Width == 0 && !child.Attribute {
				unsized = child
			}
		default:
			s.fields = append(s.fields, flatField{child.Local, child.Width, child})
			s.width += child.Width
			if unsized != nil {
				s.unusable = fmt.Sprintf("its field %s has no `width`, so the fields after it have no place in a flat record; "+
					"give it one, or `width: none` if only XML has it", unsized.Name)
			}
		}
	}
	if n == f.control {
		s.width = controlLength
		for _, standard := range idoc.ControlFields() {
			field := flatField{name: standard.Name, width: standard.Width}
			if mapped := n.content.byName[field.name]; mapped != nil && !isSegment(mapped) {
				field.node = mapped
			}
			s.fields = append(s.fields, field)
		}
	} else if len(s.fields) == 0 && (unsized != nil || n.hasText() && n.Width == 0) {
		s.unusable = "the mapping has no field widths, which a flat file needs; " + WhereWidthsAre
	}
}

// appendInner appends what a field has other than its own text, or what a segment has that lies in the control record.
func appendInner(others []*node, n *node) []*node {
	if n.Repeats || isSegment(n) && n.hasText() {
		return append(others, n)
	}
	for _, child := range slices.Concat(n.attributes.nodes, n.content.nodes) {
		if child.isText || child.Name == idoc.SegmentMarker {
			continue
		}
		others = appendInner(others, child)
		if !isSegment(child) {
			others = append(others, child)
		}
	}
	return others
}

func (f *flatPlan) addChild(parent, n *node) {
	if parent.depth == 0 && isControl(n.Local) && !n.Repeats && f.control == nil {
		f.control = n
	} else if parent != f.control {
		f.segments[parent.ID].children[n.Local] = n
		for _, name := range idoc.FlatNames(n.Local) {
			f.types[name] = n.Local
		}
	}
	f.add(n)
}

// typeOf returns the longest known type that fits a record's name, which may end in a version of three digits.
func (f *flatPlan) typeOf(name string) string {
	if known, ok := f.types[name]; ok {
		return known
	}
	unversioned, _ := idoc.CutVersion(name)
	return f.types[unversioned]
}

// usual returns the default style of a segment's records. It is not ok if the
// message has none, so that the answer depends on the mapping.
func (f *flatPlan) usual(n *node, style *Style) (_ segmentStyle, ok bool) {
	if f.style != style {
		f.style, f.usuals = style, map[string]segmentStyle{}
		for _, s := range slices.Backward(style.Segments) {
			f.usuals[f.typeOf(s.Name)] = s
		}
	}
	if s, ok := f.usuals[n.Local]; ok {
		return s, true
	}
	s := segmentStyle{Name: recordNames(n)[0], Level: "  "}
	if !style.NoParents {
		s.Level = levelOf(n)
	}
	switch style.Padding {
	case paddedToFields:
		s.Length = atData + f.segments[n.ID].width
	case paddedToRecord:
		s.Length = dataLength
	}
	return s, false
}

func levelOf(n *node) string { return fmt.Sprintf("%02d", min(n.depth+1, 99)) }

// recordNames returns the names that a segment may have in a flat file, the usual one first.
func recordNames(n *node) []string { return slices.Concat(n.Definitions, idoc.FlatNames(n.Local)) }
