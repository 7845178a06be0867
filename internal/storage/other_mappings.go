package storage

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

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
		if arrivals := l.identitiesUnder(m); len(arrivals) > 0 {
			l.queueFindUnder(&batch, m, arrivals)
		}
	}
	if batch.Len() == 0 {
		return nil
	}
	l.others = map[*record.Arrival]*otherDocument{}
	return l.conn.SendBatch(ctx, &batch).Close()
}

// identitiesUnder groups the arrivals of other mappings with the same type and key by the identity that m would give them.
func (l *load) identitiesUnder(m *metadata.Mapping) map[record.Digest][]*record.Arrival {
	types, arrivals := m.IDocTypes(), map[record.Digest][]*record.Arrival{}
	samePath := func(a, b *metadata.Element) bool { return a.Path == b.Path }
	for _, a := range l.Arrivals {
		if a.Problem == nil && a.Mapping != m && slices.Contains(types, a.Type) && slices.EqualFunc(a.Mapping.Key, m.Key, samePath) {
			under := *a
			under.Mapping = m
			identity := under.Identity()
			arrivals[identity] = append(arrivals[identity], a)
		}
	}
	return arrivals
}

func (l *load) queueFindUnder(batch *pgx.Batch, m *metadata.Mapping, arrivals map[record.Digest][]*record.Arrival) {
	batch.Queue(`
		select identity, id, message, content, digest from idocdb.documents d
		where identity = any($1) and exists (select from `+InSchema(m, m.Tables[0])+` where _doc = d.id) order by identity for key share`,
		each(slices.Collect(maps.Keys(arrivals)), uuid),
	).Query(func(rows pgx.Rows) error {
		var identity, content, digest pgtype.UUID
		found := otherDocument{mapping: m.Name}
		_, err := pgx.ForEachRow(rows, []any{&identity, &found.id, &found.message, &content, &digest}, func() error {
			found.content, found.digest = content.Bytes, digest.Bytes
			for _, a := range arrivals[identity.Bytes] {
				l.others[a] = new(found)
			}
			return nil
		})
		return err
	})
}

// conflict has no hint, since a replacement cannot move a document to other tables.
func (o *otherDocument) conflict(a *record.Arrival) *record.Problem {
	problem := conflict(a, o.id)
	problem.Cause, problem.Hint = fmt.Sprintf("%s, under the mapping %s; to keep this version, delete that document and replay", problem.Cause, o.mapping), ""
	return problem
}
