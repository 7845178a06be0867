package pg

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// An attachment is a trigger, a constraint or an index of ours on a mapped table.
type attachment struct {
	names        []string // of all that it adds
	create, drop string
	indexed      []*metadata.Column // nil for what may use any column
	isCheck      bool               // it refuses any change of some columns
}

func attachments(m *metadata.Mapping, t *metadata.Table) []attachment {
	if m.Distributed {
		return append(indexes(m, t), constraints(m, t)...)
	}
	return append(indexes(m, t), triggers(m, t)...)
}

// attachedNames tells our objects on a table from those of users. Compare them as the type name, which cuts them as PostgreSQL has.
func attachedNames(m *metadata.Mapping, t *metadata.Table) []string {
	return slices.Concat(each(attachments(m, t), func(a attachment) []string { return a.names })...)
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
	if !isNested(t) || hasTarget(t) || m.Distributed {
		return inSchema(m, t)
	}
	columns := append([]string{"_doc", "_seq", "_parent"}, exportedColumns(t)[ownColumns:]...)
	return fmt.Sprintf("(select %s from %s where %s\n        union all select %[1]s from %[2]s where %[4]s)", strings.Join(columns, ", "), inSchema(m, t), earlyRows, laterRows)
}

// pathName names an index or a constraint after a path, which stays when a table or a column is renamed.
func pathName(purpose, path string) string {
	sum := record.Sum([]byte(path))
	return fmt.Sprintf("_%s_%x", purpose, sum[:8])
}

