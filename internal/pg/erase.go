package pg

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Delete removes every trace of the selected documents.
func (db *DB) Delete(ctx context.Context, sel Selection, confirm record.Confirm) (record.Erased, error) {
	var mappings []*metadata.Mapping
	choose := func(tx *transaction) []*metadata.Mapping {
		mappings = db.listDocuments(tx, sel)
		return mappings
	}
	isWhole := sel.IDs == nil && sel.Where == ""
	follow := func(tx *transaction, erased *record.Erased, _ bool) {
		tx.exec(listRelatedToDelete)
		tx.query(keepUnderOtherMappings).into(&erased.KeptRejects)
		if !isWhole {
			return
		}
		var mapping string
		if sel.Type != "" {
			mapping = mappings[0].Name
		}
		tx.run(`insert into pg_temp.idocdb_originals_to_delete select id from idocdb.messages where log is not null and $1 in ('', mapping)`, mapping)
		tx.query(countLeft, mapping).into(&erased.LeftRejects, &erased.LeftOriginals)
	}
	mark := withholdLogs
	if isWhole {
		mark = releaseLogs
	}
	return db.erase(ctx, erasure{choose, follow, mark}, confirm)
}

// keepUnderOtherMappings leaves the rejects that wait for a document to be deleted, so that they can be stored under their own mapping.
const keepUnderOtherMappings = `
	with kept as (
		delete from pg_temp.idocdb_rejects_to_delete listed where exists (
			select from idocdb.rejects r, lateral (select mapping from idocdb.documents where identity = r.identity offset 0) d
			where r.id = listed.id and r.mapping <> d.mapping offset 0) returning id)
	select array(select id from kept order by id limit 1000)`

// countLeft takes the name of a mapping, or "" for all.
const countLeft = `
	select (select count(*) from (select id from idocdb.rejects where $1 in ('', mapping) or mapping = '' except table pg_temp.idocdb_rejects_to_delete) r),
		(select count(*) from (select message from idocdb.originals where $1 = '' and chunk = 0
			except table pg_temp.idocdb_originals_to_delete except select message from idocdb.rejects) o
			where not exists (select from idocdb.documents where message = o.message offset 0))`

// A log keeps no original once a record of it is deleted. A log that is released from its mapping may be loaded again from its start.
const (
	withholdLogs = `update idocdb.messages set withheld = true where log is not null and id` + isListedOriginal
	releaseLogs  = `update idocdb.messages set (mapping, deleted) = (null, null) where log is not null and id` + isListedOriginal
)

// listDocuments puts a selection into pg_temp.idocdb_documents_to_delete, and returns its mappings, which cannot change
// for the rest of the transaction. It includes documents whose rows are gone, or whose mapping is retired.
func (db *DB) listDocuments(tx *transaction, selection Selection) []*metadata.Mapping {
	sel := Query{Selection: selection, WithMissing: true}
	mappings := db.lockSelection(tx, sel)
	unchecked, _ := wholeScope(tx, sel, mappings)
	chosen := "select id from (" + unchecked.query() + ") s"
	if sel.Type == "" && sel.Where == "" { // also those of retired mappings
		chosen += " union select id from idocdb.documents where " + amongIDs("id", sel.IDs)
		tx.query(`select array(select unnest($1::bigint[]) except select id from idocdb.documents where id = any($1))`, sel.IDs).into(&unchecked.IDs)
	}
	unchecked.checkIDs(tx)
	runSelection(tx, "insert into pg_temp.idocdb_documents_to_delete "+chosen)
	checkRenamed(tx)
	return mappings
}

// lockSelection keeps the selection's mappings from changing for the rest of the transaction.
func (db *DB) lockSelection(tx *transaction, sel Query) []*metadata.Mapping {
	for {
		catalog, mappings := db.narrowMappings(tx, sel)
		queueSharedLocks(tx, names(mappings)...)
		catalog.queueCheck(tx)
		reachWorkers(tx, mappings...)
		if tx.exec(searchPath(mappings)); !errors.Is(tx.err, ErrStale) {
			return mappings
		}
		tx.err = nil // it is ours, so the server's transaction goes on
	}
}

// checkRenamed fails if listed documents have rows in a schema that was renamed, and so is no longer their mapping's.
// Such a schema is recognized by its table document, which still takes its ids from the catalog's sequence.
func checkRenamed(tx *transaction) {
	var schemas []string
	tx.query(`
		select array_agg(n.nspname::text order by n.nspname::text) from pg_depend d
		join pg_attrdef a on d.classid = 'pg_attrdef'::regclass and a.oid = d.objid
		join pg_class c on c.oid = a.adrelid
		join pg_namespace n on n.oid = c.relnamespace
		where d.refclassid = 'pg_class'::regclass and d.refobjid = 'idocdb.document_ids'::regclass and c.relname = 'document'
			and c.relpersistence <> 't' and n.nspname not in (select name from idocdb.mappings where distributed)`).into(&schemas)
	for _, schema := range schemas {
		var id int64
		var mapping string
		tx.query(`
			select id, mapping from idocdb.documents
			where mapping <> $1 and id = any(array(select _doc from `+identifier(schema, "document")+` where _doc`+isListedDocument+`)) limit 1`, schema,
		).each([]any{&id, &mapping}, func() {
			tx.fail(fmt.Errorf("nothing was removed: document %d has rows in the schema %s, but its mapping is %s; "+
				"rename the schema back, or delete those rows in SQL first", id, schema, mapping))
		})
	}
}

