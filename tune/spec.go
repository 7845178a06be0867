package tune

import (
	"cmp"
	"strings"

	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/metadata"
)

// walk visits e and its descendants, parents first. The path is that of e.
func walk(e, parent *metadata.ElementSpec, path string, visit func(e, parent *metadata.ElementSpec, path string)) {
	visit(e, parent, path)
	for _, child := range e.Children {
		walk(child, e, pathBelow(path, child.Name), visit)
	}
}

func isTable(e *metadata.ElementSpec) bool { return e.Table != "" }

func isAttribute(e *metadata.ElementSpec) bool { return e.Name[0] == '@' }

// pathBelow returns the path of a child. The path of the document element is empty.
func pathBelow(path, child string) string { return strings.TrimPrefix(path+"/"+child, "/") }

// prefixOf returns the prefix of an entry's name, such as cbc for cbc:ID, or "" if it has none.
func prefixOf(name string) string {
	if prefix, _, found := strings.Cut(strings.TrimPrefix(name, "@"), ":"); found {
		return prefix
	}
	return ""
}

func localName(name string) string { return name[strings.LastIndexAny(name, "@:")+1:] }

// defaultName returns the SQL name that an entry has if the mapping states none.
func defaultName(name string) string { return sqlname.Default(localName(name)) }

func columnName(field *metadata.ElementSpec) string {
	return cmp.Or(field.Column, defaultName(field.Name))
}

// setColumn states a column's name unless it is the default.
func setColumn(e *metadata.ElementSpec, name string) {
	if name != defaultName(e.Name) {
		e.Column = name
	}
}
