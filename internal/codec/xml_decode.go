package codec

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// xmlReader reads an XML document into a decoder. It mirrors xmlWriter: each
// comparison with a default here is an overrides.or there.
type xmlReader struct {
	*decoder
	tree    xmlscan.Tree
	scope   scope
	leftOut []volatileField // those that appendContent has yet to meet

	rootNamespace string
}

func (xmlForm) decode(d *decoder) {
	x := &d.xml
	if x.decoder = d; d.keyOnly {
		x.row(d.plan.root, 0, "", 0)
		return
	}
	if err := x.parse(d.arrival.Input, d.style); err != nil {
		d.reject(record.Malformed, 0, "", "", err.Error())
		return
	}
	if d.plan != nil {
		x.row(d.plan.root, 0, x.tree.Text[:x.tree.Elements[0].Start], 0)
	}
	x.leftOut = d.volatile
	d.content = x.appendContent(d.content, 0)
	if d.plan != nil && d.plan.Root.Local == idoc.Element {
		d.normalized = withFullNumber(d.content)
	}
}

func (x *xmlReader) parse(doc string, style *Style) error {
	x.scope = x.scope[:0].with(style.Scope...)
	if err := x.tree.Parse(doc); err != nil {
		return err
	}
	x.rootNamespace = x.nameOf(&x.tree.Elements[0]).Namespace
	return nil
}

// row reads element i as a row of n's table, and returns its seq.
func (x *xmlReader) row(n *node, i int32, lead string, parentSeq int32) int32 {
	r := x.open(n, parentSeq)
	x.element(n, i, lead, &r)
	x.close(n, &r, int(x.tree.Elements[i].Start))
	return r.seq
}

// element reads element i, and reports whether it has content, so that the writer will write it.
func (x *xmlReader) element(n *node, i int32, lead string, r *openRow) (hasContent bool) {
	e, text := &x.tree.Elements[i], x.tree.Text
	x.markSeen(n, r, int(e.Start))
	if lead != x.style.lead(n.depth) {
		r.residue.add(slotLead, n, lead)
	}
	height := len(x.scope)
	mixed := false
	if e.AttributeCount > 0 || len(n.attributes.nodes) > 0 || n.depth == 0 {
		hasContent, n.isNil = x.attributes(n, e, r)
	}
	name := text[e.Start+1 : e.NameEnd]
	x.notePrefix(n, r, name)

	if n.text != nil && e.Next == i+1 && len(n.content.implied) == 0 {
		hasContent = x.value(n, r, text[e.Open:e.Close], e.Plain, inText, int(e.Start)) || hasContent
	} else {
		var childrenHaveContent bool
		childrenHaveContent, mixed = x.elementContent(n, i, r)
		hasContent = hasContent || childrenHaveContent
	}
	if mixed || n.isNil && (e.Open < e.Close || n.hasUnmappedNil()) {
		r.residue.add(slotLoaded, n, valueChecksum(n, r.values))
	}
	x.scope = x.scope[:height]

	ending := pairedTags
	if e.Close == e.End {
		ending = text[e.AttributesEnd:e.End]
	} else {
		if space := text[e.AttributesEnd : e.Open-1]; space != "" {
			r.residue.add(slotOpenSpace, n, space)
		}
		if space := text[int(e.Close)+len("</")+len(name) : e.End-1]; space != "" {
			r.residue.add(slotCloseSpace, n, space)
		}
	}
	if e.Open == e.Close && ending != x.style.empty() {
		r.residue.add(slotEmpty, n, ending)
	}
	return x.notePresence(n, r, hasContent)
}

func (x *xmlReader) notePrefix(n *node, r *openRow, name string) {
	prefix := ""
	if len(name) != len(n.Local) || n.depth == 0 {
		prefix, _ = xmlscan.SplitName(name)
	}
	if usual, ok := x.scope.prefixOf(n, &x.style.xmlStyle); !ok || prefix != usual {
		r.residue.add(slotPrefix, n, prefix)
	}
}

