package pg

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/series"
	"example.com/idocdb/metadata"
)

// Snapshot is selected documents as they were at one moment. Goroutines may share it.
//
// It holds locks on their tables. Whoever has it must not wait on another connection: a statement such as VACUUM FULL
// would wait for the snapshot, the other connection for that statement, and PostgreSQL cannot see such a deadlock.
type Snapshot struct {
	Catalog    *Catalog
	scope      scope
	keepsPlans bool

	mu   sync.Mutex
	conn *pgx.Conn
}

// Snapshot calls work with a snapshot of the selection.
func (db *DB) Snapshot(ctx context.Context, sel Query, work func(*Snapshot) error) error {
	return db.session(ctx, func(tx *transaction) {
		if s := db.beginSnapshot(tx, sel); tx.send() {
			tx.fail(work(s))
		}
	})
}

// use runs work on the snapshot's connection.
func (s *Snapshot) use(ctx context.Context, work func(*transaction)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return steps(ctx, s.conn, work)
}

// pages yields what read visits. While the loop has a page, others may use the snapshot.
func pages[T any](ctx context.Context, s *Snapshot, read func(tx *transaction, visit func(T))) iter.Seq2[T, error] {
	return series.Of(func(emit func(T) error) error {
		return s.use(ctx, func(tx *transaction) {
			read(tx, func(page T) {
				s.mu.Unlock()
				defer s.mu.Lock()
				tx.fail(emit(page))
			})
		})
	})
}

// Documents yields the documents in batches, by message and position. It fails with a
// [*record.NotFoundError] before the first batch if one of the selection's ids is not among them.
func (s *Snapshot) Documents(ctx context.Context) iter.Seq2[[]*Document, error] {
	return pages(ctx, s, s.scope.read)
}

// Read yields the Documents of a snapshot of its own, so the loop must not use the database.
func (db *DB) Read(ctx context.Context, sel Query) iter.Seq2[[]*Document, error] {
	return series.Of(func(emit func([]*Document) error) error {
		return db.Snapshot(ctx, sel, func(s *Snapshot) error { return series.Each(s.Documents(ctx), emit) })
	})
}

// Document returns one document with its rows.
func (db *DB) Document(ctx context.Context, id int64) (*Document, error) {
	for batch, err := range db.Read(ctx, Query{Selection: Selection{IDs: []int64{id}}}) {
		if err != nil {
			return nil, err
		}
		return batch[0], nil
	}
	return nil, NoDocument(id)
}

// beginSnapshot begins a read-only transaction in which the selection's tables cannot change their shape.
// Setup is statements to run before it becomes read-only.
func (db *DB) beginSnapshot(tx *transaction, sel Query, setup ...string) *Snapshot {
	var before *Catalog // the last with which a table was missing
	var filled []mappedTable
	for {
		catalog, locked := db.lockScope(tx, sel, setup, &filled)
		mayBeStale := IsMissingTable(tx.err) && (before == nil || !before.Equal(catalog))
		if !errors.Is(tx.err, ErrStale) && !mayBeStale && !hasCode(tx.err, deadlock) {
			return &Snapshot{Catalog: catalog, scope: locked, keepsPlans: db.keepsPlans, conn: tx.conn}
		} else if mayBeStale {
			before = catalog
		}
		tx.err = nil
		tx.exec("rollback")
	}
}

// lockScope locks the tables that have rows before the transaction takes its snapshot, which would see a table that is
// rewritten later as empty. It fails with ErrStale if, by then, the mappings have changed or another table may have rows.
// Filled collects the tables that only seemed empty, so that the next attempt locks them too.
func (db *DB) lockScope(tx *transaction, sel Query, setup []string, filled *[]mappedTable) (*Catalog, scope) {
	catalog, mappings := db.narrowMappings(tx, sel)
	locked, seemEmpty := wholeScope(tx, sel, mappings)
	skipped := without(seemEmpty, *filled)
	locked.tables = without(locked.tables, skipped)
	begin := []string{"begin isolation level repeatable read", clusterSettings, onCoordinatorOnly} // a lock on a worker would take its snapshot too early
	tx.exec(append(begin, lockTables(each(locked.tables, mappedTable.name), "access share")...)...)
	reachWorkers(tx, mappings...)
	tx.exec(slices.Concat(setup, []string{"set transaction read only", noTimeouts, textSettings})...)
	catalog.queueCheck(tx)
	found := tablesWithRows(tx, skipped)
	*filled = append(*filled, found...)
	// This comes last, to notice a table that gave no row only because it was truncated or rewritten after the snapshot.
	if _, seemEmpty = wholeScope(tx, sel, mappings); len(found) > 0 || len(without(skipped, seemEmpty)) > 0 {
		tx.fail(ErrStale)
	}
	return catalog, locked
}

// scope is a query with the tables that it has to read. Each table that is read takes locks, for which the server has little memory.
type scope struct {
	Query
	mappings []*metadata.Mapping
	// tables has the table document of each mapping, and the others that may have rows. A mapping made from a definition has mostly empty ones.
	tables []mappedTable
}

