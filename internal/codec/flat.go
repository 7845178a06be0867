package codec

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/internal/idoc"
)

// flatForm is SAP's file format since release 4.0: for each IDoc a control
// record, then a data record for each segment, all in columns of fixed width.
type flatForm struct{}

const (
	controlName   = idoc.ControlRecord
	controlLength = idoc.ControlLength
	dataLength    = 1063
	maxFlatRecord = 16 << 10 // bytes; far more than any real one

	// Where the parts of a data record's header start.
	atIDs    = 30 // MANDT and DOCNUM, as in the control record
	atDocnum = 33
	atNumber = 49 // SEGNUM
	atParent = 55 // PSGNUM
	atLevel  = 61 // HLEVEL
	atData   = idoc.HeaderLength

	controlIDs  = 10 // where MANDT and DOCNUM start in the control record
	controlType = 39 // and IDOCTYP
	typeWidth   = 30
)

// flatStyle is the part of a Style that concerns flat files. With no Newline, records have fixed lengths.
type flatStyle struct {
	// ControlLength is what a control record is padded to.
	ControlLength int `json:"control_length,omitempty"`
	// Segments has each segment name of the message, the most frequent first.
	Segments []segmentStyle `json:"segments,omitempty"`
	// Padding is how other segments are padded: not at all, paddedToFields or paddedToRecord.
	Padding string `json:"padding,omitempty"`
	// These say that a part of the header is blank.
	NoIDs     bool `json:"no_ids,omitempty"`
	NoNumbers bool `json:"no_numbers,omitempty"`
	NoParents bool `json:"no_parents,omitempty"`
	// HasForeignRecords says that records of an IDoc without a control record have their own position. It
	// distinguishes the message from the one that storage format 1 made of the same file.
	HasForeignRecords bool `json:"strays,omitempty"`
}

const (
	paddedToFields = "fields"
	paddedToRecord = "record"
)

type segmentStyle struct {
	Name   string `json:"name"`
	Length int    `json:"length,omitempty"` // that its records are padded to
	Level  string `json:"level"`
	// InCharacters says that records of different sizes in bytes have that length.
	InCharacters bool `json:"in_characters,omitempty"`
}

// flatRecord is a line, or a record of fixed length in a file without line ends.
type flatRecord struct {
	text string // without the blanks at its end
	pad  int    // how many there were
	end  string // the line end
}

// cutRecord takes the first record off a text that holds all of it.
func (s *Style) cutRecord(text string, m measure) (r flatRecord, rest string) {
	line := text[:min(len(text), maxFlatRecord)]
	if s.Newline == "" {
		line, _ = m.cut(line, s.fixedLength(line))
	}
	for _, end := range [...]byte{'\n', '\r'} {
		if at := strings.IndexByte(line, end); at >= 0 {
			line = line[:at]
		}
	}
	r.text, rest = trimPadding(line), text[len(line):]
	r.pad = len(line) - len(r.text)
	if strings.HasPrefix(rest, "\r\n") {
		r.end = rest[:2]
	} else if rest != "" && (rest[0] == '\n' || rest[0] == '\r') {
		r.end = rest[:1]
	}
	return r, rest[len(r.end):]
}

// fixedLength returns the length of a record in a file without line ends.
func (s *Style) fixedLength(record string) int {
	if isControl(record) {
		return max(s.ControlLength, controlLength)
	}
	return dataLength
}

func isControl(record string) bool { return strings.HasPrefix(record, controlName) }

// isBlank is also true of the Ctrl-Z with which DOS ended a file.
func (r *flatRecord) isBlank() bool {
	return r.text == "" || r.text[0] <= ' ' && strings.Trim(r.text, " \t\x1a") == ""
}

func (r *flatRecord) length(m measure) int { return m.length(r.text) + r.pad }

func (r *flatRecord) name() string { return trimPadding(r.text[:min(len(r.text), atIDs)]) }

func (r *flatRecord) data() string { return r.text[min(len(r.text), atData):] }

// number returns a number of the header. It is not ok if that is blank, or not a number.
func (r *flatRecord) number(from, to int) (_ int, ok bool) {
	digits := strings.Trim(columns(r.text, from, to), " ")
	if digits == "" {
		return 0, false
	}
	n, err := strconv.Atoi(digits)
	return n, err == nil
}

// columns returns a part of a record that is in ASCII up to its end, with the blanks that it may have lost.
func columns(record string, from, to int) string {
	if len(record) >= to {
		return record[from:to]
	}
	return (record + spaces)[from:to]
}

const spaces = "                                                                                "

// trimPadding is strings.TrimRight for records, most of which is padding.
func trimPadding(s string) string {
	for len(s) >= 64 && s[len(s)-64:] == spaces[:64] {
		s = s[:len(s)-64]
	}
	for len(s) >= 8 && s[len(s)-8:] == spaces[:8] {
		s = s[:len(s)-8]
	}
	for len(s) > 0 && s[len(s)-1] == ' ' {
		s = s[:len(s)-1]
	}
	return s
}

func appendSpaces(dst []byte, n int) []byte {
	for dst = slices.Grow(dst, max(n, 0)); n > 0; n -= len(spaces) {
		dst = append(dst, spaces[:min(n, len(spaces))]...)
	}
	return dst
}

// numberer gives the data records of a document their SEGNUM and PSGNUM. The
// reader and the writer both run it, so only the numbers that differ are stored.
//
// Stored numbers are valid only while the document has the same records. So the numberer also hashes the
// series of records, and after rows are inserted or deleted, all records are renumbered.
type numberer struct {
	style     *Style
	explicit  bool // it writes the numbers even if the style leaves them blank
	last      int
	series    uint64
	irregular bool // some record has numbers of its own
}

// appendUsual appends the numbers of the next record.
func (n *numberer) appendUsual(dst []byte, parent int) []byte {
	return appendNumber(appendNumber(dst, n.last+1, n.style.NoNumbers && !n.explicit), parent, n.style.NoParents && !n.explicit)
}

func appendNumber(dst []byte, number int, blank bool) []byte {
	if blank {
		return append(dst, spaces[:atParent-atNumber]...)
	}
	for unit := 100_000; unit > 0; unit /= 10 {
		dst = append(dst, byte('0'+number/unit%10))
	}
	return dst
}

// count advances past a record. Own is empty if the record has the usual numbers. Seq is its row's, or 0.
func (n *numberer) count(seq int32, own string) (number int) {
	n.last++
	step := uint64(uint32(seq)) << 1
	if own != "" {
		if given, err := strconv.Atoi(own[:atParent-atNumber]); err == nil && given >= 0 {
			n.last = given
		}
		n.irregular, step = true, step|1
	}
	const prime = 1099511628211 // FNV's
	n.series = (n.series ^ (step + 1)) * prime
	return n.last
}

func (n *numberer) sum() string { return string(binary.BigEndian.AppendUint64(nil, n.series)) }
