package record

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Digest stands for some bytes. It fits PostgreSQL's uuid.
type Digest [16]byte

// Sum returns the first half of the SHA-256 sum of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(sum[:])
}

// Checksum is a digest that only has to notice a change, and takes a fraction
// of the time of Sum: the length of data, and its XXH64.
func Checksum(data []byte) (d Digest) {
	binary.BigEndian.PutUint64(d[:8], uint64(len(data)))
	binary.BigEndian.PutUint64(d[8:], xxhash.Sum64(data))
	return d
}

// Identity is equal for two arrivals that are the same document, or versions of it.
// Without a mapping there is none, and it is zero.
func (a *Arrival) Identity() Digest {
	switch {
	case a.Mapping == nil:
		return Digest{}
	case a.Key == nil:
		return Sum([]byte(a.Mapping.Name + "\x00\x00" + string(a.Content[:]) + strconv.Itoa(a.Occurrence)))
	default:
		return Sum([]byte(a.Mapping.Name + "\x00\x01" + strings.Join(a.Key, "\x00")))
	}
}
