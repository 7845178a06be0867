package soak

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// growing returns a message whose type needs a move, a new type of a column or a new column at every few numbers.
func growing(number int) string {
	return fmt.Sprintf("<Bill><Id>%d</Id>%s<Netto>%s</Netto><Z%d>x</Z%[4]d></Bill>\n",
		number, strings.Repeat("<Vat><Amount>1.50</Amount></Vat>", 1+min(number/3, 1)), []string{"9", "0.50"}[min(number/6, 1)], number/4)
}

const growingMessages = 24

// requireEvolved requires that each message is stored once with its values in columns, and that the file has the stored mapping.
func (f *fixture) requireEvolved() {
	f.Helper()
	var want []string
	for number := range growingMessages {
		want = append(want, growing(number))
	}
	slices.Sort(want)
	if got := slices.Sorted(strings.Lines(string(f.run("export", "--all")))); !slices.Equal(got, want) {
		f.Fatalf("export gives %q", got)
	}
	amount := f.query(`select column_name from idocdb.fields where path = 'Vat/Amount'`)
	got := f.query(`select sum(netto), (select sum(` + amount + `) from bill.vat), count(_residue), (select count(*) from idocdb.rejects) from bill.document`)
	if got != "63.00|67.50|0|0" {
		f.Fatalf("the sums, the residues and the rejects are %s", got)
	}
	if out := f.run("apply", "--dry-run", "-m", "evolved"); !strings.Contains(string(out), "bill is current") {
		f.Fatalf("the file has not followed: %s", out)
	}
}

func (f *fixture) startAnew() {
	f.query("drop schema if exists idocdb, bill cascade")
	f.check(os.RemoveAll(filepath.Join(f.dir, "evolved")))
}

func TestEvolvingLoads(t *testing.T) {
	f := newFixture(t)
	const perDay = 3
	day := func(n int) []string { return []string{"ingest", "--evolve", "-m", "evolved", fmt.Sprint("day", n)} }
	for number := range growingMessages {
		f.write(fmt.Sprintf("day%d/%02d.xml", number/perDay, number), []byte(growing(number)))
	}
	f.run(day(0)...)
	duration := f.timed(day(1)...)
	for !f.hasEnoughFaults() {
		f.startAnew()
		for n := range growingMessages / perDay {
			harm := f.harm()
			first, second := f.start(f.command(day(n)...)), f.start(f.command(day(n)...))
			f.injectFault(first, duration)
			f.wait(harm, first, second)
			f.run(day(n)...)
		}
		f.requireEvolved()
	}
}

func TestEvolvingService(t *testing.T) {
	f := newFixture(t)
	post := func(url string, number int) bool {
		response, err := http.Post(url, "text/xml", strings.NewReader(growing(number)))
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
	for !f.hasEnoughFaults() {
		f.startAnew()
		acknowledged := make([]bool, growingMessages)
		for isLast := false; !isLast; {
			isLast = !slices.Contains(acknowledged, false) // the last start lets the file follow
			service, url := f.serveWith("--evolve", "-m", "evolved")
			var clients sync.WaitGroup
			for first := range 2 {
				clients.Go(func() {
					for n := first; n < growingMessages; n += 2 {
						acknowledged[n] = acknowledged[n] || post(url, n)
					}
				})
			}
			if !isLast {
				f.injectFault(service, 400*time.Millisecond)
			}
			clients.Wait()
			_ = service.Process.Signal(os.Interrupt)
			<-service.ended
		}
		f.requireEvolved()
	}
}
