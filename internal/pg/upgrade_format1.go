package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// upgradeFormat1Messages gives the XML messages their contexts, and the IDocs that had no mapping their keys.
func upgradeFormat1Messages(ctx context.Context, conn *pgx.Conn) error {
	if err := indexRejects(ctx, conn, "", nil); err != nil {
		return err
	}
	var coder codec.Coder
	for last := int64(0); ; {
		messages, err := pageOfMessages(ctx, conn, last, "style is not null and digest is not null")
		if err != nil || len(messages) == 0 {
			return err
		}
		last = messages[len(messages)-1].ID
		var batch pgx.Batch
		for _, m := range messages {
			// Export reports a damaged style or envelope.
			if style, err := coder.Style(m.Style); err != nil || style.Form != codec.XML {
				continue
			}
			if context, documents, err := codec.ReadEnvelope(m.Envelope); err == nil && (context != record.Digest{} || documents > m.Documents) {
				batch.Queue(`update idocdb.messages set context = $2, documents = greatest(documents, $3) where id = $1`, m.ID, uuid(context), documents)
			}
		}
		if err := conn.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
	}
}

// upgradeFormat1Mapping gives a mapping's tables their triggers and comments, and its documents new residues and digests.
func upgradeFormat1Mapping(ctx context.Context, conn *pgx.Conn, m *metadata.Mapping) error {
	// A new residue is not an edit, so users' triggers must not see it.
	var owner, disable, enable string
	err := conn.QueryRow(ctx, `
		select (select relowner::regrole::text from pg_class where oid = ($1::text[])[1]::regclass),
			coalesce(string_agg(format('alter table %s disable trigger %I;', tgrelid::regclass, tgname), ''), ''),
			coalesce(string_agg(format('alter table %s enable trigger %I;', tgrelid::regclass, tgname), ''), '')
		from pg_trigger where tgrelid = any($1::text[]::regclass[]) and tgenabled = 'O' and not tgisinternal`,
		each(tablesOf(m), mappedTable.name)).Scan(&owner, &disable, &enable)
	if err != nil {
		return err
	}
	// Creating triggers also keeps edits out until the commit.
	script := []string{upgradeLineage(m), disable, allAttachments(m), addMissingToFeed(m), correctTotal(m)}
	for _, f := range triggerFunctions {
		script = append(script, "alter function "+Identifier(m.Name, f.name)+" owner to "+owner)
	}
	if _, err := conn.Exec(ctx, strings.Join(script, ";")); err != nil {
		return err
	}
	var coder codec.Coder
	var old codec.Format1
	_, err = rereadDocuments(ctx, conn, m, Query{WithMissing: true}, codec.NewUpgrader(m), func(batch *pgx.Batch, documents []reread) error {
		var changes []newIdentity
		for _, d := range documents {
			queueOutboxDigests(batch, &coder, &old, d)
			if c := upgradedIdentity(d); d.identity != (record.Digest{}) && c != (newIdentity{d.ID, d.identity, d.Content}) {
				changes = append(changes, c)
			}
		}
		queueIdentities(batch, changes)
		return nil
	})
	if err == nil {
		_, err = conn.Exec(ctx, enable)
	}
	return err
}

// correctTotal makes up for what happened while a mapping waited for its upgrade, and had no triggers.
// It leaves out the documents that addMissingToFeed has listed, since the commit counts those.
func correctTotal(m *metadata.Mapping) string {
	return fmt.Sprintf(`insert into idocdb.totals select array['documents', %s], (select count(*) from %s)
		- (select coalesce(sum(amount), 0) from idocdb.totals where subject = array['documents', %[1]s])
		- (select coalesce(sum(cardinality(documents)), 0) from idocdb.pending_changes)`, Literal(m.Name), InSchema(m, m.Tables[0]))
}

func upgradedIdentity(d reread) newIdentity {
	a := record.Arrival{Document: d.Document.Document, Message: d.Message, Position: d.Position, Content: d.Content, Occurrence: d.Occurrence}
	if d.arrival != nil {
		a.Content = d.arrival.Content
	}
	if d.HasKey {
		isStored := func(key []string) bool {
			asWritten := record.Arrival{Document: record.Document{Mapping: &metadata.Mapping{Name: d.Mapping.Name}}, Key: key}
			return asWritten.Identity() == d.identity
		}
		if a.Key = splitKey(nil, d.Key, len(d.Mapping.Key), isStored); a.Key == nil {
			return newIdentity{d.ID, d.identity, a.Content}
		}
	}
	return newIdentity{d.ID, a.Identity(), a.Content}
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
