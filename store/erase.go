package store

import (
	"context"
	"errors"
	"time"
)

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
