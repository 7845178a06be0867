package workbench

import (
	"fmt"
	"net/http"
	"slices"

	"example.com/idocdb/internal/web"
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

func (r *request) planReplacement(filter store.RejectFilter) *replacement {
	filter.Limit = replacedAtOnce
	rejects := r.rejects(filter)
	if len(rejects) == 0 {
		return nil
	}
	plan := &replacement{Rejects: len(rejects), After: filter.After, Through: rejects[len(rejects)-1].ID}
	var stored []int64
	for _, reject := range rejects {
		if reject.Superseded {
			plan.Superseded++
		}
		switch isGroup := filter.IDs == nil; {
		case isGroup && reject.Superseded: // a replay keeps a later version, unless the request names this one reject
		case isGroup && reject.Hint == record.HintReplaceByID:
			plan.Doubtful++
		default:
			plan.Replacing++
			if reject.Stored != 0 && !slices.Contains(stored, reject.Stored) {
				stored = append(stored, reject.Stored)
			}
		}
	}
	verified := r.verify(stored...)
	plan.Documents, plan.Edited = verified.Documents-verified.Missing, verified.Edited
	for _, changed := range verified.Changed {
		if !changed.Missing && len(plan.EditedIDs) < rejectsPerPage {
			plan.EditedIDs = append(plan.EditedIDs, changed.ID)
		}
	}
	return plan
}

// replayed is the outcome of a replay, which the page gets in its address.
type replayed struct{ Stored, Duplicates, Rejected, Skipped int64 }

func replayedOf(query *web.Request) *replayed {
	if query.Text("stored") == "" {
		return nil
	}
	return &replayed{query.Number("stored"), query.Number("duplicates"), query.Number("rejected"), query.Number("skipped")}
}

// replay replays one reject or its group, and leads back to the group. Before it replaces anything, it leads to the question.
func (c Config) replay(w http.ResponseWriter, r *web.Request) error {
	cause, id := causeOf(r), r.Number("id")
	back, filter := causeQuery(cause), groupFilter(cause)
	back.Set("type", r.Text("type"))
	if filter.After, filter.Through = r.Number("after"), r.Number("through"); id != 0 {
		filter = store.RejectFilter{IDs: []int64{id}}
	}
	next := "/rejects?" + back.Encode()
	switch needsConfirmation := r.Text("on_conflict") == "replace" && r.Text("confirmed") == ""; {
	case r.ReadOnly:
		return web.ErrReadOnly
	case needsConfirmation && id != 0:
		next = fmt.Sprintf("/rejects/%d?confirm=replace", id)
	case needsConfirmation:
		next = "/rejects?confirm=replace&" + back.Encode()
	default:
		report, err := r.Replay(filter, c.Load)
		if err != nil && !isGone(err) { // it is gone after a second click
			return err
		}
		next += fmt.Sprintf("&stored=%d&duplicates=%d&rejected=%d&skipped=%d", report.Stored, report.Duplicates, report.Rejected-report.Skipped, report.Skipped)
	}
	http.Redirect(w, r.Request, next, http.StatusSeeOther)
	return r.Err()
}
