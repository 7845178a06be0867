package metadata

import (
	"cmp"
	"fmt"

	"example.com/idocdb/formatter"
)

// Canonical returns the mapping as YAML without comments, with every default and
// named formatter written out. It parses to an equal mapping, and two mappings
// that differ only in how they are written have the same canonical text.
// Another version of idocdb may write another text, so compare only those of one program.
func (m *Mapping) Canonical() string { return m.canonical() }

func (m *Mapping) writeCanonical() string {
	x := expander{m, m.Spec(), map[string]string{}}
	x.spec.Unmapped = cmp.Or(x.spec.Unmapped, Keep)
	x.spec.Evolve = m.Evolve
	x.spec.Formatters = map[string]string{}
	for name, s := range x.spec.Senders {
		x.spec.Senders[name] = SenderSpec{s.When, map[string]string{}}
	}
	for i, part := range m.KeyParts {
		x.spec.Key[i] = part.String()
	}
	x.expand(&x.spec.Root, m.Root)
	return x.spec.YAML()
}

// An expander writes out the defaults and the formats of a mapping.
type expander struct {
	mapping *Mapping
	spec    *Spec
	names   map[string]string // of the formats that depend on the sender, by their meanings
}

func (x expander) expand(spec *ElementSpec, e *Element) {
	if e.Column != nil {
		spec.Column = e.Column.Name
		spec.Format = x.format(e.Column.Format)
		spec.Invalid = cmp.Or(spec.Invalid, Reject)
	}
	for i, child := range spec.Children {
		x.expand(child, e.Children[i])
	}
	derived := e.Table.Columns[len(e.Table.Columns)-len(spec.Derive):]
	for i, column := range derived {
		for j, part := range column.Parts {
			spec.Derive[i].Parts[j] = relativePath(e, part.Source) + " | " + x.format(part.Format)
		}
	}
}

// format returns a format in full. One that depends on the sender gets a numbered name instead.
func (x expander) format(format *formatter.Chain) string {
	if !x.mapping.Varies(format) {
		return format.String()
	}
	meanings := x.mapping.meanings(format)
	name := cmp.Or(x.names[meanings], fmt.Sprint("F", len(x.names)+1))
	x.names[meanings], x.spec.Formatters[name] = name, format.String()
	for _, s := range x.mapping.Senders {
		if own := s.formats[format]; own != nil {
			x.spec.Senders[s.Name].Formatters[name] = own.String()
		}
	}
	return name
}
