// Package migrations creates and upgrades the catalog, the schema idocdb.
//
// The catalog's version is also the version of the storage format as a whole:
// residues, styles, and what the writers do by default.
package migrations

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5"
)

// Version is the format that this program reads and writes.
const Version = 3

//go:embed *.sql
var files embed.FS

// Up brings the catalog to [Version] in one transaction, and refuses a newer one. If there is
// nothing to do it only reads. Any number of processes may call it at once.
// The mappings' tables and documents follow when a store opens the database.
func Up(ctx context.Context, conn *pgx.Conn) error {
	d := driver{ctx: ctx, conn: conn}
	if version, dirty, err := d.Version(); err != nil || version == Version && !dirty {
		return err
	}
	err := pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(pgx.Tx) error { return run(d) })
	if err != nil {
		return fmt.Errorf("creating or upgrading the catalog: %w", err)
	}
	return nil
}

func run(d driver) error {
	source, err := iofs.New(files, ".")
	if err != nil {
		return err
	}
	m, err := migrate.NewWithInstance("iofs", source, "idocdb", d)
	if err != nil {
		return err
	}
	m.LockTimeout = math.MaxInt64 // another process may be upgrading a large database; the context ends the wait
	if err := m.Up(); !errors.Is(err, migrate.ErrNoChange) {
		return err
	}
	return nil
}

// driver lets golang-migrate work within one transaction of the caller's. The library's own
// driver locks the session, which a pooler may give to another client after each transaction.
type driver struct {
	database.Driver // stays nil: the caller owns the connection and migrations only go up, so nothing calls Open, Close or Drop

	ctx  context.Context // the interface has no parameter for it
	conn *pgx.Conn
}

func (d driver) exec(script string) error {
	_, err := d.conn.Exec(d.ctx, script)
	return err
}

// Lock waits for other upgrades. An upgrade takes as long as the database is large, so it has no time limit.
func (d driver) Lock() error {
	return d.exec(`select set_config('transaction_timeout', '0', true) where current_setting('transaction_timeout', true) is not null;
		set local citus.enable_ddl_propagation = off; -- on Citus, the catalog stays on the coordinator
		select pg_advisory_xact_lock(hashtext('idocdb migrations'))`)
}

// Unlock has nothing to do, since the lock ends with the transaction.
func (driver) Unlock() error { return nil }

// Version refuses a format that is newer than this program.
func (d driver) Version() (version int, dirty bool, _ error) {
	var exists bool
	err := d.conn.QueryRow(d.ctx, `select exists (select from pg_tables where schemaname = 'idocdb' and tablename = 'format')`).Scan(&exists)
	if err == nil && exists {
		err = d.conn.QueryRow(d.ctx, `select coalesce(max(version), 0), coalesce(bool_or(dirty), false) from idocdb.format`).Scan(&version, &dirty)
	}
	switch {
	case version > Version:
		return 0, false, fmt.Errorf("the database has format %d, and this program reads only up to format %d; upgrade idocdb", version, Version)
	case version == 0, version == 1 && dirty: // format 1 did not use one transaction, and its migration may run twice
		return database.NilVersion, false, err
	}
	return version, dirty, err
}

// SetVersion creates the table of the version before the first migration runs.
func (d driver) SetVersion(version int, dirty bool) error {
	script := fmt.Sprintf(`delete from idocdb.format; insert into idocdb.format values (%d, %t)`, version, dirty)
	if version == 1 && dirty {
		script = `create schema if not exists idocdb;
			create table if not exists idocdb.format (version bigint not null primary key, dirty boolean not null);` + script
	}
	return d.exec(script)
}

// Run runs a script of any number of statements.
func (d driver) Run(migration io.Reader) error {
	script, err := io.ReadAll(migration)
	if err != nil {
		return err
	}
	return d.exec(string(script))
}
