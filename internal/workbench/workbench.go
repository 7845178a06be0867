// Package workbench is the pages of the service: tuning in the browser, search, an overview, types, documents and rejects.
package workbench

import (
	"bufio"
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"example.com/idocdb/finding"
	"example.com/idocdb/formatter"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/sqlname"
	"example.com/idocdb/internal/textview"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/record"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed static
	staticFiles embed.FS
)

var templates = template.Must(textview.Templates().Funcs(template.FuncMap{
	"noticeWith": noticeWith, "noticeOf": noticeOf, "tuneLink": tuneLink, "groupLink": groupLink, "tablesBelow": tablesBelow, "joinOf": joinOf, "quote": sqlname.Quote,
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
}

// Routes returns the handlers, by their patterns for an http.ServeMux. The caller must check who may use them.
func Routes(c Config) map[string]web.Handler {
	return map[string]web.Handler{
		"GET /{$}":             page(c, "tune", (*request).tunePage),
		"POST /tune/run":       page(c, "bench", (*request).runBench),
		"POST /tune/preview":   page(c, "preview", (*request).previewFormat),
		"GET /overview":        page(c, "overview", (*request).overviewPage),
		"GET /find":            page(c, "find", (*request).findPage),
		"GET /types/{name}":    page(c, "type", (*request).typePage),
		"GET /rejects/{id}":    page(c, "rejects", (*request).rejectPage),
		"GET /documents":       page(c, "documents", (*request).documentsPage),
		"GET /documents/{id}":  page(c, "document", (*request).documentPage),
		"GET /rejects":         page(c, "rejects", (*request).rejectsPage),
		"POST /rejects/replay": c.replay,
		"GET /static/{file}":   serveStatic,
	}
}

func serveStatic(w http.ResponseWriter, r *web.Request) error {
	if r.PathValue("file") == "base.css" {
		http.ServeContent(w, r.Request, "base.css", time.Time{}, strings.NewReader(textview.CSS))
	} else {
		http.FileServerFS(staticFiles).ServeHTTP(w, r.Request)
	}
	return nil
}

// A request is the work on one page, which is not shown if the request fails.
type request struct {
	*web.Request
	config Config
}

// page makes a handler of a template and the function that fills it.
func page[T any](c Config, name string, fill func(*request) T) web.Handler {
	return func(w http.ResponseWriter, r *web.Request) error {
		data := fill(&request{r, c})
		if err := r.Err(); errors.Is(err, context.Canceled) { // a later request has replaced it
			return nil
		} else if err != nil {
			return err
		}
		return writeHTML(w, http.StatusOK, name, data)
	}
}

func writeHTML[T any](w http.ResponseWriter, status int, name string, data T) error {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	buffer := bufio.NewWriter(w) // a template writes in many small pieces
	return cmp.Or(templates.ExecuteTemplate(buffer, name, data), buffer.Flush())
}

// readCatalog returns an empty one if the request fails.
func (r *request) readCatalog() *pg.Catalog {
	if catalog, err := r.DB.Catalog(r.Ctx); r.OK(err) {
		return catalog
	}
	return &pg.Catalog{}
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
