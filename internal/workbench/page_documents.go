package workbench

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

const (
	entriesPerPage = 1000
	maxShownEdits  = 200
)

type documentsPage struct {
	store.Page
	Types         []*metadata.Mapping
	Query         url.Values
	Filtered      bool
	Mistake       string
	Latest, Older string // links
}

func (r *request) documentsPage() documentsPage {
	p := documentsPage{Types: r.readCatalog().Mappings, Query: r.URL.Query()}
	p.Filtered = slices.ContainsFunc([]string{"type", "key", "from", "to", "after"}, func(name string) bool { return p.Query.Get(name) != "" })
	var err error
	if p.Page, err = web.Search(r.Request, r.store); err != nil && r.ok(nil) {
		var status int
		if status, p.Mistake = web.Explain(r.config.Log, err); status == http.StatusServiceUnavailable {
			r.check(&web.Error{Status: status, Message: p.Mistake})
		}
	}
	if p.Next != "" {
		p.Older = r.linkWith("after", string(p.Next))
	}
	if p.Query.Get("after") != "" {
		p.Latest = r.linkWith("after", "")
	}
	return p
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
	summary, err := web.Document(r.Request, r.store)
	r.check(err)
	verification := r.verify([]int64{summary.ID})
	p := documentPage{Summary: summary, Authored: verification.Authored > 0}
	if len(verification.Changed) > 0 {
		p.Edit = &verification.Changed[0]
	}
	d, err := r.db.Document(r.ctx, p.ID)
	if !r.ok(err) {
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

// verify first waits for the memory to read the documents.
func (r *request) verify(ids []int64) outbound.Verification {
	r.check(r.db.ReserveDocuments(r.ctx, store.Selection{IDs: ids}))
	verification, err := outbound.Verify(r.ctx, r.store, store.Selection{IDs: ids}, outbound.Options{})
	r.check(err)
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
			entries[i].IsEdited = true
			edit.Link = fmt.Sprintf("%s#entry-%d", r.linkWith("from", strconv.Itoa(i-i%entriesPerPage+1)), i+1)
		}
		p.Edits = append(p.Edits, edit)
	}
	p.Edits, p.MoreEdits = firstOf(p.Edits, maxShownEdits)
}

// selectPage keeps the page of the entries that the request asks for.
func (p *documentPage) selectPage(r *request, entries []entry) {
	from := int(min(max(r.query.Number("from"), 1), int64(len(entries)))) - 1
	to := min(from+entriesPerPage, len(entries))
	p.Entries = entries[from:to]
	p.First, p.Last, p.Total = from+1, to, len(entries)
	if from > 0 {
		p.Previous = r.linkWith("from", strconv.Itoa(max(from-entriesPerPage, 0)+1))
	}
	if to < len(entries) {
		p.Next = r.linkWith("from", strconv.Itoa(to+1))
	}
	r.check(r.query.Err)
}
