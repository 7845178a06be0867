package pg

import (
	"cmp"
	"fmt"
	"maps"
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
	hasCurrent := func(t *metadata.Table) bool { return t.Current != nil }
	return slices.Concat(
		each(filter(m.Tables, hasTarget), func(t *metadata.Table) *view { return targetView(t, all[t]) }),
		each(m.Views, func(v *metadata.View) *view { return pathView(m, v) }),
		each(filter(m.Tables, hasCurrent), func(t *metadata.Table) *view { return currentView(m, t) }),
	)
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
	return freeName(m, v.name) + fmt.Sprintf("create or replace view %s%s as select\n    %s;\n", identifier(m.Name, v.name), options, v.query())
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

// A pathQuery is the query of a view by path, or by qualifier. Each row of the view is a row of one table, joined to its ancestors.
// Whatever lies in other rows comes from subqueries, and PostgreSQL skips those that a query does not use.
type pathQuery struct {
	mapping  *metadata.Mapping
	view     *metadata.View
	writing  string // the column or other entry, as an error names it
	laterals []*lateral
	tests    int // how many the current expression is inside of
}

// A lateral has the aggregates over the rows of one route.
type lateral struct {
	source     string
	aggregates []string
}

// aliases have the name of the current row of each table.
type aliases map[*metadata.Table]string

func pathView(m *metadata.Mapping, v *metadata.View) *view {
	q, s := &pathQuery{mapping: m, view: v}, aliases{v.Table: "r"}
	result := &view{name: v.Name, columns: []viewColumn{{name: "_doc", value: "r._doc"}}, from: inSchema(m, v.Table) + " r"}
	join := "left join" // which PostgreSQL skips if a query does not use it
	if m.Distributed {  // Citus restricts outer joins, and each row has its parent there
		join = "join"
	}
	for t := v.Table; t.Parent != nil; t = t.Parent {
		s[t.Parent] = fmt.Sprintf("t%d", t.Parent.Index)
		result.from += fmt.Sprintf("\n%s %s %s on (%[3]s._doc, %[3]s._seq) = (r._doc, %s._parent)", join, inSchema(m, t.Parent), s[t.Parent], s[t])
	}
	if v.Qualifier != nil { // so that it joins to its parent with USING
		result.owner = v.Qualifier.Table
		result.columns = append(result.columns, viewColumn{name: "_seq", value: "r._seq"})
	}
	name := m.Name + "." + v.Name
	for _, c := range v.Columns {
		q.writing = name + "." + c.Name
		result.columns = append(result.columns, viewColumn{c.Name, q.value(s, c.Expression), c.Source, c.Expression.Type})
	}
	q.writing = "prefer: in the view " + name
	conditions, isPreferred := []string{"true"}, q.finds(s, v.Prefer)
	q.writing = "rows: in the view " + name
	for _, stop := range v.Rows {
		conditions = append(conditions, q.conditions(s, stop)...)
	}
	for i, l := range q.laterals {
		result.from += fmt.Sprintf("\nleft join lateral (select %s\n    %s) q%d on true", strings.Join(l.aggregates, ",\n    "), l.source, i)
	}
	switch result.from += "\nwhere " + strings.Join(conditions, " and "); {
	case len(v.Same) > 0:
		result.countOnce(each(v.Same, func(name string) string { return identifier(name) }), isPreferred)
	case len(v.Latest) > 0:
		result.from += "\nand not (" + q.superseded(result.from) + ") @> r._doc"
	}
	return result
}

// superseded returns a query for the ids of the documents that have rows in from, and are not the latest of their kind. It reads the other
// fields only where a number is shared. Its result is one multirange, so that no plan can run it twice or search it row by row.
func (q *pathQuery) superseded(from string) string {
	root := q.mapping.Tables[0]
	var fields []string // Citus runs subqueries on its workers only if the window is in a query around them
	named := func(key string, all []*metadata.Expression) (names []string) {
		q.writing = key + ": in the view " + q.mapping.Name + "." + q.view.Name
		for i, x := range all {
			names = append(names, fmt.Sprint(key, "_", i))
			fields = append(fields, q.value(aliases{root: "r"}, x)+" as "+names[i])
		}
		return names
	}
	kind, order := named("latest", q.view.Latest), named("order", q.view.Order)
	number := len(kind) - 1
	return fmt.Sprintf(`select coalesce(range_agg(int8range(_doc, _doc + 1)), '{}')
from (select _doc, row_number() over (partition by %s order by %s desc) as place from (select r._doc, %s from %s r
    where r._doc in (select _doc from (select _doc, count(%[6]s) over (partition by %[6]s) from (select r._doc, %[5]s from %[4]s r) numbered) counted where count > 1)
    and r._doc in (select r._doc from %[7]s)) shared) ranked where place > 1`,
		strings.Join(kind, ", "), strings.Join(append(order, "_doc"), " desc nulls last, "), strings.Join(fields, ", "), inSchema(q.mapping, root), fields[number], kind[number], from)
}

// countOnce keeps one of the rows that agree in some columns, and have the same place among such rows of their parents.
func (v *view) countOnce(same []string, isPreferred string) {
	v.from = fmt.Sprintf(`(select *, row_number() over (partition by %s, _place order by _preferred desc, _doc desc, _seq desc) as _rank
from (select *, row_number() over (partition by %[1]s, _doc, _parent order by _seq) as _place
from (select r._seq, r._parent, %[2]s as _preferred, %[3]s) found) placed) ranked
where _rank = 1 or num_nulls(%[1]s) > 0`, strings.Join(same, ", "), isPreferred, v.query())
	for i, c := range v.columns { // they now come from the query around the view's own
		v.columns[i].value = identifier(c.name)
	}
}

func (q *pathQuery) value(s aliases, x *metadata.Expression) string {
	switch x.Function {
	case metadata.Or:
		return "coalesce(" + strings.Join(each(x.Arguments, func(a *metadata.Expression) string { return filled(q.value(s, a), a.Type) }), ", ") + ")"
	case metadata.Code:
		return withoutZeros(q.value(s, x.Arguments[0]) + "::text")
	case metadata.Signed:
		return fmt.Sprintf("(%s * case when %s then -1 else 1 end)", q.value(s, x.Arguments[0]), q.finds(s, q.view.Negative))
	case metadata.Sum:
		sums := each(x.Arguments, func(a *metadata.Expression) string { return q.aggregate(s, a.Route, "{}::numeric", "sum({})") })
		if len(sums) == 1 {
			return sums[0]
		}
		return "(select sum(n) from (values (" + strings.Join(sums, "), (") + ")) parts (n))"
	case metadata.First:
		return q.aggregate(s, x.Arguments[0].Route, filled("{}", x.Type), "(array_agg({} order by {order}) filter (where {} is not null))[1]")
	case metadata.Join:
		return q.aggregate(s, x.Arguments[0].Route, filled("{}", x.Type), "string_agg({}, ' ' order by {order})")
	}
	all := "array_agg(distinct {}) filter (where " + filled("{}", x.Type) + " is not null)"
	if x.Type.IsNumber() { // two equal amounts are not one
		all = "array_agg({}) filter (where {} is not null)"
	}
	found := q.aggregate(s, x.Route, "{}", all)
	if !slices.ContainsFunc(x.Route.Stops, func(stop metadata.Stop) bool { return stop.Rows != nil }) {
		return found
	}
	return fmt.Sprintf("idocdb.only_value(%s, r._doc, %s)", found, literal(q.writing))
}

func withoutZeros(text string) string {
	return "regexp_replace(" + withoutBlanks(text) + `, '^0+(?=[0-9]+$)', '')`
}

// filled makes a blank text NULL.
func filled(value string, t formatter.Type) string {
	if t != formatter.Text {
		return value
	}
	return "nullif(" + withoutBlanks(value) + ", '')"
}

func withoutBlanks(text string) string { return "btrim(" + text + `, E' \t\r\n')` }

// finds reports whether a route, which may be nil, leads anywhere.
func (q *pathQuery) finds(s aliases, route *metadata.Route) string {
	if route == nil {
		return "false"
	}
	return "(" + q.aggregate(s, route, "true", "(count(*) > 0)") + " is true)"
}

// aggregate applies one pattern to the column of each row that a route finds, and another to all those values.
// In a pattern, {} is what it applies to. A route that enters no table has one value, and needs no second pattern.
func (q *pathQuery) aggregate(s aliases, route *metadata.Route, ofEach, ofAll string) string {
	s = maps.Clone(s)
	var from, conditions, order []string
	for _, stop := range route.Stops {
		if t := stop.Rows; t != nil {
			alias := fmt.Sprintf("t%d_%d", t.Index, q.tests)
			from, order = append(from, childRows(q.mapping, t)+" "+alias), append(order, alias+"._seq")
			if conditions = append(conditions, alias+"._doc = r._doc"); isNested(t) {
				conditions = append(conditions, alias+"._parent = "+s[t.Parent]+"._seq")
			}
			s[t] = alias
		}
		conditions = append(conditions, q.conditions(s, stop)...)
	}
	if c := route.Column; c != nil {
		ofEach = strings.Replace(ofEach, "{}", s[c.Table]+"."+identifier(c.Name), 1)
	}
	switch where := strings.Join(conditions, " and "); {
	case where == "":
		return ofEach
	case from == nil:
		return "(case when " + where + " then " + ofEach + " end)"
	default:
		return q.over("from "+strings.Join(from, ", ")+"\n    where "+where, strings.NewReplacer("{}", ofEach, "{order}", strings.Join(order, ", ")).Replace(ofAll))
	}
}

// over returns an aggregate over some rows. As a subquery it runs only for the rows that a query's joins have left.
// The many columns of a qualifier's value share one that is joined instead.
func (q *pathQuery) over(source, aggregate string) string {
	if q.view.Qualifier == nil {
		return "(select " + aggregate + " " + source + ")"
	}
	i := slices.IndexFunc(q.laterals, func(l *lateral) bool { return l.source == source })
	if i < 0 {
		i, q.laterals = len(q.laterals), append(q.laterals, &lateral{source: source})
	}
	l := q.laterals[i]
	l.aggregates = append(l.aggregates, fmt.Sprintf("%s as v%d", aggregate, len(l.aggregates)))
	return fmt.Sprintf("q%d.v%d", i, len(l.aggregates)-1)
}

// conditions returns the tests of a stop. None of them is ever NULL.
func (q *pathQuery) conditions(s aliases, stop metadata.Stop) []string {
	q.tests++
	defer func() { q.tests-- }()
	return each(stop.Tests, func(t metadata.Test) string {
		subject := "{}"
		if t.Subject.Type == formatter.Text {
			subject = withoutBlanks(subject)
		}
		values := each(filter(t.Values, func(value string) bool { return value != "" || t.Subject.Type == formatter.Text }), literal)
		var holds string
		switch {
		case t.Other != nil:
			holds = q.aggregate(s, t.Subject.Route, "("+subject+" = "+q.value(s, t.Other)+")", "bool_or({})")
		case len(values) > 0:
			holds = q.aggregate(s, t.Subject.Route, "("+subject+" in ("+strings.Join(values, ", ")+"))", "bool_or({})")
		case t.Values != nil: // only "", which no number or date is
			holds = q.aggregate(s, t.Subject.Route, "({}::text = '')", "bool_or({})")
		default:
			holds = q.value(s, t.Subject) + " < 0"
		}
		return fmt.Sprintf("coalesce(%s, %t) = %t", holds, slices.Contains(t.Values, ""), !t.Not)
	})
}
