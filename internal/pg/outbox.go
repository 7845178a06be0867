package pg

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/destination"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Outbox holds the entries for one destination. It keeps no connection.
// Every change of an entry depends on the state in which it was seen, so any number of processes may use one at once.
type Outbox struct {
	db          *DB
	destination string   // of new entries
	names       []string // that and the other names under which it has entries
}

// Outbox returns the outbox of a target. The entries under other names for the same destination count too.
func (db *DB) Outbox(ctx context.Context, target string) (*Outbox, error) {
	target, _ = destination.Name(target)
	o := &Outbox{db: db, destination: storable(target)}
	var names []string
	// Unlike DISTINCT, this reads one index entry for each name.
	err := db.pool.QueryRow(ctx, `
		with recursive names (name) as (
			select min(destination) from idocdb.outbox
			union all select (select min(destination) from idocdb.outbox where destination > names.name) from names where name is not null)
		select array(select name from names where name <> $1)`, o.destination).Scan(&names)
	o.names = append(filter(names, func(name string) bool { return destination.IsSame(target, name) }), o.destination)
	return o, err
}

// History is the outcome of a document's outbox entries. Last and Out are zero if there are none.
type History struct {
	Last PastEntry
	Out  PastEntry // the last that went out and was not refused: it is sent or unknown
	// ReceivedAt tells the stored version from those that it replaced. It is zero for a document that is not in the catalog.
	ReceivedAt time.Time
	Prunings   int // how often it has been pruned
}

// PastEntry is an outbox entry without its body.
type PastEntry struct {
	ID        int64
	State     record.Delivery
	Digest    record.Digest
	MessageID record.Digest // zero if storage format 1 made the entry
	Outdated  bool          // the document has been replaced since
	Stopped   int64         // 0 unless the document's last attempt stopped a run; a later run has a higher number
}

// isOutdated tests an entry e against its document c in the catalog. One that was sent before format 3 has only the time of its last change.
const isOutdated = `coalesce(e.received_at <> c.received_at, e.updated_at < c.received_at, false)`

// Histories returns those of documents, by their ids. It uses the snapshot's connection.
func (o *Outbox) Histories(ctx context.Context, s *Snapshot, documents []*Document) (map[int64]History, error) {
	histories := map[int64]History{}
	var document int64
	var e PastEntry
	var receivedAt pgtype.Timestamptz
	var prunings int
	columns := []any{&document, &receivedAt, &prunings, &e.ID, &e.State, fromUUID(&e.Digest), fromUUID(&e.MessageID), &e.Outdated, &e.Stopped}
	return histories, s.use(ctx, func(tx *transaction) {
		tx.query(`
			select d.id, c.received_at, coalesce(c.prunings, 0), coalesce(e.id, 0), coalesce(state, ''), digest, message_id, `+isOutdated+`, coalesce(stopped, 0)
			from unnest($1::bigint[]) d (id) `+withEntries("")+` order by e.id`, each(documents, func(d *Document) int64 { return d.ID }), o.names,
		).each(columns, func() {
			h := histories[document]
			h.ReceivedAt, h.Prunings = receivedAt.Time, prunings
			if h.Last = e; e.State == record.Sent || e.State == record.Unknown {
				h.Out = e
			}
			histories[document] = h
		})
	})
}

// entriesOf returns a subquery for a document's entries under the names in $2. OFFSET keeps the planner
// from the index on the destination, which statistics that lag behind a large dispatch would make look better.
func entriesOf(document string) string {
	return `lateral (select * from (select id, document, destination, state, denied, stopped, digest, message_id, received_at, updated_at from idocdb.outbox
		where document = ` + document + ` offset 0) entries where destination = any($2))`
}

// withEntries joins each document d to its row c in the catalog, and to those of its entries e that a clause leaves.
func withEntries(clause string) string {
	return `left join lateral (select received_at, prunings from idocdb.documents where id = d.id offset 0) c on true
		left join lateral (select * from ` + entriesOf("d.id") + ` e ` + clause + `) e on true`
}

