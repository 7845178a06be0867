package pg

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

// rematch fills the columns that formats 1 and 2 left NULL because of an element's namespace. The export stays the same.
func (db *DB) rematch(ctx context.Context, conn *pgx.Conn, m *metadata.Mapping) error {
	scope, convert := codec.Rematcher(m)
	if scope == codec.NoDocument {
		return nil
	}
	if err := exec(ctx, conn, createRewritten); err != nil {
		return err
	}
	w := db.newAlterer(conn, Alteration{Change: metadata.Compare(m, m)})
	var coder codec.Coder
	err := readDocuments(ctx, conn, Query{WithResidue: scope == codec.WithResidue}, m, func(batch []*Document) error {
		var rewrites []Rewrite
		for _, d := range batch {
			message, style, err := coder.MessageFor(d.Message, &d.Document)
			if err != nil || d.Digest == (record.Digest{}) { // export reports a damaged one, and an authored one keeps its columns
				continue
			}
			if c := convert(style, codec.Place{Envelope: message.Envelope, Position: d.Position}, &d.Document, d.Digest, d.Content); c.Arrival != nil {
				rewrites = append(rewrites, RewriteOf(d, c, true))
			}
		}
		return w.stage(ctx, rewrites)
	})
	if err == nil && len(w.staged) > 0 {
		err = w.finish(ctx)
	}
	if err != nil {
		return err
	}
	script := []string{rekeyRewritten, "drop table pg_temp.rewritten"} // an apply may follow in this transaction
	for t := range w.staged {
		script = append(script, "drop table "+stagingTable(nil, t))
	}
	return exec(ctx, conn, script...)
}

// rekeyRewritten gives documents the keys that they have gained. Those that share one all stay.
const rekeyRewritten = `
	update idocdb.documents d set (identity, twin, key, number) = (r.identity, r.twin, r.key, r.number)
	from (
		select *, row_number() over (partition by identity order by id) + coalesce((select max(twin) from idocdb.documents where identity = r.identity), -1) as twin
		from pg_temp.rewritten r where key is not null) r
	where d.id = r.id`
