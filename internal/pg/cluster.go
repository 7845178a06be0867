package pg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/phrase"
	"example.com/idocdb/metadata"
)

// A distributed type has its tables on the workers of a Citus cluster, and the catalog on the coordinator. Citus allows no trigger
// on such a table, so only idocdb may add or remove its documents. The catalog therefore lists exactly those that are stored.

// clusterSettings keep a transaction to one connection, and so one snapshot, for each worker. Without Citus they do nothing.
const clusterSettings = `set local citus.multi_shard_modify_mode = sequential; set local citus.select_opens_transaction_block = on;
	set local citus.max_intermediate_result_size = -1`

// onCoordinatorOnly keeps a transaction's DDL and locks from the workers. Citus would send them even for a type that is not distributed.
const onCoordinatorOnly = `set local citus.enable_ddl_propagation = off`

// Distribute spreads the tables of a type over the workers, in one transaction.
func (db *DB) Distribute(ctx context.Context, name string, waiting func(processes []int32)) error {
	var m *metadata.Mapping
	catalog, err := db.Catalog(ctx)
	if err == nil {
		m, err = catalog.Type(name)
	}
	if err == nil {
		err = db.Alter(ctx, Alteration{Change: metadata.Compare(m, m), Distribute: true, Start: func() {}, Waiting: waiting})
	}
	if errors.Is(err, ErrStale) {
		return db.Distribute(ctx, name, waiting)
	}
	return err
}

func isDistributed(m *metadata.Mapping) bool { return m.Distributed }

// placed returns the mapping for a distributed type, or for one on a single server.
func placed(m *metadata.Mapping, distributed bool) *metadata.Mapping {
	if m.Distributed != distributed {
		m = new(*m)
		m.Distributed = distributed
	}
	return m
}

// documentRows returns a FROM item with the _doc of each stored document. A query may lock its rows, and join them to the catalog.
func documentRows(m *metadata.Mapping, name tableNamer) string {
	if m.Distributed {
		return "(select id as _doc from idocdb.documents where mapping = " + literal(m.Name) + ") _listed"
	}
	return name(m, m.Tables[0])
}

// guardTable has the id of each document. Foreign keys tie it to the table document both ways, and so refuse a user's INSERT or DELETE there.
func guardTable(m *metadata.Mapping) string { return identifier(m.Name, "_documents") }

// unguard returns the statement that lets us insert and delete the rows of some documents.
func unguard(m *metadata.Mapping, ids string) string {
	return "insert into " + guardTable(m) + " select unnest(" + ids + ") on conflict (_doc, _seq) do update set _held = null"
}

// shareSettings sends the settings of textSettings and noTimeouts, and any others, to the workers. It returns the mappings that are distributed.
func shareSettings(tx *transaction, mappings []*metadata.Mapping, more ...string) []*metadata.Mapping {
	if mappings = filter(mappings, isDistributed); len(mappings) > 0 {
		shared := []string{"citus.propagate_set_commands = local", "datestyle = ISO", "timezone = UTC", "idle_in_transaction_session_timeout = 0", "jit = off"}
		for _, setting := range slices.Concat(shared, more, []string{"citus.propagate_set_commands = none"}) {
			tx.queue("set local " + setting) // alone, since Citus passes on the whole text of the query
		}
	}
	return mappings
}

// betweenCommits calls work for each mapping that is distributed, at a moment when the workers have every commit of the coordinator.
// A commit reaches them after the coordinator, and much later if one of them has crashed.
func betweenCommits(tx *transaction, mappings []*metadata.Mapping, work func(*metadata.Mapping)) {
	if mappings = shareSettings(tx, mappings); len(mappings) == 0 {
		return
	}
	// The tables come first, so that no commit waits while we wait for one. Unlike an advisory lock, LOCK comes before the transaction's snapshot.
	documents := strings.Join(each(mappings, func(m *metadata.Mapping) string { return inSchema(m, m.Tables[0]) }), ", ")
	tx.exec("savepoint between_commits", onCoordinatorOnly, "lock "+documents+" in access share mode", "lock idocdb.commits in share mode", "select idocdb.finish_commits()")
	for _, m := range mappings {
		work(m)
	}
	tx.exec("rollback to between_commits", "release between_commits")
}

