package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
)

// Reject is a rejected document, or a message that was rejected whole.
type Reject struct {
	ID       int64  `json:"id"`
	Mapping  string `json:"mapping,omitempty"`
	IDocType string `json:"idoc_type,omitempty"`
	Key      string `json:"key,omitempty"`
	record.Problem
	Whole      bool      `json:"whole_message"`
	RejectedAt time.Time `json:"rejected_at"` // when it first arrived
	// Stored is the document that has its key, or 0. If that arrived later, it has superseded the reject.
	Stored     int64 `json:"stored_document,omitempty"`
	Superseded bool  `json:"superseded"`
}

// RejectFilter selects rejects, in the order of their ids. The zero value selects all, but not for erasing.
type RejectFilter struct {
	All     bool // confirms that everything is meant if nothing else is set
	IDs     []int64
	Mapping string // a mapping's name, or its IDoc type
	Reason  record.Reason
	Path    string
	// Exact selects one group of rejects: an empty Mapping, Reason or Path then matches only itself.
	Exact    bool
	IDocType string    // with Exact and no Mapping: the type that they have, if any
	Before   time.Time // if set, only those that first arrived before it
	After    int64     // only higher ids
	Through  int64     // if set, no higher ids
	Limit    int       // 0 for no limit
}

func (f RejectFilter) isNarrowed() bool {
	return f.IDs != nil || f.Mapping != "" || f.Reason != "" || f.Path != "" || f.Exact || !f.Before.IsZero()
}

// Rejects lists rejects, without their input.
func (s *Store) Rejects(ctx context.Context, f RejectFilter) ([]Reject, error) {
	arguments, err := s.db().RejectArguments(ctx, pg.RejectFilter(f))
	if err != nil {
		return nil, err
	}
	rows, _ := s.db().Pool().Query(ctx, `
		select r.id, mapping, idoc_type, coalesce(key, ''), reason, file, line, path, value, cause, hint, position < 0, rejected_at,
			coalesce(d.id, 0), coalesce(d.is_later, false)
		from (select * from idocdb.rejects where `+pg.RejectCondition+`) r
		left join lateral (
			select id, (coalesce(first_received_at, received_at), message, position) > (r.rejected_at, r.message, r.position) as is_later
			from (select * from idocdb.documents where identity = r.identity
				-- An IDoc without a mapping has no identity.
				union all select * from idocdb.documents where r.mapping = '' and number = ltrim(split_part(r.key, '/', -1), '0') and key = r.key) same
			order by id desc limit 1) d on true
		order by r.id`, arguments...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Reject, err error) {
		err = row.Scan(&r.ID, &r.Mapping, &r.IDocType, &r.Key, &r.Reason, &r.File, &r.Line, &r.Path, &r.Value, &r.Cause, &r.Hint,
			&r.Whole, &r.RejectedAt, &r.Stored, &r.Superseded)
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
