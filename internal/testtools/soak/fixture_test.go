package soak

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/rogpeppe/go-internal/testscript"

	"example.com/idocdb/cmd"
	"example.com/idocdb/internal/localdb"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/internal/testtools/ordergen"
)

var (
	faults = flag.Int("faults", 2, "how many faults must hit each command")
	seed   = flag.Uint64("seed", 1, "the random seed for the kinds and times of the faults")
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"idocdb": func() { cmd.Main(cmd.Options{}) }})
}

// fixture is a server of the test's own, since it will be crashed, and a folder to work in.
type fixture struct {
	*testing.T
	dir, url                   string
	server                     *localdb.Server
	random                     *rand.Rand
	orders                     *ordergen.Generator
	kills, crashes, statements int
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	if testing.Short() {
		t.Skip("-short: it kills commands and crashes PostgreSQL")
	}
	f := &fixture{T: t, random: rand.New(rand.NewPCG(*seed, 0)), orders: ordergen.New(ordergen.Options{Seed: *seed, Irregular: true})}
	var err error
	f.dir, err = os.MkdirTemp("", "idocdb-soak")
	f.check(err)
	t.Cleanup(func() { _ = os.RemoveAll(f.dir) })
	f.check(os.Chmod(f.dir, 0o755))
	f.startServer()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the end of PostgreSQL's log:\n%s", f.endOfLog())
		}
		f.check(f.server.Close())
		t.Logf("%d kills, %d crashes of PostgreSQL and %d maintenance statements", f.kills, f.crashes, f.statements)
	})
	f.write("sample.xml", ordergen.New(ordergen.Options{}).Packet(100))
	f.run("infer", "--out", ".", "sample.xml")
	return f
}

func (f *fixture) startServer() {
	var err error
	f.server, err = localdb.Start(f.Context(), filepath.Join(f.dir, "data"))
	f.check(err)
	f.url = f.server.URL()
}

func (f *fixture) endOfLog() []byte {
	log, err := os.ReadFile(filepath.Join(f.dir, "data", "postgres.log"))
	f.check(err)
	return log[max(0, len(log)-4000):]
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name string, content []byte) {
	f.Helper()
	path := filepath.Join(f.dir, name)
	f.check(os.MkdirAll(filepath.Dir(path), 0o755))
	f.check(os.WriteFile(path, content, 0o644))
}

func (f *fixture) query(sql string) string { return pgtest.Query(f.T, f.url, sql) }

func (f *fixture) dropSchemas() { f.query("drop schema if exists idocdb, orders05 cascade") }

func (f *fixture) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(f.Context(), "idocdb", args...)
	command.Dir, command.Env = f.dir, append(os.Environ(), "IDOCDB_DB="+f.url)
	return command
}

// run requires that a command succeeds, and returns its output.
func (f *fixture) run(args ...string) []byte {
	f.Helper()
	var stderr bytes.Buffer
	command := f.command(args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		f.Fatalf("%v: %v\n%.2000s\n%s", args, err, out, &stderr)
	}
	return out
}

// process is a command that runs in the background.
type process struct {
	*exec.Cmd
	ended  chan struct{}
	stderr *bytes.Buffer // unless the command had its own
}

func (f *fixture) start(command *exec.Cmd) process {
	f.Helper()
	p := process{command, make(chan struct{}), &bytes.Buffer{}}
	if command.Stderr == nil {
		command.Stderr = p.stderr
	}
	f.check(command.Start())
	go func() {
		_ = command.Wait() // what it did shows in the database
		close(p.ended)
	}()
	return p
}

// wait requires that the processes end, and that they succeed unless there has been a kill or a crash since the count of those was harm.
func (f *fixture) wait(harm int, processes ...process) {
	f.Helper()
	for _, p := range processes {
		select {
		case <-p.ended:
		case <-time.After(2 * time.Minute):
			f.Fatalf("%v hangs", p.Args[:2])
		}
		if !p.ProcessState.Success() && f.harm() == harm {
			f.Fatalf("%v: %v\n%s", p.Args[:2], p.ProcessState, p.stderr)
		}
	}
}

func (f *fixture) harm() int { return f.kills + f.crashes }

