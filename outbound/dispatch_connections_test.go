package outbound_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

func TestMaintenanceDuringADispatch(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it needs several batches of documents")
	}
	const documents = 1100
	db, r := newSlips(t, documents), newReceiver(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	conn, done := db.connect(), make(chan struct{})
	var maintenance sync.WaitGroup
	maintenance.Go(func() {
		statements := []string{"vacuum full slip.document", "alter table slip.document add x int; alter table slip.document drop x",
			"vacuum full idocdb.outbox", "vacuum full idocdb.originals", "reindex table concurrently slip.e1line"}
		for i := 0; ; i++ {
			select {
			case <-done:
				return
			case <-time.After(100 * time.Millisecond):
			}
			if _, err := conn.Exec(ctx, statements[i%len(statements)]); err != nil {
				t.Error(err)
				return
			}
		}
	})
	defer maintenance.Wait()
	defer close(done)

	for _, options := range []outbound.DispatchOptions{{Preview: func(int64, string) error { return nil }}, onlyNew, {MarkSent: true}} {
		_, err := outbound.Dispatch(ctx, db.store, store.Selection{}, r.target(), options)
		db.check(err)
	}
	if got := len(r.take()); got != documents {
		t.Errorf("%d were sent", got)
	}
}

func TestWhileSendingOnlyTheTurnIsHeld(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	db.dispatch(during{r.target(), func() {
		got := db.query(`
			select string_agg(locktype, ' ' order by locktype), count(backend_xmin) from pg_locks join pg_stat_activity using (pid)
			where datname = current_database() and application_name = 'idocdb'`)
		if got != "advisory virtualxid|0" {
			t.Errorf("locks and snapshots: %s", got)
		}
	}}, plainly, dispatchCounts{sent: 1})
}

func TestSmallPoolsNeitherHangNorSendTwice(t *testing.T) {
	pgtest.Thorough(t)
	for _, connections := range []int{1, 2, 3} {
		t.Run(fmt.Sprint(connections), func(t *testing.T) {
			const documents = 10
			db, receivers := newSlips(t, documents), []*receiver{newReceiver(t), newReceiver(t), newReceiver(t)}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var dispatchers sync.WaitGroup
			for range 2 { // as two processes
				s, err := store.Open(ctx, db.withPoolOf(connections), store.Options{})
				db.check(err)
				defer s.Close()
				for _, r := range slices.Concat(receivers, receivers) {
					dispatchers.Go(func() {
						if _, err := outbound.Dispatch(ctx, s, store.Selection{}, r.target(), plainly); err != nil {
							t.Error(err)
						}
					})
				}
			}
			dispatchers.Wait()
			for _, r := range receivers {
				got := r.take()
				if distinct := slices.Compact(slices.Sorted(slices.Values(got))); len(got) != documents || len(distinct) != documents {
					t.Errorf("got %d documents, %d of them different", len(got), len(distinct))
				}
			}
		})
	}
}

func TestLosingTheTurnSendsNothingTwice(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 3), newReceiver(t)
	overtake := sync.OnceFunc(func() {
		db.query("select pg_terminate_backend(pid, 30000) from pg_locks where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())")
		db.dispatch(r.target(), plainly, dispatchCounts{unknown: 1, sent: 2})
	})
	db.dispatch(during{r.target(), overtake}, plainly, dispatchCounts{sent: 1, pending: 2})
	r.got(secondSlip, slips(slip(3, 5)), firstSlip)
	db.dispatch(r.target(), plainly, dispatchCounts{unchanged: 3})
}

func TestAnAnswerIsRecordedAfterALostConnection(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 2), newReceiver(t)
	cut := sync.OnceFunc(func() {
		db.query("select pg_terminate_backend(pid, 30000) from pg_stat_activity where application_name = 'idocdb' and datname = current_database()")
	})
	db.dispatch(during{r.target(), cut}, plainly, dispatchCounts{sent: 2})
	r.got(firstSlip, secondSlip)
}
