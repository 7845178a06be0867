package workbench

import (
	"context"
	"net/http"

	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/web"
)

// A request is the work on one page. Its first error cancels its context, so nothing reaches the database after that, and
// the page is not shown. The work therefore asks [request.ok] only before it uses a result that may be nil.
type request struct {
	*http.Request
	*site
	db     *pg.DB
	query  web.Params
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// check fails the request if there is an error.
func (r *request) check(err error) {
	if err != nil {
		r.cancel(err)
	}
}

// ok is check, and reports whether all has succeeded so far.
func (r *request) ok(err error) bool {
	r.check(err)
	return r.ctx.Err() == nil
}

// readCatalog returns an empty one if the request fails.
func (r *request) readCatalog() *pg.Catalog {
	if catalog, err := r.db.Catalog(r.ctx); r.ok(err) {
		return catalog
	}
	return &pg.Catalog{}
}

// linkWith returns the request's address with one parameter set, or left out if value is empty.
func (r *request) linkWith(name, value string) string {
	query := r.URL.Query()
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return r.URL.Path + "?" + query.Encode()
}
