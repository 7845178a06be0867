package pg

import (
	"context"
	"errors"
	"slices"
	"strings"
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
	Database    int64    // tells this database from others: when its first mapping was applied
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
		select array(select name from names where name <> $1), coalesce(extract(epoch from min(applied_at)) * 1e6, 0)::bigint from idocdb.mappings`,
		o.destination).Scan(&names, &o.Database)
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

// Histories returns the history of each document, by its id. It uses the snapshot's connection.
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
			from unnest($1::bigint[]) d (id) `+o.withEntries("")+` order by e.id`, each(documents, func(d *Document) int64 { return d.ID }),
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

// isOurs is the condition that an entry is for this destination.
func (o *Outbox) isOurs() string {
	return "destination in (" + strings.Join(each(o.names, literal), ", ") + ")"
}

// entriesOf returns a subquery for a document's entries. OFFSET keeps the planner from
// the index on the destination, which statistics that lag behind a large dispatch would make look better.
func (o *Outbox) entriesOf(document string) string {
	return `lateral (select * from (select id, document, destination, state, denied, stopped, digest, message_id, received_at, updated_at from idocdb.outbox
		where document = ` + document + ` offset 0) entries where ` + o.isOurs() + `)`
}

// withEntries joins each document d to its row c in the catalog, and to those of its entries e that a clause leaves.
func (o *Outbox) withEntries(clause string) string {
	return `left join lateral (select received_at, prunings from idocdb.documents where id = d.id offset 0) c on true
		left join lateral (select * from ` + o.entriesOf("d.id") + ` e ` + clause + `) e on true`
}

// NewEntry is an entry to be stored.
type NewEntry struct {
	record.OutboxEntry
	Mapping   string
	Digest    record.Digest // tells the versions of a document apart
	MessageID record.Digest
	Seen      History // of the document, when it was decided to send it
	Unchanged bool    // store nothing, and record that the entry that went out holds the document as it was seen
}

// Enqueue stores pending entries, and returns their ids by document. Each takes the place of earlier ones that did not arrive.
// If a document has been deleted since it was read, or another entry has gone out, nothing is stored for it.
// If it has been pruned since, the body may have erased text, and is left out.
func (o *Outbox) Enqueue(ctx context.Context, catalog *Catalog, entries []NewEntry) (ids map[int64]int64, _ error) {
	isAsSeen := `coalesce((select (id, state) = (n.went_out, n.state) from ` + o.entriesOf("n.document") + ` e
		where state in ('sent', 'unknown') order by id desc limit 1), n.went_out = 0)`
	documents := map[string][]int64{}
	for _, e := range entries {
		documents[e.Mapping] = append(documents[e.Mapping], e.Document)
	}
	err := o.db.retry(ctx, committed(func(tx *transaction) {
		// It is flushed with MarkInFlight, which comes before anything is sent. The lock lets only one process at a time replace entries.
		tx.queue(`select set_config('synchronous_commit', 'off', true), pg_advisory_xact_lock(hashtext('idocdb enqueue'), hashtext($1))`, o.destination)
		tx.queue(byIndex)
		var id, document int64
		exists := map[int64]bool{}
		for name, ids := range documents { // delete and prune lock a document before its entries, and so must we
			m := catalog.Named(name)
			tx.query(`select _doc from `+documentRows(m, storage)+` where _doc = any($1) order by _doc for key share`, ids).each([]any{&id}, func() { exists[id] = true })
		}
		var seen, unchanged, added rowSet
		for _, e := range filter(entries, func(e NewEntry) bool { return exists[e.Document] }) {
			if seen.add(e.Document, e.Seen.Out.ID, string(e.Seen.Out.State)); e.Unchanged {
				unchanged.add(e.Seen.Out.ID, timestamp(e.Seen.ReceivedAt))
			} else {
				added.add(e.Document, e.Seen.Out.ID, string(e.Seen.Out.State), e.Name, e.ContentType, uuid(e.Digest), uuid(e.MessageID),
					append([]byte{}, e.Body...), timestamp(e.Seen.ReceivedAt), e.Seen.Last.Stopped, e.Seen.Prunings)
			}
		}
		tx.queueFor(seen, `
			delete from idocdb.outbox where state in ('pending', 'failed') and id = any(array(
				select old.id from unnest($1::bigint[], $2::bigint[], $3::text[]) n (document, went_out, state), `+o.entriesOf("n.document")+` old where `+isAsSeen+`))`)
		tx.queueFor(unchanged, `update idocdb.outbox o set received_at = n.at from unnest($1::bigint[], $2::timestamptz[]) n (id, at) where o.id = n.id`)
		ids = map[int64]int64{}
		tx.queueFor(added, `
			insert into idocdb.outbox (document, destination, state, name, content_type, digest, message_id, body, received_at, stopped)
			select document, $12, 'pending', name, content_type, digest, message_id,
				case when not exists (select from idocdb.documents where id = n.document and prunings <> n.prunings offset 0) then body end,
				received_at, nullif(stopped, 0)
			from unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[], $5::text[], $6::uuid[], $7::uuid[], $8::bytea[], $9::timestamptz[], $10::bigint[], $11::int[])
				n (document, went_out, state, name, content_type, digest, message_id, body, received_at, stopped, prunings)
			where `+isAsSeen+` returning id, document`, o.destination,
		).each([]any{&id, &document}, func() { ids[document] = id })
	}))
	return ids, err
}

// Read fills in the entries of attempts that have their ids. A Body stays nil if the entry is gone, or has been pruned.
func (o *Outbox) Read(ctx context.Context, attempts []*Attempt) error {
	var i int
	var e record.OutboxEntry
	return o.db.session(ctx, func(tx *transaction) {
		tx.query(`
			select n - 1, id, document, name, content_type, body from unnest($1::bigint[]) with ordinality wanted (entry, n),
				lateral (select * from idocdb.outbox where id = entry offset 0) e`, each(attempts, entryID),
		).each([]any{&i, &e.ID, &e.Document, &e.Name, &e.ContentType, &e.Body}, func() { attempts[i].OutboxEntry = e })
	})
}

func entryID(a *Attempt) int64 { return a.ID }

// InFlight returns the attempts without an answer whose files were written to a hidden folder.
func (o *Outbox) InFlight(ctx context.Context, staging string) ([]*Attempt, error) {
	entries, err := selectAll[record.OutboxEntry](ctx, o.db, `
		select id, document, name, content_type, body from idocdb.outbox where state = 'unknown' and staging = $1 order by id`, staging)
	return each(entries, func(e record.OutboxEntry) *Attempt { return &Attempt{OutboxEntry: e} }), err
}

// An Attempt is the sending of one entry, and its result.
type Attempt struct {
	record.OutboxEntry
	Lost             error // ErrDeleted or ErrTaken, if the entry was no longer pending
	State            record.Delivery
	Detail, RemoteID string
	Retry            bool // it failed, but the receiver has not judged the document, so it stays in the backlog
	Stopped          bool // the run ends because of it
}

// The reasons why an entry cannot be sent.
var (
	ErrDeleted = errors.New("its document has been deleted")
	ErrTaken   = errors.New("another dispatch has taken it over")
)

// MarkInFlight marks pending entries as unknown, durably. It sets Lost, and removes a Body that has been pruned by now.
// Only the run that has stored an entry marks it, so one that is unknown is from a try whose answer was lost.
func (o *Outbox) MarkInFlight(ctx context.Context, attempts []*Attempt, staging string) error {
	return o.db.retry(ctx, committed(func(tx *transaction) {
		var id int64
		var i int
		var isPruned, hasEntries bool
		pruned := map[int64]bool{} // has those that are marked
		tx.queue(byIndex)
		tx.queue(`
			update idocdb.outbox set state = 'unknown', attempts = attempts + 1, detail = 'no answer was recorded', updated_at = now(), staging = nullif($2, '')
			where id = any($1) and state in ('pending', 'unknown') returning id, body is null`, each(attempts, entryID), staging,
		).each([]any{&id, &isPruned}, func() { pruned[id] = isPruned })
		tx.queue(`select n - 1, exists (select from `+o.entriesOf("d.id")+` e) from unnest($1::bigint[]) with ordinality d (id, n)`,
			each(attempts, func(a *Attempt) int64 { return a.Document }),
		).each([]any{&i, &hasEntries}, func() {
			switch isPruned, isMarked := pruned[attempts[i].ID]; {
			case isPruned:
				attempts[i].Body = nil
			case !isMarked && hasEntries:
				attempts[i].Lost = ErrTaken
			case !isMarked:
				attempts[i].Lost = ErrDeleted
			}
		})
	}))
}

// Mark records the attempts whose entries are still in a state. It outlasts a lost connection.
func (o *Outbox) Mark(ctx context.Context, from record.Delivery, attempts []*Attempt) error {
	var rows rowSet
	for _, a := range attempts {
		rows.add(a.ID, string(a.State), storable(a.Detail), storable(a.RemoteID), a.Retry, a.Stopped)
	}
	return o.db.retry(ctx, committed(func(tx *transaction) {
		tx.queue(byIndex)
		tx.queueFor(rows, `
			update idocdb.outbox o set (state, detail, remote_id, denied, stopped, updated_at, attempts, staging) = (a.state, a.detail, nullif(a.remote_id, ''), a.denied,
				case when a.stopped then o.id end, now(), attempts + (o.state = 'pending')::int, case when a.state = 'unknown' then staging end)
			from unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::boolean[], $6::boolean[]) a (id, state, detail, remote_id, denied, stopped)
			where o.id = a.id and o.state = $7`, string(from))
	}))
}

// Confirm marks as sent those of the entries that are unknown, and counts them.
func (o *Outbox) Confirm(ctx context.Context, ids []int64) (int, error) {
	tag, err := o.db.pool.Exec(ctx, `
		update idocdb.outbox set state = 'sent', detail = 'marked as sent', updated_at = now() where id = any($1) and state = 'unknown'`, ids)
	return int(tag.RowsAffected()), err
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

// The table outbox_backlogs makes the cost of finding new documents follow their number. For a destination and a mapping it lists
// the documents that were not sent at a position of the change feed. Any other that is not sent is later in the feed, or has an
// entry that says so. The trigger on idocdb.changes keeps that true when the feed is pruned. Without a row, every document is looked up.

// A Backlog is the documents that have not been sent.
type Backlog struct {
	Wanted map[string][]int64 // by mapping
	Others int
}

// Backlog looks at the selection's types. It wants the documents whose last entry is in one of the states. A document counts as
// pending if it has no entry, or the last was denied, or it has been replaced since and is not unknown.
// If remember is set, the next call starts from what this one has found.
func (o *Outbox) Backlog(ctx context.Context, sel Query, states []record.Delivery, remember bool) (Backlog, error) {
	backlog := Backlog{Wanted: map[string][]int64{}}
	err := o.db.session(ctx, func(tx *transaction) {
		for _, m := range o.db.readCatalog(tx).selected(tx, sel.Selection) {
			o.addToBacklog(tx, &backlog, m, states, remember)
		}
	})
	return backlog, err
}

func (o *Outbox) addToBacklog(tx *transaction, b *Backlog, m *metadata.Mapping, states []record.Delivery, remember bool) {
	var through int64
	unsent := []int64{}
	document := documentRows(m, inSchema)
	tx.queue(beginWriting)
	tx.queue(byIndex)
	// The position is read first. A change that commits in between is then seen twice, and not missed.
	tx.queue(`select greatest((select max(seq) from idocdb.changes), (select max(through) from idocdb.changes_pruned))`).into(&through)
	var id int64
	var state record.Delivery
	// OFFSET keeps the planner to the indexes that skip what was sent, whatever the statistics say.
	tx.queue(`
		with known as (
			select through, unsent from idocdb.outbox_backlogs
			where (mapping, destination) = ($1, $2) and through >= (select max(through) from idocdb.changes_pruned))
		select id, state from (
			select d.id, case when e.id is null or e.state = 'failed' and e.denied or e.state <> 'unknown' and `+isOutdated+` then 'pending' else e.state end
			from (
				select _doc from `+document+` where not exists (table known)
				union all select id from (
					select unnest(unsent) from known
					union select document from idocdb.changes where seq > (select through from known) and mapping = $1
					union select document from (select document, destination from idocdb.outbox where state <> 'sent' offset 0) o
						where `+o.isOurs()+`) listed (id)
				where exists (table known) and exists (select from `+document+` where _doc = listed.id offset 0)) d (id)
			`+o.withEntries("order by id desc limit 1")+`) states (id, state)
		where state <> 'sent' order by id`, m.Name, o.destination,
	).each([]any{&id, &state}, func() {
		if unsent = append(unsent, id); slices.Contains(states, state) {
			b.Wanted[m.Name] = append(b.Wanted[m.Name], id)
		} else {
			b.Others++
		}
	})
	if remember && tx.send() {
		tx.queue(`
			insert into idocdb.outbox_backlogs as b values ($1, $2, $3, $4)
			on conflict (destination, mapping) do update set (through, unsent) = ($3, $4) where (b.through, b.unsent) <> ($3, $4)`,
			o.destination, m.Name, through, unsent)
	}
	tx.queue("commit")
	tx.send()
}
