package inbound

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
)

// committer commits batches. Those that wait at the same time share a transaction, but none waits for
// another to come: a group is whatever arrived during the last commit. Each mapping has its own queue,
// so that applying one delays no other.
type committer struct {
	db       *pg.DB
	workers  int // for each queue
	watchdog *pg.Watchdog

	ctx     context.Context // outlives the callers' contexts, since a group has several
	cancel  func()
	running sync.WaitGroup

	mu     sync.Mutex
	queues map[string]*queue
}

type queue struct {
	waiting []*request
	workers int
}

// groupDocuments is the size at which a group takes no more batches.
const groupDocuments = 500

type request struct {
	batch  pg.Batch
	loaded pg.Loaded
	err    error
	done   event
}

func newCommitter(db *pg.DB, workers int) *committer {
	c := &committer{db: db, workers: workers, watchdog: pg.NewWatchdog(db), queues: map[string]*queue{}}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// close cancels the commits that are still running.
func (c *committer) close() {
	c.cancel()
	c.running.Wait()
}

// commit returns when the batch is committed, or when ctx is done.
func (c *committer) commit(ctx context.Context, batch pg.Batch) (pg.Loaded, error) {
	r := &request{batch: batch, done: make(event)}
	q := c.enqueue(r)
	if err := r.done.await(ctx); err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		q.waiting = slices.DeleteFunc(q.waiting, func(other *request) bool { return other == r })
		return pg.Loaded{}, err
	}
	return r.loaded, r.err
}

func (c *committer) enqueue(r *request) *queue {
	name := ""
	if arrivals := r.batch.Arrivals; len(arrivals) > 0 && arrivals[0].Mapping != nil {
		name = arrivals[0].Mapping.Name
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	q := cmp.Or(c.queues[name], &queue{})
	c.queues[name] = q
	q.waiting = append(q.waiting, r)
	if q.workers < c.workers {
		q.workers++
		c.running.Go(func() {
			for group := c.take(q); len(group) > 0; group = c.take(q) {
				c.commitGroup(group)
			}
		})
	}
	return q
}

// take returns the next group. If there is none, the calling worker must end.
func (c *committer) take(q *queue) []*request {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := 0
	for documents := 0; n < len(q.waiting) && documents < groupDocuments && q.waiting[n].batch.Catalog == q.waiting[0].batch.Catalog; n++ {
		documents += len(q.waiting[n].batch.Arrivals)
	}
	if n == 0 {
		q.workers--
	}
	group := slices.Clone(q.waiting[:n])
	q.waiting = slices.Delete(q.waiting, 0, n)
	return group
}

func (c *committer) commitGroup(group []*request) {
	batch := group[0].batch
	batch.Arrivals, batch.Chunks = nil, nil
	for _, r := range group {
		batch.Arrivals = append(batch.Arrivals, r.batch.Arrivals...)
		batch.Chunks = append(batch.Chunks, r.batch.Chunks...)
	}
	batch.Reserved = func() {
		for _, r := range group {
			r.batch.Reserved()
		}
	}
	ctx, stop := c.watchdog.Watch(c.ctx)
	defer stop()
	loaded, err := c.db.Load(ctx, batch)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	for _, r := range group {
		n := len(r.batch.Arrivals)
		r.loaded, r.err = pg.Loaded{Outcomes: loaded.Outcomes[:n]}, err
		for _, s := range loaded.Superseded {
			if slices.ContainsFunc(r.batch.Arrivals, func(a *record.Arrival) bool { return a.Message.Digest == s }) {
				r.loaded.Superseded = append(r.loaded.Superseded, s)
			}
		}
		loaded.Outcomes = loaded.Outcomes[n:]
		close(r.done)
	}
}
