package inbound_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jackc/pgx/v5"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

var (
	rejecting = inbound.Options{}
	keeping   = inbound.Options{OnConflict: record.ConflictKeep}
	replacing = inbound.Options{OnConflict: record.ConflictReplace}
)

func (db *database) texts(want string) {
	db.t.Helper()
	db.sql("select coalesce(string_agg(text, ' ' order by _doc), '') from note.document", want)
}

// settle tries the rejects with some ids again, or all of them.
func (db *database) settle(options inbound.Options, want counts, ids ...int64) {
	db.t.Helper()
	r, err := inbound.Replay(db.t.Context(), db.store, store.RejectFilter{IDs: ids}, "", options)
	if db.check(err); (counts{r.Stored, r.Duplicates, r.Rejected}) != want {
		db.t.Errorf("got %+v, want %+v", r, want)
	}
}

// onlyReject returns the id of the one reject, whose cause must have some words.
func (db *database) onlyReject(words string) int64 {
	db.t.Helper()
	rejects, err := db.store.Rejects(db.t.Context(), store.RejectFilter{})
	if db.check(err); len(rejects) != 1 || rejects[0].Reason != record.Conflict || !strings.Contains(rejects[0].Cause, words) {
		db.t.Fatalf("got %+v, want one conflict with %q", rejects, words)
	}
	return rejects[0].ID
}

func (db *database) apply(mapping string) {
	db.t.Helper()
	m, err := metadata.Parse("mapping.yaml", []byte(mapping), metadata.Options{})
	db.check(err)
	_, err = remap.Apply(db.t.Context(), db.store, m, remap.Options{})
	db.check(err)
}

func TestAReplacedVersionComesBackOnlyByItsID(t *testing.T) {
	pgtest.Thorough(t)
	for name, options := range map[string]inbound.Options{"reject": rejecting, "keep": keeping, "replace": replacing} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t)
			db.ingest(note(1, "v1"), replacing, counts{stored: 1})
			db.ingest(packet(note(1, "v1")), replacing, counts{duplicates: 1})
			if r := db.ingest(note(1, "v2"), replacing, counts{stored: 1}); r.Replaced != 1 {
				t.Errorf("got %+v", r)
			}
			db.ingest(note(1, "v1"), options, counts{duplicates: 1})
			db.ingest(packet(note(1, "v1")), options, counts{duplicates: 1})
			db.ingest(note(1, "v1")+"\n", options, counts{rejected: 1})
			db.settle(options, counts{rejected: 1})
			db.texts("v2")

			db.settle(replacing, counts{stored: 1}, db.onlyReject("earlier version of document 1"))
			db.ingest(note(1, "v2"), options, counts{duplicates: 1})
			db.texts("v1")
			db.sql("select string_agg(kind, ' ' order by seq) from idocdb.changes", "stored replaced replaced")
		})
	}
}

func TestVersionsInOneFile(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	file := packet(note(1, "v1"), note(1, "v1"), note(1, "v2"), note(1, "v1"), note(1, "v3"))
	db.ingest(file, replacing, counts{stored: 3, duplicates: 1, rejected: 1})
	db.sql("update note.document set text = 'edited'", "")
	db.ingest(file, replacing, counts{duplicates: 4, rejected: 1})
	db.onlyReject("earlier version")
	db.texts("edited")
}

func TestVersionsInOneBatchCountAsOneByOne(t *testing.T) {
	db := newDatabase(t)
	db.ingest(note(1, "v1"), replacing, counts{stored: 1})
	db.ingest(packet(note(1, "v1")), replacing, counts{duplicates: 1})
	r, err := inbound.Ingest(t.Context(), db.store, inputs(note(1, "v2"), note(1, "v1"), packet(note(1, "v1")), note(1, "v1")+" "), replacing)
	if db.check(err); r.Replaced != 1 || r.Duplicates != 2 || r.Rejected != 1 {
		t.Errorf("got %+v", r)
	}
	db.texts("v2")
}

func TestARejectsFileReplacesOnlyAnOlderVersion(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(note(1, "v1"), rejecting, counts{stored: 1})
	for _, version := range []string{"v2", "v3", "v4"} {
		db.ingest(note(1, version), rejecting, counts{rejected: 1})
	}
	db.ingest(note(1, "v2"), replacing, counts{stored: 1})
	db.ingest(note(1, "v4"), replacing, counts{stored: 1})
	db.ingest(note(1, "v3"), replacing, counts{rejected: 1})
	db.onlyReject("it arrived later")
	db.texts("v4")
}

