package workbench

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"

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
	State               string  // a fingerprint of the documents, so that an answer counts only for what was asked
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
	selection, hash := r.ReserveDocuments(stored...), sha256.New()
	exported, err := outbound.Export(r.Ctx, r.Store, selection, outbound.Stream(hash), outbound.Options{})
	r.Check(err)
	plan.State = fingerprint(fmt.Sprint(stored, exported.Failures), string(hash.Sum(nil)))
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
type replayed struct {
	Stored, Replaced, Duplicates, Rejected, Skipped int64
	Overwritten                                     int64    // rejects that a later one of the same replay has replaced
	Documents                                       []string // the ids of the first few
	OnConflict                                      string
}

func (r *replayed) HasMore() bool { return r.Stored+r.Replaced+r.Duplicates > rejectsPerPage }

func replayedOf(query *web.Request) *replayed {
	if query.Text("stored") == "" {
		return nil
	}
	return &replayed{query.Number("stored"), query.Number("replaced"), query.Number("duplicates"), query.Number("rejected"),
		query.Number("skipped"), query.Number("overwritten"), query.Form["document"], query.Text("on_conflict")}
}

// replay replays one reject or its group, and leads back to the group. Before it replaces anything, it leads to the question.
func (c Config) replay(w http.ResponseWriter, r *web.Request) error {
	cause, id := causeOf(r), r.Number("id")
	back, filter := causeQuery(cause), groupFilter(cause)
	back.Set("type", r.Text("type"))
	back.Set("on_conflict", r.Text("on_conflict"))
	if filter.After, filter.Through = r.Number("after"), r.Number("through"); id != 0 {
		filter = store.RejectFilter{IDs: []int64{id}}
	}
	if r.ReadOnly {
		return web.ErrReadOnly
	}
	path, answer := "/rejects", r.Text("confirmed")
	if r.Text("on_conflict") != "replace" || (&request{r, c}).isConfirmed(filter, answer) {
		c.replayInto(back, r, filter)
	} else {
		if back.Set("confirm", "replace"); answer != "" {
			back.Set("confirm", "again")
		}
		if id != 0 {
			path = fmt.Sprint("/rejects/", id)
		}
	}
	http.Redirect(w, r.Request, path+"?"+back.Encode(), http.StatusSeeOther)
	return r.Err()
}

func (r *request) isConfirmed(filter store.RejectFilter, answer string) bool {
	if answer == "" {
		return false
	}
	plan := r.planReplacement(filter)
	return plan == nil || plan.State == answer // there is none after a second click
}

// replayInto writes the outcome into a query, for replayedOf.
func (c Config) replayInto(outcome url.Values, r *web.Request, filter store.RejectFilter) {
	options, written, overwritten := c.Load, map[int64]bool{}, 0
	options.Accepted = func(id int64, status record.Status) {
		if text := fmt.Sprint(id); len(outcome["document"]) < rejectsPerPage && !slices.Contains(outcome["document"], text) {
			outcome.Add("document", text)
		}
		if status == record.Stored && written[id] {
			overwritten++
		} else if status == record.Stored && len(written) < replacedAtOnce {
			written[id] = true
		}
	}
	report, err := r.Replay(filter, options)
	if !isGone(err) { // it is gone after a second click
		r.Check(err)
	}
	for name, n := range map[string]int{
		"stored": report.Stored - report.Replaced, "replaced": report.Replaced - overwritten, "overwritten": overwritten,
		"duplicates": report.Duplicates, "rejected": report.Rejected - report.Skipped, "skipped": report.Skipped,
	} {
		outcome.Set(name, fmt.Sprint(n))
	}
}
