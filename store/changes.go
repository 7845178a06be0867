package store

import (
	"context"
	"iter"
	"math"

	"example.com/idocdb/record"
)

// changesAtOnce is how many entries of the feed one query reads.
const changesAtOnce = 1000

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
	return func(yield func([]record.Change, error) bool) {
		listener := s.db().Listener()
		defer listener.Close()
		for after := after; ; {
			page, err := s.db().Changes(ctx, after, changesAtOnce)
			switch {
			case err != nil:
				yield(nil, err)
				return
			case len(page) == 0:
				listener.Wait(ctx)
			case !yield(page, nil):
				return
			default:
				after = page[len(page)-1].Seq
			}
		}
	}
}
