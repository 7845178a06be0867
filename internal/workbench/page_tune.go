package workbench

import (
	"net/http"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/metadata"
)

type tunePage struct {
	Types       []*metadata.Mapping
	Type, Field string // whose stored documents to start with, and the finding to choose
	Rejects     string // or which rejects, as the query of their group
	Limit       int64
	TooLarge    error
	Steps       []string
}

func (s *site) tunePage(r *http.Request) (tunePage, error) {
	catalog, err := pg.Of(s.store).Catalog(r.Context())
	if err != nil {
		return tunePage{}, err
	}
	p := tunePage{
		Types: catalog.Mappings, Field: r.FormValue("field"), Rejects: r.FormValue("rejects"), Limit: s.sampleLimit(), TooLarge: s.tooManySamples(),
		Steps: s.config.Registry.Steps(),
	}
	if name := r.FormValue("type"); name != "" {
		m, err := catalog.Type(name)
		if err != nil {
			return p, err
		}
		p.Type = m.Name
	}
	return p, nil
}
