package pg

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/klauspost/compress/s2"

	"example.com/idocdb/record"
)

// messageRow is a message that a load has found or added.
type messageRow struct {
	id       int64
	added    bool
	outdated bool // it is a shorter version of the log with this id
}

func (l *load) messageID(m *record.Message) int64 { return l.messages[m.Fingerprint].id }

// isCutOff reports whether an entry is the last record of a log's shorter version. The longer one has that record as it really is.
func (l *load) isCutOff(e *entry) bool {
	return e.Message.IsLog() && e.Position == e.Message.Documents-1 && l.messages[e.Message.Fingerprint].outdated
}

// unknownMessages returns the batch's messages that have no id yet, in order of arrival.
func (l *load) unknownMessages() (unknown []*record.Message) {
	ofArrivals := each(l.Arrivals, func(a *record.Arrival) *record.Message { return a.Message })
	ofChunks := each(l.Chunks, func(c Chunk) *record.Message { return c.Message })
	listed := map[record.Digest]bool{}
	for _, m := range append(ofArrivals, ofChunks...) {
		if l.messageID(m) == 0 && !listed[m.Fingerprint] {
			unknown = append(unknown, m)
			listed[m.Fingerprint] = true
		}
	}
	return unknown
}

// findMessages looks up the messages that were loaded before, and those
// that were once rejected whole: their fingerprint is their plain digest.
func (l *load) findMessages() {
	var wanted, logs rowSet
	readable := map[record.Digest]bool{}
	for _, m := range l.unknownMessages() {
		wanted.add(uuid(m.Fingerprint))
		wanted.add(uuid(m.Digest))
		readable[m.Digest] = m.Style != nil
		if m.IsLog() {
			logs.add(uuid(m.Fingerprint))
		}
	}
	// The lock keeps a message from being deleted, and a log from growing, before this load commits.
	l.queueFor(wanted, `select id, fingerprint from idocdb.messages where fingerprint = any($1) for key share`).eachID(func(id int64, fingerprint record.Digest) {
		l.messages[fingerprint] = messageRow{id: id}
		if readable[fingerprint] && !slices.Contains(l.superseded, fingerprint) {
			l.superseded = append(l.superseded, fingerprint)
		}
	})
	l.queueFor(logs, `
		select m.id, v.fingerprint from idocdb.log_versions v join idocdb.messages m on m.id = v.message
		where v.fingerprint = any($1) for key share of m`,
	).eachID(func(id int64, fingerprint record.Digest) {
		if l.messages[fingerprint].id == 0 {
			l.messages[fingerprint] = messageRow{id: id, outdated: true}
		}
	})
	l.send()
}

const (
	messageColumns = `fingerprint, digest, name, size, style, envelope, documents, context, log, mapping, pattern`
	messageArrays  = `unnest($1::uuid[], $2::uuid[], $3::text[], $4::bigint[], $5::bytea[], $6::bytea[], $7::int[], $8::uuid[], $9::uuid[],
		$10::text[], $11::text[], $12::timestamptz[]) as a (` + messageColumns + `, received_at)`
)

// messageRows returns the rows of messageArrays.
func messageRows(messages ...*record.Message) (rows rowSet) {
	for _, m := range messages {
		rows.add(uuid(m.Fingerprint), uuid(m.Digest), storable(m.Name), m.Size, m.Style, m.Envelope, m.Documents, uuid(m.Context), uuid(m.Log.Start),
			pgtype.Text{String: m.Log.Mapping, Valid: m.IsLog()}, pgtype.Text{String: m.Log.Pattern, Valid: m.IsLog()}, timestamp(m.ReceivedAt))
	}
	return rows
}

