package pg_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/klauspost/compress/s2"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

const personMapping = `
name: person
document: //person
key: [id]
elements:
  id: text
  age: integer
  home: {table: home, elements: {street: {table: street, format: text}}}
`

// people is a database whose documents are to be erased.
type people struct {
	*store.Store
	t   *testing.T
	url string
}

func newPeople(t *testing.T) people {
	t.Helper()
	t.Parallel()
	url := pgtest.URL(t)
	s, err := store.Open(t.Context(), url, store.Options{})
	check(t, err)
	t.Cleanup(s.Close)
	check(t, s.Register(t.Context(), parse(t, personMapping)))
	return people{s, t, url}
}

func person(id, street string) string {
	return fmt.Sprintf("<person><id>%s</id><!--%s--><home><street>%[2]s</street></home></person>", id, street)
}

func messageOf(persons ...string) string { return "<all>" + strings.Join(persons, "") + "</all>" }

func (p people) load(message string, options inbound.Options) {
	p.t.Helper()
	_, err := inbound.Ingest(p.t.Context(), p.Store, inbound.Bytes("in.xml", []byte(message)), options)
	check(p.t, err)
}

func (p people) exports(want string) {
	p.t.Helper()
	var out strings.Builder
	_, err := outbound.Export(p.t.Context(), p.Store, store.Selection{}, outbound.Stream(&out), outbound.Options{})
	if check(p.t, err); out.String() != want {
		p.t.Errorf("exported %.300s, want %.300s", &out, want)
	}
}

// expectIn checks which tables contain a text: as it is, in bytes, or compressed.
func (p people) expectIn(text string, want ...string) {
	p.t.Helper()
	var got []string
	for table := range strings.FieldsSeq(pgtest.Query(p.t, p.url, `
		select schemaname || '.' || tablename from pg_tables where schemaname in ('idocdb', 'person') and tablename <> 'originals' order by 1`)) {
		if rows := pgtest.Query(p.t, p.url, "table "+table); strings.Contains(rows, text) || strings.Contains(rows, fmt.Sprintf("%x", text)) {
			got = append(got, table)
		}
	}
	for chunk := range strings.FieldsSeq(pgtest.Query(p.t, p.url, "select encode(data, 'hex') from idocdb.originals")) {
		var data []byte
		_, err := fmt.Sscanf(chunk, "%x", &data)
		check(p.t, err)
		raw, err := s2.Decode(nil, data)
		if check(p.t, err); strings.Contains(string(raw), text) {
			got = append(got, "originals")
		}
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		p.t.Errorf("%s is in %v, want %v", text, got, want)
	}
}

func (p people) erased(want store.Erased) func(store.Erased, error) {
	return func(got store.Erased, err error) {
		p.t.Helper()
		check(p.t, err)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			p.t.Errorf("erased (-want +got):\n%s", diff)
		}
	}
}

func TestDeleteLeavesNoTrace(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs many statements")
	}
	p, ctx := newPeople(t), t.Context()
	a := person("a", "A")
	b := person("b", "B")
	c := person("c", "C")
	d := person("d", "D")
	p.load(messageOf(person("SECRET", "SECRET old"), a), inbound.Options{})
	p.load(messageOf(b, person("SECRET", "SECRET old")), inbound.Options{})
	p.load(messageOf(person("SECRET", "SECRET new")), inbound.Options{OnConflict: record.ConflictReplace})
	p.load(messageOf(person("SECRET", "SECRET conflict"), c), inbound.Options{})
	p.load("<person><id>SECRET</id><age>SECRET</age></person>", inbound.Options{})
	p.load(messageOf(d), inbound.Options{})
	target, err := outbound.ToFolder(t.TempDir())
	check(t, err)
	first := store.Selection{IDs: []int64{1}}
	_, err = outbound.Dispatch(ctx, p.Store, first, target, outbound.DispatchOptions{})
	check(t, err)
	pgtest.Query(t, p.url, "alter table person.home disable trigger _cascade_delete; delete from person.home where _doc = 1")
	everywhere := []string{"idocdb.documents", "idocdb.outbox", "idocdb.rejects", "person.document", "person.street", "originals"}
	p.expectIn("SECRET", everywhere...)

	want := store.Erased{Documents: 1, Rejects: 2, Originals: 5, OutboxEntries: 1, Neighbours: 3}
	for id := range strings.FieldsSeq(pgtest.Query(t, p.url, "select _doc from person.document where id in ('a', 'b', 'c') order by 1")) {
		var n int64
		_, err = fmt.Sscan(id, &n)
		check(t, err)
		want.NeighbourIDs = append(want.NeighbourIDs, n)
	}
	p.erased(want)(p.Delete(ctx, first, func(store.Erased) bool { return false }))
	p.expectIn("SECRET", everywhere...)
	p.erased(want)(p.Delete(ctx, first, nil))
	p.expectIn("SECRET")
	p.expectIn("<!--D-->", "person.document", "originals")
	p.exports(messageOf(a) + messageOf(b) + messageOf(c) + messageOf(d))
}

