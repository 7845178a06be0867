package metadata

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
)

// IDocTypes returns all the IDoc types that m matches.
func (m *Mapping) IDocTypes() []string { return listOf(m.IDoc, m.OtherIDocs) }

// DocumentNamespaces returns all the namespaces that the document element may have. None means any.
func (m *Mapping) DocumentNamespaces() []string { return listOf(m.Namespace, m.OtherNamespaces) }

// HasType reports whether m matches IDocs of a type.
func (m *Mapping) HasType(idocType string) bool {
	return idocType != "" && (idocType == m.IDoc || slices.Contains(m.OtherIDocs, idocType))
}

// HasNamespace reports whether m names this namespace for its document element.
func (m *Mapping) HasNamespace(namespace string) bool {
	return namespace != "" && (namespace == m.Namespace || slices.Contains(m.OtherNamespaces, namespace))
}

func listOf(first string, others []string) []string {
	if first == "" {
		return nil
	}
	return append([]string{first}, others...)
}

func (b *builder) addSelector(top entry) {
	selectors := slice.Filter(top.value.entries(), func(e entry) bool {
		return e.key.Value == "idoc" || e.key.Value == "document" || e.key.Value == "records"
	})
	switch {
	case len(selectors) == 0:
		b.fail(top.key, "say which documents the mapping is for, with idoc:, document: or records:")
		return
	case len(selectors) > 1:
		b.fail(selectors[1].key, "%s and %s both select documents; keep one", selectors[0].key.Value, selectors[1].key.Value)
	case b.spec.Namespace != "" && b.spec.Document == "":
		b.fail(top.field("namespace").key, "namespace goes with document:; remove it")
	case b.spec.Unqualified && b.spec.Namespace == "":
		b.fail(top.field("unqualified").key, "unqualified goes with namespace:; remove it")
	case b.spec.NamespaceAware && b.spec.Document == "":
		b.fail(top.field("namespace_aware").key, "namespace_aware goes with document:; remove it")
	case b.spec.Widths != "" && b.spec.IDoc == "":
		b.fail(top.field("widths").key, "widths is for flat IDocs, and goes with idoc:; remove it")
	case len(b.spec.When) > 0 && b.spec.IDoc == "":
		b.fail(top.field("when").key, "when reads the control record, and goes with idoc:; to give one sender other formats, use senders:")
	}
	value := selectors[0].value
	switch {
	case b.spec.Records != "":
		b.addRecords(top, value)
	case b.spec.Document != "" && !IsDocumentPath(b.spec.Document):
		b.fail(value, "document must be a path of names without prefixes, such as /Invoice, /Batch/Invoice or //Invoice")
	case slices.ContainsFunc(b.mapping.IDocTypes(), func(name string) bool { return !isWord(name) }):
		b.fail(value, "idoc must be an IDoc type without blanks, such as ORDERS05, or a list of them")
	}
	b.addConditions(top.field("when").value)
}

// IsDocumentPath reports whether a path may be the value of document.
func IsDocumentPath(path string) bool {
	names, rooted := strings.CutPrefix(path, "/")
	steps := strings.Split(strings.TrimPrefix(names, "/"), "/")
	return rooted && !slices.ContainsFunc(steps, func(name string) bool { return !xmlscan.IsLocalName(name) })
}

// A Condition holds if a field, without the blanks around it, has one of the values. An absent field is empty.
type Condition struct {
	Field  string // of the control record, such as SNDPRN; for a [Sender], a path
	Values []string
}

// Holds takes the text of the field.
func (c Condition) Holds(text string) bool { return slices.Contains(c.Values, strings.TrimSpace(text)) }

