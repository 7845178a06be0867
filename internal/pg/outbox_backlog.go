package pg

import (
	"context"
	"slices"

	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// The table outbox_backlogs makes the cost of finding new documents follow their number. For a destination and a mapping it lists
// the documents that were not sent at a position of the change feed. Any other that is not sent is later in the feed, or has an
// entry that says so. The trigger on idocdb.changes keeps that true when the feed is pruned. Without a row, every document is looked up.

// A Backlog is the documents that have not been sent.
type Backlog struct {
	Wanted map[string][]int64 // by mapping
	Others int
}

// Backlog looks at the selection's types. It wants the documents whose last entry is in one of the states. A document counts as
// pending if it has no entry, or the last was denied, or it has been replaced since and is not unknown.
// If remember is set, the next call starts from what this one has found.
func (o *Outbox) Backlog(ctx context.Context, sel Query, states []record.Delivery, remember bool) (Backlog, error) {
	backlog := Backlog{Wanted: map[string][]int64{}}
	err := o.db.session(ctx, func(tx *transaction) {
		for _, m := range o.db.readCatalog(tx).selected(tx, sel.Selection) {
			o.addToBacklog(tx, &backlog, m, states, remember)
		}
	})
	return backlog, err
}

func (o *Outbox) addToBacklog(tx *transaction, b *Backlog, m *metadata.Mapping, states []record.Delivery, remember bool) {
	var through int64
	unsent := []int64{}
	document := documentRows(m, inSchema)
	tx.queue(beginWriting)
	tx.queue(byIndex)
	// The position is read first. A change that commits in between is then seen twice, and not missed.
	tx.queue(`select greatest((select max(seq) from idocdb.changes), (select max(through) from idocdb.changes_pruned))`).into(&through)
	var id int64
	var state record.Delivery
	// OFFSET keeps the planner to the indexes that skip what was sent, whatever the statistics say.
	tx.queue(`
		with known as (
			select through, unsent from idocdb.outbox_backlogs
			where (mapping, destination) = ($1, $2) and through >= (select max(through) from idocdb.changes_pruned))
		select id, state from (
			select d.id, case when e.id is null or e.state = 'failed' and e.denied or e.state <> 'unknown' and `+isOutdated+` then 'pending' else e.state end
			from (
				select _doc from `+document+` where not exists (table known)
				union all select id from (
					select unnest(unsent) from known
					union select document from idocdb.changes where seq > (select through from known) and mapping = $1
					union select document from (select document, destination from idocdb.outbox where state <> 'sent' offset 0) o
						where `+o.isOurs()+`) listed (id)
				where exists (table known) and exists (select from `+document+` where _doc = listed.id offset 0)) d (id)
			`+o.withEntries("order by id desc limit 1")+`) states (id, state)
		where state <> 'sent' order by id`, m.Name, o.destination,
	).each([]any{&id, &state}, func() {
		if unsent = append(unsent, id); slices.Contains(states, state) {
			b.Wanted[m.Name] = append(b.Wanted[m.Name], id)
		} else {
			b.Others++
		}
	})
	if remember && tx.send() {
		tx.queue(`
			insert into idocdb.outbox_backlogs as b values ($1, $2, $3, $4)
			on conflict (destination, mapping) do update set (through, unsent) = ($3, $4) where (b.through, b.unsent) <> ($3, $4)`,
			o.destination, m.Name, through, unsent)
	}
	tx.queue("commit")
	tx.send()
}
