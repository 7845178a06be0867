package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// An attachment is a trigger or an index of ours on a mapped table.
type attachment struct {
	name, create, drop string
	indexed            []*metadata.Column // nil for a trigger
}

func attachments(m *metadata.Mapping, t *metadata.Table) []attachment {
	return append(indexes(m, t), triggers(m, t)...)
}

// createAttachments returns the statements that create a mapping's trigger functions, and some attachments of each table.
func createAttachments(m *metadata.Mapping, of func(*metadata.Mapping, *metadata.Table) []attachment) string {
	var b strings.Builder
	for _, f := range triggerFunctions {
		name := identifier(m.Name, f.name)
		fmt.Fprintf(&b, "create or replace function %s() returns trigger %s as $$%s $$;\n", name, strings.TrimSpace("language plpgsql "+f.options), f.body)
		fmt.Fprintf(&b, "revoke all on function %s from public;\n", name)
	}
	for _, t := range m.Tables {
		for _, a := range of(m, t) {
			b.WriteString(a.create)
		}
	}
	return b.String()
}

// The rows of one parent are found among the first few of their document by the primary key, and beyond those by an index.
// So large documents take linear time, and the usual small ones add nothing to that index.
const (
	earlyRows = "_seq <= 32"
	laterRows = "_seq > 32"
)

// isNested reports whether the rows of a document may have different parents.
func isNested(t *metadata.Table) bool { return t.Parent != nil && t.Parent.Parent != nil }

// childRows returns t as a FROM item in which the rows of one parent are quickly found.
func childRows(m *metadata.Mapping, t *metadata.Table) string {
	if !isNested(t) || hasTarget(t) {
		return inSchema(m, t)
	}
	columns := append([]string{"_doc", "_seq", "_parent"}, exportedColumns(t)[ownColumns:]...)
	return fmt.Sprintf("(select %s from %s where %s\n        union all select %[1]s from %[2]s where %[4]s)", strings.Join(columns, ", "), inSchema(m, t), earlyRows, laterRows)
}

// indexes are named after paths, which stay when a table or a column is renamed.
func indexes(m *metadata.Mapping, t *metadata.Table) (list []attachment) {
	add := func(purpose, path, definition string, columns ...*metadata.Column) {
		sum := record.Sum([]byte(path))
		name := fmt.Sprintf("_%s_%x", purpose, sum[:8])
		create := fmt.Sprintf("create index if not exists %s on %s %s;\n", name, storage(m, t), definition)
		list = append(list, attachment{name, create, "drop index if exists " + identifier(m.Name, name), columns})
	}
	if isNested(t) {
		add("parent", t.Element.Path, "(_doc, _parent) where "+laterRows, []*metadata.Column{}...)
	}
	if hasTarget(t) { // the application chooses its own indexes
		return list
	}
	if isLookedUp(t) {
		parts := each(t.Current.Identity, func(part metadata.IdentityPart) string { return "(" + identityValue(m, "", part) + ")" })
		add("identity", t.Element.Path, "("+strings.Join(parts, ", ")+")", slices.Concat(t.Current.Identity...)...)
	}
	for _, e := range m.Searched {
		if column := e.Column; e.Table == t {
			add("search", e.Path, fmt.Sprintf("(%s) where %s is not null", indexedTerm(identifier(column.Name)), identifier(column.Name)), column)
		}
	}
	return list
}

// attachmentStatements returns what must be done before and after the tables change shape, and after their rows change: an
// index cannot be built while users' deferred triggers wait for those. It leaves alone what it can, since that takes long.
func (w *alterer) attachmentStatements() (before, after, last []string) {
	change := w.Change
	kept := map[string]bool{} // by the statement that creates it
	for _, old := range change.Old.Tables {
		var wanted []string
		if t := change.Tables.New(old); t != nil {
			wanted = each(attachments(change.New, t), func(a attachment) string { return a.create })
		}
		for _, a := range attachments(change.Old, old) {
			used := a.indexed
			if used == nil {
				used = old.Columns
			}
			kept[a.create] = slices.Contains(wanted, a.create) && !slices.ContainsFunc(used, w.dropsOrRetypes) && !slices.ContainsFunc(a.indexed, w.renames)
			if !kept[a.create] {
				before = append(before, a.drop)
			}
		}
	}
	for _, t := range change.New.Tables {
		needsStatistics := false
		for _, a := range attachments(change.New, t) {
			if !kept[a.create] {
				after = append(after, a.create)
				needsStatistics = needsStatistics || a.indexed != nil
			}
		}
		if needsStatistics && change.Tables.Old(t) != nil {
			last = append(last, "analyze "+storage(change.New, t))
		}
	}
	return before, after, last
}

// renames takes an old column that is not dropped. Two columns may swap their names.
func (w *alterer) renames(old *metadata.Column) bool {
	return w.Change.Columns.New(old).Name != old.Name
}

// AnalyzeGrown renews the statistics of the tables in which objects are looked up, if they have doubled since the last time.
// Without any, a view of the current state may scan whole tables, and a private server seldom runs long enough for autovacuum.
// It is only an optimization, so it reports no error, and PostgreSQL skips a table that is locked or is not the role's own.
func (db *DB) AnalyzeGrown(ctx context.Context, mappings []*metadata.Mapping) {
	var tables []string
	for _, m := range mappings {
		for _, t := range filter(m.Tables, isLookedUp) {
			tables = append(tables, storage(m, t))
		}
	}
	if len(tables) == 0 {
		return
	}
	_ = db.session(ctx, func(tx *transaction) {
		var grown []string
		tx.queue(`select set_config('lock_timeout', '10ms', true)`) // the size waits for an apply
		tx.queue(`
			select array(select name from unnest($1::text[]) name join pg_class c on c.oid = to_regclass(name)
				where pg_relation_size(c.oid) / current_setting('block_size')::int > 2 * greatest(relpages, 50))`, tables).into(&grown)
		tx.send()
		for _, table := range grown {
			tx.exec("analyze (skip_locked) " + table)
		}
	})
}
