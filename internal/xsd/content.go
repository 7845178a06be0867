package xsd

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// Content returns what e may hold.
func (e *Element) Content() *Content {
	if e.err != nil {
		return &Content{Err: e.err}
	}
	var key strings.Builder
	fmt.Fprint(&key, e.Nillable)
	for _, t := range e.types {
		fmt.Fprintf(&key, " %p%p%s", t.Element, t.file, t.builtin)
	}
	content := e.Schema.contents[key.String()]
	if content == nil {
		x := &expander{Schema: e.Schema}
		if content = x.content(e); x.err != nil {
			content = &Content{Err: x.err}
		}
		e.Schema.contents[key.String()] = content
	}
	return content
}

// An expander follows the references of one element's types. After its first error it does no more work.
type expander struct {
	*Schema
	open []node // the groups and types being expanded
	err  *record.Problem
}

func (x *expander) content(e *Element) *Content {
	var alternatives []*Content
	mayChoose, mustChoose := false, true
	for _, t := range e.types {
		types := []node{t.node}
		if t.exists() && len(x.derived[t.node]) > 0 {
			types, mayChoose = family(t.node, x.derived), true
		}
		mustChoose = mustChoose && !slices.Contains(types, t.node)
		for _, n := range types {
			alternatives = append(alternatives, x.ofType(typeRef{n, t.builtin}))
		}
	}
	c := oneOf(alternatives)
	instance := func(local string, required bool) {
		name := xml.Name{Space: xmlscan.XSINamespace, Local: local}
		c.Children = append(c.Children, &Element{Name: name, Attribute: true, Required: required, Schema: x.Schema, types: []typeRef{{builtin: "QName"}}})
	}
	if mayChoose {
		instance("type", mustChoose)
	}
	if e.Nillable {
		for _, child := range c.Children {
			child.Required = child.Required && child.Attribute // a nil element has no child elements
		}
		instance("nil", false)
	}
	attributes := slice.Filter(c.Children, func(e *Element) bool { return e.Attribute })
	c.Children = slices.Concat(attributes, slices.DeleteFunc(c.Children, func(e *Element) bool { return e.Attribute }))
	if c.Value != nil && (c.HasElements() || c.Open) {
		c.Value, c.Mixed = nil, true
	}
	return c
}

// fail keeps the first error, and reports whether there is one.
func (x *expander) fail(err *record.Problem) bool {
	x.err = cmp.Or(x.err, err)
	return x.err != nil
}

// spend counts work, and reports whether it may be done. A few groups that each use the next twice would take years.
func (x *expander) spend(at node, steps int) bool {
	if x.steps += steps; x.steps > maxSteps {
		x.fail(at.errorf("the schema expands to more than %d declarations", maxSteps))
	}
	return x.err == nil
}

// within returns the content of a named group or type, unless that contains itself.
func (x *expander) within(n node, expand func() *Content) *Content {
	switch {
	case slices.Contains(x.open, n):
		x.fail(n.errorf("the %s %s is defined by itself", n.Tag, n.get("name")))
	case len(x.open) == maxNesting:
		x.fail(n.errorf("groups and base types are nested more than %d deep at %s", maxNesting, n.get("name")))
	}
	if !x.spend(n, 1+len(n.Child)) {
		return &Content{}
	}
	x.open = append(x.open, n)
	defer func() { x.open = x.open[:len(x.open)-1] }()
	return expand()
}

func (x *expander) ofType(t typeRef) *Content {
	switch {
	case t == anyType:
		return &Content{Mixed: true, Open: true, Lax: true}
	case !t.exists():
		return &Content{Value: builtin(t.builtin)}
	case t.Tag == "simpleType":
		return x.within(t.node, func() *Content { return &Content{Value: x.ofSimpleType(t.node)} })
	}
	return x.within(t.node, func() *Content { return x.ofComplexType(t.node) })
}

// ofBase returns the content of the type that a restriction or extension starts from.
func (x *expander) ofBase(derivation node) *Content {
	base, err := x.typeOf(derivation, "base")
	if x.fail(err) || base == anyType || base == (typeRef{}) {
		return &Content{}
	}
	return x.ofType(base)
}

func (x *expander) ofSimpleType(n node) *Value {
	switch variety := n.child("union", "list", "restriction"); {
	case !variety.exists():
		return &Value{Type: "string"}
	case variety.Tag == "union":
		return x.unite(variety)
	case variety.Tag == "list":
		return builtin("list")
	default:
		return x.restrict(x.ofBase(variety).Value, variety)
	}
}

func (x *expander) ofComplexType(n node) *Content {
	derivation := derivationOf(n)
	if !derivation.exists() {
		c := x.ofParts(n)
		c.Mixed = n.isTrue("mixed")
		return c
	}
	base, own := x.ofBase(derivation), x.ofParts(derivation)
	own.Mixed = n.isTrue("mixed") || node{derivation.Parent(), n.file}.isTrue("mixed")
	if derivation.Tag == "extension" {
		c := allOf([]*Content{base, own})
		c.Value = base.Value
		return c
	}
	// A restriction states its elements again, and inherits the attributes that it does not mention.
	inherited := slices.DeleteFunc(base.Children, func(e *Element) bool {
		return !e.Attribute || own.Child(e.Name, true) != nil || x.prohibits(derivation, e.Name)
	})
	own.Children = append(inherited, own.Children...)
	if derivation.Parent().Tag == "simpleContent" {
		if inner := derivation.child("simpleType"); inner.exists() {
			base = x.ofType(typeRef{node: inner})
		}
		own.Value, own.Mixed = x.restrict(base.Value, derivation), false
	}
	return own
}

