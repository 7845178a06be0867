package outbound_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

var onlyNew = outbound.DispatchOptions{New: true}

func TestNewLeavesEditsAlone(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 2), newReceiver(t)
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
	db.query("update slip.e1line set count = 6")
	db.dispatch(r.target(), onlyNew, dispatchCounts{})
	db.ingest(slips(slip(3, 5)))
	db.query("insert into slip.document (docnum) values ('4')")
	db.dispatch(r.target(), outbound.DispatchOptions{New: true, Preview: func(int64, string) error { return nil }}, dispatchCounts{pending: 2})
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
	db.dispatch(r.target(), onlyNew, dispatchCounts{})
	if got := db.query("select through, unsent from idocdb.outbox_backlogs"); got != "4|{}" {
		t.Errorf("the next run starts from %s", got)
	}
	db.dispatch(newReceiver(t).target(), onlyNew, dispatchCounts{sent: 4})
}

func TestNewAndWhatWasNotDelivered(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 4), newReceiver(t, answering(400, ""), answering(409, ""), answering(503, ""))
	db.dispatch(r.target(), outbound.DispatchOptions{New: true, Attempts: 1}, dispatchCounts{failed: 1, unknown: 1, pending: 2})
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
	db.ingest(slips(slip(5, 5)))
	inOrder := outbound.DispatchOptions{New: true, InOrder: true}
	db.dispatch(r.target(), inOrder, dispatchCounts{sent: 1, unknown: 1, pending: 1})
	db.dispatch(r.target(), outbound.DispatchOptions{New: true, MarkSent: true}, dispatchCounts{sent: 1})
	db.dispatch(r.target(), inOrder, dispatchCounts{sent: 1})
}

func TestNewFindsAnIDThatCommitsLate(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	slow := db.connect()
	_, err := slow.Exec(t.Context(), "begin; select idocdb.copy_document(1)")
	db.check(err)
	db.ingest(slips(slip(3, 5)))
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	_, err = slow.Exec(t.Context(), "commit")
	db.check(err)
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	db.outboxIs("1:sent:1 3:sent:1 2:sent:1")
}

func TestNewFindsWhatWasPassedOver(t *testing.T) {
	db, r := newSlips(t, 4), newReceiver(t)
	db.query("update slip.document set direct = '12' where _doc = 2; delete from slip.document where _doc = 3")
	for _, sel := range []store.Selection{{Type: "slip", Where: "_doc > 1"}, {IDs: []int64{4}}} {
		_, err := outbound.Dispatch(t.Context(), db.store, sel, r.target(), onlyNew)
		db.check(err)
	}
	db.outboxIs("4:sent:1")
	db.query("update slip.document set direct = '1'")
	db.ingest(slips(slip(3, 5)))
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 3})
	db.query("insert into slip.document (_doc, docnum) values (0, 'low')")
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
}

func TestNewFindsAnEditThatWasNotDelivered(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 2), newReceiver(t, answering(200, ""), answering(200, ""), answering(503, ""), answering(200, ""), answering(500, ""))
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
	db.query("update slip.e1line set count = 6 where _doc = 1")
	db.dispatch(r.target(), outbound.DispatchOptions{Attempts: 1}, dispatchCounts{pending: 1, unchanged: 1})
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})

	db.query("update slip.e1line set count = 7 where _doc = 1")
	db.dispatch(r.target(), plainly, dispatchCounts{unknown: 1, unchanged: 1})
	db.ingest(slips(slip(3, 5)))
	db.dispatch(r.target(), outbound.DispatchOptions{New: true, InOrder: true}, dispatchCounts{unknown: 1, pending: 1})
}

func TestNewSendsWhatAWrongPasswordHeldUp(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 3), newReceiver(t, answering(401, ""), answering(200, "<html><title>Logon</title>"), answering(200, ""), answering(400, ""))
	db.dispatch(r.target(), onlyNew, dispatchCounts{failed: 1, pending: 2})
	db.dispatch(r.target(), onlyNew, dispatchCounts{failed: 1, pending: 2})
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2, failed: 1})
	result, err := outbound.Dispatch(t.Context(), db.store, store.Selection{}, r.target(), onlyNew)
	if err != nil || result.Documents != 0 || result.Left != 1 {
		t.Errorf("got %+v and %v, want only the refused document, as left", result, err)
	}
}

func TestNewSendsWhatASwitchedOffServiceHeldUp(t *testing.T) {
	pgtest.Thorough(t)
	for _, status := range []int{403, 404, 408} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			db, r := newSlips(t, 2), newReceiver(t, answering(status, "<e:Envelope><e:Body><e:Fault/>"))
			db.dispatch(r.target(), onlyNew, dispatchCounts{failed: 1, pending: 1})
			db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
			r.got(firstSlip, secondSlip, firstSlip)
		})
	}
}

