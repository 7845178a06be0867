package tune

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// A larger schema, such as NeTEx, takes minutes to say which paths could share a name. The samples then choose the names, as without a schema.
const maxNamedDeclarations = 10_000

// A declarer goes through an observation and its schema together.
type declarer struct {
	*observation
	all  bool // add what is optional too
	rows *rowPlan

	open               []*xsd.Content // of the elements around the current one
	elements, tables   int
	guestTables        int
	waiting            []*element // guests that would need a new table
	problems, warnings []*record.Problem
}

// declare notes what the schema says of the observed elements, and adds those that it requires.
// If all is true, it adds the optional ones too.
func (o *observation) declare(all bool) (problems, warnings []*record.Problem) {
	x := &declarer{observation: o, all: all, rows: planRows(o.declared), warnings: rivalsOf(o.declared)}
	for _, e := range o.root.all() { // of the schema of another version, the names do not count
		e.defined.declared = nil
	}
	x.declare(o.root, o.declared, false)
	x.admitWaiting()
	if x.isOverLimit() {
		cause := fmt.Sprintf("%s expands to more than %d tables or %d elements", o.root.local, metadata.MaxTables, maxElements)
		if o.root.seen == 0 {
			cause += "; give sample documents with the schema, so that only their paths are mapped"
		} else if all {
			cause += "; leave out --all, which maps every path"
		}
		return []*record.Problem{schemaProblem(o.declared.Schema, cause)}, nil
	}
	return x.problems, x.warnings
}

func (x *declarer) isOverLimit() bool {
	return x.tables >= metadata.MaxTables || x.elements > maxElements
}

// declare goes through e and what is in it. A guest is an element or attribute that only a wildcard allows, or is in one.
func (x *declarer) declare(e *element, declared *xsd.Element, isGuest bool) {
	content := declared.Content()
	if content.Err != nil && x.root.visits == 0 {
		x.problems = append(x.problems, content.ProblemAt(e.path))
		return
	}
	if content.Err != nil {
		if e.defined.repeats = e.parent != nil && declared.Repeats; e.mapped == nil {
			x.warnOnce(content.ProblemAt(e.path), "it is mapped from the samples alone: ")
		}
		return
	}
	x.elements++
	repeats := e.defined.repeats || declared.Repeats // in any version
	e.defined = part{Part: definition.Part{Description: declared.Description}, isKnown: true, content: content, isLax: content.Lax}
	if e.parent != nil { // what one version requires, another may lack
		e.defined.Presence, e.defined.repeats, e.defined.isLarge = definition.RequiredIf(declared.Required && len(x.versions) < 2), repeats, x.rows.isLarge[declared]
	}
	if content.Value != nil && (!declared.Attribute || !declared.Required) {
		e.defined.byDefault = declared.Default
	}
	if !isGuest && x.rows.declarations <= maxNamedDeclarations {
		e.defined.declared = declared
	}
	if e.defined.repeats || e.defined.isLarge {
		x.tables++
	}
	e.prefix = cmp.Or(x.declared.Schema.Prefix(declared.Name.Space), e.prefix)
	e.unqualified = declared.Name.Space == "" && !declared.Attribute
	x.dropMarkup(e)
	x.open = append(x.open, content)
	defer func() { x.open = x.open[:len(x.open)-1] }()

	for _, c := range content.Children {
		if c.Name.Space == "" && !c.Attribute && x.namespace != "" && content.Child(xml.Name{Space: x.namespace, Local: c.Name.Local}, false) != nil {
			x.noteTwins(e, c.Name.Local)
		}
	}
	var children []*element
	for _, c := range content.Children {
		n := x.declaredName(e, c)
		if e.byName[n] == nil && (e.isMarkup(n) || !x.wants(e, c, n)) {
			continue
		}
		if child := e.ensureChild(n); !slices.Contains(children, child) && !x.isOverLimit() {
			x.declare(child, c, isGuest)
			children = append(children, child)
		}
	}
	for _, child := range e.children {
		if !slices.Contains(children, child) && (content.Open || child.isAttribute()) {
			x.admit(child)
		}
	}
	e.fixOrder(children)
}

// wants reports whether to add a child that no sample has. A recursion goes only as deep as the samples.
// A twin is always wanted, since the entry of the other one would take both. So is an attribute that has a value by default.
func (x *declarer) wants(parent *element, c *xsd.Element, n name) bool {
	if !c.Required && !x.all && (!c.Attribute || c.Default == "") && !x.hasTwins(parent, n.local) || slices.Contains(x.open, c.Content()) {
		return false
	}
	if content := c.Content(); content.Err != nil && (!c.Required || x.root.visits > 0) {
		x.warnOnce(content.ProblemAt(pathBelow(parent.path, n.local)), "it is left without columns: ")
		return false
	}
	return true
}

func (x *declarer) warnOnce(p *record.Problem, consequence string) {
	if !slices.ContainsFunc(x.warnings, func(w *record.Problem) bool { return strings.HasSuffix(w.Cause, p.Cause) }) {
		p.Cause, x.warnings = consequence+p.Cause, append(x.warnings, p)
	}
}

