package definition

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xsd"
)

// addIDocsOf adds the IDoc types that a schema defines. If it has none, it is a schema of other documents.
func (d *Definitions) addIDocsOf(schema *xsd.Schema) (some bool) {
	var unreadable []*Error
	for _, packet := range schema.Globals() {
		name, content := packet.Name.Local, packet.Content()
		if content.Err != nil && !strings.HasSuffix(name, "Response") {
			unreadable = append(unreadable, errorIn(content.Err, name))
		}
		i := slices.IndexFunc(content.Children, func(e *xsd.Element) bool { return e.Name.Local == idoc.Element && !e.Attribute })
		if i < 0 {
			continue
		}
		some = true
		var x expander
		if root := x.segment(content.Children[i], name+"/"+idoc.Element); x.err != nil {
			x.err.File = cmp.Or(x.err.File, schema.File)
			d.Errors = append(d.Errors, x.err)
		} else {
			root.Description = cmp.Or(packet.Description, root.Description)
			// The root of an extension has the extension's name.
			d.add(&IDoc{Type: cmp.Or(fixedType(root), idoc.SAPName(name)), File: schema.File, Root: root})
		}
	}
	if some {
		d.Errors = append(d.Errors, unreadable...)
	}
	return some
}

func errorIn(err *xsd.Error, path string) *Error {
	return &Error{File: err.File, Line: err.Line, Path: path, Cause: err.Cause}
}

func fixedType(root *Segment) string {
	if control := root.Segment(idoc.ControlRecord); control != nil && control.Field(idoc.TypeField) != nil {
		return control.Field(idoc.TypeField).fixed
	}
	return ""
}

// An expander makes the tree of one IDoc's segments. After its first error it adds no more.
type expander struct {
	open     []*xsd.Content // of the segments around the current one
	segments int
	err      *Error
}

func (x *expander) segment(e *xsd.Element, path string) *Segment {
	content := e.Content()
	switch x.segments++; {
	case content.Err != nil:
		x.err = errorIn(content.Err, path)
	case slices.Contains(x.open, content):
		x.err = errorAt(path, "its type is recursive, which an IDoc's cannot be")
	case x.segments > maxSegments+1:
		x.err = errorAt(path, "the type has more than %d segments", maxSegments)
	}
	x.open = append(x.open, content)
	defer func() { x.open = x.open[:len(x.open)-1] }()
	s := &Segment{Name: e.Name.Local, Description: e.Description, Required: e.Required}
	for _, child := range content.Children {
		if x.err == nil && !child.Attribute { // every IDoc has the attributes BEGIN and SEGMENT
			x.addChild(s, child, path+"/"+child.Name.Local)
		}
	}
	return s
}

func (x *expander) addChild(parent *Segment, e *xsd.Element, path string) {
	content := e.Content()
	isUntyped := content.Mixed && content.Open && len(content.Children) == 0
	switch value := cmp.Or(content.Value, &xsd.Value{}); {
	case content.Value == nil && !isUntyped, parent.Name == idoc.Element, isUntyped && (e.Repeats || len(parent.Segments) > 0):
		parent.Segments = append(parent.Segments, x.segment(e, path))
	case e.Repeats:
		x.err = errorAt(path, "a field that repeats is not supported; only segments may repeat")
	case len(parent.Segments) > 0:
		x.err = errorAt(path, "a field after a segment is not supported; fields must come first")
	case value.MaxLength > maxWidth:
		x.err = errorAt(path, "its length must be at most %d", maxWidth)
	default:
		f := Field{Name: e.Name.Local, Description: e.Description, Width: value.MaxLength, Required: e.Required, optional: !e.Required, fixed: e.Fixed}
		if len(value.Values) == 1 {
			f.fixed = cmp.Or(f.fixed, value.Values[0])
		}
		parent.Fields = append(parent.Fields, f)
	}
}
