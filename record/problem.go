package record

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Reason classifies why input is rejected.
type Reason string

// The reasons for rejecting input.
const (
	Malformed Reason = "malformed" // the message is not well-formed, or exceeds a limit
	Unclaimed Reason = "unclaimed" // no mapping matches it
	Invalid   Reason = "invalid"   // a formatter cannot read a value
	Repeated  Reason = "repeated"  // an element without a table occurs twice
	Unmapped  Reason = "unmapped"  // it has content without a column, which the mapping forbids
	Conflict  Reason = "conflict"  // a stored document has the same key but different content
	Refused   Reason = "refused"   // PostgreSQL refused its rows
)

// Unusable is for a schema, a definition or a type of samples that gives no mapping. No document is rejected for it.
const Unusable Reason = "unusable"

// Evolved is for a warning that evolving has moved a column, renamed a table or changed a type.
const Evolved Reason = "evolved"

// Reasons lists all those for rejecting input.
var Reasons = []Reason{Malformed, Unclaimed, Invalid, Repeated, Unmapped, Conflict, Refused}

// Problem says why input is rejected, and where.
type Problem struct {
	Reason Reason `json:"reason"`
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Path   string `json:"path,omitempty"`
	Value  string `json:"value,omitempty"` // an [Excerpt]
	Cause  string `json:"cause"`           // what is wrong, and any advice that applies in every interface
	Hint   Hint   `json:"hint,omitempty"`
}

// Error returns the summary, and the hint in the words of the command line.
func (p *Problem) Error() string { return p.Hint.After(p.Summary()) }

// Summary returns the problem on one line, without its hint: file:line: path: "value": cause.
func (p *Problem) Summary() string {
	var b strings.Builder
	b.WriteString(p.File)
	if p.Line > 0 {
		fmt.Fprintf(&b, ":%d", p.Line)
	}
	if p.Path != "" {
		b.WriteString(": " + p.Path)
	}
	if p.Value != "" {
		fmt.Fprintf(&b, ": %q", p.Value)
	}
	return b.String() + ": " + p.Cause
}

const excerptLength = 200

// Excerpt shortens text to what a message can show.
func Excerpt(text string) string {
	end := excerptLength
	if len(text) <= end {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Excerpts shortens two versions of a text so that their first difference shows.
func Excerpts(a, b string) (shortA, shortB string) {
	const context = 40
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same <= 3*context || max(len(a), len(b)) <= excerptLength {
		return Excerpt(a), Excerpt(b)
	}
	from := same - context
	for from > 0 && !utf8.RuneStart(a[from]) {
		from--
	}
	return "…" + Excerpt(a[from:]), "…" + Excerpt(b[from:])
}
