package codec

import (
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
)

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