func TestDeletingANeighbourPrunesNoVersion(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(packet(note(1, "v1"), note(2, "other")), replacing, counts{stored: 2})
	db.ingest(note(1, "v2"), replacing, counts{stored: 1})
	db.delete(store.Selection{IDs: []int64{2}})
	if r := db.ingest(packet(note(1, "v1"), note(2, "other")), replacing, counts{stored: 1, duplicates: 1}); r.Pruned != 0 {
		t.Errorf("got %+v", r)
	}
	db.texts("v2 other")
}

func TestAPrunedVersionIsADuplicate(t *testing.T) {
	pgtest.Thorough(t)
	for _, byAge := range []bool{false, true} {
		t.Run(fmt.Sprint("by age ", byAge), func(t *testing.T) {
			db := newDatabase(t)
			db.ingest(note(1, "v1"), replacing, counts{stored: 1})
			db.ingest(note(1, "v2"), replacing, counts{stored: 1})
			var err error
			if byAge {
				_, err = db.store.Prune(t.Context(), time.Now().Add(time.Hour), nil)
			} else {
				_, err = db.store.PruneDocuments(t.Context(), store.Selection{All: true}, time.Time{}, nil)
			}
			db.check(err)
			db.ingest(packet(note(1, "v1")), replacing, counts{duplicates: 1})
			db.texts("v2")
			db.sql("select count(*) from idocdb.originals", "0")
		})
	}
}

func TestADocumentThatWasDeletedInSQLStartsAnew(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	for range 2 {
		db.ingest(note(1, "v1"), replacing, counts{stored: 1})
		db.ingest(note(1, "v2"), replacing, counts{stored: 1})
		db.ingest(note(1, "v1"), replacing, counts{duplicates: 1})
		db.texts("v2")
		db.sql("delete from note.document", "")
	}
	db.delete(store.Selection{IDs: []int64{1}})
	db.sql("select (select count(*) from idocdb.messages), (select count(*) from idocdb.replaced)", "0|0")
}

func TestAKeyThatLacksAPartReplacesNothing(t *testing.T) {
	pgtest.Thorough(t)
	for name, c := range map[string]struct {
		mapping, document string
		replaces          bool
	}{
		"absent": {"{name: bill, document: /B, key: [S, N], elements: {S: text, N: text, T: text}}", "<B><N>1</N><T>%s</T></B>", false},
		"blank":  {"{name: bill, document: /B, key: [S, N], elements: {S: text, N: text, T: text}}", "<B><S> </S><N>1</N><T>%s</T></B>", false},
		"in a control record": {
			"{name: bill, idoc: Z, key: [EDI_DC40/MANDT, EDI_DC40/DOCNUM], elements: {EDI_DC40: {elements: {MANDT: text, DOCNUM: text}}, T: text}}",
			"<Z><IDOC><EDI_DC40><DOCNUM>1</DOCNUM></EDI_DC40><T>%s</T></IDOC></Z>", true},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t)
			db.register(c.mapping)
			db.ingest(fmt.Sprintf(c.document, "alder"), replacing, counts{stored: 1})
			if c.replaces {
				db.ingest(fmt.Sprintf(c.document, "birch"), replacing, counts{stored: 1})
			} else {
				db.ingest(fmt.Sprintf(c.document, "birch"), replacing, counts{rejected: 1})
				db.settle(replacing, counts{rejected: 1})
				db.settle(replacing, counts{stored: 1}, db.onlyReject("without S"))
			}
			db.sql("select t from bill.document", "birch")
		})
	}
}

func TestKeptDocumentsShareAKey(t *testing.T) {
	db := newDatabase(t)
	db.ingest(packet(note(1, "a"), note(1, "b"), note(2, "x"), note(1, "b")), keeping, counts{stored: 3, duplicates: 1})
	db.ingest(note(1, "c"), rejecting, counts{rejected: 1})
	db.settle(keeping, counts{stored: 1})
	db.texts("a b x c")
	for _, options := range []inbound.Options{rejecting, keeping, replacing} {
		db.ingest(packet(note(1, "c"), note(1, "b"), note(1, "a")), options, counts{duplicates: 3})
	}

	db.ingest(note(1, "d"), replacing, counts{rejected: 1})
	db.settle(replacing, counts{stored: 1}, db.onlyReject("the newest of 3 documents"))
	db.texts("a b x d")

	db.delete(store.Selection{IDs: []int64{1}})
	db.ingest(note(1, "b")+"\n", keeping, counts{duplicates: 1})
	db.apply(strings.Replace(noteMapping, "key: [id]", "key: [text, id]", 1))
	db.ingest(note(1, "d")+"\n", rejecting, counts{duplicates: 1})
	db.texts("b x d")
}

