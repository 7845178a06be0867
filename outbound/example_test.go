package outbound_test

import (
	"context"
	"os"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

func ExampleExport() {
	ctx := context.Background()
	url, drop := pgtest.ExampleURL() // any empty database
	defer drop()
	s, err := store.Open(ctx, url, store.Options{})
	if err != nil {
		panic(err)
	}
	defer s.Close()
	m, err := metadata.Parse("note.yaml", []byte("{name: note, document: //note, elements: {amount: decimal}}"), metadata.Options{})
	if err != nil {
		panic(err)
	}
	if err := s.Register(ctx, m); err != nil {
		panic(err)
	}
	if _, err := inbound.Ingest(ctx, s, inbound.Bytes("note.xml", []byte("<note><amount>1.50</amount></note>")), inbound.Options{}); err != nil {
		panic(err)
	}

	selection := store.Selection{Type: "note", Where: "amount > 1"}
	if _, err := outbound.Export(ctx, s, selection, outbound.Stream(os.Stdout), outbound.Options{}); err != nil {
		panic(err)
	}
	// Output: <note><amount>1.50</amount></note>
}
