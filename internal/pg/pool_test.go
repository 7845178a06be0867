package pg_test

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/remap"
	"example.com/idocdb/reselect"
	"example.com/idocdb/store"
)

func withParameter(t *testing.T, address, name, value string) string {
	t.Helper()
	u, err := url.Parse(address)
	check(t, err)
	parameters := u.Query()
	parameters.Set(name, value)
	u.RawQuery = strings.ReplaceAll(parameters.Encode(), "+", "%20")
	return u.String()
}

// useEverything takes documents through each kind of operation.
func useEverything(t *testing.T, s *store.Store, url string) {
	t.Helper()
	p := people{s, t, url}
	ctx, m := p.unlessStuck(), parse(t, orderMapping)
	const order = "<order><day>20260201</day><amount>1.50</amount><at>20260201083000</at><partner><role>AG</role></partner></order>"
	check(t, s.Register(ctx, m))
	report, err := reselect.Run(ctx, s, []*metadata.Mapping{m}, inbound.Bytes("in.xml", []byte(order)), reselect.Options{})
	if check(t, err); len(report.Findings) > 0 {
		t.Errorf("reselect: %+v", report.Findings)
	}
	for _, message := range []string{order, order + " ", "<order><day>soon</day></order>", "<order"} {
		p.load(message, inbound.Options{})
	}
	p.exports(order)
	if got := pgtest.Query(t, url, `select day, at from "order".document`); got != "2026-02-01|2026-02-01 07:30:00+00" {
		t.Errorf("the columns are %s", got)
	}
	_, err = remap.Apply(ctx, s, parse(t, strings.Replace(orderMapping, "day: date", "day: text", 1)), remap.Options{})
	check(t, err)
	_, err = inbound.Replay(ctx, s, store.RejectFilter{}, "", inbound.Options{})
	check(t, err)
	pgtest.Query(t, url, `update "order".document set amount = 2 where _doc = 1`)
	verified, err := outbound.Verify(ctx, s, store.Selection{}, outbound.Options{})
	if check(t, err); verified.Intact != 1 || verified.Edited != 1 || len(verified.Changed[0].Changes) != 1 {
		t.Errorf("verify: %+v", verified)
	}
	page, err := s.Search(ctx, store.Search{From: time.Now().Add(-time.Hour), Limit: 5})
	if check(t, err); len(page.Documents) != 2 {
		t.Errorf("search: %+v", page)
	}
	_, err = s.PruneDocuments(ctx, store.Selection{All: true}, time.Now().Add(time.Hour), nil)
	check(t, err)
	p.erased(store.Erased{Documents: 2, LeftRejects: 1})(s.Delete(ctx, store.Selection{All: true}, nil))
}

func TestOneConnectionIsEnough(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	url := pgtest.URL(t)
	s, err := store.Open(t.Context(), withParameter(t, url, "pool_max_conns", "1"), store.Options{})
	check(t, err)
	defer s.Close()
	useEverything(t, s, url)
	if got := pgtest.Query(t, url, `select count(*) from pg_stat_activity where datname = current_database() and application_name = 'idocdb'`); got != "1" {
		t.Errorf("there are %s connections", got)
	}
}

func TestTheURLMayAskForPreparedStatements(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	url := withParameter(t, pgtest.URL(t), "pool_max_conns", "1")
	for url, want := range map[string]bool{url: false, withParameter(t, url, "default_query_exec_mode", "cache_statement"): true} {
		s, err := store.Open(t.Context(), url, store.Options{})
		check(t, err)
		var got bool
		check(t, pg.Of(s).Pool().QueryRow(t.Context(), "select exists (select from pg_prepared_statements)").Scan(&got))
		if s.Close(); got != want {
			t.Errorf("%s: it has prepared statements: %t", url, got)
		}
	}
}

func TestACallersPoolIsUsedAsItIs(t *testing.T) {
	pgtest.Thorough(t)
	slow(t)
	// In the last two modes, pgx itself needs ISO dates.
	for mode, style := range map[string]string{"cache_statement": "German", "describe_exec": "SQL", "exec": "ISO", "simple_protocol": "ISO"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			url := pgtest.URL(t)
			config, err := pgxpool.ParseConfig(withParameter(t, url, "default_query_exec_mode", mode))
			check(t, err)
			config.MaxConns = 1
			config.ConnConfig.RuntimeParams["datestyle"], config.ConnConfig.RuntimeParams["timezone"] = style, "Asia/Tokyo"
			pool, err := pgxpool.NewWithConfig(t.Context(), config)
			check(t, err)
			defer pool.Close()
			s, err := store.OpenPool(t.Context(), pool, store.Options{})
			check(t, err)
			useEverything(t, s, url)
			s.Close()

			var settings string
			check(t, pool.QueryRow(t.Context(), `
				select concat_ws(' ', current_setting('datestyle'), current_setting('timezone'), current_setting('lock_timeout'), current_setting('enable_seqscan'))`).Scan(&settings))
			if !strings.HasPrefix(settings, style) || !strings.HasSuffix(settings, " Asia/Tokyo 0 on") {
				t.Errorf("the pool's settings are now %s", settings)
			}
		})
	}
}

