package sqlname

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// View returns the name of the view of a table by its qualifier's column, such as e1edka1_by_parvw.
func View(table, qualifier string) string { return table + "_by_" + qualifier }

// Current returns the name of the view of a table's current state.
func Current(table string) string { return table + "_current" }

// ViewPrefix returns what starts the names of a view's columns for one value of the qualifier.
// It starts with a letter, so that SQL needs no quotes: AG gives ag_, and 001 gives q001_.
func ViewPrefix(value string) string {
	prefix := strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return unicode.ToLower(r)
		}
		return '_'
	}, value) + "_"
	if first, _ := utf8.DecodeRuneInString(prefix); !unicode.IsLetter(first) {
		return "q" + prefix
	}
	return prefix
}
