package pg

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// reread is a stored document, with the result of writing it and reading it again.
type reread struct {
	*Document
	arrival *record.Arrival // nil if that failed
	err     error
}

// A converter writes a stored document and reads it again.
type converter func(*codec.Style, codec.Place, *record.Document, record.Digest) codec.Converted

// rereadDocuments gives the rows of the selected documents the residues that their export needs now, and
// returns how many it changed. Visit gets each batch of documents while those changes are queued, and may add its own.
func rereadDocuments(tx *transaction, m *metadata.Mapping, sel Query, convert converter, visit func([]reread)) (residues int64) {
	var coder codec.Coder
	newScope(tx, sel, m).read(tx, func(documents []*Document) {
		results := each(documents, func(d *Document) reread {
			a, err := readAgain(&coder, convert, &tx.batch, d)
			return reread{d, a, err}
		})
		residues += int64(tx.batch.Len())
		visit(results)
	})
	return residues
}

// readAgain queues the new residues of a document, or nothing if it fails.
func readAgain(coder *codec.Coder, convert converter, batch *pgx.Batch, d *Document) (*record.Arrival, error) {
	message, style, err := coder.MessageFor(d.Message, &d.Document)
	if err != nil {
		return nil, err
	}
	a := convert(style, codec.Place{Envelope: message.Envelope, Position: d.Position}, &d.Document, d.Content).Arrival
	if a.Problem != nil {
		return nil, errors.New(a.Problem.Cause)
	}
	type place struct {
		table       int
		seq, parent int32
	}
	stored := make(map[place][]byte, len(d.Rows))
	for _, row := range d.Rows {
		stored[place{row.Table, row.Seq, row.Parent}] = row.Residue
	}
	var changes pgx.Batch
	for _, row := range a.Rows {
		residue, found := stored[place{row.Table, row.Seq, row.Parent}]
		t := d.Mapping.Tables[row.Table]
		if !found {
			return nil, fmt.Errorf("reading its export gives different rows in the table %s than the stored ones", t.Name)
		}
		if !bytes.Equal(residue, row.Residue) {
			changes.Queue("update "+storage(d.Mapping, t)+" set _residue = $3 where (_doc, _seq) = ($1, $2) and _residue is not distinct from $4",
				d.ID, row.Seq, row.Residue, residue)
		}
	}
	batch.QueuedQueries = append(batch.QueuedQueries, changes.QueuedQueries...)
	return a, nil
}

// queueIdentities stores documents' digests after the rules for them have changed. Each row has an id, an identity and a content digest.
// A document keeps its old identity if the new one is NULL, or if another has it. Both stay then, and each is found by its position.
func queueIdentities(tx *transaction, rows rowSet) {
	tx.queueFor(rows, `
		with wanted (id, identity, content) as (select * from unnest($1::bigint[], $2::uuid[], $3::uuid[])),
		free as (
			select distinct on (identity) id, identity from wanted w
			where identity is not null and not exists (select from idocdb.documents where identity = w.identity) order by identity, id),
		rejects as (
			update idocdb.rejects r set identity = free.identity from free join idocdb.documents d using (id) where r.identity = d.identity)
		update idocdb.documents d set content = wanted.content, identity = coalesce(free.identity, d.identity)
		from wanted left join free using (id) where d.id = wanted.id`)
}
