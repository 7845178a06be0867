package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// Alteration makes a changed mapping current.
type Alteration struct {
	// Old must be the current mapping, from a Catalog. If New is the same, only its views and functions are made again.
	Change *metadata.Change
	// Query is the documents that Convert gets; nil for none. Its Type is implied.
	Query *Query
	// Start is called before each attempt. What Convert was given in an earlier one no longer counts.
	Start func()
	// Convert returns the documents of a batch that change.
	Convert func([]*Document) ([]Rewrite, error)
	// Approve is called after the last batch. An error undoes everything.
	Approve    func() error
	DryRun     bool // stop before the first change, and block no other session
	Distribute bool // spread the tables over the workers of a cluster
	// Evolved has the steps of the change, if nobody has asked for it but the documents. They are stored with the version.
	// What PostgreSQL refuses is then a [*BlockedError], and so is a user's constraint on a column that changes its type.
	Evolved []string
	// Waiting, if set, is called when the change is first blocked, and whenever other server processes block it.
	Waiting func(processes []int32)
}

// Rewrite is a document under the new mapping, with the rows that change. Its Digest is zero if it has none.
type Rewrite struct {
	*record.Arrival
	OtherRows bool // they are all its rows, and stored rows that are not among them are deleted
	// NewContent says that its content digest changes, since the new mapping distinguishes different namespaces.
	NewContent bool
	HasKey     bool // its identity then stays
}

// RewriteOf returns what is stored for a converted document. One that was edited stays edited, and keeps the identity of what arrived.
func RewriteOf(d *Document, converted codec.Converted, rekeys bool) Rewrite {
	converted.Message, converted.Occurrence, converted.Rows = d.Message, d.Occurrence, converted.Changed
	if !rekeys {
		converted.Key = nil
	}
	if converted.Before != d.Digest {
		converted.Digest = d.Digest
	}
	return Rewrite{Arrival: converted.Arrival, OtherRows: converted.OtherRows, NewContent: converted.Content != d.Content, HasKey: d.HasKey}
}

// Alter converts the stored documents and changes the tables in place, in one transaction: users' views, indexes, grants
// and columns survive, and nobody sees a partial change. Loads of the mapping wait while it works, and not while it waits.
//
// The new rows are first staged in temporary tables, so memory use does not grow with the number of documents.
func (db *DB) Alter(ctx context.Context, a Alteration) error {
	tables := each(tablesOf(a.Change.Old), mappedTable.storage)
	a.Change = new(*a.Change)
	a.Change.New = placed(a.Change.New, a.Change.Old.Distributed || a.Distribute)
	attempt := func(tx *transaction) {
		a.Start()
		w := db.newAlterer(tx, a)
		w.begin()
		w.checkCluster()
		w.checkTargets()
		w.checkRoom()
		w.checkUsersObjects()
		w.convert()
		w.checkOrphans()
		w.checkIdentities()
		if !a.DryRun {
			w.commit()
		}
	}
	if a.DryRun {
		return db.session(ctx, attempt)
	}
	reported := []int32{0}
	return db.givingWay(ctx, attempt, func() {
		if now, err := db.blockers(ctx, tables); a.Waiting != nil && err == nil && !slices.Equal(now, reported) {
			reported = now
			a.Waiting(now)
		}
	})
}

// commit makes the changes that were staged.
func (w *alterer) commit() {
	if searchesOtherFields(w.Change) {
		indexRejects(w.transaction, w.Change.New.Name, w.Change.New)
	}
	if !w.send() {
		return
	}
	if w.finish(); w.err != nil {
		w.err = asObstacle(fmt.Errorf("changing the tables of %s: %w", w.Change.New.Name, withDetail(w.err)), w.Change.New, w.Evolved)
	}
	if w.Change.New.Root == w.Change.Old.Root { // it is no new version
		w.queue("commit")
		return
	}
	w.exec(lockMappings)
	w.checkChange()
	if w.Evolved != nil {
		queueRetired(w.transaction, w.Change)
	}
	commitVersion(w.transaction, w.Change.New, w.Evolved)
}

// alterer is one transaction of Alter.
type alterer struct {
	Alteration
	*transaction
	db      *DB
	targets targets                  // of the new mapping
	tables  []string                 // of the old mapping
	staged  map[*metadata.Table]bool // the tables that have new rows
}

func (db *DB) newAlterer(tx *transaction, a Alteration) *alterer {
	return &alterer{Alteration: a, transaction: tx, db: db, tables: each(tablesOf(a.Change.Old), mappedTable.storage), staged: map[*metadata.Table]bool{}}
}

// checkClientConnection makes the server cancel a long statement soon after its
// client is killed. A server on Windows does not support this.
const checkClientConnection = `do $$ begin set local client_connection_check_interval = '1s'; exception when invalid_parameter_value then end $$`

