package remap_test

import (
	"context"
	"fmt"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

func ExampleApply() {
	ctx := context.Background()
	url, drop := pgtest.ExampleURL() // any empty database
	defer drop()
	s, err := store.Open(ctx, url, store.Options{})
	if err != nil {
		panic(err)
	}
	defer s.Close()
	m, err := metadata.Parse("note.yaml", []byte("{name: note, document: //note, elements: {amount: text}}"), metadata.Options{})
	if err != nil {
		panic(err)
	}
	if err := s.Register(ctx, m); err != nil {
		panic(err)
	}
	if _, err := inbound.Ingest(ctx, s, inbound.Bytes("note.xml", []byte("<note><amount>1.50</amount></note>")), inbound.Options{}); err != nil {
		panic(err)
	}

	typed, err := metadata.Parse("note.yaml", []byte("{name: note, document: //note, elements: {amount: decimal}}"), metadata.Options{})
	if err != nil {
		panic(err)
	}
	result, err := remap.Apply(ctx, s, typed, remap.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println("applied:", result.Applied, "rewritten:", result.Rewritten)
	// Output: applied: true rewritten: 1
}
