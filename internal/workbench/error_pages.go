package workbench

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"net/http"
	"strings"

	"example.com/idocdb/internal/textview"
)

// WithErrorPages calls serve. If a browser is to show the answer, an error in JSON or plain text becomes a page.
func WithErrorPages(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
	const acceptOfJava = "text/html, image/gif" // Java's HTTP client sends this, and is not a browser
	if accept := r.Header.Get("Accept"); !strings.HasPrefix(accept, "text/html") || strings.HasPrefix(accept, acceptOfJava) || r.URL.Path == "/inbound" {
		serve(w)
		return
	}
	held := &heldError{ResponseWriter: w}
	if serve(held); held.status == 0 {
		return
	}
	var answer struct{ Error string }
	if json.Unmarshal(held.body.Bytes(), &answer) != nil {
		answer.Error = strings.TrimSpace(held.body.String())
	}
	// The page has its style inside, since a browser without a token could not load it.
	sum := sha256.Sum256([]byte(textview.CSS))
	header := w.Header()
	header.Set("Content-Security-Policy", strings.Replace(header.Get("Content-Security-Policy"),
		"style-src", "style-src 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'", 1))
	header.Del("Content-Length")
	_ = writeHTML(w, held.status, "error", errorPage{answer.Error, held.status == http.StatusUnauthorized, template.CSS(textview.CSS)}) //nolint:gosec // it is our own
}

type errorPage struct {
	Message    string
	NeedsToken bool
	CSS        template.CSS
}

// heldError keeps an error response from the client, unless it is already a page.
type heldError struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
}

func (h *heldError) WriteHeader(status int) {
	if status >= http.StatusBadRequest && !strings.HasPrefix(h.Header().Get("Content-Type"), "text/html") {
		h.status = status
	} else {
		h.ResponseWriter.WriteHeader(status)
	}
}

func (h *heldError) Write(p []byte) (int, error) {
	if h.status != 0 {
		return h.body.Write(p)
	}
	return h.ResponseWriter.Write(p)
}
