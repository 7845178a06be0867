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
	"example.com/idocdb/metadata"
)

// bench is a private server with default settings, and a folder of inputs.
type bench struct {
	program           string
	documents, rounds int
	huge              bool

	ctx      context.Context
	dir, url string
	mapping  *metadata.Mapping // inferred from regular orders
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.program, "idocdb", "bin/idocdb", "the program to measure")
	flag.IntVar(&b.documents, "documents", 10_000, "how many orders a run loads")
	flag.IntVar(&b.rounds, "rounds", 5, "the number of runs for each median")
	flag.BoolVar(&b.huge, "huge", false, "also load a packet of 4.8 GB, which needs 25 GB of disk")
	wanted := flag.String("run", "", "only the scenarios that match this `regexp`")
	flag.Parse()
	status := 1
	defer func() { os.Exit(status) }() // it also runs after a failed check
	pattern := must(regexp.Compile(*wanted))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.ctx, b.dir = ctx, must(os.MkdirTemp("", "idocdb-bench"))
	defer func() { check(os.RemoveAll(b.dir)) }()
	check(os.Chmod(b.dir, 0o755))
	server := must(localdb.Start(ctx, b.path("data")))
	defer func() { check(server.Close()) }()
	b.url = server.URL()
	b.mapping = b.infer(b.orders("sample", ordergen.Options{}, 1000, 1000).folder)
	fmt.Printf("%d orders, medians of %d runs; %s/%s, %d cores, PostgreSQL %s\n",
		b.documents, b.rounds, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.sql("show server_version").output)
	for _, scenario := range scenarios {
		if pattern.MatchString(scenario.name) {
			fmt.Printf("\n%s\n", scenario.name)
			scenario.run(&b)
		}
	}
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

func expect[T comparable](what string, got, want T) {
	if got != want {
		check(fmt.Errorf("%s: got %v, want %v", what, got, want))
	}
}
