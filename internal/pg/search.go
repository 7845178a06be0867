package pg

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/formatter"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// arrivedAt is when a row of idocdb.documents arrived, which a replay does not change. An index has this expression.
const arrivedAt = "coalesce(first_received_at, received_at)"

// isStored is the condition that a document of the catalog has not been deleted in SQL.
// OFFSET makes PostgreSQL look up each row by its key, so that it can stop when a page is full.
func isStored(m *metadata.Mapping, id string) string {
	return fmt.Sprintf("exists (select from %s where _doc = %s offset 0)", documentRows(m, inSchema), id)
}

// Search returns one page of documents. The limit must be positive.
func (db *DB) Search(ctx context.Context, q record.Search) (record.Page, error) {
	return withCatalog(ctx, db, func(tx *transaction, catalog *Catalog) record.Page { return search(tx, catalog, q) })
}

func search(tx *transaction, catalog *Catalog, q record.Search) record.Page {
	page := record.Page{Documents: []record.Summary{}}
	mappings := catalog.selected(tx, Selection{Type: q.Type})
	where, arguments := searchConditions(tx, q)
	const latestFirst = " order by " + arrivedAt + " desc, id desc limit @limit"
	var parts []string
	for _, m := range mappings {
		if hasRow, canTell := hasFields(m, q.Fields); canTell {
			parts = append(parts, fmt.Sprintf("(select * from idocdb.documents d where mapping = %s%s and %s%s)", literal(m.Name), where, hasRow, latestFirst))
		} else {
			page.LeftOut = append(page.LeftOut, m.Name)
		}
	}
	if len(parts) == 0 {
		if page.LeftOut = nil; len(mappings) > 0 {
			tx.fail(&record.NotFoundError{What: "type whose own row has exactly one column for", Name: strings.Join(slices.Sorted(maps.Keys(q.Fields)), " and ")})
		}
		return page
	}
	collect(&page.Documents, tx.query(`
		select id, mapping, coalesce(key, ''), coalesce((select name from idocdb.messages m where m.id = d.message), ''), size, `+arrivedAt+`,
			exists (select from idocdb.originals o where o.message = d.message offset 0)
		from (`+strings.Join(parts, " union all ")+`) d`+latestFirst, arguments))
	if !q.NoNumbers {
		fillNumbers(tx, mappings, page.Documents, func(d *record.Summary) (string, int64, *string) { return d.Mapping, d.ID, &d.Number })
	}
	if len(page.Documents) > q.Limit {
		last := page.Documents[q.Limit-1]
		page.Documents, page.Next = page.Documents[:q.Limit], record.Cursor(fmt.Sprintf("%d-%d", last.ReceivedAt.UnixMicro(), last.ID))
	}
	return page
}

// hasFields returns the condition that the document d is stored and has some values. It cannot tell if a name stands for no column.
func hasFields(m *metadata.Mapping, fields map[string]string) (condition string, canTell bool) {
	if len(fields) == 0 {
		return isStored(m, "d.id"), true
	}
	for names, text := range fields {
		var alternatives []string
		for name := range strings.SplitSeq(names, "|") {
			if c := columnNamed(m.Tables[0], name); c != nil {
				alternatives = append(alternatives, hasValue(c, storable(strings.TrimSpace(text))))
			}
		}
		if alternatives == nil {
			return "", false
		}
		condition += " and (" + strings.Join(alternatives, " or ") + ")"
	}
	return "d.id in (select _doc from " + inSchema(m, m.Tables[0]) + " where true" + condition + ")", true
}

var prefixes = regexp.MustCompile(`[^/@]*:`)

