package pipeline

import (
	"context"
	"io"
)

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
