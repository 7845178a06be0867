package pg

import (
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
)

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
	script := []string{rekey("key is not null"), "drop table pg_temp.rewritten"} // an apply may follow in this transaction
	for t := range w.staged {
		script = append(script, "drop table "+stagingTable(nil, t))
	}
	tx.exec(script...)
}
