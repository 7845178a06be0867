package pg

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Behind reports whether a mapping equals an earlier version of its name, and evolving has made all later ones.
func (db *DB) Behind(ctx context.Context, m *metadata.Mapping) (isBehind bool, err error) {
	err = db.session(ctx, func(tx *transaction) { isBehind, tx.err = db.isBehind(ctx, tx.conn, m) })
	return isBehind, err
}

func (db *DB) isBehind(ctx context.Context, conn *pgx.Conn, m *metadata.Mapping) (bool, error) {
	// The first of those versions may be from a program that wrote the same meaning in another way.
	var texts []string
	err := conn.QueryRow(ctx, `
		select array(select canonical from idocdb.mappings,
				(select max(version) as last, max(version) filter (where evolved is null) as applied from idocdb.mappings where name = $1) v
			where name = $1 and version < last and version >= coalesce(applied, 0) and (canonical = $2 or version = applied))`,
		m.Name, m.Canonical()).Scan(&texts)
	return slices.Contains(texts, m.Canonical()) || slices.ContainsFunc(texts, func(text string) bool {
		stored, err := metadata.Parse(m.File, []byte(text), metadata.Options{Registry: db.registry})
		return err == nil && stored.Canonical() == m.Canonical()
	}), err
}

// queueRetired notes, with the current version, the names that a change takes away.
func queueRetired(batch *pgx.Batch, change *metadata.Change) {
	var retired []string
	for _, old := range change.Old.Tables {
		if t := change.Tables.New(old); t != nil && t.Name != old.Name {
			retired = append(retired, old.Name)
		}
		for _, c := range old.Columns {
			if change.Columns.New(c) == nil {
				retired = append(retired, old.Name+"."+c.Name)
			}
		}
	}
	batch.Queue(`update idocdb.mappings set retired = $2 where name = $1 and version = (select max(version) from idocdb.mappings where name = $1)`,
		change.Old.Name, retired)
}

// UsedNames returns the names that evolving must not give, as "schema", "schema.table" or "schema.table.column".
// They are those of users' objects too, and those that old queries may still have.
func (db *DB) UsedNames(ctx context.Context, mappings []string) (names []string, err error) {
	err = db.pool.QueryRow(ctx, `
		select array(select nspname::text from pg_namespace
			union all select name || '.' || unnest(retired) from idocdb.mappings where name = any($1)
			union all select concat_ws('.', nspname, relname, attname) from pg_namespace n join pg_class c on relnamespace = n.oid,
				lateral (select null::name union all select attname from pg_attribute where attrelid = c.oid and relkind = 'r') a (attname)
				where nspname = any($1))`, mappings).Scan(&names)
	return names, err
}

// Evolutions lists the latest versions of a mapping that evolving has made, the newest first.
func (db *DB) Evolutions(ctx context.Context, mapping string, limit int) ([]record.Evolution, error) {
	rows, _ := db.pool.Query(ctx, `
		select version, applied_at, evolved from idocdb.mappings where name = $1 and evolved is not null order by version desc limit $2`, mapping, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[record.Evolution])
}

// RecentEvolutions counts the versions that evolving has made in the last hour.
func (db *DB) RecentEvolutions(ctx context.Context) (n int, err error) {
	err = db.pool.QueryRow(ctx, `select count(*) from idocdb.mappings where evolved is not null and applied_at > now() - interval '1 hour'`).Scan(&n)
	return n, err
}
