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
