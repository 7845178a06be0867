// Package xsd reads XML schemas, as far as they say what a document may contain: which children
// an element has, in what order and how often, and what type its text has. It does not validate.
//
// Types are expanded only on request, since a schema such as UBL has billions of paths. A fault
// in a type, such as a missing import, shows only in the [Content] of the elements that have it.
package xsd

import (
	"encoding/xml"
	"fmt"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// Namespace is that of XML Schema itself.
const Namespace = "http://www.w3.org/2001/XMLSchema"

// No real schema comes near these limits.
const (
	MaxFileSize = 64 << 20
	maxFiles    = 2000
	maxNesting  = 200       // of groups, base types and substitutions
	maxSteps    = 5_000_000 // declarations visited for one schema
)

// Element is an element or attribute, as its parent may hold it.
type Element struct {
	Name      xml.Name
	Attribute bool
	// Required means that every occurrence of the parent has it. A branch of a choice never is.
	Required bool
	// Repeats means that one occurrence of the parent may have it more than once.
	Repeats     bool
	Nillable    bool
	Default     string // what it means if it is empty or, as an attribute, absent; a fixed value is one too
	Description string
	File        string // that declares it
	Schema      *Schema

	types []typeRef // several if the parent declares the name more than once
	err   *record.Problem
}

// Content is what an element may hold, under its declared type and all that xsi:type may choose.
// Elements of one type have the same pointer, so a caller can detect a recursion.
type Content struct {
	Children []*Element // the attributes, and then the elements in their order
	Value    *Value     // nil unless it holds only text
	Mixed    bool       // text may stand between its children
	// Unordered means that its children may come in other orders, or interleave.
	Unordered bool
	// Open means that it may hold elements that are not among its children, in any number.
	Open bool
	// Lax means that those must follow their global declaration, if there is one.
	Lax bool
	// Err says why the type cannot be read. All else is then empty.
	Err *record.Problem
}

// Value is a simple type.
type Value struct {
	// Type is the built-in type that it restricts, such as "decimal", or else "list", or "union" if its members have several.
	Type      string
	MaxLength int // 0 if there is none
	// Digits is the most digits that its facets allow, or 0 if they set no limit.
	Digits int
	Values []string // of an enumeration
	// Words are what a union allows beside the values of Type, such as N/A.
	Words      []string
	Pattern    string // one that all its texts match, or ""
	WhiteSpace string // Replace, Collapse, or "" if blanks are kept
}

// The values of the facet whiteSpace that change a text.
const (
	Replace  = "replace"
	Collapse = "collapse"
)

// ProblemAt returns Err, with the path of an element that has this content.
func (c *Content) ProblemAt(path string) *record.Problem {
	return &record.Problem{Reason: record.Unusable, File: c.Err.File, Path: record.Excerpt(path), Cause: c.Err.Cause}
}

func (n node) errorf(format string, args ...any) *record.Problem {
	return &record.Problem{File: n.file.name, Cause: fmt.Sprintf(format, args...)}
}

// Child returns the child element or attribute with a name, or nil.
func (c *Content) Child(name xml.Name, attribute bool) *Element {
	return slice.Find(c.Children, func(e *Element) bool { return e.key() == childKey{name, attribute} })
}

// HasElements reports whether it declares any child that is not an attribute.
func (c *Content) HasElements() bool {
	return len(c.Children) > 0 && !c.Children[len(c.Children)-1].Attribute
}
