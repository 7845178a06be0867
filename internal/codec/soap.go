package codec

import (
	"math"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// SOAP has what is needed to answer a SOAP request.
type SOAP struct {
	Namespace string // of its envelope
	Body      Root   // the element in its body, if it got that far
}

func (l *layout) noteSOAP(e Root, path []string) {
	switch {
	case l.soap != nil && len(path) == 3 && path[1] == "Body" && l.soap.Body.Name == "":
		l.soap.Body = e
	case len(path) == 1 && e.Name == "Envelope" && xmlscan.IsSOAP(e.Namespace):
		l.soap = &SOAP{Namespace: e.Namespace}
	}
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
	in.declare(style.Scope...)
	var declarations strings.Builder
	for _, b := range in.inForce() {
		declarations.WriteString(request.declaration(b.prefix, b.uri))
	}
	soap := in.unused("soap")
	head := `<?xml version="1.0" encoding="UTF-8"?>` + "\n<" + soap + ":Envelope" + request.declaration(soap, xmlscan.SOAP11) + "><" + soap + ":Body"
	tail := "</" + soap + ":Body></" + soap + ":Envelope>\n"
	if d.Mapping.IDoc != "" {
		packet := packetName(d, envelope)
		head, tail = head+"><"+packet, "</"+packet+">"+tail
	}
	var l layout
	l.outside(0, head+declarations.String()+">")
	l.outside(math.MaxInt32, tail)
	return l.envelope, &request
}
