package codec

import (
	"cmp"
	"errors"
	"fmt"
	"sort"

	"example.com/idocdb/formatter"
	"example.com/idocdb/record"
)

// encoder gives a form the rows, overrides and values of one document.
type encoder struct {
	plan       *plan
	style      *Style
	rows       []record.Row
	hasRows    []bool // by table
	out        []byte
	err        error         // the first; writing continues after it
	misread    cell          // the first; see wroteNothing
	isPlain    bool          // see [Coder.PlainDraft]
	overridden []*node       // a stack: the nodes with overrides from the open rows
	visited    []*record.Row // in the order written

	xml  xmlWriter
	flat flatWriter
}

func (e *encoder) begin(p *plan, style *Style, document *record.Document, dst []byte) {
	e.plan = p
	e.style = style
	e.rows = document.Rows
	e.out = dst
	e.err, e.misread = nil, cell{}
	if p.cannotWrite {
		e.err = errors.New(p.missingStepCause())
	}
	e.hasRows = append(e.hasRows[:0], make([]bool, len(p.tables))...)
	for i := range e.rows {
		e.hasRows[e.rows[i].Table] = true
	}
	clear(e.visited)
	e.visited = e.visited[:0]
}

// enter sets the overrides of the nodes from a row's residue, until leave is called with the result.
func (e *encoder) enter(row *record.Row) (height int) {
	height = len(e.overridden)
	e.visited = append(e.visited, row)
	if row.Residue != nil {
		var err error
		if e.overridden, err = readResidue(e.overridden, &e.plan.tables[row.Table], row.Residue); err != nil {
			e.leave(height)
			e.fail(fmt.Errorf("%s.%s, _seq %d: %w", e.plan.Name, e.plan.Tables[row.Table].Name, row.Seq, err))
		}
	}
	return height
}

func (e *encoder) leave(height int) {
	clearOverrides(e.overridden[height:])
	e.overridden = e.overridden[:height]
}

// rowsOf returns the rows of n's table that belong to a parent.
func (e *encoder) rowsOf(n *node, parent *record.Row) []record.Row {
	table := n.Table.Index
	if !e.hasRows[table] {
		return nil
	}
	from := sort.Search(len(e.rows), func(i int) bool {
		r := &e.rows[i]
		return r.Table > table || r.Table == table && r.Parent >= parent.Seq
	})
	to := from
	for to < len(e.rows) && e.rows[to].Table == table && e.rows[to].Parent == parent.Seq {
		to++
	}
	return e.rows[from:to]
}

// eachChild visits, in outbound order, those of s that may have something to write.
func (e *encoder) eachChild(s *siblings, row *record.Row, insertions []insertion, visit func(child)) {
	if len(insertions) > 0 {
		var ordered []child
		e.eachChild(s, row, nil, func(c child) { ordered = append(ordered, c) })
		for _, c := range rearrange(ordered, insertions) {
			visit(c)
		}
		return
	}
	for _, n := range s.nodes {
		switch {
		case n.bare && !n.overrides.any && !row.Values[n.column].Valid:
			// Nothing to write, as for most fields of a wide mapping.
		case n.isText || !n.Repeats:
			visit(child{node: n, row: row})
		default:
			rows := e.rowsOf(n, row)
			for i := range rows {
				visit(child{node: n, seq: rows[i].Seq, row: &rows[i]})
			}
		}
	}
}

// renderedField is the text to write for a field.
type renderedField struct {
	text       string
	raw        bool // it is the inbound text from the residue, in the form's own syntax
	hasContent bool // the field must be written
}

// render returns the text for a field. The residue's text is used only while
// it parses to the column's value; unescape reads it in the form's syntax.
func (e *encoder) render(n *node, row *record.Row, unescape func(string) string) renderedField {
	var value formatter.Value
	if n.column >= 0 {
		value = row.Values[n.column]
	}
	m := &n.overrides
	switch {
	case m.is(slotMixed) && !e.replacesMixed(n, row):
		return renderedField{"", true, true}
	case !value.Valid && (m.is(slotNull) || m.is(slotInvalid)):
		return renderedField{m.or(slotNull, m.texts[slotInvalid]), true, true}
	case !value.Valid:
		return renderedField{text: n.null.Text}
	case e.hasOtherSpelling(n, row):
		return renderedField{m.texts[slotDefault], true, true}
	case m.is(slotValue):
		if was, err := n.typed.Parse(unescape(m.texts[slotValue])); err == nil && was == value {
			return renderedField{m.texts[slotValue], true, true}
		}
	}
	if n.verbatim {
		return renderedField{text: value.Text, hasContent: true}
	}
	text, _, err := n.typed.Format(value)
	if err != nil {
		e.failAt(n, row, value.Text, err)
	}
	return renderedField{text: text, hasContent: true}
}

// failAt reports a value that cannot be written.
func (e *encoder) failAt(n *node, row *record.Row, value string, err error) {
	column := n.Name
	if n.Column != nil {
		column = n.Column.Name
	}
	e.fail(fmt.Errorf("%s.%s.%s, _seq %d: %q: %w; change the value in SQL",
		e.plan.Name, n.Table.Name, column, row.Seq, record.Excerpt(value), err))
}

func (e *encoder) fail(err error) { e.err = cmp.Or(e.err, err) }

func (e *encoder) write(text string) { e.out = append(e.out, text...) }

// keep removes what was written since start, unless n has content, is implied, or is a wrapper that the style requires. It returns whether n has content.
func (e *encoder) keep(n *node, start int, hasContent bool) bool {
	hasContent = hasContent || n.Repeats || n.overrides.is(slotPresent)
	isRequired := e.style.writesRequired && n.Required && !n.hasText()
	if !hasContent && !isRequired && (!n.implied() || n.overrides.is(slotAbsent)) {
		e.out = e.out[:start]
	}
	return hasContent
}

// checkEncodable reports a character that the encoding lacks. It is for forms that have no character references.
func (e *encoder) checkEncodable(n *node, row *record.Row, text string) {
	if e.style.charset.IsUnicode() {
		return
	}
	for _, r := range text {
		if !e.style.charset.Has(r) {
			e.failAt(n, row, text, fmt.Errorf("%s has no %q", e.style.charset, r))
		}
	}
}
