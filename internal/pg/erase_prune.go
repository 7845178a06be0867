package pg

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Prune removes originals and history that are older than a time.
func (db *DB) Prune(ctx context.Context, before time.Time, confirm record.Confirm) (record.Erased, error) {
	choose := func(tx *transaction) []*metadata.Mapping {
		// Only a plain index scan marks the entries of pruned rows, so that the next prune skips them.
		tx.exec(byIndex, "set local enable_bitmapscan = off")
		tx.run(`insert into pg_temp.idocdb_originals_to_delete select id from idocdb.messages where received_at < $1 and not pruned and style is not null`, before)
		return nil
	}
	follow := func(tx *transaction, erased *record.Erased, dryRun bool) {
		tx.query(pruneHistory(dryRun), before).into(&erased.Bodies, &erased.IntakeRows, &erased.Changes)
	}
	return db.erase(ctx, erasure{choose, follow, markPruned}, confirm)
}

// markPruned keeps a retry from storing the originals again.
const markPruned = `
	update idocdb.replaced set pruned = true
	where document = any(array(select document from idocdb.copies where message` + isListedOriginal + `)) and message` + isListedOriginal + `;
	update idocdb.messages set pruned = true where id` + isListedOriginal

// pruneHistory returns the statement that removes and counts the bodies, rows of intake and changes from before $1. A dry run only counts.
func pruneHistory(dryRun bool) string {
	const (
		oldBodies = ` where state = 'sent' and body is not null and updated_at < $1 and not ` + upgradeNeedsBody
		oldIntake = `idocdb.intake where at < $1`
		// The feed loses only its start, so that one number says what is gone.
		keptChanges = `idocdb.changes where seq > (select max(through) from idocdb.changes_pruned)`
		oldChanges  = keptChanges + ` and seq < coalesce(
			(select seq from ` + keptChanges + ` and at >= $1 order by seq limit 1), (select max(seq) + 1 from idocdb.changes))`
	)
	if dryRun {
		return `select (select count(*) from idocdb.outbox` + oldBodies + `), (select count(*) from ` + oldIntake + `), (select count(*) from ` + oldChanges + `)`
	}
	return `
		with bodies as (update idocdb.outbox set body = null` + oldBodies + ` returning 1),
		intake as (delete from ` + oldIntake + ` returning 1),
		changes as (delete from ` + oldChanges + ` returning seq),
		position as (update idocdb.changes_pruned set through = (select max(seq) from changes) where through < (select max(seq) from changes))
		select (select count(*) from bodies), (select count(*) from intake), (select count(*) from changes)`
}

// PruneDocuments removes every copy of text that is no longer in the columns of the selected documents.
func (db *DB) PruneDocuments(ctx context.Context, sel Selection, before time.Time, confirm record.Confirm, invalid []string) (record.Erased, error) {
	var mappings []*metadata.Mapping
	choose := func(tx *transaction) []*metadata.Mapping {
		mappings = db.listDocuments(tx, sel)
		for _, path := range invalid {
			if !slices.ContainsFunc(mappings, func(m *metadata.Mapping) bool { field := m.Find(path); return field != nil && field.Column != nil }) {
				tx.fail(fmt.Errorf("nothing was pruned: the selected types have no column for %q; give the whole path of a field, as idocdb.fields has it", path))
			}
		}
		if !before.IsZero() {
			tx.run(`
				delete from pg_temp.idocdb_documents_to_delete c where not exists (select from idocdb.documents where id = c.id and `+arrivedAt+` < $1 offset 0)`, before)
		}
		return nil
	}
	follow := func(tx *transaction, erased *record.Erased, dryRun bool) {
		pruneListed(tx, mappings, invalid, erased, dryRun)
	}
	return db.erase(ctx, erasure{choose, follow, markPruned}, confirm)
}

// countPruning keeps a dispatch that has read the documents already from copying them to the outbox. It waits for one that is doing so.
func countPruning(m *metadata.Mapping) string {
	return `insert into idocdb.documents as d (id, mapping, prunings)
		select _doc, ` + literal(m.Name) + `, 1 from ` + documentRows(m, storage) + ` where _doc` + isListedDocument + ` for update
		on conflict (id) do update set prunings = d.prunings + 1`
}

// pruneListed prunes the listed documents in place, and leaves only their originals in the lists of what to delete.
func pruneListed(tx *transaction, mappings []*metadata.Mapping, invalid []string, erased *record.Erased, dryRun bool) {
	const hasBody = " where body is not null and document" + isListedDocument
	tx.exec(listRelatedToDelete)
	if !dryRun {
		tx.exec(each(mappings, countPruning)...)
	}
	tx.query(`select (select count(*) from idocdb.outbox`+hasBody+`), array(select id from pg_temp.idocdb_rejects_to_delete order by id limit 1000)`).
		into(&erased.Bodies, &erased.KeptRejects)
	if !dryRun {
		tx.exec("update idocdb.outbox set body = null"+hasBody, "update idocdb.replaced set pruned = true where document"+isListedDocument)
	}
	var kept codec.NoteCounter
	for _, m := range mappings {
		if m.HasTargets() && !dryRun {
			tx.exec(refreshLinks(m)...)
		} else if m.Distributed && !dryRun {
			tx.exec(refreshLoadedColumns(m)...)
		}
		erased.Residues += pruneRows(tx, m, invalid, &kept, dryRun)
	}
	erased.KeptInvalid = append(erased.KeptInvalid, kept.Sorted()...)
	// The documents and rejects themselves stay, and a message that was rejected whole is its original.
	tx.exec(`
		truncate pg_temp.idocdb_documents_to_delete, pg_temp.idocdb_rejects_to_delete;
		delete from pg_temp.idocdb_originals_to_delete o where (select style is null from idocdb.messages where id = o.id)`)
}

// refreshLinks removes from the links of the listed documents the spellings and hashes of values that the application has changed.
func refreshLinks(m *metadata.Mapping) []string {
	rewrite := func(t *metadata.Table) string {
		return "update " + inSchema(m, t) + " set _residue = _residue where _doc" + isListedDocument
	}
	return slices.Concat([]string{callOn(m, linkRows, listedDocuments)}, each(filter(m.Tables, hasTarget), rewrite), []string{callOn(m, settleRows, listedDocuments)})
}

// pruneRows removes from the residues and keys of the listed documents the text that is no longer in their columns,
// and the invalid texts of the fields at some paths. It counts the invalid texts that stay. A dry run only counts.
func pruneRows(tx *transaction, m *metadata.Mapping, invalid []string, kept *codec.NoteCounter, dryRun bool) (residues int64) {
	var coder codec.Coder
	listed := Query{Selection: Selection{Where: "_doc" + isListedDocument}}
	return rereadDocuments(tx, m, listed, codec.NewPruner(m, invalid).Convert, func(documents []reread) {
		for _, d := range documents {
			if d.err != nil {
				tx.fail(fmt.Errorf("nothing was pruned, because of document %d: %w", d.ID, d.err))
				return
			}
			kept.Add(m.Name, filter(coder.ResidueNotes(&d.arrival.Document), func(n record.ResidueNote) bool { return n.Kind == record.KeptInvalid }))
			if key := keyText(d.arrival).String; d.HasKey && key != d.Key {
				tx.queue(`update idocdb.documents set key = $2, number = $3 where id = $1`, d.ID, key, keyNumber(d.arrival))
			}
		}
		if dryRun {
			tx.batch.QueuedQueries = nil
		}
	})
}