func TestDeleteFindsWhatSQLLeftBehind(t *testing.T) {
	pgtest.Thorough(t)
	for _, script := range []string{"delete from person.document", "drop schema person cascade"} {
		t.Run(script, func(t *testing.T) {
			p := newPeople(t)
			p.load(person("SECRET", "SECRET"), inbound.Options{})
			pgtest.Query(t, p.url, script)
			if _, err := p.Delete(t.Context(), store.Selection{IDs: []int64{1, 2}}, nil); err == nil || err.Error() != "there is no document 2" {
				t.Errorf("with an unknown id: %v", err)
			}
			p.erased(store.Erased{Documents: 1, Originals: 1})(p.Delete(t.Context(), store.Selection{IDs: []int64{1}}, nil))
			p.expectIn("SECRET")
		})
	}
}

func TestDeleteFindsTheSameBytesRejectedWhole(t *testing.T) {
	pgtest.Thorough(t)
	p, message := newPeople(t), person("SECRET", "SECRET")
	p.load(message, inbound.Options{})
	files, err := inbound.Find(t.Context(), []string{"-"}, strings.NewReader(message))
	check(t, err)
	defer files.Close()
	files.Encoding = "UTF-16LE"
	_, err = inbound.Ingest(t.Context(), p.Store, files.Inputs(), inbound.Options{})
	check(t, err)
	p.erased(store.Erased{Documents: 1, Rejects: 1, Originals: 2})(p.Delete(t.Context(), store.Selection{All: true}, nil))
	p.expectIn("SECRET")
}

func TestPruneKeepsRejectsUntilTheyAreDeleted(t *testing.T) {
	p := newPeople(t)
	ctx := t.Context()
	a := person("a", "A")
	p.load(messageOf(a, "<person><age>SECRET</age></person>"), inbound.Options{})
	p.load("<person>SECRET", inbound.Options{})
	p.erased(store.Erased{})(p.Prune(ctx, time.Now().Add(-time.Hour), nil))
	p.erased(store.Erased{Originals: 1, Neighbours: 1, NeighbourIDs: []int64{1}, Changes: 1, IntakeRows: 2})(p.Prune(ctx, time.Now().Add(time.Hour), nil))
	p.expectIn("SECRET", "idocdb.rejects", "originals")
	p.erased(store.Erased{Rejects: 2, Originals: 1})(p.DeleteRejects(ctx, store.RejectFilter{All: true}, nil))
	p.expectIn("SECRET")
	p.exports(messageOf(a))
}

func TestDeleteDuringALoad(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs many statements")
	}
	p := newPeople(t)
	var persons []string
	for i := range 3000 {
		persons = append(persons, person(fmt.Sprint("p", i), "SECRET"))
	}
	var deleting sync.WaitGroup
	p.load(messageOf(persons...), inbound.Options{Progress: func(int64) {
		deleting.Go(func() {
			if _, err := p.Delete(t.Context(), store.Selection{All: true}, nil); err != nil {
				t.Error(err)
			}
		})
	}})
	deleting.Wait() // the last one began after the last commit
	p.expectIn("SECRET")
	p.load(messageOf(persons...), inbound.Options{})
	p.exports(messageOf(persons...))
}

