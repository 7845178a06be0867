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

// The SQLSTATEs of our functions.
const (
	refusedByUs = "ID000" // from idocdb.refuse, whose message says it all
	doesNotFit  = "ID001" // a column would change a value; the error has the field's path as its column, and the value as its detail
)

// writeRow is the trigger by which loads and conversions write a row of a view. _new is the row that the target is to get.
const writeRow = `
declare
    _old {target}; _new {target}; _link {links}; _field text[]; _spellings jsonb; _lost text;
begin
    if current_setting('idocdb.loading', true) is distinct from 'on' then
        raise feature_not_supported using message = format('%I.%I only shows %s; write there, and call idocdb.adopt to make a document of a row',
            tg_table_schema, tg_table_name, {name});
    elsif tg_op = 'UPDATE' then
        select * into strict _link from {links} s where (s._doc, s._seq) = (old._doc, old._seq);
        select * into _old from {target} u where {isLinked} for no key update;
        _new := _old;
    end if;
    {assign}
    if tg_op = 'INSERT' then
        {findParent}
        if current_setting('idocdb.replacing', true) = 'on' then
            select * into _link from {links} s where s._doc = new._doc and s._seq < 0 and {matches};
        end if;
        if _link._doc is not null then -- a replace takes back the row of the old version
            select * into _old from {target} u where {isLinked} for no key update;
            {keepDefaults}
            select string_agg(c, ', ') filter (where c = any({filled}) and to_jsonb(_old) -> c <> to_jsonb(_new) -> c),
                array_agg(c) filter (where c <> all({filled})) into _lost, _link._written from unnest(_link._written) c;
            perform idocdb.refuse('the replace would overwrite %s in the row (%s) of %s, which the application has added or written; set that back, or delete the row',
                _lost, concat_ws(', ', {oldKey}), {name}) where _lost is not null;
        end if;
    end if;
    {spelled} -- before the application's triggers, so that what they change shows
    if _link._doc is null then
        insert into {target} as u ({columns}) values ({new}) returning u.* into _new;
    elsif row({old})::text <> row({new})::text then
        update {target} u set ({columns}) = row({new}) where {isLinked};
    else
        found := true;
    end if;
    if not found then
        perform idocdb.refuse('a trigger on %s has skipped a row, so the document would not be whole', {name});
    elsif _link._doc is null then
        insert into {links} values (new._doc, new._seq, new._parent, {newKey}, new._residue, new._no_data, _spellings);
    else
        update {links} s set (_seq, _parent, _residue, _no_data, _spelled, _written) = (new._seq, new._parent, new._residue, new._no_data, _spellings, _link._written)
        where (s._doc, s._seq) = (_link._doc, _link._seq);
    end if;
    return new;
end`

// fill replaces the placeholders of a template: those of every target, and more in pairs. In it, u is a row and s is its link.
func (t *target) fill(template string, more ...string) string {
	return strings.NewReplacer(append(more, "{target}", targetName(t.Table), "{name}", literal(t.Into.String()), "{links}", t.links(),
		"{linkKey}", listOf("", t.linkKey()), "{linked}", t.isLinked("u", "s"))...).Replace(template)
}

