package server

import (
	"bufio"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/slice"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

//go:embed openapi.yaml
var openAPI []byte

func (s *Server) apiRoutes() []route {
	api := s.apiRoute
	return []route{
		api("GET /api/openapi.yaml", serveOpenAPI),
		api("GET /api/status", answer(func(r *web.Request) (store.Counts, error) { return r.Store.Counts(r.Ctx) })),
		api("GET /api/find", answer(find), "value", "limit"),
		api("GET /api/changes", answer(changes), "after", "limit"),
		api("GET /api/documents", answer((*web.Request).Search), "type", "key", "field.NAME", "from", "to", "after", "limit"),
		api("GET /api/documents/{id}", answer(func(r *web.Request) (store.Summary, error) { return r.Store.Summary(r.Ctx, r.PathID()) })),
		api("GET /api/documents/{id}/content", content, "format"),
		api("GET /api/documents/{id}/original", original),
		api("GET /api/documents/{id}/rows", rows),
		api("GET /api/rejects", answer(rejects), "type", "reason", "path", "after", "limit"),
		api("GET /api/rejects/{id}", answer(reject)),
		api("GET /api/rejects/{id}/input", rejectedInput),
		api("POST /api/rejects/replay", answer(s.replayAll), "type", "reason", "path", "on_conflict"),
		api("POST /api/rejects/{id}/replay", answer(s.replayOne), "on_conflict"),
	}
}

var fieldParameter = regexp.MustCompile(`^field\..+`)

// apiRoute returns the route of a handler that takes these parameters. It refuses an unknown parameter, one that is
// given twice, and a body that is not a URL-encoded form. A filter that is ignored would select everything.
func (s *Server) apiRoute(pattern string, serve web.Handler, parameters ...string) route {
	needed := operators
	if strings.HasPrefix(pattern, http.MethodGet) {
		needed = readers
	}
	return route{pattern, needed, s.asJob(func(w http.ResponseWriter, r *web.Request) error {
		if unread, _ := r.Body.Read(make([]byte, 1)); unread > 0 {
			return web.BadRequest("this body cannot be read; give the parameters in the URL")
		}
		for _, name := range slices.Sorted(maps.Keys(r.Form)) {
			switch {
			case !slices.Contains(parameters, fieldParameter.ReplaceAllString(name, "field.NAME")):
				return web.BadRequest("there is no parameter %q; this request takes %s", name, cmp.Or(strings.Join(parameters, ", "), "none"))
			case len(r.Form[name]) > 1:
				return web.BadRequest("%s is given more than once", name)
			}
		}
		return serve(w, r)
	})}
}

// answer makes a handler of a function that returns a result.
func answer[T any](compute func(*web.Request) (T, error)) web.Handler {
	return func(w http.ResponseWriter, r *web.Request) error {
		value, err := compute(r)
		if err == nil {
			writeJSON(w, http.StatusOK, value)
		}
		return err
	}
}

func serveOpenAPI(w http.ResponseWriter, _ *web.Request) error {
	w.Header().Set("Content-Type", "application/yaml")
	_, err := w.Write(openAPI)
	return err
}

func find(r *web.Request) (store.Found, error) {
	if strings.TrimSpace(r.Text("value")) == "" {
		r.Refuse("value", "the number or name to look for")
	}
	return r.Store.Find(r.Ctx, r.Text("value"), r.Limit(web.LargestPage))
}

func changes(r *web.Request) (store.ChangePage, error) {
	after := r.Number("after")
	if r.Text("after") == "" {
		after = store.Oldest
	}
	return r.Store.Changes(r.Ctx, after, r.Limit(web.LargestPage))
}

func content(w http.ResponseWriter, r *web.Request) error {
	format, err := outbound.ParseFormat(r.Text("format"))
	if err != nil {
		return web.BadRequest("%v", err)
	}
	report, err := outbound.Export(r.Ctx, r.Store, r.ReserveDocuments(r.PathID()), download(w, ""), outbound.Options{Format: format})
	return cmp.Or(err, failureOf(report, http.StatusUnprocessableEntity))
}

func original(w http.ResponseWriter, r *web.Request) error {
	report, err := outbound.Originals(r.Ctx, r.Store, r.ReserveDocuments(r.PathID()), download(w, "original-"), outbound.Options{})
	return cmp.Or(err, failureOf(report, http.StatusNotFound))
}

// failureOf returns an error with the given status if a document was not written.
func failureOf(report outbound.Report, status int) error {
	if len(report.Failures) == 0 {
		return nil
	}
	return &web.Error{Status: status, Message: report.Failures[0].Error()}
}

// download returns the destination that answers with its message, under a name with a prefix. That is an attachment, so that no browser runs it.
func download(w http.ResponseWriter, prefix string) record.Destination {
	return func(m *record.Message) (record.Output, error) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": prefix + outbound.FileName(m)}))
		return outbound.Stream(w)(m)
	}
}

