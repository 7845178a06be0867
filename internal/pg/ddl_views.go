package pg

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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

func (v *view) create(m *metadata.Mapping) string {
	columns := each(v.columns, func(c viewColumn) string { return c.value + " as " + identifier(c.name) })
	return fmt.Sprintf("create or replace view %s as select\n    %s\nfrom %s;\n", identifier(m.Name, v.name), strings.Join(columns, ",\n    "), v.from)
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

// viewStatements returns what must be done to the views before and after their tables change.
func (w *alterer) viewStatements(ctx context.Context) (before, after []string, err error) {
	for _, c := range w.viewChanges() {
		if c.old != nil && !c.inPlace {
			before = append(before, "drop view if exists "+identifier(w.Change.Old.Name, c.old.name))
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
		identifier(schema, name), identifier(schema, newName)).Scan(&columns, &grants)
	if err != nil {
		err = fmt.Errorf("reading the view %s: %w", name, err)
	}
	return columns, grants, err
}

// qualifierView has the parent's _doc and _seq, so that it joins with USING.
// PostgreSQL skips the lookups of the values that a query does not use.
func qualifierView(m *metadata.Mapping, t *metadata.Table) *view {
	if t.View == nil {
		return nil
	}
	v := &view{
		name: t.View.Name, tables: []*metadata.Table{t.Parent, t}, uses: t.Columns,
		columns: []viewColumn{{"_doc", "parent._doc", nil}, {"_seq", "parent._seq", nil}},
		from:    inSchema(m, t.Parent) + " parent",
	}
	sources := []string{"_doc"}
	for _, c := range t.Columns {
		if c != t.View.Qualifier {
			sources = append(sources, identifier(c.Name))
		}
	}
	aliases := map[string]string{}
	for _, c := range t.View.Columns {
		alias, ok := aliases[c.Value]
		if !ok {
			alias = fmt.Sprintf("q%d", len(aliases)+1)
			aliases[c.Value] = alias
			v.from += fmt.Sprintf("\nleft join lateral (select distinct on (_doc) %s from %s\n"+
				"    where _doc = parent._doc and _parent = parent._seq and %s = %s order by _doc, _seq) %s using (_doc)",
				strings.Join(sources, ", "), inSchema(m, t), identifier(t.View.Qualifier.Name), literal(c.Value), alias)
		}
		v.columns = append(v.columns, viewColumn{c.Name, alias + "." + identifier(c.Source.Name), c.Source})
	}
	return v
}
