package outbound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Target is where documents are dispatched to.
type Target interface {
	// String names it in the outbox. It holds no secret. A URL is normalised and masked as that of [HTTP] is.
	String() string
	// Send makes one attempt to deliver an outbox entry.
	Send(ctx context.Context, p record.OutboxEntry) Answer
}

// Answer is the result of sending an outbox entry.
type Answer struct {
	State  record.Delivery // Pending only if sending it again is safe
	Detail string          // holds no secret
	// Stop says that the next entry would fail too, and that trying it would do harm. If State is Failed, the next run tries again.
	Stop bool
	// RemoteID is the receiver's number for the document, if it gave one.
	RemoteID string
}

// DispatchOptions says what to send. The zero value is safe.
type DispatchOptions struct {
	Options
	// Set replaces the texts of fields, by paths such as E1EDKA1[PARVW=WE]/NAME1, in what is sent. An empty text leaves the field out.
	Set map[string]string
	// SOAP puts each document into a SOAP request, in place of its envelope. An IDoc gets a message id in ARCKEY.
	SOAP     bool
	Envelope Envelope
	// NoCheck also sends the documents that lack something required or exceed a width.
	NoCheck bool
	// Validate, if set, is asked just before each document is sent or previewed, even with NoCheck. No table is locked meanwhile.
	Validate Validator
	// InOrder sends the documents in the order of their arrival, and stops at the first that is not delivered. The rest stay pending.
	// Without it, a document that stopped an earlier run goes last.
	InOrder bool
	// New looks only at the documents that the target has neither taken nor refused, and at those that were replaced since it did.
	// With InOrder it also looks at those that are failed or unknown, and with Resend or MarkSent at those that are unknown.
	New bool
	// Resend sends again the documents that may or may not have arrived.
	Resend bool
	// MarkSent records that those documents did arrive. Nothing is sent then.
	MarkSent bool
	// Attempts is how often to try an entry that cannot be sent; 0 means 5. The pause starts at Backoff, or half a second, and doubles.
	Attempts int
	Backoff  time.Duration
	// Preview, if set, gets what would be sent, as a diff against the original. Nothing is sent or recorded then.
	Preview func(id int64, diff string) error
}

// Envelope says what a document is sent in. The zero value is EnvelopeEach,
// except that [Dispatch] returns [ErrSharedEnvelope] where that would repeat content.
type Envelope string

// The choices of an envelope.
const (
	EnvelopeEach Envelope = "each" // the whole envelope of its message
	EnvelopeNone Envelope = "none" // nothing, or for an IDoc only the root element of its type
)

// ErrSharedEnvelope refuses a dispatch before anything is sent or recorded.
var ErrSharedEnvelope = errors.New("give --envelope each to send that with every document, or --envelope none to leave it out")

// ParseEnvelope returns the choice with a name. The empty name is the zero value.
func ParseEnvelope(name string) (Envelope, error) {
	if e := Envelope(name); e == "" || e == EnvelopeEach || e == EnvelopeNone {
		return e, nil
	}
	return "", fmt.Errorf("the envelope must be each or none, not %q", name)
}

// Dispatched counts the selected documents. Documents is the sum of the next five.
type Dispatched struct {
	Documents int `json:"documents"`
	Sent      int `json:"sent"`
	Unchanged int `json:"unchanged"` // sent there before, with the same bytes
	Pending   int `json:"pending"`   // not sent yet; in a preview, those that would be
	Failed    int `json:"failed"`    // refused by the receiver, the check or the validator, or impossible to write
	Unknown   int `json:"unknown"`   // may have arrived, and waits for Resend
	// Left counts the failed and unknown documents of the selected types, from earlier runs, that New did not look at.
	Left int `json:"left,omitempty"`
	// Finished counts the files of an interrupted run, of any selection, that are now known to be in the folder. It has moved the rest there.
	Finished int `json:"finished,omitempty"`
	// Failures says what happened to the first of those that are not delivered.
	Failures []Failure `json:"failures"`
}

// note adds a document that was not delivered to one of d's counts, and keeps the cause.
func (d *Dispatched) note(count *int, id int64, cause string) {
	*count++
	if len(d.Failures) < maxListed {
		d.Failures = append(d.Failures, Failure{id, cause})
	}
}

