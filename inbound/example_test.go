package inbound_test

import (
	"context"
	"fmt"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

func ExampleIngest() {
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

	message := "<notes><note><amount>1.50</amount></note><note><amount>much</amount></note></notes>"
	report, err := inbound.Ingest(ctx, s, inbound.Bytes("notes.xml", []byte(message)), inbound.Options{
		Rejected: func(p *record.Problem) { fmt.Println(p.Reason, p.Path, p.Value) },
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Stored, "stored,", report.Rejected, "rejected")
	// Output:
	// invalid amount much
	// 1 stored, 1 rejected
}
