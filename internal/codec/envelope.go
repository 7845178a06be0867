package codec

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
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
