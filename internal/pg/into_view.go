package pg

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// storageName is that of the table which has the _doc, _seq, _parent and _residue of t: t itself, or its table of links.
func storageName(t *metadata.Table) string {
	if !hasTarget(t) {
		return t.Name
	}
	sum := record.Sum([]byte(t.Into.String()))
	return fmt.Sprintf("_%.12s_%x", t.Into.Table, sum[:4])
}

func storage(m *metadata.Mapping, t *metadata.Table) string {
	return identifier(m.Name, storageName(t))
}

func (t *target) links() string { return storage(t.mapping, t.Table) }

// listOf returns some columns of a row, or of no row if the alias is empty.
func listOf(alias string, columns []string) string {
	return strings.Join(each(columns, func(name string) string { return strings.TrimPrefix(alias+"."+identifier(name), ".") }), ", ")
}

func equal(a string, ofA []string, b string, ofB []string) string {
	return "(" + listOf(a, ofA) + ") = (" + listOf(b, ofB) + ")"
}

// linkKey returns the columns of a link that have the primary key of its row.
func (t *target) linkKey() (columns []string) {
	for i := range t.primaryKey {
		columns = append(columns, fmt.Sprint("_key", i+1))
	}
	return columns
}

func (t *target) isLinked(row, link string) string {
	return equal(row, t.primaryKey, link, t.linkKey())
}

// createLinks returns the table of links. In _spelled, a column that does not hold a value as it came, such as 5.5 or NULL, has what
// it holds and what came. Like a residue, that counts only while the column is unchanged.
// For _written and _loaded, see [linkRows] and [settleRows].
func (t *target) createLinks() string {
	var key []string
	for i, name := range t.linkKey() {
		there := t.columns[t.primaryKey[i]]
		widest := map[string]string{"int2": "bigint", "int4": "bigint", "text": "text"}[there.Kind] // the application may widen its key
		key = append(key, name+" "+cmp.Or(widest, there.Type)+" not null")
	}
	return fmt.Sprintf(`create table %s (
    _doc bigint not null, _seq integer not null, _parent integer not null, %s,
    _residue bytea, `+noDataDefinition+`, _spelled jsonb, _written text[], _loaded jsonb,
    primary key (_doc, _seq), unique (%s), foreign key (%[3]s) references %s (%s) on delete cascade on update cascade);
comment on table %[1]s is %[6]s;
`, t.links(), strings.Join(key, ", "), listOf("", t.linkKey()), targetName(t.Table), listOf("", t.primaryKey),
		literal("Links the rows of "+t.Into.String()+" to their documents. Only idocdb writes here."))
}

// stored returns the value that a row of the target has in c, in the type of c.
func (t *target) stored(row string, c *metadata.Column) string {
	value := row + "." + identifier(c.Name)
	if strings.HasPrefix(t.columns[c.Name].Kind, "float") { // a direct cast would round
		value += "::text"
	}
	return value + "::" + string(c.Type)
}

// respells reports whether the target may hold a value of c in another form than it came in. The others can use the target's indexes.
func (t *target) respells(c *metadata.Column) bool {
	there := t.columns[c.Name]
	return there.Default != "" || c.Type == formatter.Numeric || there.Kind == "bpchar" || there.Kind == "uuid"
}

// targetAliases name the row and the link of a table in one query.
type targetAliases string

func (a targetAliases) row(t *target) string  { return fmt.Sprint(a, "u", t.Index) }
func (a targetAliases) link(t *target) string { return fmt.Sprint(a, "s", t.Index) }

// from returns the rows of t that belong to documents, and their _doc. Below a row that has a link, the foreign keys decide.
// So a row that the application has added, or moved to another parent, is there without a link.
func (a targetAliases) from(t *target) (rows, document string) {
	row, link := a.row(t), a.link(t)
	if t.parent == nil {
		return fmt.Sprintf("%s %s join %s %s on %s", t.links(), link, targetName(t.Table), row, t.isLinked(row, link)), link + "._doc"
	}
	rows, document = a.from(t.parent)
	return fmt.Sprintf("%s\n    join %s %s on %s\n    left join %s %s on %s and (%[6]s._doc, %[6]s._parent) = (%[8]s, %s._seq)",
		rows, targetName(t.Table), row, equal(row, t.foreignKey, a.row(t.parent), t.referenced),
		t.links(), link, t.isLinked(row, link), document, a.link(t.parent)), document
}

// afterLinks returns the _seq that has a rank after all the links of a document.
func (t *target) afterLinks(document, rank string) string {
	return fmt.Sprintf("((select greatest(max(_seq), %d) from %s where _doc = %s) + %s)::integer", firstInsertedSeq, t.links(), document, rank)
}

// seq puts the rows that have no link last, in the order of their primary key.
func (t *target) seq() string {
	const own, other targetAliases = "", "o"
	if t.parent == nil {
		return own.link(t) + "._seq"
	}
	_, document := own.from(t)
	others, theirs := other.from(t)
	rank := fmt.Sprintf("(select count(*) from %s\n    where %s = %s and (%s) <= (%s))",
		others, theirs, document, listOf(other.row(t), t.primaryKey), listOf(own.row(t), t.primaryKey))
	return "coalesce(" + own.link(t) + "._seq, " + t.afterLinks(document, rank) + ")"
}

// targetView returns the view that stands for a mapped table. Without the target, only its columns are known.
func targetView(table *metadata.Table, t *target) *view {
	v := &view{name: table.Name, owner: table, kind: ofTarget}
	add := func(name string, c *metadata.Column, typ formatter.Type, value func() string) {
		if v.columns = append(v.columns, viewColumn{name: name, source: c, typ: typ}); t != nil {
			v.columns[len(v.columns)-1].value = value()
		}
	}
	const own targetAliases = ""
	add("_doc", nil, "", func() (document string) {
		v.from, document = own.from(t)
		return document
	})
	add("_seq", nil, "", t.seq)
	add("_parent", nil, "", func() string {
		if t.parent == nil {
			return own.link(t) + "._parent"
		}
		return t.parent.seq()
	})
	for _, c := range table.Columns {
		add(c.Name, c, c.Type, func() string {
			if !t.respells(c) {
				return t.stored(own.row(t), c)
			}
			return fmt.Sprintf("case when (%s._spelled -> %s ->> 0)::%s = %s then (%[1]s._spelled -> %[2]s ->> 1)::%[3]s else %[4]s end",
				own.link(t), literal(c.Name), c.Type, t.stored(own.row(t), c))
		})
	}
	add("_residue", nil, "", func() string { return own.link(t) + "._residue" })
	add(noDataColumn, nil, "", func() string { return own.link(t) + "." + noDataColumn })
	return v
}
