package codec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
)

type xmlForm struct{}

// xmlStyle is the part of a Style that concerns XML.
type xmlStyle struct {
	// Lead is the white space before a document.
	Lead string `json:"lead,omitempty"`
	// Indents is the white space before a tag, by its depth below the document
	// element. Deeper levels grow as the last one did.
	Indents []string `json:"indents,omitempty"`
	// Empty ends an element without content: "/>" if unset, " />", or pairedTags.
	Empty string `json:"empty,omitempty"`
	// Apostrophes quote attribute values.
	Apostrophes bool `json:"apostrophes,omitempty"`
	// Escapes gives the text for those characters of escapable that differ from defaultEscapes.
	Escapes map[string]string `json:"escapes,omitempty"`
	// Controls says that the documents have control characters that not every receiver takes: references such as &#4;,
	// or the bytes 0x80 to 0x9F of ISO 8859. Only then are values written with them.
	Controls bool `json:"controls,omitempty"`

	// Scope is the envelope's namespace declarations around the documents.
	Scope []string `json:"scope,omitempty"`
	// Declarations are those with which a document element's attributes start.
	Declarations []string `json:"declarations,omitempty"`
	// Prefix is a document element's. If Qualified, it is also that of the
	// elements that have none in the mapping.
	Prefix    string `json:"prefix,omitempty"`
	Qualified bool   `json:"qualified,omitempty"`

	indents []string
	escapes [len(escapable)]string
	newline string
}

const (
	selfClosing = "/>"
	pairedTags  = "></>"
	escapable   = `&<>"'`
)

var defaultEscapes = [len(escapable)]string{"&amp;", "&lt;", "&gt;", `"`, "'"}

// prepare fills in what follows from the stored fields.
func (s *xmlStyle) prepare() {
	s.indents = append([]string(nil), s.Indents...)
	for len(s.indents) < len(s.Indents)+8 {
		s.indents = append(s.indents, nextIndent(s.indents))
	}
	for i, usual := range defaultEscapes {
		s.escapes[i] = cmp.Or(s.Escapes[escapable[i:i+1]], usual)
	}
	s.newline = "\n"
	if strings.Contains(s.indents[1], "\r\n") {
		s.newline = "\r\n"
	}
}

// nextIndent continues a series of indents by its last step.
func nextIndent(indents []string) string {
	n := len(indents)
	if n == 0 {
		return ""
	}
	if n > 1 {
		if step, ok := strings.CutPrefix(indents[n-1], indents[n-2]); ok && !strings.ContainsAny(step, "\r\n") {
			return indents[n-1] + step
		}
	}
	return indents[n-1]
}

func (s *xmlStyle) indent(depth int) string {
	last := len(s.indents) - 1
	if depth <= last {
		return s.indents[depth]
	}
	return s.indents[last] + strings.Repeat(s.indents[last][len(s.indents[last-1]):], depth-last)
}

// lead returns the white space before an element's start tag.
func (s *xmlStyle) lead(depth int) string {
	if depth == 0 {
		return s.Lead
	}
	return s.indent(depth)
}

func (s *xmlStyle) empty() string { return cmp.Or(s.Empty, selfClosing) }

func (s *xmlStyle) assign() string {
	if s.Apostrophes {
		return `='`
	}
	return `="`
}

// rawAttribute returns an attribute as it was written.
func rawAttribute(a *xmlscan.Attribute) string {
	return a.Lead + a.Name + a.Assign + a.Value + a.Assign[len(a.Assign)-1:]
}

func localName(name string) string {
	_, local := xmlscan.SplitName(name)
	return local
}

// scope is the namespace declarations in force, the innermost last.
type scope []binding

type binding struct{ prefix, uri string }

func isDeclaration(name string) bool {
	return strings.HasPrefix(name, "xmlns") && (len(name) == 5 || name[5] == ':')
}

// with appends declarations as they were written, such as ` xmlns:a="urn:a"`.
func (s scope) with(declarations ...string) scope {
	for _, raw := range declarations {
		name, quoted, _ := strings.Cut(raw, "=")
		_, prefix, _ := strings.Cut(strings.TrimSpace(name), ":")
		if quoted = strings.TrimSpace(quoted); len(quoted) >= 2 {
			s = append(s, binding{prefix, xmlscan.UnescapeAttribute(quoted[1 : len(quoted)-1])})
		}
	}
	return s
}

// declareAmong adds the declarations among an element's attributes.
func (s *scope) declareAmong(attributes []xmlscan.Attribute) {
	for i := range attributes {
		if a := &attributes[i]; isDeclaration(a.Name) {
			*s = append(*s, binding{strings.TrimPrefix(a.Name[5:], ":"), xmlscan.UnescapeAttribute(a.Value)})
		}
	}
}

func (s scope) declares(prefix string) bool {
	return slices.ContainsFunc(s, func(b binding) bool { return b.prefix == prefix })
}

// uri returns the namespace that a prefix stands for.
func (s scope) uri(prefix string) string {
	if prefix == "xml" {
		return xmlscan.XMLNamespace
	}
	for _, b := range slices.Backward(s) {
		if b.prefix == prefix {
			return b.uri
		}
	}
	return ""
}

// attributeName resolves the name of an attribute, to which the default namespace does not apply.
func (s scope) attributeName(written string) metadata.Name {
	name := metadata.Name{Attribute: true}
	if name.Prefix, name.Local = xmlscan.SplitName(written); name.Prefix != "" {
		name.Namespace = s.uri(name.Prefix)
	}
	return name
}

// prefixOf returns the prefix that the writer uses for n. It fails if n's namespace is not declared.
func (s scope) prefixOf(n *node, style *xmlStyle) (prefix string, ok bool) {
	switch {
	case n.depth == 0, n.Namespace == "" && style.Qualified && !n.Attribute:
		return style.Prefix, true
	case n.Namespace == "":
		return "", true
	case n.Namespace == xmlscan.XMLNamespace:
		return "xml", true
	}
	for _, b := range slices.Backward(s) {
		if b.uri == n.Namespace && (b.prefix != "" || !n.Attribute) && s.uri(b.prefix) == b.uri {
			return b.prefix, true
		}
	}
	return "", false
}

// unused returns a prefix like wanted that hides no declaration.
func (s scope) unused(wanted string) string {
	prefix := wanted
	for i := 2; s.uri(prefix) != ""; i++ {
		prefix = wanted + strconv.Itoa(i)
	}
	return prefix
}