// listRelatedToDelete lists the rejects and the originals that contain the documents to delete. The same bytes are several
// messages if they were read with other mappings or in another encoding.
const listRelatedToDelete = `
	insert into pg_temp.idocdb_rejects_to_delete
	select id from idocdb.rejects where identity = any(array(select identity from idocdb.documents where id` + isListedDocument + `))
	-- An IDoc that came before its mapping has a key, and no identity.
	union select r.id from idocdb.documents d, lateral (select id, mapping, key from idocdb.rejects where searched ? d.number offset 0) r
	where d.id` + isListedDocument + ` and (r.mapping, r.key) = ('', d.key);
	with containing (id) as (
		select message from idocdb.documents where id` + isListedDocument + ` and message is not null
		union select message from idocdb.copies where document` + isListedDocument + `
		union select message from idocdb.rejects where id` + isListedReject + `)
	insert into pg_temp.idocdb_originals_to_delete
	table containing
	union select id from idocdb.messages where digest = any(array(select digest from idocdb.messages where id = any(array(table containing))));
	insert into pg_temp.idocdb_rejects_to_delete select id from idocdb.rejects where position < 0 and message` + isListedOriginal

// DeleteRejects removes the selected rejects.
func (db *DB) DeleteRejects(ctx context.Context, f RejectFilter, confirm record.Confirm) (record.Erased, error) {
	if err := db.CheckRejects(ctx, f.IDs); err != nil {
		return record.Erased{}, err
	}
	choose := func(tx *transaction) []*metadata.Mapping {
		tx.run(`insert into pg_temp.idocdb_rejects_to_delete select id from idocdb.rejects where `+rejectCondition, db.rejectArguments(tx, f)...)
		return nil
	}
	return db.erase(ctx, erasure{choose: choose, mark: withholdLogs}, confirm)
}

// erasure says what to remove, by filling temporary tables.
type erasure struct {
	// choose lists what the user asked for, and returns the mappings whose tables may have rows to delete.
	choose func(*transaction) []*metadata.Mapping
	// follow, if set, lists what follows from that. Unless it is a dry run, it may also change rows.
	follow func(tx *transaction, erased *record.Erased, dryRun bool)
	// mark is statements that note in the listed messages what a later load may store again.
	mark string
}

// erase removes what an erasure lists. It locks only those documents and messages, and only after confirm has accepted.
func (db *DB) erase(ctx context.Context, e erasure, confirm record.Confirm) (erased record.Erased, _ error) {
	err := db.givingWay(ctx, func(tx *transaction) {
		tx.exec(createLists, clusterSettings)
		mappings := e.choose(tx)
		if confirm != nil {
			if erased = e.count(tx, true); !tx.send() || !confirm(erased) {
				return
			}
		}
		erased = e.count(tx, false)
		deleteListedRows(tx, mappings)
		tx.exec(deleteListed, e.mark, deleteEmptyMessages, "set local enable_seqscan = on", mergeTotals, "commit")
	}, nil)
	return erased, withDetail(err)
}

// count lists all that follows from what was chosen, counts it, and locks it. A dry run locks nothing, and leaves the lists as they were.
func (e erasure) count(tx *transaction, dryRun bool) (n record.Erased) {
	first, last := lockDocuments, lockMessages
	if dryRun {
		first, last = "savepoint chosen", "rollback to chosen; release chosen"
	}
	tx.exec(byIndex, first)
	if e.follow != nil && tx.send() {
		e.follow(tx, &n, dryRun)
	}
	tx.exec(listOriginalsToDelete)
	tx.query(countToDelete).into(&n.Documents, &n.Rejects, &n.Originals, &n.OutboxEntries, &n.Neighbours, &n.NeighbourIDs)
	tx.exec(last)
	return n
}

// deleteListedRows deletes the rows of the listed documents, and tells the change feed.
// Children go first, in case of a user's foreign keys.
func deleteListedRows(tx *transaction, mappings []*metadata.Mapping) {
	reachWorkers(tx, mappings...) // for a load that has replaced one of them just before it was locked
	var script []string
	for _, m := range filter(mappings, (*metadata.Mapping).HasTargets) {
		script = append(script, theirTimeZone, callOn(m, discardRows, listedDocuments), callOn(m, settleRows, listedDocuments))
	}
	for _, t := range slices.Backward(newScope(tx, Query{}, mappings...).tables) {
		statement := "delete from " + t.storage() + " where _doc" + isListedDocument
		if t.table.Parent == nil && t.mapping.Distributed {
			script = append(script, unguard(t.mapping, listedDocuments), statement, "delete from "+guardTable(t.mapping)+" where _doc"+isListedDocument)
			statement = addToFeed("(select _doc, "+literal(t.mapping.Name)+"::text from "+documentRows(t.mapping, storage)+" where _doc"+isListedDocument+")", record.ChangeDeleted)
		} else if t.table.Parent == nil {
			statement = "with deleted as (" + statement + " returning _doc, " + literal(t.mapping.Name) + "::text) " + addToFeed("deleted", record.ChangeDeleted)
		}
		script = append(script, statement)
	}
	retired := "(select id, mapping from idocdb.documents where id" + isListedDocument + " and mapping not in (select nspname from pg_namespace))"
	tx.exec(append(script, addToFeed(retired, record.ChangeDeleted))...)
}

