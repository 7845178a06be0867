package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
)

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
	Destination string          `json:"destination"`
	State       record.Delivery `json:"state"`
	Documents   int64           `json:"documents"`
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

// Counts returns running counts, so its time does not grow with the number of documents.
// They miss what was changed while triggers were disabled.
func (s *Store) Counts(ctx context.Context) (Counts, error) { return s.counts(ctx, "idocdb.totals") }

// CountAll is [Store.Counts] by reading everything.
func (s *Store) CountAll(ctx context.Context) (Counts, error) {
	return s.counts(ctx, "idocdb.count_all()")
}

func (s *Store) counts(ctx context.Context, totals string) (Counts, error) {
	catalog, err := s.db().Catalog(ctx)
	if err != nil {
		return Counts{}, err
	}
	counts, types := Counts{Types: make([]TypeCount, len(catalog.Mappings))}, map[string]*TypeCount{}
	var batch pgx.Batch
	batch.Queue("begin isolation level repeatable read read only")
	batch.Queue(pg.ByIndex)
	for i, m := range catalog.Mappings {
		t := &counts.Types[i]
		t.Mapping, types[m.Name] = m.Name, t
		batch.Queue(`select (select max(version) from idocdb.mappings where name = $1), (select max(received_at) from idocdb.documents where mapping = $1)`,
			m.Name).QueryRow(func(row pgx.Row) error { return row.Scan(&t.Version, &t.LastReceived) })
	}
	// Only those that are not sent are looked up. The rest of a destination's documents are sent.
	batch.Queue(`
		select destination, state, count(*) from (select * from idocdb.outbox where state <> 'sent' offset 0) o
		where id = (select max(id) from (select id, destination from idocdb.outbox where document = o.document offset 0) entries
			where destination = o.destination)
		group by 1, 2`,
	).Query(func(rows pgx.Rows) (err error) {
		counts.Outbox, err = pgx.CollectRows(rows, pgx.RowToStructByPos[OutboxCount])
		return err
	})
	batch.Queue("set local enable_seqscan = on")
	batch.Queue(`select subject[1], coalesce(subject[2], ''), sum(amount) from ` + totals + ` group by 1, 2`).Query(func(rows pgx.Rows) error {
		var what, name string
		var amount int64
		_, err := pgx.ForEachRow(rows, []any{&what, &name, &amount}, func() error {
			counts.add(what, name, amount, types[name])
			return nil
		})
		return err
	})
	batch.Queue("commit")
	err = s.db().Session(ctx, func(conn *pgx.Conn) error { return conn.SendBatch(ctx, &batch).Close() })
	slices.SortFunc(counts.Outbox, func(a, b OutboxCount) int {
		return cmp.Or(cmp.Compare(a.Destination, b.Destination), cmp.Compare(a.State, b.State))
	})
	return counts, err
}

// add takes a total. Its type is nil unless the name is that of a current mapping.
func (c *Counts) add(what, name string, amount int64, t *TypeCount) {
	switch what {
	case "messages":
		c.Messages = amount
	case "originals":
		c.OriginalBytes = amount
	case "documents":
		if t != nil {
			t.Documents, c.Documents = amount, c.Documents+amount
		}
	case "rejects":
		if c.Rejects += amount; t != nil {
			t.Rejects = amount
		}
	case "outbox":
		for _, other := range c.Outbox {
			if other.Destination == name {
				amount -= other.Documents
			}
		}
		if amount > 0 {
			c.Outbox = append(c.Outbox, OutboxCount{name, record.Sent, amount})
		}
	}
}
