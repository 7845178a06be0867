package outbound

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/idocdb/internal/diff"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/series"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/record"
)

// queued is an outbox entry that is to be sent.
type queued struct {
	document, entry, stopped int64
	size                     int
}

// A step is a change to the outbox, or a preview of one. Steps wait in a spool until the snapshot in which they were decided has ended.
type step struct {
	Entry pg.NewEntry
	Hold  bool   // store it and do not send it, because it must not overtake an earlier document
	Diff  string // for a preview
}

// enqueue copies the selected documents to the outbox, and returns the entries to send.
func (d *dispatcher) enqueue(ctx context.Context) (queue []queued, _ error) {
	var spool pipeline.Spool
	defer spool.Close()
	var catalog *pg.Catalog
	err := d.db.Snapshot(ctx, d.query, func(snapshot *pg.Snapshot) error {
		catalog = snapshot.Catalog
		p := planner{dispatcher: d, steps: gob.NewEncoder(&spool), originals: originalReader{snapshot: snapshot}}
		p.composer.DispatchOptions = d.DispatchOptions
		defer p.originals.close()
		return d.eachDocument(ctx, snapshot, func(document *pg.Document, history pg.History) error { return p.plan(ctx, document, history) })
	})
	if err != nil {
		return nil, err
	}
	var isStopped bool // a preview has reached the document at which the run would stop
	var group []step
	for steps, size, isAtEnd := gob.NewDecoder(bufio.NewReader(spool.Reader())), 0, false; !isAtEnd && err == nil; {
		var s step
		switch err = steps.Decode(&s); {
		case errors.Is(err, io.EOF):
			isAtEnd, err = true, nil
		case err != nil:
		case d.Preview == nil:
			group, size = append(group, s), size+len(s.Entry.Body)
		case s.Hold || isStopped:
			d.result.Documents-- // a preview counts as pending only what would be sent
		default:
			isStopped, err = d.preview(ctx, s)
		}
		if isAtEnd && group != nil || len(group) == groupEntries || size >= groupBytes {
			queue, err = d.store(ctx, catalog, group, queue)
			group, size = nil, 0
		}
	}
	if err != nil {
		return nil, err
	}
	if !d.InOrder { // so that neither one document nor several in turn can block the rest
		slices.SortStableFunc(queue, func(a, b queued) int { return cmp.Compare(a.stopped, b.stopped) })
	}
	return queue, nil
}

// store carries out steps, and adds the entries to be sent to the queue.
func (d *dispatcher) store(ctx context.Context, catalog *pg.Catalog, steps []step, queue []queued) ([]queued, error) {
	ids, err := d.outbox.Enqueue(ctx, catalog, slice.Map(steps, func(s step) pg.NewEntry { return s.Entry }))
	for _, s := range steps {
		if e := s.Entry; s.Hold {
			d.result.Pending++
		} else if !e.Unchanged {
			queue = append(queue, queued{e.Document, ids[e.Document], e.Seen.Last.Stopped, len(e.Body)})
		}
	}
	return queue, err
}

// preview shows a step, and reports whether the validator would stop the run there.
func (d *dispatcher) preview(ctx context.Context, s step) (stop bool, _ error) {
	if d.Validate != nil {
		if refusal := d.Validate(ctx, s.Entry.Body); refusal != nil {
			d.result.note(&d.result.Failed, s.Entry.Document, refusal.Error())
			return d.InOrder || errors.Is(refusal, ErrNoVerdict), ctx.Err()
		}
	}
	d.result.Pending++
	return false, d.Preview(s.Entry.Document, s.Diff)
}

// eachDocument visits the documents of a snapshot in order, each with its history.
func (d *dispatcher) eachDocument(ctx context.Context, snapshot *pg.Snapshot, visit func(*pg.Document, pg.History) error) error {
	return series.Each(snapshot.Documents(ctx), func(batch []*pg.Document) error {
		histories, err := d.outbox.Histories(ctx, snapshot, batch)
		if err != nil {
			return err
		}
		return slice.Each(batch, func(document *pg.Document) error { return visit(document, histories[document.ID]) })
	})
}

// planner decides what happens to each document of a snapshot.
type planner struct {
	*dispatcher
	composer  composer
	originals originalReader
	steps     *gob.Encoder
}

func (p *planner) plan(ctx context.Context, document *pg.Document, history pg.History) error {
	r := &p.result
	r.Documents++
	hold := p.InOrder && r.Failed+r.Unknown > 0
	v := p.composer.compose(document)
	switch {
	case v.err != nil:
		r.note(&r.Failed, document.ID, v.err.Error())
		return nil
	case history.Out.State == record.Sent && p.composer.isIn(history.Out, v):
		r.Unchanged++
		if history.Last == history.Out && !history.Out.Outdated || p.Preview != nil {
			return nil
		}
		// An edit that never arrived was undone, or a replacement has the bytes that were sent.
		return p.steps.Encode(step{Entry: pg.NewEntry{OutboxEntry: record.OutboxEntry{Document: document.ID}, Mapping: document.Mapping.Name, Seen: history, Unchanged: true}})
	case history.Last.State == record.Unknown && !p.Resend && p.Preview != nil && p.folder != "":
		r.note(&r.Unknown, document.ID, "it may have arrived; if a crash has left it so, the next run finds out")
		return nil
	case history.Last.State == record.Unknown && !p.Resend:
		r.note(&r.Unknown, document.ID, waitsForResend)
		return nil
	}
	if err := p.composer.checkEnvelope(v); err != nil {
		return err
	}
	entry, text := p.composer.entry(v, messageID(v, history))
	if v.err != nil {
		r.note(&r.Failed, document.ID, v.err.Error())
		return nil
	}
	entry.Mapping, entry.Seen = document.Mapping.Name, history
	s := step{Entry: entry, Hold: hold}
	if p.Preview != nil && !hold {
		raw, _ := p.originals.find(ctx, v.written) // without one, all of the document shows
		name := fmt.Sprintf("document %d", v.ID)
		s.Diff = diff.Documents(name+" (original)", raw.Text, name+" (to send)", string(text))
	}
	return cmp.Or(p.originals.err, p.steps.Encode(s))
}

// messageID keeps the id of an attempt with the same bytes, so that the receiver can tell a repeat. A document
// that was changed and changed back gets a new one, since the receiver would ignore the first.
func messageID(v *version, history pg.History) (id record.Digest) {
	for _, past := range []pg.PastEntry{history.Out, history.Last} {
		if past.Digest == v.digest && past.MessageID != id {
			return past.MessageID
		}
	}
	_, _ = rand.Read(id[:]) // it never fails
	return id
}