// columnNamed takes a column's name or its field's path. Without prefixes, it takes the path or its end, if only one has that.
func columnNamed(t *metadata.Table, name string) *metadata.Column {
	local := "/" + prefixes.ReplaceAllString(name, "")
	for _, isNamed := range []func(column, path string) bool{
		func(column, path string) bool { return name == column || name == path },
		func(_, path string) bool { return "/"+prefixes.ReplaceAllString(path, "") == local },
		func(_, path string) bool { return strings.HasSuffix(prefixes.ReplaceAllString(path, ""), local) },
	} {
		if found := filter(t.Columns, func(c *metadata.Column) bool { return isNamed(c.Name, cmp.Or(c.Element, &metadata.Element{}).Path) }); len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// hasValue takes a value as the column has it, or as its format reads it.
func hasValue(c *metadata.Column, text string) string {
	condition := hasTerm(c, literal(text))
	if c.Element != nil {
		if value, err := c.Format.Parse(text); err == nil && value.Valid && (c.Type != formatter.Text || value.Text != text) {
			condition += " or " + identifier(c.Name) + " = " + literal(value.Text)
		}
	}
	return condition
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
		{!q.From.IsZero(), arrivedAt + " >= @from"},
		{!q.To.IsZero(), arrivedAt + " < @to"},
		{q.After != "", "(" + arrivedAt + ", id) < (@at, @after)"},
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
func keyNumbers(key string) (numbers []string) {
	for parts := strings.SplitN(key, "/", 10); len(parts) > 0; parts = parts[1:] {
		numbers = append(numbers, searchable(strings.Join(parts, "/")))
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
				candidates = append(candidates, fmt.Sprintf("(select %s::text from %s where _doc = _wanted._doc and %[1]s::text not in ('', '/') order by _seq limit 1)",
					identifier(field.Column.Name), inSchema(m, field.Table)))
			}
		}
		if len(candidates) == 0 || len(ids[m.Name]) == 0 {
			continue
		}
		query := "select _doc, coalesce(" + strings.Join(candidates, ", ") + ", '') from " + inSchema(m, m.Tables[0]) + " _wanted where _doc = any($1)"
		var id int64
		var number string
		tx.queue(byIndex)
		tx.queue(query, ids[m.Name]).each([]any{&id, &number}, func() { *numbers[id] = record.Excerpt(number) })
	}
	tx.send()
}

// Find returns the documents and rejects that have a value. The limit must be positive.
func (db *DB) Find(ctx context.Context, value string, limit int) (record.Found, error) {
	return withCatalog(ctx, db, func(tx *transaction, catalog *Catalog) record.Found {
		return find(tx, catalog.Mappings, storable(strings.TrimSpace(value)), limit)
	})
}

func find(tx *transaction, mappings []*metadata.Mapping, value string, limit int) record.Found {
	found := record.Found{Matches: []record.Match{}, Searched: map[string][]string{}, Unsearched: []record.RejectGroup{}}
	for _, m := range mappings {
		found.Searched[m.Name] = each(m.Searched, func(field *metadata.Element) string { return field.Path })
	}
	if value == "" {
		return found
	}
	tx.queue(byIndex)
	collect(&found.Matches, tx.queue(findQuery(mappings), value, searchable(value), keyNumbers(value), limit+1))
	collect(&found.Unsearched, tx.queue(rejectGroups("(subject[2] = '' or subject[4] = 'malformed')")+" limit 100"))
	tx.send()
	if found.More = len(found.Matches) > limit; found.More {
		found.Matches = found.Matches[:limit]
	}
	fillNumbers(tx, mappings, found.Matches, func(m *record.Match) (string, int64, *string) {
		if m.Status != record.Stored {
			return "", 0, nil
		}
		return m.Mapping, m.ID, &m.Number
	})
	return found
}

// findQuery takes the value, its number as the catalog has it, its keyNumbers and a limit. Of the
// places where a document has the value, the one with the lowest rank is shown: fields come first.
func findQuery(mappings []*metadata.Mapping) string {
	inDocuments := []string{"select 0::bigint, '', '', '', 0 where false"}
	for _, m := range mappings {
		for rank, field := range m.Searched {
			inDocuments = append(inDocuments, fmt.Sprintf("select _doc, %s, %s, %s::text, %d from %s where %s",
				literal(m.Name), literal(field.Path), identifier(field.Column.Name), rank,
				inSchema(m, field.Table), hasTerm(field.Column, "$1")))
		}
		// The catalog has the key as it arrived. Where a column has the number, that counts, so that an edit shows.
		isOutdated := "false"
		if fields := m.NumberFields(); len(fields) > 0 && len(filter(fields, m.IsSearched)) == len(fields) {
			isOutdated = "is_number"
		}
		inDocuments = append(inDocuments, fmt.Sprintf(
			"select id, mapping, path, value, rank from in_catalog c where mapping = %s and not %s and %s", literal(m.Name), isOutdated, isStored(m, "c.id")))
	}
	return `
		with files as materialized (
			select id, name from idocdb.messages
			where idocdb.file_name(name) collate "C" = idocdb.file_name($1) and (name = $1 or right(name, length($1) + 1) in ('/' || $1, '!' || $1))
			union
			select id, name from idocdb.messages, split_part(name, '!', 1) archive
			where name like '%!%' and idocdb.file_name(split_part(name, '!', 1)) collate "C" = idocdb.file_name($1)
				and (archive = $1 or right(archive, length($1) + 1) = '/' || $1)),
		in_catalog (id, mapping, path, value, rank, is_number) as materialized (
			select id, mapping, '` + record.InKey + `', key, 100000, number = $2 from idocdb.documents where number = any($3) and (number = $2 or key = $1)
			union all
			select d.id, d.mapping, '` + record.InFileName + `', f.name, 100001, false from files f,
				lateral (select id from idocdb.documents where message = f.id union all select document from idocdb.copies where message = f.id) held (id),
				lateral (select id, mapping from idocdb.documents where id = held.id offset 0) d),
		in_documents (id, mapping, path, value, rank) as (` + strings.Join(inDocuments, "\nunion all ") + `),
		in_rejects (id, path, value, rank) as (
			select id, searched -> $2 ->> 0, searched -> $2 ->> 1, 0 from idocdb.rejects where searched ? $2
			union all select id, '` + record.InKey + `', key, 1 from idocdb.rejects where searched ?| $3 and key = $1
			union all select r.id, '` + record.InFileName + `', f.name, 2 from files f, lateral (select id from idocdb.rejects where message = f.id offset 0) r)
		select id, mapping, status, path, value, coalesce(key, ''), coalesce((select name from idocdb.messages where id = message), ''), at from (
			select f.id, f.mapping, 'stored' as status, f.path, f.value, d.*
			from (select distinct on (id) * from in_documents order by id, rank, value) f
			left join lateral (
				select key, message, position, ` + arrivedAt + ` as at from idocdb.documents where id = f.id offset 0) d on true
			union all
			select f.id, r.mapping, 'rejected', f.path, f.value, r.key, r.message, r.position, r.rejected_at
			from (select distinct on (id) * from in_rejects order by id, rank) f, lateral (select * from idocdb.rejects where id = f.id offset 0) r
			order by at, message, position, id limit $4) matches`
}

// A term is a value as searches compare it: without white space around it, and without leading zeros.
func term(value string) string { return "ltrim(" + trimmed(value) + ", '0')" }

func trimmed(value string) string { return withoutBlanks(value + "::text") }

// indexedTerm is short enough for an index.
func indexedTerm(value string) string { return "left(" + term(value) + `, 100) collate "C"` }

// hasTerm returns the condition that a searched column has the same term as a value. It uses the column's index.
func hasTerm(c *metadata.Column, value string) string {
	name := identifier(c.Name)
	return fmt.Sprintf("%s is not null and %s = %s and %s = %s and %s <> ''", name, indexedTerm(name), indexedTerm(value), term(name), term(value), trimmed(name))
}
