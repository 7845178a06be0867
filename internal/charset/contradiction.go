package charset

import (
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// WouldGarble reports whether c is plainly the wrong charset for a message that starts with head:
// the message declares UTF-8, is valid UTF-8 and goes beyond ASCII. Text in another charset is hardly ever valid UTF-8.
func (c Charset) WouldGarble(head string, message io.Reader) (bool, error) {
	if c.encoding == nil {
		return false, nil
	}
	match := declaration.FindStringSubmatch(head)
	if match == nil {
		return false, nil
	}
	if declared, err := Lookup(match[1]); err != nil || declared.encoding != nil {
		return false, nil
	}
	var bits unionOfBits
	_, err := io.Copy(&bits, transform.NewReader(message, encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return false, nil
	}
	return bits >= 0x80, err
}

// unionOfBits has each bit that is set in a byte written to it.
type unionOfBits byte

func (u *unionOfBits) Write(p []byte) (int, error) {
	for _, b := range p {
		*u |= unionOfBits(b)
	}
	return len(p), nil
}
