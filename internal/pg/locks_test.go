package pg_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

// In these tests a lock is held until the test releases it. So whatever wrongly waits for it runs into this limit.
const stuck = 30 * time.Second

func (p people) unlessStuck() context.Context {
	ctx, cancel := context.WithTimeout(p.t.Context(), stuck)
	p.t.Cleanup(cancel)
	return ctx
}

// loadsAtOnce loads the person b.
func (p people) loadsAtOnce() {
	p.t.Helper()
	report, err := inbound.Ingest(p.unlessStuck(), p.Store, inbound.Bytes("in.xml", []byte(person("b", "b"))), inbound.Options{})
	if check(p.t, err); report.Stored != 1 {
		p.t.Fatalf("got %+v", report)
	}
}

// hold runs statements in a transaction, and leaves it open.
func (p people) hold(statements string) (release func()) {
	p.t.Helper()
	conn := p.connect()
	_, err := conn.Exec(p.t.Context(), "begin; "+statements)
	check(p.t, err)
	return func() { _ = conn.Close(p.t.Context()) }
}

func (p people) waitForALockRequest() {
	p.t.Helper()
	p.waitUntil(`select exists (select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock')`)
}

func (p people) waitUntil(query string) {
	p.t.Helper()
	for ctx := p.unlessStuck(); pgtest.Query(p.t, p.url, query) != "t"; time.Sleep(10 * time.Millisecond) {
		check(p.t, ctx.Err())
	}
}

// background runs work, and returns a function that waits for it.
func (p people) background(work func(context.Context) error) (wait func()) {
	var running sync.WaitGroup
	ctx := p.unlessStuck()
	running.Go(func() {
		if err := work(ctx); err != nil {
			p.t.Error(err)
		}
	})
	p.t.Cleanup(running.Wait)
	return running.Wait
}

// pauseExport starts an export whose reader stops after one byte.
func (p people) pauseExport() (resume func()) {
	p.t.Helper()
	r, w := io.Pipe()
	wait := p.background(func(ctx context.Context) error {
		defer w.Close()
		_, err := outbound.Export(ctx, p.Store, store.Selection{}, outbound.Stream(w), outbound.Options{})
		return err
	})
	p.t.Cleanup(func() { _ = r.Close() })
	_, err := r.Read(make([]byte, 1))
	check(p.t, err)
	return func() {
		_, _ = io.Copy(io.Discard, r)
		wait()
	}
}

func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short: it waits for lock timeouts")
	}
}

