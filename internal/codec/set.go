package codec

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
)

// Set holds the mappings that documents are matched against. Goroutines may share it.
type Set struct {
	contentOnly bool
	mappings    []*metadata.Mapping
	idocs       map[string][]*metadata.Mapping // by type; those with conditions come first
	records     []recordsMapping
	widths      map[*metadata.Mapping]*rowWidths
}

// NewSet returns the set of mappings, which must have passed [metadata.CheckSet].
func NewSet(mappings []*metadata.Mapping) *Set {
	s := &Set{mappings: mappings, idocs: map[string][]*metadata.Mapping{}, widths: map[*metadata.Mapping]*rowWidths{}}
	for _, m := range mappings {
		s.widths[m] = newRowWidths(m)
		for _, idocType := range m.IDocTypes() {
			s.idocs[idocType] = append(s.idocs[idocType], m)
			slices.SortStableFunc(s.idocs[idocType], func(a, b *metadata.Mapping) int { return len(b.When) - len(a.When) })
		}
		if m.Records != nil {
			s.records = append(s.records, newRecordsMapping(m, m.Records.String()))
		}
	}
	return s
}

// NewContentSet returns a set whose Open skips the digest and most of the style. Its documents are good only for [Coder.Tree] and [Coder.KeyOfTree].
func NewContentSet(mappings ...*metadata.Mapping) *Set {
	s := NewSet(mappings)
	s.contentOnly = true
	return s
}

// Match returns the mapping for a document that was cut out of its message
// earlier: the one for its IDoc type and control record, or else the one with the given name.
func (s *Set) Match(doc RawDocument, name string) *metadata.Mapping {
	if doc.Type != "" {
		return s.matchIDoc(doc.Type, doc.Text)
	}
	return slice.Find(s.mappings, func(m *metadata.Mapping) bool { return m.Name == name })
}

// matchIDoc takes the start of an IDoc in either form, with its whole control record.
func (s *Set) matchIDoc(idocType, text string) *metadata.Mapping {
	var control map[string]string
	for _, m := range s.idocs[idocType] {
		if control == nil && len(m.When) > 0 {
			control = controlFields(text)
		}
		fails := func(c metadata.Condition) bool { return !c.Holds(control[c.Field]) }
		if !slices.ContainsFunc(m.When, fails) {
			return m
		}
	}
	return nil
}

func controlFields(text string) map[string]string {
	fields := map[string]string{}
	if isControl(text) {
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			text = text[:end]
		}
		for _, field := range idoc.ControlFields() {
			fields[field.Name], text = characters.cut(text, field.Width)
		}
		return fields
	}
	scanner := xmlscan.NewString(text)
	for range scanner.Children() {
		maps.Insert(fields, xmlControlFields(scanner))
		break
	}
	return fields
}

// xmlControlFields yields the names and the texts of the control record's fields. The IDoc's element must have just started.
func xmlControlFields(scanner *xmlscan.Scanner) iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		for segment := range scanner.Children() {
			if !idoc.IsControl(localName(segment.Name)) {
				continue
			}
			for field := range scanner.Children() {
				if name := localName(field.Name); !yield(name, xmlscan.Unescape(scanner.Content())) {
					break
				}
			}
			return
		}
	}
}

// matchElement returns the mapping for an element, given its whole path and its path without transport
// wrappers. One that names the whole path comes first, and then one that names the namespace.
func (s *Set) matchElement(path, bare []string, namespace func() string) *metadata.Mapping {
	var inAnyNamespace *metadata.Mapping
	for _, m := range s.mappings {
		switch {
		case m.Document == "" || !pathMatches(m.Document, path):
		case m.Namespace == "":
			inAnyNamespace = m
		case m.HasNamespace(namespace()):
			return m
		}
	}
	if inAnyNamespace == nil && len(bare) < len(path) {
		return s.matchElement(bare, bare, namespace)
	}
	return inAnyNamespace
}

// expectedIn returns a mapping whose documents are children of the element at a path, or nil.
func (s *Set) expectedIn(path []string) *metadata.Mapping {
	return slice.Find(s.mappings, func(m *metadata.Mapping) bool {
		parent := m.Document[:max(strings.LastIndexByte(m.Document, '/'), 0)]
		return len(parent) > 1 && pathMatches(parent, path)
	})
}

// pathMatches reports whether a pattern such as /a/b or //b selects the element at path.
func pathMatches(pattern string, path []string) bool {
	if pattern == "" || len(path) == 0 {
		return pattern == "" && len(path) == 0
	}
	slash := strings.LastIndexByte(pattern, '/')
	if pattern[slash+1:] != path[len(path)-1] {
		return false
	}
	above, anyDepth := strings.CutSuffix(pattern[:slash], "/")
	for n := range slices.Backward(path) {
		if matches := pathMatches(above, path[:n]); matches || !anyDepth {
			return matches
		}
	}
	return false
}