// reachWorkers makes the workers catch up with the catalog. If the transaction has one snapshot, it takes it on all nodes at one moment.
func reachWorkers(tx *transaction, mappings ...*metadata.Mapping) {
	betweenCommits(tx, mappings, func(m *metadata.Mapping) { tx.exec("select min(_doc) from " + inSchema(m, m.Tables[0])) })
}

// checkStored fails if documents of the catalog have lost their rows. If ids is nil, it checks all documents of the mapping.
func checkStored(tx *transaction, m *metadata.Mapping, ids []int64) {
	var first []int64
	var count int64
	tx.query("select (array_agg(id order by id))[:5], count(*) from ("+missingIDs(m, ids)+") lost").into(&first, &count)
	if count > 0 {
		tx.fail(fmt.Errorf("%s.document has lost documents to a DELETE or TRUNCATE in SQL: %s; a distributed type allows none, so remove what is left of them with `idocdb delete`",
			m.Name, phrase.IDs(first, count)))
	}
}

// checkUnmoved fails if a shard has moved since the transaction's snapshot. Citus then asks its new worker, whose snapshot has none of its rows.
// The snapshot still has the shard's old placement, and its xmax shows that a later transaction has deleted it.
func checkUnmoved(tx *transaction, mappings []*metadata.Mapping) {
	for _, m := range filter(mappings, isDistributed) {
		tx.query(`
			select from pg_dist_placement p join pg_dist_shard using (shardid)
			where logicalrelid = $1::text::regclass and age(p.xmax) <= age(pg_snapshot_xmin(pg_current_snapshot())::xid)`, inSchema(m, m.Tables[0]),
		).each(nil, func() {
			tx.fail(fmt.Errorf("a shard of %s has moved to another worker while its documents were read; run this again", m.Name))
		})
	}
}

// checkWorkers confirms that the workers have the stored documents that a load has found.
func (l *load) checkWorkers() {
	ids := map[*metadata.Mapping][]int64{}
	for id, d := range l.documents {
		ids[d.mapping] = append(ids[d.mapping], id)
	}
	found := filter(l.Catalog.Mappings, func(m *metadata.Mapping) bool { return ids[m] != nil })
	betweenCommits(l.transaction, found, func(m *metadata.Mapping) { checkStored(l.transaction, m, ids[m]) })
}

// checkCluster refuses what a cluster cannot do.
func (w *alterer) checkCluster() {
	m := w.Change.New
	if m.Distributed && (m.HasTargets() || m.Records != nil) {
		w.fail(blocked("%s has `into` or `records`, and such a type cannot be distributed; keep it on the coordinator", m.Name))
	}
	if !w.Distribute {
		return
	}
	var hasCitus, hasWorkers bool
	if w.query(`select exists (select from pg_extension where extname = 'citus')`).into(&hasCitus); !hasCitus {
		w.fail(errors.New("the extension Citus is missing in this database; connect to the coordinator of a cluster, as docs/operations.md sets it up"))
	}
	// The tables of a restored dump are on the coordinator, whatever the catalog says.
	w.query(`select exists (select from citus_get_active_worker_nodes()), not exists (select from pg_dist_partition where logicalrelid = $1::text::regclass)`,
		inSchema(m, m.Tables[0])).into(&hasWorkers, &w.Distribute)
	if !hasWorkers {
		w.fail(errors.New("the cluster has no workers; add them with citus_add_node"))
	}
	reachWorkers(w.transaction, m)
	checkStored(w.transaction, m, nil)
}