const createRewritten = `create temporary table rewritten (id bigint, other_rows boolean, digest uuid, identity uuid, key text, number text) on commit drop`

func (w *alterer) begin() {
	old := w.Change.Old
	if w.DryRun {
		w.db.beginSnapshot(w.transaction, Query{Selection: Selection{Type: old.Name}}, createRewritten)
		w.checkChange()
		return
	}
	w.exec(checkClientConnection, clusterSettings, lockExclusive(old.Name))
	w.checkChange()
	if reachWorkers(w.transaction, old); !w.Change.New.Distributed {
		w.exec(onCoordinatorOnly)
	}
	// The last step has to wait for every reader, so the work does not start while one is in the way.
	// Readers may come in again while it runs. Edits in SQL may not: they would be overwritten.
	locks := slices.Concat([]string{"savepoint trial"}, lockTables(w.tables, "access exclusive"), []string{"rollback to trial; release trial"},
		lockTables(w.tables, "exclusive"))
	if w.Query != nil { // only then does the application have to wait
		locks = append(locks, lockTables(each(filter(old.Tables, hasTarget), targetName), "exclusive")...)
	}
	w.exec(withinPatience(locks...))
	// A mapping with a step that this program lacks has waited for its upgrade, and is about to be replaced.
	w.db.upgradeIfPending(w.transaction, old)
	w.exec(createRewritten)
}

func (w *alterer) checkChange() {
	mappings := w.db.readCatalog(w.transaction).Mappings
	if i := slices.Index(mappings, w.Change.Old); i < 0 {
		w.fail(ErrStale)
	} else {
		w.fail(metadata.CheckSet(append(slices.Delete(mappings, i, i+1), w.Change.New)))
	}
}

func (w *alterer) convert() {
	if w.Query == nil {
		return
	}
	newScope(w.transaction, *w.Query, w.Change.Old).read(w.transaction, func(batch []*Document) {
		rewrites, err := w.Convert(batch)
		if w.fail(err); len(rewrites) > 0 {
			w.stage(rewrites)
		}
	})
	w.fail(w.Approve())
}

// stagingTable is a tableNamer that needs no mapping, since a transaction alters only one. A temporary table cannot be distributed.
func (w *alterer) stagingTable(_ *metadata.Mapping, t *metadata.Table) string {
	if w.Change.Old.Distributed {
		return identifier(w.Change.Old.Name, fmt.Sprintf("_staged_%d", t.Index))
	}
	return fmt.Sprintf("pg_temp.staged_%d", t.Index)
}

func (w *alterer) stage(rewrites []Rewrite) {
	var rows copier
	var rewritten, identities rowSet
	for _, r := range rewrites {
		rewritten.add(r.ID, r.OtherRows, uuid(r.Digest), uuid(r.Identity()), keyText(r.Arrival), keyNumber(r.Arrival))
		if w.DryRun {
			continue
		}
		if rows.add(r.ID, &r.Document); r.NewContent {
			var identity record.Digest
			if !r.HasKey && r.Key == nil {
				identity = r.Identity()
			}
			identities.add(r.ID, uuid(identity), uuid(r.Content))
		}
	}
	for _, t := range rows.tables {
		if !w.staged[t.table] {
			w.staged[t.table] = true
			name := w.stagingTable(nil, t.table)
			if w.exec(createStaging(name, t.table)); w.Change.Old.Distributed {
				w.exec(distribute(name, guardTable(w.Change.Old)))
			}
		}
	}
	queueIdentities(w.transaction, identities)
	w.queueFor(rewritten, `insert into pg_temp.rewritten select * from unnest($1::bigint[], $2::boolean[], $3::uuid[], $4::uuid[], $5::text[], $6::text[])`)
	w.copyRows(&rows, w.stagingTable, "")
}

func (w *alterer) finish() {
	var cleanup []string
	script := []string{"set local enable_seqscan = on", "analyze pg_temp.rewritten"}
	for t := range w.staged {
		name := w.stagingTable(nil, t)
		script = append(script, fmt.Sprintf("create unique index _staged_%d_key on %s (_doc, _seq)", t.Index, name), "analyze "+name+" (_doc, _seq)")
		cleanup = append(cleanup, "drop table "+name)
	}
	w.execEach(script)
	before, after := w.viewStatements()
	detach, attach, last := w.attachmentStatements()
	script = slices.Concat([]string{withinPatience(lockTables(w.tables, "access exclusive")...)}, onRewritten(w.Change.Old, linkRows), before, detach,
		w.reshape(), w.spread(), attach, after, []string{w.targets.createRoutines(w.Change.New)}, w.merges(), onRewritten(w.Change.New, settleRows), last, cleanup, []string{`
		update idocdb.documents d set digest = r.digest from pg_temp.rewritten r where d.id = r.id and d.digest <> r.digest`})
	if w.Change.Rekeys() {
		script = append(script, "update idocdb.documents set identity = null where mapping = "+literal(w.Change.New.Name), rekey("digest is not null"))
	}
	w.execEach(script)
}

