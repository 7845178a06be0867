package pg

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Find returns the documents and rejects that have a value. The limit must be positive.
func (db *DB) Find(ctx context.Context, value string, limit int) (record.Found, error) {
	return withCatalog(ctx, db, func(tx *transaction, catalog *Catalog) record.Found {
		return find(tx, catalog.Mappings, storable(strings.TrimSpace(value)), limit)
	})
}

// withCatalog runs read again if it fails after an apply, which may have renamed the tables and columns that it names.
func withCatalog[T any](ctx context.Context, db *DB, read func(*transaction, *Catalog) T) (result T, _ error) {
	catalog, err := db.Catalog(ctx)
	if err != nil {
		return result, err
	}
	if err = db.session(ctx, func(tx *transaction) { result = read(tx, catalog) }); err != nil {
		if now, unreadable := db.Catalog(ctx); unreadable == nil && !now.Equal(catalog) {
			return withCatalog(ctx, db, read)
		}
	}
	return result, err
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

// searchedJSON returns the column searched of a reject: for each term, the path and the value. It is NULL if there is none.
func searchedJSON(a *record.Arrival) pgtype.Text {
	values := a.SearchedValues()
	if a.Key != nil {
		path := idoc.ControlRecord + "/" + idoc.NumberField
		if a.Mapping != nil {
			path = a.Mapping.KeyParts[len(a.Key)-1].Paths()
		}
		values = append(values, record.FieldValue{Path: path, Value: a.Key[len(a.Key)-1]})
	}
	terms := map[string][2]string{}
	for _, v := range slices.Backward(values) { // the first of a term wins
		if value := storable(strings.TrimSpace(v.Value)); value != "" {
			terms[searchable(value)] = [2]string{v.Path, record.Excerpt(value)}
		}
	}
	text, _ := json.Marshal(terms) // they are only strings
	return pgtype.Text{String: string(text), Valid: len(terms) > 0}
}

// searchesOtherFields reports whether a change gives rejects other values to be found by.
func searchesOtherFields(change *metadata.Change) bool {
	return change.Rekeys() || !slices.Equal(each(change.Old.Searched, change.Elements.New), change.New.Searched)
}

// indexRejects reads the rejects that were matched by the mapping of a name again, for their identities, keys and searched values.
func indexRejects(tx *transaction, name string, m *metadata.Mapping) {
	var coder codec.Coder
	for last := int64(0); ; {
		page := readRejectedInputs(tx, "mapping = $1 and position >= 0 and id > $2 order by id limit $3", name, last, batchDocuments)
		if len(page) == 0 {
			return
		}
		for _, r := range page {
			last = r.ID
			// A replay reports a damaged style.
			if style, err := coder.Style(r.Message.Style); err == nil && (m == nil || (style.Form == codec.Text) == (m.Records != nil)) {
				a := coder.Decode(r.Message, style, codec.RawDocument{Text: r.Input, Position: r.Position, Line: r.Line, Type: r.Type, Mapping: m})
				a.Occurrence = r.Occurrence
				tx.queue(`update idocdb.rejects set (identity, key, searched) = ($2, $3, $4::text::jsonb) where id = $1`,
					r.ID, uuid(a.Identity()), keyText(a), searchedJSON(a))
			}
		}
	}
}
