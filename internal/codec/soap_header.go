package codec

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// SOAPHeader is what precedes the body of a SOAP request.
type SOAPHeader struct {
	Namespace string // of the envelope; empty if the message is not SOAP
	// NotUnderstood has the first of the blocks that the final receiver must understand, and does not.
	NotUnderstood []xml.Name
}

const maxNotUnderstood = 20

// receiverRoles are the roles that a final receiver plays, by version. It ignores the blocks for any other.
var receiverRoles = map[string][]string{
	xmlscan.SOAP11: {"", "http://schemas.xmlsoap.org/soap/actor/next"},
	xmlscan.SOAP12: {"", xmlscan.SOAP12 + "/role/next", xmlscan.SOAP12 + "/role/ultimateReceiver"},
}

// ReadSOAPHeader reads a message up to its SOAP body. It stops quietly at a mistake, which [Set.Open] will report.
func ReadSOAPHeader(input record.Input, understands func(xml.Name) bool) (header SOAPHeader) {
	head, _ := prefix(io.NewSectionReader(input.Body, 0, input.Size))
	encoding, _ := charset.Of(head, input.Encoding)
	scanner := xmlscan.New(encoding.NewReader(io.NewSectionReader(input.Body, 0, input.Size)))
	var open []scope // of the envelope, and then of the header
	for {
		t, err := scanner.Next()
		if err != nil {
			return header
		}
		if t.Kind == xmlscan.End {
			open = open[:len(open)-1]
		}
		if t.Kind != xmlscan.Start {
			continue
		}
		var in scope
		if len(open) > 0 {
			in = open[len(open)-1]
		}
		in.declareAmong(t.Attributes)
		prefix, local := xmlscan.SplitName(t.Name)
		switch name := (xml.Name{Space: in.uri(prefix), Local: local}); {
		case len(open) == 0 && local == "Envelope" && receiverRoles[name.Space] != nil:
			header.Namespace, open = name.Space, append(open, in)
		case len(open) == 1 && local == "Header":
			open = append(open, in)
		case len(open) == 2:
			if isMandatory(t.Attributes, in, header.Namespace) && !understands(name) && len(header.NotUnderstood) < maxNotUnderstood {
				header.NotUnderstood = append(header.NotUnderstood, name)
			}
			_, _ = scanner.Skip() // Next returns the same error
		default:
			return header
		}
	}
}

// isMandatory reports whether the attributes of a header block require the final receiver to understand it.
func isMandatory(attributes []xmlscan.Attribute, in scope, envelope string) bool {
	value := func(name string) string {
		for _, a := range attributes {
			if prefix, local := xmlscan.SplitName(a.Name); local == name && prefix != "" && in.uri(prefix) == envelope {
				return strings.TrimSpace(xmlscan.UnescapeAttribute(a.Value))
			}
		}
		return ""
	}
	role := value("actor")
	if envelope == xmlscan.SOAP12 {
		role = value("role")
	}
	must := value("mustUnderstand")
	return (must == "1" || must == "true") && slices.Contains(receiverRoles[envelope], role)
}
