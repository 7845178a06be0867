package pg

import (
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

	copies, replaced, feed rowSet // for the tables copies, replaced and pending_changes
	restored               rowSet // each document that had been deleted in SQL, its old message and its new one
	twins                  rowSet // the message and position of each

	afterRows string // statements to run when the new rows are there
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
			l.twins[e.identity] = append(twins, d)
			w.twins.add(e.arrived.message, e.Position)
		}
		if l.outcomes[i] = v.Outcome; d == nil {
			continue
		}
		l.outcomes[i].ID = d.id
		if v.writes {
			w.store(d, e, v.Outcome)
		} else if e.arrived.place != d.place {
			w.addCopy(d, e.arrived.place)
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
		return l.decideUnderOtherMapping(e.Arrival, e.arrived.place, e.underOther)
	case e.Problem != nil:
		return reject(e.Problem)
	}
	return l.decide(e.Arrival, e.arrived, l.twins[e.identity])
}

// store makes an entry the current version of a document.
func (w *writes) store(d *storedDocument, e *entry, outcome Outcome) {
	switch {
	case d.exists && d.place != e.arrived.place:
		w.addCopy(d, d.place)
		d.replaced = append(d.replaced, d.version)
		w.replaced.add(d.id, uuid(d.content), uuid(d.digest), d.message, d.pruned)
	case !d.exists && d.message != 0:
		w.restored.add(d.id, d.message, e.arrived.message)
	}
	if outcome.Replaced {
		w.feed.add(d.id, e.Mapping.Name, string(record.ChangeReplaced))
	} else if outcome.Status == record.Stored {
		w.feed.add(d.id, e.Mapping.Name, string(record.ChangeStored))
	}
	if w.rowsFrom[d] == nil {
		w.stored = append(w.stored, d)
	}
	w.rowsFrom[d] = e
	d.version, d.exists = e.arrived, true
}

// addCopy notes another place of a document, so that an erasure finds that original, and a load of that file adds nothing.
func (w *writes) addCopy(d *storedDocument, at place) {
	d.copies = append(d.copies, at)
	w.copies.add(d.id, at.message, at.position)
}

func (l *load) queueWrites(w *writes) {
	// A restored document starts anew, but an erasure must still find its old messages.
	l.queueFor(w.restored, `
		with forgotten as (delete from idocdb.replaced where document = any($1)),
		old as (delete from idocdb.copies where document = any($1) and position >= 0 returning document, message)
		insert into idocdb.copies select *, -1 from (
			table old union select * from unnest($1::bigint[], $2::bigint[]) except select * from unnest($1::bigint[], $3::bigint[])) places
		on conflict do nothing`)
	l.queueFor(w.copies, `insert into idocdb.copies select * from unnest($1::bigint[], $2::bigint[], $3::int[]) order by 1, 2, 3 on conflict do nothing`)
	l.queueFor(w.replaced, `
		insert into idocdb.replaced select distinct on (1, 2) * from unnest($1::bigint[], $2::uuid[], $3::uuid[], $4::bigint[], $5::boolean[])
		on conflict (document, content) do update set (digest, message, pruned) = (excluded.digest, excluded.message, excluded.pruned)`)
	// An earlier load took the twins for duplicates.
	l.queueFor(w.twins, `delete from idocdb.copies where message = any($1) and (message, position) in (select * from unnest($1::bigint[], $2::int[]))`)
	l.queueDocuments(w)
	l.queueFor(w.feed, `insert into idocdb.pending_changes values ($1, $2, $3)`)
}

// queueDocuments writes the catalog's rows that the reservation has not written, and makes room for the new versions.
func (l *load) queueDocuments(w *writes) {
	var rows rowSet
	stored, emptied := map[*metadata.Mapping][]int64{}, map[*metadata.Mapping][]int64{}
	for _, d := range w.stored {
		stored[d.mapping] = append(stored[d.mapping], d.id)
		if e := w.rowsFrom[d]; !e.isReserved {
			addDocument(&rows, d.id, e.Identity(), d.twin, e)
			emptied[d.mapping] = append(emptied[d.mapping], d.id)
		}
	}
	l.queueFor(rows, `
		insert into idocdb.documents (id, `+documentColumns+`) select * from `+documentArrays+`
		on conflict (id) do update set (received_at, `+documentColumns+`) = (now(), excluded.`+strings.ReplaceAll(documentColumns, ", ", ", excluded.")+`)`)
	for m, ids := range stored {
		if m.HasTargets() {
			l.queue(theirTimeZone)
			w.afterRows += callOn(m, settleRows, idArray(ids)) + ";"
		} else if m.Distributed {
			l.queue(unguard(m, "$1::bigint[]"), ids)
			w.afterRows += "update " + guardTable(m) + " set _held = 0 where " + amongIDs("_doc", ids) + ";"
		}
	}
	for m, ids := range emptied {
		for _, t := range slices.Backward(m.Tables) { // children go first, in case of a user's foreign keys
			if !hasTarget(t) {
				l.queue("delete from "+inSchema(m, t)+" where _doc = any($1)", ids)
			}
		}
		if m.HasTargets() {
			l.queue(callOn(m, releaseRows, "$1"), ids)
		}
	}
}

// queueFindEqual marks the documents without a key that are stored only because their context is new.
func (l *load) queueFindEqual() {
	var ids rowSet
	outcomes := map[int64]*Outcome{}
	for i, e := range l.entries {
		if outcome := &l.outcomes[i]; outcome.Status == record.Stored && e.Key == nil {
			outcomes[outcome.ID] = outcome
			ids.add(outcome.ID)
		}
	}
	var id int64
	l.queueFor(ids, `
		select id from idocdb.documents d where id = any($1) and twin = 0 and exists (
			select from idocdb.documents
			where key is null and (content, occurrence, mapping) = (d.content, d.occurrence, d.mapping) and id < d.id offset 0)`,
	).each([]any{&id}, func() { outcomes[id].InOtherMessage = true })
}

const (
	documentColumns = `identity, twin, content, digest, message, position, occurrence, size, weight, mapping, key, number, first_received_at`
	documentArrays  = `unnest($1::bigint[], $2::uuid[], $3::int[], $4::uuid[], $5::uuid[], $6::bigint[], $7::int[], $8::int[], $9::int[], $10::int[],
		$11::text[], $12::text[], $13::text[], $14::timestamptz[]) as a (id, ` + documentColumns + `)`
)

// addDocument adds a row of documentArrays.
func addDocument(rows *rowSet, id int64, identity record.Digest, twin int, e *entry) {
	rows.add(id, uuid(identity), twin, uuid(e.Content), uuid(e.Digest), e.arrived.message, e.Position, e.Occurrence, len(e.Input), e.Weight,
		e.Mapping.Name, keyText(e.Arrival), keyNumber(e.Arrival), timestamp(e.arrived.receivedAt))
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
