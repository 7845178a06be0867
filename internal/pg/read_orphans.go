package pg

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Orphans lists the tables that have orphans in the selected documents.
func (s *Snapshot) Orphans(ctx context.Context) (found []record.Orphans, _ error) {
	among := amongIDs("_doc", s.scope.IDs) // also finds rows of documents that no longer exist
	if s.scope.Where != "" {
		among = "_doc in (select id from (" + s.scope.query() + ") s)"
	}
	err := s.use(ctx, func(tx *transaction) { found = s.scope.findOrphans(tx, among) })
	return found, err
}

// findOrphans looks among the rows that meet a condition.
func (s scope) findOrphans(tx *transaction, among string) []record.Orphans {
	tx.exec("set local enable_seqscan = on", searchPath(s.mappings))
	found := []record.Orphans{}
	for _, t := range s.tables {
		if t.table.Parent == nil {
			continue
		}
		orphans := fmt.Sprintf("from %s c where not exists (select from %s p where (p._doc, p._seq) = (c._doc, c._parent))",
			t.name(), inSchema(t.mapping, t.table.Parent))
		o := record.Orphans{Mapping: t.mapping.Name, Table: t.table.Name, Delete: "delete " + orphans}
		tx.query("select count(*), count(distinct _doc), (array_agg(distinct _doc))[:10] "+orphans+" and "+among,
			pgx.QueryExecModeExec).into(&o.Rows, &o.DocumentCount, &o.Documents)
		if o.Rows > 0 {
			found = append(found, o)
		}
	}
	return found
}

// checkOrphans refuses a change that would delete orphans or lose their values, since they cannot be converted.
func (w *alterer) checkOrphans() {
	old, among := w.Change.Old, "_doc in (select id from pg_temp.rewritten where other_rows)"
	if slices.ContainsFunc(old.Tables, func(t *metadata.Table) bool { return slices.ContainsFunc(t.Columns, w.dropsOrRetypes) }) || w.Distribute {
		among = "true"
	} else if w.Query == nil {
		return
	}
	if found := newScope(w.transaction, Query{}, old).findOrphans(w.transaction, among); len(found) > 0 {
		w.fail(&BlockedError{each(found, func(o record.Orphans) string { return "this change would lose rows: " + o.String() })})
	}
}
