// Package pipeline moves documents in batches through parallel workers, in
// order and in bounded memory.
package pipeline

import (
	"context"
	"io"
	"iter"
	"sync"
)

// DefaultJobs keeps a few cores busy while some workers wait for the database. Each holds a batch in memory.
const DefaultJobs = 4

// Map yields work's result for each input, in order, while up to jobs later
// inputs are worked on. Each worker has a State of its own, zero at first.
// The first error ends it. When the loop ends, so have all goroutines.
func Map[In, Out, State any](ctx context.Context, jobs int, inputs func(context.Context) iter.Seq2[In, error],
	work func(context.Context, *State, In) (Out, error),
) iter.Seq2[Out, error] {
	type task struct {
		in   In
		out  Out
		err  error
		done chan struct{}
	}
	return func(yield func(Out, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		todo, inOrder := make(chan *task), make(chan *task, jobs)
		running.Go(func() {
			defer close(inOrder)
			defer close(todo)
			for in, err := range inputs(ctx) {
				t := &task{in: in, err: err, done: make(chan struct{})}
				select {
				case inOrder <- t:
					todo <- t
				case <-ctx.Done():
					return
				}
			}
		})
		for range jobs {
			running.Go(func() {
				var state State
				for t := range todo {
					if t.err == nil {
						t.out, t.err = work(ctx, &state, t.in)
					}
					close(t.done)
				}
			})
		}
		for t := range inOrder {
			<-t.done
			if !yield(t.out, t.err) || t.err != nil {
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(*new(Out), err)
		}
	}
}

// Interruptible returns a reader of r that fails once ctx is done, even in a
// read from a terminal or a pipe. Read it to its end, or cancel ctx.
func Interruptible(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(writer, r)
		writer.CloseWithError(err)
	}()
	return reader
}

// Await returns the result of work that cannot be interrupted, or abandons it once ctx is done.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}
