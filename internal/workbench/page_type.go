package workbench

import (
	"fmt"
	"slices"

	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

type typePage struct {
	*metadata.Mapping
	Views      []*metadata.View // those by paths first, since they are made for a purpose
	Evolutions []record.Evolution
}

func (r *request) typePage() (page typePage) {
	const listed = 100
	var err error
	if page.Mapping, err = r.readCatalog().Type(r.PathValue("name")); r.OK(err) {
		page.Evolutions, err = r.DB.Evolutions(r.Ctx, page.Name, listed)
		r.Check(err)
		byPaths := slice.Filter(page.Mapping.Views, func(v *metadata.View) bool { return v.Qualifier == nil })
		page.Views = slices.Concat(byPaths, slice.Filter(page.Mapping.Views, func(v *metadata.View) bool { return v.Qualifier != nil }))
	}
	return page
}

// tablesBelow returns the tables whose rows are the children of an element's row.
func tablesBelow(e *metadata.Element) (tables []*metadata.Table) {
	for _, child := range e.Children {
		if child.Repeats {
			tables = append(tables, child.Table)
		} else {
			tables = append(tables, tablesBelow(child)...)
		}
	}
	return tables
}

// joinOf returns a query for the rows of a table, each with the rows above it.
func joinOf(m *metadata.Mapping, table *metadata.Table) (query string) {
	for _, t := range table.Lineage() {
		if name := sqlname.Quote(t.Name); t.Parent == nil {
			query = fmt.Sprintf("select * from %s.%s", sqlname.Quote(m.Name), name)
		} else {
			query += fmt.Sprintf("\n  join %s.%s on (%[2]s._doc, %[2]s._parent) = (%[3]s._doc, %[3]s._seq)", sqlname.Quote(m.Name), name, sqlname.Quote(t.Parent.Name))
		}
	}
	return query + ";"
}
