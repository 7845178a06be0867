package pg

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
)

// checkUsersObjects reports the users' objects that block the change or would be lost, before any work is done.
func (w *alterer) checkUsersObjects(ctx context.Context) error {
	var reasons []string
	for _, find := range []func(context.Context) ([]string, error){w.blockingViews, w.blockingColumns, w.blockingIndexes} {
		found, err := find(ctx)
		if err != nil {
			return err
		}
		reasons = append(reasons, found...)
	}
	if len(reasons) > 0 {
		return &BlockedError{reasons}
	}
	return nil
}

// blockingColumns names the users' own columns that would be dropped with their table, or whose names the new mapping uses.
func (w *alterer) blockingColumns(ctx context.Context) (reasons []string, _ error) {
	var batch pgx.Batch
	name := func(c *metadata.Column) string { return c.Name }
	for _, old := range w.Change.Old.Tables {
		t, ours := w.Change.Tables.New(old), append(each(old.Columns, name), "_doc", "_seq", "_parent", "_residue", noDataColumn)
		batch.Queue(`select attname::text from pg_attribute
			where attrelid = to_regclass($1) and attnum > 0 and not attisdropped and attname <> all($2::text[]) order by attnum`,
			InSchema(w.Change.Old, old), ours,
		).Query(func(rows pgx.Rows) error {
			theirs, err := pgx.CollectRows(rows, pgx.RowTo[string])
			for _, column := range theirs {
				yours := "your column " + w.Change.Old.Name + "." + old.Name + "." + column
				if t == nil {
					reasons = append(reasons, yours+" would be dropped with its table; save what you need of it, and drop it")
				} else if slices.Contains(each(t.Columns, name), column) {
					reasons = append(reasons, yours+" has a name that the new mapping uses; rename it, or give the field another `column`")
				}
			}
			return err
		})
	}
	err := w.conn.SendBatch(ctx, &batch).Close()
	return reasons, err
}

// blockingIndexes names the indexes and constraints that PostgreSQL would silently drop with a column.
func (w *alterer) blockingIndexes(ctx context.Context) ([]string, error) {
	var relations, columns []string
	ours := []string{}
	for _, t := range w.Change.Old.Tables {
		ours = append(ours, each(indexes(w.Change.Old, t), func(index attachment) string { return index.name })...)
		for _, c := range t.Columns {
			if w.Change.Columns.New(c) == nil {
				relations = append(relations, InSchema(w.Change.Old, t))
				columns = append(columns, c.Name)
			}
		}
	}
	rows, _ := w.conn.Query(ctx, `
		select distinct format('the %s uses %s, which this change drops; drop that first',
			coalesce('index ' || i.indexrelid::regclass, 'constraint ' || quote_ident(c.conname) || ' on ' || c.conrelid::regclass),
			(pg_identify_object('pg_class'::regclass, a.attrelid, a.attnum)).identity)
		from unnest($1::text[], $2::text[]) dropped (relation, name)
		join pg_attribute a on a.attrelid = to_regclass(relation) and a.attname = name
		join pg_depend d on d.refclassid = 'pg_class'::regclass and d.refobjid = a.attrelid and d.refobjsubid = a.attnum
		left join pg_index i on d.classid = 'pg_class'::regclass and i.indexrelid = d.objid
		left join pg_constraint c on d.classid = 'pg_constraint'::regclass and c.oid = d.objid and c.contype <> 'n'
		where (select relname <> all($3::text[]) from pg_class where oid = i.indexrelid) or c.oid is not null
		order by 1`, relations, columns, ours)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
