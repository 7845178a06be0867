package pg

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"example.com/idocdb/record"
)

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
