package server

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/web"
)

// A job is one request or one watched file. It has a share of the memory budget, and is cancelled if the database stops
// answering. It never waits for a client: it starts when the request is complete, and ends before the answer is sent.

// minInputSize is the size that a job reserves for even if it has no input, since every job takes some memory.
const minInputSize = 8 << 10

// runJob runs work once there is memory to read an input of the given size. Work reserves more as it needs it.
func (s *Server) runJob(ctx context.Context, size int64, work func(context.Context) error) error {
	ctx, end := s.budget.Start(ctx)
	defer end()
	ctx, stop := s.watchdog.Watch(ctx)
	defer stop()
	err := pipeline.ReserveInput(ctx, max(size, minInputSize))
	if err == nil {
		err = work(ctx)
	}
	return web.Cause(ctx, err)
}

// asJob makes a job of each request to a handler.
func (s *Server) asJob(serve web.Handler) handler {
	return func(w *response, r *http.Request) error {
		var body pipeline.Spool
		defer body.Close()
		if err := s.readBody(r, &body); err != nil {
			return err
		}
		return s.runJob(r.Context(), body.Reader().Size(), func(ctx context.Context) error {
			r := web.NewRequest(ctx, r.WithContext(ctx), s.store)
			r.Body, r.ReadOnly = io.NopCloser(body.Reader()), hasToken(r.Request, s.config.ReadToken)
			if err := r.ParseForm(); err != nil {
				return web.BadRequest("the parameters cannot be read: %v", err)
			}
			return web.Cause(r.Ctx, serve(w, r))
		})
	}
}

// readBody reads a request to its end.
func (s *Server) readBody(r *http.Request, to *pipeline.Spool) error {
	if r.ContentLength > s.config.MaxBody {
		return &http.MaxBytesError{Limit: s.config.MaxBody}
	}
	_, err := io.Copy(to, http.MaxBytesReader(nil, r.Body, s.config.MaxBody))
	if err != nil && !isOurLimit(err) {
		return web.BadRequest("the request is incomplete; send it again")
	}
	return err
}

// isOurLimit reports whether a body was not read because it is too large, or because of the disk.
func isOurLimit(err error) bool {
	return errors.As(err, new(*http.MaxBytesError)) || errors.As(err, new(*fs.PathError))
}
