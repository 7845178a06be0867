package workbench

import (
	"net/http"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

type typePage struct {
	*metadata.Mapping
	Evolutions []record.Evolution
}

func (s *site) typePage(r *http.Request) (page typePage, _ error) {
	const listed = 100
	catalog, err := pg.Of(s.store).Catalog(r.Context())
	if err == nil {
		page.Mapping, err = catalog.Type(r.PathValue("name"))
	}
	if err == nil {
		page.Evolutions, err = pg.Of(s.store).Evolutions(r.Context(), page.Name, listed)
	}
	return page, err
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
