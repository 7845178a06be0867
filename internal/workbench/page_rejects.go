package workbench

import (
	"encoding/json"
	"fmt"
	"net/url"

	"example.com/idocdb/internal/slice"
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
	AsksAgain                 bool         // since the stored documents have changed
	FirstGroups, MoreGroups   string       // links
	FirstRejects, MoreRejects string
	ReadOnly                  bool
}

type rejectGroup struct {
	record.RejectGroup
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

func causeOf(query *web.Request) record.Cause {
	return record.Cause{Mapping: query.Text("mapping"), IDocType: query.Text("idoc"), Reason: record.Reason(query.Text("reason")), Path: query.Text("path")}
}

func causeQuery(c record.Cause) url.Values {
	return url.Values{"mapping": {c.Mapping}, "idoc": {c.IDocType}, "reason": {string(c.Reason)}, "path": {c.Path}}
}

func groupLink(c record.Cause) string { return "/rejects?" + causeQuery(c).Encode() }

func groupFilter(c record.Cause) store.RejectFilter {
	return store.RejectFilter{Mapping: c.Mapping, IDocType: c.IDocType, Reason: c.Reason, Path: c.Path, Exact: true}
}

func (r *request) rejects(filter store.RejectFilter) []store.Reject {
	rejects, err := r.Store.Rejects(r.Ctx, filter)
	r.Check(err)
	return rejects
}

func (r *request) rejectsPage() rejectsPage {
	p := rejectsPage{Type: r.Text("type"), ReadOnly: r.ReadOnly}
	_ = json.Unmarshal([]byte(r.Text("replayed")), &p.Replayed) // it stays nil unless a replay has led here
	cause, skip, after := causeOf(r.Request), r.Number("skip"), r.Number("after")
	if r.listGroups(&p, skip, cause); p.Chosen != nil {
		filter := groupFilter(p.Chosen.Cause)
		if p.Chosen.Cause == cause && after < p.Through {
			filter.After = after
		}
		r.listRejects(&p, filter)
	}
	return p
}

// rejectPage shows one reject beside the list of groups.
func (r *request) rejectPage() rejectsPage {
	reject, err := r.Store.Reject(r.Ctx, r.PathID())
	r.Check(err)
	cause := record.Cause{Mapping: reject.Mapping, Reason: reject.Reason, Path: reject.Path}
	if reject.Mapping == "" {
		cause.IDocType = reject.IDocType
	}
	p := rejectsPage{IsSingle: true, ReadOnly: r.ReadOnly}
	if r.listGroups(&p, 0, cause); p.Chosen != nil {
		r.listRejects(&p, store.RejectFilter{IDs: []int64{reject.ID}})
	}
	return p
}

// listGroups lists a page of groups, or the first page if that one is now empty. It chooses the
// wanted group, which need not be on the page, or else the largest. A group that a replay has emptied stays chosen.
func (r *request) listGroups(p *rejectsPage, skip int64, wanted record.Cause) {
	groups, err := r.DB.RejectGroups(r.Ctx, p.Type, skip, groupsPerPage+1)
	if r.Check(err); len(groups) == 0 {
		if skip > 0 {
			r.listGroups(p, 0, wanted)
		}
		return
	}
	link := func(skip int64, c record.Cause) string {
		query := causeQuery(c)
		query.Set("type", p.Type)
		query.Set("skip", fmt.Sprint(skip))
		return "/rejects?" + query.Encode()
	}
	if skip > 0 {
		p.FirstGroups = link(0, record.Cause{})
	}
	if len(groups) > groupsPerPage {
		groups, p.MoreGroups = groups[:groupsPerPage], link(skip+groupsPerPage, record.Cause{})
	}
	p.Through, err = r.DB.LastReject(r.Ctx)
	r.Check(err)
	for _, cause := range []record.Cause{wanted, groups[0].Cause} {
		p.Chosen = &rejectGroup{RejectGroup: record.RejectGroup{Cause: cause}, Link: link(skip, cause)}
		if p.Chosen.Count, err = r.DB.CountRejects(r.Ctx, cause); !r.OK(err) || p.Chosen.Count > 0 || p.Replayed != nil {
			break
		}
	}
	for _, g := range groups {
		p.Groups = append(p.Groups, rejectGroup{g, link(skip, g.Cause), g.Cause == p.Chosen.Cause})
	}
}

func (r *request) listRejects(p *rejectsPage, filter store.RejectFilter) {
	if r.Text("confirm") != "" && !p.ReadOnly && p.Chosen.Reason == record.Conflict {
		p.Replacement, p.AsksAgain = r.askAboutReplacing(filter), r.Text("confirm") == "again"
	}
	filter.Limit = rejectsPerPage + 1
	r.Check(r.DB.ReserveRejects(r.Ctx, filter))
	rejects, more := firstOf(r.rejects(filter), rejectsPerPage)
	if filter.After > 0 {
		p.FirstRejects = p.Chosen.Link
	}
	if more > 0 {
		p.MoreRejects = fmt.Sprint(p.Chosen.Link, "&after=", rejects[rejectsPerPage-1].ID)
	}
	p.Rejects = slice.Map(rejects, r.showReject)
}
