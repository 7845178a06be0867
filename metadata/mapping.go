// Package metadata is the mapping: which documents it matches, and how their
// elements become tables and columns.
package metadata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/xmlscan"
)

// Mapping is the validated metadata of one document type. It does not change
// once parsed, so goroutines may share it.
type Mapping struct {
	Name string // also the PostgreSQL schema

	// Exactly one of IDoc, Document and Records selects the documents.
	IDoc      string         // an IDOCTYP
	Document  string         // a path of local names: /Invoice, //Invoice, /Batch/Invoice
	Namespace string         // of the document element; empty matches any
	Records   *regexp.Regexp // matches the start of a record's first line

	// OtherIDocs and OtherNamespaces are matched as well. A document that is authored in SQL gets IDoc or Namespace.
	OtherIDocs, OtherNamespaces []string
	When                        []Condition // all must hold

	Key            []*Element        // fields whose first occurrences identify a document; its own number is the last
	KeyParts       []KeyPart         // the same fields, as the entries of `key` group them
	RejectUnmapped bool              // content without a column rejects its document
	Evolve         string            // how far it may change by itself: EvolveAll, EvolveAdd or EvolveNone
	Namespaces     map[string]string // prefix to URI
	// Unqualified means that the elements without a prefix are in no namespace, and not in the
	// document element's. It decides only how documents that are authored in SQL are written.
	Unqualified bool
	// NamespaceAware means that an element or attribute of another namespace does not match its namesake.
	NamespaceAware bool
	// Widths is what the fields of a flat IDoc count: Characters or Bytes. If it is
	// empty they count characters, and the reader checks more strictly for signs of bytes.
	Widths string

	// Senders have formats of their own. No document is from two of them. SenderFields are those that their conditions name.
	Senders      []*Sender
	SenderFields []*Element

	// Order has the columns of "document" by which documents count in the views of the current state.
	Order []*Column
	// Searched has the fields that are indexed for finding documents: those with `search`, and the last of the key.
	Searched []*Element

	Root     *Element   // the document element
	Elements []*Element // all of them, parents first, indexed by ID
	// Enclosing has the fields outside the document that the key and derived columns read, indexed by ID.
	// They have only Path, Local, Attribute, Up, Steps and Position.
	Enclosing []*Element
	Tables    []*Table // all of them, parents first, indexed by Index; the first is "document"

	Views     []*View  // by qualifier and by path
	Relations []string // the names of all its tables and views, also those of the current state

	File   string // where it was read from, for messages
	Source string // the YAML as written, with parameters filled in

	Distributed bool // the store that has returned it keeps its tables on the workers of a Citus cluster

	spec      *Spec
	canonical func() string
	around    map[int]*Element // the enclosing elements, by Up

	partFormats []*formatter.Chain // of the key and the derived columns; they only read
}

// Find returns the element whose [Element.Path] is path, or nil. The document element is also ".".
func (m *Mapping) Find(path string) *Element { return m.Root.Find(cmp.Or(path, ownText)) }

// MissingStep returns a step of the mapping that is only a stand-in, or ""; see [formatter.Registry.WithStandIns].
// Documents cannot be read then. If stopsWriting is true, they cannot be written either.
func (m *Mapping) MissingStep() (name string, stopsWriting bool) {
	for _, s := range append([]*Sender{nil}, m.Senders...) {
		for _, e := range m.Elements {
			if e.Column == nil {
				continue
			}
			missing, isTyped := s.Format(e.Column.Format).MissingStep()
			if name = cmp.Or(name, missing); isTyped {
				return missing, true
			}
		}
		for _, format := range m.partFormats {
			missing, _ := s.Format(format).MissingStep()
			name = cmp.Or(name, missing)
		}
	}
	return name, false
}

// HasVolatileFields reports whether the comparison for duplicates leaves something out.
func (m *Mapping) HasVolatileFields() bool {
	return slices.ContainsFunc(m.Elements, func(e *Element) bool { return e.Volatile })
}

// Spec returns the mapping as it was written. The result is the caller's to change.
func (m *Mapping) Spec() *Spec {
	spec, _ := decodeSpec(m.spec.node()) // it has been read once before
	return spec
}

