package remap_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/remap"
	"example.com/idocdb/store"
)

const fullTable = "the table n.document has no room for more columns, since PostgreSQL allows 1600 and counts the 1594 that were dropped. " +
	"To free their places, dump the database with pg_dump and restore it into a new one. If this change drops columns too, apply that part first"

func withFields(fields string) string {
	return "{name: n, document: /D, key: [id], evolve: all, elements: {id: text, " + fields + "}}"
}

// newFullTable returns a database whose table document has room for one more column.
func newFullTable(t *testing.T) *database {
	t.Helper()
	pgtest.Thorough(t)
	t.Parallel()
	db := newDatabase(t)
	for round := range 2 {
		var fields []string
		for i := range 797 {
			fields = append(fields, fmt.Sprintf("f%d_%d: text", round, i))
		}
		db.apply(withFields(strings.Join(fields, ", ")))
	}
	db.apply(withFields(""))
	return db
}

func TestDroppedColumnsFillATable(t *testing.T) {
	db := newFullTable(t)
	const document = "<D><id>1</id><a>5</a><b>6</b></D>"
	db.ingest(document)
	db.apply(withFields("a: text"))
	db.apply(withFields("a: {column: number, format: integer}, b: {table: b, format: text}"))
	wider := withFields("a: integer, b: text")
	for _, options := range []remap.Options{{DryRun: true}, {}} {
		db.equal("obstacles", obstacles(db.try(wider, options)), fullTable)
	}

	if _, err := exec.LookPath("pg_dump"); err != nil {
		t.Skip("pg_dump is not installed")
	}
	restored := newDatabase(t)
	restored.query("drop schema idocdb cascade")
	const script = `pg_dump "$0" | psql -Xq -v ON_ERROR_STOP=1 "$1"`
	if output, err := exec.CommandContext(t.Context(), "sh", "-c", script, db.url, restored.url).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	restored.apply(wider)
	restored.sql("select a + 1, b from n.document", "6|6")
	restored.equal("export", restored.export(store.Selection{}), document)
}

func TestEvolvingGoesOnBesideAFullTable(t *testing.T) {
	db := newFullTable(t)
	db.apply(withFields("a: text"))
	var refusals []string
	evolver := evolve.New(db.store, evolve.Options{Done: func(step *evolve.Step) error {
		refusals = append(refusals, obstacles(step.Plan))
		return nil
	}})
	for _, document := range []string{"<D><id>1</id><b>new</b></D>", "<D><id>2</id><a>x</a></D>", "<D><id>3</id><c>1</c><c>2</c></D>"} {
		report, _, err := evolver.Ingest(t.Context(), inbound.Bytes("in.xml", []byte(document)), inbound.Options{})
		db.check(err)
		db.equal("stored", fmt.Sprint(report.Stored), "1") // what has no column stays in the residue
	}
	db.equal("the first refusal", refusals[0], fullTable)
	db.sql("select string_agg(id, ' ' order by id), (select count(*) from n.c) from n.document", "1 2 3|2")
}
