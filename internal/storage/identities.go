package storage

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// reservation is an identity that a load needs, and the document that has it.
type reservation struct {
	identity record.Digest
	first    *record.Arrival // that has it in the batch

	id int64
	version
	added   bool            // this load inserted it, for first
	exists  bool            // it has a row in the table document, or will have
	toStore *record.Arrival // whose rows are to be stored
}

// version is the state of a document that is stored, or that this load is about to store.
type version struct {
	message    int64
	position   int
	content    record.Digest
	digest     record.Digest // see record.Arrival
	receivedAt time.Time
}

// isNewer reports whether v arrived after another.
func (v version) isNewer(other version) bool {
	if v.message == other.message {
		return v.position > other.position
	}
	return cmp.Or(v.receivedAt.Compare(other.receivedAt), cmp.Compare(v.message, other.message)) > 0
}

// isRepeatedBy reports whether an arrival is a duplicate of v. A document that was edited before a field became
// volatile still has its old content digest, since its text as received is gone. The digest of its bytes then decides.
func (v version) isRepeatedBy(a *record.Arrival) bool {
	return a.MatchesContent(v.content) || a.Digest == v.digest && a.Mapping.HasVolatileFields()
}

// reserveIdentities inserts the identities that are free, and locks and reads the others.
func (l *load) reserveIdentities(ctx context.Context) error {
	l.reservationOf = make([]*reservation, len(l.Arrivals))
	byIdentity := make(map[record.Digest]*reservation, len(l.Arrivals))
	for i, a := range l.Arrivals {
		if old := l.existing[a]; a.Problem != nil || old != nil && !old.grown || l.others[a] != nil {
			continue
		}
		identity := a.Identity()
		if byIdentity[identity] == nil {
			byIdentity[identity] = &reservation{identity: identity, first: a, toStore: a}
			l.reservations = append(l.reservations, byIdentity[identity])
		}
		l.reservationOf[i] = byIdentity[identity]
	}
	if len(l.reservations) == 0 {
		return nil
	}
	rows, _ := l.conn.Query(ctx, `
		with numbered as materialized (select nextval('idocdb.document_ids') as id, * from `+documentArrays+`)
		insert into idocdb.documents (id, `+documentColumns+`)
		select * from numbered order by identity
		on conflict (identity) do nothing returning id, identity`, l.documentArguments(l.reservations)...)
	err := forEachID(rows, func(id int64, identity record.Digest) {
		r := byIdentity[identity]
		r.id, r.added = id, true
	})
	if err != nil {
		return err
	}
	taken := map[*metadata.Mapping][]pgtype.UUID{}
	for _, r := range l.reservations {
		r.toStore = nil // the first arrival was only a placeholder for the insert; decide chooses the real one
		if !r.added {
			taken[r.first.Mapping] = append(taken[r.first.Mapping], uuid(r.identity))
		}
	}
	return l.readTaken(ctx, taken, byIdentity)
}

func (l *load) readTaken(ctx context.Context, taken map[*metadata.Mapping][]pgtype.UUID, reservations map[record.Digest]*reservation) error {
	if len(taken) == 0 {
		return nil
	}
	var batch pgx.Batch
	for _, m := range l.Catalog.Mappings {
		if taken[m] == nil {
			continue
		}
		// Lock first: only a later statement sees the rows of a load that we waited for.
		batch.Queue(`select from idocdb.documents where identity = any($1) order by identity for update`, taken[m])
		batch.Queue(`
			select identity, id, message, position, content, digest, coalesce(first_received_at, received_at),
				exists (select from `+InSchema(m, m.Tables[0])+` where _doc = d.id)
			from idocdb.documents d where identity = any($1)`, taken[m],
		).Query(func(rows pgx.Rows) error {
			var identity, content, digest pgtype.UUID
			var found reservation
			_, err := pgx.ForEachRow(rows, []any{&identity, &found.id, &found.message, &found.position, &content, &digest, &found.receivedAt, &found.exists}, func() error {
				r := reservations[identity.Bytes]
				found.content, found.digest = content.Bytes, digest.Bytes
				r.id = found.id
				r.version = found.version
				r.exists = found.exists
				return nil
			})
			if err == nil && rows.CommandTag().RowsAffected() != int64(len(taken[m])) {
				return ErrStale // deleted from the catalog by hand just now; a second try finds them free
			}
			return err
		})
	}
	return l.conn.SendBatch(ctx, &batch).Close()
}

