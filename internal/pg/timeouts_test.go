package pg_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

const (
	serverTimeout = time.Second
	timeouts      = `pg_settings where name in ('idle_in_transaction_session_timeout', 'transaction_timeout')`
)

// outlastTimeouts stands for a slow client.
func outlastTimeouts() { time.Sleep(serverTimeout * 3 / 2) }

type slowWriter struct{}

func (slowWriter) Write(p []byte) (int, error) {
	outlastTimeouts()
	return len(p), nil
}

func TestSlowWorkOutlastsTheServersTimeouts(t *testing.T) {
	pgtest.Thorough(t)
	slow(t)
	all, slowly := store.Selection{All: true}, outbound.Options{Progress: func(int) { outlastTimeouts() }}
	confirmSlowly := func(store.Erased) bool { outlastTimeouts(); return true }
	apply := func(p people, dryRun bool) (int, error) {
		changed := parse(p.t, strings.Replace(personMapping, "age: integer", "age: text", 1))
		result, err := remap.Apply(p.t.Context(), p.Store, changed, remap.Options{DryRun: dryRun, Progress: slowly.Progress})
		if err != nil {
			return 0, err
		}
		return result.Examined, nil
	}
	for name, work := range map[string]func(people) (documents int, _ error){
		"snapshot": func(p people) (documents int, _ error) {
			for batch, err := range pg.Of(p.Store).Read(p.t.Context(), pg.Query{}) {
				if err != nil {
					return 0, err
				}
				outlastTimeouts()
				documents += len(batch)
			}
			return documents, nil
		},
		"originals": func(p people) (int, error) {
			report, err := outbound.Originals(p.t.Context(), p.Store, store.Selection{}, outbound.Stream(slowWriter{}), outbound.Options{})
			return report.Documents, err
		},
		"apply":           func(p people) (int, error) { return apply(p, false) },
		"apply --dry-run": func(p people) (int, error) { return apply(p, true) },
		"delete": func(p people) (int, error) {
			erased, err := p.Delete(p.t.Context(), all, confirmSlowly)
			return int(erased.Documents), err
		},
		"prune": func(p people) (int, error) {
			erased, err := p.PruneDocuments(p.t.Context(), all, time.Time{}, confirmSlowly)
			return int(erased.Originals), err
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPeople(t)
			p.load("<person><id>a</id><age>7</age></person>", inbound.Options{})
			p.limitTransactions()
			if documents, err := work(p); err != nil || documents != 1 {
				t.Fatalf("got %d documents and %v", documents, err)
			}
			for _, conn := range pg.Of(p.Store).Pool().AcquireAllIdle(t.Context()) {
				var off int
				err := conn.QueryRow(t.Context(), "select count(*) filter (where setting = '0') from "+timeouts).Scan(&off)
				conn.Release()
				if check(t, err); off > 0 {
					t.Error("a timeout stays off after the transaction")
				}
			}
		})
	}
}

// The export has more batches than fit between the database and the pipe.
func TestAnExportOutlastsASlowPipe(t *testing.T) {
	pgtest.Thorough(t)
	slow(t)
	p := newPeople(t)
	persons := make([]string, 12_000)
	for i := range persons {
		persons[i] = person(fmt.Sprint(i), "A")
	}
	p.load(messageOf(persons...), inbound.Options{})
	p.limitTransactions()
	r, w := io.Pipe()
	go func() {
		_, err := outbound.Export(t.Context(), p.Store, store.Selection{}, outbound.Stream(w), outbound.Options{})
		w.CloseWithError(err)
	}()
	outlastTimeouts()
	exported, err := io.ReadAll(r)
	if check(t, err); string(exported) != messageOf(persons...) {
		t.Errorf("exported %d bytes", len(exported))
	}
}

// limitTransactions sets those of the timeouts that the server has.
func (p people) limitTransactions() {
	p.t.Helper()
	pgtest.Query(p.t, p.url, pgtest.Query(p.t, p.url,
		fmt.Sprintf(`select format('alter database %%I set %%s = %d;', current_database(), name) from %s`, serverTimeout.Milliseconds(), timeouts)))
	pg.Of(p.Store).Pool().Reset()
}
