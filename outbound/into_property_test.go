package outbound_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/idocdb/inbound"
	"example.com/idocdb/record"
	"example.com/idocdb/store"
)

// The tables of an application for the two models. Their defaults, and the blanks of char(n), must not show in a document.
const (
	modelTables = `create schema app;
		create table app.document (pk serial primary key, id varchar(40), who text default 'nobody', day date, due date, sum numeric, own text default 'x');
		create table app.item (pk uuid primary key default gen_random_uuid(), parent integer references app.document on delete cascade,
			unit char(40), id text, posex integer, price numeric, currency text not null default 'EUR');
		create table app.note (pk serial primary key, parent uuid references app.item on delete cascade, note text);
		create table app.part (pk bigint primary key generated always as identity, parent uuid references app.item on delete cascade, id text, day date)`
	flatTables = `create schema app;
		create table app.document (pk serial primary key, tabnam text, mandt char(3), docnum char(16), idoctyp text);
		create table app.item (pk serial primary key, parent integer references app.document, posex smallint, name char(8), price numeric(9, 2));
		create table app.note (pk serial primary key, parent integer references app.item on delete cascade, name varchar(8), day date);
		create table app.remark (pk serial primary key, parent integer references app.document, name text, day date)`
)

// withTargets makes some tables of a mapping go into those of the schema app.
func withTargets(mapping string, tables []string) string {
	for _, table := range tables {
		if table == "document" {
			mapping += "into: app.document\n"
		}
		mapping = strings.Replace(mapping, "{table: "+table+",", "{table: "+table+", into: app."+table+",", 1)
		mapping = regexp.MustCompile(`(?m)^( +)table: `+table+`$`).ReplaceAllString(mapping, "$0\n${1}into: app."+table)
	}
	return mapping
}

var (
	editedTable = regexp.MustCompile(`(?:model|flat)\.(\w+)`)
	editedRow   = regexp.MustCompile(`where _doc = \$doc and _seq = \d+`)
	insertedRow = regexp.MustCompile(`\(_doc, _parent, (\w+)\) values \(\$doc, (\d+),`)
)

// asApplication returns what turns an edit of a mapped table into one of the application's table.
func (db *database) asApplication(tables []string) func(string) string {
	keyIn := func(table string) string {
		return "(select _key1 from " + db.query(`select conrelid::regclass from pg_constraint where conname ~ '^_' and confrelid = 'app.`+table+`'::regclass`)
	}
	return func(sql string) string {
		table := editedTable.FindStringSubmatch(sql)[1]
		if !slices.Contains(tables, table) {
			return sql
		}
		sql = editedTable.ReplaceAllString(sql, "app.$1")
		sql = editedRow.ReplaceAllString(sql, "where pk = "+keyIn(table)+" $0)")
		return insertedRow.ReplaceAllString(sql, "(parent, $1) values ("+keyIn("item")+" where _doc = $$doc and _seq = $2),")
	}
}

// TestExactAndColumnsWinInTargets edits the application's tables themselves.
func TestExactAndColumnsWinInTargets(t *testing.T) {
	t.Parallel()
	seeded(t)
	for _, tables := range [][]string{{"document", "item", "note", "part"}, {"item", "part"}} {
		t.Run("XML into "+strings.Join(tables, " and "), func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, withTargets(modelMapping, tables), modelTables)
			checkXMLModel(t, db, db.asApplication(tables))
		})
	}
	t.Run("flat", func(t *testing.T) {
		t.Parallel()
		tables := []string{"document", "item", "note", "remark"}
		db := newDatabase(t, withTargets(flatMapping, tables), flatTables)
		checkFlatModel(t, db, db.asApplication(tables))
	})
}

// TestReplaceInTargetsIsExact replaces one document again and again, in columns that respell its numbers.
func TestReplaceInTargetsIsExact(t *testing.T) {
	t.Parallel()
	seeded(t)
	tables := strings.ReplaceAll(modelTables, " numeric", " numeric(30, 8)")
	db := newDatabase(t, withTargets(modelMapping, []string{"document", "item", "note", "part"})+"key: [ID]\n", tables)
	version := 0
	rapid.Check(t, func(t *rapid.T) {
		version++
		g := newGenerator(t)
		order := g.order(1)
		order.children = append(order.children, &element{markup: fmt.Sprintf("<VERSION>%d</VERSION>", version)})
		options := inbound.Options{NoOriginals: true, OnConflict: record.ConflictReplace}
		report, err := inbound.Ingest(t.Context(), db.store, inbound.Bytes("in.xml", []byte(g.message(order))), options)
		if err != nil || report.Stored != 1 {
			t.Fatalf("%q: %v, %+v", g.message(order), err, report)
		}
		if got, want := db.export(store.Selection{}), g.message(order); got != want {
			t.Fatalf("export is not exact:\n got %q\nwant %q", got, want)
		}
		rows := map[string]int{}
		order.walk(func(_, e *element) {
			if e.rowOf {
				rows[e.table]++
			}
		})
		got := db.query("select array_agg(pk), (select count(*) from app.item), (select count(*) from app.note), (select count(*) from app.part) from app.document")
		if want := fmt.Sprintf("{1}|%d|%d|%d", rows["item"], rows["note"], rows["part"]); got != want {
			t.Fatalf("the application has %s, want %s", got, want)
		}
	})
}

func TestDefaultsOfTargetsHaveTheTimeZoneOfTheDatabase(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "{name: event, document: /EVENT, into: public.events, elements: {ID: {column: id}}}",
		`do $$ begin execute format('alter database %I set timezone = ''Asia/Tokyo''', current_database()); end $$`,
		`create table public.events (id text primary key, zone text default current_setting('timezone'))`)
	db.ingest("<EVENT><ID>1</ID></EVENT>")
	if got := db.query("select zone from public.events"); got != "Asia/Tokyo" {
		t.Errorf("the default had the time zone %q", got)
	}
}
