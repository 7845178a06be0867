package migrations_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/migrations"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func up(t *testing.T, url string) error {
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		return err
	}
	defer conn.Close(t.Context())
	return migrations.Up(t.Context(), conn)
}

func bringUp(t *testing.T, url string) {
	if err := up(t, url); err != nil {
		t.Error(err)
	} else if got := pgtest.Query(t, url, `select version, dirty from idocdb.format`); got != fmt.Sprintf("%d|f", migrations.Version) {
		t.Errorf("the format is %s", got)
	}
}

func TestManyMayCreateTheCatalogAtOnce(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	url := pgtest.URL(t)
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() { bringUp(t, url) })
	}
	running.Wait()
}

func TestInterruptedMigrationOfFormat1RunsAgainAndKeepsData(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	url := restore(t, format1)
	pgtest.Query(t, url, `update idocdb.format set dirty = true`)
	bringUp(t, url)
	query(t, url, `select count(*) from idocdb.messages`, "14")
}

func TestAFailedUpgradeChangesNothing(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	url := restore(t, format1)
	pgtest.Query(t, url, `create view idocdb.upgrades as select 1`)
	if err := up(t, url); err == nil {
		t.Fatal("the upgrade did not fail")
	}
	query(t, url, `select version, dirty from idocdb.format`, "1|f")
	pgtest.Query(t, url, `drop view idocdb.upgrades`)
	bringUp(t, url)
}

func TestNoLockOutlivesTheUpgrade(t *testing.T) {
	pgtest.Thorough(t)
	url := pgtest.URL(t)
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if err := migrations.Up(t.Context(), conn); err != nil {
		t.Fatal(err)
	}
	query(t, url, fmt.Sprintf(`select count(*) from pg_locks where pid = %d`, conn.PgConn().PID()), "0")
}

func TestAPublicationForAllTables(t *testing.T) {
	pgtest.Thorough(t)
	for name, folder := range map[string]string{"a new database": "", "format 1": format1, "format 2": format2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := pgtest.URL(t)
			if folder != "" {
				db = restore(t, folder)
			}
			if pgtest.Query(t, db, "show is_superuser") != "on" {
				t.Skip("only a superuser may publish all tables")
			}
			pgtest.Query(t, db, "create publication everything for all tables")
			idocdb(t, db, 1, "rejected", "ingest", "-m", format1+"second", format1+"inputs")
			idocdb(t, db, 0, "Removed", "delete", "--all")
			query(t, db, `select coalesce(string_agg(tablename, ' '), '') from pg_publication_tables join pg_class c on c.oid = format('%I.%I', schemaname, tablename)::regclass
				where relreplident = 'd' and not exists (select from pg_index where indrelid = c.oid and indisprimary)`, "")
		})
	}
}

func TestCurrentCatalogIsOnlyRead(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	url := pgtest.URL(t)
	bringUp(t, url)
	pgtest.Query(t, url, `do $$ begin execute format('alter database %I set default_transaction_read_only = on', current_database()); end $$`)
	bringUp(t, url)
}

func TestNewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	bringUp(t, url)
	pgtest.Query(t, url, `update idocdb.format set version = version + 1`)
	if err := up(t, url); err == nil || !strings.Contains(err.Error(), "upgrade idocdb") {
		t.Errorf("got %v", err)
	}
}
