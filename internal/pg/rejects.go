package pg

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// queueRejects keeps what is rejected, and drops the rejects whose documents have now been accepted.
func (l *load) queueRejects() {
	var rejected, taken rowSet
	for i, e := range l.entries {
		if p := l.outcomes[i].Problem; p != nil {
			identity := e.Identity()
			if e.underOther != nil { // so that an erasure of that document names it
				identity = e.underOther.identity
			}
			rejected.add(l.messageID(e.Message), e.Position, e.Occurrence, uuid(identity), mappingName(e.Arrival), storable(e.Type), string(p.Reason),
				storable(p.File), p.Line, storable(p.Path), storable(p.Value), storable(p.Cause), e.Line, append([]byte{}, e.Input...),
				storable(e.Message.Encoding), string(p.Hint), keyText(e.Arrival), searchedJSON(e.Arrival), timestamp(e.Message.ReceivedAt))
		} else if !l.messages[e.Message.Fingerprint].added && !l.isCutOff(e) {
			taken.add(l.messageID(e.Message), e.Position)
		}
	}
	l.queueFor(taken, `delete from idocdb.rejects where (message, position) in (select * from unnest($1::bigint[], $2::int[]))`)
	const columns = `message, position, occurrence, identity, mapping, idoc_type, reason, file, line, path, value, cause, first_line, input, encoding, hint, key, searched`
	l.queueFor(rejected, `
		insert into idocdb.rejects (`+columns+`, rejected_at)
		select distinct on (1, 2) `+columns+`, coalesce(received_at, now()) from unnest($1::bigint[], $2::int[], $3::int[], $4::uuid[], $5::text[], $6::text[], $7::text[],
			$8::text[], $9::int[], $10::text[], $11::text[], $12::text[], $13::int[], $14::bytea[], $15::text[], $16::text[],
			$17::text[], $18::text[]::jsonb[], $19::timestamptz[]) r (`+columns+`, received_at) order by 1, 2
		on conflict (message, position) do update set
			(occurrence, identity, mapping, reason, line, path, value, cause, hint, input, encoding, key, searched) =
			(excluded.occurrence, excluded.identity, excluded.mapping, excluded.reason, excluded.line, excluded.path, excluded.value,
				excluded.cause, excluded.hint, excluded.input, excluded.encoding, excluded.key, excluded.searched)`)
}

// rejectCondition selects rows of idocdb.rejects, given rejectArguments.
const rejectCondition = `
	($1::bigint[] is null or id = any($1)) and ($10::timestamptz is null or rejected_at < $10)
	and case when $8 then idocdb.reject_group(mapping, idoc_type, reason, path) = idocdb.reject_group($2, ($9::text[])[1], $3, $4)
		else $3 in ('', reason) and $4 in ('', path)
			and ($2 in ('', mapping) or mapping = '' and idoc_type = any($9)) -- an IDoc that came before its mapping
		end
	and id > $5 and ($6::bigint = 0 or id <= $6) order by id limit nullif($7::bigint, 0)`

// rejectArguments returns those of rejectCondition. It fails with a [*record.NotFoundError] for an unknown type.
func (db *DB) rejectArguments(tx *transaction, f RejectFilter) []any {
	idocTypes := []string{f.IDocType}
	if f.Mapping != "" && !f.Exact {
		if named := db.readCatalog(tx).selected(tx, Selection{Type: f.Mapping}); named != nil {
			f.Mapping, idocTypes = named[0].Name, named[0].IDocTypes()
		}
	}
	// A plan that a user's pool keeps for all filters would read every reject.
	return []any{pgx.QueryExecModeCacheDescribe,
		f.IDs, f.Mapping, string(f.Reason), f.Path, f.After, f.Through, f.Limit, f.Exact, idocTypes, timestamp(f.Before)}
}

// CheckRejects fails with a [*record.NotFoundError] if one of the ids does not belong to a reject.
func (db *DB) CheckRejects(ctx context.Context, ids []int64) error {
	var absent pgtype.Int8
	err := db.pool.QueryRow(ctx, `select min(id) from unnest($1::bigint[]) wanted (id) where not exists (select from idocdb.rejects where id = wanted.id)`, ids).Scan(&absent)
	if err == nil && absent.Valid {
		return NoReject(absent.Int64)
	}
	return err
}