func TestAWaitingApplyGivesWayToLoads(t *testing.T) {
	pgtest.Thorough(t)
	slow(t)
	for name, block := range map[string]func(people) func(){
		"a paused export":      people.pauseExport,
		"a user's query":       func(p people) func() { return p.hold("table person.street") },
		"a user's open edit":   func(p people) func() { return p.hold("update person.street set street = street") },
		"a new SQL document":   func(p people) func() { return p.hold("select idocdb.new_document('person')") },
		"a locked catalog row": func(p people) func() { return p.hold("select from idocdb.mappings for update") },
	} {
		t.Run(name, func(t *testing.T) {
			p, changed := newPeople(t), parse(t, strings.Replace(personMapping, "age: integer", "age: {column: years}", 1))
			p.load(person("a", "A"), inbound.Options{})
			release := block(p)
			applied := p.background(func(ctx context.Context) error {
				_, err := remap.Apply(ctx, p.Store, changed, remap.Options{})
				return err
			})
			p.waitForALockRequest()
			p.loadsAtOnce()
			release()
			applied()
			if got := pgtest.Query(t, p.url, "select count(*), count(years) from person.document"); got != "2|0" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestApplyStartsAgainIfAReaderComesInWhileItWorks(t *testing.T) {
	pgtest.Thorough(t)
	slow(t)
	p := newPeople(t)
	p.load("<person><id>a</id><age>7</age></person>", inbound.Options{})
	var release func()
	result, err := remap.Apply(p.unlessStuck(), p.Store, parse(t, strings.Replace(personMapping, "age: integer", "age: text", 1)), remap.Options{
		Progress: func(int) {
			if release == nil {
				release = p.hold("table person.document")
			}
		},
		Waiting: func([]int32) {
			p.loadsAtOnce()
			release()
		},
	})
	if check(t, err); !result.Applied || result.Examined != 2 {
		t.Errorf("got %+v", result)
	}
	p.exports("<person><id>a</id><age>7</age></person>" + person("b", "b"))
}

func TestErasingLetsOtherDocumentsLoad(t *testing.T) {
	pgtest.Thorough(t)
	slow(t)
	p, first := newPeople(t), store.Selection{IDs: []int64{1}}
	p.load(person("SECRET", "SECRET"), inbound.Options{})
	release := p.hold("update person.street set street = street")
	deleted := p.background(func(ctx context.Context) error {
		_, err := p.Delete(ctx, first, nil)
		return err
	})
	p.waitForALockRequest()
	p.loadsAtOnce()
	// This load needs the document that is being deleted, so the deletion must give way, and later find the new copy.
	_, err := inbound.Ingest(p.unlessStuck(), p.Store, inbound.Bytes("again.xml", []byte(messageOf(person("SECRET", "SECRET")))), inbound.Options{})
	check(t, err)
	release()
	deleted()
	p.expectIn("SECRET")
	p.exports(person("b", "b"))
}

func TestACopyThatArrivesDuringConfirmationIsErasedToo(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load(person("SECRET", "SECRET"), inbound.Options{})
	p.erased(store.Erased{Documents: 1, Originals: 2})(p.Delete(p.unlessStuck(), store.Selection{All: true}, func(store.Erased) bool {
		p.load(messageOf(person("SECRET", "SECRET")), inbound.Options{})
		p.loadsAtOnce()
		return true
	}))
	p.expectIn("SECRET")
	p.exports(person("b", "b"))
}

func TestDryRunsTakeNoLockThatALoadNeeds(t *testing.T) {
	pgtest.Thorough(t)
	p, all := newPeople(t), store.Selection{All: true}
	p.load("<person><id>a</id><home><street><![CDATA[A]]></street></home></person>", inbound.Options{})
	pgtest.Query(t, p.url, "update person.document set id = 'b'; update person.street set street = 'B'")
	defer p.hold("lock idocdb.documents, idocdb.messages, idocdb.outbox, idocdb.originals, person.document, person.street in exclusive mode")()
	ctx, decline := p.unlessStuck(), func(store.Erased) bool { return false }
	p.erased(store.Erased{Documents: 1, Originals: 1})(p.Delete(ctx, all, decline))
	p.erased(store.Erased{Originals: 1, Residues: 1, Neighbours: 1, NeighbourIDs: []int64{1}})(p.PruneDocuments(ctx, all, time.Time{}, decline))
	result, err := remap.Apply(ctx, p.Store, parse(t, strings.Replace(personMapping, "age: integer", "age: text", 1)), remap.Options{DryRun: true})
	if check(t, err); result.Examined != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestReadingLocksOnlyWhatItReads(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	check(t, p.Register(t.Context(), parse(t, "{name: pet, document: /pet, elements: {toy: {table: toy, format: text}}}")))
	p.load("<person><id>a</id><home/></person>", inbound.Options{})
	p.load("<pet><toy>ball</toy></pet>", inbound.Options{})
	pgtest.Query(t, p.url, "insert into pet.document default values")
	for id, want := range map[int64]string{1: "person.document person.home", 2: "pet.document pet.toy", 3: "pet.document pet.toy"} {
		for _, err := range pg.Of(p.Store).Read(t.Context(), pg.Query{Selection: pg.Selection{IDs: []int64{id}}}) {
			check(t, err)
			got := pgtest.Query(t, p.url, `
				select string_agg(distinct c.oid::regclass::text, ' ') from pg_locks join pg_class c on c.oid = relation
				where database = (select oid from pg_database where datname = current_database())
					and relkind = 'r' and relnamespace::regnamespace::text in ('person', 'pet') and mode = 'AccessShareLock'`)
			if got != want {
				t.Errorf("document %d locks %s, want %s", id, got, want)
			}
		}
	}
}

func TestRowsInATableThatAUserHasDividedAreRead(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load(person("a", "A"), inbound.Options{})
	pgtest.Query(t, p.url, `
		create table old_streets () inherits (person.street);
		insert into old_streets table person.street;
		truncate only person.street`)
	p.exports(person("a", "A"))
}

// Each reader is stopped halfway, until a statement waits for its locks. It must finish on the connection that it has.
func TestMaintenanceDoesNotStopReaders(t *testing.T) {
	pgtest.Thorough(t)
	slow(t)
	for name, read := range map[string]func(context.Context, *store.Store, outbound.Options) error{
		"verify": func(ctx context.Context, s *store.Store, options outbound.Options) error {
			_, err := outbound.Verify(ctx, s, store.Selection{}, options)
			return err
		},
		"originals": func(ctx context.Context, s *store.Store, options outbound.Options) error {
			_, err := outbound.Originals(ctx, s, store.Selection{}, outbound.Stream(io.Discard), options)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPeople(t)
			for message := range 2 {
				var persons []string
				for i := range 1500 {
					persons = append(persons, person(fmt.Sprint(message, "/", i), "A"))
				}
				p.load(messageOf(persons...), inbound.Options{})
			}
			pgtest.Query(t, p.url, "update person.street set street = 'B' where _doc in (1, 3000)")
			maintain := sync.OnceValue(func() func() {
				conn := p.connect()
				defer p.waitForALockRequest()
				return p.background(func(ctx context.Context) error {
					_, err := conn.Exec(ctx, "begin; lock idocdb.originals, idocdb.mappings; commit")
					return err
				})
			})
			check(t, read(p.unlessStuck(), p.Store, outbound.Options{Progress: func(int) { maintain() }}))
			maintain()()
		})
	}
}
