package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/record"
)

// messageRow is a message that a load has found or added.
type messageRow struct {
	id    int64
	added bool
}

func (l *load) messageID(m *record.Message) int64 { return l.messages[m.Fingerprint].id }

// unknownMessages returns the batch's messages that have no id yet, in order of arrival.
func (l *load) unknownMessages() []*record.Message {
	var unknown []*record.Message
	listed := map[record.Digest]bool{}
	list := func(m *record.Message) {
		if l.messageID(m) == 0 && !listed[m.Fingerprint] {
			unknown, listed[m.Fingerprint] = append(unknown, m), true
		}
	}
	for _, a := range l.Arrivals {
		list(a.Message)
	}
	for _, c := range l.Chunks {
		list(c.Message)
	}
	return unknown
}

// queueFindMessages looks up the messages that were loaded before, and those
// that were once rejected whole: their fingerprint is their plain digest.
func (l *load) queueFindMessages(batch *pgx.Batch) {
	var wanted []pgtype.UUID
	readable := map[record.Digest]bool{}
	for _, m := range l.unknownMessages() {
		wanted = append(wanted, uuid(m.Fingerprint), uuid(m.Digest))
		readable[m.Digest] = m.Style != nil
	}
	if l.messages == nil {
		l.messages = map[record.Digest]messageRow{}
	}
	batch.Queue(`select id, fingerprint from idocdb.messages where fingerprint = any($1)`, wanted).Query(func(rows pgx.Rows) error {
		return forEachID(rows, func(id int64, fingerprint record.Digest) {
			l.messages[fingerprint] = messageRow{id: id}
			if readable[fingerprint] && !slices.Contains(l.superseded, Superseded(fingerprint)) {
				l.superseded = append(l.superseded, Superseded(fingerprint))
			}
		})
	})
}

// addMessages numbers new messages in order of arrival, and inserts them in an order that cannot deadlock.
func (l *load) addMessages(ctx context.Context) error {
	unknown := l.unknownMessages()
	if len(unknown) == 0 {
		return nil
	}
	type message = *record.Message
	rows, _ := l.conn.Query(ctx, `
		with numbered as materialized (
			select nextval('idocdb.message_ids') as id, *
			from unnest($1::uuid[], $2::uuid[], $3::text[], $4::bigint[], $5::bytea[], $6::bytea[])
				as m (fingerprint, digest, name, size, style, envelope))
		insert into idocdb.messages (id, fingerprint, digest, name, size, style, envelope)
		select * from numbered order by fingerprint
		on conflict do nothing returning id, fingerprint`,
		each(unknown, func(m message) pgtype.UUID { return uuid(m.Fingerprint) }),
		each(unknown, func(m message) pgtype.UUID { return uuid(m.Digest) }),
		each(unknown, func(m message) string { return storable(m.Name) }),
		each(unknown, func(m message) int64 { return m.Size }),
		each(unknown, func(m message) []byte { return m.Style }),
		each(unknown, func(m message) []byte { return m.Envelope }))
	err := forEachID(rows, func(id int64, fingerprint record.Digest) { l.messages[fingerprint] = messageRow{id, true} })
	if err != nil || rows.CommandTag().RowsAffected() == int64(len(unknown)) {
		return err
	}
	var batch pgx.Batch // another load has added some meanwhile
	l.queueFindMessages(&batch)
	return l.conn.SendBatch(ctx, &batch).Close()
}

func forEachID(rows pgx.Rows, visit func(int64, record.Digest)) error {
	var id int64
	var digest pgtype.UUID
	_, err := pgx.ForEachRow(rows, []any{&id, &digest}, func() error {
		visit(id, digest.Bytes)
		return nil
	})
	return err
}

// readMessages returns the messages with the given ids.
func readMessages(ctx context.Context, conn *pgx.Conn, ids []int64) (map[int64]*record.Message, error) {
	rows, _ := conn.Query(ctx, `select id, fingerprint, digest, name, size, style, envelope from idocdb.messages where id = any($1)`, ids)
	messages := make(map[int64]*record.Message, len(ids))
	var m record.Message
	var fingerprint, digest pgtype.UUID
	_, err := pgx.ForEachRow(rows, []any{&m.ID, &fingerprint, &digest, &m.Name, &m.Size, &m.Style, &m.Envelope}, func() error {
		found := m
		found.Fingerprint, found.Digest = fingerprint.Bytes, digest.Bytes
		messages[m.ID] = &found
		return nil
	})
	return messages, err
}

// Forget removes messages that Load has reported as superseded.
func (s *Store) Forget(ctx context.Context, superseded []Superseded) error {
	if len(superseded) == 0 {
		return nil
	}
	var batch pgx.Batch // one implicit transaction
	queueLocks(&batch, lockAlone, catalogLock)
	batch.Queue(`
		with gone as (delete from idocdb.messages where fingerprint = any($1) and style is null returning id),
			originals as (delete from idocdb.originals where message in (select id from gone))
		delete from idocdb.rejects where message in (select id from gone)`,
		each(superseded, func(s Superseded) pgtype.UUID { return uuid(record.Digest(s)) }))
	return s.pool.SendBatch(ctx, &batch).Close()
}
