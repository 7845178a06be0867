package split

import (
	"bytes"
	"fmt"
	"regexp"

	"example.com/idocdb/internal/phrase"
)

// Misses tries a pattern on lines, and notes what suggests that it is wrong.
type Misses struct {
	Pattern *Pattern

	matched, nearly int
	first           int // the number of the first line that nearly matched
	cause           *invisible
}

// An invisible is something that keeps a line from matching, and does not show in a terminal.
type invisible struct {
	sign, replacement string
	whole             *regexp.Regexp
	advice            string
}

var invisibles = []*invisible{
	{"\x1b", "", regexp.MustCompile(`\x1b\[[0-9;]*[mK]`), `colour codes; allow for them with (\x1b\[[0-9;]*m)* where they stand, or turn the colours off`},
	{"\u00a0", " ", regexp.MustCompile(`\x{a0}`), `no-break spaces; write [ \x{a0}] for a space`},
}

// Matches is [Pattern.Matches] that also notes why a line misses. Number is that of the line.
func (m *Misses) Matches(line []byte, number int) bool {
	if m.Pattern.Matches(line) {
		m.matched++
		return true
	}
	for _, i := range invisibles {
		if (m.cause == nil || m.cause == i) && bytes.Contains(line, []byte(i.sign)) && m.Pattern.Matches(i.whole.ReplaceAll(line, []byte(i.replacement))) {
			if m.nearly++; m.cause == nil {
				m.cause, m.first = i, number
			}
		}
	}
	return false
}

// NearlyMatched reports whether a line has missed only because of something invisible.
func (m *Misses) NearlyMatched() bool { return m.nearly > 0 }

// Explain returns what is wrong and where. Its text is empty if nothing is.
func (m *Misses) Explain() Record {
	switch {
	case m.nearly > 0:
		return Record{fmt.Sprintf("the pattern misses %s only because of %s", phrase.Count(m.nearly, "line"), m.cause.advice), m.first}
	case m.matched == 0:
		return Record{"the pattern matches no line, so all the text is one record; compare it with the lines that --inspect input shows", 1}
	}
	return Record{}
}
