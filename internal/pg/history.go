package pg

import (
	"context"
	"slices"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Behind reports whether a mapping equals an earlier version of its name, and evolving has made all later ones.
func (db *DB) Behind(ctx context.Context, m *metadata.Mapping) (isBehind bool, err error) {
	err = db.session(ctx, func(tx *transaction) { isBehind = db.isBehind(tx, m) })
	return isBehind, err
}

func (db *DB) isBehind(tx *transaction, m *metadata.Mapping) bool {
	// The first of those versions may be from a program that wrote the same meaning in another way.
	var texts []string
	tx.query(`
		select array(select canonical from idocdb.mappings,
				(select max(version) as last, max(version) filter (where evolved is null) as applied from idocdb.mappings where name = $1) v
			where name = $1 and version < last and version >= coalesce(applied, 0) and (canonical = $2 or version = applied))`,
		m.Name, m.Canonical()).into(&texts)
	return slices.Contains(texts, m.Canonical()) || slices.ContainsFunc(texts, func(text string) bool {
		stored, err := metadata.Parse(m.File, []byte(text), metadata.Options{Registry: db.registry})
		return err == nil && stored.Canonical() == m.Canonical()
	})
}

// queueRetired notes, with the current version, the names that a change takes away.
func queueRetired(tx *transaction, change *metadata.Change) {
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
	tx.queue(`update idocdb.mappings set retired = $2 where name = $1 and version = (select max(version) from idocdb.mappings where name = $1)`,
		change.Old.Name, retired)
}

// UsedNames returns the names that evolving must not give: those of users' objects too, and those that old queries may still have.
// Schemas are under "", tables under "schema", and columns under "schema.table".
func (db *DB) UsedNames(ctx context.Context, mappings []string) (names map[string][]string, err error) {
	err = db.pool.QueryRow(ctx, `
		select json_object_agg(outer_name, names) from (select outer_name, array_agg(name) as names from (
			select '', nspname::text from pg_namespace
			union all select concat_ws('.', name, substring(gone from '(.*)[.]')), substring(gone from '[^.]*$')
				from idocdb.mappings, unnest(retired) gone where name = any($1)
			union all select nspname, relname from pg_namespace n join pg_class on relnamespace = n.oid where nspname = any($1)
			union all select nspname || '.' || relname, attname from pg_namespace n join pg_class c on relnamespace = n.oid join pg_attribute on attrelid = c.oid
				where nspname = any($1) and relkind = 'r'
		) used (outer_name, name) group by 1) grouped`, mappings).Scan(&names)
	return names, err
}

// Evolutions lists the latest versions of a mapping that evolving has made, the newest first.
func (db *DB) Evolutions(ctx context.Context, mapping string, limit int) ([]record.Evolution, error) {
	return selectAll[record.Evolution](ctx, db, `
		select version, applied_at, evolved from idocdb.mappings where name = $1 and evolved is not null order by version desc limit $2`, mapping, limit)
}

// RecentEvolutions counts the versions that evolving has made in the last hour.
func (db *DB) RecentEvolutions(ctx context.Context) (n int, err error) {
	err = db.pool.QueryRow(ctx, `select count(*) from idocdb.mappings where evolved is not null and applied_at > now() - interval '1 hour'`).Scan(&n)
	return n, err
}
