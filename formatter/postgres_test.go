package formatter_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"pgregory.net/rapid"

	"example.com/idocdb/formatter"
	"example.com/idocdb/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func connect(t *testing.T) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), pgtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	if _, err := conn.Exec(t.Context(), "SET DateStyle = ISO; SET TimeZone = UTC"); err != nil {
		t.Fatal(err)
	}
	return conn
}

// printed returns how PostgreSQL prints text after reading it as a type.
func printed(t *testing.T, conn *pgx.Conn, typ formatter.Type, text string) string {
	t.Helper()
	result := conn.PgConn().ExecParams(t.Context(), "SELECT $1::"+string(typ), [][]byte{[]byte(text)}, nil, nil, nil).Read()
	if result.Err != nil {
		return refused
	}
	return string(result.Rows[0][0])
}

func TestPostgreSQLPrintsValuesUnchanged(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it runs many statements")
	}
	conn := connect(t)
	for _, s := range subjects() {
		t.Run(s.format, func(t *testing.T) {
			chain, texts, checked := compile(t, s.format), rapid.StringMatching(s.texts), 0
			for seed := range 200 {
				value := parsed(chain, texts.Example(seed))
				if value == null || value == refused {
					continue
				}
				checked++
				if got := printed(t, conn, chain.Type(), value); got != value {
					t.Errorf("PostgreSQL prints %q as %q", value, got)
				}
			}
			if checked < 20 {
				t.Errorf("only %d texts gave a value", checked)
			}
		})
	}
}

func TestDecimalReadsAsPostgreSQLDoes(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("-short: it alone would start PostgreSQL")
	}
	texts := []string{"1e131071", "1e131072", "0.01e131073", "1e-16383", "1e-16384", "0e-16384", "0e999999999", "0e9999999999"}
	numbers := rapid.StringMatching(`[+-]?[0-9]{0,4}\.?[0-9]{0,4}([eE][+-]?[0-9]{1,2})?`)
	for seed := range 1000 {
		texts = append(texts, numbers.Example(seed))
	}
	conn, decimal := connect(t), compile(t, "decimal")
	for _, text := range texts {
		if got, want := parsed(decimal, text), printed(t, conn, formatter.Numeric, text); text != "" && got != want {
			t.Errorf("%q gives %.40q, but %.40q in PostgreSQL", text, got, want)
		}
	}
}
