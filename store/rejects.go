package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/storage"
	"example.com/idocdb/record"
)

// Reject is a rejected document, or a message that was rejected whole.
type Reject struct {
	ID      int64  `json:"id"`
	Mapping string `json:"mapping,omitempty"`
	record.Problem
	Whole      bool      `json:"whole_message"`
	RejectedAt time.Time `json:"rejected_at"`
}

// RejectFilter selects rejects, in the order of their ids. The zero value selects all, but not for erasing.
type RejectFilter struct {
	All     bool // confirms that everything is meant if nothing else is set
	IDs     []int64
	Mapping string // a mapping's name, or its IDoc type
	Reason  record.Reason
	Path    string
	// Exact selects one group of rejects: an empty Mapping, Reason or Path then matches only itself.
	Exact   bool
	After   int64 // only higher ids
	Through int64 // if set, no higher ids
	Limit   int   // 0 for no limit
}

func (f RejectFilter) isNarrowed() bool {
	return f.IDs != nil || f.Mapping != "" || f.Reason != "" || f.Path != "" || f.Exact
}

// Rejects lists rejects, without their input.
func (s *Store) Rejects(ctx context.Context, f RejectFilter) ([]Reject, error) {
	arguments, err := s.db().RejectArguments(ctx, storage.RejectFilter(f))
	if err != nil {
		return nil, err
	}
	rows, _ := s.db().Pool().Query(ctx, `
		select id, mapping, reason, file, line, path, value, cause, hint, position < 0, rejected_at
		from idocdb.rejects where `+storage.RejectCondition, arguments...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Reject, err error) {
		err = row.Scan(&r.ID, &r.Mapping, &r.Reason, &r.File, &r.Line, &r.Path, &r.Value, &r.Cause, &r.Hint, &r.Whole, &r.RejectedAt)
		return r, err
	})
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
