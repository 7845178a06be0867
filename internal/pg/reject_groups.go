package pg

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/record"
)

// Cause is what the rejects of a group have in common.
type Cause struct {
	Mapping  string
	IDocType string // only if no mapping matches them
	Reason   record.Reason
	Path     string
}

// RejectGroup counts the rejects that have one cause.
type RejectGroup struct {
	Cause
	Count int64
}

// RejectGroups returns a page of groups, the largest first: of one mapping, or of all if it is empty.
func (db *DB) RejectGroups(ctx context.Context, mapping string, skip int64, limit int) ([]RejectGroup, error) {
	rows, _ := db.pool.Query(ctx, `
		select subject[2], subject[3], subject[4], subject[5], sum(amount) from idocdb.totals where subject[1] = 'rejects' and $1 in ('', subject[2])
		group by subject having sum(amount) > 0 order by 5 desc, 1, 2, 3, 4 offset $2 limit $3`, mapping, skip, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[RejectGroup])
}

// CountRejects returns how many rejects have a cause.
func (db *DB) CountRejects(ctx context.Context, c Cause) (count int64, err error) {
	err = db.pool.QueryRow(ctx, `
		select coalesce(sum(amount), 0) from idocdb.totals where subject = 'rejects'::text || idocdb.reject_group($1, $2, $3, $4)`,
		c.Mapping, c.IDocType, string(c.Reason), c.Path).Scan(&count)
	return count, err
}
