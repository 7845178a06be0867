// Package definition reads the files that describe documents: XML schemas, alone or in a
// WSDL, and the parser exports of SAP's transaction WE60. It finds the IDoc types among them.
//
// An IDoc type is read whole or not at all, because one field left out would shift all
// that follow it in a flat file. A problem says why a type cannot be read.
package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// No IDoc type comes near these limits, and no mapping could hold more.
const (
	maxSegments = 1000 // in a type
	maxFields   = 1400 // in a segment
	maxWidth    = 1_000_000
)

// IDoc is the structure of one IDoc type.
type IDoc struct {
	Type  string // the basic type, as it is written in IDOCTYP
	File  string
	Line  int   // 0 if unknown
	Root  *Part // the IDOC element, whose first part is the control record
	Count int   // how many definitions it was merged from
}

// A Part is a field, or a segment: a record of fields, and the segments that may follow it as its children.
type Part struct {
	Name        string // as it is written in XML
	Description string
	Presence    Presence
	Width       int // of a field; 0 if unknown
	IsSegment   bool
	Definitions []string // a segment's names in flat files, the latest version first
	Parts       []*Part  // its fields, and then its segments

	fixed string // the value that a schema gives it
}

// Presence says whether a part must be wherever its parent is. Among several definitions, the greatest counts.
type Presence int

// A parser export leaves that unstated for its fields.
const (
	Unstated Presence = iota
	Required
	Optional
)

// RequiredIf returns Required or Optional.
func RequiredIf(isRequired bool) Presence {
	if isRequired {
		return Required
	}
	return Optional
}

// Part returns the child with that name, or nil.
func (p *Part) Part(name string) *Part {
	return slice.Find(p.Parts, func(child *Part) bool { return child.Name == name })
}

// Fields returns the parts that are no segments.
func (p *Part) Fields() []*Part {
	return slice.Filter(p.Parts, func(child *Part) bool { return !child.IsSegment })
}

// size counts the segments and the fields below p.
func (p *Part) size() (segments, fields int) {
	fields = len(p.Fields())
	for _, child := range p.Parts[fields:] {
		moreSegments, moreFields := child.size()
		segments, fields = segments+1+moreSegments, fields+moreFields
	}
	return segments, fields
}

func problemAt(path, format string, args ...any) *record.Problem {
	return &record.Problem{Reason: record.Unusable, Path: record.Excerpt(path), Cause: fmt.Sprintf(format, args...)}
}

// addIDoc checks what a reader has found, and gives it the whole control record.
func (r *reader) addIDoc(found *IDoc) {
	if problem := found.check(); problem != nil {
		problem.File, problem.Line = found.File, found.Line
		r.Problems = append(r.Problems, problem)
		return
	}
	found.Root.Presence, found.Count = Unstated, 1 // it has no parent in a mapping
	completeControl(found.Root)
	r.found = append(r.found, found)
}

func (d *IDoc) check() *record.Problem {
	if d.Type == "" || strings.ContainsFunc(d.Type, isBlank) {
		return problemAt("", "%q is not the name of an IDoc type", d.Type)
	}
	if segments, _ := d.Root.size(); segments > maxSegments {
		return problemAt(d.Type, "it has more than %d segments", maxSegments)
	}
	return d.Root.check(d.Type)
}

func (p *Part) check(path string) *record.Problem {
	if len(p.Fields()) > maxFields {
		return problemAt(path, "it has more than %d fields", maxFields)
	}
	for _, child := range p.Parts {
		if !xmlscan.IsLocalName(child.Name) {
			return problemAt(path, "%q is not the name of a field or segment", child.Name)
		}
		if p.Part(child.Name) != child {
			return problemAt(path, "it has %s twice", child.Name)
		}
		if problem := child.check(path + "/" + child.Name); problem != nil {
			return problem
		}
	}
	return nil
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }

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
