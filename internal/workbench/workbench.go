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
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/internal/web"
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
		"GET /{$}":             page(s, "tune", s.tunePage),
		"POST /tune/run":       page(s, "bench", s.runBench),
		"POST /tune/preview":   page(s, "preview", s.previewFormat),
		"GET /overview":        page(s, "overview", s.overviewPage),
		"GET /find":            page(s, "find", s.findPage),
		"GET /types/{name}":    page(s, "type", s.typePage),
		"GET /rejects/{id}":    page(s, "rejects", s.rejectPage),
		"GET /documents":       page(s, "documents", s.documentsPage),
		"GET /documents/{id}":  page(s, "document", s.documentPage),
		"GET /rejects":         page(s, "rejects", s.rejectsPage),
		"POST /rejects/replay": http.HandlerFunc(s.replayFromPage),
		"GET /static/base.css": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "base.css", time.Time{}, strings.NewReader(textview.CSS))
		}),
		"GET /static/{file}": http.FileServerFS(staticFiles),
	}
}

// page makes a handler of a template and the function that fills it.
func page[T any](s *site, name string, fill func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, err := fill(r)
		if r.Context().Err() != nil { // fill may have hidden this error in one part of the page
			err = context.Cause(r.Context())
		}
		if err == nil {
			err = writeHTML(w, http.StatusOK, name, data)
		}
		if err != nil && !errors.Is(err, context.Canceled) { // a cancelled request has been replaced by a later one
			s.fail(w, r, err)
		}
	})
}

// fail answers with a page, or with JSON for the parts that Tune's script swaps in.
func (s *site) fail(w http.ResponseWriter, r *http.Request, err error) {
	status, message := web.Explain(s.config.Log, err)
	if strings.HasPrefix(r.URL.Path, "/tune/") || writeHTML(w, status, "failure", message) != nil {
		web.WriteError(w, status, message)
	}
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

// linkWith returns the request's address with one parameter set, or left out if value is empty.
func linkWith(r *http.Request, name, value string) string {
	query := r.URL.Query()
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return r.URL.Path + "?" + query.Encode()
}

// tuneLink leads to a field on Tune, with the stored documents as samples.
func tuneLink(mapping, path string) string {
	return "/?" + url.Values{"type": {mapping}, "field": {cmp.Or(path, finding.RootPath)}}.Encode()
}
