// Package pg is all the SQL behind package store: loading batches, reading rows,
// searching, erasing, changing tables, the outbox and upgrades. The start of a file's name says which.
//
// Values travel as the text that PostgreSQL prints, because binary formats lose a number's scale.
package pg

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/idocdb/formatter"
	"example.com/idocdb/migrations"
)

// DB is a database. Goroutines may share it.
type DB struct {
	pool       *pgxpool.Pool
	ownsPool   bool
	keepsPlans bool // it may leave named statements in its sessions
	registry   *formatter.Registry
	turns      chan struct{} // has a place for each dispatch that may hold a connection, so that one is left for their work

	mu     sync.Mutex
	parsed map[string]storedMapping // the latest that was read, by name
}

const (
	oldestServer   = 15
	maxConnections = 64 // unless the URL has pool_max_conns; they are opened only on demand
	connectTimeout = 10 * time.Second
)

// Handle gives a public type its DB without exporting it. Embed it under an unexported name, and get the DB with [Of].
type Handle struct{ db *DB }

// NewHandle returns the handle of a DB.
func NewHandle(db *DB) Handle { return Handle{db} }

func (h Handle) database() *DB { return h.db }

// Of returns the DB behind a *store.Store.
func Of(s interface{ database() *DB }) *DB { return s.database() }

// Migrate creates or upgrades the catalog, and then the mappings' tables.
func (db *DB) Migrate(ctx context.Context) error {
	if err := db.session(ctx, func(tx *transaction) { tx.fail(migrations.Up(ctx, tx.conn)) }); err != nil {
		return err
	}
	return db.upgrade(ctx)
}

// Connect connects to the database at url, and changes nothing. A nil registry has the built-in steps.
func Connect(ctx context.Context, url string, registry *formatter.Registry) (*DB, error) {
	config, err := poolConfig(url)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db, err := Borrow(ctx, pool, registry)
	if err == nil && !strings.Contains(url, "default_query_exec_mode") {
		err = pool.AcquireFunc(ctx, func(c *pgxpool.Conn) (err error) {
			db.keepsPlans, err = isDirect(ctx, c)
			return err
		})
	}
	if err != nil {
		pool.Close()
		return nil, err
	}
	db.ownsPool = true
	return db, nil
}

// isDirect reports whether a connection is to a primary server, and has its session to itself. A pooler gives its clients process ids of its own.
func isDirect(ctx context.Context, c *pgxpool.Conn) (direct bool, err error) {
	err = c.QueryRow(ctx, `select not pg_is_in_recovery() and pg_backend_pid() = $1::bigint`, int64(c.Conn().PgConn().PID())).Scan(&direct)
	return direct, err
}

func poolConfig(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	given, _ := pgconn.ParseConfig(url) // it keeps the parameters that pgx consumes
	if given.RuntimeParams["pool_max_conns"] == "" {
		config.MaxConns = max(config.MaxConns, maxConnections)
	}
	conn := config.ConnConfig
	// Named statements belong to a session, which a pooler shares between its clients.
	if given.RuntimeParams["default_query_exec_mode"] == "" {
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	conn.RuntimeParams["client_encoding"] = "UTF8"
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "idocdb")
	return config, nil
}

// Borrow is Connect with the caller's pool, which Close leaves open.
func Borrow(ctx context.Context, pool *pgxpool.Pool, registry *formatter.Registry) (*DB, error) {
	if registry == nil {
		registry = formatter.NewRegistry()
	}
	db := &DB{pool: pool, registry: registry, parsed: map[string]storedMapping{}}
	db.turns = make(chan struct{}, max(1, pool.Stat().MaxConns()-1))
	return db, db.session(ctx, func(tx *transaction) { tx.fail(checkServer(tx.conn)) })
}

func checkServer(conn *pgx.Conn) error {
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s; create one with ENCODING 'UTF8'", encoding)
	}
	if encoding := conn.PgConn().ParameterStatus("client_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the pool's client_encoding is %s; set it to UTF8", encoding)
	}
	version := conn.PgConn().ParameterStatus("server_version")
	var major int
	if _, _ = fmt.Sscanf(version, "%d", &major); major < oldestServer {
		return fmt.Errorf("the server is PostgreSQL %s; idocdb needs %d or later", version, oldestServer)
	}
	return nil
}

// Pool returns the connections.
func (db *DB) Pool() *pgxpool.Pool { return db.pool }

// Registry returns the steps with which the stored mappings are read.
func (db *DB) Registry() *formatter.Registry { return db.registry }

// Close closes the connections, unless they are borrowed.
func (db *DB) Close() {
	if db.ownsPool {
		db.pool.Close()
	}
}

// session runs work on a connection of its own, and rolls back the transaction that work leaves open.
func (db *DB) session(ctx context.Context, work func(*transaction)) error {
	return db.pool.AcquireFunc(ctx, func(c *pgxpool.Conn) error {
		defer func() {
			if c.Conn().PgConn().TxStatus() != 'I' {
				_, _ = c.Exec(ctx, "rollback") // if it fails, the pool closes the connection
			}
		}()
		return steps(ctx, c.Conn(), work)
	})
}

// retry is session for work that is safe to repeat. It runs it again after a deadlock, and
// on a new connection if the old one is lost. It waits about three seconds for a server that restarts.
func (db *DB) retry(ctx context.Context, work func(*transaction)) error {
	const attempts = 6
	for attempt, pause := 1, time.Duration(0); ; attempt, pause = attempt+1, max(2*pause, 200*time.Millisecond) {
		lost := true // unless there is a connection, and it stays open
		err := db.session(ctx, func(tx *transaction) {
			work(tx)
			lost = !tx.send() && tx.conn.IsClosed()
		})
		if err == nil || !lost && !hasCode(err, deadlock) || attempt == attempts || ctx.Err() != nil {
			return err
		}
		if lost {
			db.pool.Reset() // after a restart, all the pool's connections are dead
		}
		if !sleep(ctx, pause) {
			return err
		}
	}
}

// sleep reports whether the time passed before ctx was done.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// beginWriting begins a transaction in which each statement sees what was committed while the one before it waited for a lock.
const beginWriting = "begin isolation level read committed"

// noTimeouts is for a transaction that waits for a client or a pipe, or lasts as long as the database is large.
// PostgreSQL has transaction_timeout only since version 17. As a query, it takes the transaction's snapshot.
const noTimeouts = `select set_config(name, '0', true) from unnest('{idle_in_transaction_session_timeout, transaction_timeout}'::text[]) name
	where current_setting(name, true) is not null`

// textSettings keeps the text of values from depending on the settings of the server, the role or the pool.
const textSettings = `select set_config('datestyle', 'ISO', true), set_config('timezone', 'UTC', true)`

// byIndex is for transactions that look rows up by key. Statistics lag behind
// a bulk load, and would have every batch scan the tables that it has filled.
const byIndex = `select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`
