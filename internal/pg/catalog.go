package pg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Catalog is the mappings that were current at one moment.
type Catalog struct {
	Mappings []*metadata.Mapping // by name
	revision int                 // grows with each version, and when a type is distributed
}

// ErrStale says that a mapping was added, changed or retired since the Catalog was read. Nothing was done.
var ErrStale = errors.New("the mappings have changed since they were read")

type storedMapping struct {
	version int
	source  string // UpdateSource changes it within a version
	mapping *metadata.Mapping
}

// Catalog returns the current mappings. One that has not changed stays the same pointer.
func (db *DB) Catalog(ctx context.Context) (catalog *Catalog, err error) {
	err = db.retry(ctx, func(tx *transaction) { catalog = db.readCatalog(tx) })
	return catalog, err
}

func (db *DB) readCatalog(tx *transaction) *Catalog {
	var catalog Catalog
	var name, source, canonical string
	var version int
	var distributed, exists bool
	tx.query(`
		select distinct on (name) name, version, source, canonical, distributed, sum(1 + distributed::int) over (),
			exists (select from pg_namespace where nspname = name)
		from idocdb.mappings order by name, version desc`,
	).each([]any{&name, &version, &source, &canonical, &distributed, &catalog.revision, &exists}, func() {
		if !exists { // dropping its schema retires a mapping
			return
		}
		m, err := db.parse(name, version, source, canonical, distributed)
		if tx.fail(err); err == nil {
			catalog.Mappings = append(catalog.Mappings, m)
		}
	})
	return &catalog
}

// parse prefers the user's source text, as long as it still means what it meant when it was stored.
func (db *DB) parse(name string, version int, source, canonical string, distributed bool) (*metadata.Mapping, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if known := db.parsed[name]; known.version == version && known.source == source && known.mapping.Distributed == distributed {
		return known.mapping, nil
	}
	file, options := "the stored mapping "+name, metadata.Options{Registry: db.registry}
	m, err := metadata.Parse(file, []byte(source), options)
	if err != nil || m.Canonical() != canonical {
		// A step that this program lacks must stop only this mapping's documents.
		options.Registry = db.registry.WithStandIns()
		meant, err := metadata.Parse(file, []byte(canonical), options)
		if err != nil {
			return nil, err
		}
		// Another version may have written the same meaning in another way.
		if m == nil || m.Canonical() != meant.Canonical() {
			m = meant
		}
	}
	m.Distributed = distributed
	db.parsed[name] = storedMapping{version, source, m}
	return m, nil
}

// Equal reports whether nothing changed between the readings of two catalogs.
func (c *Catalog) Equal(other *Catalog) bool {
	return c.revision == other.revision && slices.Equal(c.Mappings, other.Mappings)
}

// Named returns the mapping with exactly this name, or nil.
func (c *Catalog) Named(name string) *metadata.Mapping {
	return slice.Find(c.Mappings, func(m *metadata.Mapping) bool { return m.Name == name })
}

// Type returns the mapping that a user means by a name or an IDoc type. An IDoc type must stand for exactly
// one mapping's documents, since a selection would otherwise miss some of them, or include others.
func (c *Catalog) Type(name string) (*metadata.Mapping, error) {
	if m := c.Named(name); m != nil {
		return m, nil
	}
	ofType := filter(c.Mappings, func(m *metadata.Mapping) bool { return m.HasType(name) })
	switch {
	case len(ofType) == 1 && len(ofType[0].OtherIDocs) == 0:
		return ofType[0], nil
	case len(ofType) > 0:
		return nil, &record.NotFoundError{What: "mapping for exactly the IDoc type", Name: name, Known: names(ofType)}
	}
	if m := slice.Find(c.Mappings, func(m *metadata.Mapping) bool { return strings.EqualFold(m.Name, name) }); m != nil {
		return m, nil
	}
	return nil, &record.NotFoundError{What: "type", Name: name, Known: names(c.Mappings)}
}

func names(mappings []*metadata.Mapping) []string {
	return each(mappings, func(m *metadata.Mapping) string { return m.Name })
}

// queueCheck fails with ErrStale unless c is current.
func (c *Catalog) queueCheck(tx *transaction) {
	var revision, schemas int
	tx.queue(`
		select coalesce(sum(1 + distributed::int), 0), count(distinct nspname) from idocdb.mappings left join pg_namespace on nspname = name::name`,
	).each([]any{&revision, &schemas}, func() {
		if revision != c.revision || schemas != len(c.Mappings) {
			tx.fail(ErrStale)
		}
	})
}

// UpdateSource stores a new source text, as after a change of comments, for a mapping that means the same as that in the last Catalog.
func (db *DB) UpdateSource(ctx context.Context, m *metadata.Mapping) error {
	db.mu.Lock()
	known := db.parsed[m.Name]
	db.mu.Unlock()
	if known.mapping == nil || known.mapping.Canonical() != m.Canonical() {
		return nil
	}
	_, err := db.pool.Exec(ctx, `
		update idocdb.mappings set source = $2
		where name = $1 and version = $3 and source <> $2 and version = (select max(version) from idocdb.mappings where name = $1)`,
		m.Name, m.Source, known.version)
	return err
}

