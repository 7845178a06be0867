package codec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// xmlWriter writes an encoder's document as XML. It writes an element first,
// and removes it again if it has no content.
type xmlWriter struct {
	*encoder
	scope   scope
	textEnd int // where the last text ended; white space right after it would join the value

	rootNamespace string
}

func (xmlForm) encode(e *encoder, root *record.Row) {
	x := &e.xml
	*x = xmlWriter{encoder: e, scope: x.scope[:0].with(e.style.Scope...), textEnd: -1}
	start := len(e.out)
	x.row(e.plan.root, root)
	// Values have character references. Names and residues cannot.
	if encoding := e.style.charset; !encoding.IsUnicode() {
		for _, r := range string(e.out[start:]) {
			if r >= utf8.RuneSelf && !encoding.Has(r) {
				e.fail(fmt.Errorf("a name or a _residue holds %q, which the message's encoding %s lacks; set that column or _residue to NULL",
					r, encoding))
				return
			}
		}
	}
}

func (x *xmlWriter) row(n *node, row *record.Row) {
	height := x.enter(row)
	if row.Residue != nil || !x.plainRow(n, row) {
		x.element(n, row)
	}
	x.leave(height)
}

// element writes n, and reports whether it has content, so that its parent must be written too.
func (x *xmlWriter) element(n *node, row *record.Row) (hasContent bool) {
	m := &n.overrides
	start := len(x.out)
	height, misread := len(x.scope), x.misread
	var declarations []string
	if n.depth == 0 && !m.is(slotDeclarations) {
		declarations = x.style.Declarations
		x.scope = x.scope.with(declarations...)
	}
	for i := range m.amongAttributes {
		if in := &m.amongAttributes[i]; in.kind == extraDeclaration {
			x.scope = x.scope.with(in.raw)
		}
	}

	if start != x.textEnd {
		x.write(m.or(slotLead, x.style.lead(n.depth)))
	}
	prefix, declaration := x.prefix(n)
	if n.depth == 0 {
		x.rootNamespace = x.scope.uri(prefix)
	}
	name := n.nameWith(prefix)
	x.out = append(append(append(x.out, '<'), name...), declaration...)
	for _, raw := range declarations {
		x.write(raw)
	}
	attributesStart := len(x.out)
	if len(n.attributes.nodes) > 0 || m.any {
		hasContent = x.attributes(n, row)
	}
	attributesEnd := len(x.out)
	x.out = append(append(x.out, m.or(slotOpenSpace, "")...), '>')

	open := len(x.out)
	hasContent = x.content(n, row) || hasContent
	isEmpty := len(x.out) == open
	if (!isEmpty || m.is(slotLoaded) && valueChecksum(n, row.Values) != "") && !n.isAsLoaded(row) {
		from, to := x.findNil(attributesStart, attributesEnd)
		x.out, attributesEnd = slices.Delete(x.out, from, to), attributesEnd-(to-from)
	} else if isEmpty && n.Default.Valid {
		if from, to := x.findNil(attributesStart, attributesEnd); from == to {
			x.wroteNothing(n, row)
		}
	}
	if ending := m.or(slotEmpty, x.style.empty()); isEmpty && ending != pairedTags {
		x.out = append(x.out[:attributesEnd], ending...)
	} else {
		x.out = append(append(append(append(x.out, "</"...), name...), m.or(slotCloseSpace, "")...), '>')
	}
	x.scope = x.scope[:height]
	if hasContent = x.keep(n, start, hasContent); len(x.out) == start {
		x.misread = misread
	}
	return hasContent
}

// isBlank reports whether element would write n only to remove it again, as with most parts of a large standard.
func (x *xmlWriter) isBlank(n *node, row *record.Row) bool {
	for id := n.ID; id < n.end; id++ {
		switch part := x.plan.nodes[id]; {
		case part.Repeats && !x.hasRows[part.Table.Index]:
			id = part.end - 1
		case part.Repeats, part.overrides.any, part.column >= 0 && row.Values[part.column].Valid:
			return false
		}
	}
	return !n.implied() && !x.style.writesRequired
}

// plainRow is the short path of element for a row without a residue. It reports whether it has written n.
func (x *xmlWriter) plainRow(n *node, row *record.Row) bool {
	if n.segmentTag == "" || x.style.Qualified || x.style.Apostrophes || len(x.out) == x.textEnd || x.defaultIsForeign(n) {
		return false
	}
	start := len(x.out)
	x.out = append(append(x.out, x.style.indent(n.depth)...), n.segmentTag...)
	open := len(x.out)
	for _, c := range n.content.nodes { // as content does without overrides and text
		switch {
		case c.bare && !row.Values[c.column].Valid:
		case c.Repeats:
			rows := x.rowsOf(c, row)
			for i := range rows {
				x.row(c, &rows[i])
			}
		case !x.plainField(c, row):
			x.element(c, row)
		}
	}
	if len(x.out) == open { // it ends as the style's empty elements do
		x.out = x.out[:start]
		return false
	}
	x.out = append(append(append(append(x.out, x.style.indent(n.depth)...), "</"...), n.Local...), '>')
	return true
}

