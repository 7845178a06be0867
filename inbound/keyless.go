package inbound

import (
	"slices"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
)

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

// keyless is what some consecutive documents of one message say about keys.
type keyless struct {
	fingerprint record.Digest
	documents   int // of the whole message
	seen        int
	explained   int // they have a key, or are duplicates
	count       int // of the duplicates without a key from other messages
	duplicates  []DoubtfulDuplicate
	mappings    []string // that have no key
}

func keylessAmong(arrivals []*record.Arrival, outcomes []pg.Outcome) (parts []keyless) {
	for i, a := range arrivals {
		if i == 0 || a.Message != arrivals[i-1].Message {
			parts = append(parts, keyless{fingerprint: a.Message.Fingerprint, documents: a.Message.Documents})
		}
		part, isDuplicate := &parts[len(parts)-1], outcomes[i].Status == record.Duplicate
		part.seen++
		if a.Key != nil || isDuplicate {
			part.explained++
		}
		if a.Key == nil && isDuplicate && outcomes[i].InOtherMessage {
			part.count++
			part.duplicates = append(part.duplicates, DoubtfulDuplicate{a.Message.Name, a.FirstLine(), outcomes[i].ID})
		}
		if a.Mapping != nil && len(a.Mapping.Key) == 0 && !a.Message.IsLog() && !slices.Contains(part.mappings, a.Mapping.Name) {
			part.mappings = append(part.mappings, a.Mapping.Name)
		}
	}
	return parts
}

// addKeyless takes the parts in the order of the input.
func (t *totals) addKeyless(part keyless) {
	for _, name := range part.mappings {
		if t.replaces && !slices.Contains(t.counts.WithoutKey, name) {
			t.counts.WithoutKey = append(t.counts.WithoutKey, name)
		}
	}
	if t.message.fingerprint != part.fingerprint || t.message.seen == t.message.documents {
		t.endMessage()
		t.message = keyless{fingerprint: part.fingerprint, documents: part.documents}
	}
	t.message.seen += part.seen
	t.message.explained += part.explained
	t.message.count += part.count
	t.message.duplicates = appendDoubtful(t.message.duplicates, part.duplicates)
}

func (t *totals) endMessage() {
	if m := t.message; m.explained < m.documents {
		t.counts.Doubtful += m.count
		t.counts.DoubtfulDuplicates = appendDoubtful(t.counts.DoubtfulDuplicates, m.duplicates)
	}
	t.message = keyless{}
}

func appendDoubtful(list, more []DoubtfulDuplicate) []DoubtfulDuplicate {
	return append(list, more[:min(len(more), maxDoubtful-len(list))]...)
}