// noteChildren is noteOrder, and marks the children that the writer would add.
func (x *xmlReader) noteChildren(n *node, r *openRow, s slot, of *siblings, base int) {
	x.noteOrder(n, r, s, base)
	for _, implied := range of.implied {
		if implied.seenIn != r.generation {
			r.residue.add(slotAbsent, implied, "")
		}
	}
}

func (x *xmlReader) attributes(n *node, e *xmlscan.Element, r *openRow) (hasContent, isNil bool) {
	attributes := x.tree.AttributesOf(e)
	x.scope.declareAmong(attributes)
	if n.depth == 0 {
		attributes = x.skipDeclarations(n, r, attributes)
	}
	base := len(x.children)
	for i := range attributes {
		a := &attributes[i]
		isNil = isNil || x.scope.isNilAttribute(a.Name, a.Value)
		if isDeclaration(a.Name) {
			x.children = append(x.children, child{kind: extraDeclaration, raw: rawAttribute(a)})
		} else if mapped := x.matchAttribute(n, a.Name, r); mapped != nil {
			if mapped.Volatile {
				x.volatile = append(x.volatile, volatileField{at: int(e.Start), attribute: a.Name})
			}
			hasContent = x.attribute(mapped, a, r, int(e.Start)) || hasContent
			x.children = append(x.children, child{node: mapped})
		} else {
			x.unmapped(int(e.Start), n, "@"+a.Name, a.Value)
			x.children = append(x.children, child{kind: extraContent, raw: rawAttribute(a)})
			hasContent = true
		}
	}
	x.noteChildren(n, r, slotAmongAttributes, &n.attributes, base)
	for _, a := range n.attributes.withSharedName { // in the mapping's order, since their own is markup
		if a.seenIn == r.generation {
			x.noteNamespace(a.Namespace, a.inbound.Text)
		} else {
			x.noteNamespace("")
		}
	}
	return r.readAbsentAttributes(n) || hasContent, isNil
}

// skipDeclarations returns the document element's attributes after those that the style gives it.
func (x *xmlReader) skipDeclarations(n *node, r *openRow, attributes []xmlscan.Attribute) []xmlscan.Attribute {
	usual := x.style.Declarations
	same := func(a xmlscan.Attribute, raw string) bool { return rawAttribute(&a) == raw }
	if len(attributes) >= len(usual) && slices.EqualFunc(attributes[:len(usual)], usual, same) {
		return attributes[len(usual):]
	}
	r.residue.add(slotDeclarations, n, "")
	return attributes
}

// matchAttribute finds the node of an attribute, or returns nil.
func (x *xmlReader) matchAttribute(n *node, name string, r *openRow) *node {
	if near := n.attributes.near(nil, name); near != nil && near.Prefix == "" { // it has no namespace, and only one can have its name
		return near
	}
	isTaken := func(a *metadata.Element) bool { return x.plan.nodes[a.ID].seenIn == r.generation }
	return x.plan.nodeOf(n.MatchAttribute(x.scope.attributeName(name), isTaken))
}

func (x *xmlReader) attribute(n *node, a *xmlscan.Attribute, r *openRow, at int) (hasContent bool) {
	x.markSeen(n, r, at)
	if a.Lead != " " {
		r.residue.add(slotLead, n, a.Lead)
	}
	x.notePrefix(n, r, a.Name)
	if a.Assign != x.style.assign() {
		r.residue.add(slotAssign, n, a.Assign)
	}
	plain := !strings.ContainsAny(a.Value, escapable+"\t\r\n")
	return x.notePresence(n, r, x.value(n, r, a.Value, plain, a.Assign[len(a.Assign)-1], at))
}