func TestWhatStoppedARunGoesLast(t *testing.T) {
	pgtest.Thorough(t)
	for name, c := range map[string]struct {
		status  int // for the slips 1 and 2, which block in turn
		options outbound.DispatchOptions
		want    string // the slips that each run tries
	}{
		"forbidden":    {403, onlyNew, "1 2 341 2 1"},
		"without New":  {404, plainly, "1 2 341 2 1"},
		"busy":         {503, onlyNew, "1 2 341 2 1"},
		"unknown":      {500, resending, "1 2 341 2 1"},
		"only refused": {400, plainly, "1234 12 12 12 12"},
		"in order":     {403, outbound.DispatchOptions{New: true, InOrder: true}, "1 1 1 1 1"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newSlips(t, 4)
			var runs []string
			to := targetFunc(func(entry record.OutboxEntry) outbound.Answer {
				runs[len(runs)-1] += fmt.Sprint(entry.Document)
				status := http.StatusOK
				if entry.Document <= 2 {
					status = c.status
				}
				return newReceiver(t, answering(status, "")).target().Send(t.Context(), entry)
			})
			for c.options.Attempts = 1; len(runs) < 5; {
				runs = append(runs, "")
				_, err := outbound.Dispatch(t.Context(), db.store, store.Selection{}, to, c.options)
				db.check(err)
			}
			if got := strings.Join(runs, " "); got != c.want {
				t.Errorf("tried %s, want %s", got, c.want)
			}
		})
	}
}

type targetFunc func(record.OutboxEntry) outbound.Answer

func (targetFunc) String() string { return "a function" }

func (f targetFunc) Send(_ context.Context, entry record.OutboxEntry) outbound.Answer {
	return f(entry)
}

func (db *database) replace(message string) {
	db.t.Helper()
	_, err := inbound.Ingest(db.t.Context(), db.store, inbound.Bytes("new.xml", []byte(message)), inbound.Options{OnConflict: record.ConflictReplace})
	db.check(err)
}

func (db *database) pruneFeed() {
	db.t.Helper()
	_, err := db.store.Prune(db.t.Context(), time.Now().Add(time.Hour), nil)
	db.check(err)
}

func TestNewSendsAReplacement(t *testing.T) {
	pgtest.Thorough(t)
	replacement := slips(slip(1, 6))
	for name, change := range map[string]func(*database){
		"replaced":     func(db *database) { db.replace(replacement) },
		"twice":        func(db *database) { db.replace(slips(slip(1, 7))); db.replace(replacement) },
		"loaded again": func(db *database) { db.query("delete from slip.document where _doc = 1"); db.ingest(replacement) },
		"feed pruned":  func(db *database) { db.replace(replacement); db.pruneFeed(); db.pruneFeed() },
		"no backlog": func(db *database) {
			db.replace(replacement)
			db.pruneFeed()
			db.query("delete from idocdb.outbox_backlogs")
		},
		"backlog behind the pruned feed": func(db *database) {
			db.replace(replacement)
			db.pruneFeed()
			db.query("update idocdb.outbox_backlogs set through = 2, unsent = '{}'; delete from slip.document where _doc = 2")
			db.pruneFeed()
		},
	} {
		t.Run(name, func(t *testing.T) {
			db, r := newSlips(t, 2), newReceiver(t)
			db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
			change(db)
			_, err := outbound.Dispatch(t.Context(), db.store, store.Selection{Type: "slip", Where: "_doc > 1"}, r.target(), onlyNew)
			db.check(err)
			db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
			db.dispatch(r.target(), onlyNew, dispatchCounts{})
			r.got(firstSlip, secondSlip, replacement)
		})
	}
}

func TestNewAndAReplacementOfWhatWasNotDelivered(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 2), newReceiver(t, answering(400, ""), answering(409, ""))
	db.dispatch(r.target(), onlyNew, dispatchCounts{failed: 1, unknown: 1})
	db.replace(slips(slip(1, 6), slip(2, 6)))
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	db.dispatch(r.target(), outbound.DispatchOptions{MarkSent: true}, dispatchCounts{sent: 1})
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	r.got(firstSlip, secondSlip, slips(slip(1, 6)), slips(slip(2, 6)))
}

