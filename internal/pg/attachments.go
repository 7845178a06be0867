package pg

import (
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// An attachment is a trigger or an index of ours on a mapped table.
type attachment struct {
	name, create, drop string
	indexed            []*metadata.Column // nil for a trigger
}

func attachments(m *metadata.Mapping, t *metadata.Table) []attachment {
	return append(indexes(m, t), triggers(m, t)...)
}

// allAttachments returns the statements that create a mapping's trigger functions, triggers and indexes.
func allAttachments(m *metadata.Mapping) string {
	var b strings.Builder
	b.WriteString(createTriggerFunctions(m))
	for _, t := range m.Tables {
		for _, a := range attachments(m, t) {
			b.WriteString(a.create)
		}
	}
	return b.String()
}

// indexes are named after paths, which stay when a table or a column is renamed.
func indexes(m *metadata.Mapping, t *metadata.Table) (list []attachment) {
	add := func(purpose, path, definition string, columns ...*metadata.Column) {
		sum := record.Sum([]byte(path))
		name := fmt.Sprintf("_%s_%x", purpose, sum[:8])
		create := fmt.Sprintf("create index %s on %s %s;\n", name, InSchema(m, t), definition)
		list = append(list, attachment{name, create, "drop index if exists " + Identifier(m.Name, name), columns})
	}
	if isLookedUp(t) {
		parts := each(t.Current.Identity, func(part metadata.IdentityPart) string { return "(" + identityValue(m, "", part) + ")" })
		add("identity", t.Element.Path, "("+strings.Join(parts, ", ")+")", slices.Concat(t.Current.Identity...)...)
	}
	for _, e := range m.Searched {
		if column := e.Column; e.Table == t {
			add("search", e.Path, fmt.Sprintf("(%s) where %s is not null", indexedTerm(Identifier(column.Name)), Identifier(column.Name)), column)
		}
	}
	return list
}

// attachmentStatements returns what must be done before and after the tables change shape, and after their rows change: an
// index cannot be built while users' deferred triggers wait for those. It leaves alone what it can, since that takes long.
func (w *alterer) attachmentStatements() (before, after, last []string) {
	change := w.Change
	kept := map[string]bool{} // by the statement that creates it
	for _, old := range change.Old.Tables {
		var wanted []string
		if t := change.Tables.New(old); t != nil {
			wanted = each(attachments(change.New, t), func(a attachment) string { return a.create })
		}
		for _, a := range attachments(change.Old, old) {
			used := a.indexed
			if used == nil {
				used = old.Columns
			}
			kept[a.create] = slices.Contains(wanted, a.create) && !slices.ContainsFunc(used, w.dropsOrRetypes) && !slices.ContainsFunc(a.indexed, w.renames)
			if !kept[a.create] {
				before = append(before, a.drop)
			}
		}
	}
	for _, t := range change.New.Tables {
		needsStatistics := false
		for _, a := range attachments(change.New, t) {
			if !kept[a.create] {
				after = append(after, a.create)
				needsStatistics = needsStatistics || a.indexed != nil
			}
		}
		if needsStatistics && change.Tables.Old(t) != nil {
			last = append(last, "analyze "+InSchema(change.New, t))
		}
	}
	return before, after, last
}

// renames takes an old column that is not dropped. Two columns may swap their names.
func (w *alterer) renames(old *metadata.Column) bool {
	return w.Change.Columns.New(old).Name != old.Name
}