// documentedRoles creates the roles as docs/operations.md says, and returns a URL for each.
func documentedRoles(t *testing.T, url string) (loader, reader string) {
	t.Helper()
	if pgtest.Query(t, url, "show is_superuser") != "on" {
		t.Skip("it creates roles, and so needs a superuser")
	}
	page, err := os.ReadFile("../../docs/operations.md")
	check(t, err)
	database := pgtest.Query(t, url, "select current_database()")
	script := regexp.MustCompile("(?s)```sql\n(create role.*?)```").FindSubmatch(page)[1]
	pgtest.Query(t, url, fmt.Sprintf("revoke all on database %s from public;", database)+regexp.MustCompile(`\bedi`).ReplaceAllString(string(script), database))
	t.Cleanup(func() {
		pgtest.Query(t, url, fmt.Sprintf("drop owned by %s_reader; drop owned by %[1]s_loader cascade; drop role %[1]s_loader, %[1]s_reader", database))
	})
	return withParameter(t, url, "role", database+"_loader"), withParameter(t, url, "role", database+"_reader")
}

func openPeople(t *testing.T, url string) people {
	t.Helper()
	s, err := store.Open(t.Context(), url, store.Options{})
	check(t, err)
	t.Cleanup(s.Close)
	return people{s, t, url}
}

func TestTheDocumentedRoles(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	loaderURL, readerURL := documentedRoles(t, pgtest.URL(t))
	loader := openPeople(t, loaderURL)
	useEverything(t, loader.Store, loaderURL)
	check(t, loader.Register(t.Context(), parse(t, personMapping)))
	loader.load(person("a", "A"), inbound.Options{})

	reader := openPeople(t, readerURL)
	reader.exports(person("a", "A"))
	_, err := outbound.Verify(t.Context(), reader.Store, store.Selection{}, outbound.Options{})
	check(t, err)
	_, err = reader.Counts(t.Context())
	check(t, err)
	_, err = reader.Changes(t.Context(), 0, 1)
	check(t, err)
	if found, err := reader.Find(t.Context(), "in.xml", 10); err != nil || len(found.Matches) == 0 {
		t.Errorf("got %+v, %v", found, err)
	}
	if _, err := inbound.Ingest(t.Context(), reader.Store, inbound.Bytes("in.xml", []byte(person("b", "B"))), inbound.Options{}); err == nil {
		t.Error("the reader has loaded a document")
	}
}

func TestRowLevelSecurityIsNamedAndHidesNothing(t *testing.T) {
	pgtest.Thorough(t)
	t.Parallel()
	url := pgtest.URL(t)
	loaderURL, _ := documentedRoles(t, url)
	p, ctx := openPeople(t, loaderURL), t.Context()
	check(t, p.Register(ctx, parse(t, personMapping)))
	p.load(person("a", "A"), inbound.Options{})
	pgtest.Query(t, url, "alter table person.street enable row level security")
	p.load(person("b", "B"), inbound.Options{}) // it does not apply to the owner
	pgtest.Query(t, url, "alter table person.street force row level security")

	errs := map[string]error{}
	_, errs["ingest"] = inbound.Ingest(ctx, p.Store, inbound.Bytes("in.xml", []byte(person("c", "C"))), inbound.Options{})
	_, errs["export"] = outbound.Export(ctx, p.Store, store.Selection{}, outbound.Stream(&strings.Builder{}), outbound.Options{})
	_, errs["delete"] = p.Delete(ctx, store.Selection{All: true}, nil)
	_, errs["apply"] = remap.Apply(ctx, p.Store, parse(t, strings.Replace(personMapping, "age: integer", "age: text", 1)), remap.Options{})
	for name, err := range errs {
		if err == nil || !strings.Contains(err.Error(), "row-level security") || !strings.Contains(err.Error(), "BYPASSRLS") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if got := pgtest.Query(t, url, "select count(*), (select count(*) from idocdb.rejects) from person.street"); got != "2|0" {
		t.Errorf("streets and rejects: %s", got)
	}
}
