package codec

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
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

// Translate prepares a stored document for being written in another form, and returns the message and style to write it
// in. It leaves in the residues what both forms can represent, and fails for content that only the old one can hold.
func (c *Coder) Translate(message *record.Message, style *Style, d *record.Document, to Form) (*record.Message, *Style, error) {
	switch {
	case style.Form == Flat && to == Flat && style.Newline == "":
		lines := *style
		lines.Newline = "\n"
		return message, &lines, nil
	case style.Form == to:
		return message, style, nil
	case d.Mapping.IDoc == "":
		return nil, nil, fmt.Errorf("only IDocs can be converted, and %s has none", d.Mapping.Name)
	}
	p := c.planFor(d)
	target := &record.Message{ID: message.ID, Name: strings.TrimSuffix(message.Name, path.Ext(message.Name)) + to.Extension()}
	style = &Style{Form: Flat, Newline: "\n", flatStyle: flatStyle{ControlLength: controlLength, Padding: paddedToFields}}
	if to == XML {
		style, target.Envelope = newXMLStyle(d.Mapping, []string{packetName(d, nil)})
	} else if len(d.Mapping.OtherIDocs) > 0 && !d.Field(typePath).Valid { // a flat file has no root to name the type
		own := slices.IndexFunc(d.Rows, func(row record.Row) bool { return row.Table == 0 })
		d.Rows[own].Values[d.Mapping.Find(typePath).Column.Index] = formatter.Of(typeOf(d, message.Envelope))
	}
	for i := range d.Rows {
		if row := &d.Rows[i]; row.Residue != nil {
			if err := translateResidue(p, row, style); err != nil && !isOrphan(d, row) {
				return nil, nil, err
			}
		}
	}
	return target, style, nil
}

// isOrphan reports whether a row is never written, because one above it is gone.
func isOrphan(d *record.Document, row *record.Row) bool {
	above := d.Mapping.Tables[row.Table].Parent
	if above == nil {
		return false
	}
	parent := slices.IndexFunc(d.Rows, func(r record.Row) bool { return r.Table == above.Index && r.Seq == row.Parent })
	return parent < 0 || isOrphan(d, &d.Rows[parent])
}

// packetName returns the name of the root element around an IDoc: its extension if it has one, or else its type.
func packetName(d *record.Document, envelope []byte) string {
	extension := d.Field(extensionPath)
	if field := d.Mapping.Find(extensionPath); field != nil && field.Fixed.Valid && !d.FromFormat1 {
		extension = field.Fixed
	}
	if name := idoc.XMLName(extension.Text); xmlscan.IsName(name) {
		return name
	}
	return idoc.XMLName(typeOf(d, envelope))
}

const (
	typePath      = controlName + "/" + idoc.TypeField
	extensionPath = controlName + "/" + idoc.ExtensionField
)

// typeOf returns which of its mapping's types an IDoc has. Without an IDOCTYP, its envelope may name it.
func typeOf(d *record.Document, envelope []byte) string {
	if own := strings.TrimSpace(d.Field(typePath).Text); d.Mapping.HasType(own) {
		return own
	}
	for _, name := range d.Mapping.OtherIDocs {
		if end := idoc.XMLName(name) + ">"; bytes.Contains(envelope, []byte("</"+end)) || bytes.Contains(envelope, []byte(":"+end)) {
			return name
		}
	}
	return d.Mapping.IDoc
}

func translateResidue(p *plan, row *record.Row, to *Style) error {
	overridden, err := readResidue(nil, &p.tables[row.Table], row.Residue)
	defer clearOverrides(overridden)
	if err != nil {
		return err
	}
	var w residueWriter
	for _, n := range overridden {
		o := &n.overrides
		for _, note := range n.notes(nil, row) {
			if note.Kind == record.MixedText || note.Kind == record.NoColumn && (note.Path != n.Path || !o.is(slotInvalid)) {
				return fmt.Errorf("%s has content without a column, which cannot be converted; map it, and run `idocdb apply`",
					cmp.Or(note.Path, n.Name))
			}
		}
		for s := range slotAbsent + 1 {
			if !o.is(s) {
				continue
			}
			text := xmlscan.Unescape(o.texts[s])
			if to.Form == XML {
				escaped, err := to.appendEscaped(nil, o.texts[s], inText)
				if err != nil {
					return fmt.Errorf("%s: %q: %w", n.Path, o.texts[s], err)
				}
				text = string(escaped)
			}
			w.add(s, n, text)
		}
		if o.is(slotDefault) && !n.Attribute {
			w.add(slotDefault, n, "")
		}
		for _, in := range o.amongContent {
			if in.kind == movedRun {
				w.add(slotAmongContent, n, in.String())
			}
		}
	}
	row.Residue = w.bytes
	return nil
}
