package remap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/remap"
)

const billMapping = `
name: v
document: //bill
elements:
  kind: text
  currency: text
  party: {table: party, elements: {role: text, id: text, name: text}}
  tax: {table: tax, format: decimal, elements: {"@in": text}}
  line:
    table: line
    elements:
      no: integer
      at: text
      price: decimal
      part: {table: part, elements: {kind: text, amount: decimal, note: {table: note, format: text}}}
    derive:
      day: at | cut(0, 10) | date("iso")
`

const bill = `<bill><kind>credit</kind><currency>EUR</currency>
	<party><role>seller</role><id>0042</id><name> </name></party><party><role>buyer</role><name>Birch</name></party><party><role>buyer</role><name>Birch</name></party>
	<tax in="USD">9</tax><tax in="EUR">8</tax>
	<line><no>1</no><at>2026-04-01T23:30:00-05:00</at><price>10</price>
		<part><kind>a</kind><amount>3</amount><note>x</note><note>y</note></part><part><kind>a</kind><amount>3</amount><note>z</note></part>
		<part><kind>{order} 'b'</kind><amount>-7</amount></part></line>
	<line><price>20</price></line></bill>`

// answer returns the rows of a query, or "error: " and its message.
func (db *database) answer(query string) string {
	db.t.Helper()
	conn, err := pgx.Connect(db.t.Context(), db.url)
	db.check(err)
	defer func() { db.check(conn.Close(db.t.Context())) }()
	if _, err := conn.Exec(db.t.Context(), query); err != nil {
		return "error: " + err.Error()
	}
	return db.query(query)
}

func TestWhatAPathFinds(t *testing.T) {
	t.Parallel()
	const several = "error: ERROR: v.lines.c%d has 2 values in one row of document 1"
	cases := [][2]string{ // an expression, and its values in the two lines
		{"no", "1,"},
		{"../currency", "EUR,EUR"},
		{"day", "2026-04-01,"},
		{"/party[role=buyer]/name", "Birch,Birch"},
		{"/party/name", "Birch,Birch"},
		{"/party/role", several},
		{"part[kind=a]/amount", several},
		{"sum(part[kind=a]/amount)", "6,"},
		{`sum(part[kind="{order} 'b'"]/amount)`, "-7,"},
		{"sum(part[not(kind=a)]/amount, price, no)", "4,20"},
		{"sum(part[note=z]/amount)", "3,"},
		{"first(part/note)", "x,"},
		{"join(part/note)", "x y z,"},
		{"first(/party/name)", "Birch,Birch"},
		{"/party[role=seller]/name or code(/party[role=seller]/id)", "42,42"},
		{"price or part[kind=a]/amount", "10,20"},
		{"no or price", "1,20"},
		{"code(no)", "1,"},
		{"/tax[@in=/currency]", "8,8"},
		{"price[../no=]", ",20"},
		{"price[../no=01,]", "10,20"},
		{".[sum(part/amount)<0]/price", "10,"},
		{".[part/kind=]/price", ",20"},
		{"signed(price)", "10,-20"},
	}
	var mapping strings.Builder
	mapping.WriteString(billMapping + "views:\n  lines:\n    rows: line\n    negative: .[/kind=credit][not(sum(part/amount)<0)]\n    columns:\n      place: price\n")
	for i, c := range cases {
		fmt.Fprintf(&mapping, "      c%d: %q\n", i, c[0])
	}
	db := newDatabase(t)
	db.apply(mapping.String())
	db.ingest(bill)
	for i, c := range cases {
		got := db.answer(fmt.Sprintf("select string_agg(coalesce(c%d::text, ''), ',' order by place) from v.lines", i))
		if got != c[1] && !strings.HasPrefix(got, fmt.Sprintf(c[1], i)) {
			t.Errorf("%s gives %s, want %s", c[0], got, c[1])
		}
	}
}

