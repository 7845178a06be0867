package outbound

import (
	"context"
	"errors"
	"iter"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/record"
)

// originalReader finds documents in their originals, in the order of export, reading each message once.
type originalReader struct {
	snapshot *pg.Snapshot
	coder    codec.Coder
	message  *record.Message
	spool    pipeline.Spool
	next     func() (codec.RawDocument, error, bool) // nil if the message has no usable original
	stop     func()
	err      error // the first; nothing is found after it
}

// find returns the document's original text.
func (r *originalReader) find(ctx context.Context, w *written) (raw codec.RawDocument, found bool) {
	if r.err == nil && w.Message != r.message {
		r.err = r.open(ctx, w.Message)
	}
	for more := r.next != nil; more && r.err == nil && !found; {
		raw, r.err, more = r.next()
		found = more && r.err == nil && raw.Position == w.Position
	}
	return raw, found
}

func (r *originalReader) open(ctx context.Context, m *record.Message) error {
	r.close()
	r.message, r.spool = m, pipeline.Spool{}
	if m == nil {
		return nil
	}
	if err := r.snapshot.Original(ctx, m, &r.spool); errors.Is(err, record.ErrNoOriginal) {
		return nil
	} else if err != nil {
		return err
	}
	style, err := r.coder.Style(m.Style)
	if err != nil {
		return err
	}
	input := r.spool.Input(&record.Message{Name: m.Name, Encoding: style.Charset().String()})
	message, err := codec.NewSet(r.snapshot.Catalog.Mappings).ForLog(m.Log).Open(input)
	if err == nil && message.Fingerprint == m.Fingerprint { // otherwise the current mappings split it differently
		r.next, r.stop = iter.Pull2(message.RawDocuments())
	}
	return err
}

func (r *originalReader) close() {
	if r.stop != nil {
		r.stop()
	}
	r.spool.Close()
	r.next, r.stop = nil, nil
}
