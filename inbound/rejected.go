package inbound

import (
	"cmp"
	"context"
	"io"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// WriteRejected writes the input of a reject: a message as it was received, or
// a document in its envelope, so that it can be fixed and loaded as a file.
func WriteRejected(ctx context.Context, s *store.Store, id int64, w io.Writer) error {
	found, err := pg.Of(s).RejectedInputs(ctx, pg.RejectFilter{IDs: []int64{id}})
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return &record.NotFoundError{What: "reject", ID: id}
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
