package workbench

import (
	"bytes"
	"io"
	"net/url"
	"slices"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const maxSampleBytes = 32 << 20 // of one run

// samples are messages in memory. They last as long as their request.
type samples []record.Input

func (all samples) inputs() record.Inputs {
	return series.Of(func(emit func(record.Input) error) error { return slice.Each(all, emit) })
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

const (
	// Overview counts and Tune runs on the same latest documents, so that a field leads to its finding.
	latestDocuments = 200
	latestBytes     = 8 << 20
	sampledCauses   = 20
	rejectsPerCause = 5
)

// latest selects those of a type's latest documents that fit the limits, or the newest if none does. It reserves the memory to read them.
func (r *request) latest(mapping string) store.Selection {
	page, err := r.Store.Search(r.Ctx, store.Search{Type: mapping, Limit: latestDocuments, NoNumbers: true})
	r.Check(err)
	selection, size := store.Selection{Type: mapping, IDs: []int64{}}, 0
	for _, d := range page.Documents {
		if size+d.Size <= latestBytes {
			selection.IDs, size = append(selection.IDs, d.ID), size+d.Size
		}
	}
	if len(selection.IDs) == 0 && len(page.Documents) > 0 {
		selection.IDs = append(selection.IDs, page.Documents[0].ID)
	}
	r.Check(r.DB.ReserveDocuments(r.Ctx, selection))
	return selection
}

// storedSamples says what the database gave as samples.
type storedSamples struct {
	Type               string // empty for rejects that have none
	Documents, Rejects int
	LeftOut            int // messages that were too large
}

// readStored takes the samples that the form asks the database for, if any: a type's latest
// documents and its first rejects of each cause, or else the first rejects of a group without a type.
func (b *bench) readStored() {
	documents, rejects := store.Selection{IDs: []int64{}}, store.RejectFilter{IDs: []int64{}}
	addRejects := func(cause record.Cause, limit int) {
		filter := groupFilter(cause)
		filter.Limit = limit
		for _, reject := range b.rejects(filter) {
			rejects.IDs = append(rejects.IDs, reject.ID)
		}
	}
	switch mapping := b.form.Get("stored"); {
	case mapping != "":
		documents = b.latest(mapping)
		groups, err := b.DB.RejectGroups(b.Ctx, mapping, 0, sampledCauses)
		b.Check(err)
		for _, group := range groups {
			addRejects(group.Cause, rejectsPerCause)
		}
	case b.form.Get("rejects") != "":
		// The page has the cause as a query, whose names would clash with those of the drafts.
		b.Form, _ = url.ParseQuery(b.form.Get("rejects"))
		addRejects(causeOf(b.Request), latestDocuments)
	default:
		return
	}
	b.Check(b.DB.ReserveRejects(b.Ctx, rejects))
	b.Stored = &storedSamples{Type: documents.Type, Documents: len(documents.IDs), Rejects: len(rejects.IDs)}
	for _, inputs := range []record.Inputs{outbound.Inputs(b.Ctx, b.Store, documents), inbound.Rejected(b.Ctx, b.Store, rejects)} {
		for input, err := range inputs {
			switch {
			case !b.OK(err):
				return
			case b.size+input.Size > maxSampleBytes:
				b.Stored.LeftOut++
			default:
				b.readIntoMemory(&input)
				b.Documents = append(b.Documents, input)
			}
		}
	}
	b.Check(memory.Reserve(b.Ctx, b.size))
}
