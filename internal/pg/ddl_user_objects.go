package pg

import (
	"slices"

	"example.com/idocdb/metadata"
)

// checkUsersObjects reports the users' objects that block the change or would be lost, before any work is done.
func (w *alterer) checkUsersObjects() {
	var reasons []string
	var reason string
	add := func() { reasons = append(reasons, reason) }
	w.queueBlockingViews().each([]any{&reason}, add)
	w.queueBlockingColumns(&reasons)
	w.queueBlockingIndexes().each([]any{&reason}, add)
	w.queueBlockingNames().each([]any{&reason}, add)
	if w.send() && len(reasons) > 0 {
		w.fail(&BlockedError{reasons})
	}
}

// queueBlockingNames names the users' objects whose names the new mapping gives to a table or view.
func (w *alterer) queueBlockingNames() result {
	added := filter(w.Change.New.Relations, func(name string) bool { return !slices.Contains(w.Change.Old.Relations, name) })
	return w.queue(`
		select format('your %s %s has a name that the new mapping uses; rename it, or choose another name in the mapping', o.type, o.identity)
		from (select tableoid, oid, relnamespace, relname from pg_class where relkind not in ('i', 'S') or relname !~ $3
			union all select tableoid, oid, typnamespace, typname from pg_type where typrelid = 0) named (class, id, schema, name),
			pg_identify_object(class, id, 0) o
		where named.schema = $1::text::regnamespace and named.name = any($2::text[]::name[]) order by 1`,
		identifier(w.Change.Old.Name), added, chosenByPostgreSQL.String())
}

// queueBlockingColumns names the users' own columns that would be dropped with their table, or whose names the new mapping uses.
func (w *alterer) queueBlockingColumns(reasons *[]string) {
	var column string
	name := func(c *metadata.Column) string { return c.Name }
	for _, old := range w.Change.Old.Tables {
		t, ours := w.Change.Tables.New(old), append(each(old.Columns, name), "_doc", "_seq", "_parent", "_residue", noDataColumn)
		w.queue(`select attname::text from pg_attribute
			where attrelid = to_regclass($1) and attnum > 0 and not attisdropped and attname <> all($2::text[]::name[]) order by attnum`,
			inSchema(w.Change.Old, old), append(ours, attachedNames(w.Change.Old, old)...),
		).each([]any{&column}, func() {
			yours := "your column " + w.Change.Old.Name + "." + old.Name + "." + column
			if t == nil {
				*reasons = append(*reasons, yours+" would be dropped with its table; save what you need of it, and drop it")
			} else if slices.Contains(each(t.Columns, name), column) {
				*reasons = append(*reasons, yours+" has a name that the new mapping uses; rename it, or give the field another `column`")
			}
		})
	}
}

// queueBlockingIndexes names the indexes and constraints that PostgreSQL would silently drop with a column, or that would
// mean something else afterwards. An index on plain columns outlasts a change of their types. For evolving, it also names triggers.
func (w *alterer) queueBlockingIndexes() result {
	var changed rowSet // the relation, the column and a verb
	ours := []string{}
	for _, t := range w.Change.Old.Tables {
		table := inSchema(w.Change.Old, t)
		ours = append(ours, attachedNames(w.Change.Old, t)...)
		for _, c := range t.Columns {
			if w.Change.Columns.New(c) == nil {
				changed.add(table, c.Name, "drops")
			} else if w.Evolved != nil && w.dropsOrRetypes(c) {
				changed.add(table, c.Name, "alters")
			}
		}
		if w.Change.Reparents(t) {
			changed.add(table, "_parent", "alters")
		}
	}
	return w.queueFor(changed, `
		select distinct format('the %s uses %s, which this change %s; drop that first',
			coalesce('index ' || i.indexrelid::regclass, 'constraint ' || quote_ident(c.conname) || ' on ' || c.conrelid::regclass),
			(pg_identify_object('pg_class'::regclass, a.attrelid, a.attnum)).identity, verb)
		from unnest($1::text[], $2::text[], $3::text[]) changed (relation, name, verb)
		join pg_attribute a on a.attrelid = to_regclass(relation) and a.attname = name
		join pg_depend d on d.refclassid = 'pg_class'::regclass and d.refobjid = a.attrelid and d.refobjsubid = a.attnum
		left join pg_index i on d.classid = 'pg_class'::regclass and i.indexrelid = d.objid
		left join pg_constraint c on d.classid = 'pg_constraint'::regclass and c.oid = d.objid and c.contype <> 'n' and c.conname <> all($4::text[]::name[])
		where (select relname <> all($4::text[]) from pg_class where oid = i.indexrelid)
			and (verb = 'drops' or i.indisunique or i.indexprs is not null or i.indpred is not null) or c.oid is not null
		union select format('the trigger %s on %s uses %s.%s, which this change %s; change that first', quote_ident(tgname), tgrelid::regclass, t.oid::regclass, name, verb)
		from unnest($1::text[], $2::text[], $3::text[]) changed (relation, name, verb)
		join pg_class t on t.oid = to_regclass(relation)
		join pg_trigger on not tgisinternal and tgname !~ '^_' and $5 and tgrelid in (select oid from pg_class where relnamespace = t.relnamespace)
		join pg_proc p on p.oid = tgfoid, regexp_split_to_array(lower(prosrc), '\W+') words
		where lower(name) = any(words) and (tgrelid = t.oid or relname = any(words)) or name = '_parent' and relname = any(words)
		order by 1`, ours, w.Evolved != nil)
}

// queueBlockingViews names the users' views that block the change.
func (w *alterer) queueBlockingViews() result {
	old := w.Change.Old
	var changed rowSet // the relation, and the column or "" for all
	var ours []string
	views := w.targets.viewsOf(w.Change.New)
	for _, v := range targets(nil).viewsOf(old) {
		if ours = append(ours, identifier(old.Name, v.name)); !w.staysInPlace(v, views) {
			changed.add(identifier(old.Name, v.name), "")
		}
	}
	for _, t := range old.Tables {
		if w.Change.Tables.New(t) == nil {
			changed.add(inSchema(old, t), "")
			continue
		}
		if w.Change.Reparents(t) { // a join on it would give wrong rows
			changed.add(inSchema(old, t), "_parent")
		}
		for _, c := range filter(t.Columns, w.dropsOrRetypes) {
			changed.add(inSchema(old, t), c.Name)
		}
	}
	return w.queueFor(changed, `
		select distinct format('the view %s uses %s, which this change alters; drop the view, apply the mapping, and create it again',
			(pg_identify_object('pg_class'::regclass, r.ev_class, 0)).identity,
			(pg_identify_object('pg_class'::regclass, d.refobjid, coalesce(a.attnum, 0))).identity)
		from unnest($1::text[], $2::text[]) changed (relation, name)
		left join pg_attribute a on a.attrelid = to_regclass(relation) and a.attname = name
		join pg_depend d on d.refclassid = 'pg_class'::regclass and d.refobjid = to_regclass(relation)
		join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid and r.ev_class <> d.refobjid
			and (name = '' or d.refobjsubid = a.attnum or $4 and r.ev_action::text ~ ':varattno 0 ') -- a whole row, as in to_jsonb(t)
		where not exists (select from unnest($3::text[]) own where to_regclass(own) = r.ev_class)
		order by 1`, ours, w.Evolved != nil)
}
