// Package formatter turns the text of a field into a column value, and back.
//
// A format is steps joined by "|": any number of text steps, then at most one typed step,
// or several that are joined by "or". A [Registry] compiles a format into a [Chain].
package formatter

import (
	"strings"
)

// Type is a PostgreSQL column type, written as in CREATE TABLE.
type Type string

// The types that a Formatter may give.
const (
	Text        Type = "text"
	Bigint      Type = "bigint"
	Numeric     Type = "numeric"
	Date        Type = "date"
	Time        Type = "time"
	Timetz      Type = "timetz"
	Timestamp   Type = "timestamp"
	Timestamptz Type = "timestamptz"
	Boolean     Type = "boolean"
)

// IsNumber reports whether t is bigint or numeric.
func (t Type) IsNumber() bool { return t == Bigint || t == Numeric }

// Value is a column value, as PostgreSQL prints it with DateStyle=ISO and
// TimeZone=UTC. The zero Value is NULL.
type Value struct {
	Text  string
	Valid bool
}

// Of returns the Value that PostgreSQL prints as text.
func Of(text string) Value { return Value{Text: text, Valid: true} }

// Shortest returns one text for all that SQL finds equal, such as 2.5 for 2.50.
func Shortest(t Type, v Value) Value {
	if t == Numeric && strings.Contains(v.Text, ".") {
		v.Text = strings.TrimSuffix(strings.TrimRight(v.Text, "0"), ".")
	}
	return v
}

// A Formatter is a typed step. It keeps four laws:
//
//  1. Canonical: PostgreSQL accepts what Parse returns, and prints it unchanged.
//  2. Stable: if Parse gives v, Format accepts v, and parsing what it writes gives
//     v again. Only zeros at the end of a number's decimals may differ.
//  3. Faithful: neither method rounds or guesses, or truncates unless an argument says so. Each fails instead.
//  4. Pure: the same argument gives the same result, in any goroutine and in any
//     later release, because stored documents are regenerated with it.
//
// Format need not give back the text that Parse read. The residue holds the difference.
type Formatter interface {
	// Type returns the type of the column.
	Type() Type
	// Parse reads the text of a field. Its error says what was expected; the caller adds the text and its place.
	Parse(text string) (Value, error)
	// Format writes a value. If present is false, which only NULL may cause, the field is left out.
	Format(value Value) (text string, present bool, err error)
}

// A Cutter is a text step. Its result replaces the inbound text, so what
// it removes is gone from the tables and from export. It must be pure.
type Cutter interface {
	// Cut returns the text to go on with, or NULL, which ends the chain.
	Cut(text string) Value
}

// An Error is a mistake in a format.
type Error struct {
	// Offset counts the characters of the format before a mistake of syntax,
	// or else before the step or the name that has the mistake.
	Offset  int
	Message string
}

// Error returns the message alone, since only the caller knows where the format stands.
func (e *Error) Error() string { return e.Message }

// An AmbiguousError refuses a text that has two readings, such as 1,650 or 01/02/2026.
type AmbiguousError struct{ Either, Or Value }

func (e *AmbiguousError) Error() string {
	return "it may mean " + e.Either.Text + " or " + e.Or.Text + ", and the format does not say which"
}
