// Package store opens a database, registers mappings, and searches, counts and erases what is stored.
// Packages inbound and outbound move documents into a Store and out of it.
//
// A Store holds no state that matters, so any number of processes may share a database.
package store

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Options configures a Store. The zero value is fine.
type Options struct {
	// Registry compiles the formats of stored mappings. Nil has the built-in steps.
	Registry *formatter.Registry
}

// Store is a database. Goroutines may share it.
type Store struct{ handle }

type handle = pg.Handle

func (s *Store) db() *pg.DB { return pg.Of(s) }

// Open connects to the database at url, and creates or upgrades its catalog.
func Open(ctx context.Context, url string, options Options) (*Store, error) {
	s, err := Connect(ctx, url, options)
	if err != nil {
		return nil, err
	}
	if err := s.db().Migrate(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// OpenPool is Open with the caller's pool, which Close leaves open. The pool's settings are not changed.
// If a connection is lost, as when the server restarts, the Store resets the pool.
func OpenPool(ctx context.Context, pool *pgxpool.Pool, options Options) (*Store, error) {
	db, err := pg.Borrow(ctx, pool, options.Registry)
	if err == nil {
		err = db.Migrate(ctx)
	}
	if err != nil {
		return nil, err
	}
	return &Store{pg.NewHandle(db)}, nil
}

// Connect is Open without the catalog. It changes nothing in the database, and is enough for package reselect.
func Connect(ctx context.Context, url string, options Options) (*Store, error) {
	db, err := pg.Connect(ctx, url, options.Registry)
	if err != nil {
		return nil, err
	}
	return &Store{pg.NewHandle(db)}, nil
}

// Close closes the connections that the Store opened.
func (s *Store) Close() { s.db().Close() }

// Register creates the tables of the mappings that are new. If one differs from the stored
// mapping of its name, it returns a [*metadata.ChangedError] and creates nothing.
// An earlier version that only evolving has changed since counts as the stored one.
func (s *Store) Register(ctx context.Context, mappings ...*metadata.Mapping) error {
	return s.db().Create(ctx, nil, mappings...)
}

// Mappings returns the current mappings, by name.
func (s *Store) Mappings(ctx context.Context) ([]*metadata.Mapping, error) {
	catalog, err := s.db().Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return catalog.Mappings, nil
}

// Distribute spreads a type's tables over the workers of a Citus cluster, with the stored documents.
// Waiting, if set, is called when other PostgreSQL processes block it.
func (s *Store) Distribute(ctx context.Context, name string, waiting func(processes []int32)) error {
	return s.db().Distribute(ctx, name, waiting)
}

// ColumnTypes returns, for package tune, the types of format that the columns take in the tables that mappings go into.
func (s *Store) ColumnTypes(ctx context.Context, mappings []*metadata.Mapping) (map[string][]formatter.Type, error) {
	return s.db().ColumnTypes(ctx, mappings)
}

// DDL returns the statements that Register runs for a new mapping.
func DDL(m *metadata.Mapping) string { return pg.DDL(m) }

// These are declared in package record, since the SQL below this package shares them.
//
//nolint:revive // each has its comment there
type (
	Selection    = record.Selection
	RejectFilter = record.RejectFilter
	Search       = record.Search
	Cursor       = record.Cursor
	Page         = record.Page
	Summary      = record.Summary
	Found        = record.Found
	Reject       = record.Reject
	Counts       = record.Counts
	TypeCount    = record.TypeCount
	Erased       = record.Erased
	Confirm      = record.Confirm
)
