package xmlscan

import (
	"io"
	"math"
	"strings"
)

// NoHold makes [Scanner.Hold] hold nothing, which is how a Scanner starts.
const NoHold int64 = math.MaxInt64

// Reads start small, so that a small message costs little, and then double.
const (
	firstRead   = 16 << 10
	largestRead = 1 << 20
)

// A window is the part of the input that is in memory. Sliding it makes a new
// string, so whatever was cut from an earlier one stays valid.
type window struct {
	lexer
	origin position // of text[0]
	mark   position // the last one located, from which the next is counted

	source          io.Reader // nil once text reaches the end of the input
	readErr         error     // the source's failure, to be reported once text is used up
	read, readLimit int       // the size of the next read, and what that may grow to
	buffer          []byte
}

// slide drops the text before index keep and appends more input.
func (w *window) slide(keep int) {
	w.origin = w.locate(keep)
	kept := w.text[keep:]
	// Reading as much as is kept makes copying and rescanning linear overall.
	want := min(max(w.read, len(kept)), MaxHeld+1-len(kept))
	w.read = min(2*w.read, w.readLimit)

	if w.buffer == nil {
		w.buffer = make([]byte, want)
	}
	var text strings.Builder
	text.Grow(len(kept) + want)
	text.WriteString(kept)
	got, err := io.CopyBuffer(&text, io.LimitReader(w.source, int64(want)), w.buffer)
	if err == nil && got < int64(want) {
		w.source = nil
	}
	w.text, w.readErr = text.String(), err
}

// index converts an offset in the input to an index of text.
func (w *window) index(offset int64) int { return int(offset - w.origin.offset) }

// locate returns the position of text[i].
func (w *window) locate(i int) position {
	if i < w.index(w.mark.offset) {
		w.mark = w.origin
	}
	w.mark.advance(w.text[w.index(w.mark.offset):i])
	return w.mark
}

// A position is a place in the input. Its line counts from zero.
type position struct {
	offset  int64
	line    int
	afterCR bool // a line feed here belongs to the line end already counted
}

func (p *position) advance(text string) {
	if text == "" {
		return
	}
	p.line += strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		p.line += returns - strings.Count(text, "\r\n")
	}
	if p.afterCR && text[0] == '\n' {
		p.line--
	}
	p.offset += int64(len(text))
	p.afterCR = text[len(text)-1] == '\r'
}
