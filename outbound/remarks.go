package outbound

import (
	"context"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Remarks counts, for each field, the selected documents in which it is unmapped, invalid or irregular.
func Remarks(ctx context.Context, s *store.Store, sel store.Selection) ([]record.Tally, error) {
	sel.WithResidue = true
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
