package pg

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/metadata"
)

// The SQLSTATEs of our functions.
const (
	ourRefusals = "ID"    // the class, which idocdb.refuse has too
	doesNotFit  = "ID001" // a column would change a value; the error has the field's path as its column, and the value as its detail
)

// writeRow is the trigger by which loads and conversions write a row of a view.
const writeRow = `
declare
    _old {target}; _new {target}; _link {links}; _field text[]; _spelled jsonb; _written text[] := '{}'; _lost text;
begin
    if current_setting('idocdb.loading', true) is distinct from 'on' then
        raise feature_not_supported using message = format('%I.%I only shows %s; write there, and call idocdb.adopt to make a document of a row',
            tg_table_schema, tg_table_name, {name});
    elsif tg_op = 'UPDATE' then
        select * into strict _link from {links} s where (s._doc, s._seq) = (old._doc, old._seq);
        select * into _new from {target} u where {isLinked} for update;
    end if;
    {assign}
    _spelled := nullif(jsonb_strip_nulls({spelled}), '{}');
    if tg_op = 'INSERT' then
        {findParent}
        if current_setting('idocdb.replacing', true) = 'on' then
            select * into _link from {links} s where s._doc = new._doc and s._seq < 0 and {matches};
        end if;
    end if;
    if _link._doc is null then
        insert into {target} as u ({columns}) values ({new}) returning u.* into _new;
    else
        select * into _old from {target} u where {isLinked} for update;
        _written := idocdb.written_since(_link._loaded, to_jsonb(_old), {oid});
        if tg_op = 'INSERT' and {isLine} then
            select string_agg(c, ', ') filter (where c = any({written}) and to_jsonb(_old) -> c <> to_jsonb(_new) -> c),
                array_agg(c) filter (where c <> all({written})) into _lost, _written from unnest(_written) c;
        end if;
        if _lost is not null then
            perform idocdb.refuse('the replace would overwrite %s in the row (%s) of %s, which the application has written; set that back, or delete the row',
                _lost, concat_ws(', ', {oldKey}), {name});
        elsif row({old})::text = row({new})::text then
            _new := _old;
        else
            update {target} u set ({columns}) = row({new}) where {isLinked} returning u.* into _new;
        end if;
    end if;
    if not found then
        perform idocdb.refuse('a trigger on %s has skipped a row, so the document would not be whole', {name});
    end if;
    insert into {links} values (new._doc, new._seq, new._parent, {newKey}, new._residue, new._no_data, _spelled, (
        select jsonb_object_agg(c.key, hashtext(c.value)) - coalesce(_written, '{}') from {target} u, jsonb_each_text(to_jsonb(u.*)) c
        where {isLine} and c.value is not null and ({key}) = ({newKey})))
    on conflict ({linkKey}) do update set (_seq, _parent, _residue, _no_data, _spelled, _loaded) =
        (excluded._seq, excluded._parent, excluded._residue, excluded._no_data, excluded._spelled, excluded._loaded);
    return new;
end`

