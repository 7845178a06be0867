package metadata

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// Mappings may use more than the library's YAML 1.1. This file hides the difference from it.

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
