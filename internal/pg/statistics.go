package pg

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
)

// AnalyzeGrown renews the statistics of the tables in which objects are looked up, if they have doubled since the last time.
// Without any, a view of the current state may scan whole tables, and a private server seldom runs long enough for autovacuum.
// It is only an optimization, so it reports no error, and PostgreSQL skips a table that is locked or is not the role's own.
func (db *DB) AnalyzeGrown(ctx context.Context, mappings []*metadata.Mapping) {
	var tables []string
	for _, m := range mappings {
		for _, t := range m.Tables {
			if isLookedUp(t) {
				tables = append(tables, InSchema(m, t))
			}
		}
	}
	if len(tables) == 0 {
		return
	}
	var grown []string
	var batch pgx.Batch
	batch.Queue(`select set_config('lock_timeout', '10ms', true)`) // the size waits for an apply
	batch.Queue(`
		select array(select name from unnest($1::text[]) name join pg_class c on c.oid = to_regclass(name)
			where pg_relation_size(c.oid) / current_setting('block_size')::int > 2 * greatest(relpages, 50))`, tables,
	).QueryRow(into(&grown))
	_ = db.pool.SendBatch(ctx, &batch).Close()
	for _, table := range grown {
		_, _ = db.pool.Exec(ctx, "analyze (skip_locked) "+table)
	}
}
