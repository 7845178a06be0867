package workbench

import (
	"bytes"
	"io"
	"slices"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

const maxSampleBytes = 32 << 20 // of one run

// samples are messages in memory. They last as long as their request.
type samples []record.Input

func (all samples) inputs(yield func(record.Input, error) bool) {
	for _, input := range all {
		if !yield(input, nil) {
			return
		}
	}
}

// readIntoMemory replaces an input's body by its content.
func (b *bench) readIntoMemory(input *record.Input) []byte {
	content := make([]byte, input.Size)
	_, err := io.ReadFull(input.Reader(), content)
	b.Check(err)
	input.Body, b.size = bytes.NewReader(content), b.size+input.Size
	return content
}

// matchedBy returns the mappings that match a document, and the samples that have something that no mapping matches.
func (b *bench) matchedBy(mappings []*metadata.Mapping) (matching []*metadata.Mapping, unmatched samples) {
	set := codec.NewSet(mappings)
	for _, input := range b.Documents {
		message, err := set.Open(input)
		if !b.OK(err) {
			break
		}
		allMatch := message.Problem == nil
		for raw, err := range message.RawDocuments() {
			if !b.OK(err) || raw.Mapping == nil {
				allMatch = false
			} else if !slices.Contains(matching, raw.Mapping) {
				matching = append(matching, raw.Mapping)
			}
		}
		if !allMatch {
			unmatched = append(unmatched, input)
		}
	}
	return matching, unmatched
}
