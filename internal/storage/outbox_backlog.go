package storage

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// The table outbox_backlogs makes the cost of finding new documents follow their number. For a destination and a mapping
// it says that every document up to an id has been sent, except those that it lists. Only a new entry for a sent document makes that untrue.

// reopenBacklog takes such a document, the names and the mapping. It steps back, since a list that grew by each would be rewritten for each.
const reopenBacklog = `
	update idocdb.outbox_backlogs set through = $1::bigint - 1 where destination = any($2) and mapping = $3 and through >= $1 and $1 <> all(unsent)`

// A Backlog is the documents that have not been sent.
type Backlog struct {
	Wanted map[string][]int64 // by mapping
	Others int
}

// Backlog looks at the selection's types. It wants the documents that have no entry, or whose last entry is in one of the states.
// One that was denied counts as pending. If remember is set, the next call starts from what this one has found.
func (o *Outbox) Backlog(ctx context.Context, sel Query, states []record.Delivery, remember bool) (Backlog, error) {
	catalog, err := o.db.Catalog(ctx)
	if err != nil {
		return Backlog{}, err
	}
	mappings, err := sel.Mappings(catalog)
	if err != nil {
		return Backlog{}, err
	}
	var settled int64
	if remember {
		if settled, err = o.db.lastSettledID(ctx); err != nil {
			return Backlog{}, err
		}
	}
	backlog := Backlog{Wanted: map[string][]int64{}}
	for _, m := range mappings {
		if err := o.addToBacklog(ctx, &backlog, m, states, settled); err != nil {
			return Backlog{}, err
		}
	}
	return backlog, nil
}

// addToBacklog remembers what it finds up to the id settled, unless that is 0.
func (o *Outbox) addToBacklog(ctx context.Context, b *Backlog, m *metadata.Mapping, states []record.Delivery, settled int64) error {
	var through int64
	var before, unsent []int64
	err := o.db.pool.QueryRow(ctx, `
		select coalesce(through, 0), unsent from (select) one left join idocdb.outbox_backlogs on (destination, mapping) = ($1, $2)`,
		o.destination, m.Name).Scan(&through, &before)
	if err != nil {
		return err
	}
	// A document whose row was deleted is still in the catalog, and may be loaded again under its id. One that was inserted in SQL is not there.
	document := InSchema(m, m.Tables[0])
	var batch pgx.Batch
	batch.Queue(ByIndex)
	batch.Queue(`
		select d.id, case when e.state = 'failed' and e.denied then 'pending' else coalesce(e.state, '') end from (
			select _doc from `+document+` where _doc > $3
			union select id from (select id, mapping from idocdb.documents where id > $3 offset 0) later where mapping = $1
			union select id from unnest($4::bigint[]) listed (id)
				where exists (select from idocdb.documents where id = listed.id offset 0) or exists (select from `+document+` where _doc = listed.id offset 0)) d (id)
		left join lateral (select state, denied from `+entriesOf("d.id")+` e order by id desc limit 1) e on true
		where e.state is distinct from 'sent' order by d.id`, m.Name, o.names, through, before,
	).Query(func(rows pgx.Rows) error {
		var id int64
		var state record.Delivery
		_, err := pgx.ForEachRow(rows, []any{&id, &state}, func() error {
			if id <= settled {
				unsent = append(unsent, id)
			}
			if state == "" || slices.Contains(states, state) {
				b.Wanted[m.Name] = append(b.Wanted[m.Name], id)
			} else {
				b.Others++
			}
			return nil
		})
		return err
	})
	if err := o.commit(ctx, &batch); err != nil || settled == 0 || settled == through && slices.Equal(unsent, before) {
		return err
	}
	var save pgx.Batch
	save.Queue(`
		insert into idocdb.outbox_backlogs values ($1, $2, $3, coalesce($4::bigint[], '{}'))
		on conflict (destination, mapping) do update set through = excluded.through, unsent = excluded.unsent`, o.destination, m.Name, settled, unsent)
	return o.commit(ctx, &save)
}

// lastSettledID returns an id at or below which no document will appear, or 0 if it cannot tell soon.
//
// Ids commit out of order. But a transaction that has drawn one holds a lock on the sequence until it ends, and
// whoever drew a lower id than the highest committed one has that lock already. So it is enough to outwait the present holders.
func (db *DB) lastSettledID(ctx context.Context) (id int64, _ error) {
	const holders = `select virtualtransaction from pg_locks where relation = 'idocdb.document_ids'::regclass and mode = 'RowExclusiveLock'
		and database = (select oid from pg_database where datname = current_database())`
	if err := db.pool.QueryRow(ctx, `select coalesce(max(id), 0) from idocdb.documents`).Scan(&id); err != nil {
		return 0, err
	}
	var open []string
	err := db.pool.QueryRow(ctx, `select array(`+holders+`)`).Scan(&open)
	for pause := 5 * time.Millisecond; err == nil && len(open) > 0; pause *= 2 {
		if pause > time.Second/2 || !sleep(ctx, pause) {
			return 0, ctx.Err()
		}
		err = db.pool.QueryRow(ctx, `select array(`+holders+` and virtualtransaction = any($1))`, open).Scan(&open)
	}
	return id, err
}
