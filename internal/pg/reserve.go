package pg

import (
	"context"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/memory"
)

// A job reserves its memory before it reads, so that it holds no connection and no lock while it waits.

// ReserveDocuments reserves the memory to read the selected documents, a batch at a time.
// Of the selection it uses only the ids, or else the mapping's name.
func (db *DB) ReserveDocuments(ctx context.Context, sel Selection) error {
	const weights = `
		select d.weight::bigint + coalesce(octet_length(m.envelope), 0)
		from idocdb.documents d left join lateral (select envelope from idocdb.messages where id = d.message offset 0) m on true where `
	if sel.IDs == nil {
		return db.reserve(ctx, weights+"d.mapping = $1", sel.Type)
	}
	return db.reserve(ctx, weights+"d.id = any($1)", sel.IDs)
}

// ReserveRejects reserves the memory to read the inputs of the selected rejects, a batch at a time.
func (db *DB) ReserveRejects(ctx context.Context, f RejectFilter) error {
	var arguments []any
	if err := db.session(ctx, func(tx *transaction) { arguments = db.rejectArguments(tx, f) }); err != nil {
		return err
	}
	return db.reserve(ctx, `
		select case when r.position < 0 then least(m.size, $11) else octet_length(r.input)::bigint + coalesce(octet_length(m.envelope), 0) end
		from (select * from idocdb.rejects where `+rejectCondition+`) r,
			lateral (select size, envelope from idocdb.messages where id = r.message offset 0) m`, append(arguments, codec.InMemory)...)
}

// reserve reserves the memory for one batch, given a query for the weight of each item.
func (db *DB) reserve(ctx context.Context, weights string, arguments ...any) error {
	var total, heaviest int64
	err := db.pool.QueryRow(ctx, `select coalesce(sum(weight), 0)::bigint, coalesce(max(weight), 0) from (`+weights+`) items (weight)`,
		arguments...).Scan(&total, &heaviest)
	if err != nil {
		return err
	}
	return memory.Reserve(ctx, min(total, heaviest+batchBytes))
}

// readWeight reserves for rows as they arrive, in case they weigh more than the job has reserved.
type readWeight struct{ values, bytes, reserved int64 }

func (w *readWeight) add(ctx context.Context, fields [][]byte) error {
	w.values += int64(len(fields) - ownColumns)
	for _, field := range fields[ownColumns:] {
		w.bytes += int64(len(field))
	}
	const step = 64 << 10
	if weight := max(w.values, w.bytes); weight >= w.reserved+step {
		w.reserved = weight
		return memory.Reserve(ctx, weight)
	}
	return nil
}