// The prefix keeps these tables from hiding a table that a user's condition names.
const createLists = `
	create temporary table idocdb_documents_to_delete (id bigint) on commit drop;
	create temporary table idocdb_rejects_to_delete (id bigint) on commit drop;
	create temporary table idocdb_freed_identities (identity uuid) on commit drop;
	create temporary table idocdb_originals_to_delete (id bigint) on commit drop`

// These test a column against a list. With byIndex, each id is looked up in an
// index, whatever the statistics say. A join could scan a whole table for one document.
const (
	listedDocuments  = `array(table pg_temp.idocdb_documents_to_delete)`
	isListedDocument = ` = any(` + listedDocuments + `)`
	isListedReject   = ` = any(array(table pg_temp.idocdb_rejects_to_delete))`
	isListedOriginal = ` = any(array(table pg_temp.idocdb_originals_to_delete))`
)

// A load locks the messages that it adds to, and the documents that it finds another copy of. Once
// these locks are ours, later statements see all that such loads have stored, and no other can add to it.
const (
	lockDocuments = `select count(*) from (select from idocdb.documents
		where id = any(array(table pg_temp.idocdb_documents_to_delete union all select twin.id from idocdb.documents d,
			lateral (select id from idocdb.documents where identity = d.identity offset 0) twin where d.id` + isListedDocument + `))
		order by identity, id for update) locked`
	lockMessages = `select count(*) from (select from idocdb.messages where id` + isListedOriginal + ` order by id for update) locked`
)

const listOriginalsToDelete = `
	insert into pg_temp.idocdb_originals_to_delete
	select message from idocdb.rejects where id` + isListedReject + ` except table pg_temp.idocdb_originals_to_delete`

const countToDelete = `
	with kept as (select distinct message from idocdb.originals where message` + isListedOriginal + `),
	neighbours as (select id from idocdb.documents where message = any(array(table kept)) except table pg_temp.idocdb_documents_to_delete)
	select (select count(*) from pg_temp.idocdb_documents_to_delete), (select count(*) from pg_temp.idocdb_rejects_to_delete), (select count(*) from kept),
		(select count(*) from idocdb.outbox where document` + isListedDocument + `),
		(select count(*) from neighbours), array(select id from neighbours order by id limit 1000)`

const deleteListed = `
	update idocdb.messages m set deleted = coalesce(deleted, '{}') + positions from (
		select message, range_agg(int4range(position, position + 1)) as positions from (
			select message, position from idocdb.documents where id` + isListedDocument + `
			-- A record that was rejected while it was still being written gets another try.
			union all select message, position from idocdb.rejects r
			where id` + isListedReject + ` and substring(input from length(input)) in ('\x0a', '\x0d')
				and not exists (select from idocdb.documents where (message, position) = (r.message, r.position) offset 0)) records group by message) gone
	where m.id = gone.message and m.id` + isListedOriginal + ` and mapping is not null;
	delete from idocdb.outbox where document` + isListedDocument + `;
	with deleted as (delete from idocdb.documents where id` + isListedDocument + ` returning identity, twin)
	insert into pg_temp.idocdb_freed_identities select identity from deleted where twin = 0;
	-- A load takes an identity for free unless a document has it with the twin 0.
	update idocdb.documents set twin = 0 where id = any(array(
		select (select id from idocdb.documents where identity = freed.identity order by twin limit 1) from pg_temp.idocdb_freed_identities freed));
	delete from idocdb.rejects where id` + isListedReject + `;
	delete from idocdb.originals where message` + isListedOriginal + `;
	delete from idocdb.copies where document` + isListedDocument + `;
	delete from idocdb.replaced where document` + isListedDocument

// deleteEmptyMessages leaves a log that has to remember its deleted records.
const deleteEmptyMessages = `
	with gone as (
		delete from idocdb.messages m where id` + isListedOriginal + ` and deleted is null
			and not exists (select from idocdb.documents where message = m.id offset 0)
			and not exists (select from idocdb.rejects where message = m.id offset 0) returning id)
	delete from idocdb.copies where message = any(array(table gone))`

// mergeTotals makes one row of those of each running count, or none. The subject of a count of rejects has names from them.
const mergeTotals = `
	with split as (select subject from idocdb.totals group by 1 having count(*) > 1 or sum(amount) = 0),
	merged as (
		delete from idocdb.totals where ctid = any(array(select ctid from idocdb.totals where subject in (table split) for update skip locked)) returning *)
	insert into idocdb.totals select subject, sum(amount) from merged group by 1 having sum(amount) <> 0`
