package codec

import (
	"fmt"

	"example.com/idocdb/internal/xmlscan"
	"example.com/idocdb/record"
)

// MaxEnvelope is the most text that a message may have outside its documents.
const MaxEnvelope = 32 << 20

// A document is held whole, and each of its parts takes memory however short it is.
const (
	// MaxDocument is the size of the largest document, in UTF-8.
	MaxDocument = xmlscan.MaxHeld
	// MaxParts is the most elements and attributes, or flat records, in one document.
	MaxParts = 4_000_000
	// MaxValues is the most that the rows of one document may have, NULLs included.
	MaxValues = 32_000_000
)

var (
	tooLarge        = fmt.Sprintf("the document is larger than the limit of %d MiB", MaxDocument>>20)
	tooManyElements = fmt.Sprintf("the document has more than %d elements and attributes", MaxParts)
	tooManyRecords  = fmt.Sprintf("the document has more than %d records", MaxParts)
	tooManyValues   = fmt.Sprintf("its rows have more than %d values, NULLs included; split it at its source, or map fewer fields", MaxValues)
)

// rejectOversized rejects the message of a document that passes a limit. An IDoc has no parts that could be documents themselves.
func (m *Message) rejectOversized(doc RawDocument, cause string) error {
	if doc.Mapping == nil || doc.Mapping.IDoc != "" {
		return &record.Problem{Reason: record.Malformed, Line: doc.Line, Cause: cause + "; split it at its source"}
	}
	m.Oversized = doc.Mapping
	return &record.Problem{Reason: record.Malformed, Line: doc.Line, Cause: cause, Hint: record.HintDocument}
}
