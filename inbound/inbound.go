// Package inbound loads messages into a store.
//
// Each document received is stored, a duplicate, or rejected and kept with the
// reason. Documents are committed in batches, so a load that was interrupted is
// finished by running it again.
package inbound

import (
	"context"

	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Options says how to load. The zero value is safe.
type Options struct {
	OnConflict  record.OnConflict
	NoOriginals bool    // messages are not kept as received, unless they are rejected whole
	Jobs        int     // how many batches are loaded at once, each on a connection; 0 chooses
	Learner     Learner // may be nil

	// Progress, Accepted and Rejected, if set, are called from the caller's goroutine, in the order of the input.
	Progress func(bytes int64)
	Accepted func(document int64, status record.Status) // stored as that document, or a duplicate of it
	Rejected func(*record.Problem)
}

// Ingest loads messages with the store's current mappings; see [store.Store.Register].
// Bad input is not an error: it is rejected. With an error, the report counts what was committed before it.
func Ingest(ctx context.Context, s *store.Store, inputs record.Inputs, options Options) (Report, error) {
	l, err := newLoader(ctx, s, options)
	if err != nil {
		return Report{}, err
	}
	defer l.close()
	report, err := l.load(ctx, nil, options.Learner, func(ctx context.Context, r *run) error { return r.submitInputs(ctx, inputs) })
	if err == nil && report.Stored > 0 {
		l.db.AnalyzeGrown(ctx, l.mappings.Load().catalog.Mappings)
	}
	return report, err
}
