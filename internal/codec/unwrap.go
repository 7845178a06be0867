package codec

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// SharedContent returns the path, below the root, of the first element of an XML envelope that has content of its own, or "" if there
// is none or the envelope is that of one document. Content is a text, an attribute, or an element that holds no document.
func SharedContent(m *record.Message) (element string, _ error) {
	// Headers count, since a receiver may drop duplicates by an id in one.
	x, err := parseEnvelope(m.Envelope)
	if err != nil || max(x.documents, m.Documents) < 2 { // a copy has the envelope of the whole message
		return "", err
	}
	content := x.content(wrapper)
	var open []string
	var last byte
	for len(content) > 0 {
		kind, rest := content[0], content[1:]
		end := max(slices.IndexFunc(rest, func(b byte) bool { return b <= contentClose }), 0) // only the last contentClose has none after it
		name := string(rest[:end])
		content = rest[end:]
		switch {
		case kind == contentOpen:
			open = append(open, name) // the documents have no name
		case kind == contentClose && (last != contentOpen || open[len(open)-1] == ""):
			open = open[:len(open)-1]
		case kind == contentAttribute && (name == "schemaLocation" || name == "noNamespaceSchemaLocation"):
		case kind == contentText && last == contentAttribute: // the value of such a hint
		default:
			return strings.Join(open[min(1, len(open)-1):], "/"), nil
		}
		last = kind
	}
	return "", nil
}

var xmlDeclaration = regexp.MustCompile(`^` + charset.BOM + `?\s*<\?xml\s[^>]*>|^` + charset.BOM)

// Unwrap returns the smallest envelope that an XML document needs, and its text for that envelope. An IDoc gets
// its packet's root element, and any other document becomes the root. The encoding stays.
func Unwrap(style *Style, envelope []byte, d *record.Document, text []byte) (newEnvelope, newText []byte, _ error) {
	body := bytes.TrimLeft(text, blanks)
	start, err := xmlscan.NewString(asString(body)).Next()
	if err != nil {
		return nil, nil, err
	}
	var before string // each document comes here, so the rest of the envelope is not read
	if first := (fieldReader{rest: asString(envelope)}); first.number() == 0 {
		before = first.string()
	}
	if !hasStartTag(before) && d.Mapping.IDoc == "" {
		return envelope, text, nil
	}
	head := xmlDeclaration.FindString(before)
	if strings.HasSuffix(head, ">") {
		head += style.newline
	}
	var own scope
	own.declareAmong(start.Attributes)
	declarations := neededDeclarations(style, own, text)

	if d.Mapping.IDoc == "" {
		at := len("<") + len(start.Name)
		return envelopeAround(head, style.newline), slices.Concat(body[:at], []byte(declarations), body[at:]), nil
	}
	packet := packetName(d, envelope)
	tail := "</" + packet + ">" + style.newline
	if len(body) < len(text) {
		tail = style.newline + tail
	}
	return envelopeAround(head+"<"+packet+declarations+">", tail), text, nil
}

func hasStartTag(text string) bool {
	for range xmlscan.NewString(text).Children() {
		return true
	}
	return false
}

// neededDeclarations returns the envelope's declarations that a document may rely on. SAP's namespace for SOAP is dropped with the SOAP envelope.
func neededDeclarations(style *Style, own scope, text []byte) string {
	in := scope{}.with(style.Scope...)
	needed := slices.DeleteFunc(slices.Clone(in), func(b binding) bool {
		if own.declares(b.prefix) {
			return true
		}
		if b.prefix == "" {
			return in.uri("") == "" || in.uri("") == idoc.SOAPNamespace
		}
		return !bytes.Contains(text, []byte(b.prefix+":"))
	})
	return strings.Join(style.declarations(needed), "")
}
