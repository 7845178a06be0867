package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// fillNumbers gives each item of a list the number that people know its document by: its first
// value in a searched field that is not part of its key. locate returns an item's document, and where its number goes.
func fillNumbers[T any](ctx context.Context, s *Store, mappings []*metadata.Mapping, list []T, locate func(*T) (mapping string, id int64, number *string)) error {
	ids, numbers := map[string][]int64{}, map[int64]*string{}
	for i := range list {
		mapping, id, number := locate(&list[i])
		ids[mapping], numbers[id] = append(ids[mapping], id), number
	}
	var batch pgx.Batch
	batch.Queue(pg.ByIndex)
	for _, m := range mappings {
		var candidates []string
		for _, field := range m.Searched {
			if !slices.Contains(m.Key, field) {
				candidates = append(candidates, fmt.Sprintf("(select %s::text from %s where _doc = _wanted._id and %[1]s::text not in ('', '/') order by _seq limit 1)",
					pg.Identifier(field.Column.Name), pg.InSchema(m, field.Table)))
			}
		}
		if len(candidates) == 0 || len(ids[m.Name]) == 0 {
			continue
		}
		query := "select _id, coalesce(" + strings.Join(candidates, ", ") + ", '') from unnest($1::bigint[]) _wanted (_id)"
		batch.Queue(query, ids[m.Name]).Query(func(rows pgx.Rows) error {
			var id int64
			var number string
			_, err := pgx.ForEachRow(rows, []any{&id, &number}, func() error {
				*numbers[id] = record.Excerpt(number)
				return nil
			})
			return err
		})
	}
	if batch.Len() == 1 {
		return nil
	}
	return s.db().Pool().SendBatch(ctx, &batch).Close()
}
