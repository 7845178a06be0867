package outbound

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/fieldpath"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// setFields gives fields their texts. Conditions read the stored values, and of two paths to one field, that with more conditions wins.
func setFields(d *record.Document, texts map[string]string) error {
	byConditions := func(a, b string) int { return cmp.Or(strings.Count(a, "[")-strings.Count(b, "["), cmp.Compare(a, b)) }
	values := map[*formatter.Value]formatter.Value{}
	for _, written := range slices.SortedFunc(maps.Keys(texts), byConditions) {
		if err := addValues(values, d, written, texts[written]); err != nil {
			return fmt.Errorf("setting %s: %w", written, err)
		}
	}
	for place, value := range values {
		*place = value
	}
	return nil
}

// addValues notes the value of a text for each place that a path leads to.
func addValues(values map[*formatter.Value]formatter.Value, d *record.Document, written, text string) error {
	parsed, err := fieldpath.ParseSimple(written)
	if err != nil {
		return err
	}
	root := &d.Rows[slices.IndexFunc(d.Rows, func(row record.Row) bool { return row.Table == 0 })]
	field, rows, err := follow(d, d.Mapping.Root, []reached{{root, root}}, parsed)
	if err != nil {
		return err
	}
	value, err := valueOf(field, text)
	for _, r := range rows {
		values[&r.row.Values[field.Column.Index]] = value
	}
	switch {
	case err != nil || len(rows) > 0:
		return err
	case strings.Contains(written, "["):
		return fmt.Errorf("the document has no %s that meets the conditions", cmp.Or(field.Table.Element.Path, "row"))
	}
	return fmt.Errorf("the document has no %s", field.Table.Element.Path)
}

// valueOf returns what a field's column holds for a text, which is NULL for an empty one.
func valueOf(field *metadata.Element, text string) (value formatter.Value, err error) {
	if text != "" {
		if value, err = field.Column.Format.Typed().Parse(text); err != nil {
			err = fmt.Errorf("%q: %w", text, err)
		}
	}
	return value, err
}

// reached is a row that a path leads to, with the one that it started from.
type reached struct{ row, start *record.Row }

// follow returns the field that a path leads to from some rows of e, and its rows. It takes all rows at once, so the time is linear.
func follow(d *record.Document, e *metadata.Element, rows []reached, p fieldpath.Path) (_ *metadata.Element, _ []reached, err error) {
	for _, step := range p.Steps {
		above := e
		if e, step.Conditions = fieldpath.Follow(step, e.Find); e == nil {
			break
		}
		if e.Table != above.Table {
			rows = rowsBelow(d, rows, e.Table)
		}
		for _, c := range step.Conditions {
			if rows, err = rowsThatMeet(d, e, rows, c); err != nil {
				return nil, nil, fmt.Errorf("the condition on %s: %w", step.Name, err)
			}
		}
	}
	if e == nil || e.Column == nil {
		return nil, nil, fmt.Errorf("the mapping %s has no column for it; give its whole path, such as EDI_DC40/RCVPRN, or add it to the mapping", d.Mapping.Name)
	}
	return e, rows, nil
}

func rowsBelow(d *record.Document, parents []reached, t *metadata.Table) (rows []reached) {
	starts := map[int32]*record.Row{}
	for _, parent := range parents {
		starts[parent.row.Seq] = parent.start
	}
	for i, row := range d.Rows {
		if row.Table == t.Index && starts[row.Parent] != nil {
			rows = append(rows, reached{&d.Rows[i], starts[row.Parent]})
		}
	}
	return rows
}

// rowsThatMeet compares values and not texts, so [POSEX=10] finds 000010.
func rowsThatMeet(d *record.Document, e *metadata.Element, rows []reached, c fieldpath.Condition) ([]reached, error) {
	starts := slice.Map(rows, func(r reached) reached { return reached{r.row, r.row} })
	field, found, err := follow(d, e, starts, c.Subject.Path)
	if err != nil {
		return nil, err
	}
	for i, text := range c.Values {
		value, err := valueOf(field, text)
		if err != nil {
			return nil, err
		}
		c.Values[i] = formatter.Shortest(field.Column.Type, value).Text
	}
	texts := map[*record.Row][]string{}
	for _, r := range found {
		texts[r.start] = append(texts[r.start], formatter.Shortest(field.Column.Type, r.row.Values[field.Column.Index]).Text)
	}
	return slices.DeleteFunc(rows, func(r reached) bool { return !c.Holds(texts[r.row]) }), nil
}
