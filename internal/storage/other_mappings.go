package storage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Several mappings may share an IDoc type, by `when`. A stored IDoc stays with its mapping when those
// conditions change, so one that is sent again is also looked for under the other mappings of its type.

// otherDocument is an arrival's document, stored under a mapping that does not match it any more.
type otherDocument struct {
	reservation
	mapping string
}

// findUnderOtherMappings sets l.others.
func (l *load) findUnderOtherMappings(ctx context.Context) error {
	var batch pgx.Batch
	for _, m := range l.Catalog.Mappings {
		if arrivals := l.candidatesFor(m); len(arrivals) > 0 {
			l.queueFindUnder(&batch, m, arrivals)
		}
	}
	if batch.Len() == 0 {
		return nil
	}
	l.others = map[*record.Arrival]*otherDocument{}
	return l.conn.SendBatch(ctx, &batch).Close()
}

// candidatesFor returns the arrivals of other mappings that have one of m's types, and its key.
func (l *load) candidatesFor(m *metadata.Mapping) (arrivals []*record.Arrival) {
	types := m.IDocTypes()
	samePath := func(a, b *metadata.Element) bool { return a.Path == b.Path }
	for _, a := range l.Arrivals {
		if a.Problem == nil && a.Mapping != m && slices.Contains(types, a.Type) && slices.EqualFunc(a.Mapping.Key, m.Key, samePath) {
			arrivals = append(arrivals, a)
		}
	}
	return arrivals
}

// queueFindUnder looks for the identities that m would give the arrivals. It passes over those that their own mapping has a document for.
func (l *load) queueFindUnder(batch *pgx.Batch, m *metadata.Mapping, arrivals []*record.Arrival) {
	own := each(arrivals, func(a *record.Arrival) pgtype.UUID { return uuid(a.Identity()) })
	identities := each(arrivals, func(a *record.Arrival) pgtype.UUID {
		under := *a
		under.Mapping = m
		return uuid(under.Identity())
	})
	fields, columns := l.conditionColumns(m)
	batch.Queue(`
		select a.n - 1, d.id, d.message, d.content, d.digest, array[`+strings.Join(columns, ", ")+`]::text[]
		from unnest($1::uuid[], $2::uuid[]) with ordinality a (identity, own, n)
		join idocdb.documents d using (identity) join `+InSchema(m, m.Tables[0])+` r on r._doc = d.id
		where not exists (select from idocdb.documents where identity = a.own) order by d.identity for key share of d`, identities, own,
	).Query(func(rows pgx.Rows) error {
		var i int
		var content, digest pgtype.UUID
		var values []string
		found := otherDocument{mapping: m.Name}
		_, err := pgx.ForEachRow(rows, []any{&i, &found.id, &found.message, &content, &digest, &values}, func() error {
			found.content, found.digest = content.Bytes, digest.Bytes
			if a := arrivals[i]; found.isRepeatedBy(a) || mayNowMatch(a.Mapping, m, fields, values) {
				l.others[a] = new(found)
			}
			return nil
		})
		return err
	})
}

// conditionColumns returns the control fields that some mapping's `when` names and that m stores as text, and the SQL for each.
func (l *load) conditionColumns(m *metadata.Mapping) (fields, columns []string) {
	for _, other := range l.Catalog.Mappings {
		for _, c := range other.When {
			e := m.Find(idoc.ControlRecord + "/" + c.Field)
			if e != nil && e.Column != nil && e.Table == m.Tables[0] && e.Column.Format.Verbatim() && !slices.Contains(fields, c.Field) {
				fields, columns = append(fields, c.Field), append(columns, "coalesce(r."+Identifier(e.Column.Name)+", '')")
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
		return i >= 0 && slices.Contains(c.Values, strings.TrimSpace(values[i]))
	}
	if len(m.When) == 0 {
		return len(storedUnder.When) == 0 || slices.ContainsFunc(storedUnder.When, func(c metadata.Condition) bool { return !holds(c) })
	}
	return !slices.ContainsFunc(m.When, func(c metadata.Condition) bool { return slices.Contains(fields, c.Field) && !holds(c) })
}

// isRepeatedBy also compares the bytes, since the two mappings may differ in their volatile fields, and so in their content digests.
func (o *otherDocument) isRepeatedBy(a *record.Arrival) bool {
	return a.MatchesContent(o.content) || a.Digest == o.digest
}

// conflict has no hint, since a replacement cannot move a document to other tables.
func (o *otherDocument) conflict(a *record.Arrival) *record.Problem {
	problem := conflict(a, o.id)
	problem.Cause, problem.Hint = fmt.Sprintf("%s, under the mapping %s; to keep this version, delete that document and replay", problem.Cause, o.mapping), ""
	return problem
}
