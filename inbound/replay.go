package inbound

import (
	"cmp"
	"context"
	"io"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Replay tries the selected rejects again, each once, with the current mappings. A document that is accepted returns to
// its position in its message, and its reject is deleted. The encoding, if set, is for messages that were rejected whole.
//
// A reject that arrived before the stored version, that was replaced, or that lacks a part of its key replaces nothing, unless the filter has its id.
// One with [record.HintNotation] needs its id too, or a learner.
// An id that does not belong to a reject gives a [*record.NotFoundError].
func Replay(ctx context.Context, s *store.Store, filter store.RejectFilter, encoding string, options Options) (Report, error) {
	if err := pg.Of(s).CheckRejects(ctx, filter.IDs); err != nil {
		return Report{}, err
	}
	l, err := newLoader(ctx, s, options)
	if err != nil {
		return Report{}, err
	}
	defer l.close()
	l.byID = filter.IDs != nil
	return l.load(ctx, nil, options.Learner, func(ctx context.Context, r *run) error {
		return r.db.EachPageOfRejects(ctx, filter, func(page []*pg.RejectedInput) (err error) {
			for n := 0; err == nil && len(page) > 0; page = page[n:] {
				if page[0].IsWhole() {
					n, err = r.replayMessages(ctx, page, encoding)
				} else {
					n, err = r.replayDocuments(ctx, page)
				}
			}
			return err
		})
	})
}

// replayMessages submits the messages that were rejected whole, and that a page starts with. It returns their number.
func (r *run) replayMessages(ctx context.Context, page []*pg.RejectedInput, encoding string) (n int, _ error) {
	for n < len(page) && page[n].IsWhole() {
		n++
	}
	messages := func(emit func(record.Input) error) error {
		return emitRejected(ctx, r.db, page[:n], encoding, emit, &r.unpacked)
	}
	return n, r.submitInputs(ctx, series.Of(messages))
}

// replayDocuments submits the rejected documents that a page starts with, until the batch is full. It returns their number.
func (r *run) replayDocuments(ctx context.Context, page []*pg.RejectedInput) (int, error) {
	var coder codec.Coder
	j, set := &job{Batch: &pipeline.Batch{}}, r.mappings.Load().set
	for _, reject := range page {
		if reject.IsWhole() || j.Weight >= pipeline.BatchWeight {
			break
		}
		style, err := coder.Style(reject.Message.Style)
		if err != nil {
			return 0, err
		}
		doc := codec.RawDocument{Text: reject.Input, Position: reject.Position, Line: reject.Line, Type: reject.Type}
		doc.Mapping = set.Match(doc, reject.Mapping)
		j.Items = append(j.Items, pipeline.Item{Message: reject.Message, Style: style, RawDocument: doc, MappingName: reject.Mapping})
		j.occurrences, j.rejected = append(j.occurrences, reject.Occurrence), append(j.rejected, reject.Problem)
		j.Bytes += int64(len(reject.Input))
		j.Weight += set.Weigh(style, doc)
	}
	n := len(j.Items) // a worker frees them
	if err := memory.Reserve(ctx, int64(j.Weight)); err != nil {
		return 0, err
	}
	return n, r.submit(j)
}

// WriteRejected writes the input of a reject: a message as it was received, or
// a document in its envelope, so that it can be fixed and loaded as a file.
func WriteRejected(ctx context.Context, s *store.Store, id int64, w io.Writer) error {
	found, err := pg.Of(s).RejectedInputs(ctx, pg.RejectFilter{IDs: []int64{id}})
	if err != nil || len(found) == 0 {
		return cmp.Or(err, pg.NoReject(id))
	}
	return writeRejected(ctx, pg.Of(s), found[0], w)
}

func writeRejected(ctx context.Context, db *pg.DB, r *pg.RejectedInput, w io.Writer) error {
	if r.IsWhole() {
		return db.Original(ctx, r.Message, w)
	}
	style, err := new(codec.Coder).Style(r.Message.Style)
	if err != nil {
		return err
	}
	message := codec.NewWriter(w, style, r.Message.Envelope)
	return cmp.Or(message.Document(r.Position, []byte(r.Input)), message.Close())
}

// Rejected returns the selected rejects as input for tuning or testing a mapping.
func Rejected(ctx context.Context, s *store.Store, filter store.RejectFilter) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error {
		return pg.Of(s).EachPageOfRejects(ctx, filter, func(page []*pg.RejectedInput) error {
			return emitRejected(ctx, pg.Of(s), page, "", emit, new([]record.Digest))
		})
	})
}

// emitRejected emits the messages in some rejects. It adds to unpacked the fingerprint of each that turns out to be an archive, or several files.
func emitRejected(ctx context.Context, db *pg.DB, rejects []*pg.RejectedInput, encoding string, emit func(record.Input) error, unpacked *[]record.Digest) error {
	return slice.Each(rejects, func(r *pg.RejectedInput) error {
		var spool pipeline.Spool
		defer spool.Close()
		if err := writeRejected(ctx, db, r, &spool); err != nil {
			return err
		}
		input, isWhole := spool.Input(r.Message), false
		if r.IsWhole() {
			input.Line, input.Encoding = r.Line-1, cmp.Or(encoding, input.Encoding)
			input.ReceivedAt = r.Message.ReceivedAt
		}
		err := series.Each(Messages(ctx, input), func(message record.Input) error {
			isWhole = message.Name == input.Name && message.Size == input.Size
			return emit(message)
		})
		if err == nil && !isWhole {
			*unpacked = append(*unpacked, r.Message.Fingerprint)
		}
		return err
	})
}