// plainField is the short path of element for a field that has a value and nothing irregular. It reports whether n is one.
func (x *xmlWriter) plainField(n *node, row *record.Row) bool {
	if n.startTag == "" || n.overrides.any || x.style.Qualified || len(x.out) == x.textEnd || x.defaultIsForeign(n) {
		return false
	}
	text, err := row.Values[n.column].Text, error(nil)
	if !n.verbatim {
		text, _, err = n.typed.Format(row.Values[n.column])
	}
	if err != nil || text == "" {
		return false
	}
	out, err := x.style.appendEscaped(append(append(x.out, x.style.indent(n.depth)...), n.startTag...), text, inText)
	if err != nil {
		return false
	}
	out = append(out, n.endTag...)
	x.out = out
	return true
}

// prefix returns n's prefix, and its declaration if the message has none in scope.
func (x *xmlWriter) prefix(n *node) (prefix, declaration string) {
	if n.overrides.is(slotPrefix) {
		return n.overrides.texts[slotPrefix], ""
	}
	prefix, ok := x.scope.prefixOf(n, &x.style.xmlStyle)
	namespace := n.Namespace
	if n.hasNamesakes && x.goesToNamesake(n, x.scope.uri(prefix)) {
		prefix = ""
	}
	switch {
	case !ok:
		prefix = x.scope.unused(n.Prefix)
	case prefix != "" || n.depth == 0 || n.Attribute || !x.defaultIsForeign(n):
		return prefix, ""
	case !x.plan.Unqualified && !x.goesToNamesake(n, x.rootNamespace):
		namespace = x.rootNamespace
	}
	x.scope = append(x.scope, binding{prefix, namespace})
	return prefix, x.style.declaration(prefix, namespace)
}

// defaultIsForeign reports whether n, written here without a prefix, would not be read as n.
func (x *xmlWriter) defaultIsForeign(n *node) bool {
	return n.hasNamesakes && x.goesToNamesake(n, x.scope.uri("")) ||
		x.plan.NamespaceAware && !n.Accepts(metadata.Name{Namespace: x.scope.uri("")}, x.rootNamespace)
}

// goesToNamesake reports whether n is an element without a prefix, and would be read as a namesake if it were written in a namespace.
func (x *xmlWriter) goesToNamesake(n *node, namespace string) bool {
	return n.hasNamesakes && n.Namespace == "" && !n.Attribute && !n.isOrIsVariantOf(n.Parent.Closest(metadata.Name{Local: n.Local, Namespace: namespace}))
}

// declaration returns a namespace declaration, with a blank before it.
func (s *Style) declaration(prefix, uri string) string {
	name := " xmlns"
	if prefix != "" {
		name += ":" + prefix
	}
	escaped, _ := s.appendEscaped(nil, uri, '"') // a mapping holds no illegal characters
	return name + `="` + string(escaped) + `"`
}

// declarations returns those that no inner one hides.
func (s *Style) declarations(in scope) (written []string) {
	for i, b := range in {
		if !in[i+1:].declares(b.prefix) {
			written = append(written, s.declaration(b.prefix, b.uri))
		}
	}
	return written
}

// nameWith keeps the last result, since the prefix seldom changes.
func (n *node) nameWith(prefix string) string {
	if prefix == "" {
		return n.Local
	} else if prefix != n.lastPrefix {
		n.lastName = prefix + ":" + n.Local
		n.lastPrefix = n.lastName[:len(prefix)]
	}
	return n.lastName
}

func (x *xmlWriter) attributes(n *node, row *record.Row) (hasContent bool) {
	x.eachChild(&n.attributes, row, n.overrides.amongAttributes, func(c child) {
		if c.node == nil {
			x.write(c.raw)
			hasContent = hasContent || c.kind != extraDeclaration
		} else {
			hasContent = x.attribute(c.node, row) || hasContent
		}
	})
	return hasContent
}

