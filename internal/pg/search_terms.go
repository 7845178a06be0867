package pg

import (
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