func TestKeptDocumentsMayShareANewKey(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(packet(note(1, "a"), strings.Replace(note(1, "a"), "<line>1", "<line>2", 1)), keeping, counts{stored: 2})
	db.apply(strings.Replace(noteMapping, "key: [id]", "key: [text, id]", 1))
	db.ingest(note(1, "a"), rejecting, counts{duplicates: 1})
}

func TestManyMayKeepAtOnce(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	var loads sync.WaitGroup
	for i := range 8 {
		loads.Go(func() {
			if _, err := inbound.Ingest(t.Context(), db.store, inputs(packet(notes(50, fmt.Sprint(i/2)))+strings.Repeat(" ", i)), keeping); err != nil {
				t.Error(err)
			}
		})
	}
	loads.Wait()
	db.sql("select count(*), count(distinct (id, text)), (select count(*) from idocdb.rejects) from note.document", "200|200|0")
}

func TestDuplicatesWithoutAKeyBesideNewDocumentsAreNamed(t *testing.T) {
	db := newDatabase(t)
	db.register("{name: sale, document: /Sales/Sale, elements: {Amount: decimal}}")
	sales := func(amounts ...string) string {
		return "<Sales>\n<Sale><Amount>" + strings.Join(amounts, "</Amount></Sale>\n<Sale><Amount>") + "</Amount></Sale>\n</Sales>"
	}
	named := func(r inbound.Report, want ...inbound.DoubtfulDuplicate) {
		t.Helper()
		if diff := cmp.Diff(want, r.DoubtfulDuplicates, cmpopts.EquateEmpty()); diff != "" || r.Doubtful != len(want) {
			t.Errorf("%d are doubtful (-want +got):\n%s", r.Doubtful, diff)
		}
	}
	named(db.ingest(sales("9.99", "5"), rejecting, counts{stored: 2}))
	named(db.ingest(sales("5", "9.99"), rejecting, counts{duplicates: 2}))
	tuesday := sales("10", "9.99")
	named(db.ingest(tuesday, rejecting, counts{stored: 1, duplicates: 1}), inbound.DoubtfulDuplicate{File: "in.xml", Line: 3, Document: 1})
	named(db.ingest(tuesday, keeping, counts{stored: 1, duplicates: 1}))
	named(db.ingest(tuesday, keeping, counts{duplicates: 2}))
	if r := db.ingest(tuesday, replacing, counts{duplicates: 2}); !cmp.Equal(r.WithoutKey, []string{"sale"}) {
		t.Errorf("got %+v", r)
	}
	db.sql("select sum(amount) from sale.document", "34.98")
	db.exports(sales("9.99", "5") + tuesday)

	many := []string{"5"} // the duplicate and the new documents are in different batches
	for i := range 2100 {
		many = append(many, fmt.Sprint(100+i))
	}
	named(db.ingest(sales(many...), rejecting, counts{stored: 2100, duplicates: 1}), inbound.DoubtfulDuplicate{File: "in.xml", Line: 2, Document: 2})
}

func TestADeleteInSQLBesideAReplace(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(note(1, "v1"), replacing, counts{stored: 1})
	user, err := pgx.Connect(t.Context(), db.url)
	db.check(err)
	defer user.Close(t.Context())
	_, err = user.Exec(t.Context(), "begin; delete from note.document")
	db.check(err)
	var load sync.WaitGroup
	load.Go(func() {
		if r, err := inbound.Ingest(t.Context(), db.store, inputs(note(1, "v2")), replacing); err != nil || r.Stored != 1 || r.Replaced != 0 {
			t.Errorf("got %+v, %v", r, err)
		}
	})
	for pgtest.Query(t, db.url, "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'") == "0" {
		time.Sleep(10 * time.Millisecond)
	}
	_, err = user.Exec(t.Context(), "commit")
	load.Wait()
	db.check(err)
	db.sql("select string_agg(kind, ' ' order by seq) from idocdb.changes", "stored deleted stored")
	db.sql("select sum(amount) from idocdb.totals where subject = '{documents, note}'", "1")
}
