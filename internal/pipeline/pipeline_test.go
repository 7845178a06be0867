package pipeline_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/idocdb/internal/pipeline"
)

// In a synctest bubble, a goroutine that outlives Map fails the test.
func TestMap(t *testing.T) {
	const jobs = 3
	failure := errors.New("failure")
	for name, c := range map[string]struct {
		breakAt, failAt, cancelAt int
		err                       error
	}{
		"the loop breaks":         {breakAt: 5},
		"the work fails":          {failAt: 6, err: failure},
		"the context is canceled": {cancelAt: 5, err: context.Canceled},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				var read atomic.Int64
				endless := func(context.Context) iter.Seq2[int, error] {
					return func(yield func(int, error) bool) {
						for more := true; more; {
							more = yield(int(read.Add(1)), nil)
						}
					}
				}
				work := func(ctx context.Context, _ *struct{}, n int) (int, error) {
					time.Sleep(time.Second / time.Duration(n)) // later ones finish first
					if n == c.failAt {
						return 0, failure
					}
					if n <= c.cancelAt {
						return n, nil
					}
					return n, ctx.Err()
				}
				var got []int
				var last error
				for n, err := range pipeline.Map(ctx, jobs, endless, work) {
					if last = err; err == nil {
						got = append(got, n)
					}
					if ahead := int(read.Load()) - len(got); ahead > jobs+2 {
						t.Fatalf("read %d inputs ahead", ahead)
					}
					if n == c.cancelAt {
						cancel()
					}
					if n == c.breakAt {
						break
					}
				}
				if len(got) < 5 || !slices.Equal(got[:5], []int{1, 2, 3, 4, 5}) || !errors.Is(last, c.err) {
					t.Errorf("got %v, %v", got, last)
				}
			})
		})
	}
}

func TestSpoolKeepsAnySizeAndLeavesNoFile(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	part := bytes.Repeat([]byte("0123456"), 100_000)
	for parts := range 4 {
		var spool pipeline.Spool
		for range parts {
			if _, err := spool.Write(part); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := io.ReadAll(spool.Reader()); err != nil || !bytes.Equal(got, bytes.Repeat(part, parts)) {
			t.Errorf("%d parts: read %d bytes, %v", parts, len(got), err)
		}
		if entries, _ := os.ReadDir(os.TempDir()); len(entries) > 0 {
			t.Errorf("%d parts: left %v", parts, entries)
		}
		spool.Close()
	}
}
