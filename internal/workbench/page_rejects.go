package workbench

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const (
	groupsPerPage  = 50
	rejectsPerPage = 10
)

type rejectsPage struct {
	Type                      string // if only its rejects are listed
	Groups                    []rejectGroup
	Chosen                    *rejectGroup
	Through                   int64 // the last reject, so that a replay takes none that came after the page
	Rejects                   []shownReject
	IsSingle                  bool // the page is about one reject
	Replayed                  *replayed
	Replacement               *replacement // that waits to be confirmed
	FirstGroups, MoreGroups   string       // links
	FirstRejects, MoreRejects string
	ReadOnly                  bool
}

type rejectGroup struct {
	pg.RejectGroup
	Link   string
	Chosen bool
}

// TuneLink leads to Tune with samples of the group, or is empty if no mapping can help.
func (g rejectGroup) TuneLink() string {
	switch {
	case g.Reason == record.Conflict, g.Reason == record.Refused, g.Reason == record.Malformed && g.Mapping == "":
		return ""
	case g.Mapping == "":
		return "/?" + url.Values{"rejects": {causeQuery(g.Cause).Encode()}}.Encode()
	}
	return tuneLink(g.Mapping, g.Path)
}

func causeOf(query *web.Params) pg.Cause {
	return pg.Cause{Mapping: query.Text("mapping"), IDocType: query.Text("idoc"), Reason: record.Reason(query.Text("reason")), Path: query.Text("path")}
}

func causeQuery(c pg.Cause) url.Values {
	return url.Values{"mapping": {c.Mapping}, "idoc": {c.IDocType}, "reason": {string(c.Reason)}, "path": {c.Path}}
}

func groupFilter(c pg.Cause) store.RejectFilter {
	return store.RejectFilter{Mapping: c.Mapping, IDocType: c.IDocType, Reason: c.Reason, Path: c.Path, Exact: true}
}

func (s *site) rejectsPage(r *http.Request) (rejectsPage, error) {
	query := web.Params{Lookup: r.FormValue}
	p := rejectsPage{Type: query.Text("type"), Replayed: replayedOf(&query), ReadOnly: web.IsReader(r)}
	cause, skip, after := causeOf(&query), query.Number("skip"), query.Number("after")
	if query.Err != nil {
		return p, query.Err
	}
	if err := s.listGroups(r.Context(), &p, skip, cause); err != nil || p.Chosen == nil {
		return p, err
	}
	filter := groupFilter(p.Chosen.Cause)
	if p.Chosen.Cause == cause && after < p.Through {
		filter.After = after
	}
	return p, s.listRejects(r, &p, filter)
}

// rejectPage shows one reject beside the list of groups.
func (s *site) rejectPage(r *http.Request) (rejectsPage, error) {
	p := rejectsPage{IsSingle: true, ReadOnly: web.IsReader(r)}
	id, err := web.ID(r)
	if err != nil {
		return p, err
	}
	reject, err := s.store.Reject(r.Context(), id)
	if err != nil {
		return p, err
	}
	cause := pg.Cause{Mapping: reject.Mapping, Reason: reject.Reason, Path: reject.Path}
	if reject.Mapping == "" {
		cause.IDocType = reject.IDocType
	}
	if err := s.listGroups(r.Context(), &p, 0, cause); err != nil || p.Chosen == nil {
		return p, err
	}
	return p, s.listRejects(r, &p, store.RejectFilter{IDs: []int64{id}})
}

// listGroups lists a page of groups, or the first page if that one is now empty. It chooses the
// wanted group, which need not be on the page, or else the largest.
func (s *site) listGroups(ctx context.Context, p *rejectsPage, skip int64, wanted pg.Cause) error {
	db := pg.Of(s.store)
	groups, err := db.RejectGroups(ctx, p.Type, skip, groupsPerPage+1)
	if err == nil && len(groups) == 0 && skip > 0 {
		return s.listGroups(ctx, p, 0, wanted)
	} else if err != nil || len(groups) == 0 {
		return err
	}
	link := func(skip int64, c pg.Cause) string {
		query := causeQuery(c)
		query.Set("type", p.Type)
		query.Set("skip", fmt.Sprint(skip))
		return "/rejects?" + query.Encode()
	}
	if skip > 0 {
		p.FirstGroups = link(0, pg.Cause{})
	}
	if len(groups) > groupsPerPage {
		groups, p.MoreGroups = groups[:groupsPerPage], link(skip+groupsPerPage, pg.Cause{})
	}
	if p.Through, err = db.LastReject(ctx); err != nil {
		return err
	}
	for _, cause := range []pg.Cause{wanted, groups[0].Cause} {
		p.Chosen = &rejectGroup{RejectGroup: pg.RejectGroup{Cause: cause}, Link: link(skip, cause)}
		if p.Chosen.Count, err = db.CountRejects(ctx, cause); err != nil || p.Chosen.Count > 0 {
			break
		}
	}
	for _, g := range groups {
		p.Groups = append(p.Groups, rejectGroup{g, link(skip, g.Cause), g.Cause == p.Chosen.Cause})
	}
	return err
}

func (s *site) listRejects(r *http.Request, p *rejectsPage, filter store.RejectFilter) (err error) {
	ctx := r.Context()
	if r.FormValue("confirm") != "" && !p.ReadOnly && p.Chosen.Reason == record.Conflict {
		if p.Replacement, err = s.planReplacement(ctx, filter); err != nil {
			return err
		}
	}
	filter.Limit = rejectsPerPage + 1
	if err := pg.Of(s.store).ReserveRejects(ctx, filter); err != nil {
		return err
	}
	rejects, err := s.store.Rejects(ctx, filter)
	if err != nil {
		return err
	}
	if filter.After > 0 {
		p.FirstRejects = p.Chosen.Link
	}
	if len(rejects) > rejectsPerPage {
		rejects = rejects[:rejectsPerPage]
		p.MoreRejects = fmt.Sprint(p.Chosen.Link, "&after=", rejects[rejectsPerPage-1].ID)
	}
	for _, reject := range rejects {
		shown, err := s.showReject(ctx, reject)
		if err != nil {
			return err
		}
		p.Rejects = append(p.Rejects, shown)
	}
	return nil
}
