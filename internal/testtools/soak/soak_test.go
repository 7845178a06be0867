package soak

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestRacingLoaders(t *testing.T) {
	f := newFixture(t)
	var names []string
	var messages [][]byte
	for i, size := range append([]int{1100, 300}, slices.Repeat([]int{1}, 100)...) { // the first is too large to be kept in memory
		names = append(names, fmt.Sprintf("in/%03d.xml", i))
		messages = append(messages, f.orders.Packet(size))
		f.write(names[i], messages[i])
	}
	load := []string{"ingest", "-m", "orders05.yaml"}
	duration := f.timed(append(load, "in")...)
	for !f.hasEnoughFaults() {
		f.dropSchemas()
		var loaders []process
		for range 3 {
			f.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			loaders = append(loaders, f.start(f.command(slices.Concat(load, names)...)))
		}
		harm := f.harm()
		for _, loader := range loaders {
			f.injectFault(loader, duration)
		}
		f.wait(harm, loaders...)
		finished := slices.ContainsFunc(loaders, func(loader process) bool { return loader.ProcessState.Success() })
		if stored := f.countIntact(); finished && stored != 1500 {
			t.Fatalf("a loader succeeded, and %d of 1500 documents are stored", stored)
		}
		f.run(append(load, "in")...)
		for _, flags := range [][]string{{"--all"}, {"--all", "--original"}} {
			exported := bytes.SplitAfter(f.run(append([]string{"export"}, flags...)...), []byte("</ORDERS05>\n"))
			slices.SortFunc(exported, func(a, b []byte) int { return strings.Compare(numberIn(a), numberIn(b)) })
			if !slices.EqualFunc(exported[1:], messages, bytes.Equal) { // the empty last part sorts first
				t.Fatalf("export %v does not give the files back", flags)
			}
		}
	}
}

var serving = regexp.MustCompile(`url=(\S+)`)

func (f *fixture) serve() (_ process, url string) {
	return f.serveWith("-m", "orders05.yaml", "--watch", "inbox", "--settle", "10ms")
}

func (f *fixture) serveWith(flags ...string) (_ process, url string) {
	command := f.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	log, err := command.StderrPipe()
	f.check(err)
	service := f.start(command)
	first, _ := bufio.NewReader(log).ReadString('\n')
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
	found := serving.FindStringSubmatch(first)
	if found == nil {
		f.Fatalf("serve: %s", first)
	}
	return service, found[1] + "inbound"
}

func TestService(t *testing.T) {
	f := newFixture(t)
	var mu sync.Mutex
	var acknowledged, dropped []string
	post := func(url string) (ok bool) {
		mu.Lock()
		message := f.orders.Packet(1)
		mu.Unlock()
		response, err := http.Post(url, "text/xml", bytes.NewReader(message))
		if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			return false
		}
		mu.Lock()
		defer mu.Unlock()
		acknowledged = append(acknowledged, numberIn(message))
		return true
	}
	stop := func(service process) {
		_ = service.Process.Signal(os.Interrupt)
		<-service.ended
	}
	for !f.hasEnoughFaults() {
		for range 30 {
			message := f.orders.Packet(1)
			dropped = append(dropped, numberIn(message))
			f.write("inbox/"+numberIn(message)+".xml", message)
		}
		service, url := f.serve()
		var clients sync.WaitGroup
		for range 4 {
			clients.Go(func() {
				for n := 0; n < 150 && post(url); n++ {
					time.Sleep(2 * time.Millisecond)
				}
			})
		}
		kills := f.kills
		f.injectFault(service, 700*time.Millisecond)
		if f.kills == kills {
			f.waitUntil("the service takes documents again", func() bool { return post(url) })
		}
		stop(service)
		clients.Wait()
		f.requireStored(acknowledged)
	}

	service, _ := f.serve()
	defer stop(service)
	f.waitUntil("each dropped file is in done, once", func() bool {
		done, err := filepath.Glob(filepath.Join(f.dir, "inbox", "done", "*"))
		return err == nil && len(done) == len(dropped)
	})
	f.requireStored(dropped)
	t.Logf("%d acknowledged requests and %d files, among %d intact documents", len(acknowledged), len(dropped), f.countIntact())
}

