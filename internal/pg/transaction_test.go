package pg

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/internal/pgtest"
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
