package pgtest

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestMain(m *testing.M) { Main(m) }

func TestEachDatabaseIsEmptyAndUTF8(t *testing.T) {
	for i := range 20 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			if got := Query(t, URL(t), "CREATE TABLE same_name (); SHOW server_encoding"); got != "UTF8" {
				t.Errorf("encoding = %q, want UTF8", got)
			}
		})
	}
}

func TestDatabaseIsDroppedDespiteAConnection(t *testing.T) {
	var name string
	outer := t
	t.Run("user", func(t *testing.T) {
		db := URL(t)
		name = Query(t, db, "SELECT current_database()")
		conn, err := pgconn.Connect(t.Context(), db)
		if err != nil {
			t.Fatal(err)
		}
		outer.Cleanup(func() { conn.Conn().Close() })
	})
	if got := Query(t, URL(t), "SELECT count(*) FROM pg_database WHERE datname = '"+name+"'"); got != "0" {
		t.Errorf("%s still exists after its test", name)
	}
}

func TestQuery(t *testing.T) {
	db := URL(t)
	for sql, want := range map[string]string{
		"":                         "",
		"SELECT 1; SELECT 2":       "2",
		"SELECT 1; SELECT LIMIT 0": "",
		"VALUES (1.50, NULL, 'ß'), (0.000, true, '')": "1.50||ß\n0.000|t|",
		"SELECT timestamptz '2026-01-31 08:15+01'":    "2026-01-31 07:15:00+00",
	} {
		if got := Query(t, db, sql); got != want {
			t.Errorf("Query(%q) = %q, want %q", sql, got, want)
		}
	}
}

func TestGivenServerNeedsOnlyCreateDB(t *testing.T) {
	var own, given server
	defer func() { check(t, "stopping", own.stop()) }()
	private := own.startPrivate(t)
	const role = "tester"
	Query(t, private, "CREATE ROLE "+role+" LOGIN CREATEDB")
	t.Setenv(urlVariable, strings.Replace(private, "user=idocdb", "user="+role, 1))

	given.open(t)
	db, drop := given.createDatabase(t)
	defer drop()
	got := Query(t, db, "CREATE SCHEMA s; SELECT current_user, current_database()")
	if want := role + "|idocdb_test_"; !strings.HasPrefix(got, want) {
		t.Errorf("connected as %s, want %s…", got, want)
	}
}

func TestWithDatabase(t *testing.T) {
	for given, want := range map[string]string{
		"postgres://me:secret@db:5433":           "postgres://me:secret@db:5433/new",
		"postgres:///old?host=/a%20b&dbname=old": "postgres:///new?host=/a%20b",
	} {
		u, err := url.Parse(given)
		if err != nil {
			t.Fatal(err)
		}
		if got := withDatabase(*u, "new"); got != want {
			t.Errorf("withDatabase(%s) = %s, want %s", given, got, want)
		}
	}
}
