// Package web is what the API and the workbench share: reading requests, and what a client is told of a failure.
package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// A Handler answers a request, or returns why it cannot. It runs as a job, which sends nothing until it has ended.
type Handler func(http.ResponseWriter, *Request) error

// A Request is the work on one answer. Its first error cancels Ctx, so nothing reaches the database after
// that. The work therefore asks [Request.OK] only before it uses a result that may be nil.
type Request struct {
	*http.Request
	Store    *store.Store
	DB       *pg.DB
	ReadOnly bool // its token may change nothing
	Ctx      context.Context
	cancel   context.CancelCauseFunc
}

// NewRequest starts the work on a request whose form has been parsed. It ends with ctx.
func NewRequest(ctx context.Context, r *http.Request, s *store.Store) *Request {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Request{Request: r, Store: s, DB: pg.Of(s), Ctx: ctx, cancel: cancel}
}

// Check fails the request if there is an error.
func (r *Request) Check(err error) {
	if err != nil {
		r.cancel(err)
	}
}

// OK is Check, and reports whether all has succeeded so far.
func (r *Request) OK(err error) bool {
	r.Check(err)
	return r.Ctx.Err() == nil
}

// Err returns the first error.
func (r *Request) Err() error { return context.Cause(r.Ctx) }

// ReserveDocuments selects documents, once there is memory to read them.
func (r *Request) ReserveDocuments(ids ...int64) store.Selection {
	selection := store.Selection{IDs: append([]int64{}, ids...)} // nil would select all
	r.Check(r.DB.ReserveDocuments(r.Ctx, selection))
	return selection
}

// Replay replays the selected rejects, and settles conflicts only as the request says.
func (r *Request) Replay(filter store.RejectFilter, options inbound.Options) (_ inbound.Report, err error) {
	if options.OnConflict, err = record.ParseOnConflict(r.Text("on_conflict")); err != nil {
		r.Check(BadRequest("on_conflict %v", err))
	}
	r.Check(r.DB.ReserveRejects(r.Ctx, filter))
	options.Jobs = 1 // memory is reserved for one batch at a time
	return inbound.Replay(r.Ctx, r.Store, filter, "", options)
}

// Search returns the page of documents that the request asks for.
func (r *Request) Search() (store.Page, error) {
	fields := map[string]string{r.Text("field"): r.Text("value")} // as a form sends one
	for parameter := range r.Form {
		if name, isField := strings.CutPrefix(parameter, "field."); isField && r.Text(parameter) != "" {
			fields[name] = r.Text(parameter)
		}
	}
	maps.DeleteFunc(fields, func(_, value string) bool { return strings.TrimSpace(value) == "" })
	if fields[""] != "" {
		r.Refuse("field", "the name of the field that has the value")
	}
	page, err := r.Store.Search(r.Ctx, store.Search{
		Type: r.Text("type"), Key: r.Text("key"), Fields: fields, From: r.time("from"), To: r.time("to"),
		After: store.Cursor(r.Text("after")), Limit: r.Limit(UsualPage),
	})
	return page, Cause(r.Ctx, err)
}

// The sizes of a page. The largest is the default of a list that is usually wanted whole.
const (
	UsualPage   = 50
	LargestPage = 1000
)

// Refuse fails the request because a parameter is invalid, and says what it must be.
func (r *Request) Refuse(name, want string) { r.Check(BadRequest("%s must be %s", name, want)) }

// Text returns a parameter, or "".
func (r *Request) Text(name string) string {
	text := r.Form.Get(name)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		r.Refuse(name, "text in UTF-8")
	}
	return text
}

// Number returns 0 for a parameter that is absent.
func (r *Request) Number(name string) int64 {
	n, err := strconv.ParseInt(r.Text(name), 10, 64)
	if r.Text(name) != "" && (err != nil || n < 0) {
		r.Refuse(name, "a whole number")
	}
	return n
}

// PathID returns the {id} of the request's path.
func (r *Request) PathID() int64 {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil || id < 1 {
		r.Refuse("an id", "a positive whole number")
	}
	return id
}

// Limit returns the size of a page.
func (r *Request) Limit(otherwise int) int {
	if r.Text("limit") == "" {
		return otherwise
	}
	limit := r.Number("limit")
	if limit < 1 || limit > LargestPage {
		r.Refuse("limit", "from 1 to "+strconv.Itoa(LargestPage))
	}
	return int(limit)
}

// time reads a time, or a date or a time without a zone, which are taken as UTC.
func (r *Request) time(name string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, r.Text(name)); err == nil {
			return t
		}
	}
	if r.Text(name) != "" {
		r.Refuse(name, "like 2026-01-31 or 2026-01-31T08:15:00Z")
	}
	return time.Time{}
}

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
			fmt.Sprintf("the request is larger than the limit of %d MiB; send smaller packets, or have the operator raise --max-body", tooLarge.Limit>>20)}
	case errors.Is(err, memory.ErrBusy):
		return &Error{http.StatusServiceUnavailable, memory.ErrBusy.Error()}
	}
	return told
}
