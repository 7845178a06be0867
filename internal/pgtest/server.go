package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/modules/postgres"
	"golang.org/x/sys/unix"

	"example.com/idocdb/internal/localdb"
)

// A server creates and drops databases. Its role needs CREATEDB and nothing more.
type server struct {
	url      *url.URL
	cleanups []func() error // of whatever was set up for it, even if it then did not start
}

func (s *server) open(t testing.TB) {
	address := os.Getenv(urlVariable)
	if address == "" && dockerIsAvailable() {
		address = s.startContainer(t)
	} else if address == "" {
		address = s.startPrivate(t)
	}
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Scheme, "postgres") {
		t.Fatalf("pgtest: %s must be a postgres:// URL", urlVariable)
	}
	s.url = u
}

func (s *server) stop() (err error) {
	for _, cleanup := range slices.Backward(s.cleanups) {
		err = errors.Join(err, cleanup())
	}
	return err
}

func (s *server) createDatabase(t testing.TB) (url string, drop func()) {
	name := "idocdb_test_" + strings.ToLower(rand.Text())
	Query(t, s.url.String(), "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8' STRATEGY file_copy")
	return withDatabase(*s.url, name), func() {
		const insufficientPrivilege = "42501"
		_, err := execute(context.Background(), s.url.String(), "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
		if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && pgErr.Code == insufficientPrivilege {
			// Only a superuser may force out autovacuum. A plain DROP makes it stop.
			_, err = execute(context.Background(), s.url.String(), "DROP DATABASE "+name)
		}
		check(t, "drop the database", err)
	}
}

// withDatabase returns u with another database. It keeps the text of the
// other parameters, because url.Values writes blanks in a way libpq misreads.
func withDatabase(u url.URL, name string) string {
	u.Path = "/" + name
	parameters := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(parameter string) bool {
		return strings.HasPrefix(parameter, "dbname=") || strings.HasPrefix(parameter, "database=")
	})
	u.RawQuery = strings.Join(parameters, "&")
	return u.String()
}

const (
	urlVariable = "IDOCDB_TEST_DB"
	image       = "postgres:15-alpine" // the oldest supported version
)

// testSettings trade durability for speed, and allow many tests at once.
var testSettings = []string{
	"fsync=off", "full_page_writes=off", "synchronous_commit=off", "max_connections=500",
	"wal_level=minimal", "max_wal_senders=0", "shared_buffers=32MB",
}

func dockerIsAvailable() bool {
	docker, err := testcontainers.NewDockerProvider()
	if err != nil {
		return false
	}
	defer docker.Close()
	return docker.Health(context.Background()) == nil
}

func (s *server) startContainer(t testing.TB) string {
	options := []testcontainers.ContainerCustomizer{postgres.BasicWaitStrategies()}
	for _, setting := range testSettings {
		options = append(options, testcontainers.WithCmdArgs("-c", setting))
	}
	container, err := postgres.Run(context.Background(), image, options...)
	s.cleanups = append(s.cleanups, func() error { return testcontainers.TerminateContainer(container) })
	check(t, "starting a container", err)
	url, err := container.ConnectionString(context.Background(), "sslmode=disable")
	check(t, "starting a container", err)
	return url
}

func (s *server) startPrivate(t testing.TB) string {
	const step = "starting a private server"
	dir, err := os.MkdirTemp(temporaryDir(), "pgtest-")
	check(t, step, err)
	s.cleanups = append(s.cleanups, func() error { return os.RemoveAll(dir) })
	check(t, step, os.Chmod(dir, 0o711)) // a pooler under the server's account has to reach the socket
	start := func() *localdb.Server {
		private, err := localdb.Start(context.Background(), dir)
		check(t, step, err)
		s.cleanups = append(s.cleanups, private.Close)
		return private
	}
	first := start()
	for _, setting := range testSettings {
		Query(t, first.URL(), "ALTER SYSTEM SET "+strings.Replace(setting, "=", " = '", 1)+"'")
	}
	check(t, step, first.Close()) // some of the settings need a restart
	return start().URL()
}

// temporaryDir prefers a folder in memory, if it has much room: most of the cost of
// a test's database is creating and deleting its files.
func temporaryDir() string {
	const inMemory, enough = "/dev/shm", 4 << 30
	var stat unix.Statfs_t
	if unix.Statfs(inMemory, &stat) == nil && stat.Bavail*uint64(stat.Bsize) >= enough {
		return inMemory
	}
	return os.TempDir()
}
