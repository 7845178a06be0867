// Package outbound writes stored documents out again, from their tables alone.
package outbound

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Options says how to write. The zero value is fine.
type Options struct {
	// Format, if set, converts the IDocs that came in the other form.
	Format Format
	// Progress, if set, is called with the number of documents since the last call.
	Progress func(documents int)
}

// Format is a form of IDocs.
type Format string

// The formats. Flat has one record on each line.
const (
	XML  Format = "xml"
	Flat Format = "flat"
)

// ParseFormat returns the format with a name. The empty name converts nothing.
func ParseFormat(name string) (Format, error) {
	if f := Format(name); f == "" || f == XML || f == Flat {
		return f, nil
	}
	return "", errors.New("the format must be xml or flat")
}

// maxListed bounds each list in a report. What is left out is still counted.
const maxListed = 1000

// Report counts what was written.
type Report struct {
	Documents int       `json:"documents"`
	Messages  int       `json:"messages"`
	Failures  []Failure `json:"failures"`
	// Partial lists the first messages that were written with fewer documents than they had, and PartialCount counts them all.
	Partial      []Partial `json:"partial,omitempty"`
	PartialCount int       `json:"partial_count,omitempty"`
}

// Partial is a message that was written without some of its documents: duplicates, rejects, or those that were deleted, replaced or not selected.
type Partial struct {
	File      string `json:"file"`
	Documents int    `json:"documents"`
	Had       int    `json:"had"`
}

// Export writes each message that holds selected documents: its envelope
// around those documents. One that cannot be written is left out, and reported.
func Export(ctx context.Context, s *store.Store, sel store.Selection, to record.Destination, options Options) (Report, error) {
	e := exporter{Report: Report{Failures: []Failure{}}, out: pipeline.Messages{To: to}}
	defer e.out.Discard()
	err := pg.Of(s).Snapshot(ctx, pg.Query{Selection: sel, Packed: true}, func(snapshot *pg.Snapshot) error {
		return regenerate(ctx, snapshot, options, e.write)
	})
	if err == nil {
		e.endMessage()
		err = e.out.Close()
	}
	return e.Report, err
}

type exporter struct {
	Report
	out     pipeline.Messages
	last    *written
	current Partial
}

func (e *exporter) write(w *written) error {
	if w.err != nil {
		e.Failures = append(e.Failures, Failure{w.ID, w.err.Error()})
		return nil
	}
	switch {
	case w.Message == nil || e.last == nil || w.Message != e.last.Message:
		e.endMessage()
		if w.Message != nil {
			e.current = Partial{File: FileName(w.message), Had: w.Message.Documents}
		}
	case w.message == e.last.message: // it is not converted
	case bytes.Equal(w.message.Envelope, e.last.message.Envelope):
		w.message = e.last.message
	default: // XML has a packet for each IDoc type
		w.message.Name = fmt.Sprintf("%s-%d.xml", strings.TrimSuffix(w.message.Name, ".xml"), w.ID)
	}
	e.current.Documents++
	e.last = w
	w.message.Encoding = w.style.Charset().String()
	if err := e.out.Write(w.message, w.style, w.Position, w.text); err != nil {
		return err
	}
	e.Documents, e.Messages = e.Documents+1, e.out.Count
	return nil
}

func (e *exporter) endMessage() {
	if e.current.Documents < e.current.Had {
		if e.PartialCount++; len(e.Partial) < maxListed {
			e.Partial = append(e.Partial, e.current)
		}
	}
	e.current = Partial{}
}

// Originals writes, as they were received, the messages that hold selected
// documents. They are whole, so they may hold other documents too. A selection
// of all gives every original that is kept, also of messages that held only duplicates or rejects.
func Originals(ctx context.Context, s *store.Store, sel store.Selection, to record.Destination, options Options) (Report, error) {
	report := Report{Failures: []Failure{}}
	query := pg.Query{Selection: sel, WithMissing: true, WithoutRows: true}
	err := pg.Of(s).Snapshot(ctx, query, func(snapshot *pg.Snapshot) error {
		var last *record.Message
		var isKept bool
		write := func(m *record.Message) error {
			err := writeOriginal(ctx, snapshot, m, to)
			if last, isKept = m, err == nil; isKept {
				report.Messages++
			} else if errors.Is(err, record.ErrNoOriginal) {
				return nil
			}
			return err
		}
		err := visitAll(snapshot.Documents(ctx), options.Progress, func(d *pg.Document) (err error) {
			if d.Message != last || last == nil {
				if err = write(d.Message); err == nil && !isKept {
					report.Failures = append(report.Failures, Failure{d.ID, record.ErrNoOriginal.Error()})
				}
			}
			if isKept {
				report.Documents++
			}
			return err
		})
		if err != nil || query.IsNarrowed() {
			return err
		}
		return visitAll(snapshot.MessagesWithoutDocuments(ctx), nil, write)
	})
	return report, err
}

func writeOriginal(ctx context.Context, snapshot *pg.Snapshot, m *record.Message, to record.Destination) error {
	if m == nil {
		return record.ErrNoOriginal
	}
	output, err := to(m)
	if err != nil {
		return err
	}
	defer output.Discard()
	if err := snapshot.Original(ctx, m, output); err != nil {
		return err
	}
	return output.Commit()
}

// ResidueNotes counts, for each field, the selected documents in which it is unmapped, invalid or irregular.
func ResidueNotes(ctx context.Context, s *store.Store, sel store.Selection) ([]record.NoteCount, error) {
	var coder codec.Coder
	var counts codec.NoteCounter
	err := visitAll(pg.Of(s).Read(ctx, pg.Query{Selection: sel, WithResidue: true}), nil, func(d *pg.Document) error {
		counts.Add(d.Mapping.Name, coder.ResidueNotes(&d.Document))
		return nil
	})
	return counts.Sorted(), err
}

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
