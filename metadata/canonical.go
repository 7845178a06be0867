package metadata

import (
	"cmp"
)

// Canonical returns the mapping as YAML without comments, with every default and
// named formatter written out. It parses to an equal mapping, and two mappings
// that differ only in how they are written have the same canonical text.
// Another version of idocdb may write another text, so compare only those of one program.
func (m *Mapping) Canonical() string { return m.canonical() }

func (m *Mapping) writeCanonical() string {
	spec := m.Spec()
	spec.Unmapped = cmp.Or(spec.Unmapped, Keep)
	spec.Formatters = nil
	expand(&spec.Root, m.Root)
	return spec.YAML()
}

// expand writes the defaults and the expanded formats of e into spec.
func expand(spec *ElementSpec, e *Element) {
	if e.Column != nil {
		spec.Column = e.Column.Name
		spec.Format = e.Column.Format.String()
		spec.Invalid = cmp.Or(spec.Invalid, Reject)
	}
	for i, child := range spec.Children {
		expand(child, e.Children[i])
	}
	derived := e.Table.Columns[len(e.Table.Columns)-len(spec.Derive):]
	for i, column := range derived {
		for j, part := range column.Parts {
			spec.Derive[i].Parts[j] = relativePath(e, part.Source) + " | " + part.Format.String()
		}
	}
}
