// Package reselect tests mappings against sample documents. It inserts them
// into PostgreSQL, selects them again, regenerates them and reports what the
// columns and formatters get wrong without the help of the residue.
//
// It works in temporary tables, ignores identity, and leaves nothing behind.
package reselect

import (
	"context"
	"errors"
	"iter"
	"slices"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/metadata"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Options says what to do beside the report. The zero value is fine.
type Options struct {
	Jobs int // how many batches are tried at once; 0 chooses
	// Out, if set, gets each message as the formatters alone write it.
	Out    record.Destination
	Expect Expect // if it has a Dir
	// Progress and Each, if set, are called from the caller's goroutine, in the order of the input.
	Progress func(bytes int64)
	Each     func(*Result) error
}

// Grade says how well the columns and formatters reproduce a document.
type Grade string

// The grades, from best to worst.
const (
	Identical  Grade = "identical"  // the same bytes
	Equivalent Grade = "equivalent" // only markup differs
	Accepted   Grade = "accepted"   // it differs only where the mapping cuts, or says irregular
	Different  Grade = "different"
	Rejected   Grade = "rejected"
)

// Result is the round trip of one document.
type Result struct {
	*record.Arrival // with the rows that were selected
	Grade           Grade
	Outbound        string    // what the formatters alone wrote
	Restored        bool      // with the residue, it came back exactly
	Findings        []Finding // each with a Count of 1

	style *codec.Style
}

// Run tries the mappings on the inputs. The store needs no catalog.
func Run(ctx context.Context, s *store.Store, mappings []*metadata.Mapping, inputs record.Inputs, options Options) (*Report, error) {
	if err := metadata.CheckSet(mappings); err != nil {
		return nil, err
	}
	r := run{store: s, set: codec.NewSet(mappings)}
	batches := func(ctx context.Context) iter.Seq2[*pipeline.Batch, error] {
		return pipeline.Batches(ctx, inputs, r.open, pipeline.Originals{})
	}
	c := collector{Options: options, out: pipeline.Messages{To: options.Out}, golden: golden{Expect: options.Expect, uses: map[string]int{}}}
	defer c.out.Discard()
	for batch, err := range pipeline.Map(ctx, pipeline.Jobs(options.Jobs), batches, r.try) {
		if err != nil {
			return nil, err
		}
		for _, result := range batch.results {
			if err := c.add(result); err != nil {
				return nil, err
			}
		}
		if options.Progress != nil {
			options.Progress(batch.bytes)
		}
	}
	last, err := c.golden.finish()
	c.summary.addFindings(last)
	return c.summary.report(), errors.Join(err, c.out.Close())
}

// collector takes the results in the order of the input.
type collector struct {
	Options
	summary summary
	out     pipeline.Messages
	golden  golden
}

func (c *collector) add(result *Result) error {
	if c.Expect.Dir != "" {
		ofDocument, ofFile, err := c.golden.check(result.Arrival)
		if err != nil {
			return err
		}
		if c.summary.addFindings(ofFile); len(ofDocument) > 0 {
			result.Grade, result.Findings = Different, append(result.Findings, ofDocument...)
		}
	}
	c.summary.add(result)
	if c.Out != nil && result.Grade != Rejected {
		if err := c.out.Write(result.Message, result.style, result.Position, []byte(result.Outbound)); err != nil {
			return err
		}
	}
	if c.Each != nil {
		return c.Each(result)
	}
	return nil
}

type run struct {
	store    *store.Store
	set      *codec.Set
	messages int64
}

// open numbers the messages, which names their files in Options.Out.
func (r *run) open(input record.Input) (*codec.Message, error) {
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

func (r *run) try(ctx context.Context, g *grader, batch *pipeline.Batch) (triedBatch, error) {
	arrivals := batch.Decode(&g.coder, r.set)
	if err := r.store.RoundTrip(ctx, arrivals); err != nil {
		return triedBatch{}, err
	}
	tried := triedBatch{bytes: batch.Bytes}
	for i, a := range arrivals {
		tried.results = append(tried.results, g.grade(a, batch.Items[i].Style))
	}
	return tried, nil
}

// grader is the state of a worker.
type grader struct {
	coder  codec.Coder
	buffer []byte
}

func (g *grader) grade(a *record.Arrival, style *codec.Style) *Result {
	result := &Result{Arrival: a, style: style}
	var err error
	if a.Problem == nil {
		if err = g.compare(result); err != nil {
			a.Problem = &record.Problem{Reason: record.Invalid, File: a.Message.Name, Line: a.FirstLine(), Cause: err.Error()}
		}
	}
	switch {
	case a.Problem != nil:
		result.Grade, result.Restored, result.Findings = Rejected, false, []Finding{rejection(a)}
	case result.Outbound == a.Input && result.Restored:
		result.Grade = Identical
	case len(result.Findings) == 0:
		result.Grade = Equivalent
	case slices.ContainsFunc(result.Findings, func(f Finding) bool { return !f.accepted }):
		result.Grade = Different
	default:
		result.Grade = Accepted
	}
	return result
}

// compare takes two steps, so that a cut does not excuse a wrong format of the
// same field: from the input to what export writes, and from that to what the
// formatters write alone.
func (g *grader) compare(result *Result) error {
	a := result.Arrival
	exported, err := g.write(result.style, &a.Document, a.Input)
	if err != nil {
		return err
	}
	result.Restored, result.Outbound = exported == a.Input, exported
	if slices.ContainsFunc(a.Rows, func(row record.Row) bool { return row.Residue != nil }) {
		bare := record.Document{Mapping: a.Mapping, Rows: slices.Clone(a.Rows)}
		for i := range bare.Rows {
			bare.Rows[i].Residue = nil
		}
		if result.Outbound, err = g.write(result.style, &bare, exported); err != nil {
			return err
		}
	}
	for _, step := range []struct {
		from, to string
		explain  explainer
	}{{a.Input, exported, explainLoss}, {exported, result.Outbound, explainFormat}} {
		if step.from == step.to {
			continue
		}
		differences, err := g.coder.Compare(result.style, codec.Piece{Text: step.from, Line: a.Line, Mapping: a.Mapping}, step.to)
		if err != nil {
			return err
		}
		for _, d := range differences {
			result.Findings = step.explain(result.Findings, a, d)
		}
	}
	return nil
}

// write regenerates a document. The usual result, expected, costs no copy.
func (g *grader) write(style *codec.Style, document *record.Document, expected string) (_ string, err error) {
	if g.buffer, err = g.coder.Encode(g.buffer[:0], style, document); string(g.buffer) == expected {
		return expected, err
	}
	return string(g.buffer), err
}
