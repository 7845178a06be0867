package pg

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/idocdb/metadata"
)

// readRows fills in the packed rows that the documents have in the tables, in one round trip.
// The statements are not prepared, because columns change type.
func readRows(ctx context.Context, conn *pgconn.PgConn, name tableNamer, tables []mappedTable, documents []*Document) error {
	byID := make(map[int64]*Document, len(documents))
	ids := map[*metadata.Mapping][]int64{}
	for _, d := range documents {
		byID[d.ID] = d
		ids[d.Mapping] = append(ids[d.Mapping], d.ID)
	}
	conditions := map[*metadata.Mapping]string{}
	for m := range ids {
		conditions[m] = idCondition(ids[m])
	}
	var batch pgconn.Batch
	for _, t := range tables {
		formats := make([]int16, ownColumns+len(t.table.Columns))
		for i := range ownColumns {
			formats[i] = pgx.BinaryFormatCode
		}
		columns := strings.Join(exportedColumns(t.table), ", ")
		batch.ExecParams("select "+columns+" from "+name(t.mapping, t.table)+" where "+conditions[t.mapping], nil, nil, nil, formats)
	}
	if len(tables) == 0 {
		return nil
	}
	var weight readWeight
	var last *Document
	add := func(t *metadata.Table, fields [][]byte) error {
		// The weights in the catalog know nothing of edits in SQL, or of columns that were added since.
		if err := weight.add(ctx, fields); err != nil {
			return err
		}
		if len(fields[0]) != 8 || len(fields[1]) != 4 || len(fields[2]) != 4 {
			return fmt.Errorf("the table %s has a _doc, _seq or _parent that is NULL or of another type", t.Name)
		}
		if id := int64(binary.BigEndian.Uint64(fields[0])); last == nil || last.ID != id {
			last = byID[id]
		}
		last.packed.add(t, fields)
		return nil
	}
	results := conn.ExecBatch(ctx, &batch)
	for i := 0; results.NextResult(); i++ {
		rows := results.ResultReader()
		for rows.NextRow() {
			if err := add(tables[i].table, rows.Values()); err != nil {
				return errors.Join(err, results.Close())
			}
		}
	}
	return results.Close()
}

// idCondition returns a condition that the rows of the documents meet, and no others.
// One range is far cheaper to plan and to scan than a list.
func idCondition(ids []int64) string {
	if first, last := slices.Min(ids), slices.Max(ids); last-first == int64(len(ids)-1) {
		return fmt.Sprintf("_doc between %d and %d", first, last)
	}
	return amongIDs("_doc", ids)
}

// ownColumns is how many columns precede a table's mapped ones in exportedColumns.
const ownColumns = 4

// queueDeleteRows removes all rows of some documents of a mapping, orphans too.
// Children go first, in case of a user's foreign keys.
func queueDeleteRows(batch *pgx.Batch, m *metadata.Mapping, ids []int64) {
	for _, t := range slices.Backward(m.Tables) {
		batch.Queue("delete from "+InSchema(m, t)+" where _doc = any($1)", ids)
	}
}
