package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Documents returns a unified diff of two texts of a document. If either is XML with a very long
// line, both are first broken between tags; the diff is then for reading, and not for patch.
func Documents(nameA, a, nameB, b string) string {
	a, b = wholeLines(a), wholeLines(b)
	if isDenseXML(a) || isDenseXML(b) {
		// Breaking must not erase the only difference: line ends between tags.
		if brokenA, brokenB := strings.Join(BetweenTags(a), "\n"), strings.Join(BetweenTags(b), "\n"); brokenA != brokenB {
			a, b = brokenA, brokenB
		}
	}
	return udiff.Unified(nameA, nameB, a, b)
}

// wholeLines is for a document, which may start with a line end and lack one at the end.
func wholeLines(text string) string {
	if text = strings.TrimLeft(text, "\r\n"); text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}

func isDenseXML(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "\uFEFF \t\r\n"), "<") && IsDense(text)
}

// IsDense reports whether a text has a line so long that it should be broken between its tags.
func IsDense(text string) bool {
	const longLine = 200
	for line := range strings.Lines(text) {
		if len(line) > longLine && strings.Contains(line, "><") {
			return true
		}
	}
	return false
}

// BetweenTags splits XML wherever one tag follows another, except within <a></a>.
func BetweenTags(text string) (parts []string) {
	for from := 0; ; {
		i := strings.Index(text[from:], "><")
		if i < 0 {
			return append(parts, text)
		}
		if from += i + 1; !endsInStartTag(text[:from]) || !strings.HasPrefix(text[from:], "</") {
			parts, text, from = append(parts, text[:from]), text[from:], 0
		}
	}
}

func endsInStartTag(text string) bool {
	tag := text[strings.LastIndexByte(text, '<')+1:]
	return !strings.ContainsAny(tag[:1], "/!?") && !strings.HasSuffix(tag, "/>")
}
