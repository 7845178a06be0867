package codec

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/charset"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// measure is what the widths of a flat file count. The zero measure counts
// characters as ABAP does, in UTF-16 units. ASCII is the same in every measure.
type measure struct{ bytesOf *charset.Charset }

var characters measure

// measure returns what the widths of a mapping count in the style's encoding. The mapping may be nil.
func (s *Style) measure(m *metadata.Mapping) measure {
	if m != nil && m.Widths == metadata.Bytes {
		return s.bytes()
	}
	return characters
}

func (s *Style) bytes() measure { return measure{&s.charset} }

func (s *Style) otherMeasure(m measure) measure {
	if m == characters {
		return s.bytes()
	}
	return characters
}

// String returns the measure's name under `widths`.
func (m measure) String() string {
	if m == characters {
		return metadata.Characters
	}
	return metadata.Bytes
}

func (m measure) size(r rune) int {
	if m == characters {
		return utf16.RuneLen(r)
	}
	return m.bytesOf.Units(r)
}

func (m measure) length(s string) int {
	n := asciiPrefix(s)
	for _, r := range s[n:] {
		n += m.size(r)
	}
	return n
}

// cut cuts s at a width. A character that lies across the cut goes with the head.
func (m measure) cut(s string, width int) (head, rest string) {
	at := asciiPrefix(s[:min(len(s), width)])
	for width -= at; width > 0 && at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		at, width = at+size, width-m.size(r)
	}
	return s[:at], s[at:]
}

func isASCII(s string) bool { return asciiPrefix(s) == len(s) }

