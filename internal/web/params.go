package web

import (
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/storage"
	"example.com/idocdb/store"
)

const (
	defaultPage = 50
	largestPage = 1000
)

// Params reads the parameters of a request or a query, and keeps the first mistake.
type Params struct {
	Lookup func(name string) string
	Err    error
}

// Refuse records that a parameter is invalid, and what it must be.
func (p *Params) Refuse(name, want string) {
	if p.Err == nil {
		p.Err = BadRequest("%s must be %s", name, want)
	}
}

// Text returns a parameter, or "".
func (p *Params) Text(name string) string {
	text := p.Lookup(name)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		p.Refuse(name, "text in UTF-8")
		return ""
	}
	return text
}

// Number returns 0 for a parameter that is absent.
func (p *Params) Number(name string) int64 {
	n, err := strconv.ParseInt(p.Text(name), 10, 64)
	if p.Text(name) != "" && (err != nil || n < 0) {
		p.Refuse(name, "a whole number")
	}
	return n
}

// Limit returns the size of a page.
func (p *Params) Limit() int { return p.limit(defaultPage) }

// LargeLimit is Limit for a list that is usually wanted whole.
func (p *Params) LargeLimit() int { return p.limit(largestPage) }

func (p *Params) limit(otherwise int) int {
	if p.Text("limit") == "" {
		return otherwise
	}
	limit := p.Number("limit")
	if limit < 1 || limit > largestPage {
		p.Refuse("limit", "from 1 to "+strconv.Itoa(largestPage))
	}
	return int(limit)
}

// time reads a time, or a date or a time without a zone, which are taken as UTC.
func (p *Params) time(name string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, p.Text(name)); err == nil {
			return t
		}
	}
	if p.Text(name) != "" {
		p.Refuse(name, "like 2026-01-31 or 2026-01-31T08:15:00Z")
	}
	return time.Time{}
}

func searchOf(r *http.Request) (store.Search, error) {
	p := Params{Lookup: r.FormValue}
	search := store.Search{
		Type: p.Text("type"), Key: p.Text("key"), From: p.time("from"), To: p.time("to"),
		After: store.Cursor(p.Text("after")), Limit: p.Limit(),
	}
	return search, p.Err
}

// ID returns the {id} of a request's path.
func ID(r *http.Request) (int64, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil || id < 1 {
		return 0, BadRequest("an id must be a positive whole number")
	}
	return id, nil
}

// ReserveDocument returns the {id} of a request's path, once there is memory to read that document.
func ReserveDocument(r *http.Request, s *store.Store) (int64, error) {
	id, err := ID(r)
	if err != nil {
		return 0, err
	}
	return id, storage.Of(s).ReserveDocuments(r.Context(), storage.Selection{IDs: []int64{id}})
}

// Replay replays the selected rejects, and replaces stored documents only if the request says so.
func Replay(r *http.Request, s *store.Store, filter store.RejectFilter, options inbound.Options) (inbound.Report, error) {
	switch r.FormValue("on_conflict") {
	case "", "reject":
		options.Replace = false
	case "replace":
		options.Replace = true
	default:
		return inbound.Report{}, BadRequest("on_conflict must be reject or replace")
	}
	if err := storage.Of(s).ReserveRejects(r.Context(), storage.RejectFilter(filter)); err != nil {
		return inbound.Report{}, err
	}
	options.Jobs = 1 // memory is reserved for one batch at a time
	return inbound.Replay(r.Context(), s, filter, "", options)
}

// Search returns the page of documents that a request asks for.
func Search(r *http.Request, s *store.Store) (store.Page, error) {
	search, err := searchOf(r)
	if err != nil {
		return store.Page{}, err
	}
	return s.Search(r.Context(), search)
}

// Document returns the catalog's entry for the document in a request's path.
func Document(r *http.Request, s *store.Store) (store.Summary, error) {
	id, err := ID(r)
	if err != nil {
		return store.Summary{}, err
	}
	return s.Summary(r.Context(), id)
}
