package xmlscan

import "strings"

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
			value.WriteByte(space)
			raw = raw[2:]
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
