package codec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// MessageFor returns a stored document's message and style. One that was written in SQL has no message, and gets a new one.
func (c *Coder) MessageFor(stored *record.Message, d *record.Document) (*record.Message, *Style, error) {
	if stored != nil {
		style, err := c.Style(stored.Style)
		return stored, style, err
	}
	style, envelope := newMessageStyle(d)
	return &record.Message{Name: fmt.Sprintf("%s-%d%s", d.Mapping.Name, d.ID, style.Form.Extension()), Envelope: envelope}, style, nil
}

// newMessageStyle returns the style and envelope of a new message around one document.
func newMessageStyle(d *record.Document) (*Style, []byte) {
	m := d.Mapping
	switch {
	case m.Records != nil:
		return &Style{Form: Text, Newline: "\n"}, nil
	case m.IDoc != "" && d.FromFormat1:
		return newXMLStyle(m, []string{idoc.XMLName(m.IDoc)})
	case m.IDoc != "":
		return newXMLStyle(m, []string{packetName(d, nil)})
	}
	path := strings.FieldsFunc(m.Document, func(r rune) bool { return r == '/' })
	return newXMLStyle(m, path[:len(path)-1])
}

func newXMLStyle(m *metadata.Mapping, wrappers []string) (*Style, []byte) {
	style := &Style{Form: XML}
	head := `<?xml version="1.0" encoding="UTF-8"?>`
	tail := "\n"
	indent := "\n"
	for _, name := range wrappers {
		if xmlscan.IsName(name) {
			head = head + indent + "<" + name + ">"
			tail = indent + "</" + name + ">" + tail
			indent += "  "
		}
	}
	style.Lead, style.Indents = indent, []string{indent, indent + "  "}
	style.prepare()
	var declared scope
	style.Prefix, declared = newScope(m)
	style.Declarations = style.declarations(declared)
	return style, envelopeAround(head, tail)
}

// newScope returns the prefix of a new document's element, and the namespaces that it declares.
func newScope(m *metadata.Mapping) (rootPrefix string, declared scope) {
	if m.Namespace != "" && !m.Unqualified {
		declared = scope{{"", m.Namespace}}
	}
	for _, prefix := range slices.Sorted(maps.Keys(m.Namespaces)) {
		if prefix != "xml" {
			declared = append(declared, binding{prefix, m.Namespaces[prefix]})
		}
	}
	if m.Namespace == "" {
		return "", declared
	}
	if i := slices.IndexFunc(declared, func(b binding) bool { return b.uri == m.Namespace }); i >= 0 {
		return declared[i].prefix, declared
	}
	rootPrefix = declared.unused("ns")
	return rootPrefix, append(declared, binding{rootPrefix, m.Namespace})
}
