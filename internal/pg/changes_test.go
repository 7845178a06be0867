package pg_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

func (p people) feedIs(after int64, want string) {
	p.t.Helper()
	page, err := p.Changes(p.t.Context(), after, math.MaxInt)
	check(p.t, err)
	var got []string
	for _, c := range page.Changes {
		got = append(got, fmt.Sprint(c.Mapping, " ", c.Document, " ", c.Kind))
	}
	if got := strings.ReplaceAll(strings.Join(got, ", "), "person ", ""); got != want {
		p.t.Errorf("the feed has %q, want %q", got, want)
	}
}

func TestLoadsAndDeletionsAreInTheFeed(t *testing.T) {
	p := newPeople(t)
	p.load(messageOf(person("a", "A"), person("a", "A"), person("a", "conflict"), person("b", "B")), inbound.Options{})
	p.load(messageOf(person("a", "new"), person("c", "C"), person("c", "new")), inbound.Options{OnConflict: record.ConflictReplace})
	p.feedIs(0, "1 stored, 2 stored, 1 replaced, 4 stored, 4 replaced")

	pgtest.Query(t, p.url, "delete from person.document where _doc in (1, 2)")
	p.load(person("b", "B"), inbound.Options{})
	for _, dryRun := range []bool{true, false} {
		_, err := p.Delete(t.Context(), store.Selection{IDs: []int64{1, 2}}, func(store.Erased) bool { return !dryRun })
		check(t, err)
	}
	pgtest.Query(t, p.url, "drop schema person cascade")
	_, err := p.Delete(t.Context(), store.Selection{All: true}, nil)
	check(t, err)
	p.feedIs(5, "1 deleted, 2 deleted, 2 stored, 2 deleted, 4 deleted")
}

func TestSQLIsInTheFeed(t *testing.T) {
	pgtest.Thorough(t)
	for sql, want := range map[string]string{
		"select idocdb.new_document('person')":                                "2 stored",
		"select idocdb.copy_document(1)":                                      "2 stored",
		"insert into person.document (id) values ('b'), ('c')":                "2 stored, 3 stored",
		"update person.document set _doc = 9":                                 "1 deleted, 9 stored",
		"truncate person.document":                                            "1 deleted",
		"update person.document set age = 1; delete from person.home":         "",
		"begin; delete from person.document; rollback":                        "",
		"begin; savepoint s; truncate person.document; rollback to s; commit": "",
		"begin isolation level serializable; select idocdb.new_document('person'); delete from person.document; commit": "2 stored, 1 deleted, 2 deleted",
	} {
		t.Run(sql, func(t *testing.T) {
			p := newPeople(t)
			p.load(person("a", "A"), inbound.Options{})
			pgtest.Query(t, p.url, sql)
			p.feedIs(1, want)
		})
	}
}

func TestWhatATriggerAuthorsDuringALoadIsInTheFeed(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	pgtest.Query(t, p.url, `
		create function answer() returns trigger language plpgsql as $$ begin
			perform idocdb.copy_document(idocdb.new_document('person'));
			return null;
		end $$;
		create constraint trigger answer after insert on person.document initially deferred for each row when (new.id = 'a') execute function answer()`)
	p.load(person("a", "A"), inbound.Options{})
	p.feedIs(0, "1 stored, 2 stored, 3 stored")
}

// The numbers are drawn last, so a transaction that waits in a deferred trigger holds up no load.
func TestATransactionThatCommitsLaterComesLater(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	pgtest.Query(t, p.url, `
		create table gate ();
		create function pass() returns trigger language plpgsql as $$ begin perform from gate; return null; end $$;
		create constraint trigger pass after update on person.document initially deferred for each row execute function pass()`)
	release := p.hold("lock gate")
	conn := p.connect()
	wait := p.background(func(ctx context.Context) error {
		_, err := conn.Exec(ctx, "begin isolation level repeatable read; select idocdb.new_document('person'); update person.document set age = 1; commit")
		return err
	})
	p.waitForALockRequest()
	p.loadsAtOnce()
	p.feedIs(0, "2 stored")
	release()
	wait()
	p.feedIs(1, "1 stored")
}

func TestAFollowerMissesNothingBesideParallelLoads(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	const loaders, each = 4, 40
	var numbers atomic.Int64
	for range loaders {
		wait := p.background(func(ctx context.Context) (err error) {
			for i := 0; i < each && err == nil; i++ {
				_, err = inbound.Ingest(ctx, p.Store, inbound.Bytes("in.xml", []byte(person(fmt.Sprint(numbers.Add(1)), "A"))), inbound.Options{})
			}
			return err
		})
		defer wait() // the follower may see a commit before its loader does
	}
	seen := map[int64]bool{}
	var last record.Change
	for changes, err := range p.Follow(p.unlessStuck(), 0) {
		check(t, err)
		for _, c := range changes {
			if seen[c.Document] || c.At.Before(last.At) {
				t.Fatalf("%+v follows %+v", c, last)
			}
			seen[c.Document], last = true, c
		}
		if len(seen) == loaders*each {
			break
		}
	}
}

func TestAFollowerOutlastsALostConnection(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	wait := p.background(func(ctx context.Context) error {
		const cutOff = `select count(pg_terminate_backend(pid)) from pg_stat_activity where datname = current_database() and query like 'listen%'`
		for pgtest.Query(t, p.url, cutOff) == "0" && ctx.Err() == nil {
			continue
		}
		_, err := inbound.Ingest(ctx, p.Store, inbound.Bytes("in.xml", []byte(person("a", "A"))), inbound.Options{})
		return err
	})
	for changes, err := range p.Follow(p.unlessStuck(), 0) {
		if check(t, err); changes[0].Document != 1 {
			t.Errorf("got %+v", changes)
		}
		break
	}
	wait()
}

func TestAFollowerListensWithTheHooksOfACallersPool(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	config, err := pgxpool.ParseConfig(p.url)
	check(t, err)
	user := config.ConnConfig.User
	config.ConnConfig.User = "unknown" // stands for a password, which the server of the tests may not ask for
	config.BeforeConnect = func(_ context.Context, c *pgx.ConnConfig) error {
		c.User = user
		return nil
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, "set application_name = 'hooked'")
		return err
	}
	config.MaxConns = 1
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	check(t, err)
	t.Cleanup(pool.Close)
	s, err := store.OpenPool(t.Context(), pool, store.Options{})
	check(t, err)
	wait := p.background(func(ctx context.Context) error {
		for _, err := range s.Follow(ctx, 0) {
			return err
		}
		return nil
	})
	p.waitUntil(`select exists (select from pg_stat_activity where datname = current_database() and application_name = 'hooked' and query like 'listen%')`)
	p.load(person("a", "A"), inbound.Options{})
	wait()
}
