package storage

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/record"
)

// Batch is what one call of Load commits.
type Batch struct {
	Catalog  *Catalog // that the arrivals were read with
	Chunks   []Chunk
	Arrivals []*record.Arrival
	Replace  bool // a conflict replaces the stored document
	// KeepNewer prevents a replacement whose message first arrived before the stored version.
	KeepNewer bool
	// Reserved, if set, is called once or more when the identities are reserved.
	// From then on, a batch that competes for one waits for this batch.
	Reserved func()
}

// Outcome is the result of loading an Arrival.
type Outcome struct {
	Status  record.Status
	ID      int64 // of the stored document, or of the one that it duplicates
	Problem *record.Problem

	// InOtherMessage says that a duplicate is stored in another message, or that a stored document equals one in another context.
	InOtherMessage bool
	// Older says that it was rejected because of [Batch.KeepNewer].
	Older bool
}

// Loaded is the result of Load.
type Loaded struct {
	Outcomes   []Outcome // one for each arrival
	Superseded []Superseded
}

// Superseded is the digest of a message that was once rejected whole, and has
// now been read. Pass it to [DB.DeleteSuperseded] when all its documents are committed.
type Superseded record.Digest

// Load stores or rejects each arrival, durably. It returns [ErrStale] if the
// mappings have changed. After any error, loading the batch again is safe.
func (db *DB) Load(ctx context.Context, b Batch) (Loaded, error) {
	loaded := Loaded{Outcomes: make([]Outcome, len(b.Arrivals))}
	try := func(from, to int) error {
		part := b
		part.Arrivals = b.Arrivals[from:to]
		err := db.commit(ctx, part, loaded.Outcomes[from:to], &loaded.Superseded)
		if err == nil {
			b.Chunks = nil
		}
		return err
	}
	err := bisect(0, len(b.Arrivals), try, func(at int, refusal error) error {
		rejected := *b.Arrivals[at]
		rejected.Problem = refused(&rejected, refusal)
		b.Arrivals = slices.Clone(b.Arrivals)
		b.Arrivals[at] = &rejected
		return try(at, at+1)
	})
	return loaded, err
}

// commit loads a batch in one transaction. Locks are taken in sorted order, but
// users' indexes and transactions can still deadlock with it.
func (db *DB) commit(ctx context.Context, b Batch, outcomes []Outcome, superseded *[]Superseded) error {
	return db.retry(ctx, func(conn *pgx.Conn) error {
		l := load{Batch: b, conn: conn, outcomes: outcomes}
		err := l.run(ctx)
		if err == nil {
			*superseded = append(*superseded, l.superseded...)
		}
		return err
	})
}

// load is one transaction of Load.
type load struct {
	Batch
	conn          *pgx.Conn
	outcomes      []Outcome
	messages      map[record.Digest]messageRow // by fingerprint
	superseded    []Superseded
	existing      map[*record.Arrival]*existingDocument
	others        map[*record.Arrival]*otherDocument
	reservations  []*reservation // in order of arrival
	reservationOf []*reservation // for each arrival; nil if it came with a problem, or was found by its position or under another mapping
}

func (l *load) run(ctx context.Context) error {
	if err := l.begin(ctx); err != nil {
		return err
	}
	if err := l.addMessages(ctx); err != nil {
		return err
	}
	if err := l.findExisting(ctx); err != nil {
		return err
	}
	if err := l.findUnderOtherMappings(ctx); err != nil {
		return err
	}
	if err := l.reserveIdentities(ctx); err != nil {
		return err
	}
	if l.Reserved != nil {
		l.Reserved()
	}
	var batch pgx.Batch
	l.decide(&batch)
	l.queueFindEqual(&batch)
	l.queueChunks(&batch)
	l.queueRejects(&batch)
	l.queueIntake(&batch)
	if err := l.conn.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	var rows copier
	for _, r := range l.reservations {
		if r.toStore != nil {
			rows.add(r.id, &r.toStore.Document)
		}
	}
	return explainRowSecurity(rows.send(ctx, l.conn.PgConn(), InSchema, "commit"))
}

func (l *load) begin(ctx context.Context) error {
	var locks []string
	for _, a := range l.Arrivals {
		if a.Mapping != nil && !slices.Contains(locks, a.Mapping.Name) {
			locks = append(locks, a.Mapping.Name)
		}
	}
	var batch pgx.Batch
	batch.Queue(beginWriting)
	batch.Queue(textSettings)
	batch.Queue(ByIndex)
	batch.Queue(skipTriggers)
	queueSharedLocks(&batch, locks...)
	l.Catalog.queueCheck(&batch)
	l.queueFindMessages(&batch)
	return l.conn.SendBatch(ctx, &batch).Close()
}

// queueIntake counts what is arriving now. A replay is no arrival.
func (l *load) queueIntake(batch *pgx.Batch) {
	counts := map[string]map[record.Status]int{}
	for i, a := range l.Arrivals {
		if !a.Message.ReceivedAt.IsZero() {
			continue
		}
		name := mappingName(a)
		if counts[name] == nil {
			counts[name] = map[record.Status]int{}
		}
		counts[name][l.outcomes[i].Status]++
	}
	for name, n := range counts {
		// An hour gets another row only while its others are locked, so that no load waits and the table stays small.
		batch.Queue(`
			with updated as (
				update idocdb.intake set (stored, duplicates, rejected) = (stored + $2, duplicates + $3, rejected + $4)
				where ctid = (select ctid from idocdb.intake
					where at >= date_trunc('hour', now(), 'UTC') and at < date_trunc('hour', now(), 'UTC') + interval '1 hour' and mapping = $1
					limit 1 for update skip locked)
				returning 1)
			insert into idocdb.intake (mapping, stored, duplicates, rejected) select $1, $2, $3, $4 where not exists (table updated)`,
			name, n[record.Stored], n[record.Duplicate], n[record.Rejected])
	}
}

func mappingName(a *record.Arrival) string {
	if a.Mapping == nil {
		return a.RetiredMapping
	}
	return a.Mapping.Name
}
