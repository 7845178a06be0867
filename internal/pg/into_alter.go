package pg

import (
	"context"
	"fmt"
	"strings"

	"example.com/idocdb/metadata"
)

// A change of a mapping may fill the rows of a target, and add rows to a document that has none there.
// It removes no row, and overwrites nothing that the application has in a column that was not mapped.

// CheckTargets fails with a [*BlockedError] if a mapping does not fit the application's tables.
func (db *DB) CheckTargets(ctx context.Context, m *metadata.Mapping) error {
	return db.session(ctx, func(tx *transaction) {
		tx.exec("begin")
		readTargets(tx, m)
	})
}

// checkTargets reads the new targets. It refuses to link anew the rows that have links, since they would be inserted again.
func (w *alterer) checkTargets() {
	w.targets = readTargets(w.transaction, w.Change.New)
	for _, old := range filter(w.Change.Old.Tables, hasTarget) {
		for t := range w.targets {
			if w.Change.Tables.Old(t) == old && !w.Change.Reparents(old) {
				continue
			}
			w.query(`select from pg_constraint where (conrelid, confrelid) = ($1::text::regclass, $2::text::regclass) and exists (select from `+storage(w.Change.Old, old)+`)`,
				storage(w.Change.Old, old), targetName(t)).each(nil, func() {
				w.fail(&BlockedError{[]string{fmt.Sprintf("stored documents have rows in %s, and would get them a second time; "+
					"keep the name of that table, its element and its parent, or delete the documents first", t.Into)}})
			})
		}
	}
}

// onRewritten calls one of a mapping's functions on the rewritten documents, if it has targets.
func onRewritten(m *metadata.Mapping, function string) (statements []string) {
	if m.HasTargets() {
		statements = append(statements, theirTimeZone, callOn(m, function, "array_agg(id)")+" from pg_temp.rewritten having count(*) > 0")
	}
	return statements
}

// forgetSpellings removes what the new view of a table could not read.
func (w *alterer) forgetSpellings(old *metadata.Table) []string {
	return each(filter(old.Columns, w.dropsOrRetypes), func(c *metadata.Column) string {
		return fmt.Sprintf("update %s set _spelled = _spelled - %s where _spelled ? %[2]s", storage(w.Change.Old, old), literal(c.Name))
	})
}

// protectTarget returns the statements to run before the staged rows go into a target.
func (w *alterer) protectTarget(t *target) (statements []string) {
	view, staging := inSchema(t.mapping, t.Table), stagingTable(nil, t.Table)
	statements = append(statements, theirTimeZone)
	refuse := func(message, from string) {
		statements = append(statements, fmt.Sprintf("select idocdb.refuse(%s, _doc::text) from %s limit 1", literal(strings.ReplaceAll(message, "%", "%%")+" (document %s)"), from))
	}
	if !w.staged[t.Table] {
		statements = append(statements, createTemporary(staging, t.Table))
	}
	// Rows that an earlier `into` has left there would count twice.
	if sent := filter(t.Columns, func(c *metadata.Column) bool { return t.columns[c.Name].Default == "" }); t.Parent == nil && w.Change.Tables.Old(t.Table) == nil && sent != nil {
		theirs, ours := each(sent, func(c *metadata.Column) string { return t.stored("u", c) }), each(sent, func(c *metadata.Column) string { return identifier(c.Name) })
		refuse(fmt.Sprintf("%s has a row with the values of a stored document, and would get it a second time; delete one of the two", t.Into),
			fmt.Sprintf("(select min(_doc) as _doc from (select _doc, %s from %s union all select null, %s from %s u) r group by %[1]s having count(_doc) between 1 and count(*) - 1) d",
				strings.Join(ours, ", "), staging, strings.Join(theirs, ", "), targetName(t.Table)))
	}
	places := func(table string) string {
		return "(select array_agg(array[_seq, _parent] order by _seq) from " + table + " where _doc = r.id)"
	}
	refuse(fmt.Sprintf("this change would add, remove or move rows in %s, which the application may use; keep its rows, or delete the document first", t.Into),
		fmt.Sprintf("(select id as _doc from pg_temp.rewritten r where other_rows and %s <> coalesce(%s, '{}') offset 0) d", places(view), places(staging)))
	for _, c := range filter(t.Columns, func(c *metadata.Column) bool { return w.Change.Columns.Old(c) == nil }) {
		name := identifier(c.Name)
		if initial := t.columns[c.Name].Default; initial != "" { // a load has left it, so it is not in the document
			statements = append(statements, fmt.Sprintf("update %s set %s = null where _seq < %d and %[2]s = (%[4]s)::text::%s", view, name, firstInsertedSeq, initial, c.Type))
		}
		refuse(fmt.Sprintf("this change would overwrite what the application has in %s.%s; clear it, or choose another column", t.Into, c.Name),
			fmt.Sprintf("(select _doc from %s t join %s s using (_doc, _seq) where t.%s <> s.%[3]s offset 0) d", view, staging, name))
		statements = append(statements, fmt.Sprintf("update %s s set %s = t.%[2]s from %s t where (s._doc, s._seq) = (t._doc, t._seq) and s.%[2]s is null", staging, name, view))
	}
	return statements
}