func (x *expander) prohibits(restriction node, name xml.Name) bool {
	return slices.ContainsFunc(restriction.children("attribute"), func(a node) bool {
		return a.get("use") == "prohibited" && (a.name() == name || a.expand(a.get("ref")) == name)
	})
}

// ofParts returns the content of the groups, elements and attributes directly in n, one after the other.
func (x *expander) ofParts(n node) *Content { return allOf(x.parts(n)) }

func (x *expander) parts(n node) (parts []*Content) {
	for _, child := range n.children("element", "any", "sequence", "choice", "all", "group", "attribute", "attributeGroup") {
		allowed, required, repeats := child.occurs()
		if child.Tag == "attribute" {
			allowed, required = child.get("use") != "prohibited", child.get("use") == "required"
		}
		if !allowed {
			continue
		}
		c := x.ofPart(child)
		if !x.spend(child, 1+len(c.Children)) {
			return nil
		}
		for _, e := range c.Children {
			e.Required, e.Repeats = e.Required && required, e.Repeats || repeats
		}
		c.Unordered = c.Unordered || repeats && len(c.Children) > 1
		parts = append(parts, c)
	}
	return parts
}

// ofPart returns the content of one occurrence of n.
func (x *expander) ofPart(n node) *Content {
	switch n.Tag {
	case "element", "attribute":
		return x.ofElement(n)
	case "any":
		return &Content{Open: true, Lax: n.get("processContents") != "skip"}
	case "choice":
		return x.within(n, func() *Content {
			branches := x.parts(n)
			if len(branches) > 1 {
				branches = append(branches, &Content{}) // so that nothing in it is required
			}
			return oneOf(branches)
		})
	case "group", "attributeGroup":
		group, err := x.find(n, n.Tag, n.get("ref"))
		if x.fail(err) {
			return &Content{}
		}
		return x.within(group, func() *Content { return x.ofParts(group) })
	}
	c := x.within(n, func() *Content { return x.ofParts(n) })
	c.Unordered = c.Unordered || n.Tag == "all" && len(c.Children) > 1
	return c
}

// ofElement returns an attribute, or an element as a choice among its substitution group.
func (x *expander) ofElement(use node) *Content {
	declaration := use
	if reference := use.get("ref"); reference != "" {
		var err *record.Problem
		if declaration, err = x.find(use, use.Tag, reference); err != nil {
			return &Content{Children: []*Element{x.undeclared(use, err)}}
		}
	}
	var members []*Content
	for _, member := range family(declaration, x.substitutes) {
		if member != declaration {
			use = member
		}
		members = append(members, &Content{Children: []*Element{x.element(use, member)}})
	}
	return oneOf(members)
}

// A childKey tells the children of one content apart.
type childKey struct {
	xml.Name
	attribute bool
}

func (e *Element) key() childKey { return childKey{e.Name, e.Attribute} }

func (c *Content) addFlags(other *Content) {
	c.Lax = (c.Lax || !c.Open) && (other.Lax || !other.Open) && (c.Open || other.Open)
	c.Open = c.Open || other.Open
	c.Mixed = c.Mixed || other.Mixed
	c.Unordered = c.Unordered || other.Unordered
}

// allOf returns the content of parts that follow each other. It reuses their children.
func allOf(parts []*Content) *Content {
	c, known := &Content{}, map[childKey]*Element{}
	for _, part := range parts {
		c.addFlags(part)
		for _, e := range part.Children {
			first := known[e.key()]
			if first == nil {
				known[e.key()] = e
				c.Children = append(c.Children, e)
				continue
			}
			first.absorb(e)
			first.Required = first.Required || e.Required
			first.Repeats = !e.Attribute
			c.Unordered = c.Unordered || !e.Attribute && first != c.Children[len(c.Children)-1]
		}
	}
	return c
}

// oneOf returns the content of alternatives, in an order that suits them all if there is one. It reuses their children.
func oneOf(alternatives []*Content) *Content {
	c, known, required := &Content{}, map[childKey]*Element{}, map[*Element]int{}
	for _, alternative := range alternatives {
		c.addFlags(alternative)
		c.Value = widen(c.Value, alternative.Value)
		var waiting []*Element // new children, which go before the next known one
		last := -1             // where the latest known one is
		for _, e := range alternative.Children {
			first := known[e.key()]
			if first == nil {
				first, known[e.key()] = e, e
				waiting = append(waiting, e)
			} else if first.absorb(e); !e.Attribute {
				at := slices.Index(c.Children, first)
				c.Unordered = c.Unordered || at < last
				c.Children = slices.Insert(c.Children, at, waiting...)
				last, waiting = at+len(waiting), nil
			}
			if e.Required {
				required[first]++
			}
		}
		c.Children = append(c.Children, waiting...)
	}
	for _, e := range c.Children {
		e.Required = required[e] == len(alternatives)
	}
	return c
}
