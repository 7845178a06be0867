package inbound

import (
	"context"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Intake loads messages that come one by one from many goroutines, as in a
// service. It commits those that wait at the same time together, and follows
// the mappings as they change.
type Intake struct{ loader *loader }

// NewIntake returns an intake, which must be closed. Of the options it uses OnConflict and NoOriginals.
func NewIntake(ctx context.Context, s *store.Store, options Options) (*Intake, error) {
	l, err := newLoader(ctx, s, Options{OnConflict: options.OnConflict, NoOriginals: options.NoOriginals, Jobs: 1})
	if err != nil {
		return nil, err
	}
	l.isShared = true
	return &Intake{l}, nil
}

// Options returns those that it loads with.
func (in *Intake) Options() Options { return in.loader.options }

// Close cancels the commits that nobody waits for any more.
func (in *Intake) Close() { in.loader.close() }

// Receipt is the outcome of loading a message.
type Receipt struct {
	Report
	// Documents has the outcome of each, or of the first 100,000.
	Documents []Received `json:"documents"`
	Broken    bool       `json:"-"` // a message is not well-formed, and was rejected whole
}

// maxListed bounds a receipt for a message of tiny documents.
const maxListed = 100_000

// Received is the outcome of one document.
type Received struct {
	Status   record.Status   `json:"status"`
	ID       int64           `json:"id,omitempty"` // of the stored document, or of the one that it duplicates
	Replaced bool            `json:"replaced"`     // it is stored in the place of an earlier version
	Problem  *record.Problem `json:"problem,omitempty"`
	Mapping  string          `json:"mapping,omitempty"`
	Key      string          `json:"key,omitempty"`
	Line     int             `json:"line"`
	Number   string          `json:"-"` // an IDoc's DOCNUM
}

// Receive loads the messages of one request or file, and returns once all of them are committed.
// After an error, the receipt has what was committed, and sending them again is safe. The learner may be nil.
func (in *Intake) Receive(ctx context.Context, inputs record.Inputs, learner Learner) (Receipt, error) {
	receipt := Receipt{Documents: []Received{}}
	report, err := in.loader.load(ctx, receipt.add, learner, func(ctx context.Context, r *run) error { return r.submitInputs(ctx, inputs) })
	receipt.Report = report
	return receipt, err
}

func (r *Receipt) add(a *record.Arrival, outcome pg.Outcome) {
	r.Broken = r.Broken || a.IsWhole() && a.Problem.Reason == record.Malformed
	if len(r.Documents) == maxListed {
		return
	}
	received := Received{
		Status: outcome.Status, ID: outcome.ID, Replaced: outcome.Replaced, Problem: outcome.Problem,
		Key: strings.Clone(a.Key.String()), Line: a.FirstLine(),
	}
	if a.Mapping != nil {
		received.Mapping, received.Number = a.Mapping.Name, strings.Clone(a.Field(idoc.ControlRecord+"/"+idoc.NumberField).Text)
	}
	r.Documents = append(r.Documents, received)
}

// AreComplete reports whether all the messages show that nothing is missing at their end, as only well-formed XML does.
func (in *Intake) AreComplete(inputs record.Inputs) (bool, error) {
	for input, err := range inputs {
		if err != nil {
			return false, err
		}
		message, err := in.loader.mappings.Load().set.Open(input)
		if err != nil || message.Root == nil && (message.Problem != nil || message.Style.Form != codec.XML) {
			return false, err
		}
	}
	return true, nil
}
