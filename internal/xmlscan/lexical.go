package xmlscan

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A lexer checks the productions of XML in a text, and advances past them. It keeps
// its first fault, and is at the end then, so that its callers need not check for one.
type lexer struct {
	text  string
	at    int
	fault *Error
}

func (l *lexer) stop(fault *Error) { l.fault, l.at = cmp.Or(l.fault, fault), len(l.text) }

func (l *lexer) fail(at int, format string, args ...any) {
	if l.fault == nil {
		l.stop(errorAt(at, format, args...))
	}
}

// expected reports that the next character is not what the grammar wants. A missing or
// illegal character is the better explanation, so it comes first.
func (l *lexer) expected(what string) {
	r, _ := l.peekChar()
	l.fail(l.at, "expected %s, found %q", what, r)
}

// peek returns the next byte, or 0 at the end.
func (l *lexer) peek() byte {
	if uint(l.at) < uint(len(l.text)) {
		return l.text[l.at]
	}
	return 0
}

func (l *lexer) accept(b byte) bool {
	found := l.peek() == b
	if found {
		l.at++
	}
	return found
}

func (l *lexer) expect(b byte) {
	if !l.accept(b) {
		l.expected("'" + string(rune(b)) + "'")
	}
}

// skip accepts and returns any number of bytes of a class.
func (l *lexer) skip(c class) string {
	start := l.at
	l.at = skip(l.text, start, c)
	return l.text[start:l.at]
}

// peekChar checks the next character. After a fault, its size is 0.
func (l *lexer) peekChar() (r rune, size int) {
	rest := l.text[l.at:]
	switch r, size = utf8.DecodeRuneInString(rest); {
	case !utf8.FullRuneInString(rest):
		l.stop(errTruncated)
	case r == utf8.RuneError && size == 1:
		l.fail(l.at, "byte 0x%02X is not valid UTF-8: the file seems to be in another encoding than its XML declaration says", rest[0])
		l.fault.NotUTF8 = true
	case IsControl(r):
		l.fail(l.at, "XML does not allow the character %U; remove it, or write it as &#%d;", r, r)
	case !IsChar(r):
		l.fail(l.at, "XML does not allow the character %U; remove it", r)
	default:
		return r, size
	}
	return 0, 0
}

func (l *lexer) char() {
	_, size := l.peekChar()
	l.at += size
}

// name succeeds only if a whole character follows the name.
func (l *lexer) name() string {
	start := l.at
	name := l.skip(namePart)
	if l.at < len(l.text) && l.text[l.at] < utf8.RuneSelf && classes[l.text[start]]&nameStart != 0 && len(name) <= MaxName {
		return name
	}
	switch l.at = nameEnd(l.text, start); {
	case l.at == start:
		l.expected("a name")
	case l.at-start > MaxName:
		l.fail(start, "a name is longer than %d bytes; shorten it", MaxName)
	}
	l.peekChar()
	return l.text[start:l.at]
}

// blanks accepts one white space character or more.
func (l *lexer) blanks() {
	if l.skip(blank) == "" {
		l.expected("a blank")
	}
}

// keyword accepts one of words, none of which may begin another.
func (l *lexer) keyword(words ...string) string {
	for _, word := range words {
		if rest := l.text[l.at:]; strings.HasPrefix(rest, word) {
			l.at += len(word)
			return word
		} else if strings.HasPrefix(word, rest) {
			l.stop(errTruncated)
		}
	}
	l.expected(strings.Join(words, " or "))
	return ""
}

// through accepts any legal characters, and then the first closer.
func (l *lexer) through(closer string) {
	body, _, _ := strings.Cut(l.text[l.at:], closer)
	for end := l.at + len(body); l.at < end; {
		if l.at = skip(l.text[:end], l.at, legal); l.at < end {
			l.char()
		}
	}
	l.keyword(closer)
}

