package metadata

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/idocdb/internal/charset"
	"example.com/idocdb/internal/xmlscan"
)

// Text returns the bytes of a mapping's file as UTF-8, with \n line ends and no byte order mark.
// Parameters stay as they are written.
//
// The result holds only characters that XML allows, so U+FFFF is free to mark places in it.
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

// recode passes source through edit as UTF-8, with its byte order mark and its line ends.
func recode(source []byte, edit func(string) (string, error)) ([]byte, error) {
	encoding, err := charset.Of(string(source[:min(len(source), 4)]), "")
	if err != nil {
		return nil, err
	}
	decoded, err := io.ReadAll(encoding.NewReader(bytes.NewReader(source)))
	if err != nil {
		return nil, err
	}
	text, err := edit(string(decoded))
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	w := encoding.NewWriter(&encoded)
	if _, err := io.WriteString(w, text); err != nil {
		return nil, err
	}
	err = w.Close()
	return encoded.Bytes(), err
}

// isXMLText reports whether XML allows every character of text.
func isXMLText(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !xmlscan.IsChar(r) })
}
