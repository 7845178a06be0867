package storage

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
		select mapping, case mapping when '' then idoc_type else '' end, reason, path, count(*) from idocdb.rejects where $1 in ('', mapping)
		group by 1, 2, 3, 4 order by 5 desc, 1, 2, 3, 4 offset $2 limit $3`, mapping, skip, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[RejectGroup])
}

// CountRejects returns how many rejects a filter selects, and the highest of their ids.
func (db *DB) CountRejects(ctx context.Context, f RejectFilter) (count, last int64, _ error) {
	arguments, err := db.RejectArguments(ctx, f)
	if err == nil {
		err = db.pool.QueryRow(ctx, `select count(*), coalesce(max(id), 0) from (select id from idocdb.rejects where `+RejectCondition+`) r`,
			arguments...).Scan(&count, &last)
	}
	return count, last, err
}
