package server_test

import (
	"flag"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/metadata"
	"example.com/idocdb/outbound"
	"example.com/idocdb/server"
	"example.com/idocdb/store"
)

var growTo = flag.Int("grow-to", 20_000, "how many messages the test of growth ends with")

// grown is a database that gets statistics only when it is told to. Its store has one connection, which reports what it reads.
type grown struct {
	t        *testing.T
	pool     *pgxpool.Pool
	store    *store.Store
	messages int
}

func (g *grown) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *grown) sql(script string) {
	g.t.Helper()
	_, err := g.pool.Exec(g.t.Context(), script)
	g.check(err)
}

// growTo adds messages of one document, of which a tenth are rejected and all others are sent. They are all old, and pruned.
func (g *grown) growTo(count int) {
	var joined strings.Builder
	for ; g.messages < count; g.messages++ {
		day := "20260131"
		if g.messages%10 == 0 {
			day = "soon"
		}
		fmt.Fprintf(&joined, "<?xml version=\"1.0\"?><slip><id>%d</id><day>%s</day><line>a</line><line>b</line></slip>\n", g.messages+1, day)
	}
	_, err := inbound.Ingest(g.t.Context(), g.store, inbound.Bytes("in.xml", []byte(joined.String())), inbound.Options{})
	g.check(err)
	g.sql(`insert into idocdb.outbox (document, destination, state, name, content_type, digest, body)
		select id, 'partner', 'sent', '', '', digest, '' from idocdb.documents d where not exists (select from idocdb.outbox where document = d.id)`)
	_, err = g.store.Prune(g.t.Context(), time.Now(), nil)
	g.check(err)
	g.sql("vacuum idocdb.messages, idocdb.outbox, idocdb.changes") // as autovacuum would, after so many deletions
}

// pages counts reads by table or index.
type pages map[string]int64

func (p pages) total() (total int64) {
	for _, n := range p {
		total += n
	}
	return total
}

// cost returns what a job reads, the second time that it runs.
func (g *grown) cost(job func() error) pages {
	g.t.Helper()
	g.check(job())
	read := pages{}
	for _, sign := range []int64{-1, 1} {
		g.sql("select pg_stat_force_next_flush()")
		rows, _ := g.pool.Query(g.t.Context(), `
			select relname, pg_stat_get_blocks_fetched(oid) from pg_class where relnamespace in ('idocdb'::regnamespace, 'slip'::regnamespace)`)
		var name string
		var n int64
		g.check(second(pgx.ForEachRow(rows, []any{&name, &n}, func() error { read[name] += sign * n; return nil })))
		if sign < 0 {
			g.check(job())
		}
	}
	maps.DeleteFunc(read, func(_ string, n int64) bool { return n == 0 })
	return read
}

func TestSmallJobsDoNotGrowWithTheDatabase(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it stores many messages")
	}
	t.Parallel()
	ctx := t.Context()
	g := &grown{t: t}
	config, err := pgxpool.ParseConfig(pgtest.URL(t))
	g.check(err)
	config.MaxConns = 1
	g.pool, err = pgxpool.NewWithConfig(ctx, config)
	g.check(err)
	defer g.pool.Close()
	g.store, err = store.OpenPool(ctx, g.pool, store.Options{})
	g.check(err)
	m, err := metadata.Parse("slip.yaml", []byte("{name: slip, document: /slip, key: [id], elements: {id: text, day: date, line: {table: line}}}"), metadata.Options{})
	g.check(err)
	g.check(g.store.Register(ctx, m))
	g.sql(`do $$ declare t regclass; begin
		for t in select oid from pg_class where relkind = 'r' and relnamespace in ('idocdb'::regnamespace, 'slip'::regnamespace) loop
			execute format('alter table %s set (autovacuum_enabled = off)', t);
		end loop; end $$`)
	service, err := server.New(ctx, g.store, server.Config{Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))})
	g.check(err)
	defer service.Close()

	next := int64(0)
	one := func() store.Selection { next++; return store.Selection{IDs: []int64{next}} }
	yearAgo := time.Now().AddDate(-1, 0, 0)
	jobs := map[string]func() error{
		"delete --id":                   func() error { return second(g.store.Delete(ctx, one(), nil)) },
		"prune --id":                    func() error { return second(g.store.PruneDocuments(ctx, one(), time.Time{}, nil)) },
		"prune --older-than":            func() error { return second(g.store.Prune(ctx, time.Now(), nil)) },
		"delete --rejects --older-than": func() error { return second(g.store.DeleteRejects(ctx, store.RejectFilter{Before: yearAgo}, nil)) },
		"verify --id":                   func() error { return second(outbound.Verify(ctx, g.store, one(), outbound.Options{})) },
		"export --id": func() error {
			return second(outbound.Export(ctx, g.store, one(), outbound.Stream(io.Discard), outbound.Options{}))
		},
	}
	for _, request := range []string{
		"GET /api/status", "GET /overview", "GET /rejects", "GET /rejects/7", "GET /documents", "GET /documents/700", "GET /find?value=700",
		"GET /api/changes", "GET /api/rejects", "POST /api/rejects/7/replay",
	} {
		method, path, _ := strings.Cut(request, " ")
		jobs[request] = func() error {
			answer := httptest.NewRecorder()
			if service.ServeHTTP(answer, httptest.NewRequestWithContext(ctx, method, "http://localhost"+path, nil)); answer.Code != http.StatusOK {
				return fmt.Errorf("%s: status %d", request, answer.Code)
			}
			return nil
		}
	}

	costs := map[string][]pages{}
	measure := func() {
		for name, job := range jobs {
			costs[name] = append(costs[name], g.cost(job))
		}
	}
	g.growTo(*growTo / 10)
	g.sql("analyze")
	measure()
	g.growTo(*growTo)
	measure()
	g.sql("analyze")
	measure()
	for name, cost := range costs {
		small, large, analyzed := cost[0].total(), cost[1].total(), cost[2].total()
		t.Logf("%-30s %5d pages; at ten times the size %5d, and with new statistics %5d", name, small, large, analyzed)
		// An index may gain a level, or replace the scan of a small table. A scan would grow tenfold.
		if max(large, analyzed) > 2*small+40 {
			t.Errorf("%s grows:\n%v\n%v\n%v", name, cost[0], cost[1], cost[2])
		}
	}
}

func second[T any](_ T, err error) error { return err }
