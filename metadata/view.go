package metadata

import (
	"slices"

	"example.com/idocdb/internal/sqlname"
)

// addView gives e's table the view that its qualifier asks for, if any.
func (b *builder) addView(e *Element) error {
	spec, origin := e.spec, b.origins[e.spec]
	switch {
	case spec.Qualifier == "" && len(spec.Values) == 0:
		return nil
	case spec.Qualifier == "":
		return origin.field("values").key.errorf("values needs qualifier:, the field that holds them")
	case len(spec.Values) == 0:
		return origin.field("qualifier").key.errorf("qualifier needs the values wanted, as in values: [AG, WE]")
	}
	at := origin.field("qualifier").value
	qualifier, err := findFieldInRow(e, spec.Qualifier, at)
	if err != nil {
		return err
	}
	view := &View{Name: sqlname.View(e.Table.Name, qualifier.Column.Name), Qualifier: qualifier.Column}
	if err := b.reserveRelation(view.Name, at.position()); err != nil {
		return err
	}
	for _, value := range origin.field("values").value.list() {
		if err := view.addValue(value, e.Table); err != nil {
			return err
		}
	}
	e.Table.View = view
	return nil
}

// addValue adds the columns for one value of the qualifier.
func (v *View) addValue(text node, table *Table) error {
	value, err := v.Qualifier.Format.Parse(text.Value)
	switch {
	case err != nil:
		return text.errorf("the qualifier's format cannot read %q: %v", text.Value, err)
	case !value.Valid:
		return text.errorf("the qualifier's format reads %q as NULL, which selects no row; remove it", text.Value)
	case slices.ContainsFunc(v.Columns, func(c ViewColumn) bool { return c.Value == value.Text }):
		return text.errorf("the value %q is already listed; remove one of them", text.Value)
	}
	for _, source := range table.Columns {
		if source == v.Qualifier {
			continue
		}
		name := sqlname.ViewPrefix(text.Value) + source.Name
		if err := sqlname.Check(name); err != nil {
			return text.errorf("in view %s, %v; shorten %s with column:", v.Name, err, source.Name)
		}
		if slices.ContainsFunc(v.Columns, func(c ViewColumn) bool { return c.Name == name }) {
			return text.errorf("view %s already has a column %s; remove this value or rename the column", v.Name, name)
		}
		if len(v.Columns) == maxColumns {
			return text.errorf("view %s has more than %d columns; list fewer values", v.Name, maxColumns)
		}
		v.Columns = append(v.Columns, ViewColumn{Name: name, Value: value.Text, Source: source})
	}
	return nil
}
