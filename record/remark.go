package record

import (
	"cmp"
	"slices"
)

// RemarkKind says why the columns do not tell all about a field.
type RemarkKind string

// The kinds of remark.
const (
	NoColumn    RemarkKind = "unmapped"  // the mapping has no place for it
	KeptInvalid RemarkKind = "invalid"   // its format cannot read it, and the mapping says to keep it
	Irregular   RemarkKind = "irregular" // the formatters alone would spell or order it otherwise
	InEnvelope  RemarkKind = "envelope"  // it lies outside the documents, where no mapping claims it
)

// Remark is content of a document that only its residue holds.
type Remark struct {
	Path string     `json:"path"`
	Kind RemarkKind `json:"kind"`
}

// Tally counts the documents that a remark applies to.
type Tally struct {
	Mapping string `json:"mapping"`
	Remark
	Documents int `json:"documents"`
}

// maxTallies bounds the memory that documents with ever new names can take.
const maxTallies = 10_000

// Tallies counts remarks. The zero value is empty.
type Tallies struct{ counts map[Tally]int }

// Add counts the remarks on one document, each once. It reorders them.
func (t *Tallies) Add(mapping string, remarks []Remark) {
	if t.counts == nil {
		t.counts = map[Tally]int{}
	}
	slices.SortFunc(remarks, compareRemarks)
	for _, remark := range slices.Compact(remarks) {
		if key := (Tally{Mapping: mapping, Remark: remark}); len(t.counts) < maxTallies || t.counts[key] > 0 {
			t.counts[key]++
		}
	}
}

// Sorted returns the tallies, the most frequent first.
func (t *Tallies) Sorted() []Tally {
	sorted := make([]Tally, 0, len(t.counts))
	for tally, documents := range t.counts {
		tally.Documents = documents
		sorted = append(sorted, tally)
	}
	slices.SortFunc(sorted, func(a, b Tally) int {
		return cmp.Or(b.Documents-a.Documents, cmp.Compare(a.Mapping, b.Mapping), compareRemarks(a.Remark, b.Remark))
	})
	return sorted
}

func compareRemarks(a, b Remark) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind))
}
