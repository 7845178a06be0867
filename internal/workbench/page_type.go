package workbench

import (
	"net/http"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
)

func (s *site) typePage(r *http.Request) (*metadata.Mapping, error) {
	catalog, err := pg.Of(s.store).Catalog(r.Context())
	if err != nil {
		return nil, err
	}
	return catalog.Type(r.PathValue("name"))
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
