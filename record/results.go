package record

import (
	"errors"
	"fmt"
	"time"

	"example.com/idocdb/internal/phrase"
)

// Summary is what the catalog knows of a document.
type Summary struct {
	ID         int64     `json:"id"`
	Mapping    string    `json:"mapping"`
	Key        string    `json:"key"`
	Number     string    `json:"number" db:"-"` // its first value in a field with `search`, such as the number of an order
	File       string    `json:"file"`
	Size       int       `json:"size"`
	ReceivedAt time.Time `json:"received_at"`
	// HasOriginal says that its message is kept as it was received.
	HasOriginal bool `json:"has_original"`
}

// Page is a part of the result of a search.
type Page struct {
	Documents []Summary `json:"documents"`
	Next      Cursor    `json:"next,omitempty"`
	// LeftOut names the mappings that were not searched, since they have no column for one of the fields.
	LeftOut []string `json:"left_out,omitempty"`
}

// Match is a document or a reject that has a value.
type Match struct {
	ID      int64  `json:"id"`      // of the document, or of the reject
	Mapping string `json:"mapping"` // empty if none matched a reject
	Status  Status `json:"status"`  // stored or rejected
	// Path is that of the field with the value, or else [InKey] or [InFileName].
	Path   string `json:"path"`
	Value  string `json:"value"` // as it is stored
	Key    string `json:"key"`
	Number string `json:"number" db:"-"` // of a stored document, as in a [Summary]
	File   string `json:"file"`
	// ReceivedAt is nil for a document that a plain INSERT has made.
	ReceivedAt *time.Time `json:"received_at"`
}

// The paths of the matches that are in no field.
const (
	InKey      = "(key)"
	InFileName = "(file name)"
)

// Found is the result of Store.Find.
type Found struct {
	Matches []Match `json:"matches"` // the oldest first
	More    bool    `json:"more"`    // there are later ones than the limit allows
	// Searched has the paths of the fields that were searched, by mapping. Keys and file names always are.
	Searched map[string][]string `json:"searched"`
	// Unsearched has the largest groups of rejects whose fields no mapping could read. Only their file names and IDoc numbers were searched.
	Unsearched []RejectGroup `json:"unsearched"`
}

// Cause is what the rejects of a group have in common.
type Cause struct {
	Mapping  string `json:"mapping"`
	IDocType string `json:"idoc_type"` // only if no mapping matches them
	Reason   Reason `json:"reason"`
	Path     string `json:"path"`
}

// RejectGroup counts the rejects that have one cause.
type RejectGroup struct {
	Cause
	Count int64 `json:"count"`
}

// Reject is a rejected document, or a message that was rejected whole.
type Reject struct {
	ID       int64  `json:"id"`
	Mapping  string `json:"mapping,omitempty"`
	IDocType string `json:"idoc_type,omitempty"`
	Key      string `json:"key,omitempty"`
	Problem
	Whole      bool      `json:"whole_message"`
	RejectedAt time.Time `json:"rejected_at"` // when it first arrived
	// Stored is the document that has its key, or 0. If that arrived later, it has superseded the reject.
	Stored     int64 `json:"stored_document,omitempty"`
	Superseded bool  `json:"superseded"`
}

// TypeCount is how much the database holds of one document type.
type TypeCount struct {
	Mapping      string     `json:"mapping"`
	Version      int        `json:"version"`
	Documents    int64      `json:"documents"`
	Rejects      int64      `json:"rejects"`
	LastReceived *time.Time `json:"last_received"`
}

// OutboxCount is how many documents' latest dispatch to a destination is in a state.
type OutboxCount struct {
	Destination string   `json:"destination"`
	State       Delivery `json:"state"`
	Documents   int64    `json:"documents"`
}

// Counts is how much the database holds.
type Counts struct {
	Types         []TypeCount   `json:"types"`
	Documents     int64         `json:"documents"`
	Rejects       int64         `json:"rejects"` // also those that no mapping matches
	Messages      int64         `json:"messages"`
	OriginalBytes int64         `json:"original_bytes"` // compressed
	Outbox        []OutboxCount `json:"outbox"`
}

