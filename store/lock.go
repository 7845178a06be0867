package store

import (
	"slices"

	"github.com/jackc/pgx/v5"
)

// Advisory locks keep changes apart from loads and exports. There is one for
// each mapping, shared by those who use its tables and taken alone to change
// them, and catalogLock, shared by loads and taken alone to delete messages.
const catalogLock = ""

const (
	lockShared        = `select pg_advisory_xact_lock_shared(hashtext('idocdb'), hashtext(name)) from unnest($1::text[]) name`
	lockAlone         = `select pg_advisory_xact_lock(hashtext('idocdb'), hashtext(name)) from unnest($1::text[]) name`
	lockSessionShared = `select pg_advisory_lock_shared(hashtext('idocdb'), hashtext(name)) from unnest($1::text[]) name`
)

// queueLocks takes locks in the one order that everybody uses.
func queueLocks(batch *pgx.Batch, statement string, names ...string) {
	batch.Queue(statement, slices.Compact(slices.Sorted(slices.Values(names))))
}