func TestSeveralValuesOutsideTheColumnsNameTheirEntry(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply(billMapping + `views:
  by_rows: {rows: 'line[part/amount<0]', columns: {price: price}}
  by_prefer: {rows: line, same: [price], prefer: '.[part/amount<0]', columns: {price: price}}
  by_latest: {latest: [party/role], order: [kind], columns: {kind: kind}}
  by_order: {rows: line, latest: [kind], order: [party/role], columns: {price: price}}`)
	db.ingest(bill)
	db.ingest(strings.Replace(bill, "Birch", "Elm", 2)) // only documents that agree are put in order
	for _, key := range []string{"rows", "prefer", "latest", "order"} {
		want := fmt.Sprintf("error: ERROR: %s: in the view v.by_%[1]s has ", key)
		if got := db.answer("table v.by_" + key); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAConditionOnAColumnOfSeveralParts(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply(billMapping + `      label: [no | integer, 'at | cut(4, 10)']
views: {lines: {rows: 'line[label=1-04-01]', columns: {price: price}}}`)
	db.ingest(bill)
	db.sql("select price from v.lines", "10")
}

func TestRowsBeyondTheFirstFew(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply(billMapping + "views: {lines: {rows: 'line[not(no=7)]', columns: {no: no, total: sum(part/amount)}}}")
	var lines strings.Builder
	for i := range 30 {
		fmt.Fprintf(&lines, "<line><no>%d</no>%s</line>", i, strings.Repeat(fmt.Sprintf("<part><amount>%d</amount></part>", i), 3))
	}
	db.ingest("<bill>" + lines.String() + "</bill>")
	db.query("update v.line set _seq = _seq + 1000")
	db.sql("select count(*), count(*) filter (where total = 3 * no) from v.lines", "29|29")
}

func TestRowsThatCountOnce(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	db.apply(strings.Replace(billMapping, ` | date("iso")`, "", 1) + `views: {lines: {rows: line, same: [no, price], prefer: '.[at=booked]', columns: {no: no, price: price, at: at}}}`)
	line := func(no, at string) string {
		return "<line><no>" + no + "</no><at>" + at + "</at><price>5</price></line>"
	}
	db.ingest("<all><bill>" + line("1", "booked") + line("2", "first") + line("2", "second") + line("", "none") + "</bill>" +
		"<bill>" + line("1", "pending") + line("2", "again") + line("", "none") + "</bill></all>")
	db.sql("select _doc, no, at from v.lines order by 2, 3, 1", "1|1|booked\n2|2|again\n1|2|second\n1||none\n2||none")
}

func TestYourViewOutlivesAMove(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	views := "views:\n  lines:\n    rows: line\n    columns:\n      currency: /currency\n      price: price\n"
	db.apply(billMapping + views)
	db.ingest(bill)
	db.query("create view mine as select currency, sum(price) from v.lines group by 1; grant select on v.lines to pg_monitor; alter view v.lines set (security_invoker)")
	moved := strings.NewReplacer("currency: text", "currency: {table: currency}", "price: decimal", "price: {column: net, format: decimal}").Replace(billMapping)
	result := db.apply(moved + strings.Replace(views, "columns:", "columns:\n      kind: /kind", 1))
	db.sql("select *, has_table_privilege('pg_monitor', 'v.lines', 'select') from mine", "EUR|30|t")
	db.sql("select reloptions from pg_class where oid = 'v.lines'::regclass", "{security_invoker=true}")
	db.sql("select * from v.lines order by price limit 1", "1|EUR|10|credit")
	if plan := strings.Join(result.Steps, "; "); !strings.Contains(plan, "change the columns of the view lines") {
		t.Errorf("the plan is %s", plan)
	}
	if refused := db.try(strings.Replace(moved, "format: decimal}", "format: text}", 1)+views, remap.Options{}); !strings.Contains(obstacles(refused), "mine uses v.lines") {
		t.Errorf("a new type is refused with %q", obstacles(refused))
	}
}