func (b *builder) addConditions(when node) {
	paths := slice.Map(idoc.ControlFields(), func(f idoc.Field) string { return idoc.ControlRecord + "/" + f.Name })
	for _, field := range when.entries() {
		switch path := field.key.Value; {
		case !slices.Contains(paths, path):
			guess := phrase.Nearest(idoc.ControlRecord+"/"+strings.ToUpper(path[strings.LastIndexByte(path, '/')+1:]), paths)
			b.fail(field.key, "%q is not a field of the control record; %s", path, didYouMean(guess, "name one such as EDI_DC40/SNDPRN or EDI_DC40/MESTYP"))
		case len(b.spec.When[path]) == 0:
			b.fail(field.value, "%s needs a value, or a list of them", path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(b.spec.When)) {
		b.mapping.When = append(b.mapping.When, Condition{strings.TrimPrefix(path, idoc.ControlRecord+"/"), b.spec.When[path]})
	}
}

// checkTypeField makes sure that each document of several types can say which it is, when it is converted or gets another envelope.
func (b *builder) checkTypeField(top entry) {
	const path = idoc.ControlRecord + "/" + idoc.TypeField
	if field := b.mapping.Find(path); len(b.spec.OtherIDocs) > 0 && (field == nil || field.Column == nil || field.Table.Index > 0) {
		b.fail(top.field("idoc").value, "a mapping of several types needs a column for %s in the table document; add %s: text", path, idoc.TypeField)
	}
}

func (b *builder) addRecords(top entry, pattern node) {
	for _, key := range []string{"elements", "key", "namespaces", "format", "column", "invalid"} {
		if top.value.has(key) {
			b.fail(top.field(key).key, "a records mapping has no %s; its text is the column record, which derive: can read", key)
		}
	}
	if !strings.HasPrefix(pattern.Value, "^") {
		b.fail(pattern, "records must begin with ^, because it is tried at the start of each line")
	}
	var err error
	if b.mapping.Records, err = regexp.Compile(pattern.Value); err != nil {
		b.fail(pattern, "%v; records takes Go's syntax", err)
	}
}

// CheckSet returns an [*Error] that names both files if two mappings have one
// name, or would match the same document. A mapping with a namespace or with conditions is tried
// before one without, so those two do not conflict.
func CheckSet(mappings []*Mapping) error {
	for i, m := range mappings {
		for _, earlier := range mappings[:i] {
			if message := conflict(m, earlier); message != "" {
				return &Error{File: m.File, Message: message}
			}
		}
	}
	return nil
}

// conflict says why m cannot be used beside other, or returns "".
func conflict(m, other *Mapping) string {
	where := cmp.Or(other.File, "mapping "+other.Name)
	shared := slices.IndexFunc(m.IDocTypes(), other.HasType)
	switch {
	case m.Name == other.Name:
		return fmt.Sprintf("the name %s is also used by %s; rename one of them", m.Name, where)
	case shared >= 0 && (len(m.When) == 0) == (len(other.When) == 0) && !exclude(m.When, other.When):
		return fmt.Sprintf("%s IDocs are also matched by %s; keep one mapping for them, or tell them apart by the values of a field under when:",
			m.IDocTypes()[shared], where)
	case m.Records != nil && other.Records != nil && m.Records.String() == other.Records.String():
		return fmt.Sprintf("the same records are matched by %s; keep one mapping for them", where)
	case m.Document != "" && other.Document != "" && documentsOverlap(m, other):
		return fmt.Sprintf("documents at %s are also matched by %s, as %s; tell them apart by path or with namespace:",
			m.Document, where, other.Document)
	}
	return ""
}

// exclude reports whether no document can meet both lists of conditions.
func exclude(these, those []Condition) bool {
	return slices.ContainsFunc(these, func(c Condition) bool { return slices.ContainsFunc(those, c.excludes) })
}

func (c Condition) excludes(other Condition) bool {
	return c.Field == other.Field && !slices.ContainsFunc(c.Values, func(value string) bool { return slices.Contains(other.Values, value) })
}

func documentsOverlap(a, b *Mapping) bool {
	inOneNamespace := a.Namespace == b.Namespace || slices.ContainsFunc(a.DocumentNamespaces(), b.HasNamespace)
	return inOneNamespace && (covers(a.Document, b.Document) || covers(b.Document, a.Document))
}

// covers reports whether the path wide matches every element that narrow matches.
func covers(wide, narrow string) bool {
	return wide == narrow || strings.HasPrefix(wide, "//") && strings.HasSuffix(narrow, wide[1:])
}
