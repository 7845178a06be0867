package tune

import (
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/metadata"
)

const maxViewColumns = 1000 // leaves room for fields that come later

// addViews asks for a view of each table of an IDoc that starts with a qualifier.
// Tables and columns must have their names.
func addViews(root *metadata.ElementSpec, observed *element) {
	taken := nameSet{}
	for _, p := range (namer{}).placesBelow(place{ElementSpec: root}, never) {
		taken[p.Table] = true
	}
	var visit func(*metadata.ElementSpec, *element)
	visit = func(parent *metadata.ElementSpec, e *element) {
		for _, spec := range parent.Children {
			if child := e.byName[name{local: spec.Name}]; child != nil && isTable(spec) {
				addView(spec, child, taken)
				visit(spec, child)
			}
		}
	}
	visit(root, observed)
}

func addView(table *metadata.ElementSpec, e *element, taken nameSet) {
	qualifier := leadingQualifier(table)
	if qualifier == nil {
		return
	}
	field := e.byName[name{local: qualifier.Name}]
	values := field.values
	if field.texts.blank() {
		values = idoc.QualifierValues(qualifier.Name)
	}
	view := sqlname.View(table.Table, columnName(qualifier))
	if values = valuesThatFit(values, table); len(values) > 0 && isPlain(view) && !taken[view] {
		table.Qualifier = qualifier.Name
		table.Values = values
		taken[view] = true
	}
}

// leadingQualifier returns a table's first field, if that is a qualifier.
func leadingQualifier(table *metadata.ElementSpec) *metadata.ElementSpec {
	for _, field := range table.Children {
		switch {
		case idoc.IsMarker(field.Name), idoc.PrecedesQualifier(field.Name):
		case idoc.IsQualifier(field.Name) && field.Format == textFormat && !isTable(field):
			return field
		default:
			return nil
		}
	}
	return nil
}

// valuesThatFit returns the values whose columns in table's view have distinct names, and stay within the limits.
func valuesThatFit(values []string, table *metadata.ElementSpec) (fitting []string) {
	columns, longest := 0, 0
	for _, p := range fieldsOfRow(table) {
		columns++
		longest = max(longest, len(columnName(p.ElementSpec)))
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
