package inbound

import (
	"context"
	"io"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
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
	if err := message.Document(r.Position, []byte(r.Input)); err != nil {
		return err
	}
	return message.Close()
}
