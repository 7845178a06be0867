package diff

import (
	"iter"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Unified returns a unified diff of two texts, which is empty only if they are
// equal. If either is XML with a very long line, both are first broken between
// tags; the diff is then for reading, and not for patch.
func Unified(nameA, a, nameB, b string) string {
	if isDenseXML(a) || isDenseXML(b) {
		// Breaking must not erase the only difference: line ends between tags.
		if brokenA, brokenB := breakBetweenTags(a), breakBetweenTags(b); brokenA != brokenB {
			a, b = brokenA, brokenB
		}
	}
	return udiff.Unified(nameA, nameB, a, b)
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

// breakBetweenTags ends a line wherever two tags touch, except within <a></a>.
func breakBetweenTags(text string) string {
	return strings.Join(slices.Collect(BetweenTags(text)), "\n")
}

// BetweenTags yields XML in parts that end where one tag follows another, except within an empty element.
func BetweenTags(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for from := 0; ; {
			i := strings.Index(text[from:], "><")
			if i < 0 {
				yield(text)
				return
			}
			if from += i + 1; !endsInStartTag(text[:from]) || !strings.HasPrefix(text[from:], "</") {
				if !yield(text[:from]) {
					return
				}
				text, from = text[from:], 0
			}
		}
	}
}

func endsInStartTag(text string) bool {
	tag := text[strings.LastIndexByte(text, '<')+1:]
	return !strings.ContainsAny(tag[:1], "/!?") && !strings.HasSuffix(tag, "/>")
}

// Documents is Unified for two texts of a document, which may start with a line end and lack one at the end.
func Documents(nameA, a, nameB, b string) string {
	lines := func(text string) string {
		if text = strings.TrimLeft(text, "\r\n"); text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text
	}
	return Unified(nameA, lines(a), nameB, lines(b))
}