// Dispatch sends each selected document as a message of its own. It first
// copies all of them to the outbox, then sends them in order, and stops
// when the target cannot be reached, refuses the sender or does not answer.
// No document is ever sent twice unless the caller asks for it.
func Dispatch(ctx context.Context, s *store.Store, sel store.Selection, to Target, options DispatchOptions) (Dispatched, error) {
	d := dispatcher{DispatchOptions: options, db: pg.Of(s), target: to, result: Dispatched{Failures: []Failure{}}}
	_, err := ParseEnvelope(string(options.Envelope))
	if err != nil {
		return d.result, err
	}
	d.folder, _ = to.(folderTarget)
	d.query = pg.Query{Selection: sel, ByArrival: d.InOrder}
	if d.outbox, err = d.db.Outbox(ctx, to.String()); err != nil {
		return d.result, err
	}
	if d.Preview != nil && !d.MarkSent { // it takes no turn, so that a pager holds up no other run
		err = d.run(ctx)
	} else {
		err = d.outbox.InTurn(ctx, func() error {
			if err := d.finishEarlierRuns(ctx); err != nil {
				return err
			}
			return d.run(ctx)
		})
	}
	return d.result, err
}

type dispatcher struct {
	DispatchOptions
	db     *pg.DB
	query  pg.Query
	target Target
	folder folderTarget // empty for any other target
	outbox *pg.Outbox
	result Dispatched
}

// Entries are stored in groups, and delivered so to a folder.
const groupEntries, groupBytes = 250, 4 << 20

const waitsForResend = "it may have arrived; check at the receiver, then dispatch it with --resend or --mark-sent"

func (d *dispatcher) run(ctx context.Context) (err error) {
	if d.New {
		backlog, err := d.backlog(ctx)
		if err != nil {
			return err
		}
		d.query.Only, d.result.Left = backlog.Wanted, backlog.Others
	}
	if d.MarkSent {
		return d.markSent(ctx)
	}
	queue, err := d.enqueue(ctx)
	largest := 1
	if d.folder != "" && !d.InOrder && d.Validate == nil { // those need the answer to one before the next
		largest = groupEntries
	}
	for proceed, limit := true, 1; err == nil && proceed && len(queue) > 0; limit = min(2*limit, largest) { // the first shows whether the target works
		var group []*pg.Attempt
		for size := 0; len(queue) > 0 && len(group) < limit && size < groupBytes; queue = queue[1:] {
			group, size = append(group, &pg.Attempt{OutboxEntry: record.OutboxEntry{ID: queue[0].entry, Document: queue[0].document}}), size+queue[0].size
		}
		proceed, err = d.deliver(ctx, group)
	}
	d.result.Pending += len(queue)
	if err == nil && d.New && d.result.Sent > 0 {
		_, err = d.backlog(ctx) // so that the next run need not look at these
	}
	return err
}

func (d *dispatcher) backlog(ctx context.Context) (pg.Backlog, error) {
	states := []record.Delivery{record.Pending}
	if d.InOrder {
		states = append(states, record.Failed)
	}
	if d.InOrder || d.Resend || d.MarkSent {
		states = append(states, record.Unknown)
	}
	return d.outbox.Backlog(ctx, d.query, states, d.Preview == nil)
}

// markSent counts only the documents that were unknown.
func (d *dispatcher) markSent(ctx context.Context) error {
	var unknown []int64
	d.query.WithoutRows = true
	err := d.db.Snapshot(ctx, d.query, func(snapshot *pg.Snapshot) error {
		return d.eachDocument(ctx, snapshot, func(_ *pg.Document, history pg.History) error {
			if history.Out.State == record.Unknown { // a later attempt may have failed
				unknown = append(unknown, history.Out.ID)
			}
			return nil
		})
	})
	if err == nil {
		d.result.Sent, err = d.outbox.Confirm(ctx, unknown)
		d.result.Documents = d.result.Sent
	}
	return err
}

