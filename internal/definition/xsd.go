package definition

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/record"
)

// addIDocsOf adds the IDoc types that a schema defines. If it has none, it is a schema of other documents.
func (r *reader) addIDocsOf(schema *xsd.Schema) (some bool) {
	var unreadable []*record.Problem
	for _, packet := range schema.Globals() {
		name, content := packet.Name.Local, packet.Content()
		if content.Err != nil && !strings.HasSuffix(name, "Response") {
			unreadable = append(unreadable, content.ProblemAt(name))
		}
		i := slices.IndexFunc(content.Children, func(e *xsd.Element) bool { return e.Name.Local == idoc.Element && !e.Attribute })
		if i < 0 {
			continue
		}
		some = true
		var x expander
		if root := x.segment(content.Children[i], name+"/"+idoc.Element); x.err != nil {
			x.err.File = cmp.Or(x.err.File, schema.File)
			r.Problems = append(r.Problems, x.err)
		} else {
			root.Description = cmp.Or(packet.Description, root.Description)
			// The root of an extension has the extension's name.
			r.addIDoc(&IDoc{Type: cmp.Or(fixedType(root), idoc.SAPName(name)), File: schema.File, Root: root})
		}
	}
	if some {
		r.Problems = append(r.Problems, unreadable...)
	}
	return some
}

func fixedType(root *Part) string {
	if control := root.Part(idoc.ControlRecord); control != nil && control.Part(idoc.TypeField) != nil {
		return control.Part(idoc.TypeField).fixed
	}
	return ""
}

// An expander makes the tree of one IDoc's segments. After its first error it adds no more.
type expander struct {
	open     []*xsd.Content // of the segments around the current one
	segments int
	err      *record.Problem
}

func (x *expander) segment(e *xsd.Element, path string) *Part {
	content := e.Content()
	switch x.segments++; {
	case content.Err != nil:
		x.err = content.ProblemAt(path)
	case slices.Contains(x.open, content):
		x.err = problemAt(path, "its type is recursive, which an IDoc's cannot be")
	case x.segments > maxSegments+1:
		x.err = problemAt(path, "the type has more than %d segments", maxSegments)
	}
	x.open = append(x.open, content)
	defer func() { x.open = x.open[:len(x.open)-1] }()
	s := &Part{Name: e.Name.Local, Description: e.Description, Presence: RequiredIf(e.Required), IsSegment: true}
	for _, child := range content.Children {
		if x.err == nil && !child.Attribute { // every IDoc has the attributes BEGIN and SEGMENT
			x.addChild(s, child, path+"/"+child.Name.Local)
		}
	}
	return s
}

func (x *expander) addChild(parent *Part, e *xsd.Element, path string) {
	content := e.Content()
	isUntyped := content.Mixed && content.Open && len(content.Children) == 0
	followsSegment := len(parent.Parts) > 0 && parent.Parts[len(parent.Parts)-1].IsSegment
	switch value := cmp.Or(content.Value, &xsd.Value{}); {
	case content.Value == nil && !isUntyped, parent.Name == idoc.Element, isUntyped && (e.Repeats || followsSegment):
		parent.Parts = append(parent.Parts, x.segment(e, path))
	case e.Repeats:
		x.err = problemAt(path, "a field that repeats is not supported; only segments may repeat")
	case followsSegment:
		x.err = problemAt(path, "a field after a segment is not supported; fields must come first")
	case value.MaxLength > maxWidth:
		x.err = problemAt(path, "its length must be at most %d", maxWidth)
	default:
		f := &Part{Name: e.Name.Local, Description: e.Description, Width: value.MaxLength, Presence: RequiredIf(e.Required), fixed: e.Default}
		if len(value.Values) == 1 {
			f.fixed = cmp.Or(f.fixed, value.Values[0])
		}
		parent.Parts = append(parent.Parts, f)
	}
}
