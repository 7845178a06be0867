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

// answer makes a handler of a function that returns a result.
func answer[T any](s *Server, compute func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if value, err := compute(r); err != nil {
			web.Fail(w, s.config.Log, web.Cause(r.Context(), err))
		} else {
			web.WriteJSON(w, http.StatusOK, value)
		}
	})
}

// download makes a handler of a function that writes a file and returns its name. The file is an
// attachment, so that no browser runs it. The handler must run as a job, which sends nothing until it has ended.
func (s *Server) download(write func(*http.Request, io.Writer) (name string, _ error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, err := write(r, w)
		if err != nil {
			web.Fail(w, s.config.Log, web.Cause(r.Context(), err))
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	})
}

// onlyParameters refuses any other parameter, one that is given twice, and a body that is not a URL-encoded form.
// A filter that is ignored would select everything.
func (s *Server) onlyParameters(known []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := checkParameters(r, known); err != nil {
			web.Fail(w, s.config.Log, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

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
