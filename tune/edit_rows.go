package tune

import "example.com/idocdb/metadata"

// makeRoom makes room for what tuning added or widened. The other entries move
// only if the samples themselves may not fit their row.
func (r *revision) makeRoom() {
	needed := map[*metadata.Table]int{} // by the longest texts
	for _, e := range r.root.all() {
		if e.mapped != nil && e.visits > 0 {
			needed[e.mapped.Table] += min(1+e.longest, mappedBytes(e.mapped))
		}
	}
	moved := r.splitRows(func(e *element) bool {
		was := e.mapped
		return was == nil || !was.Repeats && r.evolving == nil && !r.mustStayInRow(was) &&
			(needed[was.Table] > rowBytes || r.formats.entryBytes(e) > mappedBytes(was))
	})
	for _, e := range moved {
		if e.mapped != nil {
			e.because("its row may be too big for PostgreSQL, so it needs a table")
		}
	}
}

func mappedBytes(e *metadata.Element) int {
	if e.Column == nil {
		return 0
	}
	return columnBytes(e.Column.Type, e.Width)
}
