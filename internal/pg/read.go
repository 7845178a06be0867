package pg

import (
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/record"
)

// Documents are read in batches that end at either of these limits.
const (
	batchDocuments = 500
	batchBytes     = 2 << 20
)

// Document is a stored document.
type Document struct {
	record.Document
	Message    *record.Message // nil if it was written in SQL
	Position   int
	Key        string
	HasKey     bool          // else it is identified by its content
	Digest     record.Digest // of its export before any edit; zero if it was written in SQL
	Content    record.Digest // and Occurrence identify it if it has no key
	Occurrence int
	Missing    bool // it is in the catalog, and its row in the table document is gone

	packed    packedRows
	identity  record.Digest
	messageID int64
	weight    int // see record.Arrival
	envelope  int // the size of its message's
}

// read reads the documents until the transaction fails.
func (s scope) read(tx *transaction, visit func([]*Document)) {
	s.declareSelection(tx)
	var pending []*Document
	var message *record.Message // the last one read, which may continue in the next batch
	for exhausted := false; tx.send(); {
		if len(pending) < batchDocuments && !exhausted {
			fetched := s.fetch(tx)
			pending, exhausted = slices.Concat(pending, fetched), len(fetched) < fetchSize
		}
		if len(pending) == 0 {
			tx.exec("close selection")
			return
		}
		batch := slices.Clone(pending[:s.batchEnd(pending)])
		clear(pending[:len(batch)])
		pending = pending[len(batch):]
		fillMessages(tx, batch, message)
		message = batch[len(batch)-1].Message
		if s.fillRows(tx, batch); tx.send() {
			visit(batch)
		}
	}
}

func (s scope) declareSelection(tx *transaction) {
	tx.exec("set local jit = off", "set local cursor_tuple_fraction = 1", searchPath(s.mappings))
	s.checkIDs(tx)
	order := "m.id"
	if s.ByArrival {
		order = "coalesce(m.id, (select message from idocdb.documents where id < s.id and message is not null order by id desc limit 1), 0), m.id"
	}
	runSelection(tx, `
		declare selection no scroll cursor for
		select s.id, s.mapping, s.missing, coalesce(m.id, 0), coalesce(d.position, 0), coalesce(d.weight, 0),
			coalesce(octet_length(m.envelope), 0), coalesce(d.key, ''), d.key is not null, d.identity, d.digest, d.content, coalesce(d.occurrence, 0),
			`+isFromFormat1+`
		from (`+s.query()+`) s
		left join idocdb.documents d on d.id = s.id
		left join idocdb.messages m on m.id = d.message
		order by `+order+`, d.position, s.id`)
	tx.exec(byIndex)
}

// runSelection runs a statement that has a user's condition. ExecParams takes one statement only, whatever the condition holds.
func runSelection(tx *transaction, statement string) {
	if tx.send() {
		if _, err := tx.conn.PgConn().ExecParams(tx.ctx, statement, nil, nil, nil, nil).Close(); err != nil {
			tx.fail(fmt.Errorf("selecting documents: %w", err))
		}
	}
}

func (s scope) checkIDs(tx *transaction) {
	if s.IDs == nil {
		return
	}
	var absent int64
	s.Where, s.WithResidue, s.Only = "", false, nil
	tx.query(`select unnest($1::bigint[]) except select id from (`+s.query()+`) s order by 1 limit 1`, pgx.QueryExecModeExec, s.IDs).
		each([]any{&absent}, func() { tx.fail(NoDocument(absent)) })
}

const fetchSize = 2000

func (s scope) fetch(tx *transaction) (documents []*Document) {
	var d Document
	var mapping int
	columns := []any{&d.ID, &mapping, &d.Missing, &d.messageID, &d.Position, &d.weight, &d.envelope,
		&d.Key, &d.HasKey, fromUUID(&d.identity), fromUUID(&d.Digest), fromUUID(&d.Content), &d.Occurrence, &d.FromFormat1}
	tx.query(fmt.Sprintf("fetch %d from selection", fetchSize)).each(columns, func() {
		d.Mapping = s.mappings[mapping]
		documents = append(documents, new(d))
	})
	return documents
}

// batchEnd returns how many of the documents make a batch.
func (s scope) batchEnd(documents []*Document) int {
	size, limit := 0, batchBytes
	if s.Packed { // they take less memory, and the server plans its queries half as often
		limit *= 2
	}
	for i, d := range documents {
		if i == batchDocuments || size >= limit {
			return i
		}
		size += d.weight
		if i > 0 && d.messageID != documents[i-1].messageID {
			size += d.envelope
		}
	}
	return len(documents)
}

// fillMessages gives each message one pointer, even across batches.
func fillMessages(tx *transaction, batch []*Document, last *record.Message) {
	var ids []int64
	for _, d := range batch {
		if d.messageID != 0 && (last == nil || d.messageID != last.ID) {
			ids = append(ids, d.messageID)
		}
	}
	messages := readMessages(tx, slices.Compact(ids))
	if last != nil {
		messages[last.ID] = last
	}
	for _, d := range batch {
		d.Message = messages[d.messageID]
	}
}

func (s scope) fillRows(tx *transaction, batch []*Document) {
	if s.WithoutRows {
		return
	}
	for _, d := range batch {
		d.packed.data = make([]byte, 0, min(d.weight/2, 64<<10)) // a guess that saves most of the growing
	}
	readRows(tx, inSchema, s.tables, batch, s.Packed)
}
