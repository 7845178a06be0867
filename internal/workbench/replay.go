package workbench

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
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
	stored              []int64
	State               string // a fingerprint of the documents, so that an answer counts only for what was asked
}

func (r *request) planReplacement(filter store.RejectFilter) *replacement {
	filter.Limit = replacedAtOnce
	rejects := r.rejects(filter)
	if len(rejects) == 0 {
		return nil
	}
	plan := &replacement{Rejects: len(rejects), After: filter.After, Through: rejects[len(rejects)-1].ID}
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
			if reject.Stored != 0 && !slices.Contains(plan.stored, reject.Stored) {
				plan.stored = append(plan.stored, reject.Stored)
			}
		}
	}
	selection, hash := r.ReserveDocuments(plan.stored...), sha256.New()
	exported, err := outbound.Export(r.Ctx, r.Store, selection, outbound.Stream(hash), outbound.Options{})
	r.Check(err)
	plan.State = fingerprint(fmt.Sprint(plan.stored, exported.Failures), string(hash.Sum(nil)))
	return plan
}

// askAboutReplacing looks for edits after it has taken the fingerprint, so the answer never counts for an edit that was not shown.
func (r *request) askAboutReplacing(filter store.RejectFilter) *replacement {
	plan := r.planReplacement(filter)
	if plan == nil {
		return nil
	}
	verified := r.verify(plan.stored...)
	plan.Documents, plan.Edited = verified.Documents-verified.Missing, verified.Edited
	for _, changed := range verified.Changed {
		if !changed.Missing && len(plan.EditedIDs) < rejectsPerPage {
			plan.EditedIDs = append(plan.EditedIDs, changed.ID)
		}
	}
	return plan
}

// isConfirmed takes the fingerprint last, so that the replay follows it at once. It locks nothing.
func (r *request) isConfirmed(filter store.RejectFilter, answer string) bool {
	r.Check(r.DB.ReserveRejects(r.Ctx, filter)) // or the replay might wait for memory
	plan := r.planReplacement(filter)
	return plan == nil || plan.State == answer // there is none after a second click
}

// replayed is the outcome of a replay, which the page gets in its address, as JSON.
type replayed struct {
	Stored, Replaced, Duplicates, Rejected, Skipped int
	Overwritten                                     int     // rejects that a later one of the same replay has replaced
	Documents                                       []int64 // the first few
	OnConflict                                      string
}

func (r *replayed) HasMore() bool { return r.Stored+r.Replaced+r.Duplicates > rejectsPerPage }

// replay replays one reject or its group, and leads back to the group. Before it replaces anything, it leads to the question.
func (c Config) replay(w http.ResponseWriter, form *web.Request) error {
	r, cause, id := &request{form, c}, causeOf(form), form.Number("id")
	path, back, filter := "/rejects", causeQuery(cause), groupFilter(cause)
	back.Set("type", r.Text("type"))
	if filter.After, filter.Through = r.Number("after"), r.Number("through"); id != 0 {
		filter = store.RejectFilter{IDs: []int64{id}}
	}
	switch answer := r.Text("confirmed"); {
	case r.ReadOnly:
		return web.ErrReadOnly
	case r.Text("on_conflict") != "replace" || answer != "" && r.isConfirmed(filter, answer):
		outcome, _ := json.Marshal(r.replayRejects(filter)) // it cannot fail
		back.Set("replayed", string(outcome))
	case answer == "":
		back.Set("confirm", "replace")
	default:
		back.Set("confirm", "again")
	}
	if back.Has("confirm") && id != 0 {
		path = fmt.Sprint("/rejects/", id)
	}
	http.Redirect(w, form.Request, path+"?"+back.Encode(), http.StatusSeeOther)
	return r.Err()
}

func (r *request) replayRejects(filter store.RejectFilter) replayed {
	options, written, outcome := r.config.Load, map[int64]bool{}, replayed{OnConflict: r.Text("on_conflict")}
	options.Accepted = func(id int64, status record.Status) {
		if len(outcome.Documents) < rejectsPerPage && !slices.Contains(outcome.Documents, id) {
			outcome.Documents = append(outcome.Documents, id)
		}
		if status == record.Stored && written[id] {
			outcome.Overwritten++
		} else if status == record.Stored && len(written) < replacedAtOnce {
			written[id] = true
		}
	}
	report, err := r.Replay(filter, options)
	if !isGone(err) { // it is gone after a second click
		r.Check(err)
	}
	outcome.Stored, outcome.Replaced = report.Stored-report.Replaced, report.Replaced-outcome.Overwritten
	outcome.Duplicates, outcome.Rejected, outcome.Skipped = report.Duplicates, report.Rejected-report.Skipped, report.Skipped
	return outcome
}
