package pg_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/record"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

func TestWhatWasPrunedStaysPruned(t *testing.T) {
	pgtest.Thorough(t)
	secret := person("a", "SECRET")
	var large strings.Builder // its original is stored in batches of its own, ahead of its documents
	for i := range 45 {
		large.WriteString(person(fmt.Sprint(i), strings.Repeat("x", 100_000)))
	}
	prunes := map[string]func(people) (store.Erased, error){
		"by id": func(p people) (store.Erased, error) {
			return p.PruneDocuments(p.t.Context(), store.Selection{IDs: []int64{1}}, time.Time{}, nil)
		},
		"by age": func(p people) (store.Erased, error) { return p.Prune(p.t.Context(), time.Now().Add(time.Hour), nil) },
	}
	for name, prune := range prunes {
		t.Run(name, func(t *testing.T) {
			p := newPeople(t)
			p.load(strings.Replace(secret, "<!--SECRET-->", "", 1), inbound.Options{})
			pgtest.Query(t, p.url, "update person.street set street = 'removed'")
			check(t, second(prune(p)))
			retries := []string{strings.Replace(secret, "<!--SECRET-->", "", 1), secret, secret, messageOf(person("b", "NEW"), secret), messageOf(secret, large.String())}
			for _, message := range retries {
				p.load(message, inbound.Options{OnConflict: record.ConflictKeep})
				p.expectIn("SECRET")
			}
			// A document does not count as pruned for having come with one.
			p.load(messageOf(person("b", "NEW"), person("c", "OTHER")), inbound.Options{})
			p.expectIn("OTHER", "person.document", "person.street", "originals")
		})
	}
}

func TestADeletedDocumentGetsItsOriginalBack(t *testing.T) {
	pgtest.Thorough(t)
	p, message := newPeople(t), messageOf(person("a", "FIRST"), person("b", "B"))
	p.load(message, inbound.Options{})
	check(t, second(p.Delete(t.Context(), store.Selection{IDs: []int64{1}}, nil)))
	p.load(message, inbound.Options{})
	p.expectIn("FIRST", "person.document", "person.street", "originals")
}

func TestPruneNamesAnInvalidTextOrRemovesIt(t *testing.T) {
	pgtest.Thorough(t)
	p, all := newPeople(t), store.Selection{All: true}
	check(t, second(remap.Apply(t.Context(), p.Store, parse(t, strings.Replace(personMapping, "age: integer", "age: {format: integer, invalid: keep}", 1)), remap.Options{})))
	p.load("<person><id>a</id><age>SECRET</age></person>", inbound.Options{})
	pgtest.Query(t, p.url, "update person.document set age = null")

	kept := record.NoteCount{Mapping: "person", ResidueNote: record.ResidueNote{Path: "age", Kind: record.KeptInvalid}, Documents: 1}
	p.erased(store.Erased{Originals: 1, Neighbours: 1, NeighbourIDs: []int64{1}, KeptInvalid: []record.NoteCount{kept}})(p.PruneDocuments(t.Context(), all, time.Time{}, nil))
	p.exports("<person><id>a</id><age>SECRET</age></person>")

	if _, err := p.PruneDocuments(t.Context(), all, time.Time{}, nil, "aeg"); err == nil || !strings.Contains(err.Error(), `no column for "aeg"`) {
		t.Errorf("got %v", err)
	}
	p.erased(store.Erased{Residues: 1})(p.PruneDocuments(t.Context(), all, time.Time{}, nil, "age"))
	p.exports("<person><id>a</id></person>")
	p.expectIn("SECRET")
}

func TestRejectsFollowANewKey(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	of := func(age int, street string) string {
		return strings.Replace(person("a", street), "</id>", fmt.Sprintf("</id><age>%d</age>", age), 1)
	}
	p.load(of(30, "first"), inbound.Options{})
	p.load(of(30, "SECRET"), inbound.Options{})
	p.load(of(40, "OTHER"), inbound.Options{})
	check(t, second(remap.Apply(t.Context(), p.Store, parse(t, strings.Replace(personMapping, "key: [id]", "key: [age, id]", 1)), remap.Options{})))
	p.erased(store.Erased{Documents: 1, Rejects: 1, Originals: 2, LeftRejects: 1})(p.Delete(t.Context(), store.Selection{Type: "person"}, nil))
	p.expectIn("SECRET")
	p.expectIn("OTHER", "idocdb.rejects", "originals")
}

func TestDeleteFindsAnIDocThatCameBeforeItsMapping(t *testing.T) {
	p := newPeople(t)
	idoc := func(text string) string {
		return "<Z><IDOC><EDI_DC40><MANDT>1</MANDT><DOCNUM>007</DOCNUM><SNDPRN>A</SNDPRN></EDI_DC40><T>" + text + "</T></IDOC></Z>"
	}
	p.load(idoc("SECRET"), inbound.Options{})
	check(t, p.Register(t.Context(), parse(t, `{name: z, idoc: Z, key: [EDI_DC40/SNDPRN, EDI_DC40/MANDT, EDI_DC40/DOCNUM],
  elements: {EDI_DC40: {elements: {MANDT: text, DOCNUM: text, SNDPRN: text}}, T: text}}`)))
	p.load(idoc("later"), inbound.Options{})
	p.erased(store.Erased{Documents: 1, Rejects: 1, Originals: 2})(p.Delete(t.Context(), store.Selection{IDs: []int64{1}}, nil))
	p.expectIn("SECRET")
}

func TestNoNameOfADeletedRejectStays(t *testing.T) {
	pgtest.Thorough(t)
	for name, remove := range map[string]func(people){
		"delete": func(p people) {
			// Loads at the same time leave several rows for one count.
			pgtest.Query(p.t, p.url, "insert into idocdb.totals select subject, n from idocdb.totals, unnest('{2, -2}'::int[]) n")
			check(p.t, second(p.DeleteRejects(p.t.Context(), store.RejectFilter{All: true}, nil)))
		},
		"SQL": func(p people) { pgtest.Query(p.t, p.url, "delete from idocdb.rejects") },
	} {
		t.Run(name, func(t *testing.T) {
			p := newPeople(t)
			p.load("<SECRET><IDOC><EDI_DC40><DOCNUM>1</DOCNUM></EDI_DC40></IDOC></SECRET>", inbound.Options{})
			const named = "select count(*) > 0 from idocdb.totals where subject::text like '%SECRET%'"
			before := pgtest.Query(t, p.url, named)
			if remove(p); before != "t" || pgtest.Query(t, p.url, named) != "f" {
				t.Errorf("the totals are %s", pgtest.Query(t, p.url, "table idocdb.totals"))
			}
		})
	}
}
