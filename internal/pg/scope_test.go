package pg_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

// hideFiles makes the file of every table seem empty, as on the coordinator of Citus. The function
// takes the place of PostgreSQL's own, since its parameter fits better.
func (p people) hideFiles() {
	p.t.Helper()
	const hide = `create function public.pg_relation_size(oid) returns bigint return 0;
		select pg_relation_size(oid) from pg_class where oid = 'person.street'::regclass`
	if got := pgtest.Query(p.t, p.url, hide); got != "0" {
		p.t.Fatalf("the size is %s", got)
	}
}

func TestAnEmptyFileDoesNotMeanThatThereAreNoRows(t *testing.T) {
	pgtest.Thorough(t)
	for name, test := range map[string]func(people){
		"export": func(p people) { p.exports(person("a", "SECRET")) },
		"verify": func(p people) {
			v, err := outbound.Verify(p.t.Context(), p.Store, store.Selection{}, outbound.Options{})
			if check(p.t, err); v.Intact != 1 {
				p.t.Errorf("got %+v", v)
			}
		},
		"delete": func(p people) {
			p.erased(store.Erased{Documents: 1, Originals: 1})(p.Delete(p.t.Context(), store.Selection{All: true}, nil))
			p.expectIn("SECRET")
		},
		"apply": func(p people) {
			_, err := remap.Apply(p.t.Context(), p.Store, parse(p.t, strings.Replace(personMapping, "table: street, ", "", 1)), remap.Options{})
			if check(p.t, err); pgtest.Query(p.t, p.url, "select street from person.home") != "SECRET" {
				p.t.Error("the street is lost")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPeople(t)
			p.load(person("a", "SECRET"), inbound.Options{})
			p.hideFiles()
			test(p)
		})
	}
}

// The reader waits for the last table, so it has asked all the others by then.
func TestEmptyTablesAreAskedAFewAtATime(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	var mapping strings.Builder
	mapping.WriteString("name: wide\ndocument: /wide\nelements:\n")
	for i := range 100 {
		fmt.Fprintf(&mapping, "  t%d: {table: t%[1]d, format: text}\n", i)
	}
	check(t, p.Register(t.Context(), parse(t, mapping.String())))
	const document = "<wide><t0>a</t0><t40>b</t40><t99>c</t99></wide>"
	p.load(document, inbound.Options{})
	p.hideFiles()
	release := p.hold("reindex table wide.t99") // only a query needs the index
	exported := p.background(func(context.Context) error { p.exports(document); return nil })
	p.waitForALockRequest()
	const fewLocks = `select count(*) < 64 from pg_locks where pid = (select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock')`
	if pgtest.Query(t, p.url, fewLocks) != "t" {
		t.Error("the reader holds more than its share of the server's locks")
	}
	release()
	exported()
}

// The reader finds the tables empty, then a document arrives, and the reader takes its snapshot. The tables change before it asks them.
func TestATableThatIsRewrittenAfterTheSnapshotIsNotTakenForEmpty(t *testing.T) {
	pgtest.Thorough(t)
	for statement, want := range map[string]string{
		"alter table person.home add own float default random()":    "<id>a</id>\n  <home/>",
		"cluster person.home using home_pkey":                       "<id>a</id>\n  <home/>",
		"truncate person.home; update person.document set id = 'b'": "<id>b</id>",
	} {
		t.Run(statement, func(t *testing.T) {
			p := newPeople(t)
			// As in hideFiles. The reader calls it for each table, the street last, so it can be held between its guess and its snapshot.
			pgtest.Query(t, p.url, `create function public.pg_relation_size(oid) returns bigint
				return (select 0 from pg_advisory_xact_lock_shared($1::bigint))`)
			release := p.hold("select pg_advisory_xact_lock('person.street'::regclass::bigint)")
			exported := p.background(func(context.Context) error {
				p.exports(`<?xml version="1.0" encoding="UTF-8"?>` + "\n<person>\n  " + want + "\n</person>\n")
				return nil
			})
			p.waitForALockRequest()
			_, err := p.connect().Exec(t.Context(), "insert into person.document (id) values ('a'); insert into person.home (_doc) values (1)")
			check(t, err)
			rewriter := p.connect()
			_, err = rewriter.Exec(t.Context(), "begin; "+statement)
			check(t, err)
			release()
			const waitsForTable = `select exists (select from pg_stat_activity where datname = current_database() and wait_event = 'relation')`
			p.waitUntil(waitsForTable)
			_, err = rewriter.Exec(t.Context(), "commit")
			check(t, err)
			exported()
		})
	}
}
