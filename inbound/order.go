package inbound

import (
	"context"
	"slices"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/record"
)

// Jobs are decoded and copied in parallel, but they reserve their identities
// one at a time, so that the outcome is that of loading the documents one by one.

// job is a batch, and its place among the other batches of its run.
type job struct {
	*pipeline.Batch
	occurrences []int // of its items, if they are known

	previousReserved  <-chan struct{} // is closed when the job before it has reserved its identities
	previousCommitted <-chan struct{}
	reserved          chan struct{} // is closed when this job has reserved its identities
	committed         chan struct{} // is closed once this job and all before it are committed
}

// submit links a job to the one before it, and hands it to the workers.
func (r *run) submit(j *job) error {
	j.reserved, j.committed = make(chan struct{}), make(chan struct{})
	if r.last != nil {
		j.previousReserved, j.previousCommitted = r.last.reserved, r.last.committed
	}
	r.last = j
	return r.emit(j)
}

// awaitCommits returns when all that the source has read so far is committed.
func (r *run) awaitCommits(ctx context.Context, flush func()) error {
	if flush(); r.last != nil && !wait(ctx, r.last.committed) {
		return ctx.Err()
	}
	return nil
}

func (j *job) isFirst() bool { return j.previousReserved == nil }

// wait reports whether a channel was closed before ctx was done.
func wait(ctx context.Context, closed <-chan struct{}) bool {
	select {
	case <-closed:
		return true
	case <-ctx.Done():
		return false
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// equalDocuments numbers the documents of a message that have the same content and no key.
type equalDocuments struct {
	message *record.Message
	seen    map[record.Digest]int32
}

// number gives a job's arrivals their occurrences, the same on every try.
func (e *equalDocuments) number(j *job, arrivals []*record.Arrival) {
	for i, a := range arrivals {
		if i == len(j.occurrences) {
			j.occurrences = append(j.occurrences, e.next(a))
		}
		a.Occurrence = j.occurrences[i]
	}
}

func (e *equalDocuments) next(a *record.Arrival) int {
	if a.Key != nil && a.Problem == nil {
		return 0
	}
	if a.Message != e.message {
		e.message, e.seen = a.Message, map[record.Digest]int32{}
	}
	e.seen[a.Content]++
	return int(e.seen[a.Content]) - 1
}

// pendingIdentities makes a job wait for the earlier ones that need one of its identities.
// The database's locks are not enough: a batch that is rolled back, to find a
// refused document or after a deadlock, releases them for a moment.
type pendingIdentities struct{ jobs []pendingJob }

type pendingJob struct {
	identities map[record.Digest]bool
	committed  chan struct{}
}

// await reports whether those jobs were committed before ctx was done. One that fails never is.
func (p *pendingIdentities) await(ctx context.Context, j *job, arrivals []*record.Arrival) bool {
	p.jobs = slices.DeleteFunc(p.jobs, func(earlier pendingJob) bool { return isClosed(earlier.committed) })
	identities := make(map[record.Digest]bool, len(arrivals))
	for _, a := range arrivals {
		if a.Problem != nil {
			continue
		}
		withoutContext := *a // equal documents in other contexts are counted, so they wait too
		withoutContext.Message = nil
		identity := withoutContext.Identity()
		identities[identity] = true
		for _, earlier := range p.jobs {
			if earlier.identities[identity] && !wait(ctx, earlier.committed) {
				return false
			}
		}
	}
	p.jobs = append(p.jobs, pendingJob{identities, j.committed})
	return true
}
