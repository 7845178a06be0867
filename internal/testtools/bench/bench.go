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

	"example.com/idocdb/internal/localdb"
	"example.com/idocdb/internal/testtools/ordergen"
	"example.com/idocdb/metadata"
)

// bench is a private server with default settings, and a folder of inputs.
// After the first error its methods do nothing, so scenarios need no error checks.
type bench struct {
	program           string
	documents, rounds int
	huge              bool

	ctx     context.Context
	err     error
	dir     string
	server  *localdb.Server
	mapping *metadata.Mapping // inferred from regular orders, unless a scenario has other documents
}

func (b *bench) check(err error) bool {
	if b.err == nil {
		b.err = err
	}
	return b.err == nil
}

func (b *bench) setUp() {
	var err error
	if b.dir, err = os.MkdirTemp("", "idocdb-bench"); !b.check(err) {
		return
	}
	b.check(os.Chmod(b.dir, 0o755))
	if b.server, err = localdb.Start(b.ctx, b.path("data")); !b.check(err) {
		return
	}
	b.infer(b.generate("sample", ordergen.Options{}, 1000, 1000))
}

// infer sets the mapping.
func (b *bench) infer(samples string) {
	b.idocdb("infer", "--out", samples+"-mapping", samples)
	if mappings, err := metadata.Load([]string{samples + "-mapping"}, metadata.Options{}); b.check(err) {
		b.mapping = mappings[0]
	}
}

func (b *bench) tearDown() {
	if b.server != nil {
		b.check(b.server.Close())
	}
	b.check(os.RemoveAll(b.dir))
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// write makes a file of any size.
func (b *bench) write(path string, content func(io.Writer)) {
	if file, err := os.Create(path); b.check(err) {
		w := bufio.NewWriter(file)
		content(w)
		b.check(errors.Join(w.Flush(), file.Close()))
	}
}

// printf prints a line of results, unless something has failed.
func (b *bench) printf(format string, args ...any) {
	if b.err == nil {
		fmt.Printf("  "+format+"\n", args...)
	}
}

// generate returns a folder of orders, writing it on first use.
func (b *bench) generate(name string, options ordergen.Options, documents, perFile int) string {
	folder := b.path(name)
	if os.Mkdir(folder, 0o755) != nil {
		return folder
	}
	g := ordergen.New(options)
	for first := 0; first < documents && b.err == nil; first += perFile {
		b.write(filepath.Join(folder, fmt.Sprintf("%07d.xml", first)), func(w io.Writer) {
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

func (b *bench) exec(command *exec.Cmd) usage {
	if b.err != nil {
		return usage{time: 1}
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	start := time.Now()
	var peak int64
	err := command.Start()
	if err == nil {
		ended := make(chan error)
		go func() { ended <- command.Wait() }()
		for running := true; running; {
			select {
			case err = <-ended:
				running = false
			case <-time.After(50 * time.Millisecond):
				peak = max(peak, peakMemory(command.Process.Pid))
			}
		}
	}
	if foundDifferences := command.Args[1] == "diff" && command.ProcessState.ExitCode() == 1; err != nil && !foundDifferences {
		b.check(fmt.Errorf("%s: %w\n%s", command.Args[:2], err, &stderr))
		return usage{time: 1}
	}
	return usage{time.Since(start), peak}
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
	kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
	return kilobytes << 10
}

func (b *bench) url() string {
	if b.server == nil {
		return ""
	}
	return b.server.URL()
}

func (b *bench) command(args ...string) *exec.Cmd {
	return exec.CommandContext(b.ctx, b.program, append(args, "--db", b.url())...)
}

// idocdb runs the program with its output thrown away.
func (b *bench) idocdb(args ...string) usage { return b.exec(b.command(args...)) }

func (b *bench) psql(script string) string {
	var out strings.Builder
	command := exec.CommandContext(b.ctx, "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", b.url())
	command.Stdin, command.Stdout = strings.NewReader(script), &out
	b.exec(command)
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
		b.check(fmt.Errorf("%s documents were stored, not %d", stored, documents))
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
func (b *bench) compare(what string, took time.Duration, against string, base time.Duration) {
	b.printf("%-34s %6.2f s  %5.2f × %s (%.2f s)", what, took.Seconds(), float64(took)/float64(base), against, base.Seconds())
}
