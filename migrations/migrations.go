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
	"math"

	"github.com/golang-migrate/migrate/v4"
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