// injectFault waits for a random time up to within, and then kills the target, crashes the server
// or runs a maintenance statement. It does none of these if the target has ended by then.
func (f *fixture) injectFault(target process, within time.Duration) {
	f.Helper()
	kind := f.random.IntN(4)
	select {
	case <-target.ended:
		return
	case <-time.After(time.Duration(f.random.Int64N(int64(within)))):
	}
	switch kind {
	case 0:
		f.crashes++
		f.crash()
	case 1:
		f.statements++
		f.maintain(maintenance[f.random.IntN(len(maintenance))])
	default:
		f.kills++
		_ = target.Process.Kill()
		<-target.ended
	}
}

func (f *fixture) hasEnoughFaults() bool { return f.harm()+f.statements >= *faults }

// maintenance is statements that need a table for themselves, and change no value.
var maintenance = []string{
	"vacuum full",
	"vacuum full orders05.document",
	"vacuum full idocdb.mappings, idocdb.outbox, idocdb.documents",
	"reindex schema orders05",
	"alter table orders05.e1edp01 add mine int default random() * 9; alter table orders05.e1edp01 drop mine", // it rewrites the table
	"alter table idocdb.outbox set (fillfactor = 90); cluster orders05.document using document_pkey",
}

// maintain requires that a statement gets its locks in the end.
func (f *fixture) maintain(statement string) {
	f.Helper()
	ctx, cancel := context.WithTimeout(f.Context(), 2*time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, f.url)
	f.check(err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	const deadlock = "40P01" // PostgreSQL has seen it, and ended it
	if failure, ok := errors.AsType[*pgconn.PgError](err); !pg.IsMissingTable(err) && (!ok || failure.Code != deadlock) {
		f.check(err)
	}
}

// PostgreSQL 15.18 fails to recover once if it crashes just after the creation of an unlogged table was rolled back.
// A migration creates one, so an interrupted upgrade can meet that.
var needsSecondStart = regexp.MustCompile(`(?s)could not create file "base/[\d/]+": File exists.*database system is shut down`)

// crash kills a backend of ours. PostgreSQL then ends all others, and recovers from its log.
func (f *fixture) crash() {
	f.Helper()
	var connections [2]*pgx.Conn
	for i := range connections {
		conn, err := pgx.Connect(f.Context(), f.url)
		f.check(err)
		defer conn.Close(f.Context())
		connections[i] = conn
	}
	target, observer := connections[0], connections[1]
	f.check(syscall.Kill(int(target.PgConn().PID()), syscall.SIGKILL))
	f.waitUntil("the server has gone down", func() bool { return observer.Ping(f.Context()) != nil })
	f.waitUntil("the server is back", func() bool {
		if needsSecondStart.Match(f.endOfLog()) {
			f.Log("PostgreSQL needs a second start")
			f.check(f.server.Close())
			f.startServer()
		}
		conn, err := pgx.Connect(f.Context(), f.url)
		return err == nil && conn.Close(f.Context()) == nil
	})
}

func (f *fixture) waitUntil(what string, condition func() bool) {
	f.Helper()
	ctx, cancel := context.WithTimeout(f.Context(), 2*time.Minute)
	defer cancel()
	for !condition() {
		time.Sleep(10 * time.Millisecond)
		if ctx.Err() != nil {
			f.Fatalf("timed out waiting until %s", what)
		}
	}
}

// countIntact requires that each stored document is there once and in full, and returns how many there are.
func (f *fixture) countIntact() int {
	f.Helper()
	var verified struct{ Documents, Intact int }
	f.check(json.Unmarshal(f.run("verify", "--json"), &verified))
	if verified.Documents == 0 {
		return 0
	}
	got := f.query(`select count(*), count(distinct docnum), (select count(distinct _doc) from orders05.e1edp01) from orders05.document`)
	if want := strings.Repeat("|"+strconv.Itoa(verified.Intact), 3)[1:]; got != want {
		f.Fatalf("documents, their numbers, and those with items: %s; want %s", got, want)
	}
	return verified.Intact
}

// timed returns how long a command takes when nothing goes wrong.
func (f *fixture) timed(args ...string) time.Duration {
	start := time.Now()
	f.run(args...)
	return time.Since(start)
}

// numberIn returns the DOCNUM of a message's first order.
func numberIn(message []byte) string {
	_, rest, _ := bytes.Cut(message, []byte("<DOCNUM>"))
	return fmt.Sprintf("%.16s", rest)
}
