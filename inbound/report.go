package inbound

import (
	"slices"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
)

// Report counts the documents of a load. A message that is rejected whole counts as one.
type Report struct {
	Received   int `json:"received"`
	Stored     int `json:"stored"`
	Duplicates int `json:"duplicates"`
	Rejected   int `json:"rejected"`
	Replaced   int `json:"replaced"` // among the stored, those that took the place of an earlier version
	// Doubtful counts the duplicates without a key in messages that also have new documents without one.
	// They may be new documents with equal content. DoubtfulDuplicates lists the first 1000.
	Doubtful           int                 `json:"doubtful"`
	DoubtfulDuplicates []DoubtfulDuplicate `json:"doubtful_duplicates"`
	// Pruned counts the duplicates of pruned documents. The originals of their messages are not kept.
	Pruned int `json:"pruned"`
	// DeletedRecords counts, among the duplicates, the records that were deleted from their log and stay deleted.
	DeletedRecords int `json:"deleted_records"`
	// WithoutKey names the mappings whose documents were to replace others, and cannot, since they have no key.
	WithoutKey []string `json:"without_key"`
	// EqualElsewhere counts the stored documents without a key that equal one from another context: another envelope or log.
	EqualElsewhere int `json:"equal_elsewhere"`
	// Skipped counts, among the rejected, those that a replay did not put in the place of a newer version.
	Skipped int `json:"skipped"`
	// Unmapped counts the stored documents with content that has no column:
	// unknown elements, and values that are kept though invalid.
	Unmapped int `json:"unmapped"`
	// Fields says which content that is, and which elements of the envelope no mapping matches.
	Fields []record.NoteCount `json:"unmapped_fields"`
}

// totals sums up committed batches.
type totals struct {
	counts     Report
	fields     codec.NoteCounter
	superseded []pg.Superseded
	replaces   bool
	message    keyless // the last so far
}

func (t *totals) add(r result) {
	for _, outcome := range r.Outcomes {
		t.counts.count(outcome)
	}
	for _, u := range r.unmapped {
		if u.inDocument {
			t.counts.Unmapped++
		}
		t.fields.Add(u.mapping, u.notes)
	}
	for _, part := range r.keyless {
		t.addKeyless(part)
	}
	t.superseded = append(t.superseded, r.Superseded...)
}

func (t *totals) report() Report {
	t.endMessage()
	report := t.counts
	report.Fields = t.fields.Sorted()
	report.DoubtfulDuplicates = append([]DoubtfulDuplicate{}, report.DoubtfulDuplicates...) // [] in JSON
	report.WithoutKey = append([]string{}, report.WithoutKey...)
	return report
}

func (r *Report) count(outcome pg.Outcome) {
	r.Received++
	add := func(count *int, applies bool) {
		if applies {
			*count++
		}
	}
	add(&r.Stored, outcome.Status == record.Stored)
	add(&r.Duplicates, outcome.Status == record.Duplicate)
	add(&r.Rejected, outcome.Status == record.Rejected)
	add(&r.Replaced, outcome.Replaced)
	add(&r.EqualElsewhere, outcome.Status == record.Stored && outcome.InOtherMessage)
	add(&r.Pruned, outcome.Pruned)
	add(&r.DeletedRecords, outcome.Deleted)
	add(&r.Skipped, outcome.Older)
}

// unmapped is what one document has beyond its columns.
type unmapped struct {
	mapping    string
	notes      []record.ResidueNote
	inDocument bool // and not only in its envelope
}

func unmappedAmong(coder *codec.Coder, arrivals []*record.Arrival, outcomes []pg.Outcome) []unmapped {
	var found []unmapped
	for i, a := range arrivals {
		var notes []record.ResidueNote
		if outcomes[i].Status == record.Stored {
			notes = slices.DeleteFunc(coder.ResidueNotes(nil, &a.Document), func(r record.ResidueNote) bool { return r.Kind == record.Irregular })
		} else if !outcomes[i].InOtherMessage { // otherwise it is a duplicate in a new envelope
			continue
		}
		inDocument := len(notes) > 0
		for _, path := range a.Message.UnmappedEnvelopePaths {
			notes = append(notes, record.ResidueNote{Path: path, Kind: record.InEnvelope})
		}
		if len(notes) > 0 {
			found = append(found, unmapped{a.Mapping.Name, notes, inDocument})
		}
	}
	return found
}
