package codec

import (
	"slices"
	"sort"
	"strings"
	"unsafe"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// enclosingFields has the values of a mapping's ../ fields for the documents of one message. They come from
// the envelope alone, so loading, replay and apply agree, and a field may stand before or after the documents.
type enclosingFields struct {
	envelope []byte
	runs     []documentRun
}

// A documentRun is documents that follow each other with no envelope between them, and so have the same parent.
type documentRun struct {
	from      int        // the position of the first
	enclosing *enclosing // their parent
}

// An enclosing is an element of an envelope.
type enclosing struct {
	local  string
	parent *enclosing
	fields [][]occurrence // of each field whose path starts here; nil if there is none

	firstRun, endRun int // the runs that are in it
}

// An occurrence is a field's text, and the number of runs that stand before it.
type occurrence struct {
	text       string
	runsBefore int
}

// valueFor returns the value of a field for a run. One that repeats between runs heads or ends each group of documents.
func (e *enclosing) valueFor(field *metadata.Element, run int) formatter.Value {
	if e == nil || e.fields == nil || e.fields[field.ID] == nil {
		return formatter.Value{}
	}
	all := e.fields[field.ID]
	first, last := all[0], all[len(all)-1]
	next := sort.Search(len(all), func(i int) bool { return all[i].runsBefore > run })
	switch {
	case first.runsBefore == last.runsBefore:
		return formatter.Of(first.text)
	case first.runsBefore > e.firstRun && last.runsBefore == e.endRun:
		return formatter.Of(all[next].text)
	case next > 0:
		return formatter.Of(all[next-1].text)
	}
	return formatter.Value{}
}

// enclosingValue returns the text of a field for the document at a position.
func (p *plan) enclosingValue(field *metadata.Element, envelope []byte, position int) formatter.Value {
	known := &p.enclosing
	if unsafe.SliceData(known.envelope) != unsafe.SliceData(envelope) || len(known.envelope) != len(envelope) {
		*known = enclosingFields{envelope, readEnclosing(envelope, p.Enclosing)}
	}
	run := sort.Search(len(known.runs), func(i int) bool { return known.runs[i].from > position }) - 1
	if run < 0 {
		return formatter.Value{}
	}
	e := known.runs[run].enclosing
	for up := 1; up < field.Up && e != nil; up++ {
		e = e.parent
	}
	return e.valueFor(field, run)
}

// EnclosingText returns the text of one of a mapping's enclosing fields for the document at a position, or "".
func (c *Coder) EnclosingText(m *metadata.Mapping, field *metadata.Element, message *record.Message, position int) string {
	return c.plan(m).enclosingValue(field, message.Envelope, position).Text
}

// readEnclosing finds nothing in an envelope that is not XML.
func readEnclosing(envelope []byte, fields []*metadata.Element) (runs []documentRun) {
	steps := make([][]string, len(fields))
	for i, field := range fields {
		steps[i] = field.StepsDown()
	}
	// found gives a text to the elements for which it is one of the fields.
	found := func(local string, parent *enclosing, text string) {
		for i, names := range steps {
			start, name := parent, local
			for at := len(names) - 1; start != nil && names[at] == name; at-- {
				if at > 0 {
					start, name = start.parent, start.local
					continue
				}
				if start.fields == nil {
					start.fields = make([][]occurrence, len(fields))
				}
				start.fields[i] = append(start.fields[i], occurrence{strings.Clone(text), len(runs)})
				break
			}
		}
	}
	text, positions := envelopeText(envelope, func(int) string { return documentPlaceholder })
	var open *enclosing
	from := int64(-1) // where the text of the open element starts, unless it has children
	for scanner := xmlscan.NewString(text); ; {
		t, err := scanner.Next()
		switch {
		case err != nil:
			return runs
		case t.Raw == documentPlaceholder && len(runs) < len(positions):
			runs, from = append(runs, documentRun{positions[len(runs)], open}), -1
		case t.Kind == xmlscan.Start:
			open, from = &enclosing{local: strings.Clone(localName(t.Name)), parent: open, firstRun: len(runs)}, t.Offset+int64(len(t.Raw))
			for _, a := range t.Attributes {
				if !isDeclaration(a.Name) {
					found("@"+localName(a.Name), open, xmlscan.UnescapeAttribute(a.Value))
				}
			}
		case t.Kind == xmlscan.End:
			if from >= 0 {
				found(open.local, open.parent, xmlscan.Unescape(text[from:max(from, t.Offset)]))
			}
			open.endRun = len(runs)
			open, from = open.parent, -1
		}
	}
}

// envelopeText returns an envelope with a placeholder after each part, and for each the position of the document that follows it.
func envelopeText(envelope []byte, placeholder func(position int) string) (_ string, positions []int) {
	var text strings.Builder
	for r := (fieldReader{rest: asString(envelope)}); r.rest != "" && !r.failed; {
		positions = append(positions, int(r.number()))
		text.WriteString(r.string())
		text.WriteString(placeholder(positions[len(positions)-1]))
	}
	return text.String(), positions
}

// EnclosingTree returns the elements around the document at a position, the outermost first, with all of the
// envelope that is in them. Transport wrappers are left out. It is empty unless the message is XML.
func (c *Coder) EnclosingTree(m *Message, position int) ([]*tree.Node, error) {
	const marker = "idocdb.document"
	_, positions := envelopeText(m.Envelope, func(int) string { return "" })
	run := sort.SearchInts(positions, position+1) - 1
	if m.Style.Form != XML || run < 0 {
		return nil, nil
	}
	text, _ := envelopeText(m.Envelope, func(p int) string {
		if p == positions[run] {
			return "<" + marker + "/>"
		}
		return ""
	})
	start, end, err := xmlscan.NewString(text).SkipRoot()
	if err != nil {
		return nil, err
	}
	root, err := c.Tree(&Style{Form: XML}, RawDocument{Text: text[start:end], Line: 1 + lineEnds(text[:start])})
	if err != nil {
		return nil, err
	}
	var find func(n *tree.Node) []*tree.Node
	find = func(n *tree.Node) []*tree.Node {
		for i, child := range n.Children {
			if child.Name == marker {
				n.Children = slices.Delete(n.Children, i, i+1)
				return []*tree.Node{n}
			}
			if below := find(child); below != nil {
				return slices.Insert(below, 0, n)
			}
		}
		return nil
	}
	chain := find(root)
	for len(chain) > 0 && roleOf(chain[0].Name, chain[0].Namespace, wrapper, header) == wrapper {
		chain = chain[1:]
	}
	return chain, nil
}
