package inbound

import (
	"cmp"
	"context"
	"iter"

	"example.com/idocdb/internal/codec"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// Replay tries the selected rejects again, each once, with the current mappings. A document that is accepted returns to
// its position in its message, and its reject is deleted. The encoding, if set, is for messages that were rejected whole.
//
// A reject that arrived before the stored version, that was replaced, or that lacks a part of its key replaces nothing, unless the filter has its id.
// An id that does not belong to a reject gives a [*record.NotFoundError].
func Replay(ctx context.Context, s *store.Store, filter store.RejectFilter, encoding string, options Options) (Report, error) {
	if err := pg.Of(s).CheckRejects(ctx, filter.IDs); err != nil {
		return Report{}, err
	}
	l, err := newLoader(ctx, s, options)
	if err != nil {
		return Report{}, err
	}
	defer l.close()
	l.byID = filter.IDs != nil
	return l.load(ctx, func(ctx context.Context, r *run) iter.Seq2[*job, error] {
		return func(yield func(*job, error) bool) {
			var coder codec.Coder
			for page, err := range rejectPages(ctx, s, filter) {
				if err != nil {
					yield(nil, err)
					return
				}
				for len(page) > 0 {
					var jobs iter.Seq2[*job, error]
					jobs, page = r.replayFirst(ctx, &coder, page, encoding)
					for j, err := range jobs {
						if !yield(j, err) || err != nil {
							return
						}
					}
				}
			}
		}
	}, nil)
}

// replayFirst returns the jobs for the rejects of one kind, whole or not, that a page starts with.
func (r *run) replayFirst(ctx context.Context, coder *codec.Coder, page []*pg.RejectedInput, encoding string,
) (jobs iter.Seq2[*job, error], rest []*pg.RejectedInput) {
	if page[0].IsWhole() {
		n := 1
		for n < len(page) && page[n].IsWhole() {
			n++
		}
		return r.jobsFor(ctx, rejectedMessages(ctx, r.db, page[:n], encoding, r.noteUnpacked)), page[n:]
	}
	j, err := replayJob(coder, r.mappings.Load().set, page)
	if err == nil {
		err = memory.Reserve(ctx, int64(j.Weight))
	}
	return func(yield func(*job, error) bool) { yield(j, err) }, page[len(j.Items):]
}

// replayJob takes the rejected documents that a page starts with, until the batch is full.
func replayJob(coder *codec.Coder, set *codec.Set, page []*pg.RejectedInput) (*job, error) {
	j := &job{Batch: &pipeline.Batch{}}
	for _, r := range page {
		if r.IsWhole() || j.Weight >= pipeline.BatchWeight {
			break
		}
		style, err := coder.Style(r.Message.Style)
		if err != nil {
			return j, err
		}
		doc := codec.RawDocument{Text: r.Input, Position: r.Position, Line: r.Line, Type: r.Type}
		doc.Mapping = set.Match(doc, r.Mapping)
		j.Items = append(j.Items, pipeline.Item{Message: r.Message, Style: style, RawDocument: doc, MappingName: r.Mapping})
		j.occurrences = append(j.occurrences, r.Occurrence)
		j.Bytes += int64(len(r.Input))
		j.Weight += set.Weigh(style, doc)
	}
	return j, nil
}

// rejectPages goes through the rejects that there are when it starts.
func rejectPages(ctx context.Context, s *store.Store, filter store.RejectFilter) iter.Seq2[[]*pg.RejectedInput, error] {
	return func(yield func([]*pg.RejectedInput, error) bool) {
		last, err := pg.Of(s).LastReject(ctx)
		if err != nil {
			yield(nil, err)
			return
		}
		if last == 0 { // a Through of 0 would mean no limit
			return
		}
		rest := pg.RejectFilter(filter)
		rest.Through = min(last, cmp.Or(filter.Through, last))
		for {
			page, err := pg.Of(s).RejectedInputs(ctx, rest)
			if err != nil {
				yield(nil, err)
				return
			}
			if len(page) == 0 || !yield(page, nil) {
				return
			}
			rest.After = page[len(page)-1].ID
			if filter.Limit > 0 {
				if rest.Limit -= len(page); rest.Limit == 0 {
					return
				}
			}
		}
	}
}

// Rejected returns the selected rejects as input for tuning or testing a mapping.
func Rejected(ctx context.Context, s *store.Store, filter store.RejectFilter) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		for page, err := range rejectPages(ctx, s, filter) {
			if err != nil {
				yield(record.Input{}, err)
				return
			}
			for input, err := range rejectedMessages(ctx, pg.Of(s), page, "", func(*record.Message) {}) {
				if !yield(input, err) {
					return
				}
			}
		}
	}
}

// noteUnpacked has a message that was rejected whole deleted once its parts are committed, each as a message of its own.
func (r *run) noteUnpacked(m *record.Message) {
	r.unpacked = append(r.unpacked, pg.Superseded(m.Fingerprint))
}

// rejectedMessages calls unpacked for each that turns out to be an archive, or several files.
func rejectedMessages(ctx context.Context, db *pg.DB, rejects []*pg.RejectedInput, encoding string, unpacked func(*record.Message)) record.Inputs {
	one := func(r *pg.RejectedInput, yield func(record.Input, error) bool) bool {
		var spool pipeline.Spool
		defer spool.Close()
		err := writeRejected(ctx, db, r, &spool)
		input := spool.Input(r.Message)
		if r.IsWhole() {
			input.Line, input.Encoding = r.Line-1, cmp.Or(encoding, input.Encoding)
			input.ReceivedAt = r.Message.ReceivedAt
		}
		if err != nil {
			return yield(input, err)
		}
		isWhole := false
		for message, err := range Messages(input) {
			isWhole = message.Name == input.Name && message.Size == input.Size
			if !yield(message, err) {
				return false
			}
		}
		if !isWhole {
			unpacked(r.Message)
		}
		return true
	}
	return func(yield func(record.Input, error) bool) {
		for _, r := range rejects {
			if !one(r, yield) {
				return
			}
		}
	}
}
