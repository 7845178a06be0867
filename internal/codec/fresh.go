package codec

import (
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
)

// Fresh returns the style and envelope of a new message around one document,
// such as a document that was written in SQL.
func Fresh(m *metadata.Mapping) (*Style, []byte) {
	if m.Records != nil {
		return &Style{Form: Text, Newline: "\n"}, nil
	}
	l := layout{style: Style{Form: XML}}
	style := &l.style
	wrappers := []string{strings.ReplaceAll(m.IDoc, "/", "_-")}
	if m.IDoc == "" {
		wrappers = strings.FieldsFunc(m.Document, func(r rune) bool { return r == '/' })
		wrappers = wrappers[:len(wrappers)-1]
	}
	head, tail, indent := `<?xml version="1.0" encoding="UTF-8"?>`, "\n", "\n"
	for _, name := range wrappers {
		if xmlscan.IsName(name) {
			head, tail, indent = head+indent+"<"+name+">", indent+"</"+name+">"+tail, indent+"  "
		}
	}
	style.Lead, style.Indents = indent, []string{indent, indent + "  "}
	style.xmlStyle.prepare()
	if m.Namespace != "" {
		style.Declarations = append(style.Declarations, style.declaration("", m.Namespace))
	}
	for _, prefix := range slices.Sorted(maps.Keys(m.Namespaces)) {
		if prefix != "xml" {
			style.Declarations = append(style.Declarations, style.declaration(prefix, m.Namespaces[prefix]))
		}
	}
	l.outside(0, head)
	l.outside(1, tail)
	return style, l.envelope
}
