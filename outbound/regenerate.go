package outbound

import (
	"bytes"
	"context"
	"fmt"
	"iter"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// written is a document that was regenerated from its rows.
type written struct {
	*pg.Document
	message *record.Message // the document's, or a new one
	style   *codec.Style
	text    []byte
	err     error // why there is no text
}

// isAuthored reports whether the document was made in SQL. The message of a copy was never received, so it has no digest.
func (w *written) isAuthored() bool { return w.Message == nil || w.Message.Digest == record.Digest{} }

// Failure is a document or message that could not be written.
type Failure struct {
	ID    int64  `json:"id"` // of the document
	Cause string `json:"cause"`
}

func (f Failure) Error() string { return fmt.Sprintf("document %d: %s", f.ID, f.Cause) }

// With two writers, the one connection that reads seldom waits for a free one.
const writers = 2

// regenerate visits the documents of a Packed snapshot in order, writing them while the next are read.
func regenerate(ctx context.Context, snapshot *pg.Snapshot, options Options, visit func(*written) error) error {
	return visitAll(pipeline.Map(ctx, writers, snapshot.Documents, options.writeBatch), options.Progress, visit)
}

// visitAll visits the items of each batch, and then calls progress, if that is set.
func visitAll[T any](batches iter.Seq2[[]T, error], progress func(int), visit func(T) error) error {
	return series.Each(batches, func(batch []T) error {
		err := slice.Each(batch, visit)
		if err == nil && progress != nil {
			progress(len(batch))
		}
		return err
	})
}

// writer is the memory that one worker uses for each document.
type writer struct {
	coder codec.Coder
	rows  pg.Unpacker
	text  []byte
}

func (o Options) writeBatch(_ context.Context, w *writer, documents []*pg.Document) ([]*written, error) {
	return slice.Map(documents, func(d *pg.Document) *written {
		w.rows.Unpack(d)
		out := prepare(&w.coder, d, o.Format)
		if out.err == nil {
			if out.isAuthored() {
				out.style = out.style.WithRequiredWrappers()
			}
			w.text, out.err = w.coder.Encode(w.text[:0], out.style, &d.Document)
			out.text = bytes.Clone(w.text)
		}
		d.Rows = nil // the next document takes their memory
		return out
	}), nil
}

// prepare finds the message and the style in which a document is written. A format, if there is one, converts its rows.
func prepare(coder *codec.Coder, d *pg.Document, format Format) *written {
	w := &written{Document: d}
	if w.message, w.style, w.err = coder.MessageFor(d.Message, &d.Document); w.err == nil && format != "" {
		w.message, w.style, w.err = coder.Translate(w.message, w.style, &d.Document, codec.Form(format))
	}
	return w
}
