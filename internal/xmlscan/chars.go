package xmlscan

import (
	"strings"
	"unicode/utf8"
)

const (
	// XMLNamespace is what the prefix xml stands for in every document.
	XMLNamespace = "http://www.w3.org/XML/1998/namespace"
	// XSINamespace is the namespace of the attributes xsi:nil and xsi:type.
	XSINamespace = "http://www.w3.org/2001/XMLSchema-instance"
	// SOAP11 is the namespace of an envelope in SOAP 1.1.
	SOAP11 = "http://schemas.xmlsoap.org/soap/envelope/"
	// SOAP12 is the namespace of an envelope in SOAP 1.2.
	SOAP12 = "http://www.w3.org/2003/05/soap-envelope"
)

// IsSOAP reports whether a namespace is that of a SOAP envelope.
func IsSOAP(namespace string) bool { return namespace == SOAP11 || namespace == SOAP12 }

// IsWrapper reports whether a namespace is that of a transport wrapper: SOAP, or a Standard Business Document.
func IsWrapper(namespace string) bool {
	return IsSOAP(namespace) || namespace == "http://www.unece.org/cefact/namespaces/StandardBusinessDocumentHeader"
}

// A class is a set of ASCII bytes. Bytes beyond ASCII belong to none, so that
// every tight loop stops at them and leaves them to be decoded.
type class uint8

const (
	blank     class = 1 << iota
	nameStart       // may begin a name
	namePart        // may continue a name
	legal           // may appear in a document
	plain           // stands for itself, and is not usually escaped
	decimal
	hexadecimal
)

// classes is never written after this.
var classes = func() (table [256]class) {
	add := func(c class, members string) {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	for b := ' '; b < utf8.RuneSelf; b++ {
		table[b] = legal
		if !strings.ContainsRune(`<>&"'`, b) {
			table[b] |= plain
		}
	}
	add(legal|blank, " \t\n\r")
	add(plain, "\t\n")
	add(nameStart|namePart, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_:")
	add(namePart, "0123456789-.")
	add(decimal|hexadecimal, "0123456789")
	add(hexadecimal, "abcdefABCDEF")
	return table
}()

// skip returns the index of the first byte from i on that is not in c.
func skip(text string, i int, c class) int {
	for uint(i) < uint(len(text)) && classes[text[i]]&c != 0 {
		i++
	}
	return i
}

// IsBlank reports whether s holds nothing but XML white space.
func IsBlank(s string) bool { return skip(s, 0, blank) == len(s) }

// IsControl reports whether r is a control character that XML 1.0 forbids, and XML 1.1 allows as a reference.
func IsControl(r rune) bool { return 0 < r && r < ' ' && !IsChar(r) }

// IsChar reports whether XML 1.0 allows r, raw or as a reference.
func IsChar(r rune) bool {
	return 0x20 <= r && r <= 0xD7FF || r == '\t' || r == '\n' || r == '\r' ||
		0xE000 <= r && r <= 0xFFFD || 0x10000 <= r && r <= utf8.MaxRune
}

// IsName reports whether s is an XML name of at most [MaxName] bytes.
func IsName(s string) bool {
	return s != "" && len(s) <= MaxName && nameEnd(s, 0) == len(s)
}

// IsLocalName reports whether s is an XML name without a colon, of any length. A prefix must be one too.
func IsLocalName(s string) bool {
	return s != "" && !strings.Contains(s, ":") && nameEnd(s, 0) == len(s)
}

// SplitName cuts a name at its first colon. A name that has none, or nothing
// on one side of it, is all local.
func SplitName(name string) (prefix, local string) {
	i := 0
	for i < len(name) && name[i] != ':' { // names are so short that IndexByte is slower
		i++
	}
	if 0 < i && i < len(name)-1 {
		return name[:i], name[i+1:]
	}
	return "", name
}

// nameEnd returns the index after the name at text[start], or start if there
// is none.
func nameEnd(text string, start int) int {
	i := start
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 || !isNameStart(r) && (i == start || !isNamePart(r)) {
			break
		}
		i = skip(text, i+size, namePart)
	}
	return i
}

func isNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return classes[r]&nameStart != 0
	}
	return 0xC0 <= r && r <= 0x2FF && r != 0xD7 && r != 0xF7 ||
		0x370 <= r && r <= 0x1FFF && r != 0x37E ||
		r == 0x200C || r == 0x200D ||
		0x2070 <= r && r <= 0x218F ||
		0x2C00 <= r && r <= 0x2FEF ||
		0x3001 <= r && r <= 0xD7FF ||
		0xF900 <= r && r <= 0xFDCF ||
		0xFDF0 <= r && r <= 0xFFFD ||
		0x10000 <= r && r <= 0xEFFFF
}

