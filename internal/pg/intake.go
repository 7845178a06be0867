package pg

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Intake counts the outcomes of the documents of one type that arrived in one period.
type Intake struct {
	Mapping                      string // empty if no mapping matched them
	Period                       int    // counted from 0
	Stored, Duplicates, Rejected int64
}

// Intake sums up what has arrived since a time, in periods of one length. It leaves out those in which nothing did.
func (db *DB) Intake(ctx context.Context, since time.Time, period time.Duration) ([]Intake, error) {
	rows, _ := db.pool.Query(ctx, `
		select mapping, floor(date_part('epoch', at - $1) / $2)::int, sum(stored), sum(duplicates), sum(rejected)
		from idocdb.intake where at >= $1 group by 1, 2 order by 1, 2`, since, period.Seconds())
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Intake])
}