// deliver sends some entries, and reports whether to continue with the next.
func (d *dispatcher) deliver(ctx context.Context, group []*pg.Attempt) (proceed bool, _ error) {
	if d.Progress != nil {
		defer d.Progress(len(group))
	}
	var refusal error
	err := d.outbox.Read(ctx, group)
	if err == nil && d.Validate != nil && group[0].Body != nil { // while the entry is pending, so that an interrupt leaves nothing unknown
		refusal = d.Validate(ctx, group[0].Body)
	}
	r, proceed := &d.result, true
	for try, pause := 1, cmp.Or(d.Backoff, 500*time.Millisecond); cmp.Or(err, ctx.Err()) == nil; try, pause = try+1, min(2*pause, time.Minute) {
		if err := d.attempt(ctx, group, refusal); err != nil {
			return false, err
		}
		var again []*pg.Attempt
		for _, a := range group {
			switch {
			case errors.Is(a.Lost, pg.ErrDeleted):
				r.Documents--
				continue
			case a.Lost != nil:
				r.note(&r.Pending, a.Document, a.Lost.Error()+"; dispatch again to see the outcome")
			case a.State == record.Sent:
				r.Sent++
			case refusal != nil:
				r.note(&r.Failed, a.Document, refusal.Error())
			case a.State == record.Failed:
				r.note(&r.Failed, a.Document, a.Detail)
			case a.State == record.Unknown:
				r.note(&r.Unknown, a.Document, a.Detail+"; "+waitsForResend)
			case try >= cmp.Or(d.Attempts, 5):
				r.note(&r.Pending, a.Document, a.Detail+"; dispatch again later")
			default:
				again = append(again, a)
				continue
			}
			proceed = proceed && !a.Stopped && (a.State == record.Sent || !d.InOrder)
		}
		if group = again; group == nil {
			break
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return proceed, cmp.Or(err, ctx.Err())
}

// attempt tries each entry once, and records that. Files are written before they are marked as unknown, and get their names after that.
func (d *dispatcher) attempt(ctx context.Context, group []*pg.Attempt, refusal error) error {
	lasting := context.WithoutCancel(ctx) // an interrupt between the two marks would record a known result as unknown
	var files staging
	defer files.close()
	if d.folder != "" && refusal == nil {
		if err := files.write(d.folder, d.outbox.Database, group); err != nil {
			for _, a := range group {
				a.State, a.Detail, a.Stopped = record.Pending, err.Error(), true
			}
			return d.outbox.Mark(lasting, record.Pending, group)
		}
	}
	files.isNeeded = true
	if err := d.outbox.MarkInFlight(lasting, group, files.name); err != nil {
		return err
	}
	group = slice.Filter(group, func(a *pg.Attempt) bool { return a.Lost == nil })
	if files.name != "" {
		return d.publish(ctx, &files, group)
	}
	for _, a := range group {
		answer := Answer{State: record.Failed, Detail: wasPruned}
		if refusal != nil { // its text is not stored, since it may quote what is erased later
			answer.Detail, answer.Stop = "the validator did not accept it", errors.Is(refusal, ErrNoVerdict)
		} else if a.Body != nil {
			answer = d.target.Send(ctx, a.OutboxEntry)
		}
		a.State, a.Detail, a.RemoteID = answer.State, answer.Detail, answer.RemoteID
		a.Retry = a.State == record.Failed && (answer.Stop || refusal != nil || a.Body == nil)
		a.Stopped = ctx.Err() == nil && (answer.Stop || a.State == record.Pending)
	}
	return d.record(ctx, group)
}

const wasPruned = "it was pruned before it was sent; the next dispatch sends it"

func (d *dispatcher) record(ctx context.Context, group []*pg.Attempt) error {
	if err := d.outbox.Mark(context.WithoutCancel(ctx), record.Unknown, group); err != nil && len(group) > 0 {
		return fmt.Errorf("document %d stays unknown, since its answer (%s: %s) was not recorded: %w", group[0].Document, group[0].State, group[0].Detail, err)
	}
	return nil
}

// publish keeps the hidden folder for as long as it may show what became of an entry.
func (d *dispatcher) publish(ctx context.Context, files *staging, group []*pg.Attempt) error {
	files.publish(group)
	err := d.record(ctx, group)
	files.isNeeded = files.isSealed() && (err != nil || slices.ContainsFunc(group, func(a *pg.Attempt) bool { return a.State == record.Unknown }))
	return err
}

// finishEarlierRuns publishes the files that a crash has left in flight, and removes any others that it has left.
func (d *dispatcher) finishEarlierRuns(ctx context.Context) error {
	return slice.Each(d.folder.stagings(d.outbox.Database), func(name string) error {
		files := staging{folder: d.folder, name: name, isNeeded: true}
		defer files.close()
		if files.lock() != nil { // its run is still going
			return nil //nolint:nilerr // or else its entries stay unknown
		}
		group, err := d.outbox.InFlight(ctx, name)
		if err == nil {
			err = d.publish(ctx, &files, group)
		}
		d.result.Finished += len(slice.Filter(group, func(a *pg.Attempt) bool { return a.State == record.Sent }))
		return err
	})
}
