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
		if root, err := new(expander).segment(content.Children[i], name+"/"+idoc.Element); err != nil {
			err.File = cmp.Or(err.File, schema.File)
			d.Errors = append(d.Errors, err)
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

// An expander makes the tree of one IDoc's segments.
type expander struct {
	open     []*xsd.Content // of the segments around the current one
	segments int
}

func (x *expander) segment(e *xsd.Element, path string) (*Segment, *Error) {
	content := e.Content()
	switch x.segments++; {
	case content.Err != nil:
		return nil, errorIn(content.Err, path)
	case slices.Contains(x.open, content):
		return nil, errorAt(path, "its type is recursive, which an IDoc's cannot be")
	case x.segments > maxSegments+1:
		return nil, errorAt(path, "the type has more than %d segments", maxSegments)
	}
	x.open = append(x.open, content)
	defer func() { x.open = x.open[:len(x.open)-1] }()
	s := &Segment{Name: e.Name.Local, Description: e.Description, Required: e.Required}
	for _, child := range content.Children {
		if child.Attribute { // BEGIN and SEGMENT, which every IDoc has
			continue
		}
		if err := x.addChild(s, child, path+"/"+child.Name.Local); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (x *expander) addChild(parent *Segment, e *xsd.Element, path string) *Error {
	content := e.Content()
	isUntyped := content.Mixed && content.Open && len(content.Children) == 0
	switch {
	case content.Value == nil && !isUntyped, parent.Name == idoc.Element, isUntyped && (e.Repeats || len(parent.Segments) > 0):
		s, err := x.segment(e, path)
		parent.Segments = append(parent.Segments, s)
		return err
	case e.Repeats:
		return errorAt(path, "a field that repeats is not supported; only segments may repeat")
	case len(parent.Segments) > 0:
		return errorAt(path, "a field after a segment is not supported; fields must come first")
	}
	value := cmp.Or(content.Value, &xsd.Value{})
	if value.MaxLength > maxWidth {
		return errorAt(path, "its length must be at most %d", maxWidth)
	}
	fixed := e.Fixed
	if len(value.Values) == 1 {
		fixed = cmp.Or(fixed, value.Values[0])
	}
	parent.Fields = append(parent.Fields, Field{
		Name: e.Name.Local, Description: e.Description, Width: value.MaxLength,
		Required: e.Required, optional: !e.Required, fixed: fixed,
	})
	return nil
}
