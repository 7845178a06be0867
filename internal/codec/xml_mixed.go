package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// wholeness says how the column of an element with child elements was read.
type wholeness int

const (
	notWhole  wholeness = iota // it takes the element's own text, if that is one run
	wholeKept                  // it has all the text, and the content is markup
	wholeCut                   // a text step has changed that text, and the result replaces the content
)

// readWhole reads all the text in element i into n's column, if that is what the column holds. TextAt is from soleText.
func (x *xmlReader) readWhole(n *node, i int32, r *openRow, textAt int32) wholeness {
	e := &x.tree.Elements[i]
	if n.column < 0 || e.Next == i+1 {
		return notWhole
	}
	hasOwnText, isTyped := x.textOf(i) != "", n.Column.Type != formatter.Text
	isWhole := n.HoldsAllText(hasOwnText) || isTyped && hasOwnText && (textAt < 0 || x.hasUnmappedText(n, i))
	stored, isKept := r.kept(n)
	if isKept { // it stays as it was read, and older releases read no column whole
		isWhole = x.wasWhole(n, r)
	}
	if !isWhole {
		return notWhole
	}
	parts := x.appendTexts(nil, i)
	text := strings.Join(parts, "")
	if n.Mixed {
		x.noteKey(n, text)
	} else if textAt >= 0 { // stored documents have this key
		x.noteKey(n, x.textOf(i))
	}
	var read reading
	if isTyped && len(slices.DeleteFunc(parts, xmlscan.IsBlank)) > 1 {
		text = x.tree.Text[e.Open:e.Close]
		n.inbound = formatter.Of(text)
		read = x.invalid(n, text, int(e.Start), "child elements split its text, so it is not one value; fix the value, or make the field text")
		n.inbound = formatter.Value{}
	} else {
		read = x.readValue(n, r, text, int(e.Start))
	}
	if isKept {
		r.values[n.column] = stored
	}
	whole := wholeKept
	if read.text == text {
		r.residue.add(slotMixed, n, valueChecksum(n, r.values))
	} else {
		whole, x.children = wholeCut, append(x.children, child{node: n.text})
	}
	if !read.regular {
		x.scratch, _ = x.style.appendEscaped(x.scratch[:0], read.text, inText) // as in value
		r.residue.add(read.slot, n, string(x.scratch))
	}
	return whole
}

// appendTexts appends the parts that tags cut the text in element i into, in reading order.
func (x *xmlReader) appendTexts(parts []string, i int32) []string {
	elements := x.tree.Elements
	from := elements[i].Open
	for j := i + 1; j < elements[i].Next; j = elements[j].Next {
		parts = x.appendTexts(append(parts, xmlscan.Unescape(x.tree.Text[from:elements[j].Start])), j)
		from = elements[j].End
	}
	return append(parts, xmlscan.Unescape(x.tree.Text[from:elements[i].Close]))
}

// hasUnmappedText reports whether element i has a child with text that the mapping lacks.
func (x *xmlReader) hasUnmappedText(n *node, i int32) bool {
	for j := i + 1; j < x.tree.Elements[i].Next; j = x.tree.Elements[j].Next {
		if !xmlscan.IsBlank(strings.Join(x.appendTexts(nil, j), "")) && n.Match(x.nameOf(&x.tree.Elements[j]), x.rootNamespace) == nil {
			return true
		}
	}
	return false
}

// wasWhole reports whether the stored row that is being converted has a slotMixed for n.
func (x *xmlReader) wasWhole(n *node, r *openRow) bool {
	overridden, _ := readResidue(nil, &x.plan.before.tables[r.old.Table], r.old.Residue) // it has just been written
	defer clearOverrides(overridden)
	return n.before.overrides.is(slotMixed)
}

// A new value replaces the mixed content of its field, and an element with
// content is not xsi:nil. Where input has those together, slotLoaded notes the value that they belong to.

// valueChecksum identifies the value of n's column in a residue.
func valueChecksum(n *node, values []formatter.Value) string {
	if n.column < 0 || !values[n.column].Valid {
		return ""
	}
	sum := record.Checksum(asBytes(values[n.column].Text))
	return string(sum[:])
}

// isAsLoaded reports whether n has a slotLoaded, and still has that value.
func (n *node) isAsLoaded(row *record.Row) bool {
	return n.overrides.is(slotLoaded) && n.overrides.texts[slotLoaded] == valueChecksum(n, row.Values)
}

// isText reports whether an extra is a run of text.
func (c *child) isText() bool { return c.kind == extraContent && elementName(c.raw) == "" }

// isMixed reports whether an element's unmapped children are part of its text, and not fields that the mapping lacks.
func isMixed(n *node, children []child, hasText bool) bool {
	return n.column >= 0 && (hasText || len(n.content.nodes) == 1) &&
		slices.ContainsFunc(children, func(c child) bool { return c.kind == extraContent })
}

// replacesMixed reports whether n's value has changed, so that its unmapped content is no longer written.
func (n *node) replacesMixed(row *record.Row) bool {
	if n.overrides.is(slotMixed) {
		return n.overrides.texts[slotMixed] != valueChecksum(n, row.Values)
	}
	if n.overrides.is(slotLoaded) {
		return !n.isAsLoaded(row)
	}
	// Several runs of text need no slotLoaded, since they are loaded as NULL.
	return n.column >= 0 && row.Values[n.column].Valid && slices.ContainsFunc(n.overrides.amongContent, func(in insertion) bool { return in.isText() })
}

func (e *encoder) replacesMixed(n *node, row *record.Row) bool {
	return e.isPlain && n.overrides.is(slotMixed) || n.replacesMixed(row)
}

// hasUnmappedNil reports whether n was just read as a nil text, and only the residue can say when a value replaces that.
func (n *node) hasUnmappedNil() bool {
	return !n.inbound.Valid && n.Column.Type == formatter.Text && !slices.ContainsFunc(n.Children, (*metadata.Element).IsNil)
}

// isNilAttribute reports whether an attribute is xsi:nil, and true.
func (s scope) isNilAttribute(name, rawValue string) bool {
	prefix, isNil := strings.CutSuffix(name, ":nil")
	return isNil && s.uri(prefix) == xmlscan.XSINamespace && xmlscan.IsTrue(xmlscan.UnescapeAttribute(rawValue))
}

// findNil returns the offsets of xsi:nil among the attributes that were written between two others. They are equal if it is not there.
func (x *xmlWriter) findNil(from, to int) (start, end int) {
	attributes := asString(x.out[from:to])
	if !strings.Contains(attributes, ":nil") {
		return to, to
	}
	tag, err := xmlscan.NewString("<a" + attributes + "/>").Next()
	if err != nil {
		return to, to // a damaged residue
	}
	for i := range tag.Attributes {
		a := &tag.Attributes[i]
		length := len(rawAttribute(a))
		if x.scope.isNilAttribute(a.Name, a.Value) {
			return from, from + length
		}
		from += length
	}
	return to, to
}
