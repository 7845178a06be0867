package pg

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// PruneRows removes from the residues and keys of the selected documents the text that is no longer in their columns,
// and the invalid texts of the fields at some paths. It counts the invalid texts that stay. A dry run only counts.
func PruneRows(ctx context.Context, conn *pgx.Conn, m *metadata.Mapping, listed Query, invalid []string, kept *codec.NoteCounter, dryRun bool,
) (residues int64, _ error) {
	var coder codec.Coder
	return rereadDocuments(ctx, conn, m, listed, codec.NewPruner(m, invalid), func(batch *pgx.Batch, documents []reread) error {
		for _, d := range documents {
			if d.err != nil {
				return fmt.Errorf("nothing was pruned, because of document %d: %w", d.ID, d.err)
			}
			kept.Add(m.Name, filter(coder.ResidueNotes(nil, &d.arrival.Document), func(n record.ResidueNote) bool { return n.Kind == record.KeptInvalid }))
			if key := keyText(d.arrival).String; d.HasKey && key != d.Key {
				batch.Queue(`update idocdb.documents set key = $2, number = $3 where id = $1`, d.ID, key, keyNumber(d.arrival))
			}
		}
		if dryRun {
			batch.QueuedQueries = nil
		}
		return nil
	})
}
