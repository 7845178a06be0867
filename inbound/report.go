package inbound

import (
	"slices"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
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
	// Unmapped counts the stored documents with content that has no column.
	Unmapped int `json:"unmapped"`
	// Fields says which content that is, and which elements of the envelope no mapping matches.
	Fields []record.NoteCount `json:"unmapped_fields"`
	// KeptInvalid names the fields with a value that their format cannot read, and that `invalid: keep` has stored as NULL.
	KeptInvalid []record.NoteCount `json:"kept_invalid,omitempty"`
}

// A document without a key that equals one of another message is a duplicate. If the rest of its
// message is new, it may as well be a second sale of the same amount, so the report names it.

// DoubtfulDuplicate is such a document.
type DoubtfulDuplicate struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Document int64  `json:"document"` // the stored one that it equals
}

// maxDoubtful bounds those that a report lists.
const maxDoubtful = 1000

// counted is what a report needs of one document. It has none of its text, since it may wait for earlier batches.
type counted struct {
	pg.Outcome
	message *record.Message
	mapping *metadata.Mapping
	line    int
	hasKey  bool
	notes   []record.ResidueNote // what a stored one has beyond its columns
}

func newCounted(coder *codec.Coder, a *record.Arrival, outcome pg.Outcome) counted {
	d := counted{Outcome: outcome, message: a.Message, mapping: a.Mapping, line: a.FirstLine(), hasKey: a.Key != nil}
	if outcome.Status == record.Stored {
		d.notes = slices.DeleteFunc(coder.ResidueNotes(&a.Document), func(n record.ResidueNote) bool { return n.Kind == record.Irregular })
	}
	return d
}

// totals sums up committed documents, in the order of the input.
type totals struct {
	Report
	fields     codec.NoteCounter
	superseded []record.Digest
	replaces   bool
	last       keyless
}

// keyless is what the documents of one message have said about keys so far.
type keyless struct {
	fingerprint record.Digest
	documents   int // of the whole message
	seen        int
	explained   int // they have a key, or are duplicates
	count       int // of the duplicates without a key from other messages
	duplicates  []DoubtfulDuplicate
}

func (t *totals) add(d counted) {
	t.Received++
	count(&t.Stored, d.Status == record.Stored)
	count(&t.Duplicates, d.Status == record.Duplicate)
	count(&t.Rejected, d.Status == record.Rejected)
	count(&t.Replaced, d.Replaced)
	count(&t.EqualElsewhere, d.Status == record.Stored && d.InOtherMessage)
	count(&t.Pruned, d.Pruned)
	count(&t.DeletedRecords, d.Deleted)
	count(&t.Skipped, d.Older)
	count(&t.Unmapped, slices.ContainsFunc(d.notes, func(n record.ResidueNote) bool { return n.Kind != record.KeptInvalid }))
	if d.Status == record.Stored || d.InOtherMessage { // a duplicate may come in a new envelope
		for _, path := range d.message.UnmappedEnvelopePaths {
			d.notes = append(d.notes, record.ResidueNote{Path: path, Kind: record.InEnvelope})
		}
	}
	if len(d.notes) > 0 {
		t.fields.Add(d.mapping.Name, d.notes)
	}
	t.addKeyless(d)
}

func count(counter *int, applies bool) {
	if applies {
		*counter++
	}
}

func (t *totals) addKeyless(d counted) {
	if m := d.mapping; t.replaces && m != nil && len(m.Key) == 0 && !d.message.IsLog() && !slices.Contains(t.WithoutKey, m.Name) {
		t.WithoutKey = append(t.WithoutKey, m.Name)
	}
	m := &t.last
	if m.fingerprint != d.message.Fingerprint || m.seen == m.documents {
		t.endMessage()
		m.fingerprint, m.documents = d.message.Fingerprint, d.message.Documents
	}
	m.seen++
	count(&m.explained, d.hasKey || d.Status == record.Duplicate)
	if !d.hasKey && d.Status == record.Duplicate && d.InOtherMessage {
		if m.count++; t.Doubtful+m.count <= maxDoubtful {
			m.duplicates = append(m.duplicates, DoubtfulDuplicate{d.message.Name, d.line, d.ID})
		}
	}
}

func (t *totals) endMessage() {
	if m := t.last; m.explained < m.documents {
		t.Doubtful += m.count
		t.DoubtfulDuplicates = append(t.DoubtfulDuplicates, m.duplicates...)
	}
	t.last = keyless{}
}

func (t *totals) report() Report {
	t.endMessage()
	fields, isInvalid := t.fields.Sorted(), func(n record.NoteCount) bool { return n.Kind == record.KeptInvalid }
	t.KeptInvalid = slice.Filter(fields, isInvalid)
	t.Fields = slices.DeleteFunc(fields, isInvalid)
	t.DoubtfulDuplicates = append([]DoubtfulDuplicate{}, t.DoubtfulDuplicates...) // [] in JSON
	t.WithoutKey = append([]string{}, t.WithoutKey...)
	return t.Report
}