func (x *xmlWriter) attribute(n *node, row *record.Row) (hasContent bool) {
	if n.isDefault(row.Values) && !x.hasOtherSpelling(n, row) {
		return true // its element alone says it
	}
	start, height := len(x.out), len(x.scope)
	prefix, declaration := x.prefix(n)
	x.write(declaration)
	x.write(n.overrides.or(slotLead, " "))
	x.write(n.nameWith(prefix))
	assign := n.overrides.or(slotAssign, x.style.assign())
	quote := assign[len(assign)-1]
	x.write(assign)
	hasContent = x.value(n, row, quote)
	x.out = append(x.out, quote)
	hasContent = x.keep(n, start, hasContent)
	if len(x.out) == start { // its declaration was removed with it
		x.scope = x.scope[:height]
		x.wroteNothing(n, row)
	}
	return hasContent
}

func (x *xmlWriter) content(n *node, row *record.Row) (hasContent bool) {
	m := &n.overrides
	if n.text != nil && len(n.content.nodes) == 1 && !m.any {
		return x.value(n, row, inText)
	}
	outerText := x.textEnd
	endsInTag := false
	replaced := m.any && x.replacesMixed(n, row)
	x.eachChild(&n.content, row, m.amongContent, func(c child) {
		before := len(x.out)
		switch {
		case c.node == nil && replaced:
		case c.node == nil:
			if before == x.textEnd {
				c.raw = strings.TrimLeft(c.raw, blanks)
			}
			x.write(c.raw)
			hasContent = true
		case c.node.isText:
			hasContent = x.value(n, row, inText) || hasContent
			if len(x.out) > before {
				x.textEnd = len(x.out)
			}
		case c.node.Repeats:
			x.row(c.node, c.row)
			hasContent = true
		case x.isBlank(c.node, row):
		case x.plainField(c.node, row): // has written it
			hasContent = true
		default:
			hasContent = x.element(c.node, row) || hasContent
		}
		if len(x.out) > before {
			endsInTag = c.node == nil || !c.node.isText
			if replaced && n.Mixed && endsInTag {
				x.failAt(n, row, row.Values[n.column].Text, fmt.Errorf("it replaces all text of its element, and %s would be added; set that to NULL too", c.node.Name))
			}
		}
	})
	x.textEnd = outerText // this element may still be removed
	switch {
	case endsInTag:
		x.write(m.or(slotCloseLead, x.style.indent(n.depth)))
	case n.text == nil: // else it would become part of the value
		x.write(m.or(slotCloseLead, ""))
	}
	return hasContent
}

func (x *xmlWriter) value(n *node, row *record.Row, quote byte) (hasContent bool) {
	unescape := xmlscan.UnescapeAttribute
	if quote == inText {
		unescape = xmlscan.Unescape
	}
	s := x.render(n, row, unescape)
	if s.raw {
		x.write(s.text)
		return true
	}
	var err error
	if x.out, err = x.style.appendEscaped(x.out, s.text, quote); err != nil {
		x.failAt(n, row, s.text, err)
	}
	return s.hasContent
}

// mayNeedEscape marks the bytes that are not always written as they are.
var mayNeedEscape = func() (table [256]bool) {
	for b := range table {
		table[b] = b < ' ' || b >= utf8.RuneSelf || strings.IndexByte(escapable, byte(b)) >= 0
	}
	return table
}()

// inText is the quote of a value that is not in an attribute.
const inText = 0

// appendEscaped appends a value with the style's escapes, as an element's text or between quotes.
func (s *Style) appendEscaped(dst []byte, value string, quote byte) ([]byte, error) {
	done := 0
	for i := 0; i < len(value); {
		if !mayNeedEscape[value[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(value[i:])
		if !xmlscan.IsChar(r) && (!s.Controls || !xmlscan.IsControl(r)) {
			return dst, fmt.Errorf("XML cannot hold the character %U", r)
		}
		if escaped := s.escape(r, value[:i], quote); escaped != "" {
			dst = append(append(dst, value[done:i]...), escaped...)
			done = i + size
		}
		i += size
	}
	return append(dst, value[done:]...), nil
}

// escape returns the escaped text of a special character, or "" for the character itself.
func (s *Style) escape(r rune, before string, quote byte) string {
	switch {
	case r >= utf8.RuneSelf && s.charset.Has(r) && (s.Controls || !s.charset.IsAdded(r)), r == '\t' && quote == inText:
		return ""
	case r == '\n' && quote == inText:
		return s.newline
	case r >= utf8.RuneSelf, r < ' ':
		return "&#" + strconv.Itoa(int(r)) + ";"
	}
	escaped := s.escapes[strings.IndexByte(escapable, byte(r))]
	switch {
	case len(escaped) > 1:
		return escaped
	case r == '>' && strings.HasSuffix(before, "]]"):
		return "&gt;"
	case r == '"' && quote == '"':
		return "&quot;"
	case r == '\'' && quote == '\'':
		return "&apos;"
	}
	return ""
}
