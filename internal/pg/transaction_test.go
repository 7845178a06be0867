package pg

import (
	"errors"
	"maps"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/record"
)

func TestNothingRunsAfterTheFirstError(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	first := errors.New("the first error")
	var before, after int
	err = steps(t.Context(), conn, func(tx *transaction) {
		tx.exec("create table numbers (n int)")
		tx.queue("insert into numbers values ($1)", 1)
		tx.query("select count(*) from numbers").into(&before)
		tx.fail(first)
		tx.fail(errors.New("another"))
		tx.queue("insert into numbers values ($1)", 2)
		tx.run("insert into numbers values ($1)", 3)
		tx.query("select count(*) from numbers").into(&after)
	})
	if !errors.Is(err, first) || before != 1 || after != 0 {
		t.Errorf("got %v, and counted %d and %d; want the first error, 1 and 0", err, before, after)
	}
	if got := pgtest.Query(t, url, "select n from numbers"); got != "1" {
		t.Errorf("the table has %q, want 1", got)
	}
}

func TestRowsGoAsArraysAndComeBackAsArguments(t *testing.T) {
	t.Parallel()
	conn, err := pgx.Connect(t.Context(), pgtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	want := map[int]record.Digest{11: record.Sum([]byte("a")), 12: {}}
	got := map[int]record.Digest{}
	var n int
	var digest record.Digest
	err = steps(t.Context(), conn, func(tx *transaction) {
		var rows rowSet
		tx.queueFor(rows, "a statement without rows is not sent").each(nil, func() { t.Error("it has a row") })
		rows.add(1, uuid(want[11]))
		rows.add(2, uuid(want[12]))
		tx.queueFor(rows, "select n + $3::int, digest from unnest($1::int[], $2::uuid[]) a (n, digest)", 10).
			each([]any{&n, fromUUID(&digest)}, func() { got[n] = digest })
	})
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v and %v; want %v", got, err, want)
	}
}
