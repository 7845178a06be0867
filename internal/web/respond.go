// Package web is what the API and the workbench share: reading requests, and writing error responses.
package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"example.com/idocdb/internal/memory"
	"example.com/idocdb/record"
)

// Error is a failure that the client can fix.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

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

// Explain returns the status for an error, and what the client may be told.
func Explain(log *slog.Logger, err error) (status int, message string) {
	var request *Error
	var notFound *record.NotFoundError
	var pruned *record.PrunedError
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &request):
		return request.Status, request.Message
	case errors.As(err, &notFound), errors.Is(err, record.ErrNoOriginal):
		return http.StatusNotFound, err.Error()
	case errors.As(err, &pruned):
		return http.StatusGone, pruned.Message
	case errors.As(err, &tooLarge):
		return http.StatusRequestEntityTooLarge,
			fmt.Sprintf("the request is larger than the limit of %d MiB; send smaller packets, or raise --max-body", tooLarge.Limit>>20)
	case errors.Is(err, memory.ErrBusy):
		return http.StatusServiceUnavailable, memory.ErrBusy.Error()
	}
	log.Error("request failed", "error", err)
	return http.StatusServiceUnavailable, "the database or the disk is unavailable; the service's log says more"
}

// Fail writes an error response as JSON.
func Fail(w http.ResponseWriter, log *slog.Logger, err error) {
	status, message := Explain(log, err)
	WriteError(w, status, message)
}

// WriteError answers with a message, as JSON.
func WriteError(w http.ResponseWriter, status int, message string) {
	WriteJSON(w, status, map[string]string{"error": message})
}

// WriteJSON answers with a value.
func WriteJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has disconnected
}

// ErrReadOnly refuses a change to a reader.
var ErrReadOnly = &Error{http.StatusForbidden, "this token may only look and download"}

type readerKey struct{}

// AsReader marks a request as one that may change nothing.
func AsReader(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), readerKey{}, true))
}

// IsReader reports whether a request was marked by [AsReader].
func IsReader(r *http.Request) bool { return r.Context().Value(readerKey{}) != nil }
