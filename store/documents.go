package store

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"time"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
)

// Search returns one page of documents.
func (s *Store) Search(ctx context.Context, q Search) (Page, error) {
	q.Limit = boundLimit(q.Limit)
	return s.db().Search(ctx, q)
}

// Summary returns what the catalog knows of one document.
func (s *Store) Summary(ctx context.Context, id int64) (Summary, error) {
	page, err := s.Search(ctx, Search{ID: id, Limit: 1})
	if err != nil || len(page.Documents) == 0 || id == 0 {
		return Summary{}, cmp.Or(err, pg.NoDocument(id))
	}
	return page.Documents[0], nil
}

// Find returns the documents and rejects of all types that have a value in a field with `search`, in their key,
// or as their file's name. Only whole values match, but leading zeros and blanks around them do not count.
// The time depends on the number of matches, and not on the number of stored documents.
func (s *Store) Find(ctx context.Context, value string, limit int) (Found, error) {
	return s.db().Find(ctx, value, boundLimit(limit))
}

// Rejects lists rejects, without their input.
func (s *Store) Rejects(ctx context.Context, f RejectFilter) ([]Reject, error) {
	return s.db().Rejects(ctx, f)
}

// Reject returns the reject with an id.
func (s *Store) Reject(ctx context.Context, id int64) (Reject, error) {
	rejects, err := s.Rejects(ctx, RejectFilter{IDs: []int64{id}})
	if err != nil || len(rejects) == 0 {
		return Reject{}, cmp.Or(err, pg.NoReject(id))
	}
	return rejects[0], nil
}

// Counts returns running counts, so its time does not grow with the number of documents.
// They miss what was changed while triggers were disabled.
func (s *Store) Counts(ctx context.Context) (Counts, error) { return s.db().Counts(ctx, false) }

// CountAll is [Store.Counts] by reading everything.
func (s *Store) CountAll(ctx context.Context) (Counts, error) { return s.db().Counts(ctx, true) }

// Oldest is the position before the oldest entry that the change feed still has.
const Oldest = -1

// ChangePage is a part of the change feed.
type ChangePage struct {
	Changes []record.Change `json:"changes"`
	Next    int64           `json:"next,omitempty"` // the last Seq, if more entries follow already
}

// Changes returns up to limit entries of the change feed that follow a position: the Seq of the last
// one that the caller has handled, or [Oldest]. No entry ever appears before one that was returned.
// If some of them have been pruned, it fails with a [*record.PrunedError].
func (s *Store) Changes(ctx context.Context, after int64, limit int) (ChangePage, error) {
	limit = boundLimit(limit)
	changes, err := s.db().Changes(ctx, after, limit+1)
	if len(changes) <= limit {
		return ChangePage{Changes: changes}, err
	}
	return ChangePage{changes[:limit], changes[limit-1].Seq}, nil
}

// boundLimit leaves room for the one more row that shows whether others follow.
func boundLimit(limit int) int { return min(max(limit, 1), math.MaxInt-1) }

// Follow yields the entries that follow a position, a page at a time, and then waits for more.
// No page is empty. It ends with an error, which is that of ctx if that is done.
func (s *Store) Follow(ctx context.Context, after int64) iter.Seq2[[]record.Change, error] {
	return s.db().Follow(ctx, after)
}

// ErrNothingSelected refuses to erase by a selection that is empty, as from a list of ids that was never filled.
var ErrNothingSelected = errors.New("the selection is empty; to erase everything, set All")

// Delete removes every trace of the selected documents, in one transaction:
// their rows, orphans and outbox entries, the rejects of their identities, and
// the originals of all messages that held any version of them.
// To delete every document, the selection must say All.
//
// A log's records stay deleted when the log is loaded again, unless the selection is a whole type, or all.
func (s *Store) Delete(ctx context.Context, sel Selection, confirm Confirm) (Erased, error) {
	if sel.IsEmpty() {
		return Erased{}, ErrNothingSelected
	}
	return s.db().Delete(ctx, sel, confirm)
}

// DeleteRejects removes the selected rejects, and the originals that hold them.
func (s *Store) DeleteRejects(ctx context.Context, f RejectFilter, confirm Confirm) (Erased, error) {
	if f.IsEmpty() {
		return Erased{}, ErrNothingSelected
	}
	return s.db().DeleteRejects(ctx, f, confirm)
}

// Prune removes what is older than a time: the originals of messages, the bodies of sent outbox entries, the counts
// of arrivals, and the change feed. Messages that were rejected whole keep their originals, which are the only copy.
// Dispatch sends nothing again because of it.
func (s *Store) Prune(ctx context.Context, before time.Time, confirm Confirm) (Erased, error) {
	return s.db().Prune(ctx, before, confirm)
}

// PruneDocuments removes every copy of text that is no longer in the columns of the selected documents: the originals
// that held them, text in residues and keys that an edit replaced, and their bodies in the outbox.
// Export writes the same afterwards. If before is set, only documents received before it are pruned.
//
// A text that `invalid: keep` holds is NULL in its column already, so no UPDATE shows that it is to go. It is
// removed, from the export too, only for the fields whose paths are given. [Erased.KeptInvalid] names the others.
func (s *Store) PruneDocuments(ctx context.Context, sel Selection, before time.Time, confirm Confirm, invalid ...string) (Erased, error) {
	if sel.IsEmpty() {
		return Erased{}, ErrNothingSelected
	}
	return s.db().PruneDocuments(ctx, sel, before, confirm, invalid)
}