// execEach sends statements one by one, since Citus passes on the whole text of a query that alters a table.
func (w *alterer) execEach(statements []string) {
	for _, statement := range statements {
		w.exec(statement)
	}
}

// rekey gives the rewritten documents that meet a condition their new keys. Those that share one all stay, after any that have it already.
func rekey(condition string) string {
	return `
		update idocdb.documents d set (identity, twin, key, number) = (r.identity, r.twin, r.key, r.number)
		from (
			select *, row_number() over (partition by identity order by id) + coalesce((select max(twin) from idocdb.documents where identity = r.identity), -1) as twin
			from pg_temp.rewritten r where ` + condition + `) r
		where d.id = r.id`
}

// merges update rows in place, so that what users have attached to them stays.
// Children are deleted first and inserted last, in case of a user's foreign keys.
func (w *alterer) merges() []string {
	var deletes, merges []string
	for _, t := range w.Change.New.Tables {
		table, staging := inSchema(w.Change.New, t), w.stagingTable(nil, t)
		const isSame = "(s._doc, s._seq) = (t._doc, t._seq)"
		unwanted := "delete from " + table + " t where _doc in (select id from pg_temp.rewritten where other_rows)"
		if w.staged[t] {
			unwanted += " and not exists (select from " + staging + " s where " + isSame + ")"
		}
		if hasTarget(t) {
			merges = append(merges, w.protectTarget(w.targets[t])...)
		} else {
			deletes = append(deletes, unwanted)
		}
		if w.staged[t] {
			columns := columnNames(t)
			of := func(alias string) string { return alias + "." + strings.Join(columns, ", "+alias+".") }
			// The rows are compared byte by byte, so that 1.50 differs from 1.5. MERGE cannot write to the view of a target.
			merges = append(merges, fmt.Sprintf(`
				update %s t set (%s) = row(%s) from %s s where %s and record_image_ne(row(%s), row(%[3]s));
				insert into %[1]s (%[2]s) select %[3]s from %[4]s s where not exists (select from %[1]s t where %[5]s) order by _doc, _seq`,
				table, strings.Join(columns, ", "), of("s"), staging, isSame, of("t")))
		}
	}
	slices.Reverse(deletes)
	return append(deletes, merges...)
}

// BlockedError refuses a change that conflicts with stored data or with objects that users have created.
type BlockedError struct{ Reasons []string }

func (e *BlockedError) Error() string { return strings.Join(e.Reasons, "\n") }

func blocked(format string, arguments ...any) error {
	return &BlockedError{[]string{fmt.Sprintf(format, arguments...)}}
}

// asObstacle makes a [*BlockedError] of what an application's tables refuse, and of a statement that evolving cannot run, unless the server is to blame.
func asObstacle(err error, m *metadata.Mapping, evolved []string) error {
	const insufficientPrivilege = "42501"
	if m.HasTargets() && isRefusal(err) || evolved != nil && (isRefusal(err) || hasCode(err, "0A", "42") && !hasCode(err, insufficientPrivilege)) {
		return blocked("%v", err)
	}
	return err
}

// checkIdentities refuses a new key that is not unique among the stored documents, unless they were kept with one key before.
func (w *alterer) checkIdentities() {
	if !w.Change.Rekeys() {
		return
	}
	var key, ids string
	w.query(`
		select coalesce(min(r.key), ''), array_to_string((array_agg(id order by id))[:5], ', ') from pg_temp.rewritten r join idocdb.documents d using (id)
		where r.digest is not null group by r.identity having count(distinct d.identity) > 1 order by min(id) limit 1`,
	).each([]any{&key, &ids}, func() {
		shared := fmt.Sprintf("the key %q", key)
		if key == "" {
			shared = "the same content and no key"
		}
		w.fail(blocked("the documents %s would have %s; choose a key that is different for each of them, or delete all but one", ids, shared))
	})
}

// checkRoom refuses a change that adds more columns than a table has room for. A new table would have room, but would lack the users' objects.
func (w *alterer) checkRoom() {
	for _, t := range w.Change.New.Tables {
		old := w.Change.Tables.Old(t)
		if old == nil || hasTarget(t) {
			continue
		}
		added := len(filter(t.Columns, func(c *metadata.Column) bool { return w.Change.Columns.Old(c) == nil }))
		if t.NoData && !old.NoData {
			added++
		}
		if w.Change.New.Distributed { // their copies may be dropped and added again
			added += len(watchedColumns(t))
		}
		var dropped int
		w.queue(`select count(*) filter (where attisdropped) from pg_attribute where attrelid = to_regclass($1) having max(attnum) + $2::int > 1600`,
			inSchema(w.Change.Old, old), added,
		).each([]any{&dropped}, func() {
			w.fail(blocked("the table %s.%s has no room for more columns, since PostgreSQL allows 1600 and counts the %d that were dropped. "+
				"To free their places, dump the database with pg_dump and restore it into a new one. If this change drops columns too, apply that part first", w.Change.Old.Name, old.Name, dropped))
		})
	}
}

