package outbound_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

// crashInAGroup leaves what a crash does after the group of the slips 4 to 7 was marked, and the first two of them were published.
// The receiver has taken all that was delivered.
func crashInAGroup(t *testing.T) (db *database, to outbound.Target, dir, hidden string) {
	t.Helper()
	db, dir = newSlips(t, 10), t.TempDir()
	to, err := outbound.ToFolder(dir)
	db.check(err)
	db.query("alter table idocdb.outbox add constraint crash check (state <> 'sent' or document < 4)")
	if _, err := outbound.Dispatch(t.Context(), db.store, store.Selection{}, to, plainly); err == nil {
		t.Fatal("the answers were recorded")
	}
	db.query("alter table idocdb.outbox drop constraint crash")
	hidden = filepath.Join(dir, ".idocdb", db.query("select staging from idocdb.outbox where document = 4"))
	db.check(os.Rename(filepath.Join(dir, "000006-slip-6.xml"), filepath.Join(hidden, ".6")))
	db.check(os.Rename(filepath.Join(dir, "000007-slip-7.xml"), filepath.Join(hidden, ".7")))
	db.takes(dir, "1 2 3 4 5")
	return db, to, dir, hidden
}

// takes removes the delivered files, and expects their documents.
func (db *database) takes(dir, want string) {
	db.t.Helper()
	files, err := filepath.Glob(dir + "/*.xml")
	db.check(err)
	var got []string
	for _, file := range files {
		got = append(got, strings.TrimSuffix(file[strings.LastIndex(file, "-")+1:], ".xml"))
		db.check(os.Remove(file))
	}
	if strings.Join(got, " ") != want {
		db.t.Errorf("the folder had %v, want %s", got, want)
	}
}

func TestACrashInAFolderLosesAndRepeatsNothing(t *testing.T) {
	db, to, dir, _ := crashInAGroup(t)
	db.dispatch(to, outbound.DispatchOptions{New: true}, dispatchCounts{sent: 3})
	db.takes(dir, "6 7 8 9 10")
	db.dispatch(to, plainly, dispatchCounts{unchanged: 10})
	db.check(os.Remove(dir)) // nothing hidden is left
}

func TestAHiddenFolderThatWasClearedProvesNothing(t *testing.T) {
	db, to, dir, hidden := crashInAGroup(t)
	db.check(os.RemoveAll(hidden))
	db.check(os.Mkdir(hidden, 0o777))
	db.dispatch(to, plainly, dispatchCounts{unchanged: 3, unknown: 4, sent: 3})
	db.takes(dir, "8 9 10")
}

func TestWhatIsErasedAfterACrashIsNotPublished(t *testing.T) {
	db, to, dir, _ := crashInAGroup(t)
	db.query("update idocdb.outbox set body = null where document = 6")
	_, err := db.store.Delete(t.Context(), store.Selection{IDs: []int64{7}}, nil)
	db.check(err)
	db.dispatch(to, plainly, dispatchCounts{unchanged: 5, sent: 4})
	if _, err := os.Stat(filepath.Join(dir, "000006-slip-6.xml")); err == nil {
		t.Error("the pruned copy was published")
	}
	db.takes(dir, "6 8 9 10")
	db.check(os.Remove(dir))
}

func TestAFolderThatWasAwayIsFinishedWhenItIsBack(t *testing.T) {
	db, to, dir, _ := crashInAGroup(t)
	db.check(os.Rename(dir, dir+".away"))
	_, err := outbound.Dispatch(t.Context(), db.store, store.Selection{IDs: []int64{1}}, to, plainly)
	db.check(errors.Join(err, os.Rename(dir+".away", dir)))
	if r, err := outbound.Dispatch(t.Context(), db.store, store.Selection{}, to, plainly); err != nil || r.Finished != 4 || r.Sent != 3 {
		t.Errorf("got %+v, %v", r, err)
	}
	db.takes(dir, "6 7 8 9 10")
}

func TestNoCopyStaysHiddenAfterItsDocumentsAreDeleted(t *testing.T) {
	db, to, dir, _ := crashInAGroup(t)
	_, err := db.store.Delete(t.Context(), store.Selection{Type: "slip"}, nil)
	db.check(err)
	db.dispatch(to, plainly, dispatchCounts{})
	db.check(os.Remove(dir))
}

func TestTheFilesOfARunThatIsStillGoingAreLeftAlone(t *testing.T) {
	db, to, dir, hidden := crashInAGroup(t)
	seal, err := os.Open(filepath.Join(hidden, ".seal"))
	db.check(errors.Join(err, syscall.Flock(int(seal.Fd()), syscall.LOCK_EX)))
	db.dispatch(to, plainly, dispatchCounts{unchanged: 3, unknown: 4, sent: 3})
	db.takes(dir, "8 9 10")
	db.check(seal.Close())
	db.dispatch(to, plainly, dispatchCounts{unchanged: 10})
	db.takes(dir, "6 7")
}

func TestAFolderInsideAnotherTarget(t *testing.T) {
	db, dir := newSlips(t, 2), t.TempDir()
	to, err := outbound.ToFolder(dir)
	db.check(err)
	db.dispatch(struct{ outbound.Target }{to}, plainly, dispatchCounts{sent: 2})
	db.takes(dir, "1 2")
	db.check(os.Remove(dir))
}
