package record

import "time"

// ChangeKind says what happened to a document.
type ChangeKind string

// The kinds of change.
const (
	ChangeStored   ChangeKind = "stored"
	ChangeReplaced ChangeKind = "replaced" // by another version, under the same id
	ChangeDeleted  ChangeKind = "deleted"
)

// Change is an entry of the change feed.
type Change struct {
	Seq      int64      `json:"seq"` // grows in the order of the commits, with gaps
	Document int64      `json:"document"`
	Mapping  string     `json:"mapping"`
	Kind     ChangeKind `json:"kind"`
	At       time.Time  `json:"at"`
}

// PrunedError says that entries of the change feed after a reader's position have been removed.
type PrunedError struct{ Message string }

func (e *PrunedError) Error() string { return e.Message }
