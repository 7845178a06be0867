package pg

import (
	"cmp"
	"context"
	"reflect"
	"slices"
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
	// keepsPlans makes the queued statements named ones. Their texts must be few, and their columns must never change.
	keepsPlans bool
}

// steps runs work on a connection, and returns its first error. Work must begin and commit.
func steps(ctx context.Context, conn *pgx.Conn, work func(*transaction)) error {
	tx := &transaction{ctx: ctx, conn: conn}
	work(tx)
	tx.send()
	return tx.err
}

// committed puts work between [beginWriting] and a commit. If it only queues statements, all that is one round trip.
func committed(work func(*transaction)) func(*transaction) {
	return func(tx *transaction) {
		tx.queue(beginWriting)
		work(tx)
		tx.queue("commit")
	}
}

// fail does nothing if err is nil.
func (tx *transaction) fail(err error) { tx.err = cmp.Or(tx.err, err) }

// send sends what is queued, if anything, and reports whether all has succeeded so far.
func (tx *transaction) send() bool {
	for _, queued := range tx.batch.QueuedQueries {
		if tx.keepsPlans && tx.err == nil {
			_, tx.err = tx.conn.Prepare(tx.ctx, queued.SQL, queued.SQL) // once for each connection
		}
	}
	if tx.err == nil {
		tx.fail(tx.conn.SendBatch(tx.ctx, &tx.batch).Close())
	}
	tx.batch = pgx.Batch{}
	return tx.err == nil
}

// run runs a statement that returns nothing of interest.
func (tx *transaction) run(statement string, arguments ...any) {
	if tx.send() {
		_, tx.err = tx.conn.Exec(tx.ctx, statement, arguments...)
	}
}

// exec runs statements that take no parameters, in one round trip.
func (tx *transaction) exec(statements ...string) { tx.run(strings.Join(statements, ";\n")) }

// ask is exec that returns, for each value that the statements select, whether it is true.
// It leaves no portal open, which would hold a snapshot.
func (tx *transaction) ask(statements ...string) (answers []bool) {
	if !tx.send() {
		return nil
	}
	results, err := tx.conn.PgConn().Exec(tx.ctx, strings.Join(statements, ";\n")).ReadAll()
	tx.fail(err)
	for _, result := range results {
		answers = append(answers, each(slices.Concat(result.Rows...), func(value []byte) bool { return string(value) == "t" })...)
	}
	return answers
}

// A result passes the rows of a statement to a function, which must read them to their end or close them.
type result struct {
	tx   *transaction
	read func(func(pgx.Rows) error)
}

// queue adds a statement to the batch. Its result is read when that is sent.
func (tx *transaction) queue(statement string, arguments ...any) result {
	return result{tx, tx.batch.Queue(statement, arguments...).Query}
}

// A rowSet is rows for a statement, which takes them as one array for each column.
type rowSet []reflect.Value

// add appends a row. A column has the same type in all rows, since pgx may have to choose its encoding by that.
func (s *rowSet) add(values ...any) {
	for i, value := range values {
		if i == len(*s) {
			*s = append(*s, reflect.New(reflect.SliceOf(reflect.TypeOf(value))).Elem())
		}
		column := (*s)[i]
		column.Grow(1) // unlike reflect.Append, this seldom allocates
		column.SetLen(column.Len() + 1)
		column.Index(column.Len() - 1).Set(reflect.ValueOf(value))
	}
}

// queueFor queues a statement that takes the arrays of some rows, and then the arguments. Without a row, it does nothing.
func (tx *transaction) queueFor(rows rowSet, statement string, arguments ...any) result {
	if rows == nil {
		return result{tx, func(func(pgx.Rows) error) {}}
	}
	return tx.queue(statement, append(each(rows, reflect.Value.Interface), arguments...)...)
}

// query runs a statement as soon as its result is read.
func (tx *transaction) query(statement string, arguments ...any) result {
	return result{tx, func(read func(pgx.Rows) error) {
		if tx.send() {
			rows, _ := tx.conn.Query(tx.ctx, statement, arguments...)
			tx.fail(read(rows))
		}
	}}
}

// each scans each row into the columns, and then calls visit. It stops if that fails the transaction.
func (r result) each(columns []any, visit func()) {
	r.read(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, columns, func() error {
			visit()
			return r.tx.err
		})
		return err
	})
}

// into scans the one row. If there is none, the columns keep their values.
func (r result) into(columns ...any) { r.each(columns, func() {}) }

// selectAll is [collect] for a single statement, which goes straight to the pool.
func selectAll[T any](ctx context.Context, db *DB, statement string, arguments ...any) ([]T, error) {
	rows, _ := db.pool.Query(ctx, statement, arguments...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// collect scans each row into the fields of a struct, in their order.
func collect[T any](list *[]T, r result) {
	r.read(func(rows pgx.Rows) (err error) {
		*list, err = pgx.CollectRows(rows, pgx.RowToStructByPos[T])
		return err
	})
}
