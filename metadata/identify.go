package metadata

import (
	"cmp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
)

// A KeyPart is an entry of `key`: the inbound text of the first of its fields that is filled.
type KeyPart struct {
	Fields []*Element
	Format *formatter.Chain // reads that text, or "" if there is none, in the same way for every sender; it may be nil
}

// Paths returns the part's fields as the mapping writes them.
func (p KeyPart) Paths() string {
	return strings.Join(slice.Map(p.Fields, func(e *Element) string { return cmp.Or(e.Path, ownText) }), alternative)
}

// String returns the part with its format in full.
func (p KeyPart) String() string {
	if p.Format == nil {
		return p.Paths()
	}
	return p.Paths() + " | " + p.Format.String()
}

// NumberFields returns the fields of the key's last part, if the document's own number is their text as it stands.
func (m *Mapping) NumberFields() []*Element {
	if n := len(m.KeyParts); n > 0 && m.KeyParts[n-1].Format == nil {
		return m.KeyParts[n-1].Fields
	}
	return nil
}

// addKey reads each part as "PATH", or several joined by "or", and then an optional "| format".
func (b *builder) addKey(top entry) {
	m := b.mapping
	for i := range b.spec.Key {
		at := top.field("key").value.list()[i]
		paths, format := b.cutFormat(at)
		part := KeyPart{Format: format}
		for path := range strings.SplitSeq(paths, alternative) {
			field := b.findSource(m.Root, path, at, b.findField)
			if field.Volatile {
				b.fail(at, "%s is volatile, so it cannot identify a document; remove one of the two", field.Path)
			} else if slices.Contains(m.Key, field) {
				b.fail(at, "%s is already in the key; remove one of them", field.Path)
			}
			m.Key, part.Fields = append(m.Key, field), append(part.Fields, field)
		}
		m.KeyParts = append(m.KeyParts, part)
	}
}

// IsSearchable reports whether a column of this type may have `search`. The text of the other types depends on a session's settings.
func IsSearchable(t formatter.Type) bool { return t == formatter.Text || t.IsNumber() }

// addSearch lists the fields that ask for it, and those that have the document's own number.
func (b *builder) addSearch(entry) {
	m := b.mapping
	for _, e := range m.Elements {
		canSearch, isUnknown := false, false // the type is unknown if this program lacks the step
		if e.Column != nil {
			canSearch = IsSearchable(e.Column.Type)
			_, isUnknown = e.Column.Format.MissingStep()
		}
		if canSearch && (e.spec.Search || slices.Contains(m.NumberFields(), e)) {
			m.Searched = append(m.Searched, e)
		} else if e.spec.Search && !isUnknown {
			b.fail(b.origins[e.spec].field("search").key, "search applies to a field with a column of text or numbers; remove it")
		}
	}
}

// IsSearched reports whether a field is among [Mapping.Searched].
func (m *Mapping) IsSearched(e *Element) bool { return slices.Contains(m.Searched, e) }
