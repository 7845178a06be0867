package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/metadata"
)

// A mapped table with `into` is a view of its target, a table of an application. So the code that reads our tables reads it too.
// Its table of links says which rows of the target belong to documents, and has what they have no column for.
// The target's definition is read only to create these objects. Loads need nothing but the mapping.

// A target is the definition of an application's table, as far as a mapped table needs it.
type target struct {
	*metadata.Table
	mapping *metadata.Mapping
	parent  *target // nil unless the parent table has a target too
	columns map[string]targetColumn

	primaryKey             []string
	foreignKey, referenced []string // to the parent
	// A replace finds the row of a document by its link, and other rows by one of these unique keys, if it finds their parent too.
	isMatched bool
	matchedBy [][]string
}

// targets has those of a mapping's tables that have one.
type targets map[*metadata.Table]*target

type targetColumn struct {
	Name, Type  string
	Kind        string // its type without a length or a domain, such as int4
	Default     string // an expression, or ""
	IsGenerated bool
	NeedsValue  bool
}

// holds has the types of format that each kind of column takes, the best first. The others take that of their name.
// A format can show every value of its column, since the application may write any.
var holds = map[string][]formatter.Type{
	"int2": {formatter.Bigint, formatter.Numeric}, "int4": {formatter.Bigint, formatter.Numeric}, "int8": {formatter.Bigint, formatter.Numeric},
	"float4": {formatter.Numeric}, "float8": {formatter.Numeric}, "bpchar": {formatter.Text}, "enum": {formatter.Text}, "uuid": {formatter.Text}, "bool": {formatter.Boolean},
}

func (c targetColumn) types() []formatter.Type {
	if types, found := holds[c.Kind]; found {
		return types
	}
	return []formatter.Type{formatter.Type(c.Kind)}
}

func targetName(t *metadata.Table) string { return identifier(t.Into.Schema, t.Into.Table) }

// A domain has the output function of its base type. A trigger may fill a column that it names.
const selectColumns = `
	select attname::text, format_type(atttypid, atttypmod),
		case when format_type(coalesce(nullif(typbasetype, 0), atttypid), greatest(atttypmod, typtypmod)) ~ '^numeric\((.|1[0-8]),0\)$' then 'int8'
			when typcategory = 'S' and typoutput <> 'bpcharout'::regproc then 'text' else regexp_replace(typoutput::text, '_?out$', '') end,
		initial, attidentity = 'a' or attgenerated <> '',
		(attnotnull or typnotnull) and initial = '' and attidentity = '' and not exists (
			select from pg_trigger join pg_proc p on p.oid = tgfoid
			where tgrelid = attrelid and tgtype & 7 = 7 and tgenabled <> 'D' and prosrc || pg_get_triggerdef(pg_trigger.oid) ~* ('\y' || regexp_replace(attname, '\W', '.', 'g') || '\y'))
	from pg_attribute join pg_type t on t.oid = atttypid left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum),
		coalesce(pg_get_expr(adbin, adrelid), case attidentity when 'd' then format('nextval(%L)', pg_get_serial_sequence($1, attname)) end,
			pg_get_expr(typdefaultbin, 0), '') initial
	where attrelid = (select oid from pg_class where oid = to_regclass($1) and relkind in ('r', 'p')) and attnum > 0 and not attisdropped order by attnum`

// columnsAt returns the expression for the names of some columns of a table.
func columnsAt(table, numbers string) string {
	return fmt.Sprintf(`array(select attname::text from unnest(%s) with ordinality k (attnum, n) join pg_attribute using (attnum) where attrelid = %s order by n)`, numbers, table)
}

// readTargets fails with a [*BlockedError] that lists all that does not fit. It needs a transaction.
func readTargets(tx *transaction, m *metadata.Mapping) targets {
	all, mistakes := describeTargets(tx, m)
	if len(mistakes) > 0 {
		tx.fail(&BlockedError{mistakes})
	}
	if tx.err != nil {
		return nil
	}
	return all
}

// ColumnTypes returns the types of format that each column of the mappings' targets takes, the best first, by schema.table.column.
func (db *DB) ColumnTypes(ctx context.Context, mappings []*metadata.Mapping) (map[string][]formatter.Type, error) {
	types := map[string][]formatter.Type{}
	return types, db.session(ctx, func(tx *transaction) {
		tx.exec("begin")
		for _, m := range mappings {
			all, _ := describeTargets(tx, m)
			for _, t := range all {
				for name, c := range t.columns {
					types[t.Into.String()+"."+name] = c.types()
				}
			}
		}
	})
}

func describeTargets(tx *transaction, m *metadata.Mapping) (all targets, mistakes []string) {
	all = targets{}
	for _, table := range filter(m.Tables, hasTarget) {
		t := &target{Table: table, mapping: m, parent: all[table.Parent], columns: map[string]targetColumn{}}
		all[table] = t
		t.read(tx, func(at metadata.Position, format string, arguments ...any) {
			mistakes = append(mistakes, fmt.Sprintf("%s:%d: ", m.File, at.Line)+fmt.Sprintf(format, arguments...))
		})
	}
	return all, mistakes
}