// addMessages numbers new messages in order of arrival, and inserts them in an order that cannot deadlock.
func (l *load) addMessages() {
	// Another load may add some meanwhile, and one of those may be deleted again before it is found.
	for unknown := l.unknownMessages(); len(unknown) > 0 && l.send(); unknown = l.unknownMessages() {
		l.queueFor(messageRows(unknown...), `
			with numbered as materialized (select nextval('idocdb.message_ids') as id, * from `+messageArrays+`)
			insert into idocdb.messages (id, `+messageColumns+`, received_at)
			select id, `+messageColumns+`, coalesce(received_at, now()) from numbered order by fingerprint
			on conflict do nothing returning id, fingerprint`,
		).eachID(func(id int64, fingerprint record.Digest) { l.messages[fingerprint] = messageRow{id: id, added: true} })
		l.send()
		l.findMessages()
	}
}

// readMessages returns the messages with the given ids.
func readMessages(tx *transaction, ids []int64) map[int64]*record.Message {
	messages := make(map[int64]*record.Message, len(ids))
	if len(ids) > 0 {
		for _, m := range selectMessages(tx, "id = any($1)", ids) {
			messages[m.ID] = m
		}
	}
	return messages
}

// selectMessages returns the messages that meet a condition, which may end with their order.
func selectMessages(tx *transaction, condition string, arguments ...any) (messages []*record.Message) {
	var m record.Message
	columns := []any{&m.ID, fromUUID(&m.Fingerprint), fromUUID(&m.Digest), &m.Name, &m.Size, &m.Style, &m.Envelope, &m.Documents,
		fromUUID(&m.Context), fromUUID(&m.Log.Start), &m.Log.Mapping, &m.Log.Pattern, &m.ReceivedAt}
	tx.query(`
		select id, fingerprint, digest, name, size, style, envelope, documents, context, log, coalesce(mapping, ''), coalesce(pattern, ''), received_at
		from idocdb.messages where `+condition, arguments...).each(columns, func() { messages = append(messages, new(m)) })
	return messages
}

// MessagesWithoutDocuments yields, by id, the messages in which no document of a current mapping is stored: they held only duplicates,
// rejects, or versions that were replaced. It leaves out those whose original is withheld.
func (s *Snapshot) MessagesWithoutDocuments(ctx context.Context) iter.Seq2[[]*record.Message, error] {
	const isEmpty = `not withheld and not exists (select from idocdb.documents where message = m.id and mapping = any($4))`
	return pages(ctx, s, func(tx *transaction, visit func([]*record.Message)) {
		eachPageOfMessages(tx, visit, isEmpty, names(s.Catalog.Mappings))
	})
}

// eachPageOfMessages visits the messages m that meet a condition, a few megabytes at a time. The condition's parameters start at $4.
func eachPageOfMessages(tx *transaction, visit func([]*record.Message), condition string, arguments ...any) {
	for last := int64(0); ; {
		page := selectMessages(tx, `id = any(array(
			select id from (
				select id, sum(size) over (order by id) - size as before from (
					select id, coalesce(octet_length(envelope), 0) as size from idocdb.messages m
					where id > $1 and `+condition+` order by id limit $2) page) weighed
			where before < $3)) order by id`, append([]any{last, fetchSize, batchBytes}, arguments...)...)
		if len(page) == 0 || !tx.send() {
			return
		}
		last = page[len(page)-1].ID
		visit(page)
	}
}

// DeleteSuperseded removes messages that Load has reported as superseded.
func (db *DB) DeleteSuperseded(ctx context.Context, superseded []record.Digest) error {
	if len(superseded) == 0 {
		return nil
	}
	fingerprints := each(superseded, uuid)
	return db.retry(ctx, committed(func(tx *transaction) {
		// Lock first: only a later statement sees the rows of a load that we waited for.
		tx.queue(`select from idocdb.messages where fingerprint = any($1) and style is null order by id for update`, fingerprints)
		tx.queue(`
			with gone as (delete from idocdb.messages where fingerprint = any($1) and style is null returning id),
				originals as (delete from idocdb.originals where message in (select id from gone))
			delete from idocdb.rejects where message in (select id from gone)`, fingerprints)
	}))
}

