package workbench

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/pg"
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

func (s *site) documentsPage(r *http.Request) (documentsPage, error) {
	catalog, err := pg.Of(s.store).Catalog(r.Context())
	if err != nil {
		return documentsPage{}, err
	}
	p := documentsPage{Types: catalog.Mappings, Query: r.URL.Query()}
	for _, name := range []string{"type", "key", "from", "to", "after"} {
		p.Filtered = p.Filtered || p.Query.Get(name) != ""
	}
	if p.Page, err = web.Search(r, s.store); err != nil {
		var status int
		if status, p.Mistake = web.Explain(s.config.Log, err); status == http.StatusServiceUnavailable {
			return p, &web.Error{Status: status, Message: p.Mistake}
		}
	}
	if p.Next != "" {
		p.Older = linkWith(r, "after", string(p.Next))
	}
	if p.Query.Get("after") != "" {
		p.Latest = linkWith(r, "after", "")
	}
	return p, nil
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

func (s *site) documentPage(r *http.Request) (p documentPage, err error) {
	ctx := r.Context()
	if p.Summary, err = web.Document(r, s.store); err != nil {
		return p, err
	}
	if _, err := web.ReserveDocument(r, s.store); err != nil {
		return p, err
	}
	verification, err := outbound.Verify(ctx, s.store, store.Selection{IDs: []int64{p.ID}}, outbound.Options{})
	if err != nil {
		return p, err
	}
	p.Authored = verification.Authored > 0
	if len(verification.Changed) > 0 {
		p.Edit = &verification.Changed[0]
	}
	d, err := pg.Of(s.store).Document(ctx, p.ID)
	if err != nil {
		return p, err
	}
	entries, err := outline(d, p.Edit != nil)
	if err != nil {
		p.Failure = err.Error()
		return p, nil
	}
	if p.Edit != nil {
		p.markEdits(r, entries)
	}
	return p, p.selectPage(r, entries)
}

type shownEdit struct {
	finding.Finding
	Link string // to its entry
}

func (p *documentPage) markEdits(r *http.Request, entries []entry) {
	byPlace := map[string]int{}
	for i, e := range slices.Backward(entries) { // derived columns have no place, like the root before them
		byPlace[e.Place] = i
	}
	for _, change := range p.Edit.Changes {
		edit := shownEdit{Finding: change}
		if i, isListed := byPlace[change.Place]; isListed {
			entries[i].IsEdited = true
			edit.Link = fmt.Sprintf("%s#entry-%d", linkWith(r, "from", strconv.Itoa(i-i%entriesPerPage+1)), i+1)
		}
		if len(p.Edits) < maxShownEdits {
			p.Edits = append(p.Edits, edit)
		}
	}
	p.MoreEdits = len(p.Edit.Changes) - len(p.Edits)
}

// selectPage keeps the page of the entries that the request asks for.
func (p *documentPage) selectPage(r *http.Request, entries []entry) error {
	query := web.Params{Lookup: r.FormValue}
	from := int(min(max(query.Number("from"), 1), int64(len(entries)))) - 1
	to := min(from+entriesPerPage, len(entries))
	p.Entries = entries[from:to]
	p.First, p.Last, p.Total = from+1, to, len(entries)
	if from > 0 {
		p.Previous = linkWith(r, "from", strconv.Itoa(max(from-entriesPerPage, 0)+1))
	}
	if to < len(entries) {
		p.Next = linkWith(r, "from", strconv.Itoa(to+1))
	}
	return query.Err
}
