// Command bench measures a built idocdb against PostgreSQL's own COPY, on
// generated orders, and prints a table. It needs psql on PATH.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime"

	"example.com/idocdb/internal/localdb"
	"example.com/idocdb/internal/testtools/ordergen"
)

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.program, "idocdb", "bin/idocdb", "the program to measure")
	flag.IntVar(&b.documents, "documents", 10_000, "how many orders a run loads")
	flag.IntVar(&b.rounds, "rounds", 5, "the number of runs for each median")
	flag.BoolVar(&b.huge, "huge", false, "also load a packet of 4.8 GB, which needs 25 GB of disk")
	wanted := new(regexp.Regexp)
	flag.TextVar(wanted, "run", regexp.MustCompile(""), "only the scenarios that match this `regexp`")
	flag.Parse()
	status := 1
	defer func() { os.Exit(status) }() // it also runs after a failed check
	b.run(wanted)
	status = 0
}

// check ends the run if there is an error. Like t.Fatal in a test, it lets the deferred calls clean up.
func check(err error) {
	if err != nil {
		log.Print(err)
		runtime.Goexit()
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) run(wanted *regexp.Regexp) {
	var stop func()
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.dir = must(os.MkdirTemp("", "idocdb-bench"))
	defer func() { check(os.RemoveAll(b.dir)) }()
	check(os.Chmod(b.dir, 0o755))
	server := must(localdb.Start(b.ctx, b.path("data")))
	defer func() { check(server.Close()) }()
	b.url = server.URL()
	b.infer(b.generate("sample", ordergen.Options{}, 1000, 1000))
	fmt.Printf("%d orders, medians of %d runs; %s/%s, %d cores, PostgreSQL %s\n",
		b.documents, b.rounds, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.psql("show server_version"))
	for _, scenario := range []struct {
		name string
		run  func()
	}{
		{"packets", b.packets},
		{"files", b.files},
		{"ubl", b.ubl},
		{"apply", b.apply},
		{"diff", b.diff},
		{"xmltable", b.xmltable},
		{"styles", b.styles},
		{"shapes", b.shapes},
		{"flat", b.flat},
		{"service", b.service},
		{"lookups", b.lookups},
		{"memory", b.memory},
	} {
		if wanted.MatchString(scenario.name) {
			fmt.Printf("\n%s\n", scenario.name)
			scenario.run()
		}
	}
}
