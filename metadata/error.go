package metadata

import (
	"fmt"
	"strings"
)

// Error is a mistake in a mapping.
type Error struct {
	File string
	Position
	Message string
}

// Error returns "file:line:column: message", less the parts that are unknown.
func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column), ":")
	}
	if place == "" {
		return e.Message
	}
	return place + ": " + e.Message
}

// errorf returns an *Error at p. Parse adds the file.
func (p Position) errorf(format string, args ...any) error {
	return &Error{Position: p, Message: fmt.Sprintf(format, args...)}
}

// nearest returns the candidate that word most likely misspells, or "" if none is close.
func nearest(word string, candidates []string) string {
	best, limit := "", 2+len(word)/4
	for _, candidate := range candidates {
		if d := editDistance(strings.ToLower(word), strings.ToLower(candidate)); d <= limit && d < len(word) {
			best, limit = candidate, d-1
		}
	}
	return best
}

// editDistance counts the bytes to insert, delete or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