// decide gives each arrival its outcome, in order, and queues what follows for the catalog.
func (l *load) decide(batch *pgx.Batch) {
	// idocdb.copies lists the other messages that have held a document, so that Delete finds their originals.
	var copied, messages []int64
	var positions []int
	copyIn := func(r *reservation, copyVersion version, current int64) {
		if copyVersion.message != current && copyVersion.message != 0 {
			copied = append(copied, r.id)
			messages = append(messages, copyVersion.message)
			positions = append(positions, copyVersion.position)
		}
	}
	var changes pendingChanges
	for i, a := range l.Arrivals {
		r, old, other := l.reservationOf[i], l.existing[a], l.others[a]
		arrived := version{l.messageID(a.Message), a.Position, a.Content, a.Digest, a.Message.ReceivedAt}
		switch {
		case old != nil && !old.grown:
			l.outcomes[i] = Outcome{Status: record.Duplicate, ID: old.id}
		case other != nil && other.isRepeatedBy(a):
			l.outcomes[i] = Outcome{Status: record.Duplicate, ID: other.id, InOtherMessage: arrived.message != other.message}
			copyIn(&other.reservation, arrived, other.message)
		case other != nil:
			l.outcomes[i] = Outcome{Status: record.Rejected, Problem: other.conflict(a)}
		case r == nil:
			l.outcomes[i] = Outcome{Status: record.Rejected, Problem: a.Problem}
		case old != nil && old.id == r.id: // a record that has only gained its line end is nothing new
			l.outcomes[i] = Outcome{Status: record.Stored, ID: r.id}
			if a.MatchesContent(r.content) {
				l.outcomes[i].Status = record.Duplicate
			} else {
				changes.add(r.id, a.Mapping, record.ChangeReplaced)
			}
			r.toStore, r.version = a, arrived
		case r.exists && r.isRepeatedBy(a):
			l.outcomes[i] = Outcome{Status: record.Duplicate, ID: r.id, InOtherMessage: arrived.message != r.message}
			copyIn(r, arrived, r.message)
		case r.exists && !l.Replace:
			l.outcomes[i] = Outcome{Status: record.Rejected, Problem: conflict(a, r.id)}
		case r.exists && l.KeepNewer && r.isNewer(arrived):
			problem := conflict(a, r.id)
			problem.Cause, problem.Hint = problem.Cause+", and it arrived later", record.HintReplaceByID
			l.outcomes[i] = Outcome{Status: record.Rejected, Older: true, Problem: problem}
		default:
			l.outcomes[i] = Outcome{Status: record.Stored, ID: r.id}
			copyIn(r, r.version, arrived.message)
			if r.exists {
				changes.add(r.id, a.Mapping, record.ChangeReplaced)
			} else {
				changes.add(r.id, a.Mapping, record.ChangeStored)
			}
			r.toStore = a
			r.version = arrived
			r.exists = true
		}
	}
	if len(copied) > 0 {
		batch.Queue(`insert into idocdb.copies select * from unnest($1::bigint[], $2::bigint[], $3::int[]) order by 1, 2 on conflict do nothing`,
			copied, messages, positions)
	}
	l.queueReplacements(batch)
	changes.queue(batch)
}

