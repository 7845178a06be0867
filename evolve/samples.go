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
	return series.Of(func(emit func(record.Input) error) (err error) {
		for _, part := range parts {
			if part != nil && err == nil {
				err = series.Each(part, emit)
			}
		}
		return err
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