// Erased is what a deletion removes.
type Erased struct {
	Documents     int64 `json:"documents"`
	Rejects       int64 `json:"rejects"`
	Originals     int64 `json:"originals"` // of messages
	OutboxEntries int64 `json:"outbox_parcels"`
	// Neighbours are the documents that stay, and lose the original that they shared.
	Neighbours   int64   `json:"neighbours"`
	NeighbourIDs []int64 `json:"neighbour_ids"` // the first 1000
	// KeptRejects are the first rejects that stay, and hold a version of one of the documents.
	KeptRejects []int64 `json:"kept_rejects,omitempty"`

	// A Store.Delete of all documents, or of all of a type, counts what it leaves: the rejects of that type or of
	// none, and the originals of messages that have neither a document nor a reject, as after an interrupted load.
	LeftRejects   int64 `json:"left_rejects,omitempty"`
	LeftOriginals int64 `json:"left_originals,omitempty"`

	// The rest is set only by Store.Prune and Store.PruneDocuments.
	Residues   int64 `json:"residues,omitempty"` // of rows, that lose text
	Bodies     int64 `json:"outbox_bodies,omitempty"`
	Changes    int64 `json:"changes,omitempty"` // of the feed
	IntakeRows int64 `json:"intake_rows,omitempty"`
	// KeptInvalid names the fields that still have a text which `invalid: keep` holds.
	KeptInvalid []NoteCount `json:"kept_invalid,omitempty"`
}

// Confirm is asked before a deletion takes effect, and may decline it. Nil accepts.
// It is asked again if the deletion has to give way to another transaction. It runs within a
// transaction, so to ask a person, first make a call that declines, and ask after it returns.
type Confirm func(Erased) bool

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

// Orphans are rows of one table whose parent row does not exist. Queries see them, and the rows
// below them, but export does not. They date from a time without triggers.
type Orphans struct {
	Mapping   string  `json:"mapping"`
	Table     string  `json:"table"`
	Rows      int64   `json:"rows"`
	Documents []int64 `json:"documents"` // the first few
	Delete    string  `json:"delete"`    // the statement that removes all orphans of the table

	DocumentCount int64 `json:"document_count"`
}

func (o Orphans) String() string {
	return fmt.Sprintf("%s.%s has %s without a parent row (_doc %s); set _parent to keep such rows, or run: %s",
		o.Mapping, o.Table, phrase.Count(o.Rows, "orphan row"), phrase.IDs(o.Documents, o.DocumentCount), o.Delete)
}

// Evolution is a version of a mapping that evolving has made.
type Evolution struct {
	Version int
	At      time.Time
	Steps   []string
}

// Status is the outcome of loading a document.
type Status string

// Every document that is received has one of these.
const (
	Stored    Status = "stored"
	Duplicate Status = "duplicate"
	Rejected  Status = "rejected"
)

// OnConflict says what happens to a document that has the key of a stored one, and different content.
type OnConflict string

// The choices for a conflict. The zero value rejects.
const (
	ConflictReject  OnConflict = ""
	ConflictKeep    OnConflict = "keep"    // store it beside the other; and so an equal document without a key from another message
	ConflictReplace OnConflict = "replace" // store it in the other's place, under the same id
	ConflictSkip    OnConflict = "skip"    // leave the other as it is, and count this one as its duplicate
)

// ParseOnConflict returns the choice with a name. The empty name rejects.
func ParseOnConflict(name string) (OnConflict, error) {
	switch choice := OnConflict(name); choice {
	case ConflictKeep, ConflictReplace, ConflictSkip:
		return choice, nil
	case ConflictReject, "reject":
		return ConflictReject, nil
	}
	return "", errors.New("must be reject, keep, replace or skip")
}

// Delivery is the state of an outbox entry.
type Delivery string

// The states of an outbox entry.
const (
	Pending Delivery = "pending" // it has not been sent
	Sent    Delivery = "sent"    // the receiver accepted it
	Failed  Delivery = "failed"  // the receiver or a validator refused it
	Unknown Delivery = "unknown" // it may have arrived
)

// OutboxEntry is a document as it goes to one destination.
type OutboxEntry struct {
	ID          int64
	Document    int64
	Name        string // for a file
	ContentType string
	Body        []byte
}
