package pg

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/singleflight"
)

// ErrNoAnswer is the cause with which a [Watchdog] cancels work.
var ErrNoAnswer = errors.New("the database does not answer")

// Watchdog lets work wait as long as it takes for a database that is busy, as with an apply,
// but not for one that has stopped answering, which TCP would notice only after many minutes.
type Watchdog struct {
	// Timeout is how long a ping may take. Silence is noticed within two and a half times that.
	Timeout time.Duration

	db    *DB
	pings singleflight.Group // all the work that waits shares one
}

// NewWatchdog returns a watchdog that notices silence within 20 seconds. Goroutines may share it.
func NewWatchdog(db *DB) *Watchdog { return &Watchdog{Timeout: 8 * time.Second, db: db} }

// Watch returns a context that is cancelled with [ErrNoAnswer] if the database goes silent before stop is called.
// Work that ends soon causes no ping.
func (w *Watchdog) Watch(parent context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	timeout := w.Timeout
	timer := time.AfterFunc(timeout/2, func() {
		for {
			if _, err, _ := w.pings.Do("", func() (any, error) { return nil, w.ping(timeout) }); err != nil {
				cancel(err)
			}
			if !sleep(ctx, timeout/2) {
				return
			}
		}
	})
	return ctx, func() { timer.Stop(); cancel(nil) }
}

// ping keeps trying until the timeout, so that a restart is not taken for silence. An error from the server is an answer too.
func (w *Watchdog) ping(timeout time.Duration) error {
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(timeout / 16) {
		err := w.db.probe(context.Background(), time.Until(deadline), func(tx *transaction) { tx.fail(tx.conn.Ping(tx.ctx)) })
		if err == nil || serverError(err).Code != "" {
			return nil
		}
	}
	w.db.pool.Reset() // the pool's other connections would not answer either
	return ErrNoAnswer
}

// probe runs a short check on one of the pool's connections. Waiting for a full pool says nothing
// about the database, so the check then gets the same time again, on a connection outside the pool.
func (db *DB) probe(parent context.Context, timeout time.Duration, check func(*transaction)) error {
	ctx, cancel := context.WithTimeout(parent, timeout)
	defer cancel()
	err := db.session(ctx, check)
	if pool := db.pool.Stat(); err == nil || ctx.Err() == nil || pool.TotalConns() < pool.MaxConns() {
		return err
	}
	ctx, cancel = context.WithTimeout(parent, timeout)
	defer cancel()
	config := db.pool.Config() // with its hooks, which may supply the password or set the role
	config.MinConns, config.MinIdleConns = 0, 0
	spare, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, spare.Close) // closing waits for a server that is silent
	return spare.AcquireFunc(ctx, func(c *pgxpool.Conn) error { return steps(ctx, c.Conn(), check) })
}

// CheckWritable says why a load could not write now, or returns nil. It changes nothing, and locks no mapped table.
func (db *DB) CheckWritable(ctx context.Context, timeout time.Duration) error {
	return db.probe(ctx, timeout, func(tx *transaction) {
		tables := []string{
			"idocdb.messages", "idocdb.originals", "idocdb.documents", "idocdb.copies", "idocdb.replaced", "idocdb.rejects", "idocdb.intake", "idocdb.pending_changes",
		}
		for _, m := range db.readCatalog(tx).Mappings {
			tables = append(tables, each(tablesOf(m), mappedTable.name)...)
		}
		// A table that does not exist gives NULL, and passes: an apply may just have dropped it.
		const query = `
			select current_setting('transaction_read_only')::boolean, coalesce(
				(select min(name) from unnest($1::text[]) name where not has_any_column_privilege(to_regclass(name), 'insert')),
				(select min(name) from unnest(array['idocdb.message_ids', 'idocdb.document_ids']) name where not has_sequence_privilege(name, 'usage, update')),
				'')`
		var readOnly bool
		var denied string
		switch tx.query(query, pgx.QueryExecModeExec, tables).into(&readOnly, &denied); {
		case readOnly:
			tx.fail(errors.New("the database is read-only; connect to the primary server, with default_transaction_read_only off"))
		case denied != "":
			tx.fail(fmt.Errorf("the role may not write to %s; grant it INSERT on the tables and USAGE on the sequences", denied))
		}
	})
}
