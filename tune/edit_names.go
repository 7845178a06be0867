package tune

import (
	"cmp"

	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/metadata"
)

// name gives the new tables and columns the names that inference would, as far
// as the mapping has left them free.
func (r *revision) name() {
	inferredSpecs := map[*metadata.ElementSpec]*metadata.ElementSpec{}
	walk(&r.spec.Root, nil, "", func(e, parent *metadata.ElementSpec, _ string) {
		inferredSpecs[e] = &metadata.ElementSpec{Name: cmp.Or(e.Name, r.mapping.Root.Name), Table: e.Table, Format: cmp.Or(e.Format, e.Column)}
		if parent != nil {
			inferredSpecs[parent].Children = append(inferredSpecs[parent].Children, inferredSpecs[e])
		}
	})
	root := inferredSpecs[&r.spec.Root]
	root.Table = r.mapping.Root.Table.Name
	nameAll(root, r.spec.Namespaces, r.observation, nil)

	relations, columns := takenNames(r.mapping)
	rows := map[*metadata.ElementSpec]nameSet{} // the names that an element's column must avoid
	hasView := map[*metadata.ElementSpec]bool{} // whether it is in or below a table with an identity
	walk(&r.spec.Root, nil, "", func(e, parent *metadata.ElementSpec, path string) {
		inferred, was := inferredSpecs[e], r.mapping.Find(path)
		switch {
		case was != nil:
			// Even in a new table the old one's names are avoided, so that each change stands alone.
			rows[e] = columns[was.Table]
		case isTable(e):
			rows[e] = nameSet{}
		default:
			rows[e] = rows[parent]
		}
		hasView[e] = hasView[parent] || e.Identity != nil
		switch {
		case !isTable(e) || !r.unnamed[e]:
		case hasView[e]:
			e.Table = relations.takeWithView(inferred.Table)
		default:
			e.Table = relations.take(inferred.Table)
		}
		if e.Format != "" && (was == nil || was.Column == nil) {
			if name := rows[e].take(columnName(inferred)); parent != nil || name != sqlname.Default(inferred.Name) {
				setColumn(e, name)
			}
		}
	})
}

// takenNames returns the names of a mapping's tables and views, and of each table's columns.
func takenNames(m *metadata.Mapping) (relations nameSet, columns map[*metadata.Table]nameSet) {
	relations, columns = nameSet{}, map[*metadata.Table]nameSet{}
	for _, table := range m.Tables {
		relations[table.Name] = true
		columns[table] = nameSet{}
		if table.View != nil {
			relations[table.View.Name] = true
		}
		if table.Current != nil {
			relations[table.Current.Name] = true
		}
		for _, column := range table.Columns {
			columns[table][column.Name] = true
		}
	}
	return relations, columns
}
