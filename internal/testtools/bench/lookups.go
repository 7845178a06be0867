package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/idocdb/store"
)

const (
	materialIDocs = 200_000
	materials     = 20_000
	firstMaterial = 1_000_000 // the views find it without its leading zeros
)

// lookups loads ten IDocs for each material with an inferred mapping. It asks before and after a full ANALYZE.
func (b *bench) lookups() {
	sample := b.folder("material-sample", 1, func(w io.Writer, _ int) { writeMaterials(w, 2*materials) })
	all := b.folder("materials", 1, func(w io.Writer, _ int) { writeMaterials(w, materialIDocs) })
	b.sql(dropSchemas + "; alter system set autovacuum = off; select pg_reload_conf()")
	defer b.sql("alter system reset autovacuum; select pg_reload_conf()")
	run(b.command("ingest", "-m", b.infer(sample).File, all))

	s := must(store.Open(b.ctx, b.url, store.Options{}))
	defer s.Close()
	conn := must(pgx.Connect(b.ctx, b.url))
	defer conn.Close(b.ctx)
	view := func(name string) func(string) int {
		query := "select * from matmas05." + name + " where matnr = $1"
		return func(material string) int {
			return int(must(conn.Exec(b.ctx, query, pgx.QueryExecModeExec, material)).RowsAffected())
		}
	}
	for _, state := range []string{"just loaded", "analyzed"} {
		lookUp("one material, "+state, 1, view("e1maram_current"))
		lookUp("its plants, "+state, 2, view("e1marcm_current"))
		lookUp("find, "+state, materialIDocs/materials, func(material string) int {
			return len(must(s.Find(b.ctx, material, 1000)).Matches)
		})
		b.sql("analyze")
	}
	fmt.Printf("  %-34s %6.2f s\n", fmt.Sprintf("all %d materials", materials), b.sql("select * from matmas05.e1maram_current").seconds)
}

// lookUp prints the median and the longest time for a hundred materials, and checks the number of rows.
func lookUp(what string, want int, ask func(material string) (rows int)) {
	var times []float64
	for n := 0; n < materials; n += materials / 100 {
		start := time.Now()
		expect("the rows of "+what, ask(fmt.Sprint(firstMaterial+n)), want)
		times = append(times, time.Since(start).Seconds()*1000)
	}
	fmt.Printf("  %-34s %6.1f ms, at most %.1f, among %d IDocs\n", what, percentile(times, 50), slices.Max(times), materialIDocs)
}

// writeMaterials writes a packet that first sends each material in full, with 60 fields and two plants, and then changes to them.
func writeMaterials(w io.Writer, count int) {
	fmt.Fprint(w, "<MATMAS05>")
	for n := range count {
		function, weight, label, plants := "005", "1.500", "A", []int{0, 1}
		if n >= materials {
			function, weight, label, plants = "004", "/", "/", []int{n / materials % 2}
		}
		fmt.Fprintf(w, "<IDOC><EDI_DC40><DOCNUM>%016d</DOCNUM><SERIAL>%d</SERIAL></EDI_DC40>", n+1, 20260101000000+n)
		fmt.Fprintf(w, "<E1MARAM><MSGFN>%s</MSGFN><MATNR>%018d</MATNR><BRGEW>%s</BRGEW>", function, firstMaterial+n%materials, weight)
		for field := range 57 {
			fmt.Fprintf(w, "<Z%d>%s</Z%[1]d>", field, label)
		}
		for _, plant := range plants {
			fmt.Fprintf(w, "<E1MARCM><MSGFN>%s</MSGFN><WERKS>%d000</WERKS><EISBE>%d.000</EISBE></E1MARCM>", function, plant+1, n%97)
		}
		fmt.Fprint(w, "</E1MARAM></IDOC>")
	}
	fmt.Fprint(w, "</MATMAS05>")
}
