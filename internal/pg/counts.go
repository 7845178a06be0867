package pg

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/record"
)

// Counts returns the running counts, or else counts by reading everything.
func (db *DB) Counts(ctx context.Context, readAll bool) (record.Counts, error) {
	totals := "idocdb.totals"
	if readAll {
		totals = "idocdb.count_all()"
	}
	catalog, err := db.Catalog(ctx)
	if err != nil {
		return record.Counts{}, err
	}
	counts, types := record.Counts{Types: make([]record.TypeCount, len(catalog.Mappings))}, map[string]*record.TypeCount{}
	var batch pgx.Batch
	batch.Queue("begin isolation level repeatable read read only")
	batch.Queue(ByIndex)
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
		counts.Outbox, err = pgx.CollectRows(rows, pgx.RowToStructByPos[record.OutboxCount])
		return err
	})
	batch.Queue("set local enable_seqscan = on")
	batch.Queue(`select subject[1], coalesce(subject[2], ''), sum(amount) from ` + totals + ` group by 1, 2`).Query(func(rows pgx.Rows) error {
		var what, name string
		var amount int64
		_, err := pgx.ForEachRow(rows, []any{&what, &name, &amount}, func() error {
			addTotal(&counts, what, name, amount, types[name])
			return nil
		})
		return err
	})
	batch.Queue("commit")
	err = db.Session(ctx, func(conn *pgx.Conn) error { return conn.SendBatch(ctx, &batch).Close() })
	slices.SortFunc(counts.Outbox, func(a, b record.OutboxCount) int {
		return cmp.Or(cmp.Compare(a.Destination, b.Destination), cmp.Compare(a.State, b.State))
	})
	return counts, err
}

// addTotal takes a total. Its type is nil unless the name is that of a current mapping.
func addTotal(c *record.Counts, what, name string, amount int64, t *record.TypeCount) {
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
			c.Outbox = append(c.Outbox, record.OutboxCount{Destination: name, State: record.Sent, Documents: amount})
		}
	}
}
