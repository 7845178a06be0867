package workbench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// replacedAtOnce bounds the stored documents that one confirmation has to look at.
const replacedAtOnce = 1000

// A replacement is what would be lost if conflicts took the place of the stored documents.
type replacement struct {
	Rejects, Superseded int
	Doubtful            int // the rejects that replace a document only one by one, for another reason
	Replacing           int // the rejects that would replace a document
	After, Through      int64
	Documents, Edited   int
	EditedIDs           []int64 // the first of them
}

func (s *site) planReplacement(ctx context.Context, filter store.RejectFilter) (*replacement, error) {
	filter.Limit = replacedAtOnce
	rejects, err := s.store.Rejects(ctx, filter)
	if err != nil || len(rejects) == 0 {
		return nil, err
	}
	plan := &replacement{Rejects: len(rejects), After: filter.After, Through: rejects[len(rejects)-1].ID}
	stored := store.Selection{IDs: []int64{}}
	for _, reject := range rejects {
		if reject.Superseded {
			plan.Superseded++
		}
		// A replay keeps a later version, unless the request names this one reject.
		if reject.Superseded && filter.IDs == nil {
			continue
		}
		if reject.Hint == record.HintReplaceByID && filter.IDs == nil {
			plan.Doubtful++
			continue
		}
		plan.Replacing++
		if reject.Stored != 0 && !slices.Contains(stored.IDs, reject.Stored) {
			stored.IDs = append(stored.IDs, reject.Stored)
		}
	}
	if err := pg.Of(s.store).ReserveDocuments(ctx, pg.Selection(stored)); err != nil {
		return nil, err
	}
	verified, err := outbound.Verify(ctx, s.store, stored, outbound.Options{})
	plan.Documents, plan.Edited = verified.Documents-verified.Missing, verified.Edited
	for _, changed := range verified.Changed {
		if !changed.Missing && len(plan.EditedIDs) < rejectsPerPage {
			plan.EditedIDs = append(plan.EditedIDs, changed.ID)
		}
	}
	return plan, err
}

// replayed is the outcome of a replay, which the page gets in its address.
type replayed struct{ Stored, Duplicates, Rejected, Skipped int64 }

func replayedOf(query *web.Params) *replayed {
	if query.Text("stored") == "" {
		return nil
	}
	return &replayed{query.Number("stored"), query.Number("duplicates"), query.Number("rejected"), query.Number("skipped")}
}

// replayFromPage replays one reject or its group, and leads back to the group. Before it replaces anything, it leads to the question.
func (s *site) replayFromPage(w http.ResponseWriter, r *http.Request) {
	query := web.Params{Lookup: r.FormValue}
	cause, id := causeOf(&query), query.Number("id")
	back, filter := causeQuery(cause), groupFilter(cause)
	back.Set("type", query.Text("type"))
	if filter.After, filter.Through = query.Number("after"), query.Number("through"); id != 0 {
		filter = store.RejectFilter{IDs: []int64{id}}
	}
	needsConfirmation := r.FormValue("on_conflict") == "replace" && r.FormValue("confirmed") == ""
	switch {
	case web.IsReader(r):
		s.fail(w, r, web.ErrReadOnly)
	case query.Err != nil:
		s.fail(w, r, query.Err)
	case needsConfirmation && id != 0:
		http.Redirect(w, r, fmt.Sprintf("/rejects/%d?confirm=replace", id), http.StatusSeeOther)
	case needsConfirmation:
		http.Redirect(w, r, "/rejects?confirm=replace&"+back.Encode(), http.StatusSeeOther)
	default:
		report, err := web.Replay(r, s.store, filter, s.config.Load)
		if _, isGone := errors.AsType[*record.NotFoundError](err); err != nil && !isGone { // it is gone after a second click
			s.fail(w, r, web.Cause(r.Context(), err))
			return
		}
		outcome := fmt.Sprintf("&stored=%d&duplicates=%d&rejected=%d&skipped=%d", report.Stored, report.Duplicates, report.Rejected-report.Skipped, report.Skipped)
		http.Redirect(w, r, "/rejects?"+back.Encode()+outcome, http.StatusSeeOther)
	}
}
