package outbound

import (
	"context"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// RemarksOn is [Remarks] for a few documents among many. It reads them all,
// because finding those with a residue takes a look at every row of their type.
func RemarksOn(ctx context.Context, s *store.Store, sel store.Selection) ([]record.Tally, error) {
	var coder codec.Coder
	var tallies record.Tallies
	for batch, err := range s.Read(ctx, sel) {
		if err != nil {
			return nil, err
		}
		for _, d := range batch {
			tallies.Add(d.Mapping.Name, coder.Remarks(nil, &d.Document))
		}
	}
	return tallies.Sorted(), nil
}
