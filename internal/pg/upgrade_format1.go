package pg

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// What the other SQL has to ask about a document s, and about an outbox entry.
const (
	isFromFormat1    = `s.id <= idocdb.last_id_of_format_1()`
	upgradeNeedsBody = `(message_id is null and exists (select from idocdb.upgrades where format = 1))`
)

// upgradeFormat1Messages gives the XML messages their contexts, and the IDocs that had no mapping their keys.
func upgradeFormat1Messages(tx *transaction) {
	indexRejects(tx, "", nil)
	var coder codec.Coder
	eachPageOfMessages(tx, func(messages []*record.Message) {
		for _, m := range messages {
			// Export reports a damaged style or envelope.
			if style, err := coder.Style(m.Style); err != nil || style.Form != codec.XML {
				continue
			}
			if context, documents, err := codec.ReadEnvelope(m.Envelope); err == nil && (context != record.Digest{} || documents > m.Documents) {
				tx.queue(`update idocdb.messages set context = $2, documents = greatest(documents, $3) where id = $1`, m.ID, uuid(context), documents)
			}
		}
	}, "style is not null and digest is not null")
}

// upgradeFormat1Mapping gives a mapping's tables their triggers and comments, and its documents new residues and digests.
func upgradeFormat1Mapping(tx *transaction, m *metadata.Mapping) {
	// A new residue is not an edit, so users' triggers must not see it.
	var owner, disable, enable string
	tx.query(`
		select (select relowner::regrole::text from pg_class where oid = ($1::text[])[1]::regclass),
			coalesce(string_agg(format('alter table %s disable trigger %I;', tgrelid::regclass, tgname), ''), ''),
			coalesce(string_agg(format('alter table %s enable trigger %I;', tgrelid::regclass, tgname), ''), '')
		from pg_trigger where tgrelid = any($1::text[]::regclass[]) and tgenabled = 'O' and not tgisinternal`,
		each(tablesOf(m), mappedTable.name)).into(&owner, &disable, &enable)
	// Creating triggers also keeps edits out until the commit.
	script := append(upgradeLineage(m), disable, createAttachments(m, attachments), addMissingToFeed(m), correctTotal(m))
	for _, f := range triggerFunctions {
		script = append(script, "alter function "+identifier(m.Name, f.name)+" owner to "+owner)
	}
	tx.exec(script...)
	var coder codec.Coder
	var old codec.Format1
	rereadDocuments(tx, m, Query{WithMissing: true}, codec.Upgrader(m), func(documents []reread) {
		var changes rowSet
		for _, d := range documents {
			queueOutboxDigests(tx, &coder, &old, d)
			if identity, content := upgradedDigests(d); d.identity != (record.Digest{}) && (identity != d.identity || content != d.Content) {
				changes.add(d.ID, uuid(identity), uuid(content))
			}
		}
		queueIdentities(tx, changes)
	})
	tx.exec(enable)
}

// upgradeLineage returns the statements that give a mapping its fields and comments, which say where in a document each column comes from.
func upgradeLineage(m *metadata.Mapping) []string {
	script := []string{fmt.Sprintf(`update idocdb.mappings set fields = %s where name = %s and version = (select max(version) from idocdb.mappings where name = %[2]s)`,
		literal(fieldsOf(m)), literal(m.Name))}
	for _, t := range m.Tables {
		script = append(script, each(commentsOf(m, t), func(c comment) string { return c.replace(c.description) })...)
	}
	return script
}

// correctTotal makes up for what happened while a mapping waited for its upgrade, and had no triggers.
// It leaves out the documents that addMissingToFeed has listed, since the commit counts those.
func correctTotal(m *metadata.Mapping) string {
	return fmt.Sprintf(`insert into idocdb.totals select array['documents', %s], (select count(*) from %s)
		- (select coalesce(sum(amount), 0) from idocdb.totals where subject = array['documents', %[1]s])
		- (select coalesce(sum(cardinality(documents)), 0) from idocdb.pending_changes)`, literal(m.Name), inSchema(m, m.Tables[0]))
}

func upgradedDigests(d reread) (identity, content record.Digest) {
	a := record.Arrival{Document: d.Document.Document, Message: d.Message, Position: d.Position, Content: d.Content, Occurrence: d.Occurrence}
	if d.arrival != nil {
		a.Content = d.arrival.Content
	}
	if d.HasKey {
		isStored := func(key []string) bool {
			asWritten := record.Arrival{Document: record.Document{Mapping: &metadata.Mapping{Name: d.Mapping.Name}}, Key: key}
			return asWritten.Identity() == d.identity
		}
		if a.Key = splitKey(nil, d.Key, len(d.Mapping.KeyParts), isStored); a.Key == nil {
			return d.identity, a.Content
		}
	}
	return a.Identity(), a.Content
}

// splitKey splits a key's text into its parts. Its parts may have slashes of their own, so it tries each way.
func splitKey(parts []string, rest string, count int, fits func([]string) bool) []string {
	if len(parts)+1 >= count {
		if parts = append(slices.Clone(parts), rest); fits(parts) {
			return parts
		}
		return nil
	}
	const maxSlashes = 20
	segments := strings.SplitN(rest, "/", maxSlashes)
	for n := 1; n < len(segments); n++ {
		if key := splitKey(append(parts, strings.Join(segments[:n], "/")), strings.Join(segments[n:], "/"), count, fits); key != nil {
			return key
		}
	}
	return nil
}

// queueOutboxDigests keeps dispatch from taking for an edit what the upgrade drops from a document: the mixed content
// that format 1 wrote beside a new value. Its entries get the digests that they would have without that.
func queueOutboxDigests(tx *transaction, coder *codec.Coder, old *codec.Format1, d reread) {
	if d.arrival == nil || !d.HasResidue() {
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
	tx.queue(`
		update idocdb.outbox set digest = encode(substring(sha256(overlay(body placing $3 from position($2 in body) for length($2))) for 16), 'hex')::uuid
		where document = $1 and message_id is null and position($2::bytea in body) > 0`,
		d.ID, before[start:len(before)-end], after[start:len(after)-end])
}

// addMissingToFeed is for the documents that were authored in SQL while their mapping waited for its upgrade.
func addMissingToFeed(m *metadata.Mapping) string {
	return addToFeed(fmt.Sprintf("(select _doc, %s::text from %s where not exists (select from idocdb.changes where document = _doc))",
		literal(m.Name), inSchema(m, m.Tables[0])), record.ChangeStored)
}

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
