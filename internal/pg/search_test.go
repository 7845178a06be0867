package pg_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

func newBill(t *testing.T) people {
	t.Helper()
	p := newPeople(t)
	check(t, p.Register(t.Context(), parse(t, billMapping)))
	p.loadFile("in.xml", "<bill><from>A</from><nr>7</nr><order>45</order></bill>")
	return p
}

func TestSearchGivesNumbers(t *testing.T) {
	p := newBill(t)
	for q, want := range map[*store.Search]string{{Limit: 1}: "45", {Limit: math.MaxInt}: "45", {}: "45", {Limit: 1, NoNumbers: true}: ""} {
		if page, err := p.Search(t.Context(), *q); err != nil || len(page.Documents) != 1 || page.Documents[0].Number != want {
			t.Errorf("%+v: got %+v, %v", q, page, err)
		}
	}
}

func TestSearchSurvivesAnApplyBetweenItsQueries(t *testing.T) {
	pgtest.Thorough(t)
	p := newBill(t)
	renamed := parse(t, strings.Replace(billMapping, "table: ordered,", "table: ordered, column: reference,", 1))
	config, err := pgxpool.ParseConfig(p.url)
	check(t, err)
	searched := false
	config.ConnConfig.Tracer = beforeQuery(func(sql string) { searched = searched || strings.Contains(sql, "desc, id desc limit") })
	config.PrepareConn = func(ctx context.Context, _ *pgx.Conn) (_ bool, err error) {
		if searched {
			_, err = remap.Apply(ctx, p.Store, renamed, remap.Options{})
		}
		return true, err
	}
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	check(t, err)
	defer pool.Close()
	s, err := store.OpenPool(t.Context(), pool, store.Options{})
	check(t, err)
	summary, err := s.Summary(t.Context(), 1)
	if check(t, err); !searched || summary.Number != "45" {
		t.Errorf("got %+v", summary)
	}
}

type beforeQuery func(sql string)

func (f beforeQuery) TraceQueryStart(ctx context.Context, _ *pgx.Conn, data pgx.TraceQueryStartData) context.Context {
	f(data.SQL)
	return ctx
}

func (beforeQuery) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}
