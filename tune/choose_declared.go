package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A declarer goes through an observation and its schema together.
type declarer struct {
	declaration
	parts definedParts
	all   bool // add what is optional too
	rows  *rowPlan

	open               []*xsd.Content // of the elements around the current one
	elements, tables   int
	guestTables        int
	waiting            []guest
	problems, warnings []*record.Problem
}

// declare notes what the schema says of the observed elements, and adds those that it requires.
// If all is true, it adds the optional ones too.
func (d definedParts) declare(o *observation, all bool) (problems, warnings []*record.Problem) {
	x := &declarer{declaration: o.declared, parts: d, all: all, rows: planRows(o.declared.Element), warnings: o.declared.rivals()}
	x.declare(o.root, o.declared.Element, "")
	x.admitWaiting()
	d[o.root] = part{description: o.declared.Description, content: o.declared.Content()}
	if x.isOverLimit() {
		cause := fmt.Sprintf("%s expands to more than %d tables or %d elements", x.Name.Local, metadata.MaxTables, maxElements)
		if o.root.seen == 0 {
			cause += "; give sample documents with the schema, so that only their paths are mapped"
		} else if all {
			cause += "; leave out --all, which maps every path"
		}
		return []*record.Problem{schemaProblem(x.schema, cause)}, nil
	}
	return x.problems, x.warnings
}

func (x *declarer) isOverLimit() bool {
	return x.tables >= metadata.MaxTables || x.elements > maxElements
}

func (x *declarer) declare(e *element, declared *xsd.Element, path string) {
	content := declared.Content()
	if content.Err != nil {
		x.problems = append(x.problems, unreadablePart(content.Err, path, ""))
		return
	}
	x.elements++
	x.add(e, part{
		required: declared.Required, description: declared.Description, content: content,
		repeats: declared.Repeats, isLarge: x.rows.isLarge[declared],
	})
	e.prefix = cmp.Or(x.schema.Prefix(declared.Name.Space), e.prefix)
	e.unqualified = declared.Name.Space == "" && !declared.Attribute
	x.open = append(x.open, content)
	defer func() { x.open = x.open[:len(x.open)-1] }()

	var children []*element
	for _, c := range content.Children {
		below := pathBelow(path, x.nameOf(c).local)
		child := x.observed(e, c)
		if child == nil && x.wants(c, below) {
			child = e.ensureChild(x.nameOf(c))
		}
		if child != nil && !x.parts.has(child) && !x.isOverLimit() {
			x.declare(child, c, below)
			children = append(children, child)
		}
	}
	for _, child := range e.children {
		if !slices.Contains(children, child) && (content.Open || child.isAttribute()) {
			x.admit(guest{child, e, pathBelow(path, child.local), content.Lax})
		}
	}
	x.parts.fixOrder(e, children)
}

func (x *declarer) add(e *element, p part) {
	x.parts[e] = p
	if p.repeats || p.isLarge {
		x.tables++
	}
}

// wants reports whether to add a child that no sample has. A recursion goes only as deep as the samples.
func (x *declarer) wants(c *xsd.Element, path string) bool {
	if !c.Required && !x.all || slices.Contains(x.open, c.Content()) {
		return false
	}
	if err := c.Content().Err; err != nil && !c.Required {
		if !slices.ContainsFunc(x.warnings, func(w *record.Problem) bool { return strings.HasSuffix(w.Cause, err.Cause) }) {
			x.warnings = append(x.warnings, unreadablePart(err, path, "it is left without columns: "))
		}
		return false
	}
	return true
}

// nameOf returns the name that an observation has for a declared element.
func (d declaration) nameOf(e *xsd.Element) name {
	switch {
	case e.Attribute:
		return name{"@" + e.Name.Local, e.Name.Space}
	case e.Name.Space == d.Name.Space:
		return name{local: e.Name.Local}
	}
	return name{e.Name.Local, e.Name.Space}
}

// observed returns the child of e that c declares, or nil. A mapping need not state an element's namespace.
func (x *declarer) observed(e *element, c *xsd.Element) *element {
	n := x.nameOf(c)
	if child := e.byName[n]; child != nil || c.Attribute {
		return child
	}
	for _, namespace := range []string{c.Name.Space, ""} {
		if child := e.byName[name{n.local, namespace}]; child != nil && child.mapped != nil {
			return child
		}
	}
	return nil
}

func unreadablePart(err *xsd.Error, path, consequence string) *record.Problem {
	return &record.Problem{Reason: record.Unusable, File: err.File, Line: err.Line, Path: path, Cause: consequence + err.Cause}
}

// isMark reports whether an element says something only by being there, so that it needs a column although it has no text.
func (p part) isMark() bool {
	isRequired := func(e *xsd.Element) bool { return e.Required }
	return !p.required && !p.repeats && !p.content.Open && !p.content.HasElements() && !slices.ContainsFunc(p.content.Children, isRequired)
}

// isExtensible reports whether a wildcard stands beside declared elements.
func (p part) isExtensible() bool {
	return p.content != nil && p.content.Open && p.content.HasElements()
}

// value returns the type of a part's text, or nil if no schema says anything about it.
func (p part) value() *xsd.Value {
	switch {
	case p.content != nil && p.content.Value != nil:
		return p.content.Value
	case p.content != nil || p.isOpen:
		return &xsd.Value{Type: "string"}
	}
	return nil
}
