package store

import "example.com/idocdb/internal/pg"

// Selection chooses documents. A document must match every field that is set. The zero value chooses all, but not for erasing.
type Selection struct {
	All  bool // confirms that everything is meant if nothing else is set
	IDs  []int64
	Type string // a mapping's name, or its IDoc type
	// Where is an SQL condition on the type's table document. It runs with the
	// caller's rights, so it must not come from anyone who has fewer rights.
	Where string
}

// IsEmpty reports whether the selection has no field set.
func (sel Selection) IsEmpty() bool { return !sel.All && !pg.Selection(sel).IsNarrowed() }

func (sel Selection) query() pg.Query { return pg.Query{Selection: pg.Selection(sel)} }
