package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/modules/postgres"
)

// A server creates and drops databases. Its role needs CREATEDB and nothing more.
type server struct {
	url  url.URL
	stop func() error
}

func openServer(ctx context.Context) (*server, error) {
	rawURL, stop, err := findOrStartServer(ctx)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(rawURL)
	if err != nil || !strings.HasPrefix(u.Scheme, "postgres") {
		return nil, errors.Join(errors.New(urlVariable+" must be a postgres:// URL"), stop())
	}
	return &server{*u, stop}, nil
}

func (s *server) createDatabase(ctx context.Context) (name string, err error) {
	name = "idocdb_test_" + strings.ToLower(rand.Text())
	_, err = execute(ctx, s.url.String(), "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8' STRATEGY file_copy")
	return name, err
}

func (s *server) dropDatabase(ctx context.Context, name string) error {
	const insufficientPrivilege = "42501"
	_, err := execute(ctx, s.url.String(), "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && pgErr.Code == insufficientPrivilege {
		// Only a superuser may force out autovacuum. A plain DROP makes it stop.
		_, err = execute(ctx, s.url.String(), "DROP DATABASE "+name)
	}
	return err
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

// findOrStartServer returns the URL of a server, and a function that removes whatever
// was set up for it.
func findOrStartServer(ctx context.Context) (url string, stop func() error, err error) {
	if url := os.Getenv(urlVariable); url != "" {
		return url, func() error { return nil }, nil
	}
	if dockerIsAvailable(ctx) {
		return startContainer(ctx)
	}
	return startPrivate(ctx)
}

func dockerIsAvailable(ctx context.Context) bool {
	docker, err := testcontainers.NewDockerProvider()
	if err != nil {
		return false
	}
	defer docker.Close()
	return docker.Health(ctx) == nil
}

func startContainer(ctx context.Context) (url string, stop func() error, err error) {
	options := []testcontainers.ContainerCustomizer{postgres.BasicWaitStrategies()}
	for _, setting := range testSettings {
		options = append(options, testcontainers.WithCmdArgs("-c", setting))
	}
	container, err := postgres.Run(ctx, image, options...)
	stop = func() error { return testcontainers.TerminateContainer(container) }
	if err == nil {
		url, err = container.ConnectionString(ctx, "sslmode=disable")
	}
	if err != nil {
		return "", nil, errors.Join(err, stop())
	}
	return url, stop, nil
}
