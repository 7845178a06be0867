package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
)

// A currentQuery gives the present state of a table's objects in two steps.
//
// The inner query has the table's rows with their ancestors, and also those ancestors that have no such row, since they
// may delete or replace. Windows mark the rows that a later one has deleted or replaced. The outer query merges the rest.
//
// Nothing joins on an identity, and every window is partitioned by the outermost one. So NULL
// matches NULL, and PostgreSQL passes a condition on that identity down to its index.
type currentQuery struct {
	mapping *metadata.Mapping
	table   *metadata.Table
	lineage []*metadata.Table // each has the alias t and its place in this list
}

func currentView(m *metadata.Mapping, t *metadata.Table) *view {
	q := currentQuery{m, t, t.Lineage()}
	v := &view{name: t.Current.Name, owner: t, kind: ofCurrentState}
	v.columns = []viewColumn{{name: "_doc", value: "_doc"}, {name: "_seq", value: "_seq"}, {name: "_parent", value: "_parent"}}
	if t.HasIdentity() {
		v.columns = []viewColumn{{name: "_doc", value: "(array_agg(_doc order by _age))[1]"}}
	}
	identity := each(t.Current.IdentityColumns(), func(c metadata.CurrentColumn) string { return identifier(c.Name) })
	for _, c := range t.Current.Columns {
		value := identifier(c.Name)
		if c.Identity == nil && t.HasIdentity() {
			value = q.latest(c)
		}
		v.columns = append(v.columns, viewColumn{c.Name, value, c.Source, c.Source.Type})
	}
	v.from = "(" + q.history() + ") history\nwhere _counts"
	switch {
	case t.HasIdentity() && len(identity) > 0:
		v.from += "\ngroup by " + strings.Join(identity, ", ")
	case t.HasIdentity():
		v.from += "\nhaving count(*) > 0"
	}
	return v
}

// isReplaced reports whether the rows that a document has in t take the place of the earlier ones of their parent.
func isReplaced(t *metadata.Table) bool {
	return t.Current != nil && !t.HasIdentity() && t.Parent.HasIdentity()
}

// isLookedUp reports whether t has the outermost identity of its own, by which people ask for an object. That of the document may be only the sender.
func isLookedUp(t *metadata.Table) bool {
	hasFields := func(t *metadata.Table) bool { return t.Current != nil && len(t.Current.Identity) > 0 }
	return hasFields(t) && (t.Parent == nil || !slices.ContainsFunc(t.Parent.Lineage()[1:], hasFields))
}

// history returns the inner query.
func (q currentQuery) history() string {
	own := q.alias(q.table)
	columns := []string{own + "_doc", own + "_seq", own + "_parent"}
	for _, c := range q.table.Current.Columns {
		columns = append(columns, q.value(c)+" as "+identifier(c.Name))
	}
	if q.table.NoData {
		columns = append(columns, own+noDataColumn)
	}
	if q.table.HasIdentity() {
		columns = append(columns, "row_number() over "+q.latestFirst(q.table)+" as _age")
	}
	columns = append(columns, strings.Join(q.conditions(), "\n            and ")+" as _counts")
	return "select\n        " + strings.Join(columns, ",\n        ") + "\n    from " + q.joins()
}

// joins leaves out test IDocs and the rows that are to be ignored. The joins are inner ones down to the first table that can delete or replace.
func (q currentQuery) joins() string {
	root := q.lineage[0]
	from, join := inSchema(q.mapping, root)+" t0", "join"
	for i, t := range q.lineage[1:] {
		if above := q.lineage[i]; above.Current != nil && (above.Function != nil || !above.HasIdentity()) {
			join = "left join"
		}
		from += fmt.Sprintf("\n    %s %s t%d on (t%[3]d._doc, t%[3]d._parent) = (t%d._doc, t%[4]d._seq)", join, inSchema(q.mapping, t), i+1, i)
		if t.Function != nil {
			from += " and " + q.hasFunction(t, idoc.FunctionIgnore) + " is not true"
		}
	}
	from += "\n    where " + q.hasFunction(root, idoc.FunctionIgnore) + " is not true"
	for _, c := range root.Columns {
		if e := c.Element; e != nil && e.Local == idoc.TestField && e.Parent != nil && idoc.IsControl(e.Parent.Local) {
			from += " and " + q.has(root, c, "X") + " is not true"
		}
	}
	return from
}

// conditions are those that a row must meet to count.
func (q currentQuery) conditions() []string {
	conditions := []string{q.alias(q.table) + "_doc is not null"}
	for _, t := range q.lineage {
		switch {
		case t.Function == nil:
		case t.HasIdentity():
			conditions = append(conditions, "bool_or("+q.hasFunction(t, idoc.FunctionDelete)+") over "+q.latestFirst(t)+" is not true")
		default:
			conditions = append(conditions, q.hasFunction(t, idoc.FunctionDelete)+" is not true")
		}
		if isReplaced(t) {
			conditions = append(conditions, q.outlastsLaterDocuments(t))
		}
	}
	return conditions
}

