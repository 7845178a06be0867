package evolve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

// Documents returns the inputs that are neither schemas nor definitions.
func Documents(inputs record.Inputs) record.Inputs { return documents(inputs, func(int) {}) }

// documents also calls skipped with the number of each of the others.
func documents(inputs record.Inputs, skipped func(number int)) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error {
		number := -1
		return series.Each(inputs, func(input record.Input) error {
			number++
			isDefinition, err := definition.Is(input)
			if err == nil && !isDefinition {
				return emit(input)
			}
			skipped(number)
			return err
		})
	})
}

// pick returns the inputs with some numbers, counted from 0.
func pick(inputs record.Inputs, numbers map[int]bool) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		number, left := 0, len(numbers)
		for input, err := range inputs {
			if left == 0 || (numbers[number] || err != nil) && !yield(input, err) {
				return
			}
			if numbers[number] {
				left--
			}
			number++
		}
	}
}

// withFirstDocument returns the definitions and the first other input. Without any document, each schema would get a mapping.
func withFirstDocument(inputs record.Inputs, definitions map[int]bool) record.Inputs {
	numbers, first := maps.Clone(definitions), 0
	for numbers[first] {
		first++
	}
	numbers[first] = true
	return pick(inputs, numbers)
}

// concat returns the inputs of one part after another. A part may be nil.
func concat(parts ...record.Inputs) record.Inputs {
	parts = slice.Filter(parts, func(part record.Inputs) bool { return part != nil })
	return series.Of(func(emit func(record.Input) error) error {
		return slice.Each(parts, func(part record.Inputs) error { return series.Each(part, emit) })
	})
}

// choose returns the messages that have a wanted document, and the inputs that the mappings cannot split, such as definitions.
func choose(ctx context.Context, inputs record.Inputs, mappings []*metadata.Mapping, isWanted func(*codec.Coder, *record.Arrival) bool) (record.Inputs, error) {
	if len(mappings) == 0 {
		return inputs, nil
	}
	var coder codec.Coder
	set, numbers, number := codec.NewSet(mappings), map[int]bool{}, 0
	hasWanted := func(input record.Input) (bool, error) {
		input.Inspect = record.Inspector{}
		message, err := set.Open(input)
		if err != nil || message.Problem != nil {
			return true, err
		}
		for doc, err := range message.RawDocuments() {
			if err != nil || ctx.Err() != nil || isWanted(&coder, coder.Decode(message.Message, message.Style, doc)) {
				return true, err
			}
		}
		return definition.Is(input)
	}
	err := series.Each(inputs, func(input record.Input) error {
		wanted, err := hasWanted(input)
		if number++; wanted {
			numbers[number-1] = true
		}
		return cmp.Or(err, ctx.Err())
	})
	return pick(inputs, numbers), err
}

// Stored returns the samples that the database has for the mappings, to pass to [tune.Tune].
// A type with rejects, or with more than markup in a residue, gives these and all its other
// documents, so that the few odd ones alone do not decide a format. Any other type gives none.
func Stored(ctx context.Context, s *store.Store, mappings []*metadata.Mapping) (record.Inputs, error) {
	catalog, err := pg.Of(s).Catalog(ctx)
	if err != nil {
		return nil, err
	}
	var parts []record.Inputs
	for _, m := range mappings {
		if catalog.Named(m.Name) == nil || m.Records != nil {
			continue
		}
		documents, rejects := store.Selection{Type: m.Name}, store.RejectFilter{Mapping: m.Name}
		notes, err := outbound.ResidueNotes(ctx, s, documents)
		if err != nil {
			return nil, err
		}
		first, err := s.Rejects(ctx, store.RejectFilter{Mapping: m.Name, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(notes) > 0 || len(first) > 0 {
			parts = append(parts, outbound.Inputs(ctx, s, documents), inbound.Rejected(ctx, s, rejects))
		}
	}
	return concat(parts...), nil
}

// latestSamples is how many stored documents show a new field's surroundings, such as how its senders write numbers.
const latestSamples = 20

func nameOfStored(id int64) string { return fmt.Sprint("document ", id) }

// storedSamples returns stored documents of a mapping, each as a message of its own: none, all,
// or those with content in a residue, the latest and some others.
func storedSamples(ctx context.Context, db *pg.DB, mapping string, scope remap.Scope, others []int64) record.Inputs {
	var coder codec.Coder
	hasContent := func(d *pg.Document) bool { return coder.HasOtherContent(&d.Document) }
	read := func(query pg.Query, isWanted func(*pg.Document) bool) record.Inputs {
		query.Type = mapping
		return series.Of(func(emit func(record.Input) error) error {
			return series.Each(db.Read(ctx, query), func(batch []*pg.Document) (err error) {
				for _, d := range slice.Filter(batch, isWanted) {
					if input, isWritten := asInput(&coder, d); isWritten && err == nil { // apply reports one that cannot be written
						err = emit(input)
					}
				}
				return err
			})
		})
	}
	switch scope {
	case remap.All:
		return read(pg.Query{}, func(*pg.Document) bool { return true })
	case remap.WithResidue:
		latest := store.Selection{Where: fmt.Sprintf("_doc in (select _doc from document order by _doc desc limit %d) or _doc = any('{%s}')",
			latestSamples, phrase.IDs(others, 0))}
		return concat(read(pg.Query{WithResidue: true}, hasContent), read(pg.Query{Selection: latest}, func(d *pg.Document) bool { return !hasContent(d) }))
	}
	return nil
}

func asInput(coder *codec.Coder, d *pg.Document) (_ record.Input, isWritten bool) {
	message, style, err := coder.MessageFor(d.Message, &d.Document)
	if err != nil {
		return record.Input{}, false
	}
	var body bytes.Buffer
	text, err := coder.Encode(nil, style, &d.Document)
	w := codec.NewWriter(&body, style, message.Envelope)
	err = errors.Join(err, w.Document(d.Position, text), w.Close())
	return record.Input{Name: nameOfStored(d.ID), Body: bytes.NewReader(body.Bytes()), Size: int64(body.Len()), Encoding: style.Charset().String()}, err == nil
}
