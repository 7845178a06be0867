package store_test

import (
	"os"
	"testing"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/store"
)

// Only a function's owner may distribute it, or replace it in a later upgrade.
func TestAnUpgradeByAnotherRoleLeavesTheCatalogToItsOwner(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	dump, err := os.ReadFile("../migrations/testdata/format2/dump.sql")
	if err != nil {
		t.Fatal(err)
	}
	pgtest.Query(t, url, string(dump))
	const objects = `(select 'table', oid::regclass::text, relowner from pg_class where relnamespace = 'idocdb'::regnamespace and relkind = 'r'
		union all select 'function', oid::regprocedure::text, proowner from pg_proc where pronamespace = 'idocdb'::regnamespace) o (kind, name, owner)`
	pgtest.Query(t, url, "grant all on schema idocdb to pg_database_owner")
	pgtest.Query(t, url, pgtest.Query(t, url, "select format('alter %s %s owner to pg_database_owner;', kind, name) from "+objects))
	s, err := store.Open(t.Context(), url, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	const want = "idocdb.finish_commits()" // it needs a superuser
	if got := pgtest.Query(t, url, "set search_path = pg_catalog; select name from "+objects+" where owner <> 'pg_database_owner'::regrole"); got != want {
		t.Errorf("the role that upgraded owns:\n%s\nwant only %s", got, want)
	}
}
