package codec

import (
	"cmp"
	"strings"

	"example.com/idocdb/internal/xmlscan"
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
	s.escapes = defaultEscapes
	for i := range escapable {
		if escaped, ok := s.Escapes[escapable[i:i+1]]; ok {
			s.escapes[i] = escaped
		}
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
