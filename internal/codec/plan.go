package codec

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// plan is a mapping arranged for reading and writing, with the scratch state of one Coder.
type plan struct {
	*metadata.Mapping
	root     *node
	nodes    []*node // by element ID
	tables   []planTable
	flatPlan *flatPlan // made on first use

	enclosing enclosingFields  // of the latest message
	sender    *metadata.Sender // of the latest document; the nodes have its formats
	varying   []*node          // those whose format depends on the sender

	missingStep string // that this program lacks
	cannotWrite bool   // because of it

	// These are set for a conversion.
	before        *plan // of the old mapping
	changesWidths bool  // each flat document must suit the new measure
	placesByOrder bool  // PSGNUM and HLEVEL do not count
}

type planTable struct {
	nodes   map[string]*node // by their names in a residue
	derived []*metadata.Column
	// oldRows are the document's rows in this table before a conversion. The new rows take their Seq.
	oldRows []*record.Row
}

// node is a mapped element or attribute, or an element's text.
type node struct {
	*metadata.Element
	attributes, content siblings
	text                *node // the first of content, if the element's text is mapped
	isText              bool

	depth    int
	rank     int              // among its siblings
	end      int              // the ids from its own up to this one are of its subtree
	rowPath  string           // from its row's element down to it
	keyField int              // its place in the mapping's Key, or -1
	column   int              // -1 if it has none
	format   *formatter.Chain // of the plan's sender
	typed    formatter.Formatter
	verbatim bool
	cuts     *formatter.Chain // nil if it has no text steps
	before   *node            // what it was before a conversion, if it had a column. Its text has been cut by that one
	// keptFrom is the column of before, if its values stay. Its text steps may have made it NULL, which is written as empty text.
	keptFrom     *metadata.Column
	dropsInvalid bool // its invalid text is not written
	// listsNoData is set if the column cannot show SAP's no-data mark, and the row has to.
	listsNoData bool
	// null is the text that is written without a value: a fixed one, or the
	// format's text for NULL. It makes the node implied by its parent.
	null formatter.Value
	// bare is true if a NULL column and no overrides leave nothing to write.
	bare bool
	// startTag and endTag are set for a bare element without a namespace: most of any document.
	startTag, endTag string
	// segmentTag is the start tag of an element that has children, no text and no namespace, if its attributes are all plain constants.
	segmentTag string

	lastPrefix, lastName string // as it was written

	hasNamesakes bool // among its mapped siblings
	// namesakes counts the elements with its name in the document of the generation namesakesIn.
	namesakes, namesakesIn int

	seenIn             int             // the generation of the last row read that held it
	inbound            formatter.Value // its text there
	isNil, tookDefault bool            // there
	overrides          overrides       // of the row being written
}

// siblings are the attributes or the content of an element, in outbound order.
type siblings struct {
	nodes          []*node
	implied        []*node
	defaulted      []*node          // those that have a default
	byName         map[string]*node // as a residue names them
	withSharedName []*node          // those that have namesakes, in the order in which the content digest takes them
}

// textName stands for an element's own text among its children.
const textName = "#text"

func newPlan(m *metadata.Mapping) *plan {
	p := &plan{Mapping: m, nodes: make([]*node, len(m.Elements)), tables: make([]planTable, len(m.Tables))}
	for i, table := range m.Tables {
		p.tables[i].nodes = map[string]*node{}
		p.tables[i].derived = slice.Filter(table.Columns, func(c *metadata.Column) bool { return c.Element == nil })
	}
	p.missingStep, p.cannotWrite = m.MissingStep()
	p.root = p.add(m.Root, 0)
	return p
}

// converts reports whether p reads stored documents. Those must not be rejected for unmapped content, or as damaged files.
func (p *plan) converts() bool { return p.before != nil }

// keepsInvalid reports whether a field may have a text that gives no value. In a conversion
// to the same mapping every field may: nobody has asked for a new format, so nobody can be asked to fix it.
func (p *plan) keepsInvalid(field *metadata.Element) bool {
	return field.KeepInvalid || p.converts() && p.before.Mapping == p.Mapping
}

// nodeOf returns nil for nil.
func (p *plan) nodeOf(e *metadata.Element) *node {
	if e == nil {
		return nil
	}
	return p.nodes[e.ID]
}