// RejectedInput has what is needed to try a reject again.
type RejectedInput struct {
	ID      int64
	Mapping string // the name of the mapping that matched it
	// Arrival has no rows. If its Position is record.Whole, its input is the message's original.
	record.Arrival
}

// RejectedInputs returns the first few megabytes of the selected rejects.
func (db *DB) RejectedInputs(ctx context.Context, f RejectFilter) (inputs []*RejectedInput, err error) {
	f.Limit = min(cmp.Or(f.Limit, batchDocuments), batchDocuments)
	err = db.session(ctx, func(tx *transaction) {
		tx.exec("begin isolation level repeatable read read only")
		inputs = readRejectedInputs(tx, rejectCondition, db.rejectArguments(tx, f)...)
	})
	return inputs, err
}

// readRejectedInputs takes a condition that ends with its order and limit.
func readRejectedInputs(tx *transaction, condition string, arguments ...any) (inputs []*RejectedInput) {
	var r RejectedInput
	var m record.Message
	var p record.Problem
	var input []byte
	tx.query(`
		select id, mapping, message, position, occurrence, idoc_type, first_line, encoding, input, reason, file, line, path, value, cause, hint from (
			select *, sum(octet_length(input)) over (order by id) - octet_length(input) as before
			from (select * from idocdb.rejects where `+condition+`) selected) weighed
		where before < `+strconv.Itoa(batchBytes)+` order by id`, arguments...,
	).each([]any{&r.ID, &r.Mapping, &m.ID, &r.Position, &r.Occurrence, &r.Type, &r.Line, &m.Encoding, &input,
		&p.Reason, &p.File, &p.Line, &p.Path, &p.Value, &p.Cause, &p.Hint}, func() {
		r.Message, r.Input, r.Problem = new(m), string(input), new(p)
		inputs = append(inputs, new(r))
	})
	messages := readMessages(tx, each(inputs, func(r *RejectedInput) int64 { return r.Message.ID }))
	for _, r := range inputs {
		message := messages[r.Message.ID]
		if message == nil {
			tx.fail(fmt.Errorf("the message of reject %d is missing from idocdb.messages", r.ID))
			return nil
		}
		message.Encoding, r.Message = r.Message.Encoding, message
	}
	return inputs
}

// LastReject returns the highest id of a reject, or 0.
func (db *DB) LastReject(ctx context.Context) (id int64, err error) {
	err = db.pool.QueryRow(ctx, `select coalesce(max(id), 0) from idocdb.rejects`).Scan(&id)
	return id, err
}

// EachPageOfRejects visits the inputs of the selected rejects that there are when it starts, a few megabytes at a time.
func (db *DB) EachPageOfRejects(ctx context.Context, f RejectFilter, visit func([]*RejectedInput) error) error {
	last, err := db.LastReject(ctx)
	if err != nil || last == 0 { // a Through of 0 would mean no limit
		return err
	}
	for f.Through = min(last, cmp.Or(f.Through, last)); ; {
		page, err := db.RejectedInputs(ctx, f)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := visit(page); err != nil || f.Limit == len(page) {
			return err
		}
		f.After, f.Limit = page[len(page)-1].ID, max(f.Limit-len(page), 0)
	}
}

// Rejects lists rejects, without their input.
func (db *DB) Rejects(ctx context.Context, f RejectFilter) ([]record.Reject, error) {
	return withCatalog(ctx, db, func(tx *transaction, catalog *Catalog) (rejects []record.Reject) {
		exists := each(catalog.Mappings, func(m *metadata.Mapping) string {
			return " or mapping = " + literal(m.Name) + " and " + isStored(m, "same.id")
		})
		collect(&rejects, tx.query(`
			select r.id, mapping, idoc_type, coalesce(key, ''), reason, file, line, path, value, cause, hint, position < 0, rejected_at,
				coalesce(d.id, 0), coalesce(d.is_later, false)
			from (select * from idocdb.rejects where `+rejectCondition+`) r
			left join lateral (
				select id, (`+arrivedAt+`, message, position) > (r.rejected_at, r.message, r.position) as is_later
				from (select * from idocdb.documents where identity = r.identity
					-- An IDoc without a mapping has no identity. Its number is all that it is searched by.
					union all select * from idocdb.documents
						where r.mapping = '' and number = any(array(select jsonb_object_keys(r.searched))) and key = r.key) same
				where false`+strings.Join(exists, "")+` order by id desc limit 1) d on true
			order by r.id`, db.rejectArguments(tx, f)...))
		return rejects
	})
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