func hasTarget(t *metadata.Table) bool { return t.Into.IsSet() }

// A reporter takes a mistake at a place in the mapping.
type reporter func(at metadata.Position, format string, arguments ...any)

func (t *target) read(tx *transaction, report reporter) {
	var columns []targetColumn
	var uniqueKeys []struct {
		IsPrimary bool
		Columns   []string
	}
	var foreignKeys []struct{ From, To []string }
	tx.exec("savepoint describing", "set local search_path = pg_catalog") // so that types and defaults come with their schemas
	collect(&columns, tx.queue(selectColumns, targetName(t.Table)))
	collect(&uniqueKeys, tx.queue(`select indisprimary, `+columnsAt("indrelid", "indkey[:indnkeyatts - 1]")+` from pg_index
		where indrelid = to_regclass($1) and indisunique and indisvalid and indpred is null and indexprs is null order by 1 desc, indnkeyatts, indexrelid`, targetName(t.Table)))
	if t.parent != nil {
		collect(&foreignKeys, tx.queue(`select distinct `+columnsAt("conrelid", "conkey")+`, `+columnsAt("confrelid", "confkey")+` from pg_constraint
			where contype = 'f' and (conrelid, confrelid) = (to_regclass($1), to_regclass($2))`, targetName(t.Table), targetName(t.Parent)))
	}
	tx.exec("rollback to describing; release describing")

	switch at := t.Element.Position; {
	case len(columns) == 0:
		report(at, "there is no table %s; create it, or correct `into`, where capital letters count and a view does not", t.Into)
		return
	case len(uniqueKeys) == 0 || !uniqueKeys[0].IsPrimary:
		report(at, "%s has no primary key, by which its rows could be found again; add one", t.Into)
	case t.parent == nil && len(t.Columns) == 0:
		report(at, "no field goes into %s; give one a `column` of it", t.Into)
	case t.parent != nil && len(foreignKeys) == 0:
		report(at, "%s has no foreign key to %s, which would link their rows; add one", t.Into, t.Parent.Into)
	case len(foreignKeys) > 1:
		report(at, "%s has several foreign keys to %s, such as on %s and on %s; it needs exactly one, to link their rows",
			t.Into, t.Parent.Into, strings.Join(foreignKeys[0].From, ", "), strings.Join(foreignKeys[1].From, ", "))
	default:
		t.primaryKey = uniqueKeys[0].Columns
	}
	if len(foreignKeys) > 0 {
		t.foreignKey, t.referenced = foreignKeys[0].From, foreignKeys[0].To
	}
	t.checkColumns(columns, report)
	t.isMatched = t.Parent == nil
	for _, key := range uniqueKeys {
		isKnown := !slices.ContainsFunc(key.Columns, func(name string) bool { return !slices.Contains(t.filled(), name) })
		if t.Parent != nil && isKnown && (t.parent == nil || t.parent.isMatched) {
			t.isMatched, t.matchedBy = true, append(t.matchedBy, slices.Concat(t.foreignKey, key.Columns))
		}
	}
}

// filled returns the columns that get a value from a document.
func (t *target) filled() []string {
	return slices.Concat(t.foreignKey, each(t.Columns, func(c *metadata.Column) string { return c.Name }))
}

func (t *target) checkColumns(columns []targetColumn, report reporter) {
	for _, c := range columns {
		if t.columns[c.Name] = c; c.NeedsValue && !slices.Contains(t.filled(), c.Name) {
			report(t.Element.Position, "%s.%s is NOT NULL, and nothing fills it; map a field to it, or give it a default or a trigger", t.Into, c.Name)
		}
	}
	for _, c := range t.Columns {
		at, name := t.Element.Position, t.Into.String()+"."+c.Name
		if c.Element != nil {
			at = c.Element.Position
		}
		switch there, exists := t.columns[c.Name]; {
		case !exists:
			advice := "idocdb adds none there, so correct `column`, or remove the entry"
			if near := phrase.Nearest(c.Name, each(columns, func(c targetColumn) string { return c.Name })); near != "" {
				advice = "did you mean " + near + "?"
			}
			report(at, "there is no column %s; %s", name, advice)
		case there.IsGenerated || slices.Contains(t.foreignKey, c.Name):
			report(at, "%s is generated, or comes from the parent's row, so no field can fill it; remove the entry", name)
		case !slices.Contains(there.types(), c.Type):
			report(at, "%s is %s, and its format gives %s; give it a format of the column's type, as `idocdb tune` does", name, there.Type, c.Type)
		}
	}
}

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
				w.fail(blocked("stored documents have rows in %s, and would get them a second time; "+
					"keep the name of that table, its element and its parent, or delete the documents first", t.Into))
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
	view, staging := inSchema(t.mapping, t.Table), w.stagingTable(nil, t.Table)
	statements = append(statements, theirTimeZone)
	refuse := func(message, from string) {
		statements = append(statements, fmt.Sprintf("select idocdb.refuse(%s, _doc::text) from %s limit 1", literal(strings.ReplaceAll(message, "%", "%%")+" (document %s)"), from))
	}
	if !w.staged[t.Table] {
		statements = append(statements, createStaging(staging, t.Table)+" on commit drop")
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
