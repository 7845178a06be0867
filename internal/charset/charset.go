// Package charset converts messages to UTF-8 and back without losing a byte.
package charset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark. It is decoded like any character, so it comes back with the text.
const BOM = "\uFEFF"

// Charset is a character encoding. The zero Charset is UTF-8.
type Charset struct {
	name      string
	encoding  encoding.Encoding
	amendment *amendment // may be nil
}

// aliases has the names that programs write, and that neither index has in its real meaning.
var aliases = map[string]string{
	"ascii": "us-ascii", "latin-1": "latin1", "latin-2": "latin2", "latin9": "latin-9", "macroman": "macintosh", "mac-roman": "macintosh",
	"uhc": "euc-kr", "euckr": "euc-kr", "eucjp": "euc-jp", "euc-cn": "gbk", "big-5": "big5", "tis620": "tis-620",
	"windows-932": "shift_jis", "windows-949": "euc-kr", "windows-950": "big5-windows", "windows-54936": "gb18030", "windows-65001": "utf-8",
	"utf-16": "utf-16be", // a byte order mark, if there is one, has overridden this name
}

var (
	isoPart  = regexp.MustCompile(`^(?:iso-?)?8859-?(\d+)$`)
	codePage = regexp.MustCompile(`^(?:x-)?(?:cp|ms|win|windows)-?(\d+)$`)
)

// Lookup returns the charset with a name. The empty name is UTF-8. IANA's index comes
// first, because that of HTML takes Latin-1 and ASCII for Windows-1252.
func Lookup(name string) (Charset, error) {
	written := strings.ToLower(cmp.Or(strings.TrimSpace(name), "utf-8"))
	if written == "utf-8" { // as most files say, and the search is slow
		return Charset{}, nil
	}
	hyphenated := isoPart.ReplaceAllString(strings.ReplaceAll(written, "_", "-"), "iso-8859-$1")
	spelled := codePage.ReplaceAllString(hyphenated, "windows-$1")
	spelled, isWindows := strings.CutSuffix(cmp.Or(aliases[spelled], spelled), strings.ToLower(windowsSuffix))
	for _, index := range []func(string) (encoding.Encoding, error){ianaindex.IANA.Encoding, htmlindex.Get} {
		for _, spelling := range []string{spelled, written, codePage.ReplaceAllString(hyphenated, "cp$1")} {
			found, _ := index(spelling)
			switch canonical := nameOf(found); {
			case found == unicode.UTF8:
				return Charset{}, nil
			case canonical == "" || found == encoding.Replacement:
			case isWindows && windowsCodes[found] != nil:
				return Charset{canonical + windowsSuffix, found, windowsCodes[found]()}, nil
			default:
				return Charset{canonical, found, controlBytes()[found]}, nil
			}
		}
	}
	return Charset{}, fmt.Errorf("the encoding %q is not supported; use a name such as UTF-8, ISO-8859-1 or windows-1252", name)
}

// nameOf returns "" for an encoding that has no standard name, and for nil.
func nameOf(e encoding.Encoding) string {
	name, _ := ianaindex.MIME.Name(e)
	return name
}

// WindowsVariant returns the name of the charset that reads the same as c, but writes some characters as Windows does. It is "" if there is none.
func (c Charset) WindowsVariant() string {
	if c.amendment != nil || windowsCodes[c.encoding] == nil {
		return ""
	}
	return c.name + windowsSuffix
}

var declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']([^"']*)`)

// Of returns the charset of a message that starts with head. As in RFC 7303, a
// byte order mark decides, then the given name, then an XML declaration.
func Of(head, given string) (Charset, error) {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(head, prefix) })
	}
	switch { // without a mark, UTF-16 shows in the start of XML, or of a flat IDoc's EDI_DC40
	case starts(BOM):
		return Charset{}, nil
	case starts("\xFF\xFE", "<\x00", "E\x00D"):
		return Lookup("UTF-16LE")
	case starts("\xFE\xFF", "\x00<", "\x00E\x00"):
		return Lookup("UTF-16BE")
	case given != "":
		return Lookup(given)
	}
	// A declaration that can be read bytewise is not in UTF-16, whatever it says.
	if match := declaration.FindStringSubmatch(head); match != nil && !strings.HasPrefix(strings.ToUpper(match[1]), "UTF-16") {
		return Lookup(match[1])
	}
	return Charset{}, nil
}

// Name returns the name under which Lookup finds c. It is empty for UTF-8.
func (c Charset) Name() string { return c.name }

// String returns the name for people, and for overriding a declaration.
func (c Charset) String() string { return cmp.Or(strings.TrimSuffix(c.name, windowsSuffix), "UTF-8") }

// IsUnicode reports whether c has every character.
func (c Charset) IsUnicode() bool { return c.encoding == nil || strings.HasPrefix(c.name, "UTF-") }

// Has reports whether c can encode r.
func (c Charset) Has(r rune) bool {
	if r < utf8.RuneSelf || c.IsUnicode() || c.IsAdded(r) {
		return true
	}
	if table, ok := c.encoding.(*charmap.Charmap); ok {
		_, has := table.EncodeRune(r)
		return has
	}
	_, err := c.encoding.NewEncoder().String(string(r))
	return err == nil
}

// Units returns how many code units c needs for r. They are bytes, except in UTF-16.
func (c Charset) Units(r rune) int {
	_, singleByte := c.encoding.(*charmap.Charmap)
	switch {
	case r < utf8.RuneSelf || singleByte:
		return 1
	case c.encoding == nil:
		return utf8.RuneLen(r)
	case c.IsUnicode():
		return utf16.RuneLen(r)
	}
	// The first call writes the escape sequence, in an encoding that has them.
	encoder := c.encoding.NewEncoder()
	in := []byte(string(r))
	out := make([]byte, 16)
	_, _, _ = encoder.Transform(out, in, false)
	n, _, _ := encoder.Transform(out, in, false)
	return max(n, 1)
}

// Preview decodes the start of a text as well as it can, to detect its format.
func (c Charset) Preview(head string) string {
	if c.encoding != nil {
		head, _, _ = transform.String(c.decoder(), head)
	}
	return head
}

// NewWriter returns a writer that encodes UTF-8 into w. Close flushes it and leaves w open.
func (c Charset) NewWriter(w io.Writer) io.WriteCloser {
	if c.encoding == nil {
		return unchanged{w}
	}
	return transform.NewWriter(w, c.encoder())
}

type unchanged struct{ io.Writer }

func (unchanged) Close() error { return nil }

// WouldGarble reports whether c is plainly the wrong charset for a message that starts with head. The message is then valid UTF-8,
// which text in another charset hardly ever is. It also declares UTF-8 and goes beyond ASCII, or has a byte for which [Charset.IsAdded] holds.
func (c Charset) WouldGarble(head string, message io.Reader) (bool, error) {
	if c.encoding == nil {
		return false, nil
	}
	declaresUTF8 := false
	if match := declaration.FindStringSubmatch(head); match != nil {
		declared, err := Lookup(match[1])
		declaresUTF8 = err == nil && declared.encoding == nil
	}
	if !declaresUTF8 && controlBytes()[c.encoding] == nil {
		return false, nil
	}
	var seen byteSet
	_, err := io.Copy(&seen, transform.NewReader(message, encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return false, nil
	}
	for b := rune(utf8.RuneSelf); b <= 0xFF; b++ {
		if seen[b] && (declaresUTF8 || c.IsAdded(b)) {
			return true, err
		}
	}
	return false, err
}

// byteSet has each byte that was written to it.
type byteSet [256]bool

func (s *byteSet) Write(p []byte) (int, error) {
	for _, b := range p {
		s[b] = true
	}
	return len(p), nil
}

// LossError reports bytes that would not come back after decoding.
type LossError struct {
	Charset string
	Line    int
}

func (e *LossError) Error() string {
	return "these bytes are not valid " + e.Charset + "; name the file's real encoding with --encoding"
}

// NewReader returns a reader that decodes r into UTF-8. It fails with a
// [*LossError] where encoding the text again would not give r's bytes.
// UTF-8 passes through, for the parsers to check.
func (c Charset) NewReader(r io.Reader) io.Reader {
	if c.encoding == nil {
		return r
	}
	d := &decoder{loss: LossError{Charset: c.String(), Line: 1}}
	d.text = transform.NewReader(io.TeeReader(r, &d.unmatched.Buffer), c.decoder())
	d.encoder = c.NewWriter(&d.unmatched)
	return d
}

// decoder encodes what it has decoded, because x/text replaces bad bytes silently.
type decoder struct {
	text      io.Reader
	encoder   io.WriteCloser
	unmatched matchingWriter
	loss      LossError
}

func (d *decoder) Read(p []byte) (int, error) {
	n, err := d.text.Read(p)
	for line := range bytes.Lines(p[:n]) {
		if _, err := d.encoder.Write(line); err != nil {
			return 0, &d.loss
		}
		if line[len(line)-1] == '\n' {
			d.loss.Line++
		}
	}
	if errors.Is(err, io.EOF) && (d.encoder.Close() != nil || d.unmatched.Len() > 0) {
		return 0, &d.loss
	}
	return n, err
}

// matchingWriter is a writer that accepts only the bytes in its buffer.
type matchingWriter struct{ bytes.Buffer }

func (w *matchingWriter) Write(p []byte) (int, error) {
	if !bytes.Equal(p, w.Next(len(p))) {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}
