package pg

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/metadata"
)

// reshape returns the statements that turn the old tables into the new ones.
// Nothing cascades. Renames go through temporary names, so that two names can be swapped.
func (w *alterer) reshape() []string {
	change, schema := w.Change, w.Change.New.Name
	var drops, toTemporary, toFinal, rest []string
	for _, old := range change.Old.Tables {
		t := change.Tables.New(old)
		switch {
		case t == nil:
			drops = append(drops, "drop table "+storage(change.Old, old))
			if hasTarget(old) {
				drops = append(drops, "drop function "+storage(change.Old, old)+" cascade")
			}
		case storageName(t) != storageName(old):
			temporary := fmt.Sprintf("_renamed_%d", old.Index)
			toTemporary = append(toTemporary, "alter table "+inSchema(change.Old, old)+" rename to "+temporary)
			toFinal = append(toFinal, "alter table "+identifier(schema, temporary)+" rename to "+identifier(t.Name))
		}
	}
	for _, t := range change.New.Tables {
		if old := change.Tables.Old(t); old == nil {
			rest = append(rest, w.targets.createTable(change.New, t))
		} else if hasTarget(t) {
			rest = append(rest, w.forgetSpellings(old)...)
		} else {
			rest = append(append(rest, w.reshapeColumns(old, t)...), w.updateComments(old, t)...)
		}
	}
	slices.Reverse(drops) // children first, in case of a user's foreign keys
	return slices.Concat(drops, toTemporary, toFinal, rest)
}

func (w *alterer) reshapeColumns(old, t *metadata.Table) []string {
	alter := "alter table " + inSchema(w.Change.New, t)
	var statements, toFinal, actions []string
	for _, before := range old.Columns {
		switch c := w.Change.Columns.New(before); {
		case c == nil:
			statements = append(statements, alter+" drop "+identifier(before.Name))
		case c.Name != before.Name:
			temporary := fmt.Sprintf("_renamed_%d", before.Index)
			statements = append(statements, alter+" rename "+identifier(before.Name)+" to "+temporary)
			toFinal = append(toFinal, alter+" rename "+temporary+" to "+identifier(c.Name))
		}
	}
	statements = append(statements, toFinal...)
	for _, c := range t.Columns {
		name := identifier(c.Name)
		switch before := w.Change.Columns.Old(c); {
		case before == nil:
			actions = append(actions, fmt.Sprintf("add %s %s", name, c.Type))
		case before.Type == c.Type:
		case !w.staged[t]:
			actions = append(actions, fmt.Sprintf("alter %s type %s using null", name, c.Type))
		default:
			// The table is rewritten once, with its final values, which users' constraints then see.
			lookup := fmt.Sprintf("pg_temp.staged_%d_%d_%s", t.Index, c.Index, c.Type)
			body := fmt.Sprintf("select %s from %s where _doc = $1 and _seq = $2", name, stagingTable(nil, t))
			statements = append(statements, fmt.Sprintf("create or replace function %s(bigint, integer) returns %s language sql stable as %s",
				lookup, c.Type, literal(body)))
			actions = append(actions, fmt.Sprintf("alter %s type %s using %s(_doc, _seq)", name, c.Type, lookup))
		}
	}
	if t.NoData && !old.NoData {
		actions = append(actions, "add "+noDataDefinition)
	} else if old.NoData && !t.NoData {
		actions = append(actions, "drop "+noDataColumn)
	}
	if len(actions) > 0 {
		statements = append(statements, alter+" "+strings.Join(actions, ", "))
	}
	return statements
}
