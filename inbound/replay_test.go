package inbound_test

import (
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

func (db *database) replay(filter store.RejectFilter, encoding string, want counts) {
	db.t.Helper()
	r, err := inbound.Replay(db.t.Context(), db.store, filter, encoding, inbound.Options{})
	db.check(err)
	if got := (counts{r.Stored, r.Duplicates, r.Rejected}); got != want {
		db.t.Errorf("replay: got %+v, want %+v", r, want)
	}
}

func TestReplayPutsDocumentsBackInPlace(t *testing.T) {
	db := newDatabase(t)
	const many = 600 // more than a page of rejects
	message := packet(note(1000, "a"), strings.ReplaceAll(notes(many, "a"), "<id>", "<id>n"), note(1001, "a"))
	db.ingest(message, inbound.Options{NoOriginals: true}, counts{stored: 2, rejected: many})
	db.replay(store.RejectFilter{}, "", counts{rejected: many})
	db.sql("select min(id), max(id) from idocdb.rejects", "1|600")

	m, err := metadata.Parse("mapping.yaml", []byte(strings.Replace(noteMapping, "id: integer", "id: text", 1)), metadata.Options{})
	db.check(err)
	_, err = remap.Apply(t.Context(), db.store, m, remap.Options{})
	db.check(err)
	db.replay(store.RejectFilter{IDs: []int64{7}}, "", counts{stored: 1})
	db.replay(store.RejectFilter{}, "", counts{stored: many - 1})
	db.replay(store.RejectFilter{}, "", counts{})
	db.exports(message)
}

func TestReplayOfAWholeMessageTriesItsDocumentsOnce(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(packet(note(1, "\xE4"), "<note><id>two</id></note>"), inbound.Options{NoOriginals: true}, counts{rejected: 1})
	db.replay(store.RejectFilter{}, "", counts{rejected: 1})
	db.replay(store.RejectFilter{}, "ISO-8859-1", counts{stored: 1, rejected: 1})
	db.sql("select text, reason from note.document, idocdb.rejects", "ä|invalid")
}

func TestReplayByTypeIncludesUnmatchedIDocs(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest("<ZDEMO><IDOC><to>a</to></IDOC></ZDEMO>", inbound.Options{}, counts{rejected: 1})
	db.ingest("<ZOTHER><IDOC><to>a</to></IDOC></ZOTHER>", inbound.Options{}, counts{rejected: 1})
	db.register("{name: demo, idoc: ZDEMO, elements: {to: text}}")
	db.replay(store.RejectFilter{Mapping: "note"}, "", counts{})
	db.replay(store.RejectFilter{Mapping: "demo"}, "", counts{stored: 1})
}

func TestReplayStopsAtItsLimit(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	db.ingest(packet(strings.ReplaceAll(notes(600, "a"), "<id>", "<id>n")), inbound.Options{}, counts{rejected: 600})
	db.replay(store.RejectFilter{Limit: 2}, "", counts{rejected: 2})
	db.replay(store.RejectFilter{Limit: 550}, "", counts{rejected: 550})
	db.replay(store.RejectFilter{Through: 3}, "", counts{rejected: 3})
}

func TestReplayReplacesOnlyOlderVersions(t *testing.T) {
	pgtest.Thorough(t)
	replace := func(db *database, filter store.RejectFilter, stored, skipped int, text string) {
		db.t.Helper()
		r, err := inbound.Replay(db.t.Context(), db.store, filter, "ISO-8859-1", inbound.Options{OnConflict: record.ConflictReplace})
		if db.check(err); r.Stored != stored || r.Skipped != skipped || r.Rejected != skipped {
			db.t.Errorf("got %+v, want %d stored and %d skipped", r, stored, skipped)
		}
		db.sql("select text from note.document", text)
	}
	t.Run("the last reject wins", func(t *testing.T) {
		db := newDatabase(t)
		db.ingest(packet(note(1, "first"), note(1, "second")), inbound.Options{}, counts{stored: 1, rejected: 1})
		db.ingest(note(1, "third"), inbound.Options{}, counts{rejected: 1})
		replace(db, store.RejectFilter{Limit: 1}, 1, 0, "second")
		replace(db, store.RejectFilter{}, 1, 0, "third")
	})
	t.Run("a newer version stays unless the reject is named", func(t *testing.T) {
		db := newDatabase(t)
		db.ingest(note(1, "first"), inbound.Options{}, counts{stored: 1})
		db.ingest(note(1, "second"), inbound.Options{}, counts{rejected: 1})
		db.ingest(note(1, "third"), inbound.Options{OnConflict: record.ConflictReplace}, counts{stored: 1})
		db.ingest(note(1, "second"), inbound.Options{}, counts{rejected: 1})
		replace(db, store.RejectFilter{}, 0, 1, "third")
		replace(db, store.RejectFilter{IDs: []int64{1}}, 1, 0, "second")
	})
	t.Run("a message that was rejected whole keeps its age", func(t *testing.T) {
		db := newDatabase(t)
		db.ingest(note(1, "\xE4lter"), inbound.Options{}, counts{rejected: 1})
		db.ingest(note(1, "newer"), inbound.Options{}, counts{stored: 1})
		replace(db, store.RejectFilter{}, 0, 1, "newer")
		replace(db, store.RejectFilter{}, 0, 1, "newer")
	})
}
