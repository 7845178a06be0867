package outbound

import (
	"context"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// ResidueNotes counts, for each field, the selected documents in which it is unmapped, invalid or irregular.
func ResidueNotes(ctx context.Context, s *store.Store, sel store.Selection) ([]record.NoteCount, error) {
	query := pg.Query{Selection: sel, WithResidue: true}
	var coder codec.Coder
	var counts codec.NoteCounter
	for batch, err := range pg.Of(s).Read(ctx, query) {
		if err != nil {
			return nil, err
		}
		for _, d := range batch {
			counts.Add(d.Mapping.Name, coder.ResidueNotes(nil, &d.Document))
		}
	}
	return counts.Sorted(), nil
}