type rejectPage struct {
	Rejects []store.Reject `json:"rejects"`
	Next    int64          `json:"next,omitempty"`
}

func rejects(r *web.Request) (page rejectPage, err error) {
	filter, limit := rejectFilterOf(r), r.Limit(web.UsualPage)
	filter.Limit = limit + 1 // one more shows whether there is a next page
	if page.Rejects, err = r.Store.Rejects(r.Ctx, filter); err == nil && len(page.Rejects) > limit {
		page = rejectPage{page.Rejects[:limit], page.Rejects[limit-1].ID}
	}
	for i := range page.Rejects {
		rewordHint(&page.Rejects[i].Problem)
	}
	return page, err
}

func reject(r *web.Request) (store.Reject, error) {
	found, err := r.Store.Reject(r.Ctx, r.PathID())
	rewordHint(&found.Problem)
	return found, err
}

func rejectedInput(w http.ResponseWriter, r *web.Request) error {
	found, err := reject(r)
	r.Check(err)
	r.Check(r.DB.ReserveRejects(r.Ctx, store.RejectFilter{IDs: []int64{found.ID}}))
	file, _ := download(w, "")(&record.Message{ID: found.ID, Name: found.File}) // it cannot fail
	return inbound.WriteRejected(r.Ctx, r.Store, found.ID, file)
}

func (s *Server) replayOne(r *web.Request) (inbound.Report, error) {
	return r.Replay(store.RejectFilter{IDs: []int64{r.PathID()}}, s.config.Load)
}

func (s *Server) replayAll(r *web.Request) (inbound.Report, error) {
	return r.Replay(rejectFilterOf(r), s.config.Load)
}

func rejectFilterOf(r *web.Request) store.RejectFilter {
	filter := store.RejectFilter{Mapping: r.Text("type"), Reason: record.Reason(r.Text("reason")), Path: r.Text("path"), After: r.Number("after")}
	if filter.Reason != "" && !slices.Contains(record.Reasons, filter.Reason) {
		r.Refuse("reason", fmt.Sprint("one of ", record.Reasons))
	}
	return filter
}

func rows(w http.ResponseWriter, r *web.Request) error {
	r.ReserveDocuments(r.PathID())
	d, err := r.DB.Document(r.Ctx, r.PathID())
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		writeRows(w, &d.Document)
	}
	return err
}

// writeRows writes a document's rows by table, as JSON. Values are text, as PostgreSQL prints them, so that
// no amount becomes a float. It streams them, because maps for encoding/json would take many times the rows' memory.
func writeRows(w io.Writer, d *record.Document) {
	d.Sort()
	out := bufio.NewWriterSize(w, 32<<10)
	defer out.Flush()
	fmt.Fprintf(out, `{"id":%d,"mapping":%s,"tables":{`, d.ID, quoted(d.Mapping.Name))
	var keys []string
	endOfTable := ""
	for i, row := range d.Rows {
		if i > 0 && row.Table == d.Rows[i-1].Table {
			_ = out.WriteByte(',')
		} else {
			table := d.Mapping.Tables[row.Table]
			fmt.Fprintf(out, "%s%s:[", endOfTable, quoted(table.Name))
			endOfTable, keys = "],", slice.Map(table.Columns, func(c *metadata.Column) string { return fmt.Sprintf(",%s:", quoted(c.Name)) })
		}
		fmt.Fprintf(out, `{"_parent":"%d","_seq":"%d"`, row.Parent, row.Seq)
		for k, value := range row.Values {
			_, _ = out.WriteString(keys[k])
			if value.Valid {
				_, _ = out.Write(quoted(value.Text))
			} else {
				_, _ = out.WriteString("null")
			}
		}
		_ = out.WriteByte('}')
	}
	_, _ = out.WriteString("]}}\n") // every document has a row
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // a string cannot fail
	return encoded
}
