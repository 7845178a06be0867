package codec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// An envelope is the text of a message outside its documents: for each part,
// the position of the document that it precedes, and the text.

// appendOutside adds text that precedes the document at a position.
func appendOutside(envelope []byte, position int, text string) []byte {
	if text == "" {
		return envelope
	}
	return appendString(binary.AppendUvarint(envelope, uint64(position)), text)
}

// envelopeAround returns the envelope that has one text before all documents, and one after them.
func envelopeAround(head, tail string) []byte {
	return appendOutside(appendOutside(nil, 0, head), math.MaxInt32, tail)
}

// Writer writes one message: its envelope, around any of its documents. It writes nothing after its first error.
type Writer struct {
	out      io.WriteCloser
	envelope fieldReader
	newline  string // that ends a record, in the forms that have lines
	unended  bool
	err      error
}

// NewWriter returns a Writer that encodes a message into w.
func NewWriter(w io.Writer, style *Style, envelope []byte) *Writer {
	newline := style.Newline
	if style.Form == Text && newline == "" {
		newline = "\n"
	}
	return &Writer{out: style.charset.NewWriter(w), envelope: fieldReader{rest: string(envelope)}, newline: newline}
}

// Document writes the result of [Coder.Encode]. Positions must increase.
func (w *Writer) Document(position int, text []byte) error {
	w.envelopeUpTo(uint64(position))
	if len(text) > 0 {
		w.EndLine()
		w.unended = lineEnd(asString(text)) == ""
	}
	w.write(text)
	return w.err
}

// EndLine gives the last record a line end if it lacks one, so that another record or message can follow.
func (w *Writer) EndLine() {
	if w.unended && w.newline != "" {
		w.write(asBytes(w.newline))
	}
}

// Close writes the rest of the envelope. It leaves the underlying writer open.
func (w *Writer) Close() error {
	w.envelopeUpTo(math.MaxUint64)
	return cmp.Or(w.err, w.out.Close())
}

func (w *Writer) envelopeUpTo(position uint64) {
	for next := w.envelope; next.rest != "" && next.number() <= position; w.envelope = next {
		if w.write(asBytes(next.string())); next.failed {
			w.err = errors.New("the message's envelope is damaged")
		}
	}
}

func (w *Writer) write(text []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(text)
	}
}

// envelopeTree is the envelope of an XML message, read like a document. An empty element marks each run of documents.
// It has no elements if it is not XML, or if its one document is the root.
type envelopeTree struct {
	xmlReader
	runs      []int   // the position of each run's first document
	marks     []int32 // the offset of the element of each run
	documents int     // how many there are at least
}

// mark is short, so that the text of the largest envelope can still be parsed. It is known by its offset, so a sender may use its name too.
const mark = "<d/>"

func parseEnvelope(envelope []byte) (*envelopeTree, error) {
	x := &envelopeTree{}
	var text strings.Builder
	for r := (fieldReader{rest: asString(envelope)}); r.rest != "" && !r.failed; {
		if text.Len() > 0 {
			x.runs, x.marks = append(x.runs, x.documents), append(x.marks, int32(text.Len()))
			text.WriteString(mark)
		}
		x.documents = int(r.number())
		text.WriteString(r.string())
	}
	if len(x.marks) == 0 {
		return x, nil
	}
	if err := x.tree.Parse(text.String()); err != nil {
		return &envelopeTree{}, err
	}
	return x, nil
}

func (x *envelopeTree) isMark(i int32) bool {
	_, found := slices.BinarySearch(x.marks, x.tree.Elements[i].Start)
	return found
}

// runsBefore counts the runs that start before an offset.
func (x *envelopeTree) runsBefore(offset int32) int {
	n, _ := slices.BinarySearch(x.marks, offset)
	return n
}

// runOf returns the run of the document at a position, or -1.
func runOf(runs []int, position int) int { return sort.SearchInts(runs, position+1) - 1 }