// value reads the raw text of a field. Plain text has no references and no characters that might be one.
func (x *xmlReader) value(n *node, r *openRow, raw string, plain bool, quote byte, at int) (hasContent bool) {
	text := raw
	switch {
	case plain:
		plain = x.style.newline == "\n" || !strings.Contains(raw, "\n")
	case quote == inText:
		text = xmlscan.Unescape(raw)
	default:
		text = xmlscan.UnescapeAttribute(raw)
	}
	read := x.read(n, r, text, at)
	if !plain || read.text != text {
		// Text that was read from XML can be written as XML; Coder.verifyRoundTrip catches what a cut adds.
		x.scratch, _ = x.style.appendEscaped(x.scratch[:0], read.text, quote)
		if read.text != text {
			raw = string(x.scratch)
		}
		read.regular = read.regular && raw == string(x.scratch)
	}
	if n.Attribute && n.isDefault(r.values) {
		read.slot, read.regular = slotDefault, false
	}
	if !read.regular {
		r.residue.add(read.slot, n, raw)
	}
	return read.hasContent()
}

// elementContent reads the children of element i, and what lies between them.
func (x *xmlReader) elementContent(n *node, i int32, r *openRow) (hasContent, mixed bool) {
	e, text := &x.tree.Elements[i], x.tree.Text
	textAt := x.soleText(n, i)
	base := len(x.children)
	whole := x.readWhole(n, i, r, textAt)
	if whole != notWhole {
		textAt, hasContent = -1, true
	}
	from := e.Open
	lead := ""
	var previous *node
	for j := i + 1; ; j = x.tree.Elements[j].Next {
		to := e.Close
		if j < e.Next {
			to = x.tree.Elements[j].Start
		}
		lead = text[from:to]
		switch {
		case whole == wholeCut:
			lead = ""
		case from == textAt:
			hasContent = x.value(n, r, lead, false, inText, int(from)) || hasContent
			if lead != "" {
				x.children = append(x.children, child{node: n.text})
				lead = ""
			}
		case lead != "" && !xmlscan.IsBlank(lead):
			lead, hasContent = x.between(n, lead, from, whole), true
		}
		if j == e.Next || x.isDone() {
			break
		}
		c := &x.tree.Elements[j]
		from = c.End
		previous = x.match(n, c, previous) // from here on it is c's node, and the hint for the next child
		var namesake *node
		if previous != nil && previous.Variants != nil {
			namesake, previous = previous, x.variant(previous, j, r)
		}
		if n.Extensible && previous != nil && !previous.Repeats && previous.seenIn == r.generation {
			previous = nil
		}
		if previous != nil && previous.Volatile {
			x.volatile = append(x.volatile, volatileField{at: int(c.Start)})
		}
		switch {
		case previous == nil && whole == wholeCut:
		case previous == nil:
			extra := child{kind: extraMarkup, raw: text[int(c.Start)-len(lead) : c.End], namesake: namesake}
			if whole == notWhole {
				extra.kind = extraContent
				x.unmapped(int(c.Start), n, x.tree.Name(c), "")
			}
			x.children, hasContent = append(x.children, extra), true
		case previous.Repeats:
			seq := x.row(previous, j, lead, r.seq)
			x.children = append(x.children, child{node: previous, seq: seq})
			hasContent = true
		case x.isPlainField(previous, c, lead):
			x.markSeen(previous, r, int(c.Start))
			hasContent = x.notePresence(previous, r, x.value(previous, r, text[c.Open:c.Close], c.Plain, inText, int(c.Start))) || hasContent
			x.children = append(x.children, child{node: previous})
		default:
			hasContent = x.element(previous, j, lead, r) || hasContent
			x.children = append(x.children, child{node: previous})
		}
	}
	if textAt < 0 && whole == notWhole && n.text != nil && n.null.Text != "" {
		r.residue.add(slotNull, n, "")
		hasContent = true
	}
	usual := ""
	if last := len(x.children) - 1; last >= base && (n.text == nil || x.children[last].node != n.text) {
		usual = x.style.indent(n.depth)
	}
	if lead != usual {
		r.residue.add(slotCloseLead, n, lead)
	}
	mixed = isMixed(n, x.children[base:], textAt >= 0)
	x.noteChildren(n, r, slotAmongContent, &n.content, base)
	return hasContent, mixed
}

