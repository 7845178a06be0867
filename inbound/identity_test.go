package inbound_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

func TestDuplicatesAreComparedAsReceived(t *testing.T) {
	db := newDatabase(t)
	db.ingest(packet(note(1, "a"), note(1, "a")), inbound.Options{}, counts{stored: 1, duplicates: 1})
	db.sql(`update note.document set text = 'edited'`, "")
	db.ingest("<note>\n <id>1</id><!-- again --><text>&#97;</text><line>1</line></note>", inbound.Options{}, counts{duplicates: 1})
	db.exports(packet(note(1, "edited")))
}

func TestDeletedDocumentLoadsAgain(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	message := packet(notes(2, "a"))
	db.ingest(message, inbound.Options{}, counts{stored: 2})
	db.sql(`delete from note.document where id = 1`, "")
	db.ingest(message, inbound.Options{}, counts{stored: 1, duplicates: 1})
	db.exports(message)
}

func TestConflictsAreResolvedInOrder(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it needs a database for each of many cases")
	}
	const n = 700 // more than a batch
	message := packet(notes(n, "first"), note(n, "near"), notes(n, "second"), notes(n, "last"))
	for _, jobs := range []int{1, 4} {
		t.Run(fmt.Sprintf("reject with %d jobs", jobs), func(t *testing.T) {
			db := newDatabase(t)
			db.ingest(message, inbound.Options{Jobs: jobs}, counts{stored: n, rejected: 2*n + 1})
			db.exports(packet(notes(n, "first")))
			db.sql(`select reason, count(*) from idocdb.rejects group by 1`, "conflict|1401")
		})
		t.Run(fmt.Sprintf("replace with %d jobs", jobs), func(t *testing.T) {
			db := newDatabase(t)
			db.ingest(message, inbound.Options{Jobs: jobs, OnConflict: record.ConflictReplace}, counts{stored: 3*n + 1})
			db.exports(packet(notes(n, "last")))
			db.sql(`select count(*) from note.line`, "700")
		})
	}
}

func TestARefusedDocumentDoesNotReorderVersions(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.sql(`alter table note.document add check (text <> 'bad')`, "")
	const n = 499 // with the bad one, a batch
	message := packet(note(9999, "bad"), notes(n, "first"), notes(n, "second"))
	db.ingest(message, inbound.Options{Jobs: 4}, counts{stored: n, rejected: n + 1})
	db.sql(`select text, count(*) from note.document group by 1`, "first|499")
}

func TestEqualDocumentsWithoutAKeyAreAllKept(t *testing.T) {
	db := newDatabase(t)
	equal := make([]string, 1100)
	for i := range equal {
		equal[i] = note(0, "a")
	}
	message := packet(equal...)
	db.ingest(message, inbound.Options{Jobs: 4}, counts{stored: 1100})
	db.ingest(message, inbound.Options{Jobs: 4}, counts{duplicates: 1100})
	db.exports(message)
	db.ingest(packet(append(equal, note(0, "a"), note(0, "b"))...), inbound.Options{}, counts{stored: 2, duplicates: 1100})
}

func TestRacingLoadersStoreEachDocumentOnce(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	const n = 600
	backwards := make([]string, n)
	for i := range backwards {
		backwards[i] = note(n-i, "a")
	}
	messages := []string{packet(notes(n, "a")), packet(backwards...)}
	var reports [4]inbound.Report
	var running sync.WaitGroup
	for i := range reports {
		running.Go(func() {
			var err error
			if reports[i], err = inbound.Ingest(t.Context(), db.store, inbound.Bytes("in.xml", []byte(messages[i%2])), inbound.Options{}); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	var sum counts
	for _, r := range reports {
		sum = counts{sum.stored + r.Stored, sum.duplicates + r.Duplicates, sum.rejected + r.Rejected}
	}
	if sum != (counts{stored: n, duplicates: 3 * n}) {
		t.Errorf("in all: %+v", sum)
	}
	db.sql(`select count(*), count(distinct id), (select count(*) from idocdb.messages) from note.document join note.line using (_doc)`, "600|600|2")
}

func TestEqualDocumentsOfOtherContextsAreKeptAndCounted(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	statement := func(account string) string {
		return packet("<account>"+account+"</account>", note(0, "rent"), note(0, "rent"))
	}
	for _, c := range []struct {
		message   string
		want      counts
		elsewhere int
	}{
		{statement("A"), counts{stored: 2}, 0},
		{statement("B"), counts{stored: 2}, 2},
		{statement("B"), counts{duplicates: 2}, 0},
		{statement("<!-- again -->A"), counts{duplicates: 2}, 0},
	} {
		if got := db.ingest(c.message, inbound.Options{}, c.want).EqualElsewhere; got != c.elsewhere {
			t.Errorf("%s: %d are equal elsewhere, want %d", c.message, got, c.elsewhere)
		}
	}
	db.exports(statement("A") + statement("B"))
}

func TestTheEnvelopeOfADuplicateIsKept(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	first, again := packet(note(1, "a")), packet(note(1, "a"), note(2, "b"), "<refund>7</refund>")
	db.ingest(first, inbound.Options{}, counts{stored: 1})
	db.ingest(again, inbound.Options{}, counts{stored: 1, duplicates: 1})
	last := packet(note(1, "a"), "<fee>1</fee>")
	report := db.ingest(last, inbound.Options{}, counts{duplicates: 1})
	if len(report.Fields) != 1 || report.Fields[0].Path != "/notes/fee" {
		t.Errorf("the unmapped fields are %+v", report.Fields)
	}
	db.ingest("<broken", inbound.Options{}, counts{rejected: 1})

	var originals strings.Builder
	_, err := outbound.Originals(t.Context(), db.store, store.Selection{}, outbound.Stream(&originals), outbound.Options{})
	if db.check(err); originals.String() != first+again+last+"<broken" {
		t.Errorf("the originals are %s", &originals)
	}
	exported, err := outbound.Export(t.Context(), db.store, store.Selection{}, outbound.Stream(io.Discard), outbound.Options{})
	if db.check(err); !slices.Equal(exported.Partial, []outbound.Partial{{File: "000002-in.xml", Documents: 1, Had: 2}}) {
		t.Errorf("the partial messages are %+v", exported.Partial)
	}
}

func TestAUsersForeignKeyDoesNotBlockReplace(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(note(1, "a"), inbound.Options{}, counts{stored: 1})
	db.sql(`alter table note.line add foreign key (_doc, _parent) references note.document`, "")
	db.ingest(note(1, "b"), inbound.Options{OnConflict: record.ConflictReplace}, counts{stored: 1})
	db.exports(note(1, "b"))
	_, err := db.store.Delete(t.Context(), store.Selection{All: true}, nil)
	db.check(err)
	db.sql(`select count(*) from note.line`, "0")
}
