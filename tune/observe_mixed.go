package tune

import (
	"slices"
	"strings"
	"unicode"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xsd"
)

// mixing sums up whether an element's children are markup in its text, or fields with some stray text between them.
type mixing struct {
	texts    int // occurrences that are text, with or without markup
	records  int // those that hold several fields, and at most stray text
	wrappers int // those that hold one kind of field, and no text

	hasMarkup                bool // some occurrence has children that may be markup
	hasWords                 bool // and is clearly text: it has more than one letter or digit of its own, or the tags of HTML
	hasOwnText, lacksOwnText bool // beside its children, in some occurrence

	isMixed bool // the verdict
}

var inlineTags = listOf("a b big bold br code div em font i italic p small span strong sub sup u")

func (m *mixing) add(n *tree.Node) {
	if !n.HasElements() {
		if strings.TrimSpace(n.Text) != "" {
			m.texts++
		}
		return
	}
	m.hasOwnText, m.lacksOwnText = m.hasOwnText || n.Text != "", m.lacksOwnText || n.Text == ""
	isInline := !slices.ContainsFunc(n.Children, func(c *tree.Node) bool { return !c.IsAttribute() && !inlineTags.has(c.Name) })
	isOneRun := !slices.ContainsFunc(n.Children, func(c *tree.Node) bool { return c.TextBefore != "" && c.TextBefore != n.Text })
	letters, fields := phrase.LettersAndDigits(n.Text), len(fieldNames(make([]string, 0, manyFields), n))
	switch {
	case isInline && n.Text == "":
		m.hasMarkup = true
	case !isInline && isOneRun && holdsNumber(n) && (fields > 1 || !strings.ContainsFunc(n.Text, unicode.IsLetter)): // as text, 4 and 2.50 would be 42.50
		m.records++
	case isInline, letters > 1 && (fields < manyFields || !isOneRun):
		m.texts, m.hasMarkup, m.hasWords = m.texts+1, true, true
	case fields > 1:
		m.records++
	case letters == 1:
		m.texts, m.hasMarkup = m.texts+1, true
	default:
		m.wrappers++
	}
}

// holdsNumber reports whether the text of n, or of an element in it, is a number or a date.
func holdsNumber(n *tree.Node) bool {
	isNumber := strings.ContainsAny(n.Text, "0123456789") && !strings.ContainsFunc(n.Text, unicode.IsLetter)
	return !n.IsAttribute() && (isNumber || slices.ContainsFunc(n.Children, holdsNumber))
}

// manyFields is how many different fields make an element a record, even if a word stands among them.
const manyFields = 3

// fieldNames adds the names of the innermost elements of n, until there are many.
func fieldNames(names []string, n *tree.Node) []string {
	for i := 0; i < len(n.Children) && len(names) < manyFields; i++ {
		if child := n.Children[i]; child.HasElements() {
			names = fieldNames(names, child)
		} else if !child.IsAttribute() && !slices.Contains(names, child.Name) {
			names = append(names, child.Name)
		}
	}
	return names
}

// textOf returns the text by which e's format is chosen. Text among child elements has their tags, so that no typed format reads it.
func (e *element) textOf(n *tree.Node) string {
	if n.HasElements() && (e.mapped == nil || e.mapped.HoldsAllText(true)) {
		return n.AllText(true)
	}
	return n.Text
}

// dropMarkup decides whether e is mixed content. If so, it takes the child elements that have no entry out of the observation.
func (o *observation) dropMarkup(e *element) {
	m, mapped := e.mixing, e.mapped
	isField := func(c *element) bool { return c.mapped != nil && !c.isAttribute() && !inlineTags.has(c.local) }
	switch fields := len(slice.Filter(e.children, isField)); { // the mapping counts as a sample
	case fields > 1:
		m.records++
	case fields == 1:
		m.wrappers++
	case e.hasMappedColumn():
		m.texts++
	}
	switch {
	case mapped != nil && mapped.Mixed:
		m.isMixed = true
	case o.idoc != "" && (e.parent == nil || idoc.LooksLikeSegment(e.local) || idoc.IsControl(e.local)), mapped != nil && mapped.Fixed.Valid:
	case e.hasMappedColumn() && mapped.Column.Type != formatter.Text && (mapped.HasElements() || m.hasOwnText):
		m.isMixed = !mapped.HasElements() // a column for a child would make a part of the text the value
	case allowsMarkup(e.defined.content):
		m.isMixed = m.texts >= m.records && (m.hasMarkup || m.wrappers == 0)
	case m.hasWords:
		m.isMixed = m.texts > m.records
	default:
		m.isMixed = m.hasMarkup && e.parent != nil && m.texts > m.records+m.wrappers
	}
	e.mixing.isMixed = m.isMixed
	for _, child := range slice.Filter(e.children, func(c *element) bool { return e.isMarkup(c.name) }) {
		child.remove()
	}
}

// isMarkup reports whether a child of e gets no entry, since it is part of e's text.
func (e *element) isMarkup(child name) bool {
	return e.mixing.isMixed && !child.isAttribute() && (e.byName[child] == nil || e.byName[child].mapped == nil)
}

// allowsMarkup reports whether a type is text with elements that may come any number of times, as do theirs.
// Many schemas also call a type mixed that has only fields.
func allowsMarkup(c *xsd.Content) bool {
	isField := func(e *xsd.Element) bool {
		return !e.Attribute && (!e.Repeats || e.Required || decidesType(e.Content().Value))
	}
	isOrHasField := func(e *xsd.Element) bool { return isField(e) || slices.ContainsFunc(e.Content().Children, isField) }
	return c != nil && c.Mixed && c.HasElements() && !slices.ContainsFunc(c.Children, isOrHasField)
}
