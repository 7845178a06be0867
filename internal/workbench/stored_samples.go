package workbench

import (
	"context"
	"net/url"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const (
	// Overview counts and Tune runs on the same latest documents, so that a field leads to its finding.
	latestDocuments = 200
	latestBytes     = 8 << 20
	sampledCauses   = 20
	rejectsPerCause = 5
)

// latest selects those of a type's latest documents that fit the limits, or the newest if none does. It reserves the memory to read them.
func (s *site) latest(ctx context.Context, mapping string) (store.Selection, error) {
	page, err := s.store.Search(ctx, store.Search{Type: mapping, Limit: latestDocuments, NoNumbers: true})
	if err != nil {
		return store.Selection{}, err
	}
	selection, size := store.Selection{Type: mapping, IDs: []int64{}}, 0
	for _, d := range page.Documents {
		if size+d.Size <= latestBytes {
			selection.IDs, size = append(selection.IDs, d.ID), size+d.Size
		}
	}
	if len(selection.IDs) == 0 && len(page.Documents) > 0 {
		selection.IDs = append(selection.IDs, page.Documents[0].ID)
	}
	return selection, pg.Of(s.store).ReserveDocuments(ctx, pg.Selection(selection))
}

// storedSamples says what the database gave as samples.
type storedSamples struct {
	Type               string // empty for rejects that have none
	Documents, Rejects int
	LeftOut            int // messages that were too large
}

// readStored returns the samples that a form asks the database for, if any: a type's latest
// documents and its first rejects of each cause, or else the first rejects of a group without a type.
func (s *site) readStored(ctx context.Context, form url.Values) (all samples, _ *storedSamples, err error) {
	mapping, perCause := form.Get("stored"), rejectsPerCause
	documents := store.Selection{IDs: []int64{}}
	var groups []pg.RejectGroup
	switch {
	case mapping != "":
		if documents, err = s.latest(ctx, mapping); err == nil {
			groups, err = pg.Of(s.store).RejectGroups(ctx, mapping, 0, sampledCauses)
		}
	case form.Get("rejects") != "":
		values, _ := url.ParseQuery(form.Get("rejects")) // as in a request, a malformed pair is left out
		query := web.Params{Lookup: values.Get}
		groups, perCause = []pg.RejectGroup{{Cause: causeOf(&query)}}, latestDocuments
		err = query.Err
	default:
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	rejects := store.RejectFilter{IDs: []int64{}}
	for _, group := range groups {
		filter := groupFilter(group.Cause)
		filter.Limit = perCause
		first, err := s.store.Rejects(ctx, filter)
		if err != nil {
			return nil, nil, err
		}
		for _, reject := range first {
			rejects.IDs = append(rejects.IDs, reject.ID)
		}
	}
	if err := pg.Of(s.store).ReserveRejects(ctx, pg.RejectFilter(rejects)); err != nil {
		return nil, nil, err
	}
	stored, room := &storedSamples{Type: mapping, Documents: len(documents.IDs), Rejects: len(rejects.IDs)}, int64(maxSampleBytes)
	for _, inputs := range []record.Inputs{outbound.Inputs(ctx, s.store, documents), inbound.Rejected(ctx, s.store, rejects)} {
		for input, err := range inputs {
			if err != nil {
				return nil, nil, err
			}
			if input.Size > room {
				stored.LeftOut++
				continue
			}
			if _, err := readIntoMemory(&input); err != nil {
				return nil, nil, err
			}
			all, room = append(all, input), room-input.Size
		}
	}
	return all, stored, nil
}
