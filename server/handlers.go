package server

import (
	"cmp"
	"io"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"

	"example.com/idocdb/internal/web"
)

// An endpoint answers a request of the API, or returns why it cannot. It runs as a job, which sends nothing until it has ended.
type endpoint func(http.ResponseWriter, *http.Request) error

// answer makes an endpoint of a function that returns a result.
func answer[T any](compute func(*http.Request) (T, error)) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		value, err := compute(r)
		if err == nil {
			web.WriteJSON(w, http.StatusOK, value)
		}
		return err
	}
}

// download makes an endpoint of a function that writes a file and returns its name. The file is an attachment, so that no browser runs it.
func download(write func(*http.Request, io.Writer) (name string, _ error)) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		name, err := write(r, w)
		if err == nil {
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		}
		return err
	}
}

// apiRoute returns the route of an endpoint that takes these parameters.
func (s *Server) apiRoute(pattern string, serve endpoint, parameters ...string) route {
	needed := operators
	if strings.HasPrefix(pattern, http.MethodGet) {
		needed = readers
	}
	return route{pattern, needed, s.asJob(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := checkParameters(r, parameters)
		if err == nil {
			err = serve(w, r)
		}
		if err != nil {
			web.Fail(w, s.config.Log, web.Cause(r.Context(), err))
		}
	}))}
}

// checkParameters refuses an unknown parameter, one that is given twice, and a body that is not a URL-encoded form.
// A filter that is ignored would select everything.
func checkParameters(r *http.Request, known []string) error {
	if err := r.ParseForm(); err != nil {
		return web.BadRequest("the parameters cannot be read: %v", err)
	}
	if unread, _ := r.Body.Read(make([]byte, 1)); unread > 0 {
		return web.BadRequest("this body cannot be read; give the parameters in the URL")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Form)) {
		switch {
		case !slices.Contains(known, name):
			return web.BadRequest("there is no parameter %q; this request takes %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		case len(r.Form[name]) > 1:
			return web.BadRequest("%s is given more than once", name)
		}
	}
	return nil
}
