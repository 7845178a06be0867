package pg

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
)

// A view is one that a mapping asks for: of a target, by paths, by a qualifier, or of the current state.
type view struct {
	name    string
	columns []viewColumn
	from    string // the rest of its query

	owner *metadata.Table // that has its target, its qualifier or its current state; nil for a view by paths
	kind  viewKind
}

type viewKind int

const (
	ofPaths viewKind = iota
	ofCurrentState
	ofTarget
)

type viewColumn struct {
	name   string
	value  string
	source *metadata.Column // that gives it its name; may be nil
	typ    formatter.Type
}

// viewsOf puts each view after those that it reads.
func (all targets) viewsOf(m *metadata.Mapping) []*view {
	views := each(filter(m.Tables, hasTarget), func(t *metadata.Table) *view { return targetView(t, all[t]) })
	views = append(views, each(m.Views, func(v *metadata.View) *view { return pathView(m, v) })...)
	for _, t := range m.Tables {
		if t.Current != nil {
			views = append(views, currentView(m, t))
		}
	}
	return views
}

// query returns what follows "select".
func (v *view) query() string {
	return strings.Join(each(v.columns, func(c viewColumn) string { return c.value + " as " + identifier(c.name) }), ",\n    ") + "\nfrom " + v.from
}

func (v *view) create(m *metadata.Mapping) string {
	options := ""
	if v.kind == ofTarget { // a grant on our schema must not open the application's tables
		options = " with (security_invoker)"
	}
	return fmt.Sprintf("create or replace view %s%s as select\n    %s;\n", identifier(m.Name, v.name), options, v.query())
}

// staysInPlace reports whether an old view keeps its name, and each of its columns with its type.
// It can then be replaced under the views that users have built on it.
func (w *alterer) staysInPlace(old *view, views []*view) bool {
	v := slice.Find(views, old.isNamesake)
	return v != nil && !slices.ContainsFunc(old.columns, func(was viewColumn) bool {
		source := w.Change.Columns.New(was.source) // another field may have taken over its name
		return !slices.ContainsFunc(v.columns, func(c viewColumn) bool { return c.name == was.name && c.source == source && c.typ == was.typ })
	})
}

// dropsOrRetypes reports whether an old column is dropped or changes type, which no view on it allows.
func (w *alterer) dropsOrRetypes(old *metadata.Column) bool {
	c := w.Change.Columns.New(old)
	return c == nil || c.Type != old.Type
}

// viewStatements returns what must be done to the views before and after their tables change.
// Meanwhile a view that stays selects only NULLs, and so is in the way of nothing.
func (w *alterer) viewStatements() (before, after []string) {
	if !w.send() {
		return nil, nil
	}
	views := w.targets.viewsOf(w.Change.New)
	for _, old := range slices.Backward(targets(nil).viewsOf(w.Change.Old)) {
		name, successor := identifier(w.Change.Old.Name, old.name), w.successor(old, views)
		var present, nulls, grants []string // the last also has its options, such as security_invoker
		w.query(`
			select array_agg(attname::text order by attnum), array_agg(format('null::%s as %I', format_type(atttypid, atttypmod), attname) order by attnum),
				array(select format('grant %s on %s to %s%s', privilege_type, $2::text,
						case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then ' with grant option' end)
					from pg_class, aclexplode(relacl) where oid = to_regclass($1) and grantee <> relowner
					union all select format('alter view %s set (%s)', $2::text, unnest(reloptions)) from pg_class where oid = to_regclass($1))
			from pg_attribute where attrelid = to_regclass($1) and attnum > 0`,
			name, identifier(w.Change.Old.Name, cmp.Or(successor, old).name)).into(&present, &nulls, &grants)
		if w.err != nil {
			w.err = fmt.Errorf("reading the view %s: %w", old.name, w.err)
			return nil, nil
		}
		if present != nil && w.staysInPlace(old, views) {
			before = append(before, "create or replace view "+name+" as select "+strings.Join(nulls, ", "))
		} else {
			before = append(before, "drop view if exists "+name)
		}
		if successor != nil {
			// A view that is replaced may gain columns only at its end. As a uint, the -1 of a new one sorts last.
			place := func(c viewColumn) uint { return uint(slices.Index(present, c.name)) }
			slices.SortStableFunc(successor.columns, func(a, b viewColumn) int { return cmp.Compare(place(a), place(b)) })
			after = append(after, grants...)
		}
	}
	return before, append(each(views, func(v *view) string { return v.create(w.Change.New) }), after...)
}

// successor returns the new view of the same table and kind, or else of the same name, or nil.
func (w *alterer) successor(old *view, views []*view) *view {
	owner := w.Change.Tables.New(old.owner)
	isSame := func(v *view) bool { return owner != nil && v.owner == owner && v.kind == old.kind }
	return cmp.Or(slice.Find(views, isSame), slice.Find(views, old.isNamesake))
}

func (v *view) isNamesake(other *view) bool { return v.name == other.name }
