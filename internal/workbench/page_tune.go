package workbench

import "example.com/idocdb/metadata"

type tunePage struct {
	Types       []*metadata.Mapping
	Type, Field string // whose stored documents to start with, and the finding to choose
	Rejects     string // or which rejects, as the query of their group
	Limit       int64
	TooLarge    error
	Steps       []string
}

func (r *request) tunePage() tunePage {
	catalog := r.readCatalog()
	p := tunePage{
		Types: catalog.Mappings, Field: r.Text("field"), Rejects: r.Text("rejects"), Limit: r.sampleLimit(), TooLarge: r.tooManySamples(),
		Steps: r.config.Registry.Steps(),
	}
	if name := r.Text("type"); name != "" {
		if m, err := catalog.Type(name); r.OK(err) {
			p.Type = m.Name
		}
	}
	return p
}
