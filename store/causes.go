package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/record"
)

// Cause is what the rejects of a group have in common. Unlike in a RejectFilter, an empty field matches only itself.
type Cause struct {
	Mapping string
	Reason  record.Reason
	Path    string
}

// RejectGroup counts the rejects that have one cause.
type RejectGroup struct {
	Cause
	Count int64
}

// RejectGroups returns a page of groups, the largest first: of one mapping, or of all if it is empty.
func (s *Store) RejectGroups(ctx context.Context, mapping string, skip int64, limit int) ([]RejectGroup, error) {
	rows, _ := s.pool.Query(ctx, `
		select mapping, reason, path, count(*) from idocdb.rejects where $1 in ('', mapping)
		group by 1, 2, 3 order by 4 desc, 1, 2, 3 offset $2 limit $3`, mapping, skip, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[RejectGroup])
}

// RejectIDs returns the ids above after of the rejects with a cause, in order. A limit of 0 is none.
// The result is never nil, so that as a RejectFilter's IDs it selects no others.
func (s *Store) RejectIDs(ctx context.Context, c Cause, after int64, limit int) ([]int64, error) {
	rows, _ := s.pool.Query(ctx, `
		select id from idocdb.rejects where (mapping, reason, path) = ($1, $2, $3) and id > $4
		order by id limit nullif($5::bigint, 0)`, c.Mapping, string(c.Reason), c.Path, after, limit)
	return pgx.AppendRows([]int64{}, rows, pgx.RowTo[int64])
}
