package evolve

import (
	"cmp"
	"context"
	"maps"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/definition"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Documents returns the inputs that are neither schemas nor definitions.
func Documents(inputs record.Inputs) record.Inputs { return documents(inputs, nil) }

// documents also notes the numbers of the others, if definitions is not nil.
func documents(inputs record.Inputs, definitions map[int]bool) record.Inputs {
	return series.Of(func(emit func(record.Input) error) error {
		number := -1
		return series.Each(inputs, func(input record.Input) error {
			number++
			isDefinition, err := definition.Is(input)
			if err == nil && !isDefinition {
				return emit(input)
			}
			if definitions != nil {
				definitions[number] = true
			}
			return err
		})
	})
}

// pick returns the inputs with some numbers, counted from 0.
func pick(inputs record.Inputs, numbers map[int]bool) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		number, left := 0, len(numbers)
		for input, err := range inputs {
			if numbers[number] || err != nil {
				if left--; !yield(input, err) || left == 0 {
					return
				}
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
	return series.Of(func(emit func(record.Input) error) (err error) {
		for _, part := range parts {
			if part != nil && err == nil {
				err = series.Each(part, emit)
			}
		}
		return err
	})
}

// misfits returns the inputs to learn from: the definitions, the messages with a document that does not fit, and the first one of each mapping.
func (l *learner) misfits(ctx context.Context, mappings []*metadata.Mapping) (record.Inputs, error) {
	if len(mappings) == 0 {
		return l.inputs, nil
	}
	var coder codec.Coder
	set, seen, numbers, number := codec.NewSet(mappings), map[*metadata.Mapping]bool{}, map[int]bool{}, 0
	isWanted := func(input record.Input) (bool, error) {
		input.Inspect = record.Inspector{}
		message, err := set.Open(input)
		if err != nil || message.Problem != nil { // a definition is among these
			return true, err
		}
		for doc, err := range message.RawDocuments() {
			if err != nil || ctx.Err() != nil {
				return false, err
			}
			if a := coder.Decode(message.Message, message.Style, doc); !l.Fits(a, coder.HasOtherContent(&a.Document)) || !seen[a.Mapping] {
				seen[a.Mapping] = true
				return true, nil
			}
		}
		return definition.Is(input)
	}
	err := series.Each(l.inputs, func(input record.Input) error {
		wanted, err := isWanted(input)
		if number++; wanted {
			numbers[number-1] = true
		}
		return cmp.Or(err, ctx.Err())
	})
	return pick(l.inputs, numbers), err
}
