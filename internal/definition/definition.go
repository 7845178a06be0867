// Package definition reads the files that describe documents: XML schemas, alone or in a
// WSDL, and the parser exports of SAP's transaction WE60. It finds the IDoc types among them.
//
// An IDoc type is read whole or not at all, because one field left out would shift all
// that follow it in a flat file. An [Error] says why a type cannot be read.
package definition

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/internal/xsd"
)

// No IDoc type comes near these limits, and no mapping could hold more.
const (
	maxSegments = 1000 // in a type
	maxFields   = 1400 // in a segment
	maxWidth    = 1_000_000
)

// IDoc is the structure of one IDoc type.
type IDoc struct {
	Type string // the basic type, as it is written in IDOCTYP
	File string
	Line int      // 0 if unknown
	Root *Segment // the IDOC element, whose first segment is the control record
}

// Segment is a record of fields, and the segments that may follow it as its children.
type Segment struct {
	Name        string // of its type, as it is written in XML
	Description string
	Required    bool     // wherever its parent is
	Definitions []string // its names in flat files, the latest version first
	Fields      []Field
	Segments    []*Segment
}

// Field is a text in a segment.
type Field struct {
	Name        string // as it is written in XML
	Description string
	Width       int // 0 if unknown
	Required    bool

	fixed    string // the only value that a schema allows
	optional bool   // a definition says so; a parser export says neither this nor Required
}

// Error says what keeps a definition from being used, and where it is.
type Error = xsd.Error

func errorAt(path, format string, args ...any) *Error {
	return &Error{Path: path, Cause: fmt.Sprintf(format, args...)}
}

// Field returns the field with that name, or nil.
func (s *Segment) Field(name string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &s.Fields[i]
	}
	return nil
}

// Segment returns the child with that name, or nil.
func (s *Segment) Segment(name string) *Segment {
	return slice.Find(s.Segments, func(child *Segment) bool { return child.Name == name })
}

func (s *Segment) indexOf(name string) int {
	return slices.IndexFunc(s.Segments, func(child *Segment) bool { return child.Name == name })
}

// size counts the segments and the fields below s.
func (s *Segment) size() (segments, fields int) {
	segments, fields = len(s.Segments), len(s.Fields)
	for _, child := range s.Segments {
		moreSegments, moreFields := child.size()
		segments += moreSegments
		fields += moreFields
	}
	return segments, fields
}

// add checks what a reader has found, and gives it the whole control record.
func (d *Definitions) add(found *IDoc) {
	if err := found.check(); err != nil {
		err.File, err.Line = found.File, found.Line
		d.Errors = append(d.Errors, err)
		return
	}
	found.Root.Required = false // it has no parent in a mapping
	completeControl(found.Root)
	d.IDocs = append(d.IDocs, found)
}

func (d *IDoc) check() *Error {
	if d.Type == "" || strings.ContainsFunc(d.Type, isBlank) {
		return errorAt("", "%q is not the name of an IDoc type", d.Type)
	}
	if segments, _ := d.Root.size(); segments > maxSegments {
		return errorAt(d.Type, "it has more than %d segments", maxSegments)
	}
	return d.Root.check(d.Type)
}

func (s *Segment) check(path string) *Error {
	if len(s.Fields) > maxFields {
		return errorAt(path, "it has more than %d fields", maxFields)
	}
	names := slice.Map(s.Fields, func(f Field) string { return f.Name })
	for _, child := range s.Segments {
		if err := child.check(path + "/" + child.Name); err != nil {
			return err
		}
		names = append(names, child.Name)
	}
	slices.Sort(names)
	for i, name := range names {
		switch {
		case !xmlscan.IsLocalName(name):
			return errorAt(path, "%q is not the name of a field or segment", name)
		case i > 0 && name == names[i-1]:
			return errorAt(path, "it has %s twice", name)
		}
	}
	return nil
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }
