package metadata

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxNameLength is the longest name that PostgreSQL keeps whole, in bytes.
const MaxNameLength = 63

// DefaultName returns the SQL name for an XML local name: its words in lower
// case, joined by "_". IssueDate gives issue_date, and _-POSDW_-E1X gives posdw_e1x.
// A name without letters or digits gives "field". [CheckName] may still refuse the result.
func DefaultName(local string) string {
	var words []string
	for field := range strings.FieldsFuncSeq(local, func(r rune) bool { return !isAlphanumeric(r) }) {
		runes, start := []rune(field), 0
		for i := 1; i < len(runes); i++ {
			if startsWord(runes, i) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		words = append(words, string(runes[start:]))
	}
	if len(words) == 0 {
		return "field"
	}
	return strings.ToLower(strings.Join(words, "_"))
}

// startsWord finds the humps of CamelCase: the I of currencyID, and the V of UBLVersion.
func startsWord(runes []rune, i int) bool {
	return unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// isWord reports whether text is some printable characters, without blanks.
func isWord(text string) bool { return text != "" && printable(text) && !strings.Contains(text, " ") }

// CheckName says why a table or column cannot have that name, or returns nil.
func CheckName(name string) error {
	switch name {
	case "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid":
		return fmt.Errorf("the name %q is a system column of PostgreSQL", name)
	}
	return checkIdentifier(name)
}

// CheckSchemaName says why a mapping cannot have that name, or returns nil.
func CheckSchemaName(name string) error {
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
	case len(name) > MaxNameLength:
		return fmt.Errorf("the name %q has %d bytes, and PostgreSQL allows %d", name, len(name), MaxNameLength)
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
