package pipeline

import (
	"context"
	"fmt"
	"io"
	"iter"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

// A batch ends at either limit. Larger ones are no faster, and take more memory.
const (
	batchDocuments = 500
	batchBytes     = 2 << 20
)

// Batch is consecutive documents, of any number of messages.
type Batch struct {
	Items []Item
	Parts []Part
	Bytes int64 // of input that it stands for, for showing progress

	weight int
}

// Item is a document, or a message that is rejected whole.
type Item struct {
	Message *record.Message
	Style   *codec.Style
	Piece   codec.Piece
	Problem *record.Problem // for a whole message
}

// Part is some of the bytes of a message, as received.
type Part struct {
	Message *record.Message
	Number  int
	Raw     []byte
}

// Decode reads the items, each with the mapping that claims it now.
func (b *Batch) Decode(coder *codec.Coder, set *codec.Set) []*record.Arrival {
	arrivals := make([]*record.Arrival, len(b.Items))
	for i := range b.Items {
		arrivals[i] = b.Items[i].decode(coder, set)
	}
	return arrivals
}

func (item *Item) decode(coder *codec.Coder, set *codec.Set) *record.Arrival {
	piece := item.Piece
	if item.Problem != nil {
		return &record.Arrival{Message: item.Message, Position: record.Whole, Line: piece.Line, Problem: item.Problem}
	}
	if piece.Mapping != nil {
		piece.Mapping = set.Claim(piece.Type, piece.Mapping.Name)
	} else {
		piece.Mapping = set.Claim(piece.Type, "")
	}
	return coder.Decode(item.Message, item.Style, piece)
}

// Originals says which messages go into the batches as Parts, ahead of their documents.
type Originals struct {
	PartSize int  // 0 for none
	All      bool // else only those that are rejected whole
}

// Batches cuts messages into batches. It calls open for each input.
func Batches(ctx context.Context, inputs record.Inputs, open func(record.Input) (*codec.Message, error), originals Originals) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		b := batcher{batch: &Batch{}, originals: originals, yield: yield}
		var err error
		for input, inputErr := range inputs {
			var message *codec.Message
			if err = inputErr; err == nil {
				message, err = open(input)
			}
			if err == nil {
				err = b.add(message, input.Line)
			}
			if err != nil || b.stopped || ctx.Err() != nil {
				break
			}
		}
		if b.flush(); err != nil && !b.stopped {
			yield(nil, err)
		}
	}
}

type batcher struct {
	batch     *Batch
	originals Originals
	yield     func(*Batch, error) bool
	stopped   bool
}

func (b *batcher) add(m *codec.Message, linesBefore int) error {
	if b.originals.PartSize > 0 && (b.originals.All || m.Problem != nil) {
		if err := b.addParts(m); err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	b.batch.weight += len(m.Envelope)
	if m.Problem != nil {
		b.addItem(Item{Message: m.Message, Piece: codec.Piece{Line: linesBefore + 1}, Problem: m.Problem}, m.Size)
	}
	for piece, err := range m.Pieces() {
		if err != nil || b.stopped {
			return err
		}
		b.addItem(Item{Message: m.Message, Style: m.Style, Piece: piece}, m.Size/int64(m.Count))
	}
	return nil
}

func (b *batcher) addParts(m *codec.Message) error {
	raw, size := m.Raw(), int64(b.originals.PartSize)
	for number := int64(0); number*size < m.Size && !b.stopped; number++ {
		part := Part{m.Message, int(number), make([]byte, min(size, m.Size-number*size))}
		if _, err := io.ReadFull(raw, part.Raw); err != nil {
			return err
		}
		b.makeRoom()
		b.batch.Parts = append(b.batch.Parts, part)
		b.batch.weight += len(part.Raw) / 4 // it costs far less than a document of its size
	}
	return nil
}

func (b *batcher) addItem(item Item, bytes int64) {
	b.makeRoom()
	b.batch.Items = append(b.batch.Items, item)
	b.batch.Bytes += bytes
	b.batch.weight += len(item.Piece.Text)
}

func (b *batcher) makeRoom() {
	if len(b.batch.Items) >= batchDocuments || b.batch.weight >= batchBytes {
		b.flush()
	}
}

func (b *batcher) flush() {
	if !b.stopped && len(b.batch.Items)+len(b.batch.Parts) > 0 {
		b.stopped = !b.yield(b.batch, nil)
	}
	b.batch = &Batch{}
}
