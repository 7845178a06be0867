package pg

import (
	"fmt"
	"strings"

	"example.com/idocdb/metadata"
)

// qualifierView has the parent's _doc and _seq, so that it joins with USING.
// PostgreSQL skips the lookups of the values that a query does not use.
func qualifierView(m *metadata.Mapping, t *metadata.Table) *view {
	if t.View == nil {
		return nil
	}
	v := &view{
		name: t.View.Name, tables: []*metadata.Table{t.Parent, t}, uses: t.Columns,
		columns: []viewColumn{{"_doc", "parent._doc", nil}, {"_seq", "parent._seq", nil}},
		from:    InSchema(m, t.Parent) + " parent",
	}
	sources := []string{"_doc"}
	for _, c := range t.Columns {
		if c != t.View.Qualifier {
			sources = append(sources, Identifier(c.Name))
		}
	}
	aliases := map[string]string{}
	for _, c := range t.View.Columns {
		alias, ok := aliases[c.Value]
		if !ok {
			alias = fmt.Sprintf("q%d", len(aliases)+1)
			aliases[c.Value] = alias
			v.from += fmt.Sprintf("\nleft join lateral (select distinct on (_doc) %s from %s\n"+
				"    where _doc = parent._doc and _parent = parent._seq and %s = %s order by _doc, _seq) %s using (_doc)",
				strings.Join(sources, ", "), InSchema(m, t), Identifier(t.View.Qualifier.Name), Literal(c.Value), alias)
		}
		v.columns = append(v.columns, viewColumn{c.Name, alias + "." + Identifier(c.Source.Name), c.Source})
	}
	return v
}
