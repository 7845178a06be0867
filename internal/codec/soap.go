package codec

import (
	"bufio"
	"encoding/xml"
	"slices"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// SOAPRequest has what is needed to answer a SOAP request.
type SOAPRequest struct {
	Namespace string   // of the envelope; empty if the message is not SOAP
	Body      xml.Name // of the first element in its body, if it has one
	// NotUnderstood has the first of the header blocks that the final receiver must understand, and does not.
	NotUnderstood []xml.Name
}

const maxNotUnderstood = 20

// receiverRoles are the roles that a final receiver plays, by version. It ignores the blocks for any other.
var receiverRoles = map[string][]string{
	xmlscan.SOAP11: {"", "http://schemas.xmlsoap.org/soap/actor/next"},
	xmlscan.SOAP12: {"", xmlscan.SOAP12 + "/role/next", xmlscan.SOAP12 + "/role/ultimateReceiver"},
}

// ReadSOAP reads a message up to the start of its SOAP body. It stops quietly at a mistake, which [Set.Open] will report.
func ReadSOAP(input record.Input, understands func(xml.Name) bool) (request SOAPRequest) {
	body := bufio.NewReaderSize(input.Reader(), headSize)
	head, _ := body.Peek(headSize)
	encoding, _ := charset.Of(string(head), input.Encoding)
	scanner := xmlscan.New(encoding.NewReader(body))
	enter := func(in scope, t *xmlscan.Token) (xml.Name, scope) {
		in.declareAmong(t.Attributes)
		prefix, local := xmlscan.SplitName(t.Name)
		return xml.Name{Space: in.uri(prefix), Local: local}, in
	}
	for t := range scanner.Children() {
		envelope, in := enter(nil, t)
		if envelope.Local != "Envelope" || !xmlscan.IsSOAP(envelope.Space) {
			break
		}
		request.Namespace = envelope.Space
		for t := range scanner.Children() {
			part, in := enter(in, t)
			for t := range scanner.Children() {
				switch name, in := enter(in, t); {
				case part.Local == "Body":
					request.Body = name
					return request
				case part.Local != "Header" || len(request.NotUnderstood) == maxNotUnderstood:
				case isMandatory(t.Attributes, in, envelope.Space) && !understands(name):
					request.NotUnderstood = append(request.NotUnderstood, name)
				}
			}
		}
	}
	return request
}

// isMandatory reports whether the attributes of a header block require the final receiver to understand it.
func isMandatory(attributes []xmlscan.Attribute, in scope, envelope string) bool {
	value := func(local string) string {
		for _, a := range attributes {
			if name := in.attributeName(a.Name); name.Local == local && name.Namespace == envelope {
				return strings.TrimSpace(xmlscan.UnescapeAttribute(a.Value))
			}
		}
		return ""
	}
	role := value("actor")
	if envelope == xmlscan.SOAP12 {
		role = value("role")
	}
	return xmlscan.IsTrue(value("mustUnderstand")) && slices.Contains(receiverRoles[envelope], role)
}

// InSOAP returns the envelope and the style of a SOAP 1.1 request, in UTF-8, around a document in XML.
func InSOAP(style *Style, envelope []byte, d *record.Document) ([]byte, *Style) {
	request := *style
	request.Encoding, request.charset = "", charset.Charset{}

	// The document may rely on declarations of its old envelope.
	var in scope
	if d.Mapping.IDoc != "" {
		in = append(in, binding{"", idoc.SOAPNamespace})
	}
	in = in.with(style.Scope...)
	soap := in.unused("soap")
	head := `<?xml version="1.0" encoding="UTF-8"?>` + "\n<" + soap + ":Envelope" + request.declaration(soap, xmlscan.SOAP11) + "><" + soap + ":Body"
	tail := "</" + soap + ":Body></" + soap + ":Envelope>\n"
	if d.Mapping.IDoc != "" {
		packet := packetName(d, envelope)
		head, tail = head+"><"+packet, "</"+packet+">"+tail
	}
	return envelopeAround(head+strings.Join(request.declarations(in), "")+">", tail), &request
}

// WithMessageID returns a copy of an IDoc in XML whose ARCKEY is SAP's form of a message id. It works on the text, so
// it does not matter whether the old ARCKEY came from a column or from the residue, or whether there was one.
func WithMessageID(text []byte, id string) ([]byte, error) {
	var t xmlscan.Tree
	if err := t.Parse(asString(text)); err != nil {
		return nil, err
	}
	root := &t.Elements[0]
	prefix := t.Name(root)
	prefix = prefix[:strings.IndexByte(prefix, ':')+1]
	element := func(name, attributes, content string) string {
		return "<" + prefix + name + attributes + ">" + content + "</" + prefix + name + ">"
	}
	splice := func(from, to int32, with string) []byte { return slices.Concat(text[:from], []byte(with), text[to:]) }
	// insert puts a child into an element at an offset. An element such as <a/> is opened first.
	insert := func(parent *xmlscan.Element, at int32, child string) []byte {
		if parent.Open == parent.End {
			return splice(parent.AttributesEnd, parent.End, ">"+child+"</"+t.Name(parent)+">")
		}
		return splice(at, at, child)
	}
	field := element(idoc.ArchiveField, "", idoc.MessageIDPrefix+id)

	i := int32(1)
	for i < root.Next && !idoc.IsControl(localName(t.Name(&t.Elements[i]))) {
		i = t.Elements[i].Next
	}
	if i == root.Next {
		return insert(root, root.Open, element(idoc.ControlRecord, ` SEGMENT="1"`, field)), nil
	}
	control := &t.Elements[i]
	at, lead := control.Open, ""
	for k := i + 1; k < control.Next; k = t.Elements[k].Next {
		switch e := &t.Elements[k]; localName(t.Name(e)) {
		case idoc.ArchiveField:
			return splice(e.Start, e.End, field), nil
		case idoc.SerialField: // it comes after ARCKEY
		default:
			before := t.Text[:e.Start]
			at, lead = e.End, before[len(strings.TrimRight(before, blanks)):]
		}
	}
	return insert(control, at, lead+field), nil
}