// isPlainField reports whether a child has only text, and tags that need no residue entry.
func (x *xmlReader) isPlainField(n *node, c *xmlscan.Element, lead string) bool {
	return c.Plain && c.Open < c.Close && int(c.Open-c.Start) == len(n.startTag) && int(c.End-c.Close) == len(n.endTag) &&
		!x.style.Qualified && lead == x.style.indent(n.depth)
}

// soleText returns where the text of a field starts. It is -1 if child elements
// leave none, or cut it into several runs, of which a column could hold only one.
func (x *xmlReader) soleText(n *node, i int32) int32 {
	e := &x.tree.Elements[i]
	switch {
	case n.text == nil:
		return -1
	case e.Next == i+1:
		return e.Open
	}
	found := int32(-1)
	for from := range x.runs(i) {
		if found >= 0 {
			return -1
		}
		found = from
	}
	return found
}

// between keeps comments and stray text, and returns the white space after them.
func (x *xmlReader) between(n *node, gap string, at int32, whole wholeness) (lead string) {
	extra := child{kind: extraMarkup, raw: strings.TrimRight(gap, blanks)}
	if text := xmlscan.Unescape(gap); whole == notWhole && !xmlscan.IsBlank(text) {
		extra.kind = extraContent
		x.unmapped(int(at)+len(gap)-len(strings.TrimLeft(gap, blanks)), n, "", strings.TrimSpace(text))
	}
	x.children = append(x.children, extra)
	return gap[len(extra.raw):]
}

// match finds the node of a child element, or returns nil. Where the mapping tells names apart by namespace, that is content.
func (x *xmlReader) match(n *node, c *xmlscan.Element, previous *node) *node {
	var found *node
	if len(x.plan.Namespaces) == 0 && !n.Extensible {
		if found = n.content.near(previous, x.tree.Name(c)); found != nil && !x.plan.NamespaceAware {
			return found
		}
	}
	name := x.nameOf(c)
	if found == nil {
		found = x.plan.nodeOf(n.Closest(name))
	}
	isForeign := found != nil && !found.Accepts(name, x.rootNamespace)
	if isForeign && n.Extensible {
		found = nil
	}
	if n.Extensible || (found == nil || found.hasNamesakes) && len(n.Namesakes(name.Local, false)) > 1 {
		if found == nil {
			x.noteNamespace(name.Namespace)
		} else {
			x.noteNamespace(found.Namespace)
		}
	}
	if found == nil {
		return nil
	}
	if found.namesakesIn != x.documentGeneration {
		found.namesakes, found.namesakesIn = 0, x.documentGeneration
	}
	if found.namesakes++; isForeign {
		// Not through noteNamespace: without those, it would equal a stored document whose element is not foreign.
		x.content = fmt.Appendf(x.content, "%c%s %s %d", contentAttribute, name.Namespace, found.Path, found.namesakes)
		return nil
	}
	return found
}

// near looks for a name where most children are: at the one before, which may be nil, or soon after it.
func (s *siblings) near(previous *node, local string) *node {
	from := 0
	if previous != nil {
		from = previous.rank
	}
	for _, n := range s.nodes[from:min(from+4, len(s.nodes))] {
		if n.Local == local && !n.isText {
			return n
		}
	}
	return nil
}

// nameOf takes a child of the open element, or the root before it is open.
func (x *xmlReader) nameOf(e *xmlscan.Element) metadata.Name {
	prefix, local := xmlscan.SplitName(x.tree.Name(e))
	inner := x.scope
	inner.declareAmong(x.tree.AttributesOf(e))
	return metadata.Name{Prefix: prefix, Local: local, Namespace: inner.uri(prefix)}
}
