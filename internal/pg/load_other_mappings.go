package pg

import (
	"slices"
	"strings"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
)

// Several mappings may share an IDoc type, by `when`. A stored IDoc stays with its mapping when those
// conditions change, so one that is sent again is also looked for under the other mappings of its type.

// namesake is a document of another mapping that has the identity which that mapping would give an entry.
type namesake struct {
	entry    *entry
	id       int64
	mayMatch bool // see mayNowMatch
}

// findUnderOtherMappings sets the entries' underOther.
func (l *load) findUnderOtherMappings() {
	var found []namesake
	ids := map[*metadata.Mapping][]int64{}
	for _, m := range l.Catalog.Mappings {
		l.queueFindUnder(m, func(n namesake) { found, ids[m] = append(found, n), append(ids[m], n.id) })
	}
	l.send()
	if l.read(ids, false); !l.send() {
		return
	}
	for _, n := range found {
		if d := l.documents[n.id]; d.isEqualTo(n.entry.Arrival) || n.mayMatch && n.entry.underOther == nil {
			n.entry.underOther = d
		}
	}
}

// queueFindUnder looks for the identities that m would give the entries of other mappings that have one of its types, and its key.
// It passes over those that their own mapping has a document for.
func (l *load) queueFindUnder(m *metadata.Mapping, visit func(namesake)) {
	var candidates rowSet
	types := m.IDocTypes()
	samePart := func(a, b metadata.KeyPart) bool { return a.String() == b.String() }
	for i, e := range l.entries {
		if e.Problem == nil && !e.isFound() && e.Mapping != m && slices.Contains(types, e.Type) && slices.EqualFunc(e.Mapping.KeyParts, m.KeyParts, samePart) {
			under := *e.Arrival
			under.Mapping = m
			candidates.add(i, uuid(under.Identity()), uuid(e.Identity()))
		}
	}
	if candidates == nil {
		return
	}
	fields, columns := l.conditionColumns(m)
	var i int
	var id int64
	var values []string
	l.queueFor(candidates, `
		select a.entry, d.id, array[`+strings.Join(columns, ", ")+`]::text[]
		from unnest($1::int[], $2::uuid[], $3::uuid[]) a (entry, identity, own)
		join idocdb.documents d using (identity) join `+inSchema(m, m.Tables[0])+` r on r._doc = d.id
		where not exists (select from idocdb.documents where identity = a.own) order by d.identity, d.id for key share of d`,
	).each([]any{&i, &id, &values}, func() {
		visit(namesake{l.entries[i], id, mayNowMatch(l.entries[i].Mapping, m, fields, values)})
	})
}

// conditionColumns returns the control fields that some mapping's `when` names and that m stores as text, and the SQL for each.
func (l *load) conditionColumns(m *metadata.Mapping) (fields, columns []string) {
	for _, other := range l.Catalog.Mappings {
		for _, c := range other.When {
			e := m.Find(idoc.ControlRecord + "/" + c.Field)
			if e != nil && e.Column != nil && e.Table == m.Tables[0] && e.Column.Format.Verbatim() && !slices.Contains(fields, c.Field) {
				fields, columns = append(fields, c.Field), append(columns, "coalesce(r."+identifier(e.Column.Name)+", '')")
			}
		}
	}
	return fields, columns
}

// mayNowMatch reports whether m may be the mapping, today, of a document with these control fields that is stored under another.
// If not, it is only a document with the same key, such as another partner's.
func mayNowMatch(m, storedUnder *metadata.Mapping, fields, values []string) bool {
	holds := func(c metadata.Condition) bool {
		i := slices.Index(fields, c.Field)
		return i >= 0 && c.Holds(values[i])
	}
	if len(m.When) == 0 {
		return len(storedUnder.When) == 0 || slices.ContainsFunc(storedUnder.When, func(c metadata.Condition) bool { return !holds(c) })
	}
	return !slices.ContainsFunc(m.When, func(c metadata.Condition) bool { return slices.Contains(fields, c.Field) && !holds(c) })
}