func (p *plan) missingStepCause() string {
	return fmt.Sprintf("the mapping %s uses the step %s, which this program lacks", p.Name, p.missingStep)
}

func (p *plan) add(e *metadata.Element, depth int) *node {
	n := &node{Element: e, depth: depth, end: e.ID + 1, column: -1, keyField: slices.Index(p.Key, e), null: e.Fixed}
	n.rowPath = e.PathInRow()
	n.hasNamesakes = e.Parent != nil && len(e.Parent.Namesakes(e.Local, e.Attribute)) > 1
	p.nodes[e.ID] = n
	p.tables[e.Table.Index].nodes[n.rowPath] = n
	if c := e.Column; c != nil {
		n.column = c.Index
		if n.setFormat(c.Format); p.Varies(c.Format) {
			p.varying = append(p.varying, n)
		}
	}
	if n.hasText() && !e.Attribute {
		n.text = &node{Element: e, isText: true}
		n.content.add(n.text)
	}
	for _, child := range e.Children {
		if child.Attribute {
			n.attributes.add(p.add(child, depth+1))
		} else {
			n.content.add(p.add(child, depth+1))
		}
		n.end = p.nodes[child.ID].end
	}
	if depth > 0 && !n.hasText() && len(n.content.nodes) > 0 && e.Namespace == "" {
		n.segmentTag = constantTag(n)
	}
	return n
}

// setFormat sets all that depends on the format of n's column.
func (n *node) setFormat(format *formatter.Chain) {
	n.format, n.typed, n.verbatim, n.cuts = format, format.Typed(), format.Verbatim(), nil
	n.listsNoData = n.Table.NoData && (!n.verbatim || format.Cuts())
	if n.before != nil {
		format = format.After(n.before.format)
	}
	if format.Cuts() {
		n.cuts = format
	}
	text, present, err := n.typed.Format(formatter.Value{})
	n.null = formatter.Value{Text: text, Valid: present && err == nil && (text != "" || !n.emptyIsDefault())}
	if n.Parent != nil && n.Parent.Qualifier == n.Element {
		n.null = formatter.Of(n.Parent.QualifierValue)
	}
	n.bare = len(n.Children) == 0 && !n.Repeats && !n.null.Valid && !n.absentIsDefault()
	if n.startTag, n.endTag = "", ""; n.bare && !n.Attribute && n.Namespace == "" {
		n.startTag, n.endTag = "<"+n.Local+">", "</"+n.Local+">"
	}
}

// constantTag returns n's start tag if that is the same in every document with double quotes, or else "".
func constantTag(n *node) string {
	tag := []string{n.Local}
	for _, a := range n.attributes.nodes {
		needsEscape := slices.ContainsFunc([]byte(a.Fixed.Text), func(b byte) bool { return mayNeedEscape[b] })
		if !a.Fixed.Valid || a.Namespace != "" || needsEscape {
			return ""
		}
		tag = append(tag, a.Local+`="`+a.Fixed.Text+`"`)
	}
	return "<" + strings.Join(tag, " ") + ">"
}

func (n *node) hasText() bool { return n.Column != nil || n.Fixed.Valid }

// implied reports whether n is written whenever its parent is.
func (n *node) implied() bool { return n.null.Valid && !n.Repeats }

// siblingName is how a residue names n among its siblings.
func (n *node) siblingName() string {
	if n.isText {
		return textName
	}
	return n.Name
}

func (s *siblings) add(n *node) {
	n.rank = len(s.nodes)
	s.nodes = append(s.nodes, n)
	if s.byName == nil {
		s.byName = map[string]*node{}
	}
	s.byName[n.siblingName()] = n
	if n.hasNamesakes {
		switch same := n.Parent.Namesakes(n.Local, n.Attribute); slices.Index(same, n.Element) {
		case 0:
		case 1:
			s.withSharedName = append(s.withSharedName, s.byName[same[0].Name], n)
		default:
			s.withSharedName = append(s.withSharedName, n)
		}
	}
	if n.implied() {
		s.implied = append(s.implied, n)
	}
	if n.Default.Valid && !n.isText {
		s.defaulted = append(s.defaulted, n)
	}
}
