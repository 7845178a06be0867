package server

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"example.com/idocdb/internal/pipeline"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/internal/workbench"
	"example.com/idocdb/record"
)

// A response holds an answer until it is complete, so that no work waits for a client.
type response struct {
	client  http.ResponseWriter
	status  int
	body    pipeline.Spool
	err     error  // of the handler or of the disk; it takes the place of the answer
	release func() // if set, it frees what the request holds until the client has the answer
}

func (w *response) Header() http.Header { return w.client.Header() }

func (w *response) WriteHeader(status int) { w.status = status }

func (w *response) Write(p []byte) (n int, _ error) {
	if w.err == nil {
		n, w.err = w.body.Write(p)
	}
	return n, w.err
}

// fail discards what was written, and answers with a page for a browser or else with JSON.
func (w *response) fail(r *http.Request, failure *web.Error) {
	w.body.Close()
	w.body, w.err = pipeline.Spool{}, nil
	w.Header().Del("Content-Disposition")
	if r.URL.Path != "/inbound" && workbench.IsFromBrowser(r) {
		workbench.WriteError(w, failure)
	} else {
		writeJSON(w, failure.Status, failure)
	}
}

// send first lets a client finish a request that is refused. Most read the
// answer only then, and would see a broken connection in its place.
func (w *response) send(r *http.Request) {
	if w.status >= http.StatusBadRequest && r.Header.Get("Expect") == "" { // with Expect, the body comes only after 100 Continue
		_ = http.NewResponseController(w.client).SetReadDeadline(time.Now().Add(lingerTimeout))
		_, _ = io.Copy(io.Discard, r.Body)
	}
	if w.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "5")
	}
	body := w.body.Reader()
	if body.Size() > 0 {
		w.Header().Set("Content-Length", strconv.FormatInt(body.Size(), 10))
	}
	w.client.WriteHeader(w.status)
	_, _ = io.CopyN(w.client, body, body.Size()) // it fails only if the client has disconnected
}

func (w *response) close() {
	w.body.Close()
	if w.release != nil {
		w.release()
	}
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the response keeps an error of the disk
}

// clientHints take the place of the hints that name flags of the command line, which a client cannot give.
var clientHints = map[record.Hint]record.Hint{
	record.HintInfer:       "the service needs a mapping for it; its operator can add one in the workbench, and then replay the reject",
	record.HintEncoding:    "send it again with its encoding as the charset of Content-Type, such as ISO-8859-1, or have the operator run `idocdb replay --encoding`",
	record.HintReplace:     "the operator can leave it rejected, or replay it with on_conflict=keep to store both or on_conflict=replace to overwrite",
	record.HintReplaceByID: "the operator can leave it rejected, or replay it by its id, with on_conflict=keep to store both or on_conflict=replace to overwrite",
}

// rewordHint changes the hint of a problem, which may be nil, for a client.
func rewordHint(p *record.Problem) {
	if p != nil {
		p.Hint = cmp.Or(clientHints[p.Hint], p.Hint)
	}
}
