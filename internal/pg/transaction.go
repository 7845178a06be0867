package pg

import (
	"cmp"
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A transaction runs statements until one fails. As in PostgreSQL, nothing runs after that, and queries find no rows.
// So work need not check each statement. It asks [transaction.send] before it acts on a result outside the database.
type transaction struct {
	ctx   context.Context
	conn  *pgx.Conn
	batch pgx.Batch // goes out in one round trip, before any other statement
	err   error     // the first
}

// steps returns the work for a connection that calls run, and returns its first error. Run must begin and commit.
func steps(ctx context.Context, run func(*transaction)) func(*pgx.Conn) error {
	return func(conn *pgx.Conn) error {
		tx := &transaction{ctx: ctx, conn: conn}
		run(tx)
		tx.send()
		return tx.err
	}
}

// fail does nothing if err is nil.
func (tx *transaction) fail(err error) { tx.err = cmp.Or(tx.err, err) }

// send sends what is queued, if anything, and reports whether all has succeeded so far.
func (tx *transaction) send() bool {
	if tx.err == nil {
		tx.fail(tx.conn.SendBatch(tx.ctx, &tx.batch).Close())
	}
	tx.batch = pgx.Batch{}
	return tx.err == nil
}

// do runs a step that returns its own error.
func (tx *transaction) do(step func(context.Context) error) {
	if tx.send() {
		tx.fail(step(tx.ctx))
	}
}

// run runs a statement that returns nothing of interest.
func (tx *transaction) run(statement string, arguments ...any) {
	if tx.send() {
		_, tx.err = tx.conn.Exec(tx.ctx, statement, arguments...)
	}
}

// exec runs statements that take no parameters, in one round trip.
func (tx *transaction) exec(statements ...string) { tx.run(strings.Join(statements, ";\n")) }

// A result passes the rows of a statement to a function, which must read them to their end or close them.
type result struct {
	read func(func(pgx.Rows) error)
}

// queue adds a statement to the batch. Its result is read when that is sent.
func (tx *transaction) queue(statement string, arguments ...any) result {
	return result{tx.batch.Queue(statement, arguments...).Query}
}

// query runs a statement as soon as its result is read.
func (tx *transaction) query(statement string, arguments ...any) result {
	return result{func(read func(pgx.Rows) error) {
		if tx.send() {
			rows, _ := tx.conn.Query(tx.ctx, statement, arguments...)
			tx.fail(read(rows))
		}
	}}
}

// each scans each row into the columns, and then calls visit.
func (r result) each(columns []any, visit func()) { r.read(eachRow(columns, visit)) }

// into scans the one row. If there is none, the columns keep their values.
func (r result) into(columns ...any) { r.each(columns, func() {}) }
