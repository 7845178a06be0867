package record

import (
	"crypto/sha256"
	"strconv"
	"strings"
)

// Digest is the first half of a SHA-256 sum, which fits PostgreSQL's uuid.
type Digest [16]byte

// Sum returns the digest of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(sum[:])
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