// queueFindEqual marks the documents without a key that are stored only because their context is new.
func (l *load) queueFindEqual(batch *pgx.Batch) {
	outcomes := map[int64]*Outcome{}
	for i, a := range l.Arrivals {
		if outcome := &l.outcomes[i]; outcome.Status == record.Stored && a.Key == nil {
			outcomes[outcome.ID] = outcome
		}
	}
	if len(outcomes) == 0 {
		return
	}
	batch.Queue(`
		select id from idocdb.documents d where id = any($1) and exists (
			select from idocdb.documents
			where key is null and (content, occurrence, mapping) = (d.content, d.occurrence, d.mapping) and id < d.id offset 0)`,
		slices.Collect(maps.Keys(outcomes)),
	).Query(func(rows pgx.Rows) error {
		var id int64
		_, err := pgx.ForEachRow(rows, []any{&id}, func() error {
			outcomes[id].InOtherMessage = true
			return nil
		})
		return err
	})
}

func conflict(a *record.Arrival, stored int64) *record.Problem {
	return &record.Problem{
		Reason: record.Conflict, File: a.Message.Name, Line: a.FirstLine(), Value: record.Excerpt(keyText(a).String),
		Path:  strings.Join(each(a.Mapping.Key, func(e *metadata.Element) string { return e.Path }), ", "),
		Cause: fmt.Sprintf("document %d has the same key but different content", stored),
		Hint:  record.HintReplace,
	}
}

// queueReplacements gives stored documents' ids to the arrivals that replace them.
func (l *load) queueReplacements(batch *pgx.Batch) {
	var replaced []*reservation
	emptied := map[*metadata.Mapping][]int64{}
	for _, r := range l.reservations {
		if r.toStore != nil && (!r.added || r.toStore != r.first) {
			replaced = append(replaced, r)
			emptied[r.first.Mapping] = append(emptied[r.first.Mapping], r.id)
		}
	}
	if len(replaced) == 0 {
		return
	}
	batch.Queue(`
		update idocdb.documents d set (received_at, `+documentColumns+`) = (select now(), a.*)
		from `+documentArrays+` where d.identity = a.identity`, l.documentArguments(replaced)...)
	for m, ids := range emptied {
		queueDeleteRows(batch, m, ids)
	}
}

const (
	documentColumns = `identity, content, digest, message, position, occurrence, size, weight, mapping, key, number, first_received_at`
	documentArrays  = `unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::bigint[], $5::int[], $6::int[], $7::int[], $8::int[],
		$9::text[], $10::text[], $11::text[], $12::timestamptz[]) as a (` + documentColumns + `)`
)

// documentArguments returns the arguments of documentArrays for the arrivals to store.
func (l *load) documentArguments(reservations []*reservation) []any {
	return []any{
		each(reservations, func(r *reservation) pgtype.UUID { return uuid(r.identity) }),
		each(reservations, func(r *reservation) pgtype.UUID { return uuid(r.toStore.Content) }),
		each(reservations, func(r *reservation) pgtype.UUID { return uuid(r.toStore.Digest) }),
		each(reservations, func(r *reservation) int64 { return l.messageID(r.toStore.Message) }),
		each(reservations, func(r *reservation) int32 { return int32(r.toStore.Position) }),
		each(reservations, func(r *reservation) int32 { return int32(r.toStore.Occurrence) }),
		each(reservations, func(r *reservation) int32 { return int32(len(r.toStore.Input)) }),
		each(reservations, func(r *reservation) int32 { return int32(r.toStore.Weight) }),
		each(reservations, func(r *reservation) string { return r.toStore.Mapping.Name }),
		each(reservations, func(r *reservation) pgtype.Text { return keyText(r.toStore) }),
		each(reservations, func(r *reservation) pgtype.Text { return keyNumber(r.toStore) }),
		each(reservations, func(r *reservation) pgtype.Timestamptz { return timestamp(r.toStore.Message.ReceivedAt) }),
	}
}

func keyText(a *record.Arrival) pgtype.Text {
	return pgtype.Text{String: strings.Join(a.Key, "/"), Valid: a.Key != nil}
}

func keyNumber(a *record.Arrival) pgtype.Text {
	if a.Key == nil {
		return pgtype.Text{}
	}
	return pgtype.Text{String: Searchable(a.Key[len(a.Key)-1]), Valid: true}
}

// Searchable is a document number as people type it, and short enough for an index.
func Searchable(number string) string { return record.Excerpt(strings.TrimLeft(number, "0")) }
