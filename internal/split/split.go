// Package split cuts a stream into records at the lines that match a pattern.
//
// A match at the start of a line opens a record, and other lines continue it.
// Text before the first match is a record of its own. The records, joined, are the stream.
package split

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"example.com/idocdb/internal/phrase"
)

// MaxRecord is the size of the largest record, in bytes.
const MaxRecord = 64 << 20

// TooLargeError reports a record that is larger than MaxRecord.
type TooLargeError struct{ Line int }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the record that starts here is larger than the limit of %d MiB; check that the pattern matches the first line of each record", MaxRecord>>20)
}

// Pattern matches the first line of a record.
type Pattern struct{ anchored *regexp.Regexp }

// Compile parses a regular expression in Go's syntax, which must begin with ^.
// Each of its alternatives is tried at the start of a line only.
func Compile(expression string) (*Pattern, error) {
	if !strings.HasPrefix(expression, "^") {
		return nil, errors.New("the pattern must begin with ^, since it is tried at the start of each line")
	}
	parsed, err := syntax.Parse(expression, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return nil, err
	}
	anchored, err := regexp.Compile(`\A(?:` + parsed.String() + `)`)
	return &Pattern{anchored}, err
}

// Matches reports whether a line opens a record. The pattern sees any line end
// as \n, and does not see a byte order mark.
func (p *Pattern) Matches(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte("\uFEFF"))
	if text, ok := bytes.CutSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")); ok {
		line = slices.Concat(text, []byte("\n"))
	}
	return p.anchored.Match(line)
}

// Record is one or more lines, with their line ends.
type Record struct {
	Text string
	Line int // the number of the first, from 1
}

// Inspector is record.Inspector, which this package cannot import.
type Inspector struct {
	Line, Record func(file string, line int, text string)
	Warning      func(file string, line int, text string)
}

// Records yields each record of r as soon as the next one starts. The name of the file is for the inspector.
func Records(file string, r io.Reader, start *Pattern, inspect Inspector) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var text strings.Builder
		first, number := 1, 0
		misses := Misses{Pattern: start}
		emit := func() bool {
			record := Record{text.String(), first}
			text = strings.Builder{}
			first = number
			if inspect.Record != nil {
				inspect.Record(file, record.Line, record.Text)
			}
			return yield(record, nil)
		}
		for line, err := range Lines(r) {
			number++
			if err != nil {
				yield(Record{}, err)
				return
			}
			if inspect.Line != nil {
				inspect.Line(file, number, string(line))
			}
			if misses.Matches(line, number) && text.Len() > 0 && !emit() {
				return
			}
			if text.Len()+len(line) > MaxRecord {
				yield(Record{}, &TooLargeError{first})
				return
			}
			text.Write(line)
		}
		if text.Len() > 0 && emit() && inspect.Warning != nil {
			if warning := misses.Explain(); warning.Text != "" {
				inspect.Warning(file, warning.Line, warning.Text)
			}
		}
	}
}

// Lines yields the lines of r with their ends: LF, CRLF or CR. Each is valid until the next.
func Lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(make([]byte, 16<<10), MaxRecord+1)
		searched, number := 0, 1 // a long line arrives in parts, and none is searched twice
		lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			end := len(data)
			if at := bytes.IndexAny(data[searched:], "\r\n"); at >= 0 {
				end = searched + at
			}
			switch {
			case bytes.HasPrefix(data[end:], []byte("\r\n")):
				end += 2
			case end < len(data) && (data[end] == '\n' || end+1 < len(data) || atEOF):
				end++
			case !atEOF || end == 0:
				searched = end
				return 0, nil, nil
			}
			searched = 0
			return end, data[:end], nil
		})
		for ; lines.Scan(); number++ {
			if !yield(lines.Bytes(), nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, &TooLargeError{number})
		} else if err != nil {
			yield(nil, err)
		}
	}
}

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
		return Record{"the pattern matches no line, so all the text is one record; compare it with the lines that `idocdb split --inspect input` shows", 1}
	}
	return Record{}
}