// outlastsLaterDocuments is the condition for a row without an identity. Any later row replaces it,
// except one that deletes: that removes it only if they agree in all the fields that the later one gives.
func (q currentQuery) outlastsLaterDocuments(t *metadata.Table) string {
	later := "(" + q.window(t.Parent) + " groups between unbounded preceding and 1 preceding)"
	deletes := q.hasFunction(t, idoc.FunctionDelete)
	condition := fmt.Sprintf("bool_or(%s_doc is not null and %s is not true) over %s is not true", q.alias(t), deletes, later)
	if t.Function == nil {
		return condition
	}
	fields := filter(t.Columns, func(c *metadata.Column) bool { return c.Element != nil && c != t.Function })
	values := each(fields, func(c *metadata.Column) string { return filledValue(q.mapping, q.alias(t), c) })
	row := "to_jsonb(row(" + strings.Join(values, ", ") + "))"
	return condition + fmt.Sprintf("\n            and (%s @> any(array_agg(jsonb_strip_nulls(%[1]s)) filter (where %s) over %s)) is not true", row, deletes, later)
}

// latestFirst is a window with the rows of one object of t.
func (q currentQuery) latestFirst(t *metadata.Table) string {
	places := each(t.Lineage()[1:], func(above *metadata.Table) string { return ", " + q.alias(above) + "_seq desc" })
	return "(" + q.window(t) + strings.Join(places, "") + ")"
}

// window returns the clauses for the documents of one object of t, the latest first.
func (q currentQuery) window(t *metadata.Table) string {
	order := "order by " + strings.Join(append(each(q.mapping.Order, orderValue), "t0._doc desc"), " desc nulls last, ")
	if identity := each(t.Current.IdentityColumns(), q.value); len(identity) > 0 {
		return "partition by " + strings.Join(identity, ", ") + " " + order
	}
	return order
}

// value returns that of a column in the inner query.
func (q currentQuery) value(c metadata.CurrentColumn) string {
	if c.Identity != nil {
		return identityValue(q.mapping, q.alias(c.Source.Table), c.Identity)
	}
	return q.alias(c.Source.Table) + identifier(c.Source.Name)
}

func (q currentQuery) alias(t *metadata.Table) string {
	return fmt.Sprintf("t%d.", slices.Index(q.lineage, t))
}

func (q currentQuery) hasFunction(t *metadata.Table, code string) string {
	return q.has(t, t.Function, code)
}

// has is NULL if the row has no value in c, and false if c is nil. The code is read by the column's format, which may make it a number.
func (q currentQuery) has(t *metadata.Table, c *metadata.Column, code string) string {
	if c == nil {
		return "false"
	}
	value, err := c.Format.Parse(code)
	if err != nil || !value.Valid {
		return "false"
	}
	return "(" + q.alias(t) + identifier(c.Name) + " = " + literal(value.Text) + ")"
}

// latest returns the last value that a document has given a column. Empty text clears it, as an absent field does.
func (q currentQuery) latest(c metadata.CurrentColumn) string {
	filter := ""
	if marks := q.noDataMarks(c.Source); len(marks) > 0 {
		filter = " filter (where (" + strings.Join(marks, " or ") + ") is not true)"
	}
	value := fmt.Sprintf("(array_agg(%s order by _age)%s)[1]", identifier(c.Name), filter)
	if c.Source.Type == formatter.Text {
		return "nullif(" + value + ", '')"
	}
	return value
}

// noDataMarks returns the conditions under which a column keeps its earlier value. As in an export, a value that was set in SQL wins over the mark.
func (q currentQuery) noDataMarks(c *metadata.Column) (marks []string) {
	if !q.table.NoData {
		return nil
	}
	for _, part := range c.Parts {
		if part.Source.Up == 0 {
			marks = append(marks, q.noDataMarks(part.Source.Column)...)
		}
	}
	if c.Element == nil {
		return marks
	}
	columns := q.table.Current.Columns
	name := identifier(columns[len(columns)-len(q.table.Columns)+c.Index].Name)
	if c.Type == formatter.Text {
		marks = append(marks, "btrim("+name+") = "+literal(idoc.NoData))
	}
	if !c.Format.Verbatim() || c.Format.Cuts() {
		marks = append(marks, fmt.Sprintf("%s is null and %s = any(%s)", name, literal(c.Element.PathInRow()), noDataColumn))
	}
	return marks
}

// identityValue is the same expression in the view and in its index.
func identityValue(m *metadata.Mapping, alias string, part metadata.IdentityPart) string {
	value := strings.Join(each(part, func(c *metadata.Column) string { return filledValue(m, alias, c) }), ", ")
	if len(part) > 1 {
		value = "coalesce(" + value + ")"
	}
	if part[0].IsCode && part[0].Type == formatter.Text {
		return withoutZeros(value)
	}
	return value
}

// filledValue is NULL for padding, empty text and the no-data mark.
func filledValue(m *metadata.Mapping, alias string, c *metadata.Column) string {
	value := alias + identifier(c.Name)
	switch {
	case c.Type != formatter.Text:
		return value
	case m.IDoc != "":
		return "nullif(nullif(rtrim(" + value + "), ''), " + literal(idoc.NoData) + ")"
	}
	return "nullif(" + value + ", '')"
}

// orderValue compares text by its bytes, whatever the database's language is, and a DOCNUM as a number.
func orderValue(c *metadata.Column) string {
	value := "t0." + identifier(c.Name)
	if c.Type != formatter.Text {
		return value
	}
	value = "nullif(btrim(" + value + "), '')"
	if e := c.Element; e.Parent != nil && idoc.IsNumberField(e.Parent.Local, e.Local) {
		value = "lpad(" + value + ", 16, '0')"
	}
	return value + ` collate "C"`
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