// reshape returns the statements that turn the old tables into the new ones.
// Nothing cascades. Renames go through temporary names, so that two names can be swapped.
func (w *alterer) reshape() []string {
	change, schema := w.Change, w.Change.New.Name
	var drops, toTemporary, toFinal, rest []string
	for _, old := range change.Old.Tables {
		t := change.Tables.New(old)
		switch {
		case t == nil:
			drops = append(drops, "drop table "+storage(change.Old, old))
			if hasTarget(old) {
				drops = append(drops, "drop function "+storage(change.Old, old)+" cascade")
			}
		case storageName(t) != storageName(old):
			temporary := fmt.Sprintf("_renamed_%d", old.Index)
			toTemporary = append(toTemporary, "alter table "+inSchema(change.Old, old)+" rename to "+temporary)
			toFinal = append(toFinal, freeName(change.New, t.Name), "alter table "+identifier(schema, temporary)+" rename to "+identifier(t.Name))
		}
	}
	for _, t := range change.New.Tables {
		if old := change.Tables.Old(t); old == nil {
			rest = append(rest, w.targets.createTable(change.New, t))
		} else if hasTarget(t) {
			rest = append(rest, w.forgetSpellings(old)...)
		} else {
			rest = append(append(rest, w.reshapeColumns(old, t)...), w.updateComments(old, t)...)
		}
	}
	slices.Reverse(drops) // children first, in case of a user's foreign keys
	return slices.Concat(drops, toTemporary, toFinal, rest)
}

func (w *alterer) reshapeColumns(old, t *metadata.Table) []string {
	alter := "alter table " + inSchema(w.Change.New, t)
	var statements, toFinal, actions []string
	for _, before := range old.Columns {
		switch c := w.Change.Columns.New(before); {
		case c == nil:
			statements = append(statements, alter+" drop "+identifier(before.Name))
		case c.Name != before.Name:
			temporary := fmt.Sprintf("_renamed_%d", before.Index)
			statements = append(statements, alter+" rename "+identifier(before.Name)+" to "+temporary)
			toFinal = append(toFinal, alter+" rename "+temporary+" to "+identifier(c.Name))
		}
	}
	statements = append(statements, toFinal...)
	for _, c := range t.Columns {
		name := identifier(c.Name)
		switch before := w.Change.Columns.Old(c); {
		case before == nil:
			actions = append(actions, fmt.Sprintf("add %s %s", name, c.Type))
		case before.Type == c.Type:
		case !w.staged[t] || w.Change.New.Distributed: // a worker cannot read the staged rows, so the merge fills the column
			actions = append(actions, fmt.Sprintf("alter %s type %s using null", name, c.Type))
		default:
			// The table is rewritten once, with its final values, which users' constraints then see.
			lookup := fmt.Sprintf("pg_temp.staged_%d_%d_%s", t.Index, c.Index, c.Type)
			body := fmt.Sprintf("select %s from %s where _doc = $1 and _seq = $2", name, w.stagingTable(nil, t))
			statements = append(statements, fmt.Sprintf("create or replace function %s(bigint, integer) returns %s language sql stable as %s",
				lookup, c.Type, literal(body)))
			actions = append(actions, fmt.Sprintf("alter %s type %s using %s(_doc, _seq)", name, c.Type, lookup))
		}
	}
	if t.NoData && !old.NoData {
		actions = append(actions, "add "+noDataDefinition)
	} else if old.NoData && !t.NoData {
		actions = append(actions, "drop "+noDataColumn)
	}
	if len(actions) > 0 {
		statements = append(statements, alter+" "+strings.Join(actions, ", "))
	}
	return statements
}

// checkOrphans refuses a change that would delete orphans or lose their values, since they cannot be converted.
func (w *alterer) checkOrphans() {
	old, among := w.Change.Old, "_doc in (select id from pg_temp.rewritten where other_rows)"
	if slices.ContainsFunc(old.Tables, func(t *metadata.Table) bool { return slices.ContainsFunc(t.Columns, w.dropsOrRetypes) }) || w.Distribute {
		among = "true"
	} else if w.Query == nil {
		return
	}
	if found := newScope(w.transaction, Query{}, old).findOrphans(w.transaction, among); len(found) > 0 {
		w.fail(&BlockedError{each(found, func(o record.Orphans) string { return "this change would lose rows: " + o.String() })})
	}
}
