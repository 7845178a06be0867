package pg

import (
	"fmt"
	"strings"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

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
		list = append(list, attachment{name: name, create: create, drop: "drop trigger if exists " + name + " on " + table})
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
		if outdated := outdatedWhen(c); outdated != "" && !hasTarget(t) {
			// Triggers fire in the order of their names.
			name, condition := fmt.Sprintf("_clear_%d_", c.Index), " and "+outdated
			add("trigger", name+"a", "before update of "+identifier(c.Name), "for each row", condition, "_clear_column")
			add("trigger", name+"b", "before update", "for each row", condition, "_clear_column", c.Name)
		}
	}
	return list
}

// outdatedWhen returns the condition under which an update of other columns makes c outdated, or "" if none does.
func outdatedWhen(c *metadata.Column) string {
	changes := func(source *metadata.Column) string { // compared as text, so that 1.50 differs from 1.5
		return fmt.Sprintf("old.%s::text is distinct from new.%[1]s::text", identifier(source.Name))
	}
	switch e := c.Element; {
	case e == nil:
		inRow := filter(c.Parts, func(p metadata.Part) bool { return p.Source.Up == 0 })
		if len(inRow) > 0 {
			return "(" + strings.Join(each(inRow, func(p metadata.Part) string { return changes(p.Source.Column) }), " or ") + ")"
		}
	case e.IsNil() && e.Parent.Column != nil:
		return fmt.Sprintf("%s and new.%s is not null and old.%s::text in ('true', '1')",
			changes(e.Parent.Column), identifier(e.Parent.Column.Name), identifier(c.Name))
	}
	return ""
}
