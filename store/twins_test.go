package store_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

func TestManyDocumentsWithOneKeyNeedLittleMemory(t *testing.T) {
	pgtest.Thorough(t)
	s, err := store.Open(t.Context(), pgtest.URL(t), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	m, err := metadata.Parse("n.yaml", []byte("{name: n, document: /all/D, key: [id], elements: {id: text, n: integer}}"), metadata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Register(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	const documents = 1000
	var before, after runtime.MemStats
	for round := range 2 {
		var message strings.Builder
		for i := range documents {
			fmt.Fprintf(&message, "<D><id>same</id><n>%d</n></D>", round*documents+i)
		}
		runtime.ReadMemStats(&before)
		report, err := inbound.Ingest(t.Context(), s, inbound.Bytes("in.xml", []byte("<all>"+message.String()+"</all>")), inbound.Options{OnConflict: record.ConflictKeep})
		if err != nil || report.Stored != documents {
			t.Fatalf("stored %d, want %d: %v", report.Stored, documents, err)
		}
		runtime.ReadMemStats(&after)
	}
	if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 200 {
		t.Errorf("the second load allocated %d MB", megabytes)
	}
}