func (t *target) createWriter() string {
	findParent, matches := "", fmt.Sprint(t.isMatched)
	if t.parent != nil {
		findParent = t.parent.fill("select {referenced} into strict {foreignKey} from {links} s join {target} u on {linked} where (s._doc, s._seq) = (new._doc, new._parent);",
			"{referenced}", listOf("u", t.referenced), "{foreignKey}", listOf("_new", t.foreignKey))
	}
	if t.matchedBy != nil {
		sameKeys := each(t.matchedBy, func(key []string) string { return equal("u", key, "_new", key) })
		matches = fmt.Sprintf("(%s) in (select %s from %s u where %s)",
			listOf("s", t.linkKey()), listOf("u", t.primaryKey), targetName(t.Table), strings.Join(sameKeys, " or "))
	}
	var spelled, keepDefaults []string
	for _, c := range filter(t.Columns, t.respells) {
		key, name := literal(c.Name), identifier(c.Name)
		spelled = append(spelled, fmt.Sprintf(`if %s::text is distinct from new.%s::text then
			_spellings := jsonb_set(coalesce(_spellings, '{}'), array[%s], jsonb_build_array(%[1]s, new.%[2]s)); end if;`, t.stored("_new", c), name, key))
		if t.columns[c.Name].Default != "" { // a field that neither version has does not get a second default
			keepDefaults = append(keepDefaults, fmt.Sprintf("if new.%s is null and _link._spelled -> %s -> 1 = 'null' then _new.%[1]s := _old.%[1]s; end if;", name, key))
		}
	}
	body := t.fill(writeRow, "{isLinked}", t.isLinked("u", "_link"), "{assign}", t.assign(), "{spelled}", strings.Join(spelled, "\n"),
		"{keepDefaults}", strings.Join(keepDefaults, "\n"),
		"{findParent}", findParent, "{matches}", matches, "{filled}", "array["+strings.Join(each(t.filled(), literal), ", ")+"]",
		"{columns}", listOf("", t.filled()), "{old}", listOf("_old", t.filled()), "{new}", listOf("_new", t.filled()),
		"{oldKey}", listOf("_old", t.primaryKey), "{newKey}", listOf("_new", t.primaryKey))
	return createFunction(t.links()+"()", "trigger", body) + fmt.Sprintf(
		"create or replace trigger _write instead of insert or update on %s for each row execute function %s();\n", inSchema(t.mapping, t.Table), t.links())
}

// assign returns the statements that give _new the values in which new differs from old. A NULL gets the column's default.
// Each value must come back from its column as it is; only blanks for char(n) and the spelling of a uuid may differ.
func (t *target) assign() string {
	var b strings.Builder
	for _, c := range t.Columns {
		there, name, path := t.columns[c.Name], identifier(c.Name), c.Name
		if c.Element != nil {
			path = pathOf(c.Element)
		}
		value, isNew := "new."+name, fmt.Sprintf("new.%s::text is distinct from old.%[1]s::text", name) // in an insert, old has only NULLs
		if there.Default != "" || there.NeedsValue {
			isNew += " or tg_op = 'INSERT'"
		}
		if there.Default != "" {
			value = fmt.Sprintf("case when %s is null then (%s)::text else %[1]s::text end", value, there.Default)
		}
		fmt.Fprintf(&b, "\n        if %s then _field := array[%s, %s, %s]; _new.%s := %s; ",
			isNew, literal(c.Name), literal(path), literal(fmt.Sprintf("%s.%s, which is %s", t.Into, c.Name, there.Type)), name, value)
		if there.NeedsValue {
			fmt.Fprintf(&b, "if new.%s is null then raise not_null_violation using message = 'it is NOT NULL, and the document has no value'; end if; ", name)
		}
		if there.Kind != "bpchar" && there.Kind != "uuid" && there.Type != string(c.Type) {
			fmt.Fprintf(&b, `if %s <> new.%s then raise data_exception using message = format('it would become "%%s"', _new.%[2]s); end if; `, t.stored("_new", c), name)
		}
		b.WriteString("end if;")
	}
	return "begin" + b.String() + `
    exception when data_exception or integrity_constraint_violation then
        raise sqlstate '` + doesNotFit + `' using message = format('it does not fit %s: %s', _field[3], sqlerrm),
            column = _field[2], detail = coalesce(to_jsonb(new) ->> _field[1], '');
    end;`
}

// createCheck makes a temporary table refuse the values that do not fit the target.
func (t *target) createCheck(table string) string {
	body := "declare _new " + targetName(t.Table) + "; _field text[]; begin " + t.assign() + " return new; end"
	return createFunction(table+"()", "trigger", body) + fmt.Sprintf("create trigger fit before insert on %s for each row execute function %[1]s();", table)
}

func createFunction(signature, result, body string) string {
	return fmt.Sprintf("create or replace function %s returns %s language plpgsql as %s;\n", signature, result, literal(body))
}