// lockMappings lets one transaction at a time check the set of mappings and add to it. Readers are not blocked.
const lockMappings = `lock idocdb.mappings in exclusive mode`

// commitVersion makes a mapping the current one of its name, and commits. Evolved is as in [Alteration].
func commitVersion(tx *transaction, m *metadata.Mapping, evolved []string) {
	defaultFor := m.IDoc // the type for which new_document chooses m
	if len(m.When) > 0 {
		defaultFor = ""
	}
	tables := each(m.Tables, func(t *metadata.Table) string { return t.Name })
	tx.queue(`
		insert into idocdb.mappings (name, version, source, canonical, idoc_type, tables, fields, evolved, distributed)
		select $1, count(*) + 1, $2, $3, $4, $5, $6::text::jsonb, $7, $8 from idocdb.mappings where name = $1`,
		m.Name, m.Source, m.Canonical(), defaultFor, tables, fieldsOf(m), evolved, m.Distributed)
	tx.queue("commit")
}

// Create creates the tables of the mappings that are new. If one has changed, and is not just [DB.Behind],
// it returns a [*metadata.ChangedError] and creates nothing. Evolved is as in [Alteration].
// Each has a transaction of its own, since the server cannot lock thousands of new tables at once.
func (db *DB) Create(ctx context.Context, evolved []string, mappings ...*metadata.Mapping) error {
	return db.session(ctx, func(tx *transaction) {
		for _, m := range db.newAmong(tx, mappings...) {
			db.register(tx, placed(m, false), evolved)
		}
	})
}

// register creates the tables of a mapping, unless another process has just done so.
func (db *DB) register(tx *transaction, m *metadata.Mapping, evolved []string) {
	tx.exec(beginWriting, onCoordinatorOnly, lockMappings)
	if len(db.newAmong(tx, m)) == 0 || !tx.send() {
		tx.exec("rollback")
		return
	}
	if all := readTargets(tx, m); tx.send() {
		if tx.exec(all.createSchema(m)); tx.err != nil {
			tx.err = asObstacle(fmt.Errorf("%s: creating the tables: %w", m.File, tx.err), m, evolved)
		}
	}
	// A retired mapping of this name has nothing left to upgrade or to count.
	tx.queue(`delete from idocdb.totals where subject = array['documents', $1]`, m.Name)
	tx.queue(`delete from idocdb.upgrades where mapping = $1`, m.Name)
	if m.Records != nil {
		// The records of its logs have gone with its schema, and not been deleted. A size of 0 lets them be loaded again.
		tx.queue(`update idocdb.messages set mapping = null where log is not null and mapping = $1`, m.Name)
		tx.queue(`update idocdb.documents set size = 0 where mapping = $1`, m.Name)
	}
	commitVersion(tx, m, evolved)
}

func (db *DB) newAmong(tx *transaction, mappings ...*metadata.Mapping) (added []*metadata.Mapping) {
	catalog := db.readCatalog(tx)
	for _, m := range mappings {
		switch current := catalog.Named(m.Name); {
		case current == nil:
			added = append(added, m)
		case current.Canonical() != m.Canonical() && !db.isBehind(tx, m):
			tx.fail(&metadata.ChangedError{Mapping: m})
		}
	}
	if tx.fail(metadata.CheckSet(append(catalog.Mappings, added...))); len(added) == 0 {
		return nil
	}
	var i int
	tx.query(`
		select n - 1 from unnest($1::text[]) with ordinality wanted (name, n) join pg_namespace on nspname = name
		where not exists (select from idocdb.mappings m where m.name = wanted.name) order by n`, names(added),
	).each([]any{&i}, func() {
		tx.fail(fmt.Errorf("%s: the schema %s exists, and idocdb did not create it; give the mapping another name, and name the tables that it should fill with `into`",
			added[i].File, added[i].Name))
	})
	return added
}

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

// UsedNames returns the names that evolving must not give: all that exist, and the retired ones that old queries may still use.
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

// withCatalog runs read again if it fails after an apply, which may have renamed the tables and columns that it names.
func withCatalog[T any](ctx context.Context, db *DB, read func(*transaction, *Catalog) T) (result T, _ error) {
	catalog, err := db.Catalog(ctx)
	if err != nil {
		return result, err
	}
	work := func(tx *transaction) {
		tx.exec("begin", textSettings)
		shareSettings(tx, catalog.Mappings)
		result = read(tx, catalog)
	}
	if err = db.session(ctx, work); err != nil {
		if now, unreadable := db.Catalog(ctx); unreadable == nil && !now.Equal(catalog) {
			return withCatalog(ctx, db, read)
		}
	}
	return result, err
}
