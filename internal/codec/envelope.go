package codec

import (
	"encoding/binary"
	"errors"
	"io"
	"math"

	"example.com/idocdb/metadata"
)

// An envelope is the text of a message outside its documents: for each part,
// the position of the document that it precedes, and the text.

// layout is what the first reading of a message learns about it.
type layout struct {
	isKnown       bool // this is a second reading, which needs only the documents
	style         Style
	envelope      []byte
	unmappedPaths []string          // see record.Message
	formConfirmed bool              // a document has begun, so the form is the right one
	oversized     *metadata.Mapping // see Message
	unmatched     *Root             // see Message.Root
	isNewType     bool
}

// outside adds text that precedes the document at a position.
func (l *layout) outside(position int, text string) {
	if text != "" && !l.isKnown {
		l.envelope = appendString(binary.AppendUvarint(l.envelope, uint64(position)), text)
	}
}

// envelopeAround returns the envelope that has one text before all documents, and one after them.
func envelopeAround(head, tail string) []byte {
	var l layout
	l.outside(0, head)
	l.outside(math.MaxInt32, tail)
	return l.envelope
}

// Writer writes one message: its envelope, around any of its documents.
type Writer struct {
	out      io.WriteCloser
	envelope fieldReader
	newline  string // that ends a record, in the forms that have lines
	unended  bool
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
	if err := w.envelopeUpTo(uint64(position)); err != nil {
		return err
	}
	if len(text) > 0 {
		if err := w.EndLine(); err != nil {
			return err
		}
		w.unended = lineEnd(asString(text)) == ""
	}
	_, err := w.out.Write(text)
	return err
}

// EndLine gives the last record a line end if it lacks one, so that another record or message can follow.
func (w *Writer) EndLine() (err error) {
	if w.unended && w.newline != "" {
		_, err = io.WriteString(w.out, w.newline)
	}
	return err
}

// Close writes the rest of the envelope. It leaves the underlying writer open.
func (w *Writer) Close() error {
	if err := w.envelopeUpTo(math.MaxUint64); err != nil {
		return err
	}
	return w.out.Close()
}

func (w *Writer) envelopeUpTo(position uint64) error {
	for w.envelope.rest != "" {
		next := w.envelope
		if next.number() > position {
			break
		}
		text := next.string()
		if next.failed {
			return errors.New("the message's envelope is damaged")
		}
		w.envelope = next
		if _, err := io.WriteString(w.out, text); err != nil {
			return err
		}
	}
	return nil
}