func TestErasingEverythingMustBeAskedFor(t *testing.T) {
	p, ctx := newPeople(t), t.Context()
	p.load(messageOf(person("a", "A"), "<person><age>old</age></person>"), inbound.Options{})
	var none []int64
	_, documents := p.Delete(ctx, store.Selection{IDs: none}, nil)
	_, pruned := p.PruneDocuments(ctx, store.Selection{IDs: none}, time.Time{}, nil)
	_, rejects := p.DeleteRejects(ctx, store.RejectFilter{IDs: none}, nil)
	for _, err := range []error{documents, pruned, rejects} {
		if !errors.Is(err, store.ErrNothingSelected) {
			t.Errorf("got %v", err)
		}
	}
	p.erased(store.Erased{})(p.Delete(ctx, store.Selection{IDs: []int64{}}, nil))
	p.expectIn("old", "idocdb.rejects", "originals")
	p.exports(messageOf(person("a", "A")))
}

func TestDeleteRefusesToLeaveRowsInARenamedSchema(t *testing.T) {
	pgtest.Thorough(t)
	p, first := newPeople(t), store.Selection{IDs: []int64{1}}
	p.load(person("SECRET", "SECRET"), inbound.Options{})
	pgtest.Query(t, p.url, "alter schema person rename to archive")
	if _, err := p.Delete(t.Context(), first, nil); err == nil || !strings.Contains(err.Error(), "document 1 has rows in the schema archive") {
		t.Errorf("got %v", err)
	}
	pgtest.Query(t, p.url, "alter schema archive rename to person")
	p.erased(store.Erased{Documents: 1, Originals: 1})(p.Delete(t.Context(), first, nil))
	p.expectIn("SECRET")
}

func TestPruneRemovesTextThatEditsReplaced(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs many statements")
	}
	p := newPeople(t)
	ctx := t.Context()
	first := store.Selection{IDs: []int64{1}}
	secret := "<person><id>SECRET</id><age>007</age><home><street><![CDATA[SECRET]]></street><street>SECRET<br/>too</street></home></person>"
	p.load(messageOf(secret, person("b", "B")), inbound.Options{})
	p.load(secret, inbound.Options{})
	target, err := outbound.ToFolder(t.TempDir())
	check(t, err)
	_, err = outbound.Dispatch(ctx, p.Store, store.Selection{}, target, outbound.DispatchOptions{})
	check(t, err)
	pgtest.Query(t, p.url, "update person.document set id = 'a' where _doc = 1; update person.street set street = 'gone' where _doc = 1")
	everywhere := []string{"idocdb.documents", "idocdb.outbox", "person.street", "originals"}
	p.expectIn("SECRET", everywhere...)

	p.erased(store.Erased{})(p.PruneDocuments(ctx, first, time.Now().Add(-time.Hour), nil))
	want := store.Erased{Originals: 2, Residues: 2, Bodies: 1, Neighbours: 2, NeighbourIDs: []int64{1, 2}}
	p.erased(want)(p.PruneDocuments(ctx, first, time.Time{}, func(store.Erased) bool { return false }))
	p.expectIn("SECRET", everywhere...)
	p.erased(want)(p.PruneDocuments(ctx, first, time.Time{}, nil))
	p.expectIn("SECRET")
	p.exports(messageOf("<person><id>a</id><age>007</age><home><street>gone</street><street>gone</street></home></person>", person("b", "B")))

	p.erased(store.Erased{Bodies: 1})(p.PruneDocuments(ctx, store.Selection{All: true}, time.Time{}, nil))
	sent, err := outbound.Dispatch(ctx, p.Store, store.Selection{}, target, outbound.DispatchOptions{})
	if check(t, err); sent.Sent != 1 || sent.Unchanged != 1 {
		t.Errorf("only the edited document is due, but: %+v", sent)
	}
}

func TestPruneNamesTheRejectsThatItKeeps(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load(person("a", "A"), inbound.Options{})
	p.load(person("a", "SECRET"), inbound.Options{})
	p.erased(store.Erased{Originals: 2, Neighbours: 1, NeighbourIDs: []int64{1}, KeptRejects: []int64{1}})(
		p.PruneDocuments(t.Context(), store.Selection{Type: "person"}, time.Time{}, nil))
	p.expectIn("SECRET", "idocdb.rejects")
}
