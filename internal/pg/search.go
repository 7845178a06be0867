package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Search returns one page of documents. The limit must be positive.
func (db *DB) Search(ctx context.Context, q record.Search) (record.Page, error) {
	return withCatalog(ctx, db, func(tx *transaction, catalog *Catalog) record.Page { return search(tx, catalog, q) })
}

func search(tx *transaction, catalog *Catalog, q record.Search) record.Page {
	found := []record.Summary{}
	mappings := catalog.selected(tx, Selection{Type: q.Type})
	if len(mappings) == 0 {
		return record.Page{Documents: found}
	}
	where, arguments := searchConditions(tx, q)
	const latestFirst = " order by received_at desc, id desc limit @limit"
	var parts []string
	for _, m := range mappings {
		// OFFSET makes PostgreSQL look up each row by its key, so that it can stop when the page is full.
		parts = append(parts, fmt.Sprintf(
			"(select * from idocdb.documents d where mapping = %s%s and exists (select from %s where _doc = d.id offset 0)%s)",
			literal(m.Name), where, inSchema(m, m.Tables[0]), latestFirst))
	}
	collect(&found, tx.query(`
		select id, mapping, coalesce(key, ''), coalesce((select name from idocdb.messages m where m.id = d.message), ''), size, received_at,
			exists (select from idocdb.originals o where o.message = d.message offset 0)
		from (`+strings.Join(parts, " union all ")+`) d`+latestFirst, arguments))
	if !q.NoNumbers {
		fillNumbers(tx, mappings, found, func(d *record.Summary) (string, int64, *string) { return d.Mapping, d.ID, &d.Number })
	}
	if len(found) <= q.Limit {
		return record.Page{Documents: found}
	}
	last := found[q.Limit-1]
	return record.Page{Documents: found[:q.Limit], Next: record.Cursor(fmt.Sprintf("%d-%d", last.ReceivedAt.UnixMicro(), last.ID))}
}

func searchConditions(tx *transaction, q record.Search) (where string, _ pgx.NamedArgs) {
	const lastMicros = 1 << 58 // far off, and within PostgreSQL's range
	var micros, afterID int64
	_, err := fmt.Sscanf(string(q.After), "%d-%d", &micros, &afterID)
	if q.After != "" && err != nil || micros < 0 || micros > lastMicros {
		tx.fail(&record.NotFoundError{What: "page", Name: string(q.After)})
	}
	key := storable(strings.TrimSpace(q.Key))
	numbers := keyNumbers(key)
	for _, c := range []struct {
		applies   bool
		condition string
	}{
		{q.ID != 0, "id = @id"},
		{key != "", "number = any(@numbers) and (number = @number or key = @key)"},
		{!q.From.IsZero(), "received_at >= @from"},
		{!q.To.IsZero(), "received_at < @to"},
		{q.After != "", "(received_at, id) < (@at, @after)"},
	} {
		if c.applies {
			where += " and " + c.condition
		}
	}
	return where, pgx.NamedArgs{
		"id": q.ID, "numbers": numbers, "number": numbers[0], "key": key, "from": q.From, "to": q.To,
		"at": pgtype.Timestamptz{Time: time.UnixMicro(micros), Valid: true}, "after": afterID, "limit": q.Limit + 1,
	}
}

// keyNumbers returns what may be the number of a document with this key, the whole key first.
// The last part may have slashes of its own, so each end of the key is tried.
func keyNumbers(key string) []string {
	numbers := []string{searchable(key)}
	for rest, found := key, true; found && len(numbers) < 10; {
		if _, rest, found = strings.Cut(rest, "/"); found {
			numbers = append(numbers, searchable(rest))
		}
	}
	return numbers
}

// fillNumbers gives each item of a list the number that people know its document by: its first
// value in a searched field that is not part of its key. locate returns an item's document, and where its number goes.
func fillNumbers[T any](tx *transaction, mappings []*metadata.Mapping, list []T, locate func(*T) (mapping string, id int64, number *string)) {
	ids, numbers := map[string][]int64{}, map[int64]*string{}
	for i := range list {
		mapping, id, number := locate(&list[i])
		ids[mapping], numbers[id] = append(ids[mapping], id), number
	}
	for _, m := range mappings {
		var candidates []string
		for _, field := range m.Searched {
			if !slices.Contains(m.Key, field) {
				candidates = append(candidates, fmt.Sprintf("(select %s::text from %s where _doc = _wanted._id and %[1]s::text not in ('', '/') order by _seq limit 1)",
					identifier(field.Column.Name), inSchema(m, field.Table)))
			}
		}
		if len(candidates) == 0 || len(ids[m.Name]) == 0 {
			continue
		}
		query := "select _id, coalesce(" + strings.Join(candidates, ", ") + ", '') from unnest($1::bigint[]) _wanted (_id)"
		var id int64
		var number string
		tx.queue(byIndex)
		tx.queue(query, ids[m.Name]).each([]any{&id, &number}, func() { *numbers[id] = record.Excerpt(number) })
	}
	tx.send()
}
