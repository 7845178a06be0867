package codec

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/record"
)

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
