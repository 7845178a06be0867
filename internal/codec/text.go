package codec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/split"
	"example.com/idocdb/internal/tree"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// textForm is a stream of records, such as a log. Each is a document with one field.
type textForm struct{}

// recordsMapping is a mapping of text records.
type recordsMapping struct {
	*metadata.Mapping
	pattern string // its own, or the one that a stored log keeps
	start   *split.Pattern
}

func newRecordsMapping(m *metadata.Mapping, pattern string) recordsMapping {
	start, _ := split.Compile(pattern) // metadata has checked it
	return recordsMapping{m, pattern, start}
}

// alone returns the set of only this mapping.
func (m recordsMapping) alone() *Set {
	set := NewSet([]*metadata.Mapping{m.Mapping})
	set.records[0] = m
	return set
}

// chooseRecords returns the set of the one mapping whose pattern matches earliest
// in a text. Text that starts like XML is taken only at its first line. With no
// such mapping it returns nil, and also an error, unless the XML parser's error is more useful.
func (s *Set) chooseRecords(text io.Reader) (*Set, error) {
	number := 0
	read := 0
	begun := false
	misses := make([]split.Misses, len(s.records))
	for line, err := range split.Lines(text) {
		number++
		read += len(line)
		if err != nil || read > split.MaxRecord {
			return nil, nil
		}
		var matching []recordsMapping
		for i, m := range s.records {
			if misses[i].Pattern = m.start; misses[i].Matches(line, number) {
				matching = append(matching, m)
			}
		}
		if len(matching) == 1 {
			return matching[0].alone(), nil
		}
		if len(matching) > 1 {
			return nil, &record.Problem{Reason: record.Unclaimed, Line: number, Cause: fmt.Sprintf(
				"the patterns of both %s and %s match this line first; make one of them narrower", matching[0].Name, matching[1].Name)}
		}
		if start := bytes.TrimLeft(line, charset.BOM+blanks); !begun && len(start) > 0 {
			begun = true
			if start[0] == '<' || len(s.records) == 0 {
				return nil, nil
			}
		}
	}
	if !begun {
		return nil, nil
	}
	for i := range misses {
		if why := misses[i].Explain(); misses[i].NearlyMatched() {
			return nil, &record.Problem{Reason: record.Unclaimed, Line: why.Line, Cause: s.records[i].Name + ": " + why.Text}
		}
	}
	return nil, &record.Problem{
		Reason: record.Unclaimed,
		Cause:  "it is not XML, and no line matches the pattern of a `records` mapping",
		Hint:   record.HintSplit,
	}
}

func (textForm) split(p *pass) error {
	mapping := p.set.records[0]
	text := cmp.Or[io.Reader](p.stream, strings.NewReader(p.whole))
	err := series.Each(split.Records(p.Name, text, mapping.start, split.Inspector(p.input.Inspect)), func(r split.Record) error {
		if r.Line == 1 {
			if r.Text = p.cutPreamble(r.Text, mapping.start); r.Text == "" {
				return nil
			}
		}
		p.Style.Newline = cmp.Or(p.Style.Newline, lineEnd(r.Text))
		return p.emit(RawDocument{Text: r.Text, Line: r.Line, Mapping: mapping.Mapping})
	})
	if tooLarge, ok := errors.AsType[*split.TooLargeError](err); ok {
		return &record.Problem{Reason: record.Malformed, Line: tooLarge.Line, Cause: err.Error()}
	}
	return err
}

// cutPreamble moves a byte order mark, and blank lines that are not a record, into the envelope.
func (p *pass) cutPreamble(first string, start *split.Pattern) (rest string) {
	rest = strings.TrimPrefix(first, charset.BOM)
	if strings.Trim(rest, blanks) == "" && !start.Matches([]byte(rest)) {
		rest = ""
	}
	p.outside(first[:len(first)-len(rest)])
	return rest
}

// firstInvalid returns the index of the first byte that is not UTF-8, or -1.
func firstInvalid(text string) int {
	if utf8.ValidString(text) {
		return -1
	}
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}

func notUTF8InRecord(b byte) string {
	return fmt.Sprintf("the byte 0x%02X is not UTF-8; correct this record, or name the encoding if the whole file has another one", b)
}

