// Package memory shares one budget among the jobs of a process. A job travels
// in a context, so that the code that knows a size can reserve for it.
package memory

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// ErrBusy says that a job has waited too long for memory.
var ErrBusy = errors.New("other work is using the service's memory; try again in a moment, or have the operator raise --memory")

// BytesPerWeight is a generous estimate of the memory for one unit of weight: a byte of input, or a value in a row.
const BytesPerWeight = 48

// Budget is memory that jobs wait for. A quarter of it is kept for small jobs, so that they never wait behind a large one.
type Budget struct {
	Timeout time.Duration // how long a job waits
	size    int64

	mu      sync.Mutex
	changed sync.Cond // a job that waits may now start, or has to give up
	jobs    []*job    // those that have asked for memory, in the order of their last requests
}

// smallJobs is how many of the largest small jobs can run at once.
const smallJobs = 16

// NewBudget returns a budget of size bytes.
func NewBudget(size int64) *Budget {
	b := &Budget{Timeout: 20 * time.Second, size: size}
	b.changed.L = &b.mu
	return b
}

// Usage returns the bytes that are reserved, and the number of jobs that wait.
func (b *Budget) Usage() (reserved int64, waiting int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, j := range b.jobs {
		if reserved += j.held; j.isWaiting {
			waiting++
		}
	}
	return reserved, waiting
}

type job struct {
	budget    *Budget
	reserving sync.Mutex // its goroutines wait one at a time

	// The budget's mutex guards the rest.
	held               int64
	isLarge, isWaiting bool
}

type jobKey struct{}

// Start returns the context of a new job, which holds nothing yet. Call end once nothing uses the context any more.
func (b *Budget) Start(ctx context.Context) (_ context.Context, end func()) {
	j := &job{budget: b}
	return context.WithValue(ctx, jobKey{}, j), func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.remove(j)
	}
}

func (b *Budget) remove(j *job) {
	b.jobs = slices.DeleteFunc(b.jobs, func(other *job) bool { return other == j })
	b.changed.Broadcast()
}

// Reserve waits until the job in ctx has room for data of this weight. A job keeps the most that it
// has asked for until it ends; the amounts do not add up. Without a job, as in a command, Reserve does nothing.
func Reserve(ctx context.Context, weight int64) error {
	j, ok := ctx.Value(jobKey{}).(*job)
	if !ok {
		return nil
	}
	j.reserving.Lock()
	defer j.reserving.Unlock()
	b, size := j.budget, weight*BytesPerWeight
	b.mu.Lock()
	defer b.mu.Unlock()
	if size <= j.held {
		return nil
	}
	b.remove(j)
	b.jobs = append(b.jobs, j)
	if j.isLarge = j.isLarge || size > b.size/4/smallJobs; !b.mayStart(j, size) {
		if err := b.await(ctx, j, size); err != nil {
			return err
		}
	}
	j.held = size
	return nil
}

// await is called with the mutex held.
func (b *Budget) await(ctx context.Context, j *job, size int64) error {
	ctx, cancel := context.WithTimeoutCause(ctx, b.Timeout, ErrBusy)
	defer cancel() // which also wakes the next in line
	context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.changed.Broadcast()
	})
	for j.isWaiting = true; ctx.Err() == nil && !b.mayStart(j, size); {
		b.changed.Wait()
	}
	j.isWaiting = false
	return context.Cause(ctx)
}

// mayStart reports whether it is a job's turn, and it fits into its part of the budget. Those that hold the most go first,
// since they free the most when they end. If none is running, the first starts whatever it wants, and then runs alone.
// So no job is too large, and jobs that each hold some memory and want more cannot deadlock.
func (b *Budget) mayStart(j *job, size int64) bool {
	room, isAlone, isEarlier := b.size/4, true, true
	if j.isLarge {
		room = b.size - room
	}
	for _, other := range b.jobs {
		switch {
		case other == j:
			isEarlier = false
		case other.isLarge != j.isLarge:
		case other.isWaiting && (other.held > j.held || other.held == j.held && isEarlier):
			return false
		default:
			room, isAlone = room-other.held, isAlone && other.isWaiting
		}
	}
	return isAlone || size <= room
}
