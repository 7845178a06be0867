package pg_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

func (p people) dispatch(folder string) outbound.Dispatched {
	p.t.Helper()
	target, err := outbound.ToFolder(folder)
	check(p.t, err)
	dispatched, err := outbound.Dispatch(p.t.Context(), p.Store, store.Selection{}, target, outbound.DispatchOptions{})
	check(p.t, err)
	return dispatched
}

func TestPruneKeepsTheBodiesThatAnUpgradeNeeds(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load(person("a", "old"), inbound.Options{})
	p.dispatch(t.TempDir())
	pgtest.Query(t, p.url, `update idocdb.outbox set updated_at = '2020-01-01', message_id = null; insert into idocdb.upgrades values ('other', 1)`)
	yearAgo := time.Now().AddDate(-1, 0, 0)
	p.erased(store.Erased{})(p.Prune(t.Context(), yearAgo, nil))
	pgtest.Query(t, p.url, `delete from idocdb.upgrades`)
	p.erased(store.Erased{Bodies: 1})(p.Prune(t.Context(), yearAgo, nil))
}

func TestPruneRemovesOldHistory(t *testing.T) {
	pgtest.Thorough(t)
	p, folder := newPeople(t), t.TempDir()
	p.load(person("a", "old"), inbound.Options{})
	p.load(person("b", "unsure"), inbound.Options{})
	p.dispatch(folder)
	pgtest.Query(t, p.url, `
		update idocdb.messages set received_at = '2020-01-01'; update idocdb.intake set at = '2020-01-01'; update idocdb.changes set at = '2020-01-01';
		update idocdb.outbox set updated_at = '2020-01-01', state = case document when 1 then 'sent' else 'unknown' end`)
	p.load(person("c", "new"), inbound.Options{})
	p.dispatch(folder)

	yearAgo := time.Now().AddDate(-1, 0, 0)
	want := store.Erased{Originals: 2, Neighbours: 2, NeighbourIDs: []int64{1, 2}, Bodies: 1, Changes: 2, IntakeRows: 1}
	p.erased(want)(p.Prune(t.Context(), yearAgo, func(store.Erased) bool { return false }))
	p.erased(want)(p.Prune(t.Context(), yearAgo, nil))
	p.erased(store.Erased{})(p.Prune(t.Context(), yearAgo, nil))
	p.expectIn(">old<")
	p.expectIn(">unsure<", "idocdb.outbox")
	p.expectIn(">new<", "idocdb.outbox", "originals")
	if again := p.dispatch(folder); again.Sent != 0 || again.Unchanged != 2 {
		t.Errorf("got %+v", again)
	}

	p.feedIs(2, "3 stored")
	p.feedIs(store.Oldest, "3 stored")
	p.erased(store.Erased{Originals: 1, Neighbours: 1, NeighbourIDs: []int64{3}, Bodies: 1, Changes: 1, IntakeRows: 1})(p.Prune(t.Context(), time.Now(), nil))
	p.feedIs(3, "")
	for _, position := range []int64{0, 2} {
		if _, err := p.Changes(t.Context(), position, 1); !errors.As(err, new(*record.PrunedError)) {
			t.Errorf("after %d: got %v", position, err)
		}
	}
	if _, err := p.connect().Exec(t.Context(), "select * from idocdb.changes_after(2) limit 1"); err == nil {
		t.Error("a reader in SQL is not told")
	}

	p.load(person("a", "old"), inbound.Options{})
	p.expectIn(">old<")
}

func TestRejectsAreDeletedByAge(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load("<old", inbound.Options{})
	pgtest.Query(t, p.url, "update idocdb.rejects set rejected_at = '2020-01-01'")
	p.load("<new", inbound.Options{})
	p.erased(store.Erased{Rejects: 1, Originals: 1})(p.DeleteRejects(t.Context(), store.RejectFilter{Before: time.Now().Add(-time.Hour)}, nil))
	p.expectIn("<old")
	p.expectIn("<new", "idocdb.rejects", "originals")
}

