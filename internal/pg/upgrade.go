package pg

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
	"example.com/idocdb/migrations"
)

// upgrade does what the migrations have left to the program, because it needs a mapping or a parser. It uses no originals.
// Each mapping is one transaction. One that is retired, lacks a table, or has steps that this program lacks, waits for a later call.
func (db *DB) upgrade(ctx context.Context) error {
	type task struct {
		Name, Source, Canonical string
		Version                 int
	}
	rows, _ := db.pool.Query(ctx, `
		select distinct on (u.mapping) u.mapping, coalesce(source, ''), coalesce(canonical, ''), coalesce(version, 0)
		from idocdb.upgrades u left join idocdb.mappings m on m.name = u.mapping
		where u.mapping = '' or exists (select from pg_namespace where nspname = u.mapping) order by u.mapping, version desc`)
	tasks, err := pgx.CollectRows(rows, pgx.RowToStructByPos[task])
	if err != nil {
		return err
	}
	for _, t := range tasks {
		var m *metadata.Mapping
		if t.Name != "" {
			if m, err = db.parse(t.Name, t.Version, t.Source, t.Canonical); err != nil {
				return err
			}
			if missing, _ := m.MissingStep(); missing != "" {
				continue
			}
		}
		err := db.GivingWay(ctx, func(conn *pgx.Conn) error {
			if err := db.upgradeIfPending(ctx, conn, m); err != nil {
				return err
			}
			_, err := conn.Exec(ctx, "commit")
			return err
		}, nil)
		if err != nil && !IsMissingTable(err) {
			return fmt.Errorf("upgrading %s to storage format %d: %w; run this as the owner of the tables, or fix the cause with `idocdb sql`",
				cmp.Or(t.Name, "the messages"), migrations.Version, WithDetail(err))
		}
	}
	return nil
}

// upgradeIfPending upgrades a mapping within a transaction, unless that is done. Nil stands for what belongs to no mapping.
func (db *DB) upgradeIfPending(ctx context.Context, conn *pgx.Conn, m *metadata.Mapping) error {
	var name string
	if m != nil {
		name = m.Name
	}
	// Another process that reaches this point waits here, and then finds nothing to do.
	var from int
	switch err := conn.QueryRow(ctx, `delete from idocdb.upgrades where mapping = $1 returning format`, name).Scan(&from); {
	case errors.Is(err, pgx.ErrNoRows):
		return nil
	case err != nil:
		return err
	case m == nil:
		return upgradeShared(ctx, conn, from)
	}
	return db.upgradeMapping(ctx, conn, m, from)
}

// upgradeShared upgrades the messages and the outbox from a format.
func upgradeShared(ctx context.Context, conn *pgx.Conn, from int) error {
	if err := maskDestinations(ctx, conn); err != nil {
		return err
	}
	if from == 1 {
		return upgradeFormat1Messages(ctx, conn)
	}
	return nil
}

// upgradeMapping upgrades a mapping's tables, documents and rejects from a format.
func (db *DB) upgradeMapping(ctx context.Context, conn *pgx.Conn, m *metadata.Mapping, from int) error {
	if _, err := conn.Exec(ctx, lockExclusive(m.Name)); err != nil {
		return err
	}
	if m.Records != nil {
		if err := db.upgradeLogs(ctx, conn, m); err != nil {
			return err
		}
	}
	if from == 1 {
		if err := upgradeFormat1Mapping(ctx, conn, m); err != nil {
			return err
		}
	}
	return indexRejects(ctx, conn, m.Name, m)
}
