package inbound_test

import (
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/internal/testtools/packed"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

func TestPackedAndJoinedFilesLoadLikePlainOnes(t *testing.T) {
	db := newDatabase(t)
	joined := packet(note(1, "a")) + `<?xml version="1.0"?>` + packet(note(2, "b"), "\n<note><id>x</id></note>")
	db.ingest(packed.Gzip(joined), inbound.Options{}, counts{stored: 2, rejected: 1})
	db.sql("select file, line from idocdb.rejects", "in.xml!in.xml|6")
	db.ingest(packet(note(1, "a")), inbound.Options{}, counts{duplicates: 1})
	db.exports(strings.Replace(joined, "\n<note><id>x</id></note>", "", 1))
}

func TestADamagedArchiveIsKept(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	whole := packed.Gzip(packet(note(1, "a")))
	db.ingest(whole[:len(whole)-4], inbound.Options{NoOriginals: true}, counts{rejected: 1})
	db.replay(store.RejectFilter{}, "", counts{rejected: 1})
	var kept strings.Builder
	if db.check(inbound.WriteRejected(t.Context(), db.store, 1, &kept)); kept.String() != whole[:len(whole)-4] {
		t.Errorf("kept %q", kept.String())
	}
}

func TestReplayUnpacksWhatWasRejectedWhole(t *testing.T) {
	pgtest.Thorough(t)
	db := newDatabase(t)
	archive := packed.Gzip(packet(note(1, "a")))
	unopened := func(yield func(record.Input, error) bool) {
		yield(record.Input{Name: "in.gz", Body: strings.NewReader(archive), Size: int64(len(archive))}, nil)
	}
	_, err := inbound.Ingest(t.Context(), db.store, unopened, inbound.Options{})
	db.check(err)
	db.sql("select count(*) from idocdb.rejects", "1")
	db.replay(store.RejectFilter{}, "", counts{stored: 1})
	db.sql("select name, (select count(*) from idocdb.rejects) from idocdb.messages", "in.gz!in|0")
}