func TestNewLooksOnceAtAReplacementWithTheSameBytes(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	db.query("delete from slip.document")
	db.dispatch(r.target(), onlyNew, dispatchCounts{})
	db.ingest(firstSlip)
	db.dispatch(r.target(), onlyNew, dispatchCounts{unchanged: 1})
	db.dispatch(r.target(), onlyNew, dispatchCounts{})
}

func TestNewSendsARecordThatGrew(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	db, r := newDatabase(t, "{name: log, records: '^\\d+ '}"), newReceiver(t)
	for _, log := range []string{"1 start\n2 stop\n", "1 start\n2 stop\n  detail\n"} {
		_, err := inbound.Ingest(t.Context(), db.store, inbound.Bytes("a.log", []byte(log)), inbound.Options{})
		db.check(err)
		_, err = outbound.Dispatch(t.Context(), db.store, store.Selection{}, r.target(), onlyNew)
		db.check(err)
	}
	r.got("1 start\n", "2 stop\n", "2 stop\n  detail\n")
}

func TestNewSendsWhatWasReplacedDuringARun(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 2), newReceiver(t)
	replace := sync.OnceFunc(func() { db.replace(slips(slip(1, 6), slip(2, 6))) })
	db.dispatch(during{r.target(), replace}, onlyNew, dispatchCounts{sent: 2})
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
	r.got(firstSlip, secondSlip, slips(slip(1, 6)), slips(slip(2, 6)))
}

// The replacement begins before the first version is sent, and commits after it.
func TestNewSendsAReplacementThatCommitsLate(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	slow := db.connect()
	_, err := slow.Exec(t.Context(), `begin; update idocdb.documents set received_at = now(); update slip.e1line set count = 6;
		insert into idocdb.pending_changes values ('{1}', '{slip}', '{replaced}')`)
	db.check(err)
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	_, err = slow.Exec(t.Context(), "commit")
	db.check(err)
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	r.got(firstSlip, slips(slip(1, 6)))
}

func TestNewSendsWhatPruneMetDuringARun(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 2), newReceiver(t)
	prune := sync.OnceFunc(func() {
		_, err := db.store.PruneDocuments(t.Context(), store.Selection{IDs: []int64{2}}, time.Time{}, nil)
		db.check(err)
	})
	db.dispatch(during{r.target(), prune}, onlyNew, dispatchCounts{sent: 1, failed: 1})
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	r.got(firstSlip, secondSlip)
}

func TestMarkSentAfterAResendThatFailed(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t, answering(409, ""), answering(403, ""))
	db.dispatch(r.target(), onlyNew, dispatchCounts{unknown: 1})
	db.dispatch(r.target(), outbound.DispatchOptions{Resend: true}, dispatchCounts{failed: 1})
	db.dispatch(r.target(), outbound.DispatchOptions{MarkSent: true}, dispatchCounts{sent: 1})
	db.dispatch(r.target(), onlyNew, dispatchCounts{unchanged: 1})
	r.got(firstSlip, firstSlip)
}

func TestWhatIsErasedWhileARunReadsItIsNeitherStoredNorSent(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 2), newReceiver(t)
	db.query("delete from idocdb.documents where id = 2") // as if it had been inserted in SQL
	blocker, err := pgx.Connect(t.Context(), db.url)
	db.check(err)
	defer blocker.Close(t.Context())
	_, err = blocker.Exec(t.Context(), "select pg_advisory_lock(hashtext('idocdb enqueue'), hashtext($1))", r.target().String())
	db.check(err)
	var run sync.WaitGroup
	run.Go(func() {
		if result, err := outbound.Dispatch(t.Context(), db.store, store.Selection{}, r.target(), onlyNew); err != nil || result.Failed != 2 {
			t.Errorf("got %+v, %v", result, err)
		}
	})
	for db.query("select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'") == "0" {
		time.Sleep(10 * time.Millisecond)
	}
	_, err = db.store.PruneDocuments(t.Context(), store.Selection{All: true}, time.Time{}, nil)
	db.check(errors.Join(err, blocker.Close(t.Context())))
	run.Wait()
	if bodies := db.query("select count(body) from idocdb.outbox"); bodies != "0" {
		t.Errorf("the outbox has %s bodies", bodies)
	}
	r.got()
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 2})
}

// An entry that is deleted by hand shows whether a run has looked up a document that was sent.
func TestPruningTheFeedDoesNotMakeNewLookAtEverything(t *testing.T) {
	pgtest.Thorough(t)
	db, r := newSlips(t, 1), newReceiver(t)
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	db.query("delete from idocdb.outbox")
	db.ingest(secondSlip)
	db.pruneFeed()
	db.dispatch(r.target(), onlyNew, dispatchCounts{sent: 1})
	r.got(firstSlip, secondSlip)
}
