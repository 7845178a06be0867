package tune

import (
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/sqlname"
)

const maxViewColumns = 1000 // leaves room for fields that come later

// addViews asks for a view of each table below e that starts with a qualifier.
// Tables and columns must have their names, and taken has those of the tables.
func addViews(e *element, taken nameSet) {
	for _, child := range e.children {
		if child.namespace == "" && child.isTable() {
			addView(child, taken)
			addViews(child, taken)
		}
	}
}

func addView(table *element, taken nameSet) {
	field := slice.Find(table.children, func(e *element) bool { return !idoc.IsMarker(e.entry.Name) && !idoc.PrecedesQualifier(e.entry.Name) })
	if field == nil || !idoc.IsQualifier(field.entry.Name) || field.entry.Format != textFormat || field.isTable() {
		return
	}
	values := field.values
	if field.texts.blank() {
		values = idoc.QualifierValues(field.local)
	}
	view := sqlname.View(table.entry.Table, field.columnName())
	if values = valuesThatFit(values, table); len(values) > 0 && isPlain(view) && !taken[view] {
		table.entry.Qualifier, table.entry.Values = field.local, values
		taken[view] = true
	}
}

// valuesThatFit returns the values whose columns in table's view have distinct names, and stay within the limits.
func valuesThatFit(values []string, table *element) (fitting []string) {
	columns, longest := 0, 0
	for _, e := range table.inRow() {
		if e.isField() {
			columns, longest = columns+1, max(longest, len(e.columnName()))
		}
	}
	if columns == 1 {
		return nil // there is only the qualifier
	}
	prefixes := nameSet{}
	for _, value := range values {
		prefix := sqlname.ViewPrefix(value)
		if !prefixes[prefix] && len(prefix)+longest <= sqlname.MaxLength && (len(fitting)+1)*columns <= maxViewColumns {
			fitting = append(fitting, value)
			prefixes[prefix] = true
		}
	}
	return fitting
}
