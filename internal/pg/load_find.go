package pg

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/idoc"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// entry is an arrival, and what the load has found for it.
type entry struct {
	*record.Arrival
	arrived version
	id      int64 // of the document that it is stored as; 0 leaves that to the insert

	isDeleted  bool // it is a record that was deleted from its log
	atPosition *storedDocument
	underOther *storedDocument
	identity   record.Digest // set if it is looked for by that
	isReserved bool          // the reservation has inserted its row in the catalog
}

func (e *entry) isFound() bool { return e.isDeleted || e.atPosition != nil || e.underOther != nil }

// find looks for each arrival's document: at its position in its message, then under other mappings, and then by its identity.
func (l *load) find() {
	l.documents = map[int64]*storedDocument{}
	l.twins = make(map[record.Digest][]*storedDocument, len(l.Arrivals))
	l.entries = each(l.Arrivals, func(a *record.Arrival) *entry {
		at := place{l.messageID(a.Message), a.Position}
		return &entry{Arrival: a, arrived: version{place: at, content: a.Content, digest: a.Digest, size: len(a.Input), receivedAt: a.Message.ReceivedAt}}
	})
	l.findAtPositions(l.entries)
	l.findUnderOtherMappings()
	l.reserveIdentities()
	l.readEarlierVersions()
	l.checkWorkers()
}

// findAtPositions looks for the entries of messages that were loaded before.
func (l *load) findAtPositions(entries []*entry) {
	entries = filter(entries, func(e *entry) bool { return !l.messages[e.Message.Fingerprint].added })
	var places rowSet
	for _, e := range entries {
		places.add(e.arrived.message, e.Position)
	}
	l.queueFindDeleted(entries)
	var i int
	if l.OnConflict == record.ConflictReplace { // loading a reject's file again is like a replay
		var at time.Time
		l.queueFor(places, `
			select a.n - 1, r.rejected_at from unnest($1::bigint[], $2::int[]) with ordinality a (message, position, n),
				lateral (select rejected_at from idocdb.rejects where (message, position) = (a.message, a.position) offset 0) r`,
		).each([]any{&i, &at}, func() { entries[i].arrived.receivedAt = at })
	}
	ids, found := map[*metadata.Mapping][]int64{}, map[*entry]int64{}
	var id int64
	var mapping string
	l.queueFor(places, `
		select a.n - 1, d.id, d.mapping from unnest($1::bigint[], $2::int[]) with ordinality a (message, position, n),
			lateral (select id, mapping from idocdb.documents where (message, position) = (a.message, a.position) offset 0) d
		where d.mapping = any($3) order by d.id`, names(l.Catalog.Mappings),
	).each([]any{&i, &id, &mapping}, func() {
		m := l.Catalog.Named(mapping)
		ids[m], found[entries[i]] = append(ids[m], id), id
	})
	l.send()
	l.read(ids, false)
	grown := map[*metadata.Mapping][]int64{}
	for e, id := range found {
		// A deleted document may be loaded again, unless it is a log's record.
		if d := l.documents[id]; d != nil && (d.exists || e.Message.IsLog() && e.Mapping == d.mapping) {
			if e.atPosition = d; d.hasGrownInto(e.Arrival) && !l.isCutOff(e) {
				grown[d.mapping] = append(grown[d.mapping], id)
			}
		}
	}
	l.read(grown, true)
	l.findEdits(grown)
}

// queueFindDeleted marks the entries that are deleted records of a log.
func (l *load) queueFindDeleted(entries []*entry) {
	logs := map[int64][]*entry{}
	for _, e := range entries {
		if e.Message.IsLog() {
			logs[e.arrived.message] = append(logs[e.arrived.message], e)
		}
	}
	for log, records := range logs {
		positions := each(records, func(e *entry) int32 { return int32(e.Position) })
		var i int
		l.queue(`
			with log as materialized (select deleted * int4multirange(int4range($2, $3, '[]')) as deleted from idocdb.messages where id = $1)
			select n - 1 from log, unnest($4::int[]) with ordinality a (position, n) where deleted @> position`,
			log, slices.Min(positions), slices.Max(positions), positions,
		).each([]any{&i}, func() { records[i].isDeleted = true })
	}
}

