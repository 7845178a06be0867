package xmlscan

import (
	"errors"
	"io"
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
		window: window{text: text},
		hold:   NoHold,
		open:   s.open[:0],
		token:  Token{Attributes: s.token.Attributes[:0]},
	}
}

// Next returns the next token, which the next call to Next or Skip overwrites.
// The error is io.EOF after a complete document, an [*Error], or the reader's.
func (s *Scanner) Next() (*Token, error) {
	for s.err == nil {
		end, f := s.scan()
		if f != nil {
			s.err = s.refillOrFail(f)
			continue
		}
		if end > MaxHeld && end-s.firstKept() > MaxHeld {
			s.err = s.toError(tooLarge(s.firstKept()))
			break
		}
		s.token.Raw, s.token.Offset = s.text[s.pos:end], s.origin.offset+int64(s.pos)
		s.pos = end
		return &s.token, nil
	}
	return nil, s.err
}

// Skip checks the rest of the innermost open element, and returns the offset
// after its end tag. Right after a Start, that is the element just opened.
func (s *Scanner) Skip() (end int64, err error) {
	depth := len(s.open)
	if s.err != nil {
		return 0, s.err
	}
	if depth == 0 {
		return 0, errors.New("xmlscan: Skip outside an element")
	}
	for len(s.open) >= depth {
		if s.canSkipLeaf() {
			for _, end := scanLeaf(s.text, s.pos); end > 0; _, end = scanLeaf(s.text, end) {
				s.pos = end
			}
		}
		if _, err := s.Next(); err != nil {
			return 0, err
		}
	}
	return s.origin.offset + int64(s.pos), nil
}

// SkipRoot checks a text from its start to the end of its root element, and returns the offsets of that element.
func (s *Scanner) SkipRoot() (start, end int64, err error) {
	for {
		t, err := s.Next()
		if err != nil {
			return 0, 0, err
		}
		if start = t.Offset; t.Kind == Start {
			end, err = s.Skip()
			return start, end, err
		}
	}
}

// canSkipLeaf reports whether a whole element may be skipped without tokens.
func (s *Scanner) canSkipLeaf() bool {
	return 0 < len(s.open) && len(s.open) < MaxDepth && !s.token.SelfClosing
}

// Depth returns the number of open elements. It counts the element whose Start
// was just returned, and not the one whose End was.
func (s *Scanner) Depth() int { return len(s.open) }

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
func (s *Scanner) firstKept() int { return s.index(min(s.hold, s.origin.offset+int64(s.pos))) }

// refillOrFail reads more input if f is only the end of the window. Otherwise it returns
// the error that ends the scan.
func (s *Scanner) refillOrFail(f *scanError) error {
	keep := s.firstKept()
	switch {
	case !f.truncated:
		return s.toError(f)
	case len(s.text)-keep > MaxHeld:
		return s.toError(tooLarge(keep))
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
		return s.toError(errorAt(s.pos, "the input ends before this markup is closed; check that the file is complete"))
	case len(s.open) > 0:
		return s.toError(errorAt(f.at, "the input ends before </%s>; check that the file is complete", s.open[len(s.open)-1]))
	case s.stage != afterRootStart:
		return s.toError(errorAt(f.at, "the input has no root element; check that the file is XML and not empty"))
	}
	return io.EOF
}

func (s *Scanner) toError(f *scanError) *Error {
	at := s.locate(f.at)
	return &Error{
		NotUTF8:  f.notUTF8,
		TooLarge: f.tooLarge,
		Offset:   at.offset,
		Line:     at.line + 1,
		Path:     strings.Join(s.open, "/"),
		Near:     excerpt(s.text, f.at),
		Message:  f.message,
	}
}