// isNamePart covers the characters that may continue a name but not begin one.
func isNamePart(r rune) bool {
	if r < utf8.RuneSelf {
		return classes[r]&namePart != 0
	}
	return r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// Unescape returns the value of raw content that has no child elements:
// references are resolved, CDATA is unwrapped, comments and instructions are
// dropped, and line ends become LF. What is ill-formed stays as it is. If
// nothing changes, nothing is allocated.
func Unescape(raw string) string { return unescape(raw, "&<\r", '\n') }

// UnescapeAttribute returns the value of a raw attribute: references are
// resolved, and each literal tab or line end becomes a blank.
func UnescapeAttribute(raw string) string { return unescape(raw, "&\t\n\r", ' ') }

// unescape interprets the bytes in special; white space among them becomes space.
func unescape(raw, special string, space byte) string {
	i := strings.IndexAny(raw, special)
	if i < 0 {
		return raw
	}
	var value strings.Builder
	value.Grow(len(raw))
	for ; i >= 0; i = strings.IndexAny(raw, special) {
		value.WriteString(raw[:i])
		raw = raw[i:]
		switch {
		case raw[0] == '&':
			l := lexer{text: raw}
			r := l.reference()
			if l.fault != nil {
				r, l.at = '&', 1
			}
			value.WriteRune(r)
			raw = raw[l.at:]
		case raw[0] == '<':
			var text string
			text, raw = CutMarkup(raw)
			value.WriteString(text)
		case strings.HasPrefix(raw, "\r\n"):
			raw = raw[1:] // the LF stands for both
		default:
			value.WriteByte(space)
			raw = raw[1:]
		}
	}
	value.WriteString(raw)
	return value.String()
}

// HasControl reports whether well-formed content refers to a character for which [IsControl] holds.
func HasControl(raw string) bool {
	for rest := raw; ; rest = rest[1:] {
		i := strings.Index(rest, "&#")
		if i < 0 {
			return false
		}
		rest = rest[i:]
		if l := (lexer{text: rest}); IsControl(l.reference()) {
			return strings.ContainsFunc(Unescape(raw), IsControl) // it may be in a comment or in CDATA
		}
	}
}

// CutMarkup returns the text of the CDATA section, comment or instruction that raw begins with, and what follows.
func CutMarkup(raw string) (text, rest string) {
	var closed bool
	switch {
	case strings.HasPrefix(raw, "<![CDATA["):
		text, rest, closed = strings.Cut(raw[len("<![CDATA["):], "]]>")
		text = unescape(text, "\r", '\n')
	case strings.HasPrefix(raw, "<!--"):
		_, rest, closed = strings.Cut(raw[len("<!--"):], "-->")
	case strings.HasPrefix(raw, "<?"):
		_, rest, closed = strings.Cut(raw[len("<?"):], "?>")
	default:
		return "<", raw[1:]
	}
	if !closed {
		return raw, ""
	}
	return text, rest
}

// IsTrue reports whether a value is XML Schema's boolean true.
func IsTrue(value string) bool {
	value = strings.Trim(value, " \t\r\n")
	return value == "true" || value == "1"
}