func indexes(m *metadata.Mapping, t *metadata.Table) (list []attachment) {
	add := func(purpose, path, definition string, columns ...*metadata.Column) {
		name := pathName(purpose, path)
		create := fmt.Sprintf("create index if not exists %s on %s %s;\n", name, storage(m, t), definition)
		list = append(list, attachment{names: []string{name}, create: create, drop: "drop index if exists " + identifier(m.Name, name), indexed: columns})
	}
	if isNested(t) && m.Distributed { // a foreign key cannot use a partial index
		add("parent", t.Element.Path, "(_doc, _parent)", []*metadata.Column{}...)
	} else if isNested(t) {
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
			isInTheWay := w.Distribute && len(a.indexed) == 0 || a.isCheck && w.staged[change.Tables.New(old)]
			kept[a.create] = slices.Contains(wanted, a.create) && !isInTheWay && !slices.ContainsFunc(used, w.dropsOrRetypes) && !slices.ContainsFunc(a.indexed, w.renames)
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
	if change.New.Distributed { // its constraints would refuse the steps of a merge
		return before, nil, append(after, last...)
	}
	return before, after, last
}

// renames reports whether a column gets a new name. It must be one that is not dropped.
func (w *alterer) renames(old *metadata.Column) bool {
	return w.Change.Columns.New(old).Name != old.Name
}

// Triggers keep the tables in agreement with the export after any statement of
// a user's. They do what foreign keys would, without making loads several times slower.

// skipTriggers switches them off for a transaction of ours, which writes whole documents.
const skipTriggers = `select set_config('idocdb.loading', 'on', true)`

const notLoading = `not idocdb.is_loading()`

// asOwner gives a function the rights that a foreign key has, so that a role needs no grant on the other table.
const asOwner = `security definer set search_path = pg_catalog, pg_temp`

// The functions take names as arguments, so they never change with the mapping.
var triggerFunctions = []struct{ name, options, body string }{
	{"_require_parent", asOwner, `
declare
    orphan boolean;
begin
    execute format('select exists (select from %1$I.%2$I c where (c._doc, c._seq) = ($1, $2) and not exists (
        select from %1$I.%3$I p where (p._doc, p._seq) = (c._doc, c._parent) for key share))', tg_table_schema, tg_table_name, tg_argv[0])
    into orphan using new._doc, new._seq;
    if orphan then
        raise foreign_key_violation using schema = tg_table_schema, table = tg_table_name, message = format(
            'a row of %I.%I has _doc %s and _parent %s, but %1$I.%5$I has no row with this _doc and _seq; set _parent to the _seq of the row above it',
            tg_table_schema, tg_table_name, new._doc, new._parent, tg_argv[0]);
    end if;
    return null;
end`},
	{"_cascade", asOwner, `
declare
    child text;
    parent_is_gone text := format('not exists (select from %I.%I p where (p._doc, p._seq) = (c._doc, c._parent))', tg_table_schema, tg_table_name);
begin
    if tg_op = 'DELETE' then
        if not exists (select from deleted) then
            return null;
        end if;
    end if;
    foreach child in array tg_argv loop
        child := format('%I.%I c', tg_table_schema, child);
        case tg_op
        when 'DELETE' then
            execute format('delete from %s using deleted d where (c._doc, c._parent) = (d._doc, d._seq) and %s', child, parent_is_gone);
        when 'TRUNCATE' then
            execute format('delete from %s', child);
        else
            execute format('with early as (update %s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4 and ` + earlyRows + `)
                update %1$s set _doc = $1, _parent = $2 where _doc = $3 and _parent = $4 and ` + laterRows + `', child)
            using new._doc, new._seq, old._doc, old._seq;
        end case;
    end loop;
    return null;
end`},
	{"_feed", asOwner, `
begin
    if tg_op = 'UPDATE' then
        insert into idocdb.pending_changes values (array[old._doc, new._doc], array[tg_table_schema, tg_table_schema], tg_argv);
        return null;
    end if;
    execute format('insert into idocdb.pending_changes select array_agg(_doc order by _doc), array_agg($1), array_agg($2) from %s
        group by _doc / 10000 order by _doc / 10000', case tg_op when 'TRUNCATE' then tg_relid::regclass::text else 'changed' end)
    using tg_table_schema::text, tg_argv[0];
    return null;
end`},
	// Only a trigger's UPDATE OF shows that a statement sets a column to the value that it has. So one trigger tells the next.
	{"_clear_column", "", `
begin
    if tg_nargs = 0 then
        perform set_config('idocdb.column_is_set', 'on', true);
    elsif current_setting('idocdb.column_is_set', true) = 'on' then
        perform set_config('idocdb.column_is_set', '', true);
    else
        new := jsonb_populate_record(new, jsonb_build_object(tg_argv[0], null));
    end if;
    return new;
end`},
}

// triggers has none for inserts into a table of links, since only our functions write there.
func triggers(m *metadata.Mapping, t *metadata.Table) (list []attachment) {
	table, when := storage(m, t), notLoading
	add := func(kind, name, event, scope, condition, function string, arguments ...string) {
		create := fmt.Sprintf("create %s %s %s on %s %s\n    when (%s%s)\n    execute function %s(%s);\n",
			kind, name, event, table, scope, when, condition, identifier(m.Name, function), strings.Join(each(arguments, literal), ", "))
		list = append(list, attachment{names: []string{name}, create: create, drop: "drop trigger if exists " + name + " on " + table})
	}
	if t.Parent == nil {
		if !hasTarget(t) {
			add("trigger", "_feed_insert", "after insert", "referencing new table as changed", "", "_feed", string(record.ChangeStored))
		}
		add("trigger", "_feed_delete", "after delete", "referencing old table as changed", "", "_feed", string(record.ChangeDeleted))
		add("trigger", "_feed_update", "after update of _doc", "for each row", " and old._doc <> new._doc", "_feed", string(record.ChangeDeleted), string(record.ChangeStored))
		add("trigger", "_feed_truncate", "before truncate", "for each statement", "", "_feed", string(record.ChangeDeleted))
	} else if !hasTarget(t) {
		add("constraint trigger", "_require_parent", "after insert or update of _doc, _seq, _parent",
			"initially deferred for each row", "", "_require_parent", storageName(t.Parent))
	}
	// Between two targets, the application's foreign key does this.
	follows := func(child *metadata.Table) bool { return child.Parent == t && (!hasTarget(t) || !hasTarget(child)) }
	if children := each(filter(m.Tables, follows), storageName); len(children) > 0 {
		add("trigger", "_cascade_truncate", "after truncate", "for each statement", "", "_cascade", children...)
		add("trigger", "_cascade_update", "after update", "for each row", " and (old._doc, old._seq) <> (new._doc, new._seq)", "_cascade", children...)
		if hasTarget(t) { // a load may remove the link of a row that has moved out of another document
			when = "true"
		}
		add("trigger", "_cascade_delete", "after delete", "referencing old table as deleted", "", "_cascade", children...)
	}
	for _, c := range t.Columns {
		if len(sourcesOf(c)) > 0 && !hasTarget(t) {
			// Triggers fire in the order of their names.
			name, condition := fmt.Sprintf("_clear_%d_", c.Index), " and "+outdatedWhen(c)
			add("trigger", name+"a", "before update of "+identifier(c.Name), "for each row", condition, "_clear_column")
			add("trigger", name+"b", "before update", "for each row", condition, "_clear_column", c.Name)
		}
	}
	return list
}

// sourcesOf returns the columns of its row that c depends on: those that it is derived from, or the one that it says is nil.
func sourcesOf(c *metadata.Column) []*metadata.Column {
	if e := c.Element; e != nil && e.IsNil() && e.Parent.Column != nil {
		return []*metadata.Column{e.Parent.Column}
	}
	inRow := filter(c.Parts, func(p metadata.Part) bool { return p.Source.Up == 0 })
	return each(inRow, func(p metadata.Part) *metadata.Column { return p.Source.Column })
}

// outdatedWhen returns the condition under which an update of its sources makes c outdated.
func outdatedWhen(c *metadata.Column) string {
	changes := each(sourcesOf(c), func(source *metadata.Column) string { // compared as text, so that 1.50 differs from 1.5
		return fmt.Sprintf("old.%s::text is distinct from new.%[1]s::text", identifier(source.Name))
	})
	if c.Element == nil {
		return "(" + strings.Join(changes, " or ") + ")"
	}
	return fmt.Sprintf("%s and new.%s is not null and old.%s::text in ('true', '1')", changes[0], identifier(c.Element.Parent.Column.Name), identifier(c.Name))
}