// Element is a mapped element or attribute.
type Element struct {
	ID        int
	Name      string // its key in the mapping: POSEX, cbc:ID, @SEGMENT, @xml:lang, E1EDKA1[PARVW=WE]
	Local     string // Name without @, prefix and qualifier
	Prefix    string
	Namespace string // the URI of Prefix
	Attribute bool
	Path      string // the names from below the document element down to it, joined by "/"; empty for the root

	// A field of an enclosing element has Up, how many ../ its Path starts with, and an element for each of the Steps
	// after those. The Parent of the first stands for the enclosing element.
	Up    int
	Steps []*Element

	Parent   *Element
	Children []*Element // in outbound order
	// Extensible means that others may add elements among its children. One in another namespace
	// than the mapping gives, or a second one that has no table, is then unmapped.
	Extensible bool

	// Qualifier is the child that must have QualifierValue, if its key says so. Variants has
	// all the entries of its name, if one of them has a qualifier; see [Element.Choose].
	Qualifier      *Element
	QualifierValue string
	Variants       []*Element

	Table   *Table // the table whose rows hold it
	Repeats bool   // each occurrence is a row of Table; true for the root
	Once    bool   // the mapping says that it never repeats, unless it has a table
	// IsSingle means that a view takes one value from it or from below it, and so would fail if it repeated.
	IsSingle bool

	// An element's text has a Column, is Fixed, or is not mapped.
	Column      *Column
	Fixed       formatter.Value
	Default     formatter.Value // the text that an empty element, an absent attribute or a blank flat field stands for
	Mixed       bool            // the text of its child elements is part of its own; see HoldsAllText
	KeepInvalid bool            // text that the format cannot read is NULL in the column and kept in the residue
	Volatile    bool            // the comparison for duplicates leaves it out
	Irregular   bool            // differences here are known, and left to the residue

	Required    bool     // dispatch needs it wherever its parent is; loading does not
	Width       int      // of a field in a flat file, and the most that dispatch sends; 0 if unknown, or NotFlat
	Definitions []string // a segment's names in a flat file, such as E2EDK01005; the first is written
	Description string

	Position Position // of its key in the text that was parsed

	spec                 *ElementSpec
	accepts              accepted
	elements, attributes map[string][]*Element // the children, by local name
}

// Find follows a path of names down from e, or stays there for ".". It returns nil if there is no such element.
func (e *Element) Find(path string) *Element {
	if path == ownText {
		return e
	}
	for name := range strings.SplitSeq(path, "/") {
		if e = slice.Find(e.Children, func(child *Element) bool { return child.Name == name }); e == nil {
			return nil
		}
	}
	return e
}

// PathInRow returns the part of e's path below its table's element.
func (e *Element) PathInRow() string {
	return strings.TrimPrefix(e.Path[len(e.Table.Element.Path):], "/")
}

// IsNil reports whether e is the attribute xsi:nil.
func (e *Element) IsNil() bool {
	return e.Attribute && e.Local == "nil" && e.Namespace == xmlscan.XSINamespace
}

// HasElements reports whether the mapping gives e child elements.
func (e *Element) HasElements() bool { return len(e.elements) > 0 }

// HoldsAllText reports whether e's column takes the text of the child elements too, in an occurrence that has some.
// Unless e is Mixed, children are fields of their own where the mapping has any, or where e has no text beside them.
func (e *Element) HoldsAllText(hasOwnText bool) bool {
	return e.Column != nil && (e.Mixed || hasOwnText && !e.HasElements())
}

// NotFlat is the Width of a field that only XML has: `width: none`.
const NotFlat = -1

// Table is the shape of a table, without the columns that every table has.
type Table struct {
	Index   int
	Name    string
	Parent  *Table // nil for "document"
	Element *Element
	Columns []*Column // the fields in mapping order, then the derived columns
	View    *View     // nil without a qualifier
	Into    Target    // the existing table that has its rows and columns, if any

	Current  *Current // nil unless it has an identity, or lies below a table that has one
	Function *Column  // says whether a row deletes its object, or is ignored; it may be nil
	NoData   bool     // its rows list the fields that are NULL because they came as SAP's no-data mark
}

// Column is a field's column or a derived one.
type Column struct {
	Index int
	Name  string
	Type  formatter.Type
	Table *Table

	Element    *Element         // nil for a derived column
	Format     *formatter.Chain // nil for a derived column
	FormatText string           // Format as the mapping writes it, such as ITEM_NO
	Default    formatter.Value  // what Format reads from the Default of Element
	Parts      []Part           // of a derived column; several are concatenated as text
	IsGuess    bool             // only a few values chose its type, so evolving may change that
	IsCode     bool             // an identity has it in code(…), so the zeros before a number do not count
}

// Part is a field of the same row or of an enclosing element, read through a format.
type Part struct {
	Source *Element
	Format *formatter.Chain
}

// Position is a place in a mapping's YAML, counted from 1.
type Position struct{ Line, Column int }

// Target names an existing table of an application. The zero Target is none.
type Target struct{ Schema, Table string }

// IsSet reports whether t names a table.
func (t Target) IsSet() bool { return t != Target{} }

func (t Target) String() string { return t.Schema + "." + t.Table }

// HasTargets reports whether some rows of m go into existing tables.
func (m *Mapping) HasTargets() bool {
	return slices.ContainsFunc(m.Tables, func(t *Table) bool { return t.Into.IsSet() })
}

// addTarget reads the key into of an element that has a table.
func (b *builder) addTarget(e *Element) {
	if e.spec.Into == "" {
		return
	}
	at := b.origins[e.spec].field("into").value
	schema, table, hasSchema := strings.Cut(e.spec.Into, ".")
	if !hasSchema {
		schema, table = "public", schema
	}
	into := Target{schema, table}
	switch other := slice.Find(b.mapping.Tables, func(t *Table) bool { return t.Into == into }); {
	case schema == "" || table == "":
		b.fail(at, "into names an existing table, as in erp.orders")
	case schema == b.mapping.Name:
		b.fail(at, "the mapping's name is the schema that idocdb creates for it, so it cannot be that of %s; choose another name", into)
	case other != nil:
		b.fail(at, "the table %s already goes into %s, and an export could not tell their rows apart; give one of them no into", other.Name, into)
	}
	e.Table.Into = into
}
