package formatter

import "strings"

// nearest returns the first of the candidates that most resemble word, if word
// could be a misspelling or the beginning of it. Case does not count.
func nearest(word string, candidates []string) (best string, ok bool) {
	const tolerance = 2
	word = strings.ToLower(word)
	least := tolerance + 1
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := editDistance(word, lower)
		if strings.HasPrefix(lower, word) {
			distance = min(distance, 1)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best, least <= tolerance
}

// editDistance returns the Levenshtein distance, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
