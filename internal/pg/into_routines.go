package pg

import (
	"fmt"
	"strings"

	"example.com/idocdb/metadata"
)

// A mapping with targets has these functions. Each takes the ids of documents, and the work on their rows lies between two of them.
const (
	// linkRows gives each row a link, with the _seq that its view shows. It locks the lines, and notes in _written what the application has changed.
	linkRows = "_link"
	// releaseRows links them too, and marks the links with a negative _seq. A replace takes back the rows that it matches, and the others go at once.
	releaseRows = "_release"
	// discardRows marks them for a deletion, for which it does not matter what the application has written.
	discardRows = "_discard"
	// settleRows removes the rows that are still marked, and notes in _loaded how we leave the lines, with all that their triggers have done.
	settleRows = "_settle"
)

// theirTimeZone gives the defaults and triggers of an application the time zone that they have in its own sessions.
const theirTimeZone = "set local timezone to default"

func callOn(m *metadata.Mapping, function, documents string) string {
	return "select " + identifier(m.Name, function) + "(" + documents + ")"
}

// createRoutines returns those functions, the triggers of a mapping's views, and the function behind idocdb.adopt.
func (all targets) createRoutines(m *metadata.Mapping) string {
	if len(all) == 0 {
		return ""
	}
	var script, link, release, discard, removeUnmatched, remove, hash string
	for _, table := range filter(m.Tables, hasTarget) {
		t := all[table]
		script += t.createWriter()
		link += t.addLinks()
		release += t.fill("update {links} set _seq = -1 - _seq where _doc = any($1);\n")
		discard += t.fill("update {links} set _seq = -1 - _seq, _written = null where _doc = any($1);\n")
		removal := "perform idocdb.remove_rows(" + literal(t.links()) + ", $1);\n"
		if remove = removal + remove; !t.isMatched {
			removeUnmatched = removal + removeUnmatched
		}
		if t.Parent == nil {
			script += t.createAdopter()
			continue
		}
		withHashes := "perform idocdb.update_links(" + literal(t.links()) + ", $1, "
		link += t.fill("perform from {links} s join {target} u on {linked} where s._doc = any($1) for no key update of u;\n")
		link += withHashes + "'_written', 'idocdb.written_since(s._loaded, %s, u.*)');\n"
		hash += withHashes + "'_loaded', '%s - coalesce(s._written, array[]::text[])');\n"
	}
	define := func(name, body string) string {
		return createFunction(identifier(m.Name, name)+"(bigint[])", "void", "begin\n"+body+"end")
	}
	first := "perform " + identifier(m.Name, linkRows) + "($1), set_config('idocdb.replacing', 'on', true);\n"
	remove = "if current_setting('idocdb.replacing', true) = 'on' then\n" + remove + "end if;\n"
	return script + define(linkRows, link) + define(releaseRows, first+release+removeUnmatched) + define(discardRows, first+discard) + define(settleRows, remove+hash)
}

// addLinks links the rows that have no link. A row that has moved counts as deleted under its old parent, and added under its new one.
func (t *target) addLinks() string {
	if t.parent == nil {
		return ""
	}
	const own targetAliases = ""
	rows, document := own.from(t)
	key := listOf(own.row(t), t.primaryKey)
	return t.fill(`
		with shown (_is_new, _doc, _seq, _parent, {linkKey}) as (
			select {link}._seq is null, {document}, {seq}, {parent}._seq, {key} from {rows} where {document} = any($1)),
		gone as (
			delete from {links} where ({linkKey}) in (
				select {linkKey} from {links} where _doc = any($1) union select {linkKey} from shown except select {linkKey} from shown where not _is_new)
			returning 1)
		insert into {links} (_doc, _seq, _parent, {linkKey})
		select _doc, _seq, _parent, {linkKey} from shown, (select count(*) from gone) deleted_first where _is_new;
		`, "{rows}", rows, "{document}", document, "{key}", key, "{link}", own.link(t), "{parent}", own.link(t.parent),
		"{seq}", t.afterLinks(document, "row_number() over (partition by "+document+" order by "+key+")"))
}

func (t *target) createAdopter() string {
	var assign []string
	for i, name := range t.primaryKey {
		assign = append(assign, fmt.Sprintf("_row.%s := $1[%d];", identifier(name), i+1))
	}
	return createFunction(identifier(t.mapping.Name, "_adopt")+"(text[])", "bigint", t.fill(`
declare
    _row {target}; _id bigint;
begin
    {assign}
    perform from {target} u where {hasKey} and cardinality($1) = {length} for no key update;
    if not found then
        raise no_data_found using message = format('%s has no row with the primary key (%s)', {name}, array_to_string($1, ', '));
    end if;
    select s._doc into _id from {links} s join {target} u on {linked} where {hasKey};
    if not found then
        insert into idocdb.documents (mapping) values ({mapping}) returning id into _id;
        insert into {links} values (_id, 0, 0, {key});
        insert into idocdb.pending_changes values (array[_id], array[{mapping}], '{stored}');
    end if;
    perform {linkRows}(array[_id]);
    return _id;
end`, "{assign}", strings.Join(assign, " "), "{hasKey}", equal("u", t.primaryKey, "_row", t.primaryKey), "{length}", fmt.Sprint(len(t.primaryKey)),
		"{key}", listOf("_row", t.primaryKey), "{mapping}", literal(t.mapping.Name), "{linkRows}", identifier(t.mapping.Name, linkRows)))
}
