package tune

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/idocdb/metadata"
)

// An application's table has the columns that it has. So what lacks one stays in the residue, and a format must suit its column.

// isInTarget reports whether e is mapped, and its row goes into an application's table.
func (e *element) isInTarget() bool { return e.mapped != nil && e.mapped.Table.Into.IsSet() }

// dropNewInTargets leaves out the elements that would need a new entry in such a row.
func (r *revision) dropNewInTargets() {
	for _, e := range r.root.all()[1:] {
		if e.mapped == nil && e.parent.isInTarget() {
			e.remove()
		}
	}
}

// retypeForTarget gives a field a format of its column's type, if it needs one, and reports whether it did.
func (r *revision) retypeForTarget(e *element) bool {
	c := e.mapped.Column
	if c == nil {
		return false
	}
	name := c.Table.Into.String() + "." + c.Name
	types := r.columnTypes[name]
	if len(types) == 0 || slices.Contains(types, c.Type) {
		return false
	}
	field := r.field(e, e.isTable())
	field.typed, field.meaning = &metadata.Column{Type: types[0]}, cmp.Or(meaningOfType[types[0]], label)
	fit := r.formats.fit(field)
	if fit.format != "" {
		r.explain(e, field, fit)
		e.entry.Format = r.formatFor(e, fit.format, fit.bySender)
		e.entry.Search = e.entry.Search && metadata.IsSearchable(types[0])
		e.changeFormat(fmt.Sprintf("%s takes %s", name, types[0]))
	}
	return fit.format != ""
}