// findEdits notes which of some locked records of logs are not as their text was loaded.
func (l *load) findEdits(ids map[*metadata.Mapping][]int64) {
	var coder codec.Coder
	for m, ids := range ids {
		documents := each(slices.Compact(slices.Sorted(slices.Values(ids))), func(id int64) *Document {
			return &Document{Document: record.Document{ID: id, Mapping: m}}
		})
		if readRows(l.transaction, inSchema, tablesOf(m), documents, false); !l.send() {
			return
		}
		for _, d := range documents {
			l.documents[d.ID].edited = !coder.IsRecordAsLoaded(&d.Document, l.documents[d.ID].digest)
		}
	}
}

// reserveIdentities inserts the identities that are free, and locks and reads the others.
func (l *load) reserveIdentities() {
	wanted := filter(l.entries, func(e *entry) bool { return e.Problem == nil && !e.isFound() && !l.isCutOff(e) })
	if l.OnConflict == record.ConflictKeep && len(wanted) > 0 { // a taken identity may still give a new document, whose id must follow the order of arrival
		var i int
		var id int64
		l.query(`select n - 1, nextval('idocdb.document_ids') from generate_series(1, $1::int) n`, len(wanted)).
			each([]any{&i, &id}, func() { wanted[i].id = id })
	}
	first := make(map[record.Digest]*entry, len(wanted))
	var inserts rowSet
	for _, e := range wanted {
		if e.identity = e.Identity(); first[e.identity] == nil {
			first[e.identity] = e
			addDocument(&inserts, e.id, e.identity, 0, e)
		}
	}
	l.queueFor(inserts, `
		with numbered as materialized (select coalesce(nullif(id, 0), nextval('idocdb.document_ids')), `+documentColumns+` from `+documentArrays+`)
		insert into idocdb.documents (id, `+documentColumns+`)
		select * from numbered order by identity
		on conflict (identity, twin) do nothing returning id, identity`,
	).eachID(func(id int64, identity record.Digest) {
		e := first[identity]
		e.isReserved, l.twins[identity] = true, []*storedDocument{{id: id, mapping: e.Mapping}}
	})
	l.send()
	taken := filter(wanted, func(e *entry) bool { return l.twins[e.identity] == nil })
	l.readTaken(taken)
	// Another load of the same log has been faster.
	l.findAtPositions(filter(taken, func(e *entry) bool { return e.Message.IsLog() }))
}

// readTaken locks and reads the documents that have the entries' identities.
func (l *load) readTaken(entries []*entry) {
	if len(entries) == 0 {
		return
	}
	identities := each(entries, func(e *entry) pgtype.UUID { return uuid(e.identity) })
	// Lock first: only a later statement sees the rows of a load that we waited for.
	l.queue(`select from idocdb.documents where identity = any($1) order by identity, id for update`, identities)
	for _, m := range l.Catalog.Mappings {
		if slices.ContainsFunc(entries, func(e *entry) bool { return e.Mapping == m }) {
			l.queueRead(m, "identity", identities, l.OnConflict == record.ConflictReplace, func(d *storedDocument) {
				l.twins[d.identity] = append(l.twins[d.identity], d)
			})
		}
	}
	if l.send() && slices.ContainsFunc(entries, func(e *entry) bool { return l.twins[e.identity] == nil }) {
		l.fail(ErrStale) // it was deleted just now; a second try finds its identity free
	}
}

// read reads documents into l.documents. To change them, lock them.
func (l *load) read(ids map[*metadata.Mapping][]int64, lock bool) {
	if lock && len(ids) > 0 {
		l.queue(`select from idocdb.documents where id = any($1) order by identity, id for update`, slices.Concat(slices.Collect(maps.Values(ids))...))
	}
	for m, ids := range ids {
		l.queueRead(m, "id", ids, lock, func(*storedDocument) {})
	}
	l.send()
}