func TestRunningCountsAgreeWithCountingAll(t *testing.T) {
	pgtest.Thorough(t)
	p, random := newPeople(t), rand.New(rand.NewPCG(1, 2))
	folders := []string{t.TempDir(), t.TempDir()}
	anyone := func() string {
		return []string{person(fmt.Sprint(random.IntN(8)), fmt.Sprint(random.IntN(2))), "<person><age>old</age></person>"}[random.IntN(5)/4]
	}
	sql := func(script string) func() { return func() { pgtest.Query(t, p.url, script) } }
	steps := []func(){
		func() {
			choices := []record.OnConflict{record.ConflictReject, record.ConflictKeep, record.ConflictReplace, record.ConflictSkip}
			p.load(messageOf(anyone(), anyone(), anyone()), inbound.Options{OnConflict: choices[random.IntN(len(choices))]})
		},
		func() { p.load(messageOf(anyone(), anyone()), inbound.Options{NoOriginals: true}) },
		func() { p.load(fmt.Sprint("<broken", random.IntN(3)), inbound.Options{}) },
		func() { p.dispatch(folders[random.IntN(2)]) },
		func() {
			check(t, second(inbound.Replay(t.Context(), p.Store, store.RejectFilter{}, "", inbound.Options{OnConflict: record.ConflictReplace})))
		},
		func() { check(t, second(p.Delete(t.Context(), store.Selection{Where: "_doc % 3 = 0"}, nil))) },
		func() { check(t, second(p.DeleteRejects(t.Context(), store.RejectFilter{All: true, Limit: 2}, nil))) },
		func() { check(t, second(p.Prune(t.Context(), time.Now(), nil))) },
		sql("update person.document set age = coalesce(age, 0) + 1 where _doc % 2 = 0"),
		sql("update idocdb.outbox set state = 'failed' where id % 3 = 0"),
		sql("delete from person.document where _doc % 4 = 1"),
		sql("begin isolation level repeatable read; select idocdb.copy_document(idocdb.new_document('person')); commit"),
	}
	for i := range 120 {
		step := random.IntN(len(steps))
		steps[step]()
		running, err := p.Counts(t.Context())
		check(t, err)
		all, err := p.CountAll(t.Context())
		if check(t, err); !cmp.Equal(running, all) {
			t.Fatalf("after %d steps, the last of kind %d (-all +running):\n%s", i, step, cmp.Diff(all, running))
		}
		var outbox string
		for _, n := range running.Outbox {
			outbox += fmt.Sprint(n.State, n.Documents) //nolint:modernize // there are few
		}
		const latest = "select distinct on (document, destination) destination, state from idocdb.outbox order by document, destination, id desc"
		if want := pgtest.Query(t, p.url, "select string_agg(n, '') from (select state || count(*) as n from ("+latest+") l group by destination, state order by destination, state) c"); outbox != want {
			t.Fatalf("the outbox has %s, want %s", outbox, want)
		}
	}

	p.load(messageOf(person("last", "one"), "<person><age>old</age></person>"), inbound.Options{})
	p.dispatch(folders[0])
	pgtest.Query(t, p.url, "truncate idocdb.outbox, idocdb.rejects, idocdb.originals")
	if counts, err := p.Counts(t.Context()); err != nil || counts.Rejects != 0 || counts.OriginalBytes != 0 || len(counts.Outbox) != 0 {
		t.Errorf("after TRUNCATE: %+v, %v", counts, err)
	}

	pgtest.Query(t, p.url, "drop schema person cascade")
	check(t, p.Register(t.Context(), parse(t, personMapping)))
	if counts, err := p.Counts(t.Context()); err != nil || counts.Documents != 0 {
		t.Errorf("a new mapping with an old name has %d documents, %v", counts.Documents, err)
	}
}

func second[T any](_ T, err error) error { return err }
