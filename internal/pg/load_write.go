package pg

import (
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// writes is what the verdicts of one load change in the catalog.
type writes struct {
	stored   []*storedDocument // in the order of arrival
	rowsFrom map[*storedDocument]*entry
	copies   []documentVersion
	replaced []documentVersion
	restored []documentVersion // that had been deleted in SQL
	twins    []*entry
	feed     []record.Change

	afterRows string // statements to run when the new rows are there
}

type documentVersion struct {
	document int64
	version
}

// judge gives each entry its outcome, in order. Each sees the documents as the earlier ones leave them.
func (l *load) judge() *writes {
	w := &writes{rowsFrom: make(map[*storedDocument]*entry, len(l.entries))}
	for i, e := range l.entries {
		v := l.verdictOn(e)
		d := v.document
		if v.writes && d == nil {
			twins := l.twins[e.identity]
			d = &storedDocument{id: e.id, mapping: e.Mapping, twin: slices.Max(each(twins, func(d *storedDocument) int { return d.twin })) + 1}
			l.twins[e.identity], w.twins = append(twins, d), append(w.twins, e)
		}
		if l.outcomes[i] = v.Outcome; d == nil {
			continue
		}
		l.outcomes[i].ID = d.id
		if v.writes {
			w.store(d, e, v.Outcome)
		} else if e.arrived.place != d.place {
			w.addCopy(d, e.arrived)
		}
	}
	return w
}

func (l *load) verdictOn(e *entry) verdict {
	switch {
	case e.isDeleted:
		return deletedRecord
	case l.isCutOff(e):
		return verdict{document: e.atPosition, Outcome: Outcome{Status: record.Duplicate}}
	case e.atPosition != nil && (e.atPosition.place == e.arrived.place || e.Message.IsLog()):
		return e.atPosition.decideAtPosition(e.Arrival)
	case e.atPosition != nil: // an earlier entry has replaced it
		return duplicateOf(e.atPosition, e.arrived.place, false)
	case e.underOther != nil:
		return e.underOther.decideUnderOtherMapping(e.Arrival, e.arrived.place)
	case e.Problem != nil:
		return reject(e.Problem)
	}
	return l.decide(e.Arrival, e.arrived, l.twins[e.identity])
}

// store makes an entry the current version of a document.
func (w *writes) store(d *storedDocument, e *entry, outcome Outcome) {
	switch old := (documentVersion{d.id, d.version}); {
	case d.exists && d.place != e.arrived.place:
		w.addCopy(d, d.version)
		d.replaced, w.replaced = append(d.replaced, d.version), append(w.replaced, old)
	case !d.exists && d.message != 0:
		w.restored = append(w.restored, old)
	}
	if outcome.Status == record.Stored {
		kind := record.ChangeStored
		if outcome.Replaced {
			kind = record.ChangeReplaced
		}
		w.feed = append(w.feed, record.Change{Document: d.id, Mapping: e.Mapping.Name, Kind: kind})
	}
	if w.rowsFrom[d] == nil {
		w.stored = append(w.stored, d)
	}
	w.rowsFrom[d] = e
	d.version, d.exists = e.arrived, true
}

// addCopy notes another place of a document, so that an erasure finds that original, and a load of that file adds nothing.
func (w *writes) addCopy(d *storedDocument, v version) {
	d.copies, w.copies = append(d.copies, v.place), append(w.copies, documentVersion{d.id, v})
}

func (l *load) queueWrites(w *writes) {
	document := func(v documentVersion) int64 { return v.document }
	message := func(v documentVersion) int64 { return v.message }
	if len(w.restored) > 0 { // such a document starts anew, but an erasure must still find its old messages
		ids := each(w.restored, document)
		l.queue(`delete from idocdb.replaced where document = any($1)`, ids)
		l.queue(`
			with old as (delete from idocdb.copies where document = any($1) and position >= 0 returning document, message)
			insert into idocdb.copies select *, -1 from (
				table old union select * from unnest($1::bigint[], $2::bigint[]) except select * from unnest($1::bigint[], $3::bigint[])) places
			on conflict do nothing`,
			ids, each(w.restored, message), each(w.restored, func(v documentVersion) int64 { return l.documents[v.document].message }))
	}
	if len(w.copies) > 0 {
		l.queue(`insert into idocdb.copies select * from unnest($1::bigint[], $2::bigint[], $3::int[]) order by 1, 2, 3 on conflict do nothing`,
			each(w.copies, document), each(w.copies, message), each(w.copies, func(v documentVersion) int32 { return int32(v.position) }))
	}
	if len(w.replaced) > 0 {
		l.queue(`
			insert into idocdb.replaced select distinct on (1, 2) * from unnest($1::bigint[], $2::uuid[], $3::uuid[], $4::bigint[], $5::boolean[])
			on conflict (document, content) do update set (digest, message, pruned) = (excluded.digest, excluded.message, excluded.pruned)`,
			each(w.replaced, document), each(w.replaced, func(v documentVersion) pgtype.UUID { return uuid(v.content) }),
			each(w.replaced, func(v documentVersion) pgtype.UUID { return uuid(v.digest) }), each(w.replaced, message),
			each(w.replaced, func(v documentVersion) bool { return v.pruned }))
	}
	if len(w.twins) > 0 { // an earlier load took them for duplicates
		l.queue(`delete from idocdb.copies where message = any($1) and (message, position) in (select * from unnest($1::bigint[], $2::int[]))`,
			each(w.twins, func(e *entry) int64 { return e.arrived.message }), each(w.twins, func(e *entry) int32 { return int32(e.Position) }))
	}
	l.queueDocuments(w)
	if len(w.feed) > 0 {
		l.queue(`insert into idocdb.pending_changes values ($1, $2, $3)`,
			each(w.feed, func(c record.Change) int64 { return c.Document }),
			each(w.feed, func(c record.Change) string { return c.Mapping }),
			each(w.feed, func(c record.Change) string { return string(c.Kind) }))
	}
}

// queueDocuments writes the catalog's rows that the reservation has not written, and makes room for the new versions.
func (l *load) queueDocuments(w *writes) {
	var rows []*entry
	emptied := map[*metadata.Mapping][]int64{}
	for _, d := range w.stored {
		if e := w.rowsFrom[d]; e != l.reservedFor[d] {
			e.id, e.identity, e.twin = d.id, e.Identity(), d.twin
			rows, emptied[d.mapping] = append(rows, e), append(emptied[d.mapping], d.id)
		}
	}
	if len(rows) == 0 {
		return
	}
	l.queue(`
		insert into idocdb.documents (id, `+documentColumns+`) select * from `+documentArrays+`
		on conflict (id) do update set (received_at, `+documentColumns+`) = (now(), excluded.`+strings.ReplaceAll(documentColumns, ", ", ", excluded.")+`)`,
		documentArguments(rows)...)
	for m, ids := range emptied {
		for _, t := range slices.Backward(m.Tables) { // children go first, in case of a user's foreign keys
			if !hasTarget(t) {
				l.queue("delete from "+inSchema(m, t)+" where _doc = any($1)", ids)
			}
		}
		if m.HasTargets() {
			release, remove := releaseRows(m, idArray(ids), true)
			l.queue(release)
			w.afterRows += remove
		}
	}
}

// queueFindEqual marks the documents without a key that are stored only because their context is new.
func (l *load) queueFindEqual() {
	outcomes := map[int64]*Outcome{}
	for i, e := range l.entries {
		if outcome := &l.outcomes[i]; outcome.Status == record.Stored && e.Key == nil {
			outcomes[outcome.ID] = outcome
		}
	}
	if len(outcomes) == 0 {
		return
	}
	l.queue(`
		select id from idocdb.documents d where id = any($1) and twin = 0 and exists (
			select from idocdb.documents
			where key is null and (content, occurrence, mapping) = (d.content, d.occurrence, d.mapping) and id < d.id offset 0)`,
		slices.Collect(maps.Keys(outcomes)),
	).visit(func(id int64) { outcomes[id].InOtherMessage = true })
}

const (
	documentColumns = `identity, twin, content, digest, message, position, occurrence, size, weight, mapping, key, number, first_received_at`
	documentArrays  = `unnest($1::bigint[], $2::uuid[], $3::int[], $4::uuid[], $5::uuid[], $6::bigint[], $7::int[], $8::int[], $9::int[], $10::int[],
		$11::text[], $12::text[], $13::text[], $14::timestamptz[]) as a (id, ` + documentColumns + `)`
)

// documentArguments returns the arguments of documentArrays.
func documentArguments(rows []*entry) []any {
	return []any{
		each(rows, func(e *entry) pgtype.Int8 { return pgtype.Int8{Int64: e.id, Valid: e.id != 0} }),
		each(rows, func(e *entry) pgtype.UUID { return uuid(e.identity) }),
		each(rows, func(e *entry) int32 { return int32(e.twin) }),
		each(rows, func(e *entry) pgtype.UUID { return uuid(e.Content) }),
		each(rows, func(e *entry) pgtype.UUID { return uuid(e.Digest) }),
		each(rows, func(e *entry) int64 { return e.arrived.message }),
		each(rows, func(e *entry) int32 { return int32(e.Position) }),
		each(rows, func(e *entry) int32 { return int32(e.Occurrence) }),
		each(rows, func(e *entry) int32 { return int32(len(e.Input)) }),
		each(rows, func(e *entry) int32 { return int32(e.Weight) }),
		each(rows, func(e *entry) string { return e.Mapping.Name }),
		each(rows, func(e *entry) pgtype.Text { return keyText(e.Arrival) }),
		each(rows, func(e *entry) pgtype.Text { return keyNumber(e.Arrival) }),
		each(rows, func(e *entry) pgtype.Timestamptz { return timestamp(e.arrived.receivedAt) }),
	}
}

func keyText(a *record.Arrival) pgtype.Text {
	return pgtype.Text{String: storable(a.Key.String()), Valid: a.Key != nil}
}

func keyNumber(a *record.Arrival) pgtype.Text {
	if a.Key == nil {
		return pgtype.Text{}
	}
	return pgtype.Text{String: searchable(a.Key[len(a.Key)-1]), Valid: true}
}

// searchable is a document number as people type it, and short enough for an index.
func searchable(number string) string { return record.Excerpt(strings.TrimLeft(number, "0")) }
