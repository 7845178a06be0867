package inbound

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// groups joins the batches that wait at the same time into one transaction.
// Nobody waits for company: a group is whoever came during the last commit.
// Each mapping has a lane of its own, so that applying one holds up no other.
type groups struct {
	store    *store.Store
	replace  bool
	patience time.Duration // with a commit before the database is pinged, and with the ping

	ctx     context.Context // outlives the requests, since a group is several
	cancel  func()
	running sync.WaitGroup

	mu    sync.Mutex
	lanes map[string]*lane
}

type lane struct {
	waiting    []*member
	committers int
}

const (
	committersPerLane = 2 // one can work while the other waits for the disk
	groupDocuments    = 500
)

type member struct {
	batch  store.Batch
	loaded store.Loaded
	err    error
	done   chan struct{}
}

func (g *groups) init(s *store.Store, replace bool) {
	g.store, g.replace, g.lanes = s, replace, map[string]*lane{}
	g.patience = 10 * time.Second
	g.ctx, g.cancel = context.WithCancel(context.Background())
}

func (g *groups) close() {
	g.cancel()
	g.running.Wait()
}

// load is store.Load in company.
func (g *groups) load(ctx context.Context, batch store.Batch) (store.Loaded, error) {
	m, name := &member{batch: batch, done: make(chan struct{})}, ""
	if len(batch.Arrivals) > 0 && batch.Arrivals[0].Mapping != nil {
		name = batch.Arrivals[0].Mapping.Name
	}
	g.mu.Lock()
	l := g.lanes[name]
	if l == nil {
		l = &lane{}
		g.lanes[name] = l
	}
	l.waiting = append(l.waiting, m)
	if l.committers < committersPerLane {
		l.committers++
		g.running.Go(func() {
			for group := g.take(l); len(group) > 0; group = g.take(l) {
				g.commit(group)
			}
		})
	}
	g.mu.Unlock()

	select {
	case <-m.done:
		return m.loaded, m.err
	case <-ctx.Done():
		g.mu.Lock()
		defer g.mu.Unlock()
		l.waiting = slices.DeleteFunc(l.waiting, func(other *member) bool { return other == m })
		return store.Loaded{}, ctx.Err()
	}
}

// take returns the next group. If there is none, the caller's time as a committer is over.
func (g *groups) take(l *lane) []*member {
	g.mu.Lock()
	defer g.mu.Unlock()
	n := 0
	for documents := 0; n < len(l.waiting) && documents < groupDocuments && l.waiting[n].batch.Catalog == l.waiting[0].batch.Catalog; n++ {
		documents += len(l.waiting[n].batch.Arrivals)
	}
	if n == 0 {
		l.committers--
	}
	group := slices.Clone(l.waiting[:n])
	l.waiting = slices.Delete(l.waiting, 0, n)
	return group
}

func (g *groups) commit(group []*member) {
	batch := store.Batch{Catalog: group[0].batch.Catalog, Replace: g.replace}
	for _, m := range group {
		batch.Arrivals, batch.Chunks = append(batch.Arrivals, m.batch.Arrivals...), append(batch.Chunks, m.batch.Chunks...)
	}
	loaded, err := g.attempt(batch)
	if err != nil && !errors.Is(err, store.ErrStale) && g.ctx.Err() == nil {
		// The connection may date from before a restart, and the senders will not try again.
		g.store.Reconnect()
		loaded, err = g.attempt(batch)
		if err != nil && !errors.Is(err, store.ErrStale) && len(group) > 1 && g.ping(g.ctx, g.patience) == nil {
			// The database is there, so one message may be to blame. It must not fail its company.
			g.commit(group[:len(group)/2])
			g.commit(group[len(group)/2:])
			return
		}
	}
	for _, m := range group {
		n := len(m.batch.Arrivals)
		m.loaded, m.err = store.Loaded{Outcomes: loaded.Outcomes[:n]}, err
		for _, s := range loaded.Superseded {
			if n > 0 && record.Digest(s) == m.batch.Arrivals[0].Message.Digest {
				m.loaded.Superseded = append(m.loaded.Superseded, s)
			}
		}
		loaded.Outcomes = loaded.Outcomes[n:]
		close(m.done)
	}
}

var errSilent = errors.New("the database does not answer")

// attempt loads a batch. It waits as long as it takes for a database that is busy, as with an apply,
// but not for one that has fallen silent, which TCP would notice only after many minutes.
func (g *groups) attempt(batch store.Batch) (store.Loaded, error) {
	ctx, cancel := context.WithCancelCause(g.ctx)
	defer cancel(nil)
	patience := g.patience
	watchdog := time.AfterFunc(patience, func() {
		for !errors.Is(g.ping(ctx, patience), context.DeadlineExceeded) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(patience):
			}
		}
		cancel(errSilent)
	})
	defer watchdog.Stop()
	loaded, err := g.store.Load(ctx, batch)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return loaded, err
}

func (g *groups) ping(ctx context.Context, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return g.store.Ping(ctx)
}
