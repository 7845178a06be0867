package workbench_test

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/remap"
	"example.com/idocdb/server"
	"example.com/idocdb/store"
)

// slipMapping writes both ITEM and PRICE differently from slip.
const slipMapping = `name: slip
document: /Slip
key: [ID]
elements:
  ID: text
  DAY: date
  NOTE: text
  Line:
    table: line
    elements:
      ITEM: integer
      PRICE: decimal
`

func slip(id int, day, note string) string {
	return fmt.Sprintf(`<Slip>
  <ID>%d</ID>
  <DAY>%s</DAY>
  <NOTE>%s</NOTE>
  <Line>
    <ITEM>000010</ITEM>
    <PRICE>7.50-</PRICE>
  </Line>
  <Line>
    <ITEM>000020</ITEM>
    <PRICE>12.00</PRICE>
  </Line>
</Slip>
`, id, day, html.EscapeString(note))
}

// testSite is a service on an empty database.
type testSite struct {
	t       *testing.T
	db, url string
	store   *store.Store
	server  *server.Server
	token   string // that requests have
}

func startSite(t *testing.T, config server.Config) *testSite {
	t.Helper()
	w := &testSite{t: t, db: pgtest.URL(t)}
	var err error
	w.store, err = store.Open(t.Context(), w.db, store.Options{})
	w.check(err)
	t.Cleanup(w.store.Close)
	w.server, err = server.New(t.Context(), w.store, config)
	w.check(err)
	t.Cleanup(w.server.Close)
	web := httptest.NewServer(w.server)
	t.Cleanup(web.Close)
	w.url = web.URL
	return w
}

func (w *testSite) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *testSite) apply(mapping string) {
	w.t.Helper()
	m, err := metadata.Parse("slip.yaml", []byte(mapping), metadata.Options{})
	w.check(err)
	result, err := remap.Apply(w.t.Context(), w.store, m, remap.Options{})
	if w.check(err); !result.Applied {
		w.t.Fatal(result.Obstacles)
	}
}

func (w *testSite) load(messages ...string) {
	w.t.Helper()
	for _, message := range messages {
		_, err := inbound.Ingest(w.t.Context(), w.store, inbound.Bytes("slip.xml", []byte(message)), inbound.Options{})
		w.check(err)
	}
}

func (w *testSite) sql(script, want string) {
	w.t.Helper()
	if got := pgtest.Query(w.t, w.db, script); got != want {
		w.t.Errorf("%s\ngot  %q\nwant %q", script, got, want)
	}
}

// hold runs statements in a transaction, and leaves it open.
func (w *testSite) hold(statements string) (release func()) {
	w.t.Helper()
	conn, err := pgx.Connect(w.t.Context(), w.db)
	w.check(err)
	release = func() { _ = conn.Close(context.Background()) }
	w.t.Cleanup(release)
	_, err = conn.Exec(w.t.Context(), "begin; "+statements)
	w.check(err)
	return release
}

type response struct {
	t *testing.T
	*httptest.ResponseRecorder
}

// request takes headers as pairs of a name and a value.
func (w *testSite) request(method, path string, body io.Reader, headers ...string) response {
	r, answer := httptest.NewRequestWithContext(w.t.Context(), method, w.url+path, body), httptest.NewRecorder()
	r.Header.Set("Authorization", "Bearer "+w.token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w.server.ServeHTTP(answer, r)
	return response{w.t, answer}
}

func (w *testSite) get(path string) response {
	return w.request(http.MethodGet, path, nil, "Accept", "text/html")
}

func (w *testSite) post(path string, form url.Values) response {
	return w.request(http.MethodPost, path, strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

// run posts Tune's form.
func (w *testSite) run(form url.Values, samples ...string) response {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name, values := range form {
		for _, value := range values {
			w.check(parts.WriteField(name, value))
		}
	}
	for i, sample := range samples {
		file, err := parts.CreateFormFile("sample", fmt.Sprintf("sample-%d.xml", i))
		w.check(err)
		_, err = io.WriteString(file, sample)
		w.check(err)
	}
	w.check(parts.Close())
	return w.request(http.MethodPost, "/tune/run", &body, "Content-Type", parts.FormDataContentType())
}

// replay posts a form of the Rejects page, and follows where it leads.
func (w *testSite) replay(form url.Values) response {
	return w.get(w.post("/rejects/replay", form).says(http.StatusSeeOther).Header().Get("Location"))
}

// confirm answers the question whether to replace.
func (w *testSite) confirm(form url.Values, question response) response {
	answer := maps.Clone(form)
	if !form.Has("id") {
		answer.Set("through", question.attribute(`name="through" value=`))
	}
	answer.Set("confirmed", question.attribute(`name="confirmed" value=`))
	return w.replay(answer)
}

func (w *testSite) replaceWith(reject string) response {
	form := url.Values{"id": {reject}, "on_conflict": {"replace"}}
	return w.confirm(form, w.replay(form))
}

// confirmation is the form that confirms a plan.
func confirmation(plan response, mapping string) url.Values {
	name := plan.attribute(`name="name" value=`)
	form := tuneForm("apply "+name, mapping)
	form.Set("name", name)
	form.Set("plan_of", plan.attribute(`name="plan_of" value=`))
	form.Set("base", plan.attribute(`name="base" value=`))
	return form
}

func tuneForm(action, mapping string) url.Values {
	return url.Values{"action": {action}, "name": {"slip"}, "pristine": {""}, "base": {""}, "mapping": {mapping}}
}

var tags = regexp.MustCompile(`(?:\s|<[^>]*>)+`)

// text returns the words of the answer, with a space for each run of tags.
func (a response) text() string {
	return html.UnescapeString(tags.ReplaceAllString(a.Body.String(), " "))
}

func (a response) says(status int, phrases ...string) response {
	a.t.Helper()
	if a.Code != status {
		a.t.Errorf("status %d, want %d: %.500s", a.Code, status, a.text())
	}
	for _, phrase := range phrases {
		if !strings.Contains(a.text(), phrase) {
			a.t.Errorf("no %q in %.3000s", phrase, a.text())
		}
	}
	return a
}

func (a response) lacks(phrases ...string) response {
	a.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(a.text(), phrase) {
			a.t.Errorf("%q is in %.3000s", phrase, a.text())
		}
	}
	return a
}

// attribute returns the quoted value that follows some markup.
func (a response) attribute(before string) string {
	a.t.Helper()
	_, rest, found := strings.Cut(a.Body.String(), before+`"`)
	if !found {
		a.t.Fatalf("no %s in %.3000s", before, a.Body)
	}
	value, _, _ := strings.Cut(rest, `"`)
	return html.UnescapeString(value)
}
