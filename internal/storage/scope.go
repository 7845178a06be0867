package storage

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
)

// scope is a query with the tables that it has to read. Each table that is read takes locks, for which the server has little memory.
type scope struct {
	Query
	mappings []*metadata.Mapping
	// tables has the table document of each mapping, and the others that may have rows. A mapping made from a definition has mostly empty ones.
	tables []mappedTable
	// staysPacked leaves the rows to an Unpacker.
	staysPacked bool
}

// mappedTable is a table of a mapping.
type mappedTable struct {
	mapping *metadata.Mapping
	table   *metadata.Table
}

func (t mappedTable) name() string { return InSchema(t.mapping, t.table) }

func tablesOf(m *metadata.Mapping) []mappedTable {
	return each(m.Tables, func(t *metadata.Table) mappedTable { return mappedTable{m, t} })
}

// newScope keeps no lock. It refuses tables of which the role may see only some rows, since their documents would seem whole.
func newScope(ctx context.Context, conn *pgx.Conn, sel Query, mappings []*metadata.Mapping) (scope, error) {
	var candidates []mappedTable
	for _, m := range mappings {
		if tables := tablesOf(m); sel.WithoutRows {
			candidates = append(candidates, tables[0])
		} else {
			candidates = append(candidates, tables...)
		}
	}
	rows, _ := conn.Query(ctx, `
		select n - 1, coalesce(row_security_active(t::regclass), false),
			(select relkind = 'r' and not relhassubclass and pg_relation_size(oid) = 0 from pg_class where oid = t::regclass) is true
		from unnest($1::text[]) with ordinality tables (t, n) order by n`, each(candidates, mappedTable.name))
	s := scope{Query: sel, mappings: mappings}
	var i int
	var isFiltered, isEmpty bool
	_, err := pgx.ForEachRow(rows, []any{&i, &isFiltered, &isEmpty}, func() error {
		t := candidates[i]
		if isFiltered {
			return fmt.Errorf("row-level security may hide rows of %s.%s from this role; %s", t.mapping.Name, t.table.Name, bypassRowSecurity)
		}
		if !isEmpty || t.table.Parent == nil {
			s.tables = append(s.tables, t)
		}
		return nil
	})
	return s, err
}

const bypassRowSecurity = "use a role with BYPASSRLS, or the table's owner without FORCE ROW LEVEL SECURITY"

// narrowMappings returns the mappings whose documents may be chosen. For a list of ids, those are the mappings that have them.
func (sel Query) narrowMappings(ctx context.Context, conn *pgx.Conn, c *Catalog) ([]*metadata.Mapping, error) {
	mappings, err := sel.Mappings(c)
	if err != nil || sel.IDs == nil || len(mappings) < 2 {
		return mappings, err
	}
	var listed []string
	var others scope // a document that was inserted in SQL is not in the catalog
	err = conn.QueryRow(ctx, `
		select array(select distinct mapping from idocdb.documents where id = any($1)),
			array(select unnest($1::bigint[]) except select id from idocdb.documents where id = any($1))`, sel.IDs).Scan(&listed, &others.IDs)
	if err == nil && len(others.IDs) > 0 {
		var indexes []int
		others.mappings = mappings
		err = conn.QueryRow(ctx, "select array(select distinct mapping from ("+others.query()+") s)", pgx.QueryExecModeExec).Scan(&indexes)
		listed = append(listed, each(indexes, func(i int) string { return mappings[i].Name })...)
	}
	return slices.DeleteFunc(slices.Clone(mappings), func(m *metadata.Mapping) bool { return !slices.Contains(listed, m.Name) }), err
}
