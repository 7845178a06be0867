package metadata

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const indentStep = "  "

// YAML returns the mapping's text, with one line for each field.
func (s *Spec) YAML() string {
	top := settings{layout: inBlock}
	top.text("name", s.Name)
	top.oneOrMore("idoc", listOf(s.IDoc, s.OtherIDocs))
	top.text("document", s.Document)
	top.oneOrMore("namespace", listOf(s.Namespace, s.OtherNamespaces))
	top.flag("unqualified", s.Unqualified)
	top.flag("namespace_aware", s.NamespaceAware)
	top.text("records", s.Records)
	when := settings{layout: inFlow}
	for _, path := range slices.Sorted(maps.Keys(s.When)) {
		when.oneOrMore(yamlText(path, inFlow), s.When[path])
	}
	top.nested("when", when)
	top.list("key", s.Key)
	current := settings{layout: inFlow}
	current.list("order", s.Current.Order)
	current.text("function", s.Current.Function)
	top.nested("current", current)
	top.text("unmapped", s.Unmapped)
	top.text("widths", s.Widths)

	var w writer
	w.lines("", top.pairs)
	w.lines("", s.Root.settings(inBlock))
	w.textMap("formatters", s.Formatters)
	w.textMap("namespaces", s.Namespaces)
	w.content("", &s.Root)
	return w.String()
}

// blockEntry writes an element and its descendants. Each line ends with a newline.
func blockEntry(e *ElementSpec) string {
	var w writer
	w.element("", e)
	return w.String()
}

// settings returns, as "key: value", all but the element's children and derived columns.
func (e *ElementSpec) settings(where layout) []string {
	s := settings{layout: where}
	s.text("table", e.Table)
	if e.Identity != nil {
		s.add("identity", yamlList(e.Identity))
	}
	s.text("column", e.Column)
	s.text("format", e.Format)
	if e.Fixed.Valid {
		s.add("fixed", yamlText(e.Fixed.Text, where))
	}
	s.text("invalid", e.Invalid)
	s.flag("extensible", e.Extensible)
	s.flag("irregular", e.Irregular)
	s.flag("required", e.Required)
	s.flag("volatile", e.Volatile)
	s.flag("search", e.Search)
	if e.Width == NotFlat {
		s.add("width", "none")
	} else if e.Width != 0 {
		s.add("width", strconv.Itoa(e.Width))
	}
	s.oneOrMore("definition", e.Definitions)
	s.text("qualifier", e.Qualifier)
	s.list("values", e.Values)
	s.text("description", e.Description)
	if e.Name != "" && len(e.Children) == 0 && !e.hasColumn() && !e.Fixed.Valid {
		s.add("elements", "{}") // or it would be read as a text field
	}
	return s.pairs
}

// settings collects the keys whose values fit on a line, leaving out empty ones.
type settings struct {
	layout layout
	pairs  []string
}

func (s *settings) add(key, yaml string) { s.pairs = append(s.pairs, key+": "+yaml) }

func (s *settings) text(key, value string) {
	if value != "" {
		s.add(key, yamlText(value, s.layout))
	}
}

func (s *settings) flag(key string, isSet bool) {
	if isSet {
		s.add(key, "true")
	}
}

func (s *settings) list(key string, values []string) {
	if len(values) > 0 {
		s.add(key, yamlList(values))
	}
}

func (s *settings) nested(key string, inner settings) {
	if len(inner.pairs) > 0 {
		s.add(key, braced(inner.pairs))
	}
}

func (s *settings) oneOrMore(key string, values []string) {
	if len(values) == 1 {
		s.add(key, yamlText(values[0], s.layout))
	} else {
		s.list(key, values)
	}
}

type writer struct{ strings.Builder }

func (w *writer) line(indent, text string) { w.WriteString(indent + text + "\n") }

func (w *writer) lines(indent string, texts []string) {
	for _, text := range texts {
		w.line(indent, text)
	}
}

func (w *writer) pair(indent, key, value string) {
	w.line(indent, yamlText(key, inBlock)+": "+yamlText(value, inBlock))
}

func (w *writer) textMap(key string, values map[string]string) {
	if len(values) > 0 {
		w.line("", key+":")
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		w.pair(indentStep, name, values[name])
	}
}

func (w *writer) element(indent string, e *ElementSpec) {
	key := yamlText(e.Name, inBlock) + ":"
	if len(e.Children) == 0 && len(e.Derive) == 0 {
		w.line(indent, key+" "+e.Value())
		return
	}
	w.line(indent, key)
	w.lines(indent+indentStep, e.settings(inBlock))
	w.content(indent+indentStep, e)
}

// content writes an element's children and derived columns.
func (w *writer) content(indent string, e *ElementSpec) {
	inner := indent + indentStep
	if len(e.Children) > 0 {
		w.line(indent, "elements:")
	}
	for _, child := range e.Children {
		w.element(inner, child)
	}
	if len(e.Derive) > 0 {
		w.line(indent, "derive:")
	}
	for _, derived := range e.Derive {
		if len(derived.Parts) == 1 {
			w.pair(inner, derived.Name, derived.Parts[0])
			continue
		}
		w.line(inner, yamlText(derived.Name, inBlock)+":")
		for _, part := range derived.Parts {
			w.line(inner+indentStep, "- "+yamlText(part, inBlock))
		}
	}
}

// Entry returns the element's key and its [ElementSpec.Value]. The document element has no key.
func (e *ElementSpec) Entry() string {
	if e.Name == "" {
		return e.Value()
	}
	return yamlText(e.Name, inBlock) + ": " + e.Value()
}

// Value returns what follows the element's key, on one line, with "…" for its children.
func (e *ElementSpec) Value() string {
	if e.isShort() {
		return yamlText(e.Format, inBlock)
	}
	pairs := e.settings(inFlow)
	if len(e.Children) > 0 {
		pairs = append(pairs, "elements: …")
	}
	return braced(pairs)
}

// isShort reports whether the element's format is all there is to say about it.
func (e *ElementSpec) isShort() bool {
	return e.Name != "" && e.Format != "" && len(e.settings(inFlow)) == 1 && len(e.Children) == 0 && len(e.Derive) == 0
}

// flowEntry writes an element and its descendants on one line.
func flowEntry(e *ElementSpec) string {
	key := yamlText(e.Name, inFlow) + ": "
	if e.isShort() {
		return key + yamlText(e.Format, inFlow)
	}
	pairs := e.settings(inFlow)
	if len(e.Children) > 0 {
		pairs = append(pairs, flowChildren(e))
	}
	return key + braced(pairs)
}

func flowChildren(e *ElementSpec) string {
	entries := make([]string, len(e.Children))
	for i, child := range e.Children {
		entries[i] = flowEntry(child)
	}
	return elementsKey + ": " + braced(entries)
}

func braced(pairs []string) string { return "{" + strings.Join(pairs, ", ") + "}" }
