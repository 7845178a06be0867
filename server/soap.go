package server

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/xmlscan"
)

// understoodHeaders matches the namespaces of the header blocks that SAP sends: its own, and those of WS-Addressing. They
// identify and route a message, so keeping them with its envelope is all that they need. Security and sequences would need more.
var understoodHeaders = regexp.MustCompile(`^(https?://([\w-]+\.)*sap\.com/|urn:sap[-.]com:|` +
	`http://www\.w3\.org/2005/0[38]/addressing$|http://schemas\.xmlsoap\.org/ws/2004/0[38]/addressing$)`)

func understandsHeader(block xml.Name) bool { return understoodHeaders.MatchString(block.Space) }

// writeSOAPReply answers as SAP's own IDoc service does: with both sides' numbers for each IDoc.
func writeSOAPReply(w http.ResponseWriter, request codec.SOAPRequest, receipt inbound.Receipt) {
	body := &strings.Builder{}
	name := cmp.Or(request.Body.Local, "IDoc") + "Response"
	fmt.Fprintf(body, `<%s xmlns="%s">`, name, escaped(cmp.Or(request.Body.Space, idoc.SOAPNamespace)))
	for _, d := range receipt.Documents {
		fmt.Fprintf(body, "<IdocAssign><TransferId>%s</TransferId><DbId>%016d</DbId></IdocAssign>", escaped(d.Number), d.ID)
	}
	fmt.Fprintf(body, "</%s>", name)
	writeEnvelope(w, request.Namespace, http.StatusOK, "", body.String())
}

// A faultKind has the code and the status of a fault in each version of SOAP.
type faultKind struct {
	code11, code12     string
	status11, status12 int
	detail11           string // SOAP 1.1 requires the element for a fault of the body, and forbids it for one of a header
}

var (
	faultRejected      = faultKind{"Client", "Sender", http.StatusInternalServerError, http.StatusBadRequest, "<detail/>"}
	faultNotUnderstood = faultKind{"MustUnderstand", "MustUnderstand", http.StatusInternalServerError, http.StatusInternalServerError, ""}
	// Both versions would have 500, but only 503 tells a sender to try again.
	faultUnavailable = faultKind{"Server", "Receiver", http.StatusServiceUnavailable, http.StatusServiceUnavailable, "<detail/>"}
)

func writeFault(w http.ResponseWriter, request codec.SOAPRequest, kind faultKind, reason string) {
	if request.Namespace == xmlscan.SOAP11 {
		const fault = `<soap:Fault><faultcode>soap:%s</faultcode><faultstring>%s</faultstring>%s</soap:Fault>`
		writeEnvelope(w, xmlscan.SOAP11, kind.status11, "", fmt.Sprintf(fault, kind.code11, escaped(reason), kind.detail11))
		return
	}
	var header strings.Builder
	for _, block := range request.NotUnderstood {
		fmt.Fprintf(&header, `<soap:NotUnderstood qname="%s" xmlns="%s"/>`, block.Local, escaped(block.Space))
	}
	const fault = `<soap:Fault><soap:Code><soap:Value>soap:%s</soap:Value></soap:Code>` +
		`<soap:Reason><soap:Text xml:lang="en">%s</soap:Text></soap:Reason></soap:Fault>`
	writeEnvelope(w, xmlscan.SOAP12, kind.status12, header.String(), fmt.Sprintf(fault, kind.code12, escaped(reason)))
}

func writeEnvelope(w http.ResponseWriter, namespace string, status int, header, body string) {
	mediaType := "text/xml"
	if namespace == xmlscan.SOAP12 {
		mediaType = "application/soap+xml"
	}
	if header != "" {
		header = "<soap:Header>" + header + "</soap:Header>"
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s<soap:Envelope xmlns:soap=\"%s\">%s<soap:Body>%s</soap:Body></soap:Envelope>\n", xml.Header, namespace, header, body)
}

func notUnderstood(block xml.Name) string {
	return fmt.Sprintf("the header {%s}%s is not understood, so nothing was kept; send the message without it, or without its mustUnderstand",
		block.Space, block.Local)
}

func rejections(receipt inbound.Receipt) string {
	text := fmt.Sprintf("%d of %d rejected, and kept", receipt.Rejected, receipt.Received)
	for _, d := range receipt.Documents {
		if d.Problem != nil {
			return text + "; the first: " + d.Problem.Error()
		}
	}
	return text
}

func escaped(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text))
	return b.String()
}
