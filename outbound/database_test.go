package outbound_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// database is a fresh database with one mapping.
type database struct {
	t     *testing.T
	url   string
	store *store.Store
}

// newDatabase runs some SQL before it registers the mapping.
func newDatabase(t *testing.T, mapping string, setup ...string) *database {
	t.Helper()
	db := &database{t: t, url: pgtest.URL(t)}
	for _, sql := range setup {
		db.query(sql)
	}
	m, err := metadata.Parse("mapping.yaml", []byte(mapping), metadata.Options{})
	db.check(err)
	db.store, err = store.Open(t.Context(), db.url, store.Options{})
	db.check(err)
	t.Cleanup(db.store.Close)
	db.check(db.store.Register(t.Context(), m))
	return db
}

func (db *database) check(err error) {
	db.t.Helper()
	if err != nil {
		db.t.Fatal(err)
	}
}

func (db *database) query(sql string) string {
	db.t.Helper()
	return pgtest.Query(db.t, db.url, sql)
}

// ingest keeps no original, so that export can use only the tables.
func (db *database) ingest(message string) inbound.Report {
	db.t.Helper()
	report, err := inbound.Ingest(db.t.Context(), db.store, inbound.Bytes("in.xml", []byte(message)), inbound.Options{NoOriginals: true})
	db.check(err)
	return report
}

func (db *database) export(sel store.Selection) string {
	db.t.Helper()
	var out strings.Builder
	report, err := outbound.Export(db.t.Context(), db.store, sel, outbound.Stream(&out), outbound.Options{})
	db.check(err)
	if len(report.Failures) > 0 {
		db.t.Fatal(report.Failures)
	}
	return out.String()
}

// withPoolOf returns the database's URL with a limit on the connections.
func (db *database) withPoolOf(connections int) string {
	separator := "?"
	if strings.Contains(db.url, "?") {
		separator = "&"
	}
	return fmt.Sprintf("%s%spool_max_conns=%d", db.url, separator, connections)
}

// connect opens a connection of a user's.
func (db *database) connect() *pgx.Conn {
	db.t.Helper()
	conn, err := pgx.Connect(db.t.Context(), db.url)
	db.check(err)
	db.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}
