package xmlscan

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error says where and why the input is not well-formed, or exceeds a limit.
type Error struct {
	Offset   int64
	Line     int    // from 1
	Path     string // the open elements, as a/b/c
	Near     string // a short excerpt, always valid UTF-8 without control characters
	Message  string // the cause, and what to do
	TooLarge bool   // the cause is more than MaxHeld bytes
	NotUTF8  bool   // the cause is a byte of another encoding

	at int // the index in the window, from which Scanner.located fills in the place
}

func (e *Error) Error() string {
	text := fmt.Sprintf("line %d", e.Line)
	if e.Path != "" {
		text += ", in " + e.Path
	}
	if e.Near != "" {
		text += ", near `" + e.Near + "`"
	}
	return text + ": " + e.Message
}

func errorAt(at int, format string, args ...any) *Error {
	return &Error{at: at, Message: fmt.Sprintf(format, args...)}
}

// errTruncated means that the window ended first. That is an error only if the input ends there too.
var errTruncated = new(Error)

func tooLarge(at int) *Error {
	f := errorAt(at, "a single document or piece of text is larger than %d MiB; split it", MaxHeld>>20)
	f.TooLarge = true
	return f
}

// excerpt returns the text around index i, so that it can be printed on one line.
func excerpt(text string, i int) string {
	const radius = 20
	from, to := max(i-radius, 0), min(i+radius, len(text))
	for from < i && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > i+1 && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case r < ' ' || 0x7F <= r && r <= 0x9F:
			return utf8.RuneError
		}
		return r
	}, text[from:to]))
}
