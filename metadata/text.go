package metadata

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/idocdb/internal/xmlscan"
)

// Text returns the bytes of a mapping's file as UTF-8, with \n line ends and no byte order mark.
// Parameters stay as they are written.
func Text(source []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	if err != nil {
		return "", Position{1, 1}.errorf("%v; save the file as UTF-8", err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return "", positionOf(text, i).errorf("byte %#x is not UTF-8; save the file as UTF-8", text[i])
		}
		if !xmlscan.IsChar(r) {
			return "", positionOf(text, i).errorf("character %U is not allowed; remove it, or save the file as UTF-8", r)
		}
	}
	// A mark that stayed would be dropped when the text is read again.
	return strings.TrimLeft(text, "\uFEFF"), nil
}

// positionOf returns the place of a byte offset in text.
func positionOf(text string, offset int) Position {
	before := text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return Position{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1}
}

// offsetOf is the reverse of positionOf.
func offsetOf(text string, p Position) int {
	at := Position{1, 1}
	for i, r := range text {
		if at == p {
			return i
		}
		if at.Column++; r == '\n' {
			at = Position{at.Line + 1, 1}
		}
	}
	return len(text)
}

// encodeLike is the reverse of [Text]. It gives text the encoding, the byte order mark and the line ends of source.
func encodeLike(source []byte, text string) ([]byte, error) {
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(source, []byte("\uFEFF")):
		encoding = unicode.UTF8BOM
	case bytes.HasPrefix(source, []byte("\xFF\xFE")):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(source, []byte("\xFE\xFF")):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	if decoded, _ := encoding.NewDecoder().Bytes(source); bytes.Contains(decoded, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return encoding.NewEncoder().Bytes([]byte(text))
}

// isXMLText reports whether XML allows every character of text.
func isXMLText(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !xmlscan.IsChar(r) })
}

// isWord reports whether text is some printable characters, without blanks.
func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) })
}

// Mappings may use more than the library's YAML 1.1. What follows hides the difference from it.

// hiddenPlane is where characters are moved to hide them. Unicode assigns nothing there.
const hiddenPlane = 0xD0000

var versionPattern = regexp.MustCompile(`(?m)^%YAML +1\.2`)

// hide replaces the version and the ordinary characters that the library would refuse, or take for the end of a value or a line.
func hide(text string) string {
	text = versionPattern.ReplaceAllString(text, "%YAML 1.1")
	var hidden strings.Builder
	last := '\n' // apart from blanks
	for i, r := range text {
		startsLongKey := r == '?' && strings.HasPrefix(text[i:], "? ") && strings.ContainsRune("\n{,", last)
		if r == '?' && !startsLongKey || r == '%' && last != '\n' || r >= 0x7F && r <= 0x9F || r == '\u2028' || r == '\u2029' {
			r += hiddenPlane
		}
		if hidden.WriteRune(r); r != ' ' {
			last = r
		}
	}
	return hidden.String()
}

// mendedKey marks where mend took a name for a key, so that reveal can undo this inside a text.
const mendedKey = "\U000D0000"

var unmend = strings.NewReplacer(mendedKey+": ", ":", mendedKey, "")

func reveal(text string) string {
	return strings.Map(func(r rune) rune {
		if r > hiddenPlane && r <= hiddenPlane+'\u2029' {
			return r - hiddenPlane
		}
		return r
	}, unmend.Replace(text))
}

// loosePattern matches quoted texts, plain lists, a tab after a dash, and a key in braces.
var loosePattern = regexp.MustCompile(`(?m)"(?:\\.|.)*?"|'.*?'|\[[^][{}"']*\]|^ *- *\t|[{,]\s*[\w/.-]+:`)

// mend rewrites what the library cannot read, such as {format:text} and JSON's escapes. No line moves.
func mend(text string) string {
	return loosePattern.ReplaceAllStringFunc(text, func(found string) string {
		var unquoted string
		switch {
		case json.Unmarshal([]byte(found), &unquoted) == nil && strings.Contains(found, `\`):
			return strconv.Quote(unquoted)
		case found[0] == '"' || found[0] == '\'' || found[0] == '[':
			return found
		case strings.HasSuffix(found, ":"):
			return strings.TrimSuffix(found, ":") + mendedKey + ": "
		}
		return strings.TrimSuffix(found, "\t") + " "
	})
}
