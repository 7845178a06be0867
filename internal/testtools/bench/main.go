// Command bench measures a built idocdb against PostgreSQL's own COPY, on
// generated orders, and prints a table. It needs psql on PATH.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"

	"example.com/idocdb/internal/localdb"
	"example.com/idocdb/internal/testtools/ordergen"
	"example.com/idocdb/metadata"
)

// bench is a private server with default settings, and a folder of inputs.
type bench struct {
	program           string
	documents, rounds int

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

// An input is a folder of documents, with the mapping to load them.
type input struct {
	folder    string
	documents int
	mapping   *metadata.Mapping
	setup     string // SQL to run before a load
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// folder returns a folder of numbered files of any size, writing it on first use.
func (b *bench) folder(name string, files int, write func(w io.Writer, number int)) string {
	if os.Mkdir(b.path(name), 0o755) == nil {
		for number := range files {
			file := must(os.Create(b.path(fmt.Sprintf("%s/%07d.xml", name, number))))
			w := bufio.NewWriter(file)
			write(w, number)
			check(errors.Join(w.Flush(), file.Close()))
		}
		syscall.Sync()
	}
	return b.path(name)
}

func (b *bench) orders(name string, options ordergen.Options, count, perFile int) input {
	g := ordergen.New(options)
	return input{documents: count, mapping: b.mapping, folder: b.folder(name, (count+perFile-1)/perFile, func(w io.Writer, number int) {
		must(w.Write(g.Packet(min(perFile, count-number*perFile))))
	})}
}

const perPacket = 500

func (b *bench) regular() input {
	return b.orders("packets", ordergen.Options{}, b.documents, perPacket)
}

func (b *bench) infer(samples string) *metadata.Mapping {
	run(b.command("infer", "--out", samples+"-mapping", samples))
	return must(metadata.Load([]string{samples + "-mapping"}, metadata.Options{}))[0]
}

// regularWith returns the regular orders under a changed mapping.
func (b *bench) regularWith(changed *metadata.Spec) input {
	in, file := b.regular(), b.path("changed.yaml")
	check(os.WriteFile(file, []byte(changed.YAML()), 0o644))
	in.mapping = must(metadata.Load([]string{file}, metadata.Options{}))[0]
	return in
}
