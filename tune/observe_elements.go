package tune

import (
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xsd"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// What lies beyond these limits is not observed, and so stays unmapped.
const (
	maxSiblings = 1400
	maxElements = 20_000
)

// An observation sums up the samples of one type. Its size depends on how
// varied they are, and not on how many.
type observation struct {
	docType
	root     *element
	file     string // of the first sample
	line     int
	versions []string // the IDoc types or namespaces that it has, in the order in which they were seen
	// schemas has the root as each version's schema declares it. The last one is declared, which is nil without any.
	schemas  []*xsd.Element
	declared *xsd.Element
	// enclosure sums up the elements around the documents, such as the statement around its entries, and
	// container is the innermost of them. Both are nil unless the type's path leads through other elements.
	enclosure    *observation
	container    *element
	mapping      *metadata.Mapping // the one that is being tuned, as it was; nil in inference
	namesWrapper bool              // that mapping has entries in the namespace of a transport wrapper

	senders       senders
	formats       *formats
	twins         twins
	matcher       codec.Matcher
	size          int    // the number of its elements
	sample        origin // of the current sample
	rootNamespace string // the namespace of its root
	// omitsEmptyFields means that the current sample is a flat file. That form has no attributes
	// and no empty fields, so it says nothing about what is absent. It also does
	// not name or delimit the fields that its mapping lacks.
	omitsEmptyFields bool
}

func newObservation(t docType, formats *formats, twins twins) *observation {
	return &observation{docType: t, formats: formats, twins: twins, root: &element{name: name{local: t.rootName()}}}
}

// problem returns one with the type as a whole, at its first sample.
func (o *observation) problem(reason record.Reason, cause string) *record.Problem {
	return &record.Problem{Reason: reason, File: o.file, Line: o.line, Cause: cause}
}

// add observes one document.
func (o *observation) add(file string, root *tree.Node) {
	if o.file == "" && !o.sample.isStored {
		o.file, o.line, o.root.prefix = file, root.Line, strings.Clone(root.Prefix)
	}
	o.sample.file, o.rootNamespace = file, root.Namespace
	if !o.namesWrapper {
		codec.DropWrapperNamespace(root)
	}
	o.sample.sender = o.senderOf(root)
	if s := o.sample.sender; s == nil || !s.isSettled || o.sample.isStored { // its new fields stay unmapped, and so go on showing its notation
		o.visit(o.root, root)
	}
}

// visit observes an occurrence of e, and reports whether all its columns may be NULL.
func (o *observation) visit(e *element, n *tree.Node) (allNull bool) {
	weight := 1
	if o.omitsEmptyFields {
		weight = 0
	}
	e.visits++
	e.seen += weight
	e.unqualified = e.unqualified || n.Namespace == "" && !n.IsAttribute()
	allNull = true
	isLeaf, expected := true, &e.first
	for _, c := range n.Children {
		isLeaf = isLeaf && c.IsAttribute()
		child := o.follow(expected, e, c, o.matcher.Child(e.mapped, n, c))
		if child == nil {
			continue
		}
		if child.lastParent == e.visits {
			child.repeats = true
		} else {
			child.lastParent, child.forms = e.visits, 0
			child.parents += weight
		}
		if child.forms |= formOf(name{c.Name, c.Namespace}, o.rootNamespace); child.forms == qualified|unqualified {
			o.noteTwins(e, c.Name)
		}
		allNull = o.visit(child, c) && allNull
		expected = &child.next
	}
	isDefault := n.Text == "" && e.mapped != nil && e.mapped.Default.Valid && !n.IsAttribute() // so it says nothing about the format
	if (isLeaf && !isDefault || n.Text != "") && (!o.omitsEmptyFields || e.mapped.Column != nil || e.mapped.Fixed.Valid) {
		e.longest, o.sample.line = max(e.longest, len(n.Text)), n.Line
		e.texts.add(e.textOf(n), o.sample, o.formats)
	}
	if !o.omitsEmptyFields {
		e.mixing.add(n)
	}
	e.noteQualifier(n.Text)
	if len(n.Children) == 0 {
		e.bare++
	}
	if allNull = allNull && (!isLeaf || mayBeNull(n.Text) || idoc.IsMarker(n.Name)); allNull {
		e.allNull++
	}
	return allNull
}

// follow counts n as one of the expected, and returns its element, or nil if it is not observed.
func (o *observation) follow(expected *[]link, parent *element, n *tree.Node, mapped *metadata.Element) *element {
	hasUnknownPrefix := n.IsAttribute() && n.Prefix != "" && n.Namespace == "" // so no new entry could name it
	if mapped == nil && (o.omitsEmptyFields || hasUnknownPrefix) {
		return nil
	}
	id := o.nameIn(parent, name{n.Name, n.Namespace}, o.rootNamespace, mapped)
	for i := range *expected {
		if l := &(*expected)[i]; l.to.name == id {
			l.count++
			return l.to
		}
	}
	child := parent.byName[id]
	if child == nil {
		if len(parent.children) == maxSiblings || o.size == maxElements {
			return nil
		}
		o.size++
		child = parent.ensureChild(id)
		child.prefix = strings.Clone(n.Prefix)
	}
	*expected = append(*expected, link{to: child, count: 1})
	return child
}

// addMapped prepares an observation for the samples of a mapping. The children of
// each element start with the mapped ones, in the mapping's order.
func (o *observation) addMapped(e *element, mapped *metadata.Element, entry *metadata.ElementSpec) {
	e.mapped, e.entry, e.texts.isMapped = mapped, entry, true
	if c := mapped.Column; c != nil && (!c.Format.Verbatim() || o.mapping.Varies(c.Format)) {
		e.texts.ownFormat, e.texts.ownProbes = c.Format, o.probesFor(c)
	}
	e.derived, e.unqualified = len(entry.Derive), mapped.Namespace == "" && o.mapping.Unqualified
	for i, m := range mapped.Children[:len(entry.Children)] { // the one field of a text record has no entry
		n := nameOf(m)
		if formOf(n, o.namespace) == unqualified && !o.mapping.Unqualified && o.hasTwins(e, n.local) {
			n.namespace = o.namespace // the entry stays with the twin that it has meant so far
		}
		o.addMapped(e.ensureChild(n), m, entry.Children[i])
	}
	attributes, elements := partition(e.children)
	linkInOrder(attributes, 0)
	linkInOrder(elements, 0)
}

// probesFor returns the formats by which a column's texts must be told apart.
func (o *observation) probesFor(column *metadata.Column) (probes []formatter.Formatter) {
	seen := map[string]bool{}
	for _, s := range slices.Concat([]*metadata.Sender{nil}, o.mapping.Senders) {
		if format := s.Format(column.Format); !seen[format.String()] {
			seen[format.String()], probes = true, append(probes, format.Typed())
		}
	}
	return probes
}

const maxViewValues = 24

// qualifierValue matches the values that can start a column's name. They have no
// underscore, so two of them cannot make the same name with different columns.
var qualifierValue = regexp.MustCompile(`^[A-Za-z0-9]{1,16}$`)

// noteQualifier keeps the lowest values of a qualifier field, in order, so that the order of the samples does not matter.
func (e *element) noteQualifier(value string) {
	if i, found := slices.BinarySearch(e.values, value); !found && i < maxViewValues && e.isNewQualifier(value) && qualifierValue.MatchString(value) {
		e.values = slices.Insert(e.values, i, strings.Clone(value))
		e.values = e.values[:min(len(e.values), maxViewValues)]
	}
}

// isNewQualifier reports whether e may be the qualifier of a view that has no columns for this text.
func (e *element) isNewQualifier(text string) bool {
	if e.mapped == nil {
		return idoc.IsQualifier(e.local)
	}
	view := e.mapped.Table.View
	if view == nil || view.Qualifier != e.mapped.Column {
		return false
	}
	value, _ := try(view.Qualifier.Format, text)
	return value.Valid && !slices.ContainsFunc(view.Columns, func(c metadata.ViewColumn) bool { return c.Value == value.Text })
}
