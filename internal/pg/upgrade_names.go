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
	var coder codec.Coder
	w := db.newAlterer(conn, Alteration{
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
	err := w.convert(ctx)
	if err == nil && len(w.staged) > 0 {
		err = w.finish(ctx)
	}
	if err != nil {
		return err
	}
	script := []string{rekey("key is not null"), "drop table pg_temp.rewritten"} // an apply may follow in this transaction
	for t := range w.staged {
		script = append(script, "drop table "+stagingTable(nil, t))
	}
	return exec(ctx, conn, script...)
}
