package store

import (
	"context"
	"iter"
	"math"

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
	if err != nil {
		return Summary{}, err
	}
	if len(page.Documents) == 0 || id == 0 {
		return Summary{}, pg.NoDocument(id)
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
	if err != nil {
		return Reject{}, err
	}
	if len(rejects) == 0 {
		return Reject{}, &record.NotFoundError{What: "reject", ID: id}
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
