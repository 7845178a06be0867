// Package workbench is the pages of the service: tuning in the browser, search, an overview, types, documents and rejects.
package workbench

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed static
	staticFiles embed.FS
)

var templates = template.Must(textview.Templates().Funcs(template.FuncMap{
	"noticeWith": noticeWith, "noticeOf": noticeOf, "tuneLink": tuneLink, "tablesBelow": tablesBelow,
	"maxListedFindings": func() int { return maxListedFindings },
	"heading":           func(title, searched string) heading { return heading{title, searched} },
	"size":              func(n int) string { return humanize.Bytes(uint64(n)) },
	"when":              func(t time.Time) string { return t.UTC().Format(time.DateTime) },
}).ParseFS(templateFiles, "templates/*.html"))

// heading is what the top of a page shows.
type heading struct{ Title, Searched string }

// Config is what the workbench needs of the service's settings.
type Config struct {
	Registry *formatter.Registry
	MaxBody  int64
	Load     inbound.Options
	Log      *slog.Logger
}

// site serves the pages.
type site struct {
	store  *store.Store
	config Config
}

// Routes returns the handlers, by their patterns for an http.ServeMux. The caller must check who may use
// them, and mark those who may only read with [web.AsReader].
func Routes(db *store.Store, config Config) map[string]http.Handler {
	s := &site{db, config}
	return map[string]http.Handler{
		"GET /{$}":             page(s, "tune", (*request).tunePage),
		"POST /tune/run":       page(s, "bench", (*request).runBench),
		"POST /tune/preview":   page(s, "preview", (*request).previewFormat),
		"GET /overview":        page(s, "overview", (*request).overviewPage),
		"GET /find":            page(s, "find", (*request).findPage),
		"GET /types/{name}":    page(s, "type", (*request).typePage),
		"GET /rejects/{id}":    page(s, "rejects", (*request).rejectPage),
		"GET /documents":       page(s, "documents", (*request).documentsPage),
		"GET /documents/{id}":  page(s, "document", (*request).documentPage),
		"GET /rejects":         page(s, "rejects", (*request).rejectsPage),
		"POST /rejects/replay": s.handle(replayFromPage),
		"GET /static/base.css": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "base.css", time.Time{}, strings.NewReader(textview.CSS))
		}),
		"GET /static/{file}": http.FileServerFS(staticFiles),
	}
}

// page makes a handler of a template and the function that fills it.
func page[T any](s *site, name string, fill func(*request) T) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *request) error {
		data := fill(r)
		if err := context.Cause(r.ctx); errors.Is(err, context.Canceled) { // a later request has replaced it
			return nil
		} else if err != nil {
			return err
		}
		return writeHTML(w, http.StatusOK, name, data)
	})
}

// handle answers a request that fails with a page, or with JSON for the parts that Tune's script swaps in.
func (s *site) handle(serve func(http.ResponseWriter, *request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		if err := serve(w, &request{r, s, pg.Of(s.store), web.Params{Lookup: r.FormValue}, ctx, cancel}); err != nil {
			status, message := web.Explain(s.config.Log, err)
			if strings.HasPrefix(r.URL.Path, "/tune/") || writeHTML(w, status, "failure", message) != nil {
				web.WriteError(w, status, message)
			}
		}
	})
}

// writeHTML writes nothing unless the template runs to its end.
func writeHTML[T any](w http.ResponseWriter, status int, name string, data T) error {
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, name, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // it fails only if the client has disconnected
	return nil
}

// tuneLink leads to a field on Tune, with the stored documents as samples.
func tuneLink(mapping, path string) string {
	return "/?" + url.Values{"type": {mapping}, "field": {cmp.Or(path, finding.RootPath)}}.Encode()
}

// firstOf returns the items that a page has room for, and how many more there are.
func firstOf[T any](items []T, room int) (shown []T, more int) {
	return items[:min(len(items), room)], max(len(items)-room, 0)
}

func isGone(err error) bool { return errors.As(err, new(*record.NotFoundError)) }
