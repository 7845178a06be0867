package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/xmlscan"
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
