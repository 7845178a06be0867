package pg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Catalog is the mappings that were current at one moment.
type Catalog struct {
	Mappings []*metadata.Mapping // by name
	revision int                 // how many versions there were; none is ever removed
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
	err = db.retry(ctx, func(conn *pgx.Conn) error {
		catalog, err = db.readCatalog(ctx, conn)
		return err
	})
	return catalog, err
}

func (db *DB) readCatalog(ctx context.Context, conn *pgx.Conn) (*Catalog, error) {
	rows, _ := conn.Query(ctx, `
		select distinct on (name) name, version, source, canonical, count(*) over (),
			exists (select from pg_namespace where nspname = name)
		from idocdb.mappings order by name, version desc`)
	var catalog Catalog
	var name, source, canonical string
	var version int
	var exists bool
	_, err := pgx.ForEachRow(rows, []any{&name, &version, &source, &canonical, &catalog.revision, &exists}, func() error {
		if !exists { // dropping its schema retires a mapping
			return nil
		}
		m, err := db.parse(name, version, source, canonical)
		catalog.Mappings = append(catalog.Mappings, m)
		return err
	})
	return &catalog, err
}

// parse prefers the user's source text, as long as it still means what it meant when it was stored.
func (db *DB) parse(name string, version int, source, canonical string) (*metadata.Mapping, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if known := db.parsed[name]; known.version == version && known.source == source {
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

func tableNames(tables []*metadata.Table) []string {
	return each(tables, func(t *metadata.Table) string { return t.Name })
}

// queueCheck fails the batch with ErrStale unless c is current.
func (c *Catalog) queueCheck(batch *pgx.Batch) {
	batch.Queue(`select count(*), count(distinct nspname) from idocdb.mappings left join pg_namespace on nspname = name::name`).QueryRow(func(row pgx.Row) error {
		var revision, schemas int
		if err := row.Scan(&revision, &schemas); err != nil || revision == c.revision && schemas == len(c.Mappings) {
			return err
		}
		return ErrStale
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

// commitVersion runs a batch, makes a mapping the current one of its name, and commits. Evolved is as in [Alteration].
func commitVersion(ctx context.Context, conn *pgx.Conn, batch *pgx.Batch, m *metadata.Mapping, evolved []string) error {
	defaultFor := m.IDoc // the type for which new_document chooses m
	if len(m.When) > 0 {
		defaultFor = ""
	}
	batch.Queue(`
		insert into idocdb.mappings (name, version, source, canonical, idoc_type, tables, fields, evolved)
		select $1, count(*) + 1, $2, $3, $4, $5, $6::text::jsonb, $7 from idocdb.mappings where name = $1`,
		m.Name, m.Source, m.Canonical(), defaultFor, tableNames(m.Tables), fieldsOf(m), evolved)
	batch.Queue("commit")
	return conn.SendBatch(ctx, batch).Close()
}

// Register creates the tables of the mappings that are new. If one has changed, and is not
// just [DB.Behind], it returns a [*metadata.ChangedError] and creates nothing.
// Each has a transaction of its own, since the server cannot lock thousands of new tables at once.
func (db *DB) Register(ctx context.Context, mappings ...*metadata.Mapping) error {
	return db.Create(ctx, nil, mappings...)
}

// Create is Register with the steps of [Alteration.Evolved].
func (db *DB) Create(ctx context.Context, evolved []string, mappings ...*metadata.Mapping) error {
	return db.session(ctx, func(conn *pgx.Conn) error {
		added, err := db.newAmong(ctx, conn, mappings)
		for ; err == nil && len(added) > 0; added = added[1:] {
			err = db.register(ctx, conn, added[0], evolved)
		}
		return err
	})
}

// register creates the tables of a mapping, unless another process has just done so.
func (db *DB) register(ctx context.Context, conn *pgx.Conn, m *metadata.Mapping, evolved []string) error {
	if err := exec(ctx, conn, beginWriting, lockMappings); err != nil {
		return err
	}
	if added, err := db.newAmong(ctx, conn, []*metadata.Mapping{m}); err != nil || len(added) == 0 {
		return cmp.Or(err, exec(ctx, conn, "rollback"))
	}
	if err := exec(ctx, conn, DDL(m)); err != nil {
		return asObstacle(fmt.Errorf("%s: creating the tables: %w", m.File, err), evolved)
	}
	var batch pgx.Batch
	// A retired mapping of this name has nothing left to upgrade or to count.
	batch.Queue(`delete from idocdb.totals where subject = array['documents', $1]`, m.Name)
	batch.Queue(`delete from idocdb.upgrades where mapping = $1`, m.Name)
	if m.Records != nil {
		// The records of its logs have gone with its schema, and not been deleted. A size of 0 lets them be loaded again.
		batch.Queue(`update idocdb.messages set mapping = null where log is not null and mapping = $1`, m.Name)
		batch.Queue(`update idocdb.documents set size = 0 where mapping = $1`, m.Name)
	}
	return commitVersion(ctx, conn, &batch, m, evolved)
}

func (db *DB) newAmong(ctx context.Context, conn *pgx.Conn, mappings []*metadata.Mapping) ([]*metadata.Mapping, error) {
	catalog, err := db.readCatalog(ctx, conn)
	if err != nil {
		return nil, err
	}
	var added []*metadata.Mapping
	for _, m := range mappings {
		switch current := catalog.Named(m.Name); {
		case current == nil:
			added = append(added, m)
		case current.Canonical() != m.Canonical():
			if isBehind, err := db.isBehind(ctx, conn, m); !isBehind {
				return nil, cmp.Or(err, error(&metadata.ChangedError{Mapping: m}))
			}
		}
	}
	if err := metadata.CheckSet(append(catalog.Mappings, added...)); err != nil || len(added) == 0 {
		return nil, err
	}
	var taken []int
	err = conn.QueryRow(ctx, `
		select array(select n - 1 from unnest($1::text[]) with ordinality wanted (name, n) join pg_namespace on nspname = name
			where not exists (select from idocdb.mappings m where m.name = wanted.name))`, names(added)).Scan(&taken)
	if len(taken) > 0 {
		m := added[taken[0]]
		return nil, fmt.Errorf("%s: the schema %s exists, and idocdb did not create it; give the mapping another name", m.File, m.Name)
	}
	return added, err
}
