package pg

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/destination"
)

// maskDestinations gives the entries of formats 1 and 2 the names that their URLs have now, and hides the secrets that answers repeated.
// The migration has emptied outbox_backlogs.
func maskDestinations(ctx context.Context, conn *pgx.Conn) error {
	// A total keeps its name after the documents are deleted.
	rows, _ := conn.Query(ctx, `select destination from idocdb.outbox union select subject[2] from idocdb.totals where subject[1] = 'outbox'`)
	stored, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	var batch pgx.Batch
	for _, old := range stored {
		name, secrets, err := destination.Name(old)
		if err != nil {
			return err
		}
		if name == old {
			continue
		}
		for _, secret := range secrets {
			batch.Queue(`update idocdb.outbox set detail = replace(detail, $2, $3) where destination = $1 and state <> 'sent' and strpos(detail, $2) > 0`,
				old, Storable(secret), destination.Hidden)
		}
		batch.Queue(`update idocdb.outbox set destination = $2 where destination = $1`, old, name)
	}
	if batch.Len() > 0 {
		batch.Queue(`select idocdb.recount()`)
		batch.Queue(`analyze idocdb.outbox, idocdb.totals`) // the statistics have the names too
	}
	return conn.SendBatch(ctx, &batch).Close()
}
