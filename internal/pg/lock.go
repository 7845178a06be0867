package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Each mapping has an advisory lock, which is shared to write its tables and exclusive to change them.
// Like every lock here it ends with its transaction, because a pooler may give the next one another session.

func lockExclusive(mapping string) string {
	return `select pg_advisory_xact_lock(hashtext('idocdb'), hashtext(` + literal(mapping) + `))`
}

// queueSharedLocks takes the locks of mappings in the one order that everybody uses.
func queueSharedLocks(tx *transaction, mappings ...string) {
	tx.queue(`select pg_advisory_xact_lock_shared(hashtext('idocdb'), hashtext(name)) from unnest($1::text[]) name`, slices.Compact(slices.Sorted(slices.Values(mappings))))
}

// lockPatience is how long a request for an exclusive lock waits, and so how long loads wait behind it.
// It is above the default deadlock_timeout, after which PostgreSQL cancels an autovacuum that is in the way.
const lockPatience = 1200 * time.Millisecond

// limitLockWaits gives each later lock of the transaction the whole patience.
var limitLockWaits = fmt.Sprintf("set local lock_timeout = %d", lockPatience.Milliseconds())

// withinPatience joins statements that take locks into a script in which they share one lockPatience.
func withinPatience(statements ...string) string {
	rest := fmt.Sprintf(`select set_config('lock_timeout',
		greatest(1, %d - 1000 * date_part('epoch', clock_timestamp() - statement_timestamp()))::int::text, true);`, lockPatience.Milliseconds())
	return rest + strings.Join(statements, ";"+rest) + ";" + limitLockWaits
}

// lockTables returns a statement for each table.
func lockTables(tables []string, mode string) []string {
	return each(tables, func(table string) string { return "lock " + table + " in " + mode + " mode" })
}

// givingWay runs work in a transaction that takes exclusive locks; work must commit it. If a lock is not granted soon, the
// transaction is rolled back, so that the loads behind it can go on. Waiting is then called if it is set, and work runs again after a pause.
func (db *DB) givingWay(ctx context.Context, work func(*transaction), waiting func()) error {
	const lockNotAvailable, longestPause = "55P03", 4 * time.Second
	for pause := time.Second / 2; ; pause = min(2*pause, longestPause) {
		err := db.session(ctx, func(tx *transaction) {
			tx.exec(beginWriting, noTimeouts, limitLockWaits, textSettings, skipTriggers)
			work(tx)
		})
		if !hasCode(err, lockNotAvailable, deadlock) || isRaised(err) {
			return err
		}
		if waiting != nil {
			waiting()
		}
		if !sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// blockers returns the server processes that have held a lock on one of the tables for longer than we wait.
func (db *DB) blockers(ctx context.Context, tables []string) (processes []int32, _ error) {
	err := db.pool.QueryRow(ctx, `
		select array(
			select distinct pid from pg_locks l join pg_stat_activity a using (pid)
			where granted and l.database = a.datid and relation in (select to_regclass(t) from unnest($1::text[]) t) and a.datname = current_database()
				and (xact_start > now() - interval '1 second') is not true order by 1)`, tables).Scan(&processes)
	return processes, err
}

// A Process is a session of the server. What the role may not see is empty.
type Process struct {
	ID                int32
	User, Application string
	State             string
	Since             *time.Time // when its transaction began
}

// Processes describes those that still exist.
func (db *DB) Processes(ctx context.Context, ids []int32) ([]Process, error) {
	return selectAll[Process](ctx, db, `
		select pid, coalesce(usename::text, ''), coalesce(application_name, ''), coalesce(state, ''), xact_start
		from pg_stat_activity where pid = any($1) order by pid`, ids)
}
