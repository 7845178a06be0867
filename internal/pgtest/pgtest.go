// Package pgtest gives each test a PostgreSQL database of its own.
//
// The server is the one that IDOCDB_TEST_DB names, or else a container if
// Docker is available, or else a private server in a temporary folder. A test that
// cannot get a database fails; it never skips. A package that uses pgtest needs
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
package pgtest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/idocdb/internal/slice"
)

// shared is the test binary's one server, opened when a test first needs it.
var shared struct {
	managed bool // Run will close it
	once    sync.Once
	server
}

// Main runs the tests, cleans up and exits.
func Main(m *testing.M) { os.Exit(Run(m.Run)) }

// Run calls run, cleans up and returns the exit status. It serves a TestMain
// that leaves exiting to something else, such as testscript.Main.
func Run(run func() int) int {
	shared.managed = true
	status := run()
	if err := shared.stop(); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return max(status, 1)
	}
	return status
}

// URL creates an empty UTF-8 database and returns its connection URL. The
// database is dropped when the test ends, even if it still has connections.
func URL(t testing.TB) string {
	t.Helper()
	url, drop := newDatabase(t)
	t.Cleanup(drop)
	return url
}

func check(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("pgtest: %s: %v", what, err)
	}
}

// Thorough skips a test under -short, which has time for the databases of the main cases only.
func Thorough(t testing.TB) {
	if t.Helper(); testing.Short() {
		t.Skip("-short: it needs a database, and is not one of the main cases")
	}
}

// ExampleURL is [URL] for an Example, which has no testing.TB. It panics if it
// cannot get a database, and the Example must call drop.
func ExampleURL() (url string, drop func()) { return newDatabase(example{}) }

// example has the two methods of a test that newDatabase calls.
type example struct{ testing.TB }

func (example) Helper()                           {}
func (example) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func newDatabase(t testing.TB) (url string, drop func()) {
	t.Helper()
	if !shared.managed {
		t.Fatalf("pgtest: the package's TestMain must call pgtest.Main or pgtest.Run")
	}
	if shared.once.Do(func() { shared.open(t) }); shared.url == nil {
		t.Fatalf("pgtest: the server did not start; the first test that needed it says why")
	}
	return shared.createDatabase(t)
}

// Query runs a script on a new connection and returns the rows of its last
// statement as PostgreSQL prints them, with ISO dates in UTC: "|" between
// columns, a newline between rows, and nothing for NULL. An error fails the test.
func Query(t testing.TB, url, sql string) string {
	t.Helper()
	results, err := execute(context.Background(), url, sql) // a test's context is canceled before its cleanup
	check(t, sql, err)
	if len(results) == 0 {
		return ""
	}
	lines := slice.Map(results[len(results)-1].Rows, func(row [][]byte) []byte { return bytes.Join(row, []byte("|")) })
	return string(bytes.Join(lines, []byte("\n")))
}

func execute(ctx context.Context, url, sql string) ([]*pgconn.Result, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["datestyle"] = "ISO"
	config.RuntimeParams["timezone"] = "UTC"
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, sql).ReadAll()
}
