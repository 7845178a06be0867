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
var ErrBusy = errors.New("other work is using the service's memory; try again in a moment, or raise --memory")

// BytesPerWeight is a generous estimate of the memory for one unit of weight: a byte of input, or a value in a row.
const BytesPerWeight = 48

// Budget is memory that jobs wait for. A quarter of it is kept for small jobs, so that they never wait behind a large one.
type Budget struct {
	Timeout time.Duration // how long a job waits

	mu           sync.Mutex
	small, large queue
}

// smallJobs is how many of the largest small jobs can run at once.
const smallJobs = 16

// NewBudget returns a budget of size bytes.
func NewBudget(size int64) *Budget {
	return &Budget{Timeout: 20 * time.Second, small: queue{size: size / 4}, large: queue{size: size - size/4}}
}

// Usage returns the bytes that are reserved, and the number of jobs that wait.
func (b *Budget) Usage() (reserved int64, waiting int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.small.used + b.large.used, len(b.small.waiting) + len(b.large.waiting)
}

type job struct {
	budget    *Budget
	reserving sync.Mutex // its goroutines wait one at a time

	// The budget's mutex guards the rest.
	queue        *queue // nil before it reserves, and after its end
	held, wanted int64
	granted      chan struct{}
}

type jobKey struct{}

// Start returns the context of a new job, which holds nothing yet. Call end once nothing uses the context any more.
func (b *Budget) Start(ctx context.Context) (_ context.Context, end func()) {
	j := &job{budget: b}
	return context.WithValue(ctx, jobKey{}, j), func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		j.leave()
		b.grant()
	}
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
	granted := j.request(weight * BytesPerWeight)
	if granted == nil {
		return nil
	}
	select {
	case <-granted:
		return nil
	case <-ctx.Done():
		return j.withdraw(ctx.Err())
	case <-time.After(j.budget.Timeout):
		return j.withdraw(ErrBusy)
	}
}

// request returns a channel that is closed when the job holds size bytes, or nil if it holds them now.
func (j *job) request(size int64) <-chan struct{} {
	b := j.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if size <= j.held {
		return nil
	}
	q := &b.small
	if size > b.small.size/smallJobs || j.queue == &b.large {
		q = &b.large
	}
	j.leave()
	j.queue, j.wanted, j.granted = q, size, make(chan struct{})
	q.add(j)
	b.grant()
	if j.held == size {
		return nil
	}
	return j.granted
}

// withdraw ends the wait of a job, which keeps what it holds. It returns nil if the request has just been granted.
func (j *job) withdraw(cause error) error {
	j.budget.mu.Lock()
	defer j.budget.mu.Unlock()
	at := slices.Index(j.queue.waiting, j)
	if at < 0 {
		return nil
	}
	j.queue.waiting = slices.Delete(j.queue.waiting, at, at+1)
	j.queue.running++
	j.budget.grant()
	return cause
}

// leave takes a running job out of its queue's accounts.
func (j *job) leave() {
	if j.queue != nil {
		j.queue.used -= j.held
		j.queue.running--
		j.queue = nil
	}
}

func (b *Budget) grant() {
	b.small.grant()
	b.large.grant()
}

// queue is a part of the budget, and the jobs that use it.
type queue struct {
	size, used int64
	running    int
	waiting    []*job
}

// add puts those that hold the most first, since they free the most when they end. Equals keep their order.
func (q *queue) add(j *job) {
	at := len(q.waiting)
	for at > 0 && q.waiting[at-1].held < j.held {
		at--
	}
	q.waiting = slices.Insert(q.waiting, at, j)
	q.used += j.held
}

// grant starts the first jobs while they fit. If none is running, the first starts whatever it wants, and then runs alone.
// So no job is too large, and jobs that each hold some memory and want more cannot deadlock.
func (q *queue) grant() {
	for len(q.waiting) > 0 {
		j := q.waiting[0]
		if q.running > 0 && q.used+j.wanted-j.held > q.size {
			return
		}
		q.waiting = slices.Delete(q.waiting, 0, 1)
		q.used += j.wanted - j.held
		q.running++
		j.held = j.wanted
		close(j.granted)
	}
}