func (t *target) createWriter() string {
	findParent, matches := "", fmt.Sprint(t.isMatched)
	if t.parent != nil {
		findParent = fmt.Sprintf("select %s into strict %s from %s u where (%s) = (select %s from %s s where (s._doc, s._seq) = (new._doc, new._parent));",
			listOf("u", t.referenced), listOf("_new", t.foreignKey), targetName(t.Parent), listOf("u", t.parent.primaryKey), listOf("s", t.parent.linkKey()), t.parent.links())
	}
	if t.matchedBy != nil {
		matches = fmt.Sprintf("(%s) = (select %s from %s u where %s)",
			listOf("s", t.linkKey()), listOf("u", t.primaryKey), targetName(t.Table), equal("u", t.matchedBy, "_new", t.matchedBy))
	}
	spelled := each(filter(t.Columns, t.respells), func(c *metadata.Column) string {
		return fmt.Sprintf(" || jsonb_build_object(%s, case when %s::text is distinct from new.%s::text then jsonb_build_array(%[2]s, new.%[3]s) end)",
			literal(c.Name), t.stored("_new", c), identifier(c.Name))
	})
	body := strings.NewReplacer(
		"{target}", targetName(t.Table), "{name}", literal(t.Into.String()), "{oid}", literal(targetName(t.Table)),
		"{links}", t.links(), "{isLine}", fmt.Sprint(t.Parent != nil),
		"{isLinked}", t.isLinked("u", "_link"), "{assign}", t.assign(), "{spelled}", "'{}'::jsonb"+strings.Join(spelled, ""),
		"{findParent}", findParent, "{matches}", matches, "{written}", "array["+strings.Join(each(t.written(), literal), ", ")+"]",
		"{columns}", listOf("", t.written()), "{old}", listOf("_old", t.written()), "{new}", listOf("_new", t.written()),
		"{key}", listOf("u", t.primaryKey), "{oldKey}", listOf("_old", t.primaryKey), "{newKey}", listOf("_new", t.primaryKey), "{linkKey}", listOf("", t.linkKey()),
	).Replace(writeRow)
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
		value := "new." + name
		if there.Default != "" {
			value = fmt.Sprintf("case when %s is null then (%s)::text else %[1]s::text end", value, there.Default)
		}
		fmt.Fprintf(&b, "\n        if tg_op = 'INSERT' or new.%s::text is distinct from old.%[1]s::text then _field := array[%s, %s, %s]; _new.%[1]s := %[5]s; ",
			name, literal(c.Name), literal(path), literal(fmt.Sprintf("%s.%s, which is %s", t.Into, c.Name, there.Type)), value)
		if there.NeedsValue {
			fmt.Fprintf(&b, "if new.%s is null then raise not_null_violation using message = 'it is NOT NULL, and the document has no value'; end if; ", name)
		}
		if there.Kind != "bpchar" && there.Kind != "uuid" {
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

// createRoutines returns the triggers of a mapping's views, and its three functions:
//
//   - _link gives each row of some documents a link, with the _seq that its view shows.
//   - _release marks those links with a negative _seq, for idocdb.remove_rows. A replace takes back the rows that it matches. The others go first.
//   - _adopt serves idocdb.adopt.
func (all targets) createRoutines(m *metadata.Mapping) string {
	if len(all) == 0 {
		return ""
	}
	var script, link, mark, remove string
	for _, table := range filter(m.Tables, hasTarget) {
		t := all[table]
		script += t.createWriter()
		link += t.addLinks()
		mark += "\n    update " + t.links() + " set _seq = -1 - _seq where _doc = any($1);"
		if !t.isMatched {
			remove = "\n    perform " + removeRows(m, table, "$1", "$2") + ";" + remove
		}
	}
	script += createFunction(identifier(m.Name, "_link")+"(bigint[])", "void", "begin"+link+"\nend")
	script += createFunction(identifier(m.Name, "_release")+"(bigint[], boolean)", "void", fmt.Sprintf(
		"begin\n    perform %s($1), set_config('idocdb.replacing', 'on', true);%s%s\nend", identifier(m.Name, "_link"), mark, remove))
	if root := all[m.Tables[0]]; root != nil {
		script += root.createAdopter()
	}
	return script
}

// addLinks also deletes the links of rows that have left their documents.
func (t *target) addLinks() string {
	if t.parent == nil {
		return ""
	}
	const own targetAliases = ""
	rows, document := own.from(t)
	key := listOf(own.row(t), t.primaryKey)
	return fmt.Sprintf(`
    with shown (_is_new, _doc, _seq, _parent, %s) as (select %s._seq is null, %s, %s, %s._seq, %s from %s where %[3]s = any($1)),
    gone as (delete from %[8]s s where _doc = any($1) and not exists (select from shown where %s))
    insert into %[8]s (_doc, _seq, _parent, %[1]s) select _doc, _seq, _parent, %[1]s from shown where _is_new
    on conflict (%[1]s) do update set (_doc, _seq, _parent, _loaded) = (excluded._doc, excluded._seq, excluded._parent, null);`,
		listOf("", t.linkKey()), own.link(t), document, t.afterLinks(document, "row_number() over (partition by "+document+" order by "+key+")"),
		own.link(t.parent), key, rows, t.links(), equal("shown", t.linkKey(), "s", t.linkKey()))
}

func (t *target) createAdopter() string {
	var assign string
	for i, name := range t.primaryKey {
		assign += fmt.Sprintf("_row.%s := $1[%d]; ", identifier(name), i+1)
	}
	return createFunction(identifier(t.mapping.Name, "_adopt")+"(text[])", "bigint", fmt.Sprintf(`
declare
    _row %s; _id bigint;
begin
    %s
    perform from %[1]s u where %[3]s and cardinality($1) = %d for no key update;
    if not found then
        raise no_data_found using message = format('%%s has no row with the primary key (%%s)', %s, array_to_string($1, ', '));
    end if;
    select s._doc into _id from %s s where %s;
    if not found then
        insert into idocdb.documents (mapping) values (%s) returning id into _id;
        insert into %[6]s values (_id, 0, 0, %[9]s);
        insert into idocdb.pending_changes values (array[_id], array[%[8]s], '{stored}');
    end if;
    perform %[10]s(array[_id]);
    return _id;
end`, targetName(t.Table), assign, equal("u", t.primaryKey, "_row", t.primaryKey), len(t.primaryKey), literal(t.Into.String()),
		t.links(), t.isLinked("_row", "s"), literal(t.mapping.Name), listOf("_row", t.primaryKey), identifier(t.mapping.Name, "_link")))
}

func removeRows(m *metadata.Mapping, t *metadata.Table, documents, isReplace string) string {
	return fmt.Sprintf("idocdb.remove_rows(%s, %s, %s)", literal(storage(m, t)), documents, isReplace)
}

// releaseRows returns the statements to run before and after a replace writes the new rows of some documents.
// With nothing in between, they delete the rows that those have in the mapping's targets.
func releaseRows(m *metadata.Mapping, documents string, isReplace bool) (release, remove string) {
	for _, t := range slices.Backward(filter(m.Tables, hasTarget)) {
		remove += "select " + removeRows(m, t, documents, fmt.Sprint(isReplace)) + ";"
	}
	return fmt.Sprintf("select %s(%s, %t)", identifier(m.Name, "_release"), documents, isReplace), remove
}