func (f *fixture) requireStored(numbers []string) {
	f.Helper()
	if lost := f.query(`select unnest('{` + strings.Join(numbers, ",") + `}'::text[]) except select docnum from orders05.document`); lost != "" {
		f.Fatalf("lost: %s", lost)
	}
}

func TestApply(t *testing.T) {
	f := newFixture(t)
	f.write("in.xml", f.orders.Packet(500))
	f.run("ingest", "-m", "orders05.yaml", "in.xml")
	f.query("update orders05.e1edp01 set menge = 7.5 where _seq = 1; create view public.mine as select posex from orders05.e1edp01")
	want := f.run("export", "--all")

	typed, err := os.ReadFile(filepath.Join(f.dir, "orders05.yaml"))
	f.check(err)
	untyped := regexp.MustCompile(`(EDATU|DATUM): date`).ReplaceAll(typed, []byte("$1: text")) // a view takes either of the two
	f.write("other.yaml", append(untyped,
		"  Z1AUDIT:\n    table: z1audit\n    elements:\n      ZUSER: text\n"...))
	shapes := map[string]string{"orders05.yaml": "date|f", "other.yaml": "text|t"}
	shape := func() string {
		return f.query(`select pg_typeof(edatu), to_regclass('orders05.z1audit') is not null from orders05.e1edp20, public.mine limit 1`)
	}
	duration := f.timed("apply", "-m", "other.yaml")
	for from, to := "other.yaml", "orders05.yaml"; !f.hasEnoughFaults(); from, to = to, from {
		harm := f.harm()
		apply := f.start(f.command("apply", "-m", to))
		f.injectFault(apply, duration)
		f.wait(harm, apply)
		if got := shape(); got != shapes[to] && (got != shapes[from] || apply.ProcessState.Success()) {
			t.Fatalf("going from %s to %s, the tables are %s", shapes[from], shapes[to], got)
		}
		if !bytes.Equal(f.run("export", "--all"), want) {
			t.Fatal("export has changed after a fault")
		}
		f.run("apply", "-m", to)
		if shape() != shapes[to] || !bytes.Equal(f.run("export", "--all"), want) {
			t.Fatal("applying again did not finish the job")
		}
	}
}

func TestDispatch(t *testing.T) {
	const documents = 100
	f := newFixture(t)
	f.write("in.xml", f.orders.Packet(documents))
	f.run("ingest", "-m", "orders05.yaml", "in.xml")
	var mu sync.Mutex
	received := map[string]int{} // by destination and number
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if body, err := io.ReadAll(request.Body); err == nil {
			mu.Lock()
			defer mu.Unlock()
			received[request.URL.Path+numberIn(body)]++
		}
	}))
	defer receiver.Close()
	counts := func() (distinct, all int) {
		mu.Lock()
		defer mu.Unlock()
		for _, n := range received {
			all += n
		}
		return len(received), all
	}
	duration := f.timed("dispatch", "--all", "--to", receiver.URL+"/0/")
	for round := 1; !f.hasEnoughFaults(); round++ {
		mu.Lock()
		clear(received)
		mu.Unlock()
		dispatch := []string{"dispatch", "--all", "--json", "--to", fmt.Sprintf("%s/%d/", receiver.URL, round)}
		harm := f.harm()
		first := f.start(f.command(dispatch...))
		f.injectFault(first, duration)
		f.wait(harm, first)

		var again struct{ Sent, Unchanged, Unknown int }
		out, _ := f.command(dispatch...).Output() // the exit status is 1 if one is unknown
		f.check(json.Unmarshal(out, &again))
		if distinct, all := counts(); all != distinct || again.Unknown > 1 || again.Sent+again.Unchanged+again.Unknown != documents || distinct < documents-again.Unknown {
			t.Fatalf("%d requests for %d documents; %s", all, distinct, out)
		}
		f.run(append(dispatch, "--resend")...)
		if distinct, all := counts(); distinct != documents || all > documents+again.Unknown {
			t.Fatalf("after --resend, %d requests for %d documents", all, distinct)
		}
	}
}