// ChunkSize is how many bytes of a message go into each chunk but the last.
// A load that is resumed relies on it.
const ChunkSize = 1 << 20

// Chunk is a compressed part of a message as received.
type Chunk struct {
	Message *record.Message
	Number  int
	Data    []byte
}

// NewChunk compresses the part of a message that starts at number times ChunkSize.
// The output of S2 is about 50% larger than that of zstd, but takes a third of the time.
func NewChunk(m *record.Message, number int, raw []byte) Chunk {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = s2.Encode((*buffer)[:cap(*buffer)], raw)
	return Chunk{Message: m, Number: number, Data: bytes.Clone(*buffer)}
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func decompress(buffer, data []byte) ([]byte, error) {
	if size, err := s2.DecodedLen(data); err != nil || size > ChunkSize {
		return nil, s2.ErrCorrupt
	}
	return s2.Decode(buffer, data)
}

// queueOriginals stores the chunks, except those of a message that would bring back what was erased.
// A large message's chunks come before its documents, so they may have to go again.
func (l *load) queueOriginals() {
	var withheld []int64
	for i, e := range l.entries {
		if l.outcomes[i].Pruned && !slices.Contains(withheld, e.arrived.message) {
			withheld = append(withheld, e.arrived.message)
		}
	}
	if len(withheld) > 0 {
		l.queue(`update idocdb.messages set withheld = true where id = any($1) and not (pruned or withheld)`, withheld)
		l.queue(`delete from idocdb.originals where message = any($1)`, withheld)
	}
	var chunks rowSet
	var known []int64 // the messages that this load has not added
	for _, c := range l.Chunks {
		if m := l.messages[c.Message.Fingerprint]; !m.outdated && !slices.Contains(withheld, m.id) {
			if chunks.add(m.id, c.Number, c.Data); !m.added {
				known = append(known, m.id)
			}
		}
	}
	// The lock makes the update above wait for these chunks, or these wait for that update.
	l.queueFor(chunks, `
		with known as materialized (select id, pruned or withheld as is_closed from idocdb.messages where id = any($4) order by id for share)
		insert into idocdb.originals select * from unnest($1::bigint[], $2::int[], $3::bytea[]) c (message)
		where message <> all(array(select id from known where is_closed)) order by 1, 2 on conflict do nothing`, known)
}

// Original writes a message as it was received. If it returns [record.ErrNoOriginal], it has written nothing.
func (db *DB) Original(ctx context.Context, m *record.Message, w io.Writer) error {
	return db.session(ctx, func(tx *transaction) {
		tx.exec("begin", noTimeouts)
		writeOriginal(tx, m, w)
	})
}

// Original is [DB.Original] on the snapshot's connection.
func (s *Snapshot) Original(ctx context.Context, m *record.Message, w io.Writer) error {
	return s.use(ctx, func(tx *transaction) {
		tx.keepsPlans = s.keepsPlans
		writeOriginal(tx, m, w)
	})
}

func writeOriginal(tx *transaction, m *record.Message, w io.Writer) {
	chunks, hash := (m.Size+ChunkSize-1)/ChunkSize, sha256.New()
	var found int64
	var data, raw []byte
	tx.queue(`
		select data from idocdb.originals
		where message = $1 and (select count(*) from idocdb.originals where message = $1) = $2 order by chunk`, m.ID, chunks,
	).each([]any{&data}, func() {
		found++
		if raw, tx.err = decompress(raw, data); tx.err != nil {
			tx.err = fmt.Errorf("the original of %s is damaged: %w", m.Name, tx.err)
		} else {
			_, tx.err = io.MultiWriter(hash, w).Write(raw)
		}
	})
	if tx.send(); found != chunks || m.Digest == (record.Digest{}) {
		tx.fail(record.ErrNoOriginal)
	} else if record.Digest(hash.Sum(nil)) != m.Digest {
		tx.fail(fmt.Errorf("the original of %s is damaged: it does not match its digest", m.Name))
	}
}
