package store

import (
	"context"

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
