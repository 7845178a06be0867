package memory_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"example.com/idocdb/internal/memory"
)

// A budget of this weight has 1,600 for small jobs, of up to 100 each, and 4,800 for the others.
const size = 6400

type job struct {
	t       *testing.T
	ctx     context.Context
	end     func()
	outcome chan error
}

func inBubble(t *testing.T, test func(t *testing.T, start func(weight int64) *job)) {
	synctest.Test(t, func(t *testing.T) {
		budget := memory.NewBudget(size * memory.BytesPerWeight)
		test(t, func(weight int64) *job {
			j := &job{t: t, outcome: make(chan error, 1)}
			j.ctx, j.end = budget.Start(t.Context())
			return j.reserve(weight)
		})
		if reserved, waiting := budget.Usage(); reserved != 0 || waiting != 0 {
			t.Errorf("%d bytes are still reserved, and %d jobs wait", reserved, waiting)
		}
	})
}

func (j *job) reserve(weight int64) *job {
	go func() { j.outcome <- memory.Reserve(j.ctx, weight) }()
	synctest.Wait()
	return j
}

func (j *job) runs() *job {
	j.t.Helper()
	if synctest.Wait(); len(j.outcome) == 0 {
		j.t.Fatal("the job waits")
	}
	if err := <-j.outcome; err != nil {
		j.t.Fatal(err)
	}
	return j
}

func (j *job) waits() *job {
	j.t.Helper()
	if synctest.Wait(); len(j.outcome) > 0 {
		j.t.Fatal("the job does not wait:", <-j.outcome)
	}
	return j
}

func TestAJobOverTheBudgetRunsAloneAndInItsTurn(t *testing.T) {
	t.Parallel()
	inBubble(t, func(_ *testing.T, start func(int64) *job) {
		first := start(1000).runs()
		huge := start(10 * size).waits()
		later := start(1000).waits()
		start(100).runs().end()
		first.end()
		huge.runs()
		later.waits()
		start(100).runs().end()
		huge.end()
		later.runs().end()
	})
}

func TestJobsThatAllWantMoreDoNotDeadlock(t *testing.T) {
	t.Parallel()
	inBubble(t, func(_ *testing.T, start func(int64) *job) {
		a, b := start(2000).runs(), start(2000).runs()
		fresh := start(2000).waits()
		a.reserve(4000).waits()
		b.reserve(4000).waits()
		a.runs().reserve(5000).runs()
		b.waits()
		a.end()
		b.runs()
		fresh.waits()
		b.end()
		fresh.runs().end()
	})
}

func TestSmallJobsThatHaveGrownLeaveRoomForOthers(t *testing.T) {
	t.Parallel()
	inBubble(t, func(_ *testing.T, start func(int64) *job) {
		running := start(size).runs()
		var grown []*job
		for range 20 {
			grown = append(grown, start(100).runs().reserve(size).waits())
		}
		running.end()
		for _, j := range grown {
			j.runs().end()
		}
	})
}

func TestAJobThatGivesUpLetsTheNextRun(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T, start func(int64) *job) {
		first, huge := start(1000).runs(), start(size).waits()
		time.Sleep(time.Second)
		next := start(1000).waits()
		if err := <-huge.outcome; !errors.Is(err, memory.ErrBusy) {
			t.Errorf("got %v", err)
		}
		huge.end()
		next.runs().end()
		first.end()
	})
}
