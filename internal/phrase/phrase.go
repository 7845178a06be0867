// Package phrase helps to write messages for people.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/dustin/go-humanize/english"

	"example.com/idocdb/internal/slice"
)

// IDs lists the first of total ids: "4, 7 and 12 more".
func IDs(first []int64, total int64) string {
	list := strings.Join(slice.Map(first, func(id int64) string { return strconv.FormatInt(id, 10) }), ", ")
	if more := total - int64(len(first)); more > 0 {
		return fmt.Sprintf("%s and %d more", list, more)
	}
	return list
}

// OneLine puts one space for each run of blanks and of what a terminal might act on. The result is fit for a mapping and a comment in SQL too.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// Count returns "1 document" or "2 documents".
func Count[N int | int64](n N, noun string) string {
	return fmt.Sprintf("%d %s", n, english.PluralWord(int(n), noun, ""))
}

// Nearest returns the first of the candidates that are most like word, or "" if word is neither
// a typing error for one nor its beginning. Case does not count.
func Nearest(word string, candidates []string) (best string) {
	word = strings.ToLower(word)
	limit := min(2+len(word)/4, len(word)-1)
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		if strings.HasPrefix(lower, word) {
			distance = min(distance, 1)
		}
		if distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best
}

// LettersAndDigits counts those of a text.
func LettersAndDigits(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count
}
