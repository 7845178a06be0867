package workbench

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const (
	entriesPerPage = 1000
	maxShownEdits  = 200
)

type documentsPage struct {
	store.Page
	Types              []*metadata.Mapping
	Query              url.Values
	Filtered, HasIDocs bool
	Mistake            *web.Error
	Latest, Older      string // links
}

func (r *request) documentsPage() documentsPage {
	p := documentsPage{Types: r.readCatalog().Mappings, Query: r.URL.Query()}
	p.HasIDocs = slices.ContainsFunc(p.Types, func(m *metadata.Mapping) bool { return m.IDoc != "" })
	for name := range p.Query {
		p.Filtered = p.Filtered || p.Query.Get(name) != ""
	}
	var err error
	p.Page, err = web.NewRequest(r.Ctx, r.Request.Request, r.Store).Search() // apart, so that a mistake shows beside the form
	if p.Mistake = web.Explain(err); p.Mistake == nil {
		r.Check(err)
	}
	if p.Next != "" {
		p.Older = r.linkWith("after", string(p.Next))
	}
	if p.Query.Get("after") != "" {
		p.Latest = r.linkWith("after", "")
	}
	return p
}

// linkWith returns the request's address with one parameter set, or left out if value is empty.
func (r *request) linkWith(name, value string) string {
	query := r.URL.Query()
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return r.URL.Path + "?" + query.Encode()
}

type documentPage struct {
	store.Summary
	Authored  bool
	Edit      *outbound.Changed // nil if it is as it arrived
	Edits     []shownEdit       // its first changes
	MoreEdits int
	Failure   string // why it cannot be written

	Entries            []entry
	First, Last, Total int // of the entries, from 1
	Previous, Next     string
}

func (r *request) documentPage() documentPage {
	summary, err := r.Store.Summary(r.Ctx, r.PathID())
	r.Check(err)
	verification := r.verify(summary.ID)
	p := documentPage{Summary: summary, Authored: verification.Authored > 0}
	if len(verification.Changed) > 0 {
		p.Edit = &verification.Changed[0]
	}
	d, err := r.DB.Document(r.Ctx, p.ID)
	if !r.OK(err) {
		return p
	}
	entries, err := outline(d, p.Edit != nil)
	if err != nil {
		p.Failure = err.Error()
		return p
	}
	if p.Edit != nil {
		p.markEdits(r, entries)
	}
	p.selectPage(r, entries)
	return p
}

func (r *request) verify(ids ...int64) outbound.Verification {
	verification, err := outbound.Verify(r.Ctx, r.Store, r.ReserveDocuments(ids...), outbound.Options{})
	r.Check(err)
	return verification
}

type shownEdit struct {
	finding.Finding
	Link string // to its entry
}

func (p *documentPage) markEdits(r *request, entries []entry) {
	byPlace := map[string]int{}
	for i, e := range slices.Backward(entries) { // derived columns have no place, like the root before them
		byPlace[e.Place] = i
	}
	for _, change := range p.Edit.Changes {
		edit := shownEdit{Finding: change}
		if i, isListed := byPlace[change.Place]; isListed {
			entries[i].Anchor = "entry-" + strconv.Itoa(i+1)
			edit.Link = r.linkWith("from", strconv.Itoa(i-i%entriesPerPage+1)) + "#" + entries[i].Anchor
		}
		p.Edits = append(p.Edits, edit)
	}
	p.Edits, p.MoreEdits = firstOf(p.Edits, maxShownEdits)
}

// selectPage keeps the page of the entries that the request asks for.
func (p *documentPage) selectPage(r *request, entries []entry) {
	from := int(min(max(r.Number("from"), 1), int64(len(entries)))) - 1
	to := min(from+entriesPerPage, len(entries))
	p.Entries = entries[from:to]
	p.First, p.Last, p.Total = from+1, to, len(entries)
	if from > 0 {
		p.Previous = r.linkWith("from", strconv.Itoa(max(from-entriesPerPage, 0)+1))
	}
	if to < len(entries) {
		p.Next = r.linkWith("from", strconv.Itoa(to+1))
	}
}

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
