package pg

import (
	"context"
	"slices"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Batch is what one call of Load commits.
type Batch struct {
	Catalog  *Catalog // that the arrivals were read with
	Chunks   []Chunk
	Arrivals []*record.Arrival
	Policy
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
	Replaced       bool // it is stored in the place of an earlier version
	Older          bool // it is tried again, and is rejected because the stored version arrived later
	Pruned         bool // it duplicates a pruned document, so its message keeps no original
	Deleted        bool // it counts as a duplicate, since it is a record that was deleted from its log
}

// Loaded is the result of Load.
type Loaded struct {
	Outcomes []Outcome // one for each arrival
	// Superseded has the digests of messages that were once rejected whole, and have
	// now been read. Pass them to [DB.DeleteSuperseded] when all their documents are committed.
	Superseded []record.Digest
}

// Load stores or rejects each arrival, durably. It returns [ErrStale] if the
// mappings have changed. After any error, loading the batch again is safe.
func (db *DB) Load(ctx context.Context, b Batch) (Loaded, error) {
	loaded := Loaded{Outcomes: make([]Outcome, len(b.Arrivals))}
	// Locks are taken in sorted order, but users' indexes and transactions can still deadlock with a load.
	try := func(from, to int) error {
		return db.retry(ctx, func(tx *transaction) {
			l := load{Batch: b, transaction: tx, outcomes: loaded.Outcomes[from:to], messages: map[record.Digest]messageRow{}}
			l.Arrivals, l.keepsPlans = b.Arrivals[from:to], db.keepsPlans
			l.begin()
			l.addMessages()
			l.find()
			if l.send() && l.commit() {
				b.Chunks, loaded.Superseded = nil, append(loaded.Superseded, l.superseded...)
			}
		})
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

// load is one transaction of Load.
type load struct {
	Batch
	*transaction
	outcomes   []Outcome
	messages   map[record.Digest]messageRow // by fingerprint
	superseded []record.Digest

	entries   []*entry                            // one for each arrival
	documents map[int64]*storedDocument           // that were read
	twins     map[record.Digest][]*storedDocument // by identity, the oldest first
}

// commit writes what the load has decided, and reports whether it is committed.
func (l *load) commit() bool {
	if l.Reserved != nil {
		l.Reserved()
	}
	w := l.judge()
	l.queueWrites(w)
	l.queueFindEqual()
	l.queueOriginals()
	l.queueRejects()
	l.queueIntake()
	rows := copier{stores: true}
	for _, d := range w.stored {
		rows.add(d.id, &w.rowsFrom[d].Document)
	}
	l.copyRows(&rows, inSchema, w.afterRows+"commit")
	return l.err == nil
}

func (l *load) begin() {
	matched := filter(l.Arrivals, func(a *record.Arrival) bool { return a.Mapping != nil })
	l.queue(beginWriting)
	l.queue(textSettings)
	l.queue(byIndex)
	l.queue(skipTriggers)
	shareSettings(l.transaction, each(matched, func(a *record.Arrival) *metadata.Mapping { return a.Mapping }), "enable_seqscan = off") // for the foreign keys, as in byIndex
	queueSharedLocks(l.transaction, each(matched, mappingName)...)
	l.Catalog.queueCheck(l.transaction)
	l.findMessages()
}

// queueIntake counts what is arriving now. A replay is no arrival.
func (l *load) queueIntake() {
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
		l.queue(`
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

// eachID scans rows of an id and a digest.
func (r result) eachID(visit func(int64, record.Digest)) {
	var id int64
	var digest record.Digest
	r.each([]any{&id, fromUUID(&digest)}, func() { visit(id, digest) })
}