// queueRead reads the documents of a mapping that have one of some values in a column, the oldest first.
// Locking their rows waits for a user's UPDATE or DELETE, so that a document which is then replaced does exist.
func (l *load) queueRead(m *metadata.Mapping, column string, values any, lockRows bool, visit func(*storedDocument)) {
	row := "select true from " + documentRows(m, inSchema) + " where _doc = d.id"
	if lockRows {
		row += " for update"
	}
	found := storedDocument{mapping: m}
	columns := []any{&found.id, fromUUID(&found.identity), &found.twin, &found.message, &found.position,
		fromUUID(&found.content), fromUUID(&found.digest), &found.size, &found.receivedAt, &found.pruned, &found.exists}
	l.queue(`
		select id, identity, twin, message, position, content, digest, size, `+arrivedAt+`,
			(select pruned from idocdb.messages where id = d.message) is true, (`+row+`) is true
		from (select * from idocdb.documents where `+column+` = any($1) order by id offset 0) d where mapping = $2`, values, m.Name,
	).each(columns, func() {
		if l.documents[found.id] == nil {
			l.documents[found.id] = new(storedDocument)
		}
		*l.documents[found.id] = found
		visit(l.documents[found.id])
	})
}

// readEarlierVersions reads what is known of the replaced versions that the entries may be.
func (l *load) readEarlierVersions() {
	var documents rowSet
	var digests []pgtype.UUID
	var messages []int64
	isListed := map[int64]bool{} // many entries and many documents may share one key
	for _, e := range l.entries {
		candidates := l.twins[e.identity]
		if e.underOther != nil {
			candidates = []*storedDocument{e.underOther}
		}
		if e.Key == nil || !slices.ContainsFunc(candidates, func(d *storedDocument) bool { return d.exists }) {
			continue
		}
		digests, messages = append(digests, uuid(e.Content), uuid(e.PlainContent), uuid(e.Digest)), append(messages, e.arrived.message)
		for _, d := range candidates {
			// An earlier entry may replace even the document that this one repeats.
			if d.exists && !isListed[d.id] && (l.OnConflict == record.ConflictReplace || !d.isRepeatedBy(e.Arrival)) {
				isListed[d.id] = true
				documents.add(d.id)
			}
		}
	}
	var id int64
	var v version
	var at place
	l.queueFor(documents, `
		select document, content, digest, pruned, coalesce((select id from idocdb.messages where id = r.message), 0)
		from (select * from idocdb.replaced where document = any($1) offset 0) r where content = any($2) or digest = any($2)`, digests,
	).each([]any{&id, fromUUID(&v.content), fromUUID(&v.digest), &v.pruned, &v.message}, func() {
		l.documents[id].replaced = append(l.documents[id].replaced, v)
	})
	l.queueFor(documents, `
		select document, message, position from (select * from idocdb.copies where document = any($1) offset 0) c where message = any($2)`, messages,
	).each([]any{&id, &at.message, &at.position}, func() {
		l.documents[id].copies = append(l.documents[id].copies, at)
	})
	l.send()
}

// Conflicts returns a problem for each arrival that has the key of a stored document, and other content. It changes nothing.
func (db *DB) Conflicts(ctx context.Context, arrivals []*record.Arrival) ([]*record.Problem, error) {
	return withCatalog(ctx, db, func(tx *transaction, catalog *Catalog) (conflicts []*record.Problem) {
		l, twins := load{transaction: tx, documents: map[int64]*storedDocument{}}, map[record.Digest][]*storedDocument{}
		identities := each(arrivals, func(a *record.Arrival) pgtype.UUID { return uuid(a.Identity()) })
		for _, m := range catalog.Mappings {
			if slices.ContainsFunc(arrivals, func(a *record.Arrival) bool { return a.Mapping.Name == m.Name }) {
				l.queueRead(m, "identity", identities, false, func(d *storedDocument) { twins[d.identity] = append(twins[d.identity], d) })
			}
		}
		l.send()
		for _, a := range filter(arrivals, func(a *record.Arrival) bool { return twins[a.Identity()] != nil }) {
			if v := (Policy{}).decide(a, version{}, twins[a.Identity()]); v.Problem != nil {
				conflicts = append(conflicts, v.Problem)
			}
		}
		return conflicts
	})
}

