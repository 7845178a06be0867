package workbench

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"

	"example.com/idocdb/internal/textview"
	"example.com/idocdb/internal/web"
)

// IsFromBrowser reports whether a browser is to show the answer. That is not so for the parts that Tune's script swaps in.
func IsFromBrowser(r *http.Request) bool {
	const acceptOfJava = "text/html, image/gif" // Java's HTTP client sends this, and is not a browser
	accept := r.Header.Get("Accept")
	return strings.HasPrefix(accept, "text/html") && !strings.HasPrefix(accept, acceptOfJava)
}

// WriteError answers with a page.
func WriteError(w http.ResponseWriter, failure *web.Error) {
	if failure.Status != http.StatusUnauthorized && failure.Status != http.StatusForbidden {
		_ = writeHTML(w, failure.Status, "failure", failure.Message) // there is nothing left to answer with
		return
	}
	// The page has its style inside, since a browser that is refused could not load it.
	sum := sha256.Sum256([]byte(textview.CSS))
	w.Header().Set("Content-Security-Policy", strings.Replace(w.Header().Get("Content-Security-Policy"),
		"style-src", "style-src 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'", 1))
	_ = writeHTML(w, failure.Status, "error", errorPage{failure.Message, failure.Status == http.StatusUnauthorized, template.CSS(textview.CSS)}) //nolint:gosec // it is our own
}

type errorPage struct {
	Message    string
	NeedsToken bool
	CSS        template.CSS
}
