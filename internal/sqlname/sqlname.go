// Package sqlname makes and checks the names of schemas, tables, views and columns.
// Mappings and inference both follow it, so that an inferred name is one that a mapping accepts.
package sqlname

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxLength is the longest name that PostgreSQL keeps whole, in bytes.
const MaxLength = 63

// Default returns the SQL name for an XML local name: its words in lower
// case, joined by "_". IssueDate gives issue_date, and _-POSDW_-E1X gives posdw_e1x.
// A name without letters or digits gives "field". [Check] may still refuse the result.
func Default(local string) string {
	var spaced []rune
	runes := []rune(local)
	for i, r := range runes {
		if i > 0 && startsWord(runes, i) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	words := strings.FieldsFunc(string(spaced), func(r rune) bool { return !isAlphanumeric(r) })
	return cmp.Or(strings.ToLower(strings.Join(words, "_")), "field")
}

// startsWord finds where a word starts in CamelCase: the I of currencyID, and the V of UBLVersion.
func startsWord(runes []rune, i int) bool {
	return unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// Check says why a table or column cannot have that name, or returns nil.
func Check(name string) error {
	switch name {
	case "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid":
		return fmt.Errorf("the name %q is a system column of PostgreSQL", name)
	}
	return checkIdentifier(name)
}

// CheckSchema says why a mapping cannot have that name, or returns nil.
func CheckSchema(name string) error {
	if name == "public" || name == "idocdb" || name == "information_schema" || strings.HasPrefix(name, "pg_") {
		return fmt.Errorf("the schema %q is reserved", name)
	}
	return checkIdentifier(name)
}

func checkIdentifier(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q has a control character, or is not UTF-8", name)
	case strings.HasPrefix(name, "_"):
		return fmt.Errorf("the name %q starts with _, which is kept for idocdb's own columns", name)
	case len(name) > MaxLength:
		return fmt.Errorf("the name %q has %d bytes, and PostgreSQL allows %d", name, len(name), MaxLength)
	}
	return nil
}

// IsReserved reports whether a name must be quoted in SQL because it is a reserved
// word of PostgreSQL. A mapping may use one, but its users would have to quote it.
func IsReserved(name string) bool {
	switch strings.ToLower(name) {
	case "all", "analyse", "analyze", "and", "any", "array", "as", "asc", "asymmetric", "authorization",
		"binary", "both", "case", "cast", "check", "collate", "collation", "column", "concurrently",
		"constraint", "create", "cross", "current_catalog", "current_date", "current_role", "current_schema",
		"current_time", "current_timestamp", "current_user", "default", "deferrable", "desc", "distinct", "do",
		"else", "end", "except", "false", "fetch", "for", "foreign", "freeze", "from", "full", "grant", "group",
		"having", "ilike", "in", "initially", "inner", "intersect", "into", "is", "isnull", "join", "lateral",
		"leading", "left", "like", "limit", "localtime", "localtimestamp", "natural", "not", "notnull", "null",
		"offset", "on", "only", "or", "order", "outer", "overlaps", "placing", "primary", "references",
		"returning", "right", "select", "session_user", "similar", "some", "symmetric", "system_user", "table",
		"tablesample", "then", "to", "trailing", "true", "union", "unique", "user", "using", "variadic",
		"verbose", "when", "where", "window", "with":
		return true
	}
	return false
}

// Quote writes a name for people to read and paste: in quotes only if SQL needs them.
func Quote(name string) string {
	if IsReserved(name) || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_0123456789") != "" || name < "_" {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}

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
