package cmd_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/idocdb/cmd"
	"example.com/idocdb/internal/pgtest"
)

func TestDistribute(t *testing.T) { runScripts(t, "testdata/cluster", newCluster(t).database) }

// notes is a distributed type whose documents have their version in each table, and in the style of their message.
type notes struct {
	*testing.T
	url string
}

const notesInAFile = 8

func newNotes(t *testing.T, c *cluster) notes {
	n, mapping := notes{t, c.database(t)}, filepath.Join(t.TempDir(), "note.yaml")
	const source = "{name: note, document: /notes/note, key: [id], elements: {id: text, v: text, a: {table: a, format: text}, b: {table: b, format: text}}}"
	if err := os.WriteFile(mapping, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	n.must("", "apply", "-m", mapping)
	n.must("", "distribute", "note")
	return n
}

func noteFile(number, version int) string {
	var text strings.Builder
	for i := range notesInAFile {
		fmt.Fprintf(&text, "<note><id>%d</id><v>%d</v><a>%[2]d</a><b>%[2]d</b></note>", 1+number*notesInAFile+i, version)
	}
	return fmt.Sprintf(`<notes n="%d" v="%d">%s</notes>`, number, version, &text)
}

func (n notes) try(input string, args ...string) (output string, status int) {
	var b bytes.Buffer
	status = cmd.Run(n.Context(), append(args, "--db", n.url), strings.NewReader(input), &b, &b, cmd.Options{})
	return b.String(), status
}

func (n notes) must(input string, args ...string) string {
	n.Helper()
	output, status := n.try(input, args...)
	if status != 0 {
		n.Errorf("%s: status %d: %s", args, status, output)
	}
	return output
}

// wholeFiles exports all, requires that each file is one that was loaded, and counts them.
func (n notes) wholeFiles() int {
	n.Helper()
	dir := n.TempDir()
	n.must("", "export", "--all", "--out", dir)
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		var number, version int
		if _, _ = fmt.Sscanf(string(text), `<notes n="%d" v="%d">`, &number, &version); string(text) != noteFile(number, version) {
			n.Errorf("this was never loaded: %s", text)
		}
	}
	return len(files)
}

func TestAnExportOnAClusterSeesWholeCommits(t *testing.T) {
	n := newNotes(t, newCluster(t))
	var loads sync.WaitGroup
	const rounds = 30
	loads.Go(func() {
		for version := range rounds {
			n.must(noteFile(0, version), "ingest", "--on-conflict", "replace", "-")
		}
	})
	for range 2 { // they load the same
		loads.Go(func() {
			for round := range rounds {
				n.must(noteFile(1+round, 0), "ingest", "-")
			}
		})
	}
	done := make(chan struct{})
	go func() { loads.Wait(); close(done) }()
	for running := true; running; n.wholeFiles() {
		select {
		case <-done:
			running = false
		default:
		}
	}
	if got := n.wholeFiles(); got != 1+rounds {
		t.Errorf("exported %d files, want %d", got, 1+rounds)
	}
}

func TestAWorkerDiesWithinACommit(t *testing.T) {
	c := newCluster(t)
	for name, check := range map[string]func(notes){
		"export": func(n notes) {
			if got := n.wholeFiles(); got != 1 {
				n.Errorf("exported %d files, want 1", got)
			}
		},
		"load again": func(n notes) {
			if got := n.must(noteFile(0, 0), "ingest", "-"); !strings.Contains(got, "0 stored, 8 duplicates, 0 rejected") {
				n.Error(got)
			}
		},
		"delete": func(n notes) {
			n.must("", "delete", "--all", "--yes")
			if got := pgtest.Query(n, n.url, "select recover_prepared_transactions(); select count(*) from note.a"); got != "0" {
				n.Errorf("%s rows have outlasted the delete", got)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNotes(t, c)
			// Waiting for a standby that never comes stops the coordinator between its own commit and those of the workers.
			waitFor := func(standby string) {
				pgtest.Query(t, n.url, "alter system set synchronous_standby_names = '"+standby+"'")
				pgtest.Query(t, n.url, "select pg_reload_conf(), pg_sleep(0.3)")
			}
			waitFor("nobody")
			var load sync.WaitGroup
			load.Go(func() { n.must(noteFile(0, 0), "ingest", "-") })
			for pgtest.Query(t, n.url, "select count(*) from pg_stat_activity where wait_event = 'SyncRep' and application_name = 'idocdb'") == "0" && !t.Failed() {
				time.Sleep(10 * time.Millisecond)
			}
			c.kill(t, 1)
			waitFor("")
			load.Wait()
			if output, status := n.try("", "export", "--all"); status != 2 || strings.Contains(output, "<note>") {
				t.Errorf("without a worker, export has the status %d: %s", status, output)
			}
			if output, status := n.try(noteFile(100, 0), "ingest", "-"); status != 2 {
				t.Errorf("without a worker, ingest has the status %d: %s", status, output)
			}
			c.start(t, 1)
			if got := pgtest.Query(t, c.onNode(1, n.url), "select count(*) from pg_prepared_xacts"); got == "0" {
				t.Fatal("the worker has no unfinished commit")
			}
			check(n)
		})
	}
}

func TestARestoredTypeIsDistributedAgain(t *testing.T) {
	c := newCluster(t)
	n := newNotes(t, c)
	n.must(noteFile(0, 0), "ingest", "-")
	restored := notes{t, c.database(t)}
	const script = `"$0/pg_dump" -n idocdb -n note "$1" | "$0/psql" -q -v ON_ERROR_STOP=1 "$2"`
	command := exec.CommandContext(t.Context(), "sh", "-c", script, c.programs, n.url, restored.url)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	restored.must("", "distribute", "note")
	if got := pgtest.Query(t, restored.url, "select count(*) from pg_dist_partition"); got != "4" || restored.wholeFiles() != 1 {
		t.Errorf("%s tables are distributed, want 4, and with their documents", got)
	}
}
