package workbench

import (
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

type typePage struct {
	*metadata.Mapping
	Evolutions []record.Evolution
}

func (r *request) typePage() (page typePage) {
	const listed = 100
	var err error
	if page.Mapping, err = r.readCatalog().Type(r.PathValue("name")); r.OK(err) {
		page.Evolutions, err = r.DB.Evolutions(r.Ctx, page.Name, listed)
		r.Check(err)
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
