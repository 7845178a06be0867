// Package xmlscan is a strict XML 1.0 scanner that yields raw spans: its
// tokens, joined, are the input byte for byte.
//
// Input is UTF-8, whatever it declares. Namespaces are not interpreted, so a
// prefix need not be declared. A byte order mark and white space may precede
// the declaration. A DOCTYPE is scanned but not interpreted: only the five
// predefined entities exist. As many receivers do, it accepts a declaration
// without a version, and a reference to any control character but U+0000.
package xmlscan

import (
	"errors"
	"io"
	"iter"
	"strings"
)

// Scanner reads one XML document, token by token. After an error, every call
// that would advance it returns that error again.
type Scanner struct {
	window
	pos   int   // the index in text of the next token
	hold  int64 // an offset, or NoHold
	stage stage
	open  []string // the names of the open elements, outermost first
	token Token
	names map[string]struct{} // the attributes of a tag that has many
	count int                 // of elements and attributes
	err   error
}

// A stage is how far the document has come, which decides what may follow.
type stage uint8

const (
	atStart stage = iota // nothing but white space so far
	inProlog
	afterDoctype
	afterRootStart
)

// New returns a Scanner that streams r in windows of about 1 MiB.
func New(r io.Reader) *Scanner {
	return &Scanner{
		window: window{source: r, read: firstRead, readLimit: largestRead},
		hold:   NoHold,
	}
}

// NewString returns a Scanner over text, which it never copies.
func NewString(text string) *Scanner {
	s := new(Scanner)
	s.reset(text)
	return s
}

// reset starts over on text, keeping the memory that s has grown.
func (s *Scanner) reset(text string) {
	*s = Scanner{
		window: window{lexer: lexer{text: text}},
		hold:   NoHold,
		open:   s.open[:0],
		token:  Token{Attributes: s.token.Attributes[:0]},
	}
}

// Next returns the next token, which is overwritten when the scanner advances.
// The error is io.EOF after a complete document, an [*Error], or the reader's.
func (s *Scanner) Next() (*Token, error) {
	for s.err == nil {
		switch s.scan(); {
		case s.fault != nil:
			s.err, s.fault = s.refillOrFail(), nil
		case s.at > MaxHeld && s.at-s.firstKept() > MaxHeld:
			s.err = s.located(tooLarge(s.firstKept()))
		default:
			s.token.Raw, s.token.Offset = s.text[s.pos:s.at], s.Offset()
			s.pos = s.at
			return &s.token, nil
		}
	}
	return nil, s.err
}

// SkipTo checks the input until only depth elements are open.
func (s *Scanner) SkipTo(depth int) error {
	for len(s.open) > depth && s.err == nil {
		if s.canSkipLeaf() {
			for _, end := scanLeaf(s.text, s.pos); end > 0; _, end = scanLeaf(s.text, end) {
				s.pos, s.count = end, s.count+1
			}
		}
		_, _ = s.Next()
	}
	return s.Err()
}

// Children yields the start tag of each child of the innermost open element, or that of the root if none is open.
// It skips what the caller has not read of a child. It also ends at an error, which [Scanner.Err] returns.
func (s *Scanner) Children() iter.Seq[*Token] {
	return func(yield func(*Token) bool) {
		for depth := len(s.open); len(s.open) >= depth; {
			t, err := s.Next()
			if err != nil || t.Kind == Start && (!yield(t) || s.SkipTo(depth) != nil) {
				return
			}
		}
	}
}

// Content returns the raw content of the element that has just started, or "" after an error. The input must be held.
func (s *Scanner) Content() string {
	from := s.Offset()
	if s.SkipTo(len(s.open)-1) != nil {
		return ""
	}
	return s.Text(from, s.token.Offset)
}

// Err returns the error that has ended the scan. The end of a complete document is none.
func (s *Scanner) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// Offset returns where the next token starts.
func (s *Scanner) Offset() int64 { return s.origin.offset + int64(s.pos) }

// Count returns how many elements and attributes have been read.
func (s *Scanner) Count() int { return s.count }

// canSkipLeaf reports whether a whole element may be skipped without tokens.
func (s *Scanner) canSkipLeaf() bool {
	return 0 < len(s.open) && len(s.open) < MaxDepth && !s.token.SelfClosing
}

// Hold keeps the input from offset on available to Text and Line, and releases
// what is before it. The offset must be held already, or not before the
// current token. Holding more than [MaxHeld] bytes is an [*Error].
func (s *Scanner) Hold(offset int64) { s.hold = offset }

// Text returns the input between two offsets, without copying. It must be held,
// or part of the current token.
func (s *Scanner) Text(from, to int64) string { return s.text[s.index(from):s.index(to)] }

// Line returns the line, from 1, of an offset that is held or in the current
// token. LF, CRLF and a lone CR each end a line. While offsets only grow, all
// calls together take linear time.
func (s *Scanner) Line(offset int64) int { return s.locate(s.index(offset)).line + 1 }

// firstKept returns the index of the first byte that is held or yet to be returned.
func (s *Scanner) firstKept() int { return s.index(min(s.hold, s.Offset())) }

// refillOrFail reads more input if the fault is only the end of the window. Otherwise it returns
// the error that ends the scan.
func (s *Scanner) refillOrFail() error {
	keep := s.firstKept()
	switch {
	case s.fault != errTruncated:
		return s.located(s.fault)
	case len(s.text)-keep > MaxHeld:
		return s.located(tooLarge(keep))
	case s.readErr != nil:
		return s.readErr
	case s.source != nil:
		s.slide(keep)
		s.pos -= keep
		for i, name := range s.open {
			s.open[i] = strings.Clone(name) // or each name would pin its window
		}
		return nil
	case s.pos < len(s.text) && (s.text[s.pos] == '<' || len(s.open) == 0):
		return s.located(errorAt(s.pos, "the input ends before this markup is closed; check that the file is complete"))
	case len(s.open) > 0:
		return s.located(errorAt(len(s.text), "the input ends before </%s>; check that the file is complete", s.open[len(s.open)-1]))
	case s.stage != afterRootStart:
		return s.located(errorAt(len(s.text), "the input has no root element; check that the file is XML and not empty"))
	}
	return io.EOF
}

// located fills in where in the input an error is.
func (s *Scanner) located(e *Error) *Error {
	at := s.locate(e.at)
	e.Offset, e.Line = at.offset, at.line+1
	e.Path, e.Near = strings.Join(s.open, "/"), excerpt(s.text, e.at)
	return e
}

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
