package codec

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// A message's context is the information about its documents that lies outside them: the
// account in a bank file's header. Flat files, logs and bare documents have none.

// ReadEnvelope returns the context of an XML message: a digest of its envelope's content without markup and transport
// wrappers, or zero if nothing is left. It also returns how many documents the envelope has at least.
func ReadEnvelope(envelope []byte) (context record.Digest, documents int, _ error) {
	content, documents, err := readEnvelope(envelope, header)
	if len(content) > 0 {
		context = record.Sum(content)
	}
	return context, documents, err
}

// readEnvelope gives the headers of SOAP and of a Standard Business Document the role ofHeaders.
func readEnvelope(envelope []byte, ofHeaders role) (content []byte, documents int, _ error) {
	text, positions := envelopeText(envelope, func(int) string { return documentPlaceholder })
	if len(positions) > 0 {
		documents = positions[len(positions)-1]
	}
	content, err := envelopeContent(text, ofHeaders)
	return content, documents, err
}

// documentPlaceholder stands for documents in an envelope. Their position is content (for
// example, under which account they are), but their number is not.
const documentPlaceholder = "<?idocdb documents?>"

// role is what an element of an envelope means for the context.
type role int

const (
	counted role = iota
	wrapper      // only its children count
	header       // nothing in it counts
)

func roleOf(local, namespace string, parent, ofHeaders role) role {
	inSOAP := isSOAP(namespace)
	switch {
	case parent == header:
		return header
	case parent == wrapper && (inSOAP && local == "Header" || local == "StandardBusinessDocumentHeader"):
		return ofHeaders
	case inSOAP && (local == "Envelope" || local == "Body"), local == "StandardBusinessDocument":
		return wrapper
	}
	return counted
}

func envelopeContent(envelope string, ofHeaders role) (content []byte, _ error) {
	type element struct {
		role  role
		scope int // the height of the scope outside it
	}
	// Where the document is the root, the envelope has no element. The scanner needs one.
	scanner := xmlscan.NewString(envelope + "<end/>")
	var open []element
	var in scope
	var text []byte
	for {
		t, err := scanner.Next()
		switch {
		case errors.Is(err, io.EOF) || err == nil && t.Offset >= int64(len(envelope)):
			return content, nil
		case err != nil:
			return nil, err
		case t.Kind == xmlscan.Text || t.Kind == xmlscan.CData:
			text = append(text, xmlscan.Unescape(t.Raw)...)
			continue
		case t.Kind != xmlscan.Start && t.Kind != xmlscan.End && t.Raw != documentPlaceholder:
			continue
		}
		current := element{role: wrapper}
		if len(open) > 0 {
			current = open[len(open)-1]
		}
		// White space next to a document is not in the envelope, so white space next to any tag is ignored.
		if value := strings.Trim(asString(text), blanks); value != "" && current.role == counted {
			content = append(append(content, contentText), value...)
		}
		text = text[:0]
		if t.Raw == documentPlaceholder {
			if empty := []byte{contentOpen, contentClose}; current.role == counted && !bytes.HasSuffix(content, empty) {
				content = append(content, empty...)
			}
			continue
		}
		if t.Kind == xmlscan.End {
			if current.role == counted {
				content = append(content, contentClose)
			}
			if open, in = open[:len(open)-1], in[:current.scope]; len(open) == 0 {
				return content, nil
			}
			continue
		}
		child := element{scope: len(in)}
		in.declareAmong(t.Attributes)
		prefix, local := xmlscan.SplitName(t.Name)
		if child.role = roleOf(local, in.uri(prefix), current.role, ofHeaders); child.role == counted {
			content = appendAttributes(append(append(content, contentOpen), local...), t.Attributes)
		}
		open = append(open, child)
	}
}
