package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"example.com/idocdb/internal/memory"
	"example.com/idocdb/record"
)

// Error is a failure as the client is told it.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }

// ErrReadOnly refuses a change to a reader.
var ErrReadOnly = &Error{http.StatusForbidden, "this token may only look and download"}

// BadRequest returns an Error with status 400.
func BadRequest(format string, args ...any) error {
	return &Error{Status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}

// Cause returns why ctx was cancelled, if it was, and otherwise err. It returns nil if err is nil.
func Cause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Explain returns what the client may be told of an error, or nil if it is only for the log.
func Explain(err error) (told *Error) {
	var pruned *record.PrunedError
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &told):
	case errors.As(err, new(*record.NotFoundError)), errors.Is(err, record.ErrNoOriginal):
		return &Error{http.StatusNotFound, err.Error()}
	case errors.As(err, &pruned):
		return &Error{http.StatusGone, pruned.Message}
	case errors.As(err, &tooLarge):
		return &Error{http.StatusRequestEntityTooLarge,
			fmt.Sprintf("the request is larger than the limit of %d MiB; send smaller packets, or raise --max-body", tooLarge.Limit>>20)}
	case errors.Is(err, memory.ErrBusy):
		return &Error{http.StatusServiceUnavailable, memory.ErrBusy.Error()}
	}
	return told
}
