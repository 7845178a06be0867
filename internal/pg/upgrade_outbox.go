package pg

import (
	"bytes"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/record"
)

// queueOutboxDigests keeps dispatch from taking for an edit what the upgrade drops from a document: the mixed content
// that format 1 wrote beside a new value. Its entries get the digests that they would have without that.
func queueOutboxDigests(batch *pgx.Batch, coder *codec.Coder, old *codec.Format1, d reread) {
	if d.arrival == nil || !slices.ContainsFunc(d.Rows, func(row record.Row) bool { return row.Residue != nil }) {
		return
	}
	_, style, err := coder.MessageFor(d.Message, &d.Document.Document)
	if err != nil {
		return
	}
	before, after := old.Draft(style, &d.Document.Document), old.Draft(style, &d.arrival.Document)
	if bytes.Equal(before, after) {
		return
	}
	// Only the part that differs is looked for, since --set may have changed the rest.
	start, end := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start+end < min(len(before), len(after)) && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	end -= bytes.IndexByte(before[len(before)-end:], '>') + 1 // with the end tag that follows it
	batch.Queue(`
		update idocdb.outbox set digest = encode(substring(sha256(overlay(body placing $3 from position($2 in body) for length($2))) for 16), 'hex')::uuid
		where document = $1 and message_id is null and position($2::bytea in body) > 0`,
		d.ID, before[start:len(before)-end], after[start:len(after)-end])
}
