package workbench

import (
	"strings"

	"example.com/idocdb/internal/web"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

type findPage struct {
	Value string
	store.Found
	Rejects map[int64]store.Reject // those among the matches
}

func (r *request) findPage() findPage {
	value, limit := strings.TrimSpace(r.Text("value")), r.Limit(web.LargestPage)
	found, err := r.Store.Find(r.Ctx, value, limit)
	r.Check(err)
	filter := store.RejectFilter{IDs: []int64{}}
	for _, m := range found.Matches {
		if m.Status == record.Rejected {
			filter.IDs = append(filter.IDs, m.ID)
		}
	}
	p := findPage{value, found, map[int64]store.Reject{}}
	for _, reject := range r.rejects(filter) {
		p.Rejects[reject.ID] = reject
	}
	return p
}
