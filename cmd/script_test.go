package cmd_test

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/idocdb/cmd"
	"example.com/idocdb/internal/pgtest"
	"example.com/idocdb/store"
)

type withDatabases struct{ *testing.M }

func (m withDatabases) Run() int { return pgtest.Run(m.M.Run) }

func TestMain(m *testing.M) {
	testscript.Main(withDatabases{m}, map[string]func(){"idocdb": idocdb})
}

// idocdb is the program. If $DISTRIBUTE is set, it then distributes every type that can be.
func idocdb() {
	if os.Getenv("DISTRIBUTE") == "" {
		cmd.Main(cmd.Options{})
	}
	ctx := context.Background()
	status := cmd.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, cmd.Options{})
	if s, err := store.Connect(ctx, os.Getenv("IDOCDB_DB"), store.Options{}); err == nil {
		mappings, _ := s.Mappings(ctx) // there may be no catalog yet
		for _, m := range mappings {
			if !m.Distributed && m.Records == nil && !m.HasTargets() {
				if err := s.Distribute(ctx, m.Name, nil); err != nil {
					log.Fatal(err)
				}
			}
		}
	}
	os.Exit(status)
}

// shortScripts are those that run under -short. Each command is a new process, so all would take too long.
var shortScripts = []string{"round_trip", "edit", "rejects", "infer", "reselect", "changed_mapping", "serve"}

// TestScripts runs testdata/script. Each script has an empty database in
// $IDOCDB_DB, and the folder examples in $EXAMPLES. Its own commands are:
//
//	exits STATUS PROGRAM ARG...   exec, expecting exactly this exit status
//	query SQL                     print the rows to stdout, as pgtest.Query does
//	unescape FILE TEXT            write TEXT, with Go's escapes, to FILE
//	datadir                       use a private server in place of $IDOCDB_DB
func TestScripts(t *testing.T) { runScripts(t, "testdata/script", pgtest.URL) }

func TestScriptsThroughAPooler(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs the scripts again")
	}
	runScripts(t, "testdata/script", func(t testing.TB) string { return pgtest.ThroughPooler(t, pgtest.URL(t)) })
}

// onOneServer are the scripts that do what a distributed type refuses, or have no use for a cluster.
var onOneServer = []string{"copy_by_trigger", "distribute", "edit", "exec", "full_disk", "into_apply", "live", "mixed", "private_server", "serve"}

func TestScriptsOnACluster(t *testing.T) {
	c := newCluster(t)
	runScripts(t, "testdata/script", func(t testing.TB) string {
		if slices.Contains(onOneServer, path.Base(t.Name())) {
			t.Skip("it is in onOneServer")
		}
		return c.database(t)
	}, "DISTRIBUTE=all")
}

func runScripts(t *testing.T, dir string, database func(testing.TB) string, variables ...string) {
	t.Helper()
	examples, err := filepath.Abs("../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			if name := path.Base(env.T().(testing.TB).Name()); testing.Short() && !slices.Contains(shortScripts, name) {
				env.T().Skip("-short: only the scripts in shortScripts run")
			}
			env.Values[testKey{}] = env.T()
			env.Vars = append(env.Vars, variables...)
			env.Setenv("EXAMPLES", examples)
			env.Setenv("IDOCDB_DB", database(env.T().(testing.TB)))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "query": query, "unescape": unescape, "datadir": datadir,
		},
	})
}

type testKey struct{}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func query(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: query SQL")
	}
	rows := pgtest.Query(ts.Value(testKey{}).(testing.TB), ts.Getenv("IDOCDB_DB"), args[0])
	_, err := ts.Stdout().Write([]byte(rows + "\n"))
	ts.Check(err)
}

func unescape(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: unescape FILE TEXT")
	}
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// datadir leaves $WORK, which PostgreSQL's account cannot enter when the tests run as root.
func datadir(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 0 {
		ts.Fatalf("usage: datadir")
	}
	dir, err := os.MkdirTemp("", "idocdb-script")
	ts.Check(err)
	ts.Defer(func() { _ = os.RemoveAll(dir) })
	ts.Check(os.Chmod(dir, 0o755))
	ts.Setenv("TMPDIR", dir)
	ts.Setenv("IDOCDB_DB", "")
	ts.Setenv("IDOCDB_DATA_DIR", filepath.Join(dir, "data"))
}
