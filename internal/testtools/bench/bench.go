package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"example.com/idocdb/internal/testtools/ordergen"
	"example.com/idocdb/metadata"
)

// bench is a private server with default settings, and a folder of inputs.
type bench struct {
	program           string
	documents, rounds int
	huge              bool

	ctx     context.Context
	dir     string
	url     string
	mapping *metadata.Mapping // inferred from regular orders, unless a scenario has other documents
}

// infer sets the mapping.
func (b *bench) infer(samples string) {
	b.idocdb("infer", "--out", samples+"-mapping", samples)
	b.mapping = must(metadata.Load([]string{samples + "-mapping"}, metadata.Options{}))[0]
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// write makes a file of any size.
func write(path string, content func(io.Writer)) {
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	content(w)
	check(errors.Join(w.Flush(), file.Close()))
}

// printf prints a line of results.
func printf(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }

// generate returns a folder of orders, writing it on first use.
func (b *bench) generate(name string, options ordergen.Options, documents, perFile int) string {
	folder := b.path(name)
	if os.Mkdir(folder, 0o755) != nil {
		return folder
	}
	g := ordergen.New(options)
	for first := 0; first < documents; first += perFile {
		write(filepath.Join(folder, fmt.Sprintf("%07d.xml", first)), func(w io.Writer) {
			fmt.Fprint(w, ordergen.Head)
			for range min(perFile, documents-first) {
				fmt.Fprintf(w, "%s", g.Order())
			}
			fmt.Fprint(w, ordergen.Tail)
		})
	}
	syscall.Sync()
	return folder
}

// usage is the time and memory that a command used.
type usage struct {
	time   time.Duration
	memory int64 // the peak, in bytes
}

func measure(command *exec.Cmd) usage {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	start := time.Now()
	check(command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	var peak int64
	for {
		select {
		case <-time.After(50 * time.Millisecond):
			peak = max(peak, peakMemory(command.Process.Pid))
		case err := <-ended:
			if foundDifferences := command.Args[1] == "diff" && command.ProcessState.ExitCode() == 1; err != nil && !foundDifferences {
				check(fmt.Errorf("%s: %w\n%s", command.Args[:2], err, &stderr))
			}
			return usage{time.Since(start), peak}
		}
	}
}

var peakMemoryLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMemory returns the most memory that a running process has had, or 0 where
// there is no /proc. The peak in its rusage would include ours.
func peakMemory(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := peakMemoryLine.FindSubmatch(status)
	if match == nil {
		return 0
	}
	return must(strconv.ParseInt(string(match[1]), 10, 64)) << 10
}

func (b *bench) command(args ...string) *exec.Cmd {
	return exec.CommandContext(b.ctx, b.program, append(args, "--db", b.url)...)
}

// idocdb runs the program with its output thrown away.
func (b *bench) idocdb(args ...string) usage { return measure(b.command(args...)) }

func (b *bench) psql(script string) string {
	var out strings.Builder
	command := exec.CommandContext(b.ctx, "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", b.url)
	command.Stdin, command.Stdout = strings.NewReader(script), &out
	measure(command)
	return strings.TrimSpace(out.String())
}

func (b *bench) timePsql(script string) time.Duration {
	start := time.Now()
	b.psql(script)
	return time.Since(start)
}

// dropSchemas leaves the database as new, with nothing left to write to disk.
func (b *bench) dropSchemas() {
	b.psql("drop schema if exists idocdb, orders05, invoice, baseline cascade; checkpoint;")
}

// ingest loads a folder into an empty database with default settings, and checks that it is all there.
func (b *bench) ingest(mapping, folder string, documents int) usage {
	b.dropSchemas()
	used := b.idocdb("ingest", "-m", mapping, folder)
	if stored := b.psql("select count(*) from " + b.mapping.Name + ".document"); stored != fmt.Sprint(documents) {
		check(fmt.Errorf("%s documents were stored, not %d", stored, documents))
	}
	b.psql("vacuum analyze")
	return used
}

// medians runs the rounds, and returns the median of each of the times that a round takes.
func (b *bench) medians(round func() []time.Duration) []time.Duration {
	var rounds [][]time.Duration
	for range b.rounds {
		rounds = append(rounds, round())
	}
	medians := make([]time.Duration, len(rounds[0]))
	for i := range medians {
		slices.SortFunc(rounds, func(a, b []time.Duration) int { return int(a[i] - b[i]) })
		medians[i] = rounds[len(rounds)/2][i]
	}
	return medians
}

// compare prints a time as a multiple of another.
func compare(what string, took time.Duration, against string, base time.Duration) {
	printf("%-34s %6.2f s  %5.2f × %s (%.2f s)", what, took.Seconds(), float64(took)/float64(base), against, base.Seconds())
}
