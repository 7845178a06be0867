// Package reselect tests mappings against sample documents. It inserts them
// into PostgreSQL, selects them again, regenerates them and reports what the
// columns and formatters get wrong without the help of the residue.
//
// It works in temporary tables, and leaves nothing behind.
package reselect

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"example.com/idocdb/finding"
	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Options says what to do in addition to the report. The zero value is fine.
type Options struct {
	Jobs int // how many batches are tried at once; 0 means the default
	// Out, if set, gets each message as the formatters alone write it.
	Out    record.Destination
	Expect Expect // if it has a Dir
	// Progress and Each, if set, are called from the caller's goroutine, in the order of the input.
	Progress func(bytes int64)
	Each     func(*Result) error
}

// Run tries the mappings on the inputs. The store needs no catalog.
func Run(ctx context.Context, s *store.Store, mappings []*metadata.Mapping, inputs record.Inputs, options Options) (*Report, error) {
	if err := metadata.CheckSet(mappings); err != nil {
		return nil, err
	}
	r := run{Options: options, store: s, set: codec.NewSet(mappings), contents: map[record.Digest]sample{}}
	r.out.To, r.golden = options.Out, golden{Expect: options.Expect, pathsByName: map[string][]string{}}
	defer r.out.Discard()
	batches := func(ctx context.Context) iter.Seq2[*pipeline.Batch, error] {
		return pipeline.Batches(ctx, inputs, r.open, pipeline.Originals{})
	}
	for batch, err := range pipeline.Map(ctx, cmp.Or(max(options.Jobs, 0), pipeline.DefaultJobs), batches, r.try) {
		if err == nil {
			err = slice.Each(batch.results, r.add)
		}
		if err != nil {
			return nil, err
		}
		if options.Progress != nil {
			options.Progress(batch.bytes)
		}
	}
	err := r.golden.finish(&r.findings)
	return r.report(), errors.Join(err, r.out.Close())
}

type run struct {
	Options
	store    *store.Store
	set      *codec.Set
	messages int64 // how many were opened

	// These belong to the caller's goroutine.
	counts   Report
	findings finding.Tally
	contents map[record.Digest]sample // the documents that have a key, by identity
	out      pipeline.Messages
	golden   golden
}

// add takes the results in the order of the input.
func (r *run) add(result *Result) error {
	if r.Expect.Dir != "" {
		if err := r.golden.check(result, &r.findings); err != nil {
			return err
		}
	}
	r.count(result)
	if r.Out != nil && result.Grade != Rejected {
		if err := r.out.Write(result.Message, result.style, result.Position, []byte(result.Outbound)); err != nil {
			return err
		}
	}
	if r.Each != nil {
		return r.Each(result)
	}
	return nil
}

// open numbers the messages, which names their files in Options.Out.
func (r *run) open(input record.Input, _ func()) (*codec.Message, error) {
	message, err := r.set.Open(input)
	if err == nil {
		r.messages++
		message.ID = r.messages
	}
	return message, err
}

type triedBatch struct {
	results []*Result
	bytes   int64
}

func (r *run) try(ctx context.Context, tester *diff.Tester, batch *pipeline.Batch) (triedBatch, error) {
	arrivals := batch.Decode(&tester.Coder, r.set)
	err := pg.Of(r.store).RoundTrip(ctx, arrivals)
	results := make([]*Result, len(arrivals))
	for i := 0; err == nil && i < len(arrivals); i++ {
		results[i], err = grade(tester, arrivals[i])
	}
	return triedBatch{results, batch.Bytes}, err
}