// These take a document, the names, and the id and state of History.Out.
var (
	isAsSeen = `coalesce((select (id, state) = ($3::bigint, $4::text) from ` + entriesOf("$1") + ` e
		where state in ('sent', 'unknown') order by id desc limit 1), $3 = 0)`
	withdraw = `delete from idocdb.outbox where id in (select id from ` + entriesOf("$1") + ` e) and state in ('pending', 'failed') and ` + isAsSeen
)

// MarkUnchanged records that the entry that went out holds the document as it was seen. It removes
// the entries that did not arrive, unless another has gone out since the history was read.
func (o *Outbox) MarkUnchanged(ctx context.Context, document int64, seen History) error {
	return o.db.session(ctx, committed(func(tx *transaction) {
		tx.queue(withdraw, document, o.names, seen.Out.ID, string(seen.Out.State))
		tx.queue(`update idocdb.outbox set received_at = $2 where id = $1`, seen.Out.ID, timestamp(seen.ReceivedAt))
	}))
}

// NewEntry is an entry to be stored.
type NewEntry struct {
	record.OutboxEntry
	Digest    record.Digest // tells the versions of a document apart
	MessageID record.Digest
	Seen      History // of the document, when it was decided to send it
}

// Enqueue stores a pending entry, and returns its id. It takes the place of earlier ones that did not arrive. If the document
// has been deleted since it was read, or another entry has gone out, nothing is stored, and MarkInFlight does not find the id.
// If it has been pruned since, the body may have erased text, and is left out.
func (o *Outbox) Enqueue(ctx context.Context, m *metadata.Mapping, e NewEntry) (id int64, _ error) {
	seen := []any{e.Document, o.names, e.Seen.Out.ID, string(e.Seen.Out.State)}
	err := o.db.session(ctx, committed(func(tx *transaction) {
		// It is flushed with MarkInFlight, which comes before anything is sent. The lock lets only one process at a time replace entries.
		tx.queue(`select set_config('synchronous_commit', 'off', true), pg_advisory_xact_lock(hashtext('idocdb enqueue'), hashtext($1))`, o.destination)
		// Delete and prune lock the document before its entries, and so must we.
		lockDocument := storage(m, m.Tables[0]) + ` where _doc = $1 for key share`
		tx.queue(`select from `+lockDocument, e.Document)
		tx.queue(withdraw, seen...)
		tx.queue(`
			with inserted as (
				insert into idocdb.outbox (document, destination, state, name, content_type, digest, message_id, body, received_at, stopped)
				select _doc, $5, 'pending', $6, $7, $8, $9,
					case when not exists (select from idocdb.documents where id = $1 and prunings <> $13) then $10::bytea end, $11, nullif($12::bigint, 0)
				from (select _doc from `+lockDocument+`) d where `+isAsSeen+` returning id)
			select coalesce(max(id), 0) from inserted`,
			append(seen, o.destination, e.Name, e.ContentType, uuid(e.Digest), uuid(e.MessageID), append([]byte{}, e.Body...),
				timestamp(e.Seen.ReceivedAt), e.Seen.Last.Stopped, e.Seen.Prunings)...,
		).into(&id)
	}))
	return id, err
}

// The reasons why an entry cannot be sent.
var (
	ErrDeleted = errors.New("its document has been deleted")
	ErrTaken   = errors.New("another dispatch has taken it over")
)

