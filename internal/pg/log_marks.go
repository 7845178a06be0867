package pg

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/cespare/xxhash/v2"
)

// marks has a checksum of a log up to the end of each line that is not empty, without the line end. So a version
// that ends with a whole line is recognized even when the original is gone, and some records with it.
type marks struct {
	sums    []byte
	hash    xxhash.Digest
	isEnded bool // the last line has a line end
}

const (
	markSize = 4
	// Only the first million lines have marks. Without the original, logs that agree so far count as versions of one.
	maxMarksSize = 1_000_000 * markSize
)

func marksOf(log io.Reader) (*marks, error) {
	m := &marks{isEnded: true}
	m.hash.Reset()
	_, err := io.Copy(m, log)
	if !m.isEnded {
		m.add()
	}
	return m, err
}

func (m *marks) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0 && len(m.sums) < maxMarksSize; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			_, _ = m.hash.Write(rest) // it never fails
			m.isEnded = false
			break
		}
		if _, _ = m.hash.Write(rest[:end]); end > 0 || !m.isEnded {
			m.add()
		}
		_, _ = m.hash.Write(rest[end : end+1])
		rest, m.isEnded = rest[end+1:], true
	}
	return len(p), nil
}

func (m *marks) add() { m.sums = binary.BigEndian.AppendUint32(m.sums, uint32(m.hash.Sum64())) }

// tail returns the last two marks, and their offset.
func (m *marks) tail() (sums []byte, offset int) {
	offset = max(len(m.sums)-2*markSize, 0)
	return m.sums[offset:], offset
}

// agreement is how far the marks of a longer log show that it starts with this one.
type agreement int

const (
	disagrees agreement = iota
	mayAgree            // only its original can tell
	agreesBeforeLastLine
	agrees
)

// compare takes the marks that a longer log has in the place of the tail. They are nil if it has none at all.
func (m *marks) compare(longer []byte) agreement {
	tail, offset := m.tail()
	switch {
	case longer == nil:
		return mayAgree
	case bytes.Equal(longer, tail):
		return agrees
	case m.isEnded || len(tail) > markSize && !bytes.HasPrefix(longer, tail[:markSize]):
		return disagrees
	case offset == 0: // all logs of a program may have the same first line
		return mayAgree
	}
	return agreesBeforeLastLine
}