// isMark reports whether an element says something only by being there, so that it needs a column although it has no text.
func (p part) isMark() bool {
	isRequired := func(e *xsd.Element) bool { return e.Required }
	return !p.isRequired() && !p.repeats && !p.content.Open && !p.content.HasElements() && !slices.ContainsFunc(p.content.Children, isRequired)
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
		return &xsd.Value{Type: "anySimpleType"}
	}
	return nil
}

// declaredRowBytes leaves room for what documents have beyond their schema, such as xsi:schemaLocation.
const declaredRowBytes = rowBytes - 10*valueBytes

// A rowPlan says which elements that do not repeat need a table, so that every row fits
// with all the columns that the schema allows. It follows from the schema alone, so no sample moves a column.
type rowPlan struct {
	isLarge      map[*xsd.Element]bool
	sizes        map[*xsd.Content]int // what each adds to a row; -1 while that is being found
	declarations int                  // of elements and attributes, in all types that it has planned
	tables       []*xsd.Content       // those that are still to be planned
}

func planRows(root *xsd.Element) *rowPlan {
	p := &rowPlan{isLarge: map[*xsd.Element]bool{}, sizes: map[*xsd.Content]int{}}
	p.add(root.Content())
	return p
}

// add plans a table and all below it.
func (p *rowPlan) add(table *xsd.Content) {
	for p.tables = []*xsd.Content{table}; len(p.tables) > 0; p.tables = p.tables[1:] {
		p.size(p.tables[0])
	}
}

func (p *rowPlan) size(c *xsd.Content) int {
	if size, isKnown := p.sizes[c]; isKnown {
		return size
	}
	p.sizes[c], p.declarations = -1, p.declarations+len(c.Children)
	size := 0
	if !c.HasElements() || c.Mixed {
		size = valueBytes
	}
	var movable []*xsd.Element
	for _, child := range c.Children {
		switch content := child.Content(); {
		case child.Repeats:
			p.tables = append(p.tables, content)
		case p.size(content) < 0: // it contains itself
			p.isLarge[child] = true
		default:
			size += p.size(content)
			movable = append(movable, child)
		}
	}
	slices.Reverse(movable) // among equals, the last one goes first
	slices.SortStableFunc(movable, func(a, b *xsd.Element) int { return cmp.Compare(p.size(b.Content()), p.size(a.Content())) })
	for _, child := range movable {
		if size > declaredRowBytes && !child.Attribute {
			p.isLarge[child] = true
			size -= p.size(child.Content())
		}
	}
	p.sizes[c] = size
	return size
}

// maxGuestTables leaves room for what the schema declares. Samples may have any number of names under a wildcard, as in Maven's properties.
const maxGuestTables = metadata.MaxTables / 2

// admit notes a guest, or lets it wait if it would need a new table.
func (x *declarer) admit(g *element) {
	if g.isAttribute() || g.mapped != nil {
		x.declareGuest(g)
	} else {
		x.waiting = append(x.waiting, g)
	}
}

func (x *declarer) hasRoomForGuest() bool {
	return x.guestTables < maxGuestTables && x.tables+1 < metadata.MaxTables
}

// admitWaiting gives tables to the outermost and then the commonest guests. It takes the others out of the observation.
func (x *declarer) admitWaiting() {
	var left []*element
	for len(x.waiting) > 0 {
		level := x.waiting
		x.waiting = nil
		slices.SortStableFunc(level, func(a, b *element) int { return cmp.Compare(b.visits, a.visits) })
		for _, g := range level {
			if x.hasRoomForGuest() {
				x.declareGuest(g)
				continue
			}
			left = append(left, g)
			g.remove()
		}
	}
	if len(left) > 0 {
		x.warnings = append(x.warnings, &record.Problem{
			Reason: record.Unmapped, File: x.declared.Schema.File, Path: left[0].path,
			Cause: fmt.Sprintf("each element under a wildcard needs a table, and there are too many, so the mapping leaves %d of them to the residue, such as this one; "+
				"add those that you need", len(left)),
		})
	}
}

// declareGuest notes that a guest may repeat, and so may all in it, unless a global declaration says more.
func (x *declarer) declareGuest(g *element) {
	repeats := !g.isAttribute() && (x.hasRoomForGuest() || g.mapped.Repeats)
	if repeats {
		x.guestTables++
	}
	if global := x.globalFor(g); global != nil {
		global.Required, global.Repeats = false, repeats
		x.rows.add(global.Content())
		x.declare(g, global, true)
		return
	}
	g.defined = part{isKnown: true, repeats: repeats, isOpen: true, isLax: g.parent.defined.isLax}
	if repeats {
		x.tables++
	}
	for _, child := range g.children {
		x.admit(child)
	}
}

// globalFor returns the declaration of a guest, or nil. It may be in a schema that the document's does not import, as CFDI's complements are.
func (x *declarer) globalFor(g *element) *xsd.Element {
	name := xml.Name{Space: x.namespaceOf(g), Local: g.local}
	for _, schema := range append([]*xsd.Schema{x.declared.Schema}, x.declared.Schema.Peers...) {
		if global := schema.Global(name); g.parent.defined.isLax && global != nil && global.Content().Err == nil {
			return global
		}
	}
	return nil
}
