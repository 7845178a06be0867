package tune

import "example.com/idocdb/metadata"

// splitRows makes room for what tuning added or widened. The other entries move
// only if the samples themselves may not fit their row.
func (r *revision) splitRows() {
	needed := map[*metadata.Table]int{}
	r.observation.root.addSampleBytes(needed)
	mobilities := map[*metadata.ElementSpec]mobility{}
	walk(&r.spec.Root, nil, "", func(e, _ *metadata.ElementSpec, path string) {
		switch was := r.mapping.Find(path); {
		case was == nil:
			mobilities[e] = mayDrop
		case was.Repeats || r.onlyAdds || r.mustStayInRow(was):
		case needed[was.Table] > rowBytes, r.formats.entryBytes(e) > mappedBytes(was):
			mobilities[e] = mayMove
		}
	})
	for _, e := range r.drafter.splitRows(r.observation, func(e *metadata.ElementSpec) mobility { return mobilities[e] }) {
		if mobilities[e] == mayMove {
			r.unnamed[e] = true
			r.change(e).because("its row may be too big for PostgreSQL, so it needs a table")
		}
	}
}

// addSampleBytes adds the room that the longest texts at and below e take in each table.
func (e *element) addSampleBytes(needed map[*metadata.Table]int) {
	if e.mapped == nil || e.visits == 0 {
		return
	}
	needed[e.mapped.Table] += min(1+e.longest, mappedBytes(e.mapped))
	for _, child := range e.children {
		child.addSampleBytes(needed)
	}
}

func mappedBytes(e *metadata.Element) int {
	if e.Column == nil {
		return 0
	}
	return columnBytes(e.Column.Type, e.Width)
}
