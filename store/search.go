package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
)

// Search finds documents, the latest first. A document must match every field that is
// set. The time does not grow with the number of stored documents.
type Search struct {
	ID       int64
	Type     string // a mapping's name, or its IDoc type
	Key      string // a whole key, or its last part; leading zeros do not count there
	From, To time.Time
	After    Cursor // the Next of the page before
	Limit    int    // 1 if it is less
	// NoNumbers leaves each Number empty, which saves reading the searched fields.
	NoNumbers bool
}

// Cursor is a place in the result of a search. The empty cursor is its start, or says that there is no more.
type Cursor string

// Summary is what the catalog knows of a document.
type Summary struct {
	ID         int64     `json:"id"`
	Mapping    string    `json:"mapping"`
	Key        string    `json:"key"`
	Number     string    `json:"number" db:"-"` // its first value in a field with `search`, such as the number of an order
	File       string    `json:"file"`
	Size       int       `json:"size"`
	ReceivedAt time.Time `json:"received_at"`
	// HasOriginal says that its message is kept as it was received.
	HasOriginal bool `json:"has_original"`
}

// Page is a part of the result of a search.
type Page struct {
	Documents []Summary `json:"documents"`
	Next      Cursor    `json:"next,omitempty"`
}

// Search returns one page of documents.
func (s *Store) Search(ctx context.Context, q Search) (Page, error) {
	q.Limit = boundLimit(q.Limit)
	return withCatalog(ctx, s, func(catalog *pg.Catalog) (Page, error) { return s.search(ctx, catalog, q) })
}

func (s *Store) search(ctx context.Context, catalog *pg.Catalog, q Search) (Page, error) {
	mappings, err := pg.Query{Selection: pg.Selection{Type: q.Type}}.Mappings(catalog)
	if err != nil || len(mappings) == 0 {
		return Page{Documents: []Summary{}}, err
	}
	where, arguments, err := q.conditions()
	if err != nil {
		return Page{}, err
	}
	const latestFirst = " order by received_at desc, id desc limit @limit"
	var parts []string
	for _, m := range mappings {
		// OFFSET makes PostgreSQL look up each row by its key, so that it can stop when the page is full.
		parts = append(parts, fmt.Sprintf(
			"(select * from idocdb.documents d where mapping = %s%s and exists (select from %s where _doc = d.id offset 0)%s)",
			pg.Literal(m.Name), where, pg.InSchema(m, m.Tables[0]), latestFirst))
	}
	rows, _ := s.db().Pool().Query(ctx, `
		select id, mapping, coalesce(key, ''), coalesce((select name from idocdb.messages m where m.id = d.message), ''), size, received_at,
			exists (select from idocdb.originals o where o.message = d.message offset 0)
		from (`+strings.Join(parts, " union all ")+`) d`+latestFirst, arguments)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Summary])
	if err == nil && !q.NoNumbers {
		err = fillNumbers(ctx, s, mappings, found, func(d *Summary) (string, int64, *string) { return d.Mapping, d.ID, &d.Number })
	}
	if len(found) <= q.Limit {
		return Page{Documents: found}, err
	}
	last := found[q.Limit-1]
	return Page{found[:q.Limit], Cursor(fmt.Sprintf("%d-%d", last.ReceivedAt.UnixMicro(), last.ID))}, err
}

func (q Search) conditions() (where string, _ pgx.NamedArgs, _ error) {
	const lastMicros = 1 << 58 // far off, and within PostgreSQL's range
	var micros, afterID int64
	_, err := fmt.Sscanf(string(q.After), "%d-%d", &micros, &afterID)
	if q.After != "" && err != nil || micros < 0 || micros > lastMicros {
		return "", nil, &record.NotFoundError{What: "page", Name: string(q.After)}
	}
	key := pg.Storable(strings.TrimSpace(q.Key))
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
	}, nil
}

// keyNumbers returns what may be the number of a document with this key, the whole key first.
// The last part may have slashes of its own, so each end of the key is tried.
func keyNumbers(key string) []string {
	numbers := []string{pg.Searchable(key)}
	for rest, found := key, true; found && len(numbers) < 10; {
		if _, rest, found = strings.Cut(rest, "/"); found {
			numbers = append(numbers, pg.Searchable(rest))
		}
	}
	return numbers
}

// Summary returns what the catalog knows of one document.
func (s *Store) Summary(ctx context.Context, id int64) (Summary, error) {
	page, err := s.Search(ctx, Search{ID: id, Limit: 1})
	if err != nil {
		return Summary{}, err
	}
	if len(page.Documents) == 0 || id == 0 {
		return Summary{}, pg.NoDocument(id)
	}
	return page.Documents[0], nil
}
