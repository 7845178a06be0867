package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// A batch ends at either limit. Larger batches save the server some set-up for each
// COPY, but they slow down the end of a load and use more memory.
const (
	batchDocuments = 1000
	BatchWeight    = 2 << 20
)

// Batch is consecutive documents, of any number of messages.
type Batch struct {
	Items  []Item
	Parts  []Part
	Bytes  int64 // of input that it covers, for showing progress
	Weight int   // see [codec.Set.Weigh]
}

// Item is a document, or a message that is rejected whole.
type Item struct {
	Message     *record.Message
	Style       *codec.Style
	RawDocument codec.RawDocument
	Problem     *record.Problem // for a whole message
	// MappingName is the name of the mapping that once matched a document which is tried again.
	MappingName string
}

// Part is some of the bytes of a message, as received.
type Part struct {
	Message *record.Message
	Number  int
	Raw     []byte
}

// Decode reads the items, each with the mapping that matches it now.
func (b *Batch) Decode(coder *codec.Coder, set *codec.Set) []*record.Arrival {
	return slice.Map(b.Items, func(item Item) *record.Arrival { return item.decode(coder, set) })
}

func (item *Item) decode(coder *codec.Coder, set *codec.Set) *record.Arrival {
	doc := item.RawDocument
	if item.Problem != nil {
		return &record.Arrival{Message: item.Message, Position: record.Whole, Line: doc.Line, Problem: item.Problem}
	}
	name := item.MappingName
	if doc.Mapping != nil {
		name = doc.Mapping.Name
	}
	doc.Mapping = set.Match(doc, name)
	a := coder.Decode(item.Message, item.Style, doc)
	if doc.Mapping == nil && doc.Type == "" {
		a.RetiredMapping = name
	}
	return a
}

// Originals says which messages go into the batches as Parts, ahead of their documents.
type Originals struct {
	PartSize int  // 0 for none
	All      bool // else only those that are rejected whole
}

// Opener opens an input. It may call flush to have all earlier messages yielded first.
type Opener func(input record.Input, flush func()) (*codec.Message, error)

// ReserveInput reserves the memory to open an input and split it. That stops growing at the size at which a message is streamed.
func ReserveInput(ctx context.Context, size int64) error {
	return memory.Reserve(ctx, min(size, codec.InMemory))
}

// Batches cuts messages into batches, and reserves the memory to decode one at a time. It calls open for each input.
func Batches(ctx context.Context, inputs record.Inputs, open Opener, originals Originals) iter.Seq2[*Batch, error] {
	return series.Of(func(emit func(*Batch) error) error {
		b := batcher{batch: &Batch{}, originals: originals, emit: func(batch *Batch) error {
			if err := memory.Reserve(ctx, int64(batch.Weight)); err != nil {
				return err
			}
			return emit(batch)
		}}
		err := series.Each(inputs, func(input record.Input) error {
			message, err := open(input, b.flush)
			if err != nil {
				return err
			}
			return cmp.Or(b.add(message, input.Line), b.err, ctx.Err())
		})
		b.flush() // what came before an error is still delivered
		return cmp.Or(b.err, err)
	})
}

type batcher struct {
	batch      *Batch
	originals  Originals
	emit       func(*Batch) error
	err        error // of emit, which is not called again then
	flushEarly bool  // the batch ends after its first entry
}

func (b *batcher) add(m *codec.Message, linesBefore int) error {
	// A batch waits for the one that has added its message to be committed. So a
	// message is in one batch, or else starts with one that is committed at once.
	if !b.hasRoomFor(m) {
		b.flush()
		b.flushEarly = !b.hasRoomFor(m)
	}
	if b.originals.PartSize > 0 && (b.originals.All || m.Problem != nil) {
		if err := b.addParts(m); err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	b.batch.Weight += len(m.Envelope)
	if m.Problem != nil {
		b.addItem(m, Item{Message: m.Message, RawDocument: codec.RawDocument{Line: linesBefore + 1}, Problem: m.Problem}, m.Size)
	}
	for doc, err := range m.RawDocuments() {
		if err != nil || b.err != nil {
			return err
		}
		b.addItem(m, Item{Message: m.Message, Style: m.Style, RawDocument: doc}, m.Size/int64(m.Documents))
	}
	return nil
}

func (b *batcher) hasRoomFor(m *codec.Message) bool {
	return len(b.batch.Items)+m.Documents <= batchDocuments && int64(b.batch.Weight)+m.Size <= BatchWeight
}

func (b *batcher) addParts(m *codec.Message) error {
	size := int64(b.originals.PartSize)
	for number := int64(0); number*size < m.Size && b.err == nil; number++ {
		raw, err := m.Bytes(number*size, min(size, m.Size-number*size))
		if err != nil {
			return err
		}
		b.makeRoom()
		b.batch.Parts = append(b.batch.Parts, Part{m.Message, int(number), raw})
		if m.Size > codec.InMemory || m.Problem != nil { // else they share its documents' memory
			b.batch.Weight += len(raw)
		}
	}
	return nil
}

func (b *batcher) addItem(m *codec.Message, item Item, bytes int64) {
	b.makeRoom()
	b.batch.Items = append(b.batch.Items, item)
	b.batch.Bytes += bytes
	b.batch.Weight += m.Weigh(item.RawDocument)
}

func (b *batcher) makeRoom() {
	if len(b.batch.Items) >= batchDocuments || b.batch.Weight >= BatchWeight || b.flushEarly && !b.batch.isEmpty() {
		b.flush()
	}
}

func (b *batcher) flush() {
	if b.err == nil && !b.batch.isEmpty() {
		b.err = b.emit(b.batch)
	}
	b.batch, b.flushEarly = &Batch{}, false
}

func (b *Batch) isEmpty() bool { return len(b.Items)+len(b.Parts) == 0 }