// asciiPrefix returns how many bytes of s come before the first that is not ASCII.
func asciiPrefix(s string) (n int) {
	for ; len(s)-n >= 8; n += 8 {
		if binary.LittleEndian.Uint64(asBytes(s[n:n+8]))&0x8080808080808080 != 0 {
			break
		}
	}
	for n < len(s) && s[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// A file does not say whether it counts characters or bytes. So a record that the
// two measures read differently is read in both, and each anomaly counts against
// its measure. The records of a document are summed up, so that one coincidence
// does not reject it.

// These findings count against a measure as much as this number of anomalous fields.
const (
	lengthWeight     = 4
	impossibleWeight = 100
)

func wrongMeasureCause(shown measure) string {
	return "this record is padded in " + shown.String() + ", so the fields after multibyte text would be read from the wrong place; " +
		"give the mapping `widths: " + shown.String() + "`"
}

// checkMeasure rejects a document that fits the other measure better than the mapping's.
func (f *flatReader) checkMeasure() {
	own, other := f.measure, f.style.otherMeasure(f.measure)
	var worst *placedRecord
	sum, most := 0, 0
	for i := range f.records {
		r := &f.records[i]
		if isASCII(r.text) || own.length(r.text) == other.length(r.text) {
			continue
		}
		if f.wasDecomposed(r) {
			_, data := f.dataOf(r)
			f.reject(record.Invalid, r.at, r.path(), strings.TrimSpace(data), "its accents were split from their letters after it was padded, "+
				"so the fields after them would be read from the wrong place; convert the file to NFC, as with `uconv -x nfc`")
		}
		against := f.score(r, own, other)
		if sum += against; worst == nil || against > most {
			worst, most = r, against
		}
	}
	if worst != nil && (sum > 0 || f.style.Newline == "" && f.fillsRecords(other) && !f.fillsRecords(own)) {
		_, data := f.dataOf(worst)
		f.reject(record.Invalid, worst.at, worst.path(), strings.TrimSpace(data), wrongMeasureCause(other))
	}
}

// wasDecomposed reports whether a record with combining marks fits its fields better without them.
func (f *flatReader) wasDecomposed(r *placedRecord) bool {
	s, data := f.dataOf(r)
	return !norm.NFC.IsNormalString(data) && s.anomalies(norm.NFC.String(data), f.measure) < s.anomalies(data, f.measure)
}

// score is positive if a record fits the other measure better than the mapping's, and negative if it fits worse.
func (f *flatReader) score(r *placedRecord, own, other measure) (against int) {
	s, data := f.dataOf(r)
	against = s.anomalies(data, own) - s.anomalies(data, other)
	fullInOwn, fullInOther := f.isFull(r, own), f.isFull(r, other)
	if f.plan.Widths != "" && !f.plan.changesWidths && (fullInOwn || !fullInOther) {
		against = min(against, 0) // an explicit `widths` overrides what the fields alone suggest
	}
	weight := lengthWeight
	if r.pad == 0 { // it may be trimmed, and have its length by chance
		if f.style.Padding == "" || len(s.fields) == 0 || asciiPrefix(data) >= s.width-s.fields[len(s.fields)-1].width {
			return against
		}
		weight = 1
	}
	switch {
	case fullInOwn && !fullInOther:
		return against - weight
	case fullInOther && !fullInOwn && !s.endsField(own.length(data)+r.pad): // if it ends with a field, it may be an older version of the segment
		return against + weight
	}
	return against
}

// fillsRecords reports whether a document without line ends has the length of whole records.
func (f *flatReader) fillsRecords(m measure) bool {
	return (m.length(f.arrival.Input)-f.style.ControlLength)%dataLength == 0
}

// isFull reports whether a record has a length that senders pad to.
func (f *flatReader) isFull(r *placedRecord, m measure) bool {
	if f.style.Newline == "" { // it was cut to that length
		return false
	}
	s, data := f.dataOf(r)
	length, usual := r.length(m), f.style.segment(r.name())
	// In the mapping's measure the style's length may be this record's own, unless others have confirmed it.
	confirmed := m != f.measure || m == characters && usual.InCharacters
	return length == dataLength || length == len(r.text)-len(data)+s.width || length == usual.Length && confirmed
}

// anomalies counts the signs that a measure reads fields from the wrong place. SAP starts each value at the left of its field.
func (s *segment) anomalies(data string, m measure) (count int) {
	at := 0
	rest, ok := m.eachField(s.fields, data, func(i int, padded string) {
		at += len(padded)
		count += s.fields[i].anomalies(padded, data[at:])
	})
	if !ok {
		return impossibleWeight
	}
	if rest != "" {
		count += 1 + countValueStarts(rest)
	}
	return count
}

// anomalies is negative for a typed value that fits its format exactly.
func (f flatField) anomalies(padded, following string) (count int) {
	text := trimPadding(padded)
	if text == "" {
		return 0
	}
	count = countValueStarts(text)
	last, _ := utf8.DecodeLastRuneInString(padded)
	next, _ := utf8.DecodeRuneInString(following)
	if unicode.IsLetter(last) && unicode.IsLower(next) { // Lind|enberg
		count++
	}
	if f.node == nil || f.node.Column == nil || f.node.Column.Type == formatter.Text {
		return count
	}
	// Some programs put a number at the right of its field.
	atRight := text == padded && !unicode.IsDigit(next) && next != '.' && next != ','
	switch _, err := f.node.format.Parse(text); {
	case err != nil:
		return count + 1
	case count == 0 || atRight:
		return -1
	}
	return count
}

// countValueStarts counts the places where another value seems to start inside a field: after blanks at
// its start, after two or more blanks, or where words run together, as in KölnUlm.
func countValueStarts(text string) (count int) {
	before, last := ' ', rune(0)
	for i, r := range text {
		_, size := utf8.DecodeRuneInString(text[i:])
		next, _ := utf8.DecodeRuneInString(text[i+size:])
		afterPadding := r != ' ' && last == ' ' && before == ' '
		if afterPadding || unicode.IsLower(last) && (unicode.IsDigit(r) || unicode.IsUpper(r) && unicode.IsLower(next)) {
			count++
		}
		if i > 0 {
			before = last
		}
		last = r
	}
	return count
}
