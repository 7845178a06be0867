package pg

import (
	"context"
	"fmt"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// RoundTrip inserts the rows of the arrivals into temporary tables, replaces
// them with what it selects from there, and rolls back. An arrival that
// PostgreSQL refuses gets a Problem, as does one with a value that does not fit its target; one that has a Problem is skipped.
func (db *DB) RoundTrip(ctx context.Context, arrivals []*record.Arrival) error {
	return bisect(0, len(arrivals), func(from, to int) error {
		return db.session(ctx, func(tx *transaction) { roundTrip(tx, arrivals[from:to]) })
	}, func(at int, refusal error) error {
		arrivals[at].Problem = refused(arrivals[at], refusal)
		arrivals[at].Problem.Hint = "" // nothing is stored that could be replayed
		return nil
	})
}

func roundTrip(tx *transaction, arrivals []*record.Arrival) {
	var rows copier
	var selected []*Document
	for i, a := range arrivals {
		if a.Problem == nil {
			rows.add(int64(i), &a.Document)
			selected = append(selected, &Document{Document: record.Document{ID: int64(i), Mapping: a.Mapping}})
		}
	}
	tables := each(rows.tables, func(t *tableCopy) mappedTable { return t.mappedTable })
	temporary := map[*metadata.Table]string{}
	name := func(_ *metadata.Mapping, t *metadata.Table) string { return temporary[t] }
	tx.exec("begin; set local jit = off", textSettings)
	var create []string
	for i, t := range tables {
		temporary[t.table] = identifier("pg_temp", fmt.Sprintf("%d %.50s", i, t.table.Name))
		create = append(create, createStaging(temporary[t.table], t.table))
	}
	for m := range rows.byMapping {
		for _, t := range readTargets(tx, m) {
			if table := temporary[t.Table]; table != "" {
				create = append(create, t.createCheck(table))
			}
		}
	}
	tx.exec(create...)
	tx.copyRows(&rows, name, "")
	if readRows(tx, name, tables, selected, false); tx.send() {
		for _, d := range selected {
			arrivals[d.ID].Rows = d.Rows
		}
	}
}