// childrenOf yields the children of element i, with its declarations in scope.
func (x *envelopeTree) childrenOf(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		height := len(x.scope)
		x.scope.declareAmong(x.tree.AttributesOf(&x.tree.Elements[i]))
		for j := i + 1; j < x.tree.Elements[i].Next && yield(j); j = x.tree.Elements[j].Next {
		}
		x.scope = x.scope[:height]
	}
}

// EnclosingTree returns the elements around the document at a position, the outermost first, with all of the
// envelope that is in them. Transport wrappers are left out. It is empty unless the message is XML.
func EnclosingTree(m *Message, position int) (chain []*tree.Node, _ error) {
	x, err := parseEnvelope(m.Envelope)
	run := runOf(x.runs, position)
	if m.Style.Form != XML || run < 0 {
		return nil, err
	}
	var dropMarks func(n *tree.Node, i int32)
	dropMarks = func(n *tree.Node, i int32) {
		if e, own := &x.tree.Elements[i], x.marks[run]; e.Start < own && own < e.End {
			chain = append(chain, n)
		}
		elements := slices.DeleteFunc(slices.Clone(n.Children), (*tree.Node).IsAttribute)
		n.Children = n.Children[:len(n.Children)-len(elements)]
		for k, j := range slices.Collect(x.childrenOf(i)) {
			if !x.isMark(j) {
				dropMarks(elements[k], j)
				n.Children = append(n.Children, elements[k])
			}
		}
	}
	dropMarks(x.nodes(nil, 1), 0)
	for len(chain) > 0 && roleOf(chain[0].Name, chain[0].Namespace, wrapper, header) == wrapper {
		chain = chain[1:]
	}
	return chain, nil
}

// A message's context is the information about its documents that lies outside them: the
// account in a bank file's header. Flat files, logs and bare documents have none.

// ReadEnvelope returns the context of an XML message: a digest of its envelope's content without markup and transport
// wrappers, or zero if nothing is left. It also returns how many documents the envelope has at least.
func ReadEnvelope(envelope []byte) (context record.Digest, documents int, _ error) {
	x, err := parseEnvelope(envelope)
	if content := x.content(header); len(content) > 0 {
		context = record.Sum(content)
	}
	return context, x.documents, err
}

// role is what an element of an envelope means for the context.
type role int

const (
	counted role = iota
	wrapper      // only its children count
	header       // nothing in it counts
)

func roleOf(local, namespace string, parent, ofHeaders role) role {
	inSOAP := xmlscan.IsSOAP(namespace)
	switch {
	case parent == header:
		return header
	case parent == wrapper && (inSOAP && local == "Header" || local == "StandardBusinessDocumentHeader"):
		return ofHeaders
	case inSOAP && (local == "Envelope" || local == "Body"), local == "StandardBusinessDocument":
		return wrapper
	}
	return counted
}

// content gives the headers of SOAP and of a Standard Business Document the role ofHeaders.
func (x *envelopeTree) content(ofHeaders role) (content []byte) {
	var add func(i int32, parent role)
	add = func(i int32, parent role) {
		e := &x.tree.Elements[i]
		if x.isMark(i) { // the place of documents is content, as under which account they are, but their number is not
			if empty := []byte{contentOpen, contentClose}; parent == counted && !bytes.HasSuffix(content, empty) {
				content = append(content, empty...)
			}
			return
		}
		name := x.nameOf(e)
		own := roleOf(name.Local, name.Namespace, parent, ofHeaders)
		if own == counted {
			content = appendAttributes(append(append(content, contentOpen), name.Local...), x.tree.AttributesOf(e))
		}
		// White space next to a document is not in the envelope, so white space next to any tag is ignored.
		addText := func(from, to int32) {
			if text := strings.Trim(x.run(from, to), blanks); text != "" && own == counted {
				content = appendText(content, text)
			}
		}
		from := e.Open
		for j := range x.childrenOf(i) {
			addText(from, x.tree.Elements[j].Start)
			add(j, own)
			from = x.tree.Elements[j].End
		}
		if addText(from, e.Close); own == counted {
			content = append(content, contentClose)
		}
	}
	if len(x.tree.Elements) > 0 {
		add(0, wrapper)
	}
	return content
}
