package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/storage"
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

// Counts counts the documents and rejects of each type.
func (s *Store) Counts(ctx context.Context) (Counts, error) {
	catalog, err := s.db().Catalog(ctx)
	if err != nil {
		return Counts{}, err
	}
	counts := Counts{Types: make([]TypeCount, len(catalog.Mappings))}
	var batch pgx.Batch
	for i, m := range catalog.Mappings {
		t := &counts.Types[i]
		t.Mapping = m.Name
		batch.Queue(`select
			(select max(version) from idocdb.mappings where name = $1),
			(select count(*) from `+storage.InSchema(m, m.Tables[0])+`),
			(select count(*) from idocdb.rejects where mapping = $1),
			(select max(received_at) from idocdb.documents where mapping = $1)`, m.Name,
		).QueryRow(func(row pgx.Row) error {
			err := row.Scan(&t.Version, &t.Documents, &t.Rejects, &t.LastReceived)
			counts.Documents += t.Documents
			return err
		})
	}
	batch.Queue(`select
		(select count(*) from idocdb.rejects),
		(select count(*) from idocdb.messages),
		(select coalesce(sum(octet_length(data)), 0) from idocdb.originals)`,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&counts.Rejects, &counts.Messages, &counts.OriginalBytes) })
	batch.Queue(`
		select destination, state, count(*) from (
			select distinct on (document, destination) destination, state from idocdb.outbox order by document, destination, id desc) latest
		group by 1, 2 order by 1, 2`,
	).Query(func(rows pgx.Rows) (err error) {
		counts.Outbox, err = pgx.CollectRows(rows, pgx.RowToStructByPos[OutboxCount])
		return err
	})
	err = s.db().Pool().SendBatch(ctx, &batch).Close()
	return counts, err
}
