package inbound

import (
	"context"
	"fmt"
	"io"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/store"
)

// WriteRejected writes the input of a reject: a message as it was received, or
// a document in its envelope, so that it can be mended and loaded as a file.
func WriteRejected(ctx context.Context, s *store.Store, id int64, w io.Writer) error {
	found, err := s.RejectedInputs(ctx, store.RejectFilter{IDs: []int64{id}})
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return &store.NotFoundError{Message: fmt.Sprintf("there is no reject %d", id)}
	}
	return writeRejected(ctx, s, found[0], w)
}

func writeRejected(ctx context.Context, s *store.Store, r *store.RejectedInput, w io.Writer) error {
	if r.IsWhole() {
		return s.Original(ctx, r.Message, w)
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
