package pg_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/outbound"
	"example.com/idocdb/store"
)

func (p people) connect() *pgx.Conn {
	p.t.Helper()
	conn, err := pgx.Connect(p.t.Context(), p.url)
	check(p.t, err)
	p.t.Cleanup(func() { _ = conn.Close(p.t.Context()) })
	return conn
}

func TestTablesAgreeWithTheExport(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it needs a database for each of many cases")
	}
	const (
		homeA, homeB = "<home><street>A</street></home>", "<home><street>B</street></home>"
		start, end   = "<person><id>a</id>", "</person>"
		refused      = "has no row with this _doc and _seq"
	)
	for name, c := range map[string]struct{ sql, want string }{
		"delete a row":      {"delete from home where _seq = 1", homeB},
		"truncate":          {"truncate home", ""},
		"renumber a row":    {"update home set _seq = 3 where _seq = 1", homeB + homeA},
		"a new row":         {"delete from home where _seq = 1; insert into home (_doc, _seq) values (1, 1)", "<home/>" + homeB},
		"put a row back":    {"with d as (delete from home returning *) insert into home select * from d", homeA + homeB},
		"move a child":      {"update street set _parent = 2", "<home/><home><street>A</street><street>B</street></home>"},
		"a child first":     {"delete from home; insert into street (_doc, _parent, street) values (1, 7, 'A'); insert into home (_doc, _seq) values (1, 7)", homeA},
		"insert and delete": {"insert into street (_doc, _parent) values (1, 7); delete from street where _parent = 7", homeA + homeB},

		"no such parent":     {"insert into street (_doc, _parent) values (1, 7)", refused},
		"no _parent":         {"insert into street (_doc) values (1)", refused},
		"no such document":   {"insert into home (_doc) values (9)", refused},
		"move below nothing": {"update street set _parent = 7", refused},
		"insert and move":    {"insert into street (_doc, _seq, _parent) values (1, 8, 7); update street set _seq = 9 where _seq = 8", refused},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPeople(t)
			p.load(start+homeA+homeB+end, inbound.Options{})
			_, err := p.connect().Exec(t.Context(), "set search_path = person; "+c.sql)
			if c.want == refused {
				if err == nil || !strings.Contains(err.Error(), refused) {
					t.Errorf("got %v", err)
				}
				return
			}
			check(t, err)
			p.exports(start + c.want + end)
			verified, err := outbound.Verify(t.Context(), p.Store, store.Selection{}, outbound.Options{})
			if check(t, err); len(verified.Orphans) > 0 {
				t.Error(verified.Orphans)
			}
		})
	}
}

func TestDeletingADocumentsRowDeletesAllItsRows(t *testing.T) {
	p := newPeople(t)
	p.load(messageOf(person("a", "A"), person("b", "B")), inbound.Options{})
	if got := pgtest.Query(t, p.url, "delete from person.document where id = 'a'; select string_agg(street, '') from person.street"); got != "B" {
		t.Errorf("the streets are %q", got)
	}
}

func TestADeleteWaitsForAnInsertBelowItsRow(t *testing.T) {
	pgtest.Thorough(t)
	p, ctx := newPeople(t), t.Context()
	p.load(person("a", "A"), inbound.Options{})
	inserter, deleter := p.connect(), p.connect()
	_, err := inserter.Exec(ctx, "begin; set constraints all immediate; insert into person.street (_doc, _parent) values (1, 1)")
	check(t, err)
	deleted := make(chan error)
	go func() {
		_, err := deleter.Exec(ctx, "delete from person.home")
		deleted <- err
	}()
	for pgtest.Query(t, p.url, "select count(*) from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()") == "0" {
		select {
		case err := <-deleted:
			t.Fatalf("the delete did not wait: %v", err)
		case <-time.After(10 * time.Millisecond):
		}
	}
	_, err = inserter.Exec(ctx, "commit")
	check(t, err)
	check(t, <-deleted)
	if got := pgtest.Query(t, p.url, "select count(*) from person.street"); got != "0" {
		t.Errorf("%s streets are left", got)
	}
}

func TestOrphansAreListedBySelection(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	p.load(messageOf(person("a", "A"), person("b", "B")), inbound.Options{})
	pgtest.Query(t, p.url, "alter table person.home disable trigger _cascade_delete; delete from person.home where _doc = 2")
	for _, c := range []struct {
		sel  store.Selection
		want int
	}{{store.Selection{}, 1}, {store.Selection{IDs: []int64{1}}, 0}, {store.Selection{Where: "id = 'a'"}, 0}, {store.Selection{Where: "id = 'b'"}, 1}} {
		verified, err := outbound.Verify(t.Context(), p.Store, c.sel, outbound.Options{})
		orphans := verified.Orphans
		if check(t, err); len(orphans) != c.want || c.want > 0 && !strings.HasPrefix(orphans[0].String(), "person.street has 1 orphan row") {
			t.Errorf("%+v: got %v", c.sel, orphans)
		}
	}
}

func TestAColumnIsClearedWhenItsSourceChanges(t *testing.T) {
	pgtest.Thorough(t)
	p := newPeople(t)
	check(t, p.Register(t.Context(), parse(t, `
name: d
document: //d
namespaces: {xsi: "http://www.w3.org/2001/XMLSchema-instance"}
elements:
  code: text
  price: decimal
  sum: {format: decimal, elements: {"@xsi:nil": 'flag("true", "false")'}}
derive:
  region: code | cut(0, 2)
  tag: [code, price]`)))
	const d = `<d><code>DE01</code><price>1.5</price><sum xsi:nil="true"/></d>`
	p.load(`<all xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">`+d+d+"</all>", inbound.Options{})
	for set, want := range map[string]string{
		"code = 'FR01'":                  "||t",
		"code = null":                    "||t",
		"code = 'DE01'":                  "DE|DE011.5|t",
		"price = 1.50":                   "DE||t",
		"code = 'FR01', region = 'FR'":   "FR||t",
		"code = 'DE02', region = 'DE'":   "DE||t",
		"code = 'DE02', tag = tag":       "|DE011.5|t",
		"code = 'DE02', region = null":   "||t",
		"region = 'XX'":                  "XX|DE011.5|t",
		"sum = 5":                        "DE|DE011.5|",
		"price = 2, code = 'X', sum = 5": "||",
	} {
		if got := pgtest.Query(t, p.url, "begin; update d.document set "+set+"; select distinct region, tag, nil from d.document"); got != want {
			t.Errorf("set %s: got %q, want %q", set, got, want)
		}
	}
}