// Several mappings may share an IDoc type, by `when`. A stored IDoc stays with its mapping when those
// conditions change, so one that is sent again is also looked for under the other mappings of its type.

// namesake is a document of another mapping that has the identity which that mapping would give an entry.
type namesake struct {
	entry    *entry
	id       int64
	mayMatch bool // see mayNowMatch
}

// findUnderOtherMappings sets the entries' underOther.
func (l *load) findUnderOtherMappings() {
	var found []namesake
	ids := map[*metadata.Mapping][]int64{}
	for _, m := range l.Catalog.Mappings {
		l.queueFindUnder(m, func(n namesake) { found, ids[m] = append(found, n), append(ids[m], n.id) })
	}
	l.send()
	if l.read(ids, false); !l.send() {
		return
	}
	for _, n := range found {
		if d := l.documents[n.id]; d.isEqualTo(n.entry.Arrival) || n.mayMatch && n.entry.underOther == nil {
			n.entry.underOther = d
		}
	}
}

// queueFindUnder looks for the identities that m would give the entries of other mappings that have one of its types, and its key.
// It passes over those that their own mapping has a document for.
func (l *load) queueFindUnder(m *metadata.Mapping, visit func(namesake)) {
	var candidates rowSet
	types := m.IDocTypes()
	samePart := func(a, b metadata.KeyPart) bool { return a.String() == b.String() }
	for i, e := range l.entries {
		if e.Problem == nil && !e.isFound() && e.Mapping != m && slices.Contains(types, e.Type) && slices.EqualFunc(e.Mapping.KeyParts, m.KeyParts, samePart) {
			under := *e.Arrival
			under.Mapping = m
			candidates.add(i, uuid(under.Identity()), uuid(e.Identity()))
		}
	}
	if candidates == nil {
		return
	}
	fields, columns := l.conditionColumns(m)
	var i int
	var id int64
	var values []string
	l.queueFor(candidates, `
		with stored as materialized (
			select _doc, array[`+strings.Join(columns, ", ")+`]::text[] as fields from `+inSchema(m, m.Tables[0])+` r
			where _doc = any(array(select id from idocdb.documents where identity = any($2))))
		select a.entry, d.id, fields from unnest($1::int[], $2::uuid[], $3::uuid[]) a (entry, identity, own)
		join idocdb.documents d using (identity) join stored on _doc = d.id
		where not exists (select from idocdb.documents where identity = a.own) order by d.identity, d.id for key share of d`,
	).each([]any{&i, &id, &values}, func() {
		visit(namesake{l.entries[i], id, mayNowMatch(l.entries[i].Mapping, m, fields, values)})
	})
}

// conditionColumns returns the control fields that some mapping's `when` names and that m stores as text, and the SQL for each.
func (l *load) conditionColumns(m *metadata.Mapping) (fields, columns []string) {
	for _, other := range l.Catalog.Mappings {
		for _, c := range other.When {
			e := m.Find(idoc.ControlRecord + "/" + c.Field)
			if e != nil && e.Column != nil && e.Table == m.Tables[0] && e.Column.Format.Verbatim() && !slices.Contains(fields, c.Field) {
				fields, columns = append(fields, c.Field), append(columns, "coalesce(r."+identifier(e.Column.Name)+", '')")
			}
		}
	}
	return fields, columns
}

// mayNowMatch reports whether m may be the mapping, today, of a document with these control fields that is stored under another.
// If not, it is only a document with the same key, such as another partner's.
func mayNowMatch(m, storedUnder *metadata.Mapping, fields, values []string) bool {
	holds := func(c metadata.Condition) bool {
		i := slices.Index(fields, c.Field)
		return i >= 0 && c.Holds(values[i])
	}
	if len(m.When) == 0 {
		return len(storedUnder.When) == 0 || slices.ContainsFunc(storedUnder.When, func(c metadata.Condition) bool { return !holds(c) })
	}
	return !slices.ContainsFunc(m.When, func(c metadata.Condition) bool { return slices.Contains(fields, c.Field) && !holds(c) })
}
