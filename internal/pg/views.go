package pg

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
)

// A view is one that a mapping asks for: by a qualifier, or of the current state.
type view struct {
	name    string
	columns []viewColumn
	from    string // the rest of its query

	tables     []*metadata.Table  // that it reads
	uses       []*metadata.Column // of those tables
	usesNoData bool
}

type viewColumn struct {
	name   string
	value  string
	source *metadata.Column // nil for _doc, _seq and _parent
}

// viewKinds return a table's view of each kind, if it has one.
var viewKinds = []func(*metadata.Mapping, *metadata.Table) *view{qualifierView, currentView}

func viewsOf(m *metadata.Mapping) (views []*view) {
	for _, t := range m.Tables {
		for _, kind := range viewKinds {
			if v := kind(m, t); v != nil {
				views = append(views, v)
			}
		}
	}
	return views
}

func (v *view) create(m *metadata.Mapping) string {
	columns := each(v.columns, func(c viewColumn) string { return c.value + " as " + Identifier(c.name) })
	return fmt.Sprintf("create or replace view %s as select\n    %s\nfrom %s;\n", Identifier(m.Name, v.name), strings.Join(columns, ",\n    "), v.from)
}

// A viewChange is a view before and after a change of its mapping. Either may be nil.
type viewChange struct {
	old, new *view
	// inPlace says that it only gains columns. It can then be replaced under the views that users have built on it.
	inPlace bool
}

func (w *alterer) viewChanges() (changes []viewChange) {
	change := w.Change
	for _, kind := range viewKinds {
		for _, old := range change.Old.Tables {
			if change.Tables.New(old) == nil {
				changes = append(changes, viewChange{old: kind(change.Old, old)})
			}
		}
		for _, t := range change.New.Tables {
			c := viewChange{new: kind(change.New, t)}
			if old := change.Tables.Old(t); old != nil {
				c.old = kind(change.Old, old)
			}
			c.inPlace = c.old != nil && c.new != nil && w.onlyGainsColumns(c.old, c.new)
			changes = append(changes, c)
		}
	}
	return changes
}

func (w *alterer) onlyGainsColumns(old, v *view) bool {
	isLost := func(before viewColumn) bool {
		source := w.Change.Columns.New(before.source) // another field may have taken over its name
		return !slices.ContainsFunc(v.columns, func(c viewColumn) bool { return c.name == before.name && c.source == source })
	}
	return v.name == old.name && v.usesNoData == old.usesNoData && slices.Equal(each(old.tables, w.Change.Tables.New), v.tables) &&
		!slices.ContainsFunc(old.uses, w.dropsOrRetypes) && !slices.ContainsFunc(old.columns, isLost)
}

// dropsOrRetypes reports whether an old column is dropped or changes type, which no view on it allows.
func (w *alterer) dropsOrRetypes(old *metadata.Column) bool {
	c := w.Change.Columns.New(old)
	return c == nil || c.Type != old.Type
}

// blockingViews names the users' views that block the change.
func (w *alterer) blockingViews(ctx context.Context) ([]string, error) {
	old := w.Change.Old
	var relations, columns, ours []string
	changes := func(relation, column string) {
		relations, columns = append(relations, relation), append(columns, column)
	}
	for _, c := range w.viewChanges() {
		if c.old != nil {
			ours = append(ours, Identifier(old.Name, c.old.name))
		}
		if c.old != nil && !c.inPlace {
			changes(Identifier(old.Name, c.old.name), "")
		}
	}
	for _, t := range old.Tables {
		if w.Change.Tables.New(t) == nil {
			changes(InSchema(old, t), "")
			continue
		}
		for _, c := range t.Columns {
			if w.dropsOrRetypes(c) {
				changes(InSchema(old, t), c.Name)
			}
		}
	}
	rows, _ := w.conn.Query(ctx, `
		select distinct format('the view %s uses %s, which this change alters; drop the view, apply the mapping, and create it again',
			(pg_identify_object('pg_class'::regclass, r.ev_class, 0)).identity,
			(pg_identify_object('pg_class'::regclass, d.refobjid, coalesce(a.attnum, 0))).identity)
		from unnest($1::text[], $2::text[]) changed (relation, name)
		left join pg_attribute a on a.attrelid = to_regclass(relation) and a.attname = name
		join pg_depend d on d.refclassid = 'pg_class'::regclass and d.refobjid = to_regclass(relation) and (name = '' or d.refobjsubid = a.attnum)
		join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid and r.ev_class <> d.refobjid
		where not exists (select from unnest($3::text[]) own where to_regclass(own) = r.ev_class)
		order by 1`, relations, columns, ours)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// viewStatements returns what must be done to the views before and after their tables change.
func (w *alterer) viewStatements(ctx context.Context) (before, after []string, err error) {
	for _, c := range w.viewChanges() {
		if c.old != nil && !c.inPlace {
			before = append(before, "drop view if exists "+Identifier(w.Change.Old.Name, c.old.name))
		}
		if c.new == nil {
			continue
		}
		var present, grants []string
		if c.old != nil {
			if present, grants, err = w.describeView(ctx, c.old.name, c.new.name); err != nil {
				return nil, nil, err
			}
		}
		// A view that is replaced may gain columns only at its end. As a uint, the -1 of a new one sorts last.
		place := func(c viewColumn) uint { return uint(slices.Index(present, c.name)) }
		slices.SortStableFunc(c.new.columns, func(a, b viewColumn) int { return cmp.Compare(place(a), place(b)) })
		after = append(append(after, c.new.create(w.Change.New)), grants...)
	}
	return before, after, nil
}

// describeView returns a view's columns, and the statements that give its grants to the view newName.
func (w *alterer) describeView(ctx context.Context, name, newName string) (columns, grants []string, err error) {
	schema := w.Change.Old.Name
	err = w.conn.QueryRow(ctx, `select
		array(select attname::text from pg_attribute where attrelid = to_regclass($1) and attnum > 0 order by attnum),
		array(select format('grant %s on %s to %s%s', privilege_type, $2::text,
				case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then ' with grant option' end)
			from pg_class, aclexplode(relacl) where oid = to_regclass($1) and grantee <> relowner)`,
		Identifier(schema, name), Identifier(schema, newName)).Scan(&columns, &grants)
	if err != nil {
		err = fmt.Errorf("reading the view %s: %w", name, err)
	}
	return columns, grants, err
}
