// Package record holds what travels between the codecs and the store: rows,
// documents and messages. Residues, styles and envelopes are opaque bytes here.
package record

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
)

// Row is a row of a mapped table.
type Row struct {
	Table   int   // an index into the mapping's tables
	Seq     int32 // orders the rows of one document in the table
	Parent  int32 // the enclosing row's Seq
	Values  []formatter.Value
	Residue []byte // nil if the values and the style are enough to reproduce the input
	// NoData has the paths, from the row, of the fields that came as SAP's no-data mark and whose columns do not show it.
	// It is set only for a table that stores it, and is never read back: export has the residue.
	NoData []string
}

// Document is the rows of one document.
type Document struct {
	ID      int64 // 0 until it is stored
	Mapping *metadata.Mapping
	Rows    []Row
	// FromFormat1 says that storage format 1 stored it, so that it keeps the root element that it had then.
	FromFormat1 bool
}

// HasResidue reports whether any of its rows has one.
func (d *Document) HasResidue() bool {
	return slices.ContainsFunc(d.Rows, func(row Row) bool { return row.Residue != nil })
}

// Sort orders the rows by table, parent and sequence.
func (d *Document) Sort() {
	slices.SortFunc(d.Rows, func(a, b Row) int {
		return cmp.Or(a.Table-b.Table, cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.Seq, b.Seq))
	})
}

// Field returns the value of the field at a path, if it is a column of the document's own row.
func (d *Document) Field(path string) formatter.Value {
	field := d.Mapping.Find(path)
	own := slices.IndexFunc(d.Rows, func(row Row) bool { return row.Table == 0 })
	if field == nil || field.Column == nil || field.Table.Index != 0 || own < 0 {
		return formatter.Value{}
	}
	return d.Rows[own].Values[field.Column.Index]
}

// Sender returns the sender whose formats the document has, or nil. Each table's rows must be in their order.
func (d *Document) Sender() *metadata.Sender {
	return d.Mapping.SenderOf(func(field *metadata.Element) formatter.Value {
		for i := range d.Rows {
			if row := &d.Rows[i]; row.Table == field.Table.Index && row.Values[field.Column.Index].Valid {
				return row.Values[field.Column.Index]
			}
		}
		return formatter.Value{}
	})
}

// Message is one file or request body, without its documents.
type Message struct {
	ID   int64  // 0 until it is stored
	Name string // of its file or sender
	Size int64
	// Encoding is the one that was given with it, if any.
	Encoding string
	// Digest is of the bytes as received. Fingerprint also covers where they
	// were cut into documents, so loading a file again finds its message.
	Digest, Fingerprint Digest
	Style, Envelope     []byte // both nil if the message was rejected whole
	Documents           int    // how many it has, stored or not
	// Context is a digest of the content of its envelope. It is zero if there is none.
	// Equal documents without a key are duplicates only in the same context.
	Context Digest
	Log     Log // zero unless it is a stream of text records
	// ReceivedAt is when it first arrived. It is zero for one that is arriving now.
	ReceivedAt time.Time
	// UnmappedEnvelopePaths has the paths of elements in the envelope that hold no document, and are neither a SOAP header nor read by a ../ path. It is not stored.
	UnmappedEnvelopePaths []string
}

// Log says how a stream of text records is found again and cut.
type Log struct {
	Start            Digest // of the start of its first line
	Mapping, Pattern string
}

// Arrival is a document as it was received: read into rows, or refused.
type Arrival struct {
	Document // Mapping is nil if no mapping matches it
	Message  *Message
	Position int    // among the documents of the message, from 0; Whole for a message rejected whole
	Line     int    // where Input starts in its file
	Type     string // the IDoc type, if it is an IDoc
	Input    string // in UTF-8
	// RetiredMapping names the mapping that it was split out for, if that has gone since. A replay needs the name.
	RetiredMapping string
	Weight         int // its size without most of its padding, or the number of its values if that is more; batches are measured by it

	Key     Key    // nil if the document is identified by its content
	Content Digest // of its content without markup
	// PlainContent is Content with no namespaces, and with DOCNUM and CR as they were written. A stored document
	// has this digest if it was edited before its mapping, or an upgrade, made more distinctions.
	PlainContent Digest
	Occurrence   int    // how many equal documents precede it in the message
	Digest       Digest // the Checksum of what export writes for it before any edit

	Problem  *Problem     // why it is rejected
	Searched []FieldValue // takes the place of the rows of one that could not be read; see [Arrival.SearchedValues]
}

// FieldValue is one value of a field.
type FieldValue struct{ Path, Value string }

// SearchedValues returns the values of the fields that documents are found by, as far as they could be read.
func (a *Arrival) SearchedValues() []FieldValue {
	values := slices.Clone(a.Searched)
	for _, row := range a.Rows {
		for _, field := range a.Mapping.Searched {
			if field.Table.Index == row.Table && row.Values[field.Column.Index].Valid {
				values = append(values, FieldValue{field.Path, row.Values[field.Column.Index].Text})
			}
		}
	}
	return values
}

// Whole is the Position of an Arrival that stands for its entire message.
const Whole = -1

// FirstLine returns the line of the document's first character that is not white space.
func (a *Arrival) FirstLine() int {
	lead := a.Input[:len(a.Input)-len(strings.TrimLeft(a.Input, " \t\r\n"))]
	return a.Line + strings.Count(lead, "\n") + strings.Count(lead, "\r") - strings.Count(lead, "\r\n")
}

// IsWhole reports whether the arrival stands for its entire message.
func (a *Arrival) IsWhole() bool { return a.Position == Whole }

// NoteKind says why a field's columns are not enough to reproduce it.
type NoteKind string

// The kinds of residue note.
const (
	NoColumn    NoteKind = "unmapped"  // the mapping has no place for it
	KeptInvalid NoteKind = "invalid"   // its format cannot read it, and the mapping says to keep it
	MixedText   NoteKind = "mixed"     // it is text between child elements, which no column can hold
	Irregular   NoteKind = "irregular" // the formatters alone would write or order it differently
	InEnvelope  NoteKind = "envelope"  // it lies outside the documents, where no mapping matches it
)

// ResidueNote is content of a document that only its residue holds.
type ResidueNote struct {
	Path string   `json:"path"`
	Kind NoteKind `json:"kind"`
}

// NoteCount counts the documents that a residue note applies to.
type NoteCount struct {
	Mapping string `json:"mapping"`
	ResidueNote
	Documents int `json:"documents"`
}