// characterData accepts text up to the next '<'.
func (l *lexer) characterData() (escaped bool) {
	for l.skip(plain); l.fault == nil && l.peek() != '<'; l.skip(plain) {
		escaped = escaped || l.peek() < utf8.RuneSelf
		switch {
		case l.peek() == '&':
			l.reference()
		case l.peek() == '>' && strings.HasSuffix(l.text[:l.at], "]]"):
			l.fail(l.at-2, "text may not contain ]]>; write ]]&gt;")
		default:
			l.char()
		}
	}
	return escaped
}

// value accepts an attribute's value, up to its closing quote.
func (l *lexer) value(quote byte) string {
	start := l.at
	for l.skip(plain); l.fault == nil && l.peek() != quote; l.skip(plain) {
		switch l.peek() {
		case '&':
			l.reference()
		case '<':
			l.fail(l.at, "an attribute value may not contain <; write &lt;, or add the missing closing quote")
		default:
			l.char()
		}
	}
	return l.text[start:l.at]
}

var predefined = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// reference accepts a reference from its '&' on, and returns its character unless there is a fault.
func (l *lexer) reference() rune {
	start := l.at
	if l.at++; l.accept('#') {
		return l.charReference(start)
	}
	r, isPredefined := predefined[l.name()]
	if !l.accept(';') && l.fault != errTruncated {
		l.fault = nil // a stray & is the better explanation
		l.fail(start, "& does not begin a reference; write &amp;")
	} else if !isPredefined {
		l.fail(start, "the entity %s is not one of the five predefined, and no other is expanded; write the text itself", l.text[start:l.at])
	}
	return r
}

func (l *lexer) charReference(start int) rune {
	class, base := decimal, 10
	if l.accept('x') {
		class, base = hexadecimal, 16
	}
	digits := l.skip(class)
	number, _ := strconv.ParseInt(digits, base, 32) // one that is too large gives the largest, which is no character
	switch r := rune(number); {
	case l.at == len(l.text):
		l.stop(errTruncated)
	case digits == "" || !l.accept(';'):
		l.fail(start, "malformed character reference; write it as &#228; or &#xE4;")
	case r == 0:
		l.fail(start, "the reference is to U+0000, which XML does not allow and PostgreSQL cannot store; remove it")
	case !IsChar(r) && !IsControl(r):
		l.fail(start, "the reference is to a character that XML does not allow; remove it")
	default:
		return r
	}
	return 0
}

// comment accepts what follows "<!--".
func (l *lexer) comment() {
	if l.through("--"); l.at == len(l.text) {
		l.stop(errTruncated)
	} else if !l.accept('>') {
		l.fail(l.at-2, "a comment may not contain --; remove one hyphen")
	}
}

// instruction accepts what follows "<?", and reports whether it has the target that only the declaration may have.
func (l *lexer) instruction() (isDeclaration bool) {
	target := l.name()
	if l.skip(blank) != "" {
		l.through("?>")
	} else {
		l.keyword("?>")
	}
	return strings.EqualFold(target, "xml")
}

// scanLeaf is the fast path for what most of a business document consists of:
// <name>plain text</name>, short and with an ASCII name. It returns the indexes
// after the name and after the element, or zeros if anything else is at start,
// well-formed or not.
func scanLeaf(text string, start int) (nameEnd, end int) {
	if len(text)-start < len("<a></a>") || text[start] != '<' || classes[text[start+1]]&nameStart == 0 {
		return 0, 0
	}
	nameEnd = skip(text, start+2, namePart)
	if nameEnd == len(text) || text[nameEnd] != '>' {
		return 0, 0
	}
	i := skip(text, nameEnd+1, plain)
	for i < len(text) && text[i] >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || !IsChar(r) {
			return 0, 0
		}
		i = skip(text, i+size, plain)
	}
	name := text[start+1 : nameEnd+1] // with its '>'
	end = i + len("</") + len(name)
	if end > len(text) || end-start > MaxName || text[i:i+2] != "</" || text[i+2:end] != name {
		return 0, 0
	}
	return nameEnd, end
}
