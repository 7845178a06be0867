package pg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// The choices of documents and of rejects.
type (
	Selection    = record.Selection
	RejectFilter = record.RejectFilter
)

// Query is a selection, and how to read it.
type Query struct {
	Selection
	WithResidue bool // only the documents that have a residue in some row
	WithMissing bool // also the documents of the catalog whose row in the table document is gone
	WithoutRows bool // read only what the catalog knows of them
	ByArrival   bool // a document without a message follows the message that was loaded before it, and does not come last
	// Only, unless it is nil, has the documents that may be chosen, by mapping. They need not exist.
	Only map[string][]int64
}

// Mappings returns those whose documents may be chosen.
func (sel Query) Mappings(c *Catalog) ([]*metadata.Mapping, error) {
	if sel.Type != "" {
		m, err := c.Type(sel.Type)
		return []*metadata.Mapping{m}, err
	}
	if sel.Where != "" && len(c.Mappings) > 1 {
		return nil, errors.New("a condition can use the columns of only one type; add --type with one of: " + strings.Join(names(c.Mappings), ", "))
	}
	return c.Mappings, nil
}

// query returns a statement that gives the id, the mapping's index and whether
// it is missing, for each document of the selection.
func (s scope) query() string {
	parts := []string{"select 0::bigint as id, 0 as mapping, false as missing where false"}
	for i, m := range s.mappings {
		document := InSchema(m, m.Tables[0])
		from := document
		if s.Where != "" { // in a subquery, so that an unbalanced parenthesis or OR cannot widen the rest
			from = "(select _doc from " + document + " where\n" + s.Where + "\n) chosen"
		}
		part := fmt.Sprintf("select _doc, %d, false from %s where %s", i, from, amongIDs("_doc", s.IDs))
		if s.Only != nil {
			part += " and " + amongIDs("_doc", append([]int64{}, s.Only[m.Name]...))
		}
		if s.WithResidue {
			var withResidue []string
			for _, t := range s.tables {
				if t.mapping == m {
					withResidue = append(withResidue, "select _doc from "+t.name()+" where _residue is not null and "+amongIDs("_doc", s.IDs))
				}
			}
			part += " and _doc in (" + strings.Join(withResidue, " union all ") + ")"
		}
		parts = append(parts, part)
		if s.WithMissing && s.Where == "" {
			parts = append(parts, fmt.Sprintf(
				"select id, %d, true from idocdb.documents d where mapping = %s and %s and not exists (select from %s where _doc = d.id)",
				i, Literal(m.Name), amongIDs("id", s.IDs), document))
		}
	}
	return strings.Join(parts, "\nunion all ")
}

func amongIDs(column string, ids []int64) string {
	if ids == nil {
		return "true"
	}
	texts := each(ids, func(id int64) string { return strconv.FormatInt(id, 10) })
	return column + " = any('{" + strings.Join(texts, ",") + "}'::bigint[])"
}

// searchPath lets a condition name the type's other tables without their schema.
func searchPath(mappings []*metadata.Mapping) string {
	if len(mappings) != 1 {
		return "select"
	}
	return "select set_config('search_path', " + Literal(Identifier(mappings[0].Name)+", ") + " || current_setting('search_path'), true)"
}

// ListDocuments inserts the ids of the selected documents into a table, and returns their mappings, which cannot change
// for the rest of the transaction. It includes documents whose rows are gone, or whose mapping is retired.
func (db *DB) ListDocuments(ctx context.Context, conn *pgx.Conn, sel Query, table string) ([]*metadata.Mapping, error) {
	mappings, err := db.lockSelection(ctx, conn, sel)
	if err != nil {
		return nil, err
	}
	sel.WithMissing = true
	unchecked, _, err := wholeScope(ctx, conn, sel, mappings)
	if err != nil {
		return nil, err
	}
	chosen := "select id from (" + unchecked.query() + ") s"
	if sel.Type == "" && sel.Where == "" { // also those of retired mappings
		chosen += " union select id from idocdb.documents where " + amongIDs("id", sel.IDs)
		err = conn.QueryRow(ctx, `select array(select unnest($1::bigint[]) except select id from idocdb.documents where id = any($1))`,
			sel.IDs).Scan(&unchecked.IDs)
		if err != nil {
			return nil, err
		}
	}
	if err := unchecked.checkIDs(ctx, conn); err != nil {
		return nil, err
	}
	if _, err := conn.PgConn().ExecParams(ctx, "insert into "+table+" "+chosen, nil, nil, nil, nil).Close(); err != nil {
		return nil, fmt.Errorf("selecting documents: %w", err)
	}
	return mappings, nil
}

// lockSelection keeps the selection's mappings from changing for the rest of the transaction.
func (db *DB) lockSelection(ctx context.Context, conn *pgx.Conn, sel Query) ([]*metadata.Mapping, error) {
	for {
		catalog, err := db.readCatalog(ctx, conn)
		if err != nil {
			return nil, err
		}
		mappings, err := sel.narrowMappings(ctx, conn, catalog)
		if err != nil {
			return nil, err
		}
		var batch pgx.Batch
		queueSharedLocks(&batch, names(mappings)...)
		catalog.queueCheck(&batch)
		if err := conn.SendBatch(ctx, &batch).Close(); err == nil {
			_, err = conn.Exec(ctx, searchPath(mappings))
			return mappings, err
		} else if !errors.Is(err, ErrStale) {
			return nil, err
		}
	}
}

// DeleteRows deletes the rows of the documents whose ids pass a test, such as " = 1", and tells the change feed.
// Children go first, in case of a user's foreign keys.
func DeleteRows(ctx context.Context, conn *pgx.Conn, mappings []*metadata.Mapping, isListed string) error {
	s, err := newScope(ctx, conn, Query{}, mappings)
	if err != nil {
		return err
	}
	slices.Reverse(s.tables)
	var script []string
	for _, t := range s.tables {
		statement := "delete from " + t.name() + " where _doc" + isListed
		if t.table.Parent == nil {
			statement = "with deleted as (" + statement + " returning _doc, " + Literal(t.mapping.Name) + "::text) " + addToFeed("deleted", record.ChangeDeleted)
		}
		script = append(script, statement)
	}
	retired := "(select id, mapping from idocdb.documents where id" + isListed + " and mapping not in (select nspname from pg_namespace))"
	_, err = conn.Exec(ctx, strings.Join(append(script, addToFeed(retired, record.ChangeDeleted)), ";"))
	return err
}
