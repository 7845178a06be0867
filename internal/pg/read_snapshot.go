package pg

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/series"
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
	var before *Catalog
	var filled []mappedTable
	for {
		catalog, locked := db.lockScope(tx, sel, setup, &filled)
		mayBeStale := IsMissingTable(tx.err) && (before == nil || !before.Equal(catalog))
		if !errors.Is(tx.err, ErrStale) && !mayBeStale && !hasCode(tx.err, deadlock) {
			return &Snapshot{Catalog: catalog, scope: locked, keepsPlans: db.keepsPlans, conn: tx.conn}
		}
		before, tx.err = catalog, nil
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
	tx.exec(slices.Concat([]string{"begin isolation level repeatable read"}, lockTables(each(locked.tables, mappedTable.name), "access share"),
		setup, []string{"set transaction read only", noTimeouts, textSettings})...)
	catalog.queueCheck(tx)
	found := tablesWithRows(tx, skipped)
	*filled = append(*filled, found...)
	// This comes last, to notice a table that gave no row only because it was truncated or rewritten after the snapshot.
	if _, seemEmpty = wholeScope(tx, sel, mappings); len(found) > 0 || len(without(skipped, seemEmpty)) > 0 {
		tx.fail(ErrStale)
	}
	return catalog, locked
}
