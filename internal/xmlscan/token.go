// Package xmlscan is a strict XML 1.0 scanner that yields raw spans: its
// tokens, joined, are the input byte for byte.
//
// Input is UTF-8, whatever it declares. Namespaces are not interpreted, so a
// prefix need not be declared. A byte order mark and white space may precede
// the declaration. A DOCTYPE is scanned but not interpreted: only the five
// predefined entities exist. As many receivers do, it accepts a declaration
// without a version, and a reference to any control character but U+0000.
package xmlscan

// Input beyond these limits is refused, in time linear in what was read.
const (
	MaxDepth      = 200      // nested elements
	MaxAttributes = 1000     // attributes of one element
	MaxName       = 1000     // bytes in a name
	MaxHeld       = 64 << 20 // bytes in one token, or pinned by [Scanner.Hold]
)

// Kind is the type of a token.
type Kind uint8

// The kinds of token.
const (
	Text   Kind = iota // character data with its references, or the blanks around the root
	Markup             // a CDATA section, a comment, a DOCTYPE or an instruction, the declaration included
	Start              // <a> or <a/>
	End                // </a>, or nothing after <a/>
)

// Token is one span of the input. Its strings stay valid after the scanner advances.
type Token struct {
	Kind       Kind
	Raw        string
	Offset     int64       // of Raw in the input
	Name       string      // of a Start or End, with its prefix
	Attributes []Attribute // of a Start; valid until the scanner next advances
	// SelfClosing marks a Start that is followed by an End with an empty Raw.
	SelfClosing bool
	// Escaped marks a Text that holds one of & > " ' or CR, and so may differ
	// from its value or be written in several ways.
	Escaped bool
}

// Attribute is an attribute as written: its four parts in order, and then a
// closing quote equal to the last byte of Assign.
type Attribute struct {
	Lead   string // the white space before it
	Name   string // with its prefix
	Assign string // the equals sign, any blanks around it, and the opening quote
	Value  string // raw; see [UnescapeAttribute]
}
