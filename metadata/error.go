package metadata

import (
	"cmp"
	"fmt"
	"strings"
)

// Error is a mistake in a mapping.
type Error struct {
	File string
	Position
	Message string
	// Parameter is set if the mistake is that this parameter has no value.
	Parameter string
}

// Error returns the summary, and any advice for the command line.
func (e *Error) Error() string {
	if e.Parameter != "" {
		return fmt.Sprintf("%s; give it with --param %s=VALUE", e.Summary(), e.Parameter)
	}
	return e.Summary()
}

// Summary returns "file:line:column: message", without the parts that are unknown.
func (e *Error) Summary() string {
	place := e.File
	if e.Line > 0 {
		place = strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column), ":")
	}
	if place == "" {
		return e.Message
	}
	return place + ": " + e.Message
}

// A place is a node or a Position.
type place interface{ position() Position }

func (p Position) position() Position { return p }

// mistakes keeps the first one. The work that finds it runs on, so whatever fails still returns something usable.
type mistakes struct{ err error }

func (m *mistakes) fail(at place, format string, args ...any) {
	m.err = cmp.Or(m.err, at.position().errorf(format, args...))
}

// errorf returns an *Error at p. Parse adds the file.
func (p Position) errorf(format string, args ...any) error {
	return &Error{Position: p, Message: fmt.Sprintf(format, args...)}
}

// didYouMean returns the advice for a name that is not known: the guess, if there is one.
func didYouMean(guess, otherwise string) string {
	if guess == "" {
		return otherwise
	}
	return "did you mean " + guess + "?"
}

// ChangedError refuses to register a mapping that differs from the stored one of its name.
type ChangedError struct{ Mapping *Mapping }

func (e *ChangedError) Error() string {
	return fmt.Sprintf("%s: the mapping %s differs from the one in the database; convert the stored documents with `idocdb apply -m %[1]s`, "+
		"or leave out -m if the database has the newer one",
		e.Mapping.File, e.Mapping.Name)
}
