package pg

import (
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// upgradeLogs gives a mapping's logs what their later versions are found and cut by.
func (db *DB) upgradeLogs(tx *transaction, m *metadata.Mapping) {
	// A log whose records all were duplicates has only copies.
	logs := tx.query(`
		with held as (
			select message, position, id as document, null::bigint as reject, received_at from idocdb.documents where mapping = $1 and identity is not null
			union all select message, position, null, id, null from idocdb.rejects where mapping = $1
			union all select c.message, c.position, d.id, null, null from idocdb.copies c join idocdb.documents d on d.id = c.document where d.mapping = $1),
		logs as (
			select message, max(received_at) as loaded_at, min(document) filter (where position = 0) as document, min(reject) filter (where position = 0) as reject
			from held group by message)
		select m.id, m.digest, m.style, m.envelope, d.digest, coalesce(convert_to(`+recordColumn(m)+`, 'UTF8'), r.input),
			(select canonical from idocdb.mappings where name = $1 and applied_at <= coalesce(loaded_at, m.received_at) order by version desc limit 1)
		from logs join idocdb.messages m on m.id = logs.message and m.fingerprint is not null
		left join idocdb.documents d on d.id = logs.document
		left join `+inSchema(m, m.Tables[0])+` t on t._doc = logs.document
		left join idocdb.rejects r on r.id = logs.reject`, m.Name)
	var coder codec.Coder
	var log record.Message
	var checksum pgtype.UUID
	var first, canonical []byte     // the second is the mapping that it was loaded with
	patterns := map[string]string{} // by that mapping
	logs.each([]any{&log.ID, fromUUID(&log.Digest), &log.Style, &log.Envelope, &checksum, &first, &canonical}, func() {
		style, err := coder.Style(log.Style)
		if err != nil || style.Form != codec.Text {
			return
		}
		if edited := checksum.Valid && checksum.Bytes != record.Checksum(first); edited || style.Encoding != "" {
			first = nil // its bytes are not known, so every log is compared with it
		}
		pattern, isKnown := patterns[string(canonical)]
		if !isKnown {
			pattern = m.Records.String()
			if former, err := metadata.Parse(m.File, canonical, metadata.Options{Registry: db.registry}); err == nil && former.Records != nil {
				pattern = former.Records.String()
			}
			patterns[string(canonical)] = pattern
		}
		log.Log = record.Log{Start: codec.LogStart(string(first)), Pattern: pattern}
		tx.queue(`update idocdb.messages set (log, mapping, pattern, context, fingerprint) = ($2, $3, $4, null, case when log is null then $5 else fingerprint end) where id = $1`,
			log.ID, uuid(log.Log.Start), m.Name, log.Log.Pattern, uuid(codec.Fingerprint(&log, style)))
	})
	tx.run(closeGaps, m.Name)
}

// closeGaps keeps the positions without a record empty, in a log from which something was erased, and in one whose records were
// taken for duplicates of an earlier state of the same file. In other logs, a later load stores what was wrongly dropped.
const closeGaps = `
	update idocdb.messages m set deleted = nullif(int4multirange(int4range(0, documents)) - (
		select coalesce(range_agg(int4range(position, position + 1)), '{}')
		from (select position from idocdb.documents where message = m.id union all select position from idocdb.rejects where message = m.id) held), '{}')
	where log is not null and mapping = $1 and (pruned or exists (
		select from idocdb.copies c join idocdb.documents d on d.id = c.document join idocdb.messages other on other.id = d.message
		where c.message = m.id and (other.name = m.name or other.digest = m.digest)))`
