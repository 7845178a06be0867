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
	occurrences []int             // of its items, if they are known
	rejected    []*record.Problem // why they were rejected, in a replay

	previous progress // of the job before it; zero for the first
	progress

	// Once it is committed, it has these in place of its items.
	documents  []counted
	arrivals   []*record.Arrival // only if the observer wants them
	superseded []record.Digest
}

// progress says how far a job has come.
type progress struct {
	reserved  event // it has reserved its identities
	committed event // it and all before it are committed
}

// An event happens when it is closed. A nil event is one that nobody has to wait for.
type event chan struct{}

// await returns the error of ctx if that is done first.
func (e event) await(ctx context.Context) error {
	if e == nil {
		return nil
	}
	select {
	case <-e:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e event) hasHappened() bool {
	select {
	case <-e:
		return true
	default:
		return false
	}
}

// submit links a job to the one before it, and hands it to the workers.
func (r *run) submit(j *job) error {
	j.previous, j.progress = r.last, progress{make(event), make(event)}
	r.last = j.progress
	return r.emit(j)
}

// mayRestart reports whether a run must split its messages again if the mappings have changed. See errRestart.
func (r *run) mayRestart(j *job) bool {
	return r.isShared && j.previous == progress{} && !j.reserved.hasHappened()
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
	committed  event
}

// await returns when those jobs are committed, or when ctx is done. One that fails never is committed.
func (p *pendingIdentities) await(ctx context.Context, j *job, arrivals []*record.Arrival) error {
	p.jobs = slices.DeleteFunc(p.jobs, func(earlier pendingJob) bool { return earlier.committed.hasHappened() })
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
			if earlier.identities[identity] && earlier.committed.await(ctx) != nil {
				return ctx.Err()
			}
		}
	}
	p.jobs = append(p.jobs, pendingJob{identities, j.committed})
	return nil
}
