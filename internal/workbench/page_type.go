package workbench

import (
	"net/http"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
)

type typePage struct {
	*metadata.Mapping
	Diagram *tableBox
}

// A tableBox is a table in the diagram, with those below it.
type tableBox struct {
	*metadata.Table
	Children []*tableBox
}

func (s *site) typePage(r *http.Request) (p typePage, _ error) {
	catalog, err := pg.Of(s.store).Catalog(r.Context())
	if err != nil {
		return p, err
	}
	if p.Mapping, err = catalog.Type(r.PathValue("name")); err != nil {
		return p, err
	}
	boxes := make([]*tableBox, len(p.Tables))
	for i, t := range p.Tables {
		boxes[i] = &tableBox{Table: t}
		if t.Parent != nil {
			parent := boxes[t.Parent.Index]
			parent.Children = append(parent.Children, boxes[i])
		}
	}
	p.Diagram = boxes[0]
	return p, nil
}
