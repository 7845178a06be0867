package workbench

import (
	"bytes"
	"context"
	"errors"
	"io"

	"example.com/idocdb/finding"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const (
	maxExcerpted        = 8 << 20 // how far into a malformed message its line is looked for
	maxShownDifferences = 30
)

type shownReject struct {
	store.Reject
	Excerpt  []excerptLine
	Conflict *conflict // in place of the excerpt
}

// A conflict is how a reject differs from the stored document that has its key.
type conflict struct {
	Differences []finding.Finding
	More        int
	IsEdited    bool // the stored document, in SQL
}

// showReject leaves out the text of a reject that has just been removed.
func (s *site) showReject(ctx context.Context, reject store.Reject) (shownReject, error) {
	shown := shownReject{Reject: reject}
	found, err := pg.Of(s.store).RejectedInputs(ctx, pg.RejectFilter{IDs: []int64{reject.ID}})
	if err != nil || len(found) == 0 {
		return shown, err
	}
	input := found[0]
	if reject.Reason == record.Conflict && reject.Stored != 0 {
		if shown.Conflict, err = s.compareWithStored(ctx, input, reject.Stored); err != nil || shown.Conflict != nil {
			return shown, err
		}
	}
	text := input.Input
	if input.IsWhole() {
		text, err = s.startOfMessage(ctx, input)
	}
	shown.Excerpt = excerptOf(text, max(input.Line, 1), &reject.Problem)
	return shown, err
}

// compareWithStored returns nil if the stored document is gone, or one of the two cannot be read.
func (s *site) compareWithStored(ctx context.Context, reject *pg.RejectedInput, id int64) (*conflict, error) {
	db := pg.Of(s.store)
	if err := db.ReserveDocuments(ctx, pg.Selection{IDs: []int64{id}}); err != nil {
		return nil, err
	}
	d, err := db.Document(ctx, id)
	if _, isGone := errors.AsType[*record.NotFoundError](err); isGone {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var coder codec.Coder
	stored, errStored := exported(&coder, d)
	style, errStyle := coder.Style(reject.Message.Style)
	if errStored != nil || errStyle != nil {
		return nil, nil //nolint:nilerr // the page shows the reject's line instead
	}
	edits, err := diff.Edits(&coder, stored, diff.Version{Style: style, RawDocument: codec.RawDocument{Text: reject.Input, Mapping: d.Mapping}})
	if err != nil {
		return nil, nil //nolint:nilerr // as above
	}
	shown := min(len(edits), maxShownDifferences)
	return &conflict{edits[:shown], len(edits) - shown, record.Checksum([]byte(stored.Text)) != d.Digest}, nil
}

// startOfMessage returns the start of a message that was rejected whole, in UTF-8.
func (s *site) startOfMessage(ctx context.Context, reject *pg.RejectedInput) (string, error) {
	var head headWriter
	if err := inbound.WriteRejected(ctx, s.store, reject.ID, &head); err != nil && !errors.Is(err, io.ErrShortWrite) {
		return "", err
	}
	text := head.kept.String()
	if encoding, err := charset.Of(text, reject.Message.Encoding); err == nil {
		text = encoding.Preview(text)
	}
	return text, nil
}

// headWriter keeps the start of a stream, and then stops it.
type headWriter struct{ kept bytes.Buffer }

func (w *headWriter) Write(p []byte) (int, error) {
	if w.kept.Len() > maxExcerpted {
		return 0, io.ErrShortWrite
	}
	return w.kept.Write(p)
}