// lineEnd returns the line end that text ends in, if any.
func lineEnd(text string) string {
	return text[len(strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")):]
}

func (textForm) decode(d *decoder) {
	text := d.arrival.Input
	// Line ends are markup, and a log that grows gives its last line one.
	d.content = append(d.content, strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\r\n")...)
	if bytes.IndexByte(d.content, '\r') >= 0 {
		d.normalized = bytes.ReplaceAll(d.content, []byte("\r"), []byte("\n"))
	}
	if d.plan == nil {
		return
	}
	root := d.plan.root
	field := root.content.nodes[0]
	if at := firstInvalid(text); at >= 0 {
		d.reject(record.Invalid, at, field.Path, text, notUTF8InRecord(text[at]))
		return
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		d.reject(record.Invalid, at, field.Path, text, "it holds a NUL character, which PostgreSQL cannot store; remove it")
	}
	r := d.open(root, 0)
	d.markSeen(field, &r, 0)
	d.read(field, &r, text, 0)
	if lineEnd(text) == "" {
		r.residue.add(slotUnended, root, "")
	}
	d.close(root, &r, 0)
}

// encode ends an edited record with a line end, so that it does not run into the next.
func (textForm) encode(e *encoder, row *record.Row) {
	if !row.Values[0].Valid {
		return
	}
	defer e.leave(e.enter(row))
	text := row.Values[0].Text
	e.checkEncodable(e.plan.root.content.nodes[0], row, text)
	e.write(text)
	if lineEnd(text) == "" && !e.plan.root.overrides.is(slotUnended) {
		e.write(e.style.Newline)
	}
}

// tree leaves out the last line end, which is markup.
func (textForm) tree(_ *Coder, _ *Style, doc RawDocument) (*tree.Node, error) {
	if at := firstInvalid(doc.Text); at >= 0 {
		return nil, &record.Problem{Reason: record.Invalid, Line: doc.Line + lineEnds(doc.Text[:at]), Cause: notUTF8InRecord(doc.Text[at])}
	}
	field := &tree.Node{Name: "record", Text: strings.TrimSuffix(doc.Text, lineEnd(doc.Text)), Line: doc.Line}
	return &tree.Node{Name: "document", Line: doc.Line, Children: []*tree.Node{field}}, nil
}

// The versions of a log are found by the bytes of their first line, which depend on neither the pattern nor the encoding.

// firstLine returns the start of the first line that is not blank.
func firstLine(head string) string {
	const longest = 200
	line := strings.TrimLeft(strings.TrimPrefix(head, charset.BOM), blanks)
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return line[:min(len(line), longest)]
}

// LogStart returns the [record.Log.Start] of a log that begins with these bytes.
func LogStart(head string) record.Digest { return record.Sum([]byte(firstLine(head))) }

// LogStarts returns the Start of a log, and those of its versions that end within the first line.
func (m *Message) LogStarts() (starts []record.Digest) {
	line := firstLine(m.head)
	for size := range len(line) + 1 {
		starts = append(starts, record.Sum([]byte(line[:size])))
	}
	return starts
}

// ForLog returns a set that cuts text as a stored log is cut. It is s itself if that lacks the log's mapping.
func (s *Set) ForLog(log record.Log) *Set {
	i := slices.IndexFunc(s.records, func(m recordsMapping) bool { return m.Name == log.Mapping })
	if i < 0 {
		return s
	}
	return newRecordsMapping(s.records[i].Mapping, log.Pattern).alone()
}

// IsRecordAsLoaded reports whether a stored record has the text that gave a digest, and the columns that this text gives.
func (c *Coder) IsRecordAsLoaded(d *record.Document, digest record.Digest) bool {
	if len(d.Rows) != 1 {
		return false
	}
	text := d.Rows[0].Values[0].Text
	a := c.Decode(&record.Message{}, &Style{Form: Text}, RawDocument{Text: text, Line: 1, Mapping: d.Mapping})
	return a.Problem == nil && a.Digest == digest && slices.Equal(a.Rows[0].Values, d.Rows[0].Values)
}
