package pg

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/idocdb/record"
)

// Counts returns the running counts, or else counts by reading everything.
func (db *DB) Counts(ctx context.Context, readAll bool) (counts record.Counts, _ error) {
	totals := "idocdb.totals"
	if readAll {
		totals = "idocdb.count_all()"
	}
	err := db.retry(ctx, func(tx *transaction) {
		catalog, types := db.readCatalog(tx), map[string]*record.TypeCount{}
		counts = record.Counts{Types: make([]record.TypeCount, len(catalog.Mappings))}
		tx.queue("begin isolation level repeatable read read only")
		tx.queue(byIndex)
		for i, m := range catalog.Mappings {
			t := &counts.Types[i]
			t.Mapping, types[m.Name] = m.Name, t
			tx.queue(`select (select max(version) from idocdb.mappings where name = $1), (select max(`+arrivedAt+`) from idocdb.documents where mapping = $1)`,
				m.Name).into(&t.Version, &t.LastReceived)
		}
		// Only those that are not sent are looked up. The rest of a destination's documents are sent.
		collect(&counts.Outbox, tx.queue(`
			select destination, state, count(*) from (select * from idocdb.outbox where state <> 'sent' offset 0) o
			where id = (select max(id) from (select id, destination from idocdb.outbox where document = o.document offset 0) entries
				where destination = o.destination)
			group by 1, 2`))
		tx.queue("set local enable_seqscan = on")
		var what, name string
		var amount int64
		tx.queue(`select subject[1], coalesce(subject[2], ''), sum(amount) from `+totals+` group by 1, 2`).
			each([]any{&what, &name, &amount}, func() { addTotal(&counts, what, name, amount, types[name]) })
		tx.queue("commit")
	})
	slices.SortFunc(counts.Outbox, func(a, b record.OutboxCount) int {
		return cmp.Or(cmp.Compare(a.Destination, b.Destination), cmp.Compare(a.State, b.State))
	})
	return counts, err
}

// addTotal adds one of idocdb.totals to the counts. t is nil unless the name is that of a current mapping.
func addTotal(c *record.Counts, what, name string, amount int64, t *record.TypeCount) {
	switch what {
	case "messages":
		c.Messages = amount
	case "originals":
		c.OriginalBytes = amount
	case "documents":
		if t != nil {
			t.Documents, c.Documents = amount, c.Documents+amount
		}
	case "rejects":
		if c.Rejects += amount; t != nil {
			t.Rejects = amount
		}
	case "outbox":
		for _, other := range c.Outbox {
			if other.Destination == name {
				amount -= other.Documents
			}
		}
		if amount > 0 {
			c.Outbox = append(c.Outbox, record.OutboxCount{Destination: name, State: record.Sent, Documents: amount})
		}
	}
}

// Intake counts the outcomes of the documents of one type that arrived in one period.
type Intake struct {
	Mapping                      string // empty if no mapping matched them
	Period                       int    // counted from 0
	Stored, Duplicates, Rejected int64
}

// Intake sums up what has arrived since a time, in periods of one length. It leaves out those in which nothing did.
func (db *DB) Intake(ctx context.Context, since time.Time, period time.Duration) ([]Intake, error) {
	return selectAll[Intake](ctx, db, `
		select mapping, floor(date_part('epoch', at - $1) / $2)::int, sum(stored), sum(duplicates), sum(rejected)
		from idocdb.intake where at >= $1 group by 1, 2 order by 1, 2`, since, period.Seconds())
}

// RejectGroups returns a page of groups, the largest first: of one mapping, or of all if it is empty.
func (db *DB) RejectGroups(ctx context.Context, mapping string, skip int64, limit int) ([]record.RejectGroup, error) {
	return selectAll[record.RejectGroup](ctx, db, rejectGroups("$1 in ('', subject[2])")+" offset $2 limit $3", mapping, skip, limit)
}

func rejectGroups(condition string) string {
	return `select subject[2], subject[3], subject[4], subject[5], sum(amount) from idocdb.totals where subject[1] = 'rejects' and ` + condition + `
		group by subject having sum(amount) > 0 order by 5 desc, 1, 2, 3, 4`
}

// CountRejects returns how many rejects have a cause.
func (db *DB) CountRejects(ctx context.Context, c record.Cause) (count int64, err error) {
	err = db.pool.QueryRow(ctx, `
		select coalesce(sum(amount), 0) from idocdb.totals where subject = 'rejects'::text || idocdb.reject_group($1, $2, $3, $4)`,
		c.Mapping, c.IDocType, string(c.Reason), c.Path).Scan(&count)
	return count, err
}