// MarkInFlight marks a pending entry as unknown, durably, and returns it for sending. Its Body is nil if that has been pruned.
// It returns [ErrDeleted] or [ErrTaken] if the entry is no longer pending.
func (o *Outbox) MarkInFlight(ctx context.Context, document, id int64) (p record.OutboxEntry, _ error) {
	var hasEntries bool
	err := o.db.session(ctx, committed(func(tx *transaction) {
		tx.queue(`
			update idocdb.outbox set state = 'unknown', attempts = attempts + 1, detail = 'no answer was recorded', updated_at = now()
			where id = $1 and state = 'pending' returning id, document, name, content_type, body`, id,
		).into(&p.ID, &p.Document, &p.Name, &p.ContentType, &p.Body)
		tx.queue(`select exists (select from `+entriesOf("$1")+` e)`, document, o.names).into(&hasEntries)
	}))
	switch {
	case err != nil || p.ID != 0:
		return p, err
	case hasEntries:
		return p, ErrTaken
	}
	return p, ErrDeleted
}

// An Attempt is the result of sending an entry once.
type Attempt struct {
	State            record.Delivery
	Detail, RemoteID string
	Retry            bool // it failed, but the receiver has not judged the document, so it stays in the backlog
	Stopped          bool // the run ends because of it
}

// Mark records an attempt, unless the entry has been marked as sent since. It outlasts a lost connection.
func (o *Outbox) Mark(ctx context.Context, id int64, a Attempt) error {
	return o.db.retry(ctx, committed(func(tx *transaction) {
		tx.queue(`
			update idocdb.outbox set state = $2, detail = $3, remote_id = nullif($4, ''), denied = $5,
				stopped = case when $6 then id end, updated_at = now()
			where id = $1 and state = 'unknown'`,
			id, string(a.State), storable(a.Detail), storable(a.RemoteID), a.Retry, a.Stopped)
	}))
}

// Confirm marks as sent those of the entries that are unknown, and counts them.
func (o *Outbox) Confirm(ctx context.Context, ids []int64) (int, error) {
	tag, err := o.db.pool.Exec(ctx, `
		update idocdb.outbox set state = 'sent', detail = 'marked as sent', updated_at = now() where id = any($1) and state = 'unknown'`, ids)
	return int(tag.RowsAffected()), err
}

// Body returns that of an entry, or nil if either is gone.
func (o *Outbox) Body(ctx context.Context, id int64) (body []byte, err error) {
	err = o.db.pool.QueryRow(ctx, `select (select body from idocdb.outbox where id = $1)`, id).Scan(&body)
	return body, err
}

// InTurn calls work once no other process is working on the destination.
//
// The turn is a transaction that holds an advisory lock and nothing else, so that it blocks no maintenance and passes through
// a pooler. Work needs a second connection. If the pool or the pooler has none, it runs without the lock: the turn only
// keeps two runs from splitting the documents between them, and it is the Outbox that keeps them from sending one twice.
func (o *Outbox) InTurn(ctx context.Context, work func() error) error {
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if done, err := o.tryTurn(ctx, work); done || err != nil {
			return err
		}
		if !sleep(ctx, pause) { // a waiter holds no connection
			return ctx.Err()
		}
	}
}

func (o *Outbox) tryTurn(ctx context.Context, work func() error) (done bool, _ error) {
	select {
	case o.db.turns <- struct{}{}:
		defer func() { <-o.db.turns }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	var isFree bool
	err := o.db.session(ctx, func(tx *transaction) {
		tryLock := `select pg_try_advisory_xact_lock(hashtext('idocdb outbox'), hashtext(` + literal(o.destination) + `))`
		isFree = slices.Contains(tx.ask(beginWriting, noTimeouts, tryLock), true)
		if done = isFree && tx.send() && o.db.hasSpareConnection(ctx); done {
			tx.fail(work())
		}
	})
	if err != nil || done || !isFree {
		return done, err
	}
	return true, work()
}

// hasSpareConnection reports whether another connection reaches the server. Since everyone
// who takes a turn asks this first, the turns never hold all the connections of a pool or a pooler.
func (db *DB) hasSpareConnection(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return db.pool.Stat().MaxConns() > 1 && db.pool.Ping(ctx) == nil
}
