package evolve_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// A feed is a database that gets one batch of messages after another.
type feed struct {
	*testing.T
	store *store.Store
	url   string
}

func newFeed(t *testing.T) feed {
	t.Helper()
	s, url := evolved(t)
	return feed{t, s, url}
}

func (f feed) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func inputsOf(messages ...string) record.Inputs {
	return func(yield func(record.Input, error) bool) {
		for i, text := range messages {
			if !yield(record.Input{Name: fmt.Sprintf("%d.xml", i), Body: strings.NewReader(text), Size: int64(len(text))}, nil) {
				return
			}
		}
	}
}

// An outcome is what one batch did.
type outcome struct {
	inbound.Report
	evolve.Result
	rejects string // their problems, a line each
}

func (f feed) evolve(messages ...string) outcome {
	f.Helper()
	return f.evolveWith(evolve.Options{}, messages...)
}

func (f feed) evolveWith(options evolve.Options, messages ...string) (o outcome) {
	f.Helper()
	var err error
	o.Report, o.Result, err = evolve.New(f.store, options).Ingest(f.Context(), inputsOf(messages...), inbound.Options{
		Rejected: func(p *record.Problem) { o.rejects += p.Summary() + "\n" },
	})
	f.check(err)
	return o
}

func (f feed) replay(filter store.RejectFilter) {
	f.Helper()
	_, _, err := evolve.New(f.store, evolve.Options{}).Replay(f.Context(), filter, "", inbound.Options{})
	f.check(err)
}

// load is a load without evolving.
func (f feed) load(messages ...string) {
	f.Helper()
	_, err := inbound.Ingest(f.Context(), f.store, inputsOf(messages...), inbound.Options{})
	f.check(err)
}

func (f feed) parse(text string) *metadata.Mapping {
	f.Helper()
	m, err := metadata.Parse("m.yaml", []byte(text), metadata.Options{})
	f.check(err)
	return m
}

// mapping returns the first one by name.
func (f feed) mapping() *metadata.Mapping {
	f.Helper()
	mappings, err := f.store.Mappings(f.Context())
	f.check(err)
	return mappings[0]
}

func (f feed) query(sql string) string { return pgtest.Query(f.T, f.url, sql) }

// values returns the type of a field's column and its values in the order of arrival, without the NULLs.
func (f feed) values(path string) string {
	f.Helper()
	m := f.mapping()
	e := m.Find(path)
	if e == nil || e.Column == nil {
		return "no column"
	}
	return string(e.Column.Type) + ": " + f.query(fmt.Sprintf(`select string_agg(%q::text, ' ' order by _doc, _seq) from %q.%q`, e.Column.Name, m.Name, e.Table.Name))
}

func (f feed) export() string {
	f.Helper()
	var text strings.Builder
	_, err := outbound.Export(f.Context(), f.store, store.Selection{All: true}, outbound.Stream(&text), outbound.Options{})
	f.check(err)
	return text.String()
}

func (f feed) expect(got, want string) {
	f.Helper()
	if got != want {
		f.Errorf("got %s, want %s", got, want)
	}
}

func (f feed) expectIn(got string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			f.Errorf("got %s, want %s in it", got, part)
		}
	}
}

// fields returns a document for each text of a field. They differ in their Id.
func fields(batch int, name string, texts ...string) (messages []string) {
	for i, text := range texts {
		messages = append(messages, fmt.Sprintf("<R><Id>%d-%d</Id><%s>%s</%[3]s></R>", batch, i, name, text))
	}
	return messages
}
