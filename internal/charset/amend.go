package charset

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/transform"
)

// An amendment has the characters that real programs read or write in another way than x/text does.
type amendment struct{ reading, writing exceptions }

// controlBytes gives each part of ISO 8859 the control characters 0x80 to 0x9F, which x/text has in only two of them.
var controlBytes = sync.OnceValue(func() map[encoding.Encoding]*amendment {
	all := map[encoding.Encoding]*amendment{}
	for _, e := range charmap.All {
		if !strings.HasPrefix(nameOf(e), "ISO-8859") && e != charmap.Windows874 { // the latter stands for part 11
			continue
		}
		a := new(amendment)
		for b := byte(0x80); b < 0xA0; b++ {
			raw := string([]byte{b})
			if text, _ := e.NewDecoder().String(raw); text == string(utf8.RuneError) {
				a.reading.add(raw, string(rune(b)))
				a.writing.add(string(rune(b)), raw)
				all[e] = a
			}
		}
	}
	return all
})

// windowsSuffix ends the name of a charset in which a character with two codes is written as Windows writes it.
const windowsSuffix = "-Windows"

// windowsCodes has those charsets. For such common characters as 港 and 髙, x/text writes the other code.
var windowsCodes = map[encoding.Encoding]func() *amendment{
	traditionalchinese.Big5: preferring(traditionalchinese.Big5, func(code string) bool {
		return "\xA1" <= code && code < "\xC6\xA1" || "\xC9" <= code && code < "\xF9\xD6"
	}),
	japanese.ShiftJIS: preferring(japanese.ShiftJIS, func(code string) bool { return code < "\xED" || "\xEF" <= code }),
}

func preferring(e encoding.Encoding, isPreferred func(code string) bool) func() *amendment {
	return sync.OnceValue(func() *amendment {
		a, decoder, encoder := new(amendment), e.NewDecoder(), e.NewEncoder()
		for n := 0x8140; n < 0xFD00; n++ {
			code := string([]byte{byte(n >> 8), byte(n)})
			text, _ := decoder.String(code)
			if other, err := encoder.String(text); err == nil && len(other) == len(code) && isPreferred(code) && !isPreferred(other) {
				a.writing.add(text, code)
			}
		}
		return a
	})
}

// exceptions has what is written in place of some byte sequences, which all have the same length.
type exceptions struct {
	table  map[string]string
	starts [256]bool
	length int
}

func (e *exceptions) add(from, to string) {
	if e.table == nil {
		e.table = map[string]string{}
	}
	e.table[from], e.starts[from[0]], e.length = to, true, len(from)
}

// find returns the index of the first exception in src, or else its length, and what takes its place.
// It looks no further than the output has room for, since each buffer of a large text would search all the rest again.
func (e *exceptions) find(src []byte, room int) (at int, replacement string) {
	for i, b := range src[:min(len(src), (room+1)*utf8.UTFMax)] {
		if e.starts[b] && i+e.length <= len(src) {
			if to, ok := e.table[string(src[i:i+e.length])]; ok {
				return i, to
			}
		}
	}
	return len(src), ""
}

// amended leaves all but the exceptions to a transformer that has no state.
type amended struct {
	transform.Transformer
	*exceptions
}

func (a amended) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, _ error) {
	for {
		at, replacement := a.find(src[nSrc:], len(dst)-nDst)
		written, read, err := a.Transformer.Transform(dst[nDst:], src[nSrc:nSrc+at], atEOF || replacement != "")
		if nDst, nSrc = nDst+written, nSrc+read; err != nil || replacement == "" {
			return nDst, nSrc, err
		}
		if len(dst)-nDst < len(replacement) {
			return nDst, nSrc, transform.ErrShortDst
		}
		nDst, nSrc = nDst+copy(dst[nDst:], replacement), nSrc+a.length
	}
}

func (c Charset) decoder() transform.Transformer {
	if c.amendment == nil {
		return c.encoding.NewDecoder()
	}
	return amended{c.encoding.NewDecoder(), &c.amendment.reading}
}

func (c Charset) encoder() transform.Transformer {
	if c.amendment == nil {
		return c.encoding.NewEncoder()
	}
	return amended{c.encoding.NewEncoder(), &c.amendment.writing}
}

// IsAdded reports whether r is a control character that c has only through its amendment.
func (c Charset) IsAdded(r rune) bool {
	return r < 0xA0 && c.amendment != nil && c.amendment.reading.starts[r]
}

// HasAdded reports whether text has such a character.
func (c Charset) HasAdded(text string) bool {
	return c.amendment != nil && strings.Contains(text, "\xC2") && strings.ContainsFunc(text, c.IsAdded)
}
