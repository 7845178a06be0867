package pg

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Selection chooses documents.
type Selection = record.Selection

// RejectFilter chooses rejects.
type RejectFilter = record.RejectFilter

// Query is a selection, and how to read it.
type Query struct {
	Selection
	WithResidue bool // only the documents that have a residue in some row
	WithMissing bool // also the documents of the catalog whose row in the table document is gone
	WithoutRows bool // read only what the catalog knows of them
	Packed      bool // leave the rows to an [Unpacker]
	ByArrival   bool // a document without a message follows the message that was loaded before it, and does not come last
	// Only, unless it is nil, has the documents that may be chosen, by mapping. They need not exist.
	Only map[string][]int64
}

// selected returns the mappings whose documents may be chosen.
func (c *Catalog) selected(tx *transaction, sel Selection) []*metadata.Mapping {
	if sel.Type != "" {
		m, err := c.Type(sel.Type)
		if tx.fail(err); err != nil {
			return nil
		}
		return []*metadata.Mapping{m}
	}
	if sel.Where != "" && len(c.Mappings) > 1 {
		tx.fail(errors.New("a condition can use the columns of only one type; add --type with one of: " + strings.Join(names(c.Mappings), ", ")))
	}
	return c.Mappings
}

// query returns a statement that gives the id, the mapping's index and whether
// it is missing, for each document of the selection.
func (s scope) query() string {
	parts := []string{"select 0::bigint as id, 0 as mapping, false as missing where false"}
	for i, m := range s.mappings {
		document := inSchema(m, m.Tables[0])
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
				i, literal(m.Name), amongIDs("id", s.IDs), document))
		}
	}
	return strings.Join(parts, "\nunion all ")
}

func amongIDs(column string, ids []int64) string {
	if ids == nil {
		return "true"
	}
	return column + " = any(" + idArray(ids) + ")"
}

func idArray(ids []int64) string {
	return "'{" + strings.Join(each(ids, func(id int64) string { return strconv.FormatInt(id, 10) }), ",") + "}'::bigint[]"
}

// searchPath lets a condition name the type's other tables without their schema.
func searchPath(mappings []*metadata.Mapping) string {
	if len(mappings) != 1 {
		return "select"
	}
	return "select set_config('search_path', " + literal(identifier(mappings[0].Name)+", ") + " || current_setting('search_path'), true)"
}
