package record

import "errors"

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
)

// ParseOnConflict returns the choice with a name. The empty name rejects.
func ParseOnConflict(name string) (OnConflict, error) {
	switch choice := OnConflict(name); choice {
	case ConflictKeep, ConflictReplace:
		return choice, nil
	case ConflictReject, "reject":
		return ConflictReject, nil
	}
	return "", errors.New("must be reject, keep or replace")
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
