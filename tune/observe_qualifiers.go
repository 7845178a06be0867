package tune

import (
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
)

const maxViewValues = 24

// qualifierValue matches the values that can start a column's name. They have no
// underscore, so two of them cannot make the same name with different columns.
var qualifierValue = regexp.MustCompile(`^[A-Za-z0-9]{1,16}$`)

// noteQualifier keeps the lowest values of a qualifier field, in order, so that the order of the samples does not matter.
func (e *element) noteQualifier(value string) {
	if i, found := slices.BinarySearch(e.values, value); !found && i < maxViewValues && e.isNewQualifier(value) && qualifierValue.MatchString(value) {
		e.values = slices.Insert(e.values, i, strings.Clone(value))
		e.values = e.values[:min(len(e.values), maxViewValues)]
	}
}

// isNewQualifier reports whether e may be the qualifier of a view that has no columns for this text.
func (e *element) isNewQualifier(text string) bool {
	if e.mapped == nil {
		return idoc.IsQualifier(e.local)
	}
	view := e.mapped.Table.View
	if view == nil || view.Qualifier != e.mapped.Column {
		return false
	}
	value, _ := try(view.Qualifier.Format, text)
	return value.Valid && !slices.ContainsFunc(view.Columns, func(c metadata.ViewColumn) bool { return c.Value == value.Text })
}
