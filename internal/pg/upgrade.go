package pg

import (
	"cmp"
	"context"
	"fmt"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/destination"
	"example.com/idocdb/metadata"
	"example.com/idocdb/migrations"
	"example.com/idocdb/record"
)

// upgrade does what the migrations have left to the program, because it needs a mapping or a parser. It uses no originals.
// Each mapping is one transaction. One that is retired, lacks a table, or has steps that this program lacks, waits for a later call.
func (db *DB) upgrade(ctx context.Context) error {
	var pending []string
	err := db.pool.QueryRow(ctx, `
		select array(select mapping from idocdb.upgrades where mapping = '' or exists (select from pg_namespace where nspname = mapping) order by 1)`).Scan(&pending)
	if err != nil || len(pending) == 0 {
		return err
	}
	catalog, err := db.Catalog(ctx)
	if err != nil {
		return err
	}
	for _, name := range pending {
		m := catalog.Named(name)
		if m != nil {
			if missing, _ := m.MissingStep(); missing != "" {
				continue
			}
		}
		err := db.givingWay(ctx, func(tx *transaction) {
			db.upgradeIfPending(tx, m)
			tx.exec("commit")
		}, nil)
		if err != nil && !IsMissingTable(err) {
			return fmt.Errorf("upgrading %s to storage format %d: %w; run this as the owner of the tables, or fix the cause with `idocdb sql`",
				cmp.Or(name, "the messages"), migrations.Version, withDetail(err))
		}
	}
	return nil
}

// upgradeIfPending upgrades a mapping within a transaction, unless that is done. If m is nil, it upgrades the messages and the outbox.
func (db *DB) upgradeIfPending(tx *transaction, m *metadata.Mapping) {
	var name string
	if m != nil {
		name = m.Name
	}
	// Another process that reaches this point waits here, and then finds nothing to do.
	var from int
	if tx.query(`delete from idocdb.upgrades where mapping = $1 returning format`, name).into(&from); from == 0 {
		return
	}
	if m == nil {
		maskDestinations(tx)
		if from == 1 {
			upgradeFormat1Messages(tx)
		}
		return
	}
	tx.exec(lockExclusive(m.Name))
	if m.Records != nil {
		db.upgradeLogs(tx, m)
	}
	db.rematch(tx, m)
	if from == 1 {
		upgradeFormat1Mapping(tx, m)
	}
	// It gets the views, the trigger functions and the indexes that it would get today.
	_, views := db.newAlterer(tx, Alteration{Change: metadata.Compare(m, m)}).viewStatements()
	tx.exec(append(views, createAttachments(m, indexes))...)
	indexRejects(tx, m.Name, m)
}

// maskDestinations gives the entries of formats 1 and 2 the names that their URLs have now, and hides the secrets that answers repeated.
// The migration has emptied outbox_backlogs.
func maskDestinations(tx *transaction) {
	var stored []string
	// A total keeps its name after the documents are deleted.
	tx.query(`select array(select destination from idocdb.outbox union select subject[2] from idocdb.totals where subject[1] = 'outbox')`).into(&stored)
	for _, old := range stored {
		name, secrets := destination.Name(old)
		if name == old {
			continue
		}
		for _, secret := range secrets {
			tx.queue(`update idocdb.outbox set detail = replace(detail, $2, $3) where destination = $1 and state <> 'sent' and strpos(detail, $2) > 0`,
				old, storable(secret), destination.Hidden)
		}
		tx.queue(`update idocdb.outbox set destination = $2 where destination = $1`, old, name)
	}
	if tx.batch.Len() > 0 {
		tx.exec(`select idocdb.recount()`, `analyze idocdb.outbox, idocdb.totals`) // the statistics have the names too
	}
}

// rematch fills the columns that formats 1 and 2 left NULL because of an element's namespace. The export stays the same.
func (db *DB) rematch(tx *transaction, m *metadata.Mapping) {
	scope, convert := codec.Rematcher(m)
	if scope == codec.NoDocument {
		return
	}
	tx.exec(createRewritten)
	var coder codec.Coder
	w := db.newAlterer(tx, Alteration{
		Change:  metadata.Compare(m, m),
		Query:   &Query{WithResidue: scope == codec.WithResidue},
		Approve: func() error { return nil },
		Convert: func(batch []*Document) (rewrites []Rewrite, _ error) {
			for _, d := range batch {
				message, style, err := coder.MessageFor(d.Message, &d.Document)
				if err != nil || d.Digest == (record.Digest{}) { // export reports a damaged one, and an authored one keeps its columns
					continue
				}
				if c := convert(style, codec.Place{Envelope: message.Envelope, Position: d.Position}, &d.Document, d.Digest, d.Content); c.Arrival != nil {
					rewrites = append(rewrites, RewriteOf(d, c, true))
				}
			}
			return rewrites, nil
		},
	})
	if w.convert(); len(w.staged) > 0 {
		w.finish()
	}
	tx.exec(rekey("key is not null"), "drop table pg_temp.rewritten") // an apply may follow in this transaction
}
