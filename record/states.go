package record

// Status is the outcome of loading a document.
type Status string

// Every document that is received has one of these.
const (
	Stored    Status = "stored"
	Duplicate Status = "duplicate"
	Rejected  Status = "rejected"
)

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
