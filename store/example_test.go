package store_test

import (
	"context"
	"fmt"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/store"
)

func ExampleStore_Register() {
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
	counts, err := s.Counts(ctx)
	if err != nil {
		panic(err)
	}
	for _, t := range counts.Types {
		fmt.Println(t.Mapping, "version", t.Version, "has", t.Documents, "documents")
	}
	// Output: note version 1 has 0 documents
}
