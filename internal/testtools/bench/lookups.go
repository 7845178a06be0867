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
)

// lookups loads ten IDocs for each material with an inferred mapping. It asks before and after a full ANALYZE.
func (b *bench) lookups() {
	b.dropSchemas()
	write(b.path("sample.xml"), func(w io.Writer) { writeMaterials(w, 2*materials) })
	write(b.path("materials.xml"), func(w io.Writer) { writeMaterials(w, materialIDocs) })
	b.idocdb("infer", "--out", b.path("materials"), b.path("sample.xml"))
	b.psql("alter system set autovacuum = off; select pg_reload_conf()")
	defer b.psql("alter system reset autovacuum; select pg_reload_conf(); drop schema matmas05 cascade")
	b.idocdb("ingest", "-m", b.path("materials"), b.path("materials.xml"))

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
		b.psql("analyze")
	}
	printf("%-34s %6.2f s", fmt.Sprintf("all %d materials", materials), b.timePsql("select * from matmas05.e1maram_current").Seconds())
}

// lookUp prints the median and the longest time for a hundred materials, and checks the number of rows.
func lookUp(what string, want int, ask func(material string) (rows int)) {
	var times []time.Duration
	for n := 0; n < materials; n += materials / 100 {
		start := time.Now()
		rows := ask(materialNumber(n))
		if times = append(times, time.Since(start)); rows != want {
			check(fmt.Errorf("%s gave %d rows, not %d", what, rows, want))
		}
	}
	slices.Sort(times)
	printf("%-34s %6.1f ms, at most %.1f, among %d IDocs", what, times[len(times)/2].Seconds()*1000, slices.Max(times).Seconds()*1000, materialIDocs)
}

func materialNumber(n int) string { return fmt.Sprintf("%018d", 1_000_000+n) }

// writeMaterials writes a packet that first sends each material in full, with 60 fields and two plants, and then changes to them.
func writeMaterials(w io.Writer, count int) {
	fmt.Fprint(w, "<MATMAS05>")
	for n := range count {
		function, weight, label, plants := "005", "1.500", "A", []int{0, 1}
		if n >= materials {
			function, weight, label, plants = "004", "/", "/", []int{n / materials % 2}
		}
		fmt.Fprintf(w, "<IDOC><EDI_DC40><DOCNUM>%016d</DOCNUM><SERIAL>%d</SERIAL></EDI_DC40>", n+1, 20260101000000+n)
		fmt.Fprintf(w, "<E1MARAM><MSGFN>%s</MSGFN><MATNR>%s</MATNR><BRGEW>%s</BRGEW>", function, materialNumber(n%materials), weight)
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