// mappedTable is a table of a mapping.
type mappedTable struct {
	mapping *metadata.Mapping
	table   *metadata.Table
}

func (t mappedTable) name() string { return inSchema(t.mapping, t.table) }

func (t mappedTable) storage() string { return storage(t.mapping, t.table) }

// source is the table that has the values.
func (t mappedTable) source() string {
	if hasTarget(t.table) {
		return targetName(t.table)
	}
	return t.name()
}

func tablesOf(m *metadata.Mapping) []mappedTable {
	return each(m.Tables, func(t *metadata.Table) mappedTable { return mappedTable{m, t} })
}

// newScope leaves out the tables that are empty. It needs a transaction, and keeps no lock.
func newScope(tx *transaction, sel Query, mappings ...*metadata.Mapping) scope {
	s, seemEmpty := wholeScope(tx, sel, mappings)
	s.tables = without(s.tables, without(seemEmpty, tablesWithRows(tx, seemEmpty)))
	return s
}

// wholeScope leaves out no table, and keeps no lock. It refuses tables of which the role may see only some rows, since their
// documents would seem whole.
//
// A table seems empty if its file is empty, and is the one that the snapshot knows. That is only a guess, which [tablesWithRows]
// must confirm: an extension such as Citus keeps the rows elsewhere.
func wholeScope(tx *transaction, sel Query, mappings []*metadata.Mapping) (s scope, seemEmpty []mappedTable) {
	s = scope{Query: sel, mappings: mappings}
	for _, m := range mappings {
		if tables := tablesOf(m); sel.WithoutRows {
			s.tables = append(s.tables, tables[0])
		} else {
			s.tables = append(s.tables, tables...)
		}
	}
	var i int
	var isFiltered, seemsEmpty bool
	tx.query(`
		select n - 1, coalesce(row_security_active(to_regclass(t)), false),
			(select relkind = 'r' and not relhassubclass and pg_relation_size(oid) = 0 and relfilenode = pg_relation_filenode(oid)
				from pg_class where oid = to_regclass(t)) is true
		from unnest($1::text[]) with ordinality tables (t, n) order by n`, each(s.tables, mappedTable.source),
	).each([]any{&i, &isFiltered, &seemsEmpty}, func() {
		if t := s.tables[i]; isFiltered {
			tx.fail(fmt.Errorf("row-level security may hide rows of %s.%s from this role; %s", t.mapping.Name, t.table.Name, bypassRowSecurity))
		} else if seemsEmpty && t.table.Parent != nil {
			seemEmpty = append(seemEmpty, t)
		}
	})
	return s, seemEmpty
}

// tablesWithRows asks each table for a row, in one round trip. It needs a transaction, and keeps no lock.
func tablesWithRows(tx *transaction, tables []mappedTable) (filled []mappedTable) {
	if len(tables) == 0 {
		return nil
	}
	const lockedAtOnce = 16 // with their indexes, that is within the default max_locks_per_transaction
	script := []string{"savepoint probe"}
	for some := range slices.Chunk(tables, lockedAtOnce) {
		tests := each(some, func(t mappedTable) string { return "exists (select 1 from " + t.name() + " limit 1)" }) // Citus needs the column and the limit
		script = append(script, "select "+strings.Join(tests, ", "), "rollback to probe")
	}
	for i, hasRows := range tx.ask(append(script, "release probe")...) {
		if hasRows {
			filled = append(filled, tables[i])
		}
	}
	return filled
}

func without(tables, others []mappedTable) []mappedTable {
	isOther := make(map[mappedTable]bool, len(others))
	for _, t := range others {
		isOther[t] = true
	}
	return slices.DeleteFunc(slices.Clone(tables), func(t mappedTable) bool { return isOther[t] })
}

const bypassRowSecurity = "use a role with BYPASSRLS, or the table's owner without FORCE ROW LEVEL SECURITY"

// narrowMappings reads the catalog, and the mappings whose documents may be chosen. For a list of ids, those are the mappings that have them.
func (db *DB) narrowMappings(tx *transaction, sel Query) (c *Catalog, mappings []*metadata.Mapping) {
	c = db.readCatalog(tx)
	mappings = c.selected(tx, sel.Selection)
	if sel.IDs == nil || len(mappings) < 2 {
		return c, mappings
	}
	var listed []string
	others := scope{mappings: mappings} // a document that was inserted in SQL is not in the catalog
	tx.query(`
		select array(select distinct mapping from idocdb.documents where id = any($1)),
			array(select unnest($1::bigint[]) except select id from idocdb.documents where id = any($1))`, sel.IDs).into(&listed, &others.IDs)
	if len(others.IDs) > 0 {
		var i int
		tx.query("select distinct mapping from ("+others.query()+") s", pgx.QueryExecModeExec).
			each([]any{&i}, func() { listed = append(listed, mappings[i].Name) })
	}
	return c, filter(mappings, func(m *metadata.Mapping) bool { return slices.Contains(listed, m.Name) })
}
