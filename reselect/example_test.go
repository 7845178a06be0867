package reselect_test

import (
	"context"
	"fmt"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/reselect"
	"example.com/idocdb/store"
)

func ExampleRun() {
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

	sample := inbound.Bytes("note.xml", []byte("<note><amount>1.50-</amount></note>"))
	report, err := reselect.Run(ctx, s, []*metadata.Mapping{m}, sample, reselect.Options{})
	if err != nil {
		panic(err)
	}
	for _, f := range report.Findings {
		fmt.Println(f.Path, "came as", f.Inbound, "and its format writes", f.Outbound)
	}
	// Output: amount came as 1.50- and its format writes -1.50
}
