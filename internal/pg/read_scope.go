package pg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
)

// scope is a query with the tables that it has to read. Each table that is read takes locks, for which the server has little memory.
type scope struct {
	Query
	mappings []*metadata.Mapping
	// tables has the table document of each mapping, and the others that may have rows. A mapping made from a definition has mostly empty ones.
	tables []mappedTable
}

// mappedTable is a table of a mapping.
type mappedTable struct {
	mapping *metadata.Mapping
	table   *metadata.Table
}

func (t mappedTable) name() string { return inSchema(t.mapping, t.table) }

func (t mappedTable) storage() string { return storage(t.mapping, t.table) }

// source is the table that has the values.
func (t mappedTable) source() string {
	if hasTarget(t.table) {
		return targetName(t.table)
	}
	return t.name()
}

func tablesOf(m *metadata.Mapping) []mappedTable {
	return each(m.Tables, func(t *metadata.Table) mappedTable { return mappedTable{m, t} })
}

// newScope leaves out the tables that are empty. It needs a transaction, and keeps no lock.
func newScope(tx *transaction, sel Query, mappings ...*metadata.Mapping) scope {
	s, seemEmpty := wholeScope(tx, sel, mappings)
	s.tables = without(s.tables, without(seemEmpty, tablesWithRows(tx, seemEmpty)))
	return s
}

// wholeScope leaves out no table, and keeps no lock. It refuses tables of which the role may see only some rows, since their
// documents would seem whole.
//
// A table seems empty if its file is empty, and is the one that the snapshot knows. That is only a guess, which [tablesWithRows]
// must confirm: an extension such as Citus keeps the rows elsewhere.
func wholeScope(tx *transaction, sel Query, mappings []*metadata.Mapping) (s scope, seemEmpty []mappedTable) {
	s = scope{Query: sel, mappings: mappings}
	for _, m := range mappings {
		if tables := tablesOf(m); sel.WithoutRows {
			s.tables = append(s.tables, tables[0])
		} else {
			s.tables = append(s.tables, tables...)
		}
	}
	var i int
	var isFiltered, seemsEmpty bool
	tx.query(`
		select n - 1, coalesce(row_security_active(to_regclass(t)), false),
			(select relkind = 'r' and not relhassubclass and pg_relation_size(oid) = 0 and relfilenode = pg_relation_filenode(oid)
				from pg_class where oid = to_regclass(t)) is true
		from unnest($1::text[]) with ordinality tables (t, n) order by n`, each(s.tables, mappedTable.source),
	).each([]any{&i, &isFiltered, &seemsEmpty}, func() {
		if t := s.tables[i]; isFiltered {
			tx.fail(fmt.Errorf("row-level security may hide rows of %s.%s from this role; %s", t.mapping.Name, t.table.Name, bypassRowSecurity))
		} else if seemsEmpty && t.table.Parent != nil {
			seemEmpty = append(seemEmpty, t)
		}
	})
	return s, seemEmpty
}

// tablesWithRows asks each table for a row, in one round trip. It needs a transaction, and keeps no lock.
func tablesWithRows(tx *transaction, tables []mappedTable) (filled []mappedTable) {
	if len(tables) == 0 {
		return nil
	}
	const lockedAtOnce = 16 // with their indexes, that is within the default max_locks_per_transaction
	script := []string{"savepoint probe"}
	for some := range slices.Chunk(tables, lockedAtOnce) {
		tests := each(some, func(t mappedTable) string { return "exists (select from " + t.name() + ")" })
		script = append(script, "select "+strings.Join(tests, ", "), "rollback to probe")
	}
	for i, hasRows := range tx.ask(append(script, "release probe")...) {
		if hasRows {
			filled = append(filled, tables[i])
		}
	}
	return filled
}

func without(tables, others []mappedTable) []mappedTable {
	isOther := make(map[mappedTable]bool, len(others))
	for _, t := range others {
		isOther[t] = true
	}
	return slices.DeleteFunc(slices.Clone(tables), func(t mappedTable) bool { return isOther[t] })
}

const bypassRowSecurity = "use a role with BYPASSRLS, or the table's owner without FORCE ROW LEVEL SECURITY"

// narrowMappings reads the catalog, and the mappings whose documents may be chosen. For a list of ids, those are the mappings that have them.
func (db *DB) narrowMappings(tx *transaction, sel Query) (c *Catalog, mappings []*metadata.Mapping) {
	c = db.readCatalog(tx)
	mappings = c.selected(tx, sel.Selection)
	if sel.IDs == nil || len(mappings) < 2 {
		return c, mappings
	}
	var listed []string
	others := scope{mappings: mappings} // a document that was inserted in SQL is not in the catalog
	tx.query(`
		select array(select distinct mapping from idocdb.documents where id = any($1)),
			array(select unnest($1::bigint[]) except select id from idocdb.documents where id = any($1))`, sel.IDs).into(&listed, &others.IDs)
	if len(others.IDs) > 0 {
		var i int
		tx.query("select distinct mapping from ("+others.query()+") s", pgx.QueryExecModeExec).
			each([]any{&i}, func() { listed = append(listed, mappings[i].Name) })
	}
	return c, filter(mappings, func(m *metadata.Mapping) bool { return slices.Contains(listed, m.Name) })
}
