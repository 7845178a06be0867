// Package codec turns the bytes of a message into rows, and rows into bytes.
//
// The writer defines the format: it turns rows, their residues and the message's style into bytes. Reading finds
// the rows, and records in a residue each place where the input differs from the writer's default output. What
// this package writes by default is therefore part of the storage format.
//
// Start with [Set.Open], which splits a message into raw documents, then [Coder.Decode]
// and [Coder.Encode]. Each syntax is a form, in the files xml*, flat* and text.
// The package uses these terms:
//
//   - A node is a mapped element, attribute or text; a plan is a mapping's nodes.
//   - Overrides are the entries of one row's residue. They are attached to their nodes while the row is written.
//   - A node has content if it has a value, a row, or an override that requires it to be written.
//   - A node is implied if it is written whenever its parent is, as a fixed attribute is.
//     That alone does not give the parent content.
//   - A generation numbers a row or a document that is read. Scratch state from an older one is ignored, so it is never cleared.
package codec

import (
	"errors"

	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Form is the syntax of a message.
type Form string

// The forms of a message.
const (
	XML  Form = "xml"
	Flat Form = "flat" // IDocs in records of fixed width
	Text Form = "text" // records of one or more lines
)

// Extension returns the usual ending of a file's name.
func (f Form) Extension() string {
	if f == XML {
		return ".xml"
	}
	return ".txt"
}

// A form is one syntax. All else (plans, values, order, the residue) is shared.
type form interface {
	// split cuts a message into documents, and learns its style and envelope. It stops at an error of emit, and returns that.
	split(p *pass) error
	// decode reads the decoder's document into its rows.
	decode(d *decoder)
	// encode writes the encoder's document, given its own row.
	encode(e *encoder, root *record.Row)
	// tree returns a document's content, for comparing and inferring.
	tree(c *Coder, style *Style, doc RawDocument) (*tree.Node, error)
}

func (f Form) implementation() form {
	switch f {
	case Flat:
		return flatForm{}
	case Text:
		return textForm{}
	}
	return xmlForm{}
}

// RawDocument is the text of one document, cut out of its message.
type RawDocument struct {
	Text     string // in UTF-8, with the white space that leads up to it
	Padding  int    // how much of Text is blanks at the ends of flat records
	Position int
	Line     int               // where Text starts
	Type     string            // the IDoc type, if it is an IDoc
	Mapping  *metadata.Mapping // nil if no mapping matches it
	Packet   *tree.Node        // the element around an IDoc in XML, without its content; only from a content set
}

// Weight is about how much memory and work the document's text takes, in bytes of compact XML. Padding gives no rows.
func (p RawDocument) Weight() int { return len(p.Text) - p.Padding*7/8 }

// Coder reads and writes documents, reusing its buffers. The zero Coder is
// ready for use, by one goroutine at a time.
type Coder struct {
	Arena *tree.Arena // if set, [Coder.Tree] takes the memory for XML from it

	plans   map[*metadata.Mapping]*plan
	styles  map[string]*Style
	decoder decoder
	encoder encoder
	written []byte
}

// Decode reads a raw document into rows. If it cannot, the arrival has a
// Problem, and still has its identity and the values that it is found by.
func (c *Coder) Decode(message *record.Message, style *Style, doc RawDocument) *record.Arrival {
	a := c.read(c.plan(doc.Mapping), message, style, doc)
	switch d := &c.decoder; {
	case a.Problem != nil:
		a.Searched, a.Rows = a.SearchedValues(), nil
	case d.cut || a.HasResidue():
		c.verifyRoundTrip(a, style, d.cut)
	default:
		a.Digest = record.Checksum(asBytes(a.Input))
	}
	return a
}

// KeyOfTree takes the document that was just given to [Coder.Tree]. It returns the key that
// Decode would find, or nil if there is none, and the identity that the key gives the document.
func (c *Coder) KeyOfTree(message *record.Message, style *Style, doc RawDocument) (record.Key, record.Digest) {
	c.decoder.keyOnly = true
	a := c.read(c.plan(doc.Mapping), message, style, doc)
	c.decoder.keyOnly, a.Message = false, nil // without its message, the position in a log does not count
	return a.Key, a.Identity()
}

func (c *Coder) read(p *plan, message *record.Message, style *Style, doc RawDocument) *record.Arrival {
	// A document names its sender anywhere. So it is read as one from the last sender, and again if it is from another.
	a := c.readOnce(p, message, style, doc)
	if p != nil && !c.decoder.keyOnly && p.follow(&a.Document) {
		a = c.readOnce(p, message, style, doc)
	}
	return a
}

func (c *Coder) readOnce(p *plan, message *record.Message, style *Style, doc RawDocument) *record.Arrival {
	a := &record.Arrival{
		Document: record.Document{Mapping: doc.Mapping},
		Message:  message, Position: doc.Position, Line: doc.Line, Type: doc.Type, Input: doc.Text, Weight: doc.Weight(),
	}
	d := &c.decoder
	d.begin(p, style, a)
	style.Form.implementation().decode(d)
	d.end()
	return a
}

// verifyRoundTrip writes an irregular document again, and rejects it if export would not reproduce it.
func (c *Coder) verifyRoundTrip(a *record.Arrival, style *Style, cut bool) {
	var err error
	c.written, err = c.Encode(c.written[:0], style, &a.Document)
	a.Digest = record.Checksum(c.written)
	switch {
	case err != nil:
		c.decoder.reject(record.Invalid, 0, "", "", "it could not be exported: "+err.Error())
	case !cut && string(c.written) != a.Input:
		c.decoder.reject(record.Malformed, 0, "", "", "export would not reproduce it exactly, which is a bug in idocdb; please report it")
	}
}

// Encode appends a document to dst, in UTF-8. It sorts the document's rows.
// If a value cannot be written it returns dst as it was, and names the column.
func (c *Coder) Encode(dst []byte, style *Style, document *record.Document) ([]byte, error) {
	e := &c.encoder
	document.Sort()
	e.begin(c.planFor(document), style, document, dst)
	if len(e.rows) == 0 || e.rows[0].Table != 0 {
		return dst, errors.New("it has no row in the table document")
	}
	style.Form.implementation().encode(e, &e.rows[0])
	if e.failIfMisread(); e.err != nil {
		return dst, e.err
	}
	return e.out, nil
}

// Draft is Encode for a text that is only compared. It continues after values that cannot be written.
func (c *Coder) Draft(dst []byte, style *Style, document *record.Document) []byte {
	_, _ = c.Encode(dst, style, document)
	return c.encoder.out
}

// PlainDraft is Draft with each default in the writer's own spelling, and mixed content as its text alone.
// No mapping could give the rest.
func (c *Coder) PlainDraft(dst []byte, style *Style, document *record.Document) []byte {
	c.encoder.isPlain = true
	defer func() { c.encoder.isPlain = false }()
	return c.Draft(dst, style, document)
}

// Tree returns the content of a raw document, without its markup.
func (c *Coder) Tree(style *Style, doc RawDocument) (*tree.Node, error) {
	return style.Form.implementation().tree(c, style, doc)
}

func (c *Coder) plan(m *metadata.Mapping) *plan {
	if c.plans == nil {
		c.plans = map[*metadata.Mapping]*plan{}
	}
	if m != nil && c.plans[m] == nil {
		c.plans[m] = newPlan(m)
	}
	return c.plans[m]
}