// spread returns the statements that distribute those tables of the new mapping that are still on the coordinator.
func (w *alterer) spread() (statements []string) {
	m := w.Change.New
	document, guard, sequence := inSchema(m, m.Tables[0]), guardTable(m), identifier(m.Name, "_inserted")
	if w.Distribute {
		statements = []string{
			"update idocdb.mappings set distributed = true where name = " + literal(m.Name),
			fmt.Sprintf("insert into idocdb.documents (id, mapping) select _doc, %s from %s on conflict do nothing", literal(m.Name), document),
			fmt.Sprintf("create sequence if not exists %s as integer minvalue %d cycle", sequence, firstInsertedSeq),
			fmt.Sprintf("select setval(%s, max(last_value)) from pg_sequences where schemaname = %s and min_value = %d", literal(sequence), literal(m.Name), firstInsertedSeq),
			"select create_distributed_function('idocdb.only_value(anyarray, bigint, text)')", "drop table if exists " + guard + " cascade",
			fmt.Sprintf("create table %s (_doc bigint, _seq integer default 0, _held integer, primary key (_doc, _seq)); insert into %[1]s select _doc, 0, 0 from %s", guard, document),
			distribute(document, "none"), distribute(guard, document),
			fmt.Sprintf(`alter table %s add constraint "add a document with idocdb.new_document" foreign key (_doc, _seq) references %s`, document, guard),
			fmt.Sprintf(`alter table %s add constraint "remove a document with idocdb delete" foreign key (_doc, _held) references %s`, guard, document),
			"revoke truncate on " + guard + " from current_user", // and so a TRUNCATE of the table document, which has to cascade
		}
	}
	for _, t := range m.Tables[1:] {
		if w.Distribute || m.Distributed && w.Change.Tables.Old(t) == nil {
			const useSequence = "alter table %s alter _seq drop identity if exists; alter table %[1]s alter _seq set default nextval(%s)" // Citus has no integer identity
			statements = append(statements, fmt.Sprintf(useSequence, inSchema(m, t), literal(sequence)), distribute(inSchema(m, t), document))
		}
	}
	return statements
}

// distribute returns the statement that spreads a table like another. Citus would leave the old rows where no erasure finds them.
func distribute(table, like string) string {
	return fmt.Sprintf("select create_distributed_table(%s, '_doc', colocate_with => %s), truncate_local_data_after_distributing_table(%[1]s)", literal(table), literal(like))
}

// constraints take the place of triggers. Where a trigger would repair the tables after a user's statement, they refuse the statement.
func constraints(m *metadata.Mapping, t *metadata.Table) (list []attachment) {
	table := inSchema(m, t)
	if t.Parent != nil {
		name := pathName("parent_key", t.Element.Path)
		create := fmt.Sprintf("alter table %s add constraint %s foreign key (_doc, _parent) references %s on delete cascade deferrable;\n", table, name, inSchema(m, t.Parent))
		list = []attachment{{names: []string{name}, create: create, drop: "alter table " + table + " drop constraint " + name, indexed: []*metadata.Column{}}}
	}
	for _, source := range watchedColumns(t) {
		name, was, names := identifier(source.Name), loadedColumn(source), []string{loadedName(source)}
		create := []string{fmt.Sprintf("alter table %s add %s %s; update %[1]s set %[2]s = %[4]s where %[4]s is not null", table, was, source.Type, name)}
		for _, c := range filter(t.Columns, func(c *metadata.Column) bool { return slices.Contains(sourcesOf(c), source) }) {
			isUnset := identifier(c.Name) + " is null"
			if c.Element != nil {
				isUnset += " or " + identifier(c.Name) + "::text not in ('true', '1')"
			}
			check := fmt.Sprintf("_%d_%d first set %s to NULL", c.Index, source.Index, c.Name)
			names = append(names, check)
			create = append(create, fmt.Sprintf("alter table %s add constraint %s check (%s or record_image_eq(row(%s), row(%s)))", table, identifier(check), isUnset, name, was))
		}
		list = append(list, attachment{names: names, create: asBlock(strings.Join(create, "; ")), drop: "alter table " + table + " drop " + was, isCheck: true})
	}
	return list
}

// watchedColumns are those of a distributed table whose change makes another column outdated. A load copies each into its loadedColumn too.
func watchedColumns(t *metadata.Table) []*metadata.Column {
	sources := slices.Concat(each(t.Columns, sourcesOf)...)
	return filter(t.Columns, func(c *metadata.Column) bool { return slices.Contains(sources, c) })
}

func loadedName(c *metadata.Column) string   { return fmt.Sprintf("_was_%d_%s", c.Index, c.Name) }
func loadedColumn(c *metadata.Column) string { return identifier(loadedName(c)) }

// refreshLoadedColumns removes from the listed documents the copies of values that have been changed.
func refreshLoadedColumns(m *metadata.Mapping) (statements []string) {
	for _, t := range m.Tables {
		for _, c := range watchedColumns(t) {
			statements = append(statements, fmt.Sprintf("update %s set %s = %s where record_image_ne(row(%[2]s), row(%[3]s)) and _doc%[4]s",
				inSchema(m, t), loadedColumn(c), identifier(c.Name), isListedDocument))
		}
	}
	return statements
}
