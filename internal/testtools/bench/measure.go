package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"example.com/idocdb/metadata"
)

// A result is what a run used, and what it printed if it was SQL.
type result struct {
	seconds float64
	memory  int64   // the peak, in MiB
	p99     float64 // of its requests, in milliseconds
	output  string
}

// A step is something to measure.
type step func() result

// medians runs the steps in turn, round after round, and returns the median time and the highest memory of each.
func (b *bench) medians(steps ...step) []result {
	results := make([]result, len(steps))
	times, p99s := make([][]float64, len(steps)), make([][]float64, len(steps))
	for range b.rounds {
		for i, step := range steps {
			r := step()
			times[i], p99s[i] = append(times[i], r.seconds), append(p99s[i], r.p99)
			results[i] = result{seconds: percentile(times[i], 50), p99: percentile(p99s[i], 50), memory: max(results[i].memory, r.memory)}
		}
	}
	return results
}

func percentile(values []float64, percent int) float64 {
	slices.Sort(values)
	return values[len(values)*percent/100]
}

// compare prints a time as a multiple of another.
func compare(what string, r result, against string, seconds float64) {
	fmt.Printf("  %-34s %6.2f s  %5.2f × %s (%.2f s)\n", what, r.seconds, r.seconds/seconds, against, seconds)
}

func run(command *exec.Cmd) result {
	var stderr strings.Builder
	command.Stderr = &stderr
	start := time.Now()
	check(command.Start())
	var peak atomic.Int64
	go func() {
		for memory := peakMemory(command); memory > 0; memory = peakMemory(command) {
			peak.Store(memory)
			time.Sleep(50 * time.Millisecond)
		}
	}()
	if err := command.Wait(); err != nil {
		check(fmt.Errorf("%s: %w\n%s", command.Args[:2], err, &stderr))
	}
	return result{seconds: time.Since(start).Seconds(), memory: peak.Load()}
}

// peakMemory returns the most MiB that a running command has had, rounded up. It is 0 once the command
// has ended, and where there is no /proc. The peak in its rusage would include ours.
func peakMemory(command *exec.Cmd) int64 {
	var kB int64
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(peak, &kB)
	return (kB + 1023) / 1024
}

func (b *bench) command(args ...string) *exec.Cmd {
	return exec.CommandContext(b.ctx, b.program, append(args, "--db", b.url)...)
}

// idocdb runs the program with its output thrown away.
func (b *bench) idocdb(args ...string) step {
	return func() result { return run(b.command(args...)) }
}

func (b *bench) sql(script string) result {
	var out strings.Builder
	command := exec.CommandContext(b.ctx, "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", b.url)
	command.Stdin, command.Stdout = strings.NewReader(script), &out
	r := run(command)
	r.output = strings.TrimSpace(out.String())
	return r
}

// dropSchemas leaves the database as new, with nothing left to write to disk.
const dropSchemas = "drop schema if exists idocdb, orders05, invoice, baseline, app cascade; checkpoint"

// ingest loads an input into an empty database with default settings, and checks that it is all there.
func (b *bench) ingest(in input) step {
	return func() result {
		b.sql(dropSchemas + ";" + in.setup)
		used := run(b.command("ingest", "-m", in.mapping.File, in.folder))
		expect("stored documents", b.sql("select count(*) from "+in.mapping.Name+".document; vacuum analyze").output, fmt.Sprint(in.documents))
		return used
	}
}

func (b *bench) export() result { return run(b.command("export", "--all")) }

// copyOut has psql copy the stored rows out, in order, over one connection.
func (b *bench) copyOut(m *metadata.Mapping) result {
	return b.sql(forTables(m, `\copy (select * from SCHEMA.NAME order by _doc, _seq) to '`+b.path("NAME")+"'\n"))
}

// copyIn has psql copy the rows of the last copyOut into tables with the same indexes, in one transaction.
func (b *bench) copyIn(m *metadata.Mapping) result {
	b.sql(baselineTables(m))
	return b.sql("begin;\n" + forTables(m, `\copy baseline.NAME from '`+b.path("NAME")+"'\n") + "commit;")
}

func baselineTables(m *metadata.Mapping) string {
	return "drop schema if exists baseline cascade; create schema baseline;" +
		forTables(m, "create table baseline.NAME (like SCHEMA.NAME including indexes);") + "checkpoint;"
}

func forTables(m *metadata.Mapping, template string) string {
	var script strings.Builder
	for _, t := range m.Tables {
		script.WriteString(strings.NewReplacer("SCHEMA", m.Name, "NAME", t.Name).Replace(template))
	}
	return script.String()
}
