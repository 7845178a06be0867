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
	if b.run(wanted); b.err != nil {
		log.Fatal(b.err)
	}
}

func (b *bench) run(wanted *regexp.Regexp) {
	var stop func()
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	defer b.tearDown()
	b.setUp()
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
		if wanted.MatchString(scenario.name) && b.err == nil {
			fmt.Printf("\n%s\n", scenario.name)
			scenario.run()
		}
	}
}
