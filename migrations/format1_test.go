package migrations_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/idocdb/cmd"
	"example.com/idocdb/internal/pgtest"
)

// format1 holds a database that every later version must read. Once the format
// is released, a failure here is fixed in the code, never in that folder.
const format1 = "testdata/format1/"

func TestFormat1(t *testing.T) {
	t.Parallel()
	checkFormat1(t, restore(t, format1))
}

func TestDumpAndRestoreKeepEverything(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it repeats TestFormat1 after pg_dump")
	}
	source, copied := restore(t, format1), pgtest.URL(t)
	idocdb(t, source, 0, "", "status") // upgrades it
	pgtest.Query(t, copied, dump(t, source))
	checkFormat1(t, copied)
}

func restore(t *testing.T, folder string) (db string) {
	t.Helper()
	script, err := os.ReadFile(folder + "dump.sql")
	if err != nil {
		t.Fatal(err)
	}
	db = pgtest.URL(t)
	pgtest.Query(t, db, string(script))
	return db
}

func checkFormat1(t *testing.T, db string) {
	t.Helper()
	exported := t.TempDir()
	originals := t.TempDir()
	sent := t.TempDir()
	idocdb(t, db, 0, "", "export", "--all", "--out", exported)
	if diff := cmp.Diff(readFolder(t, format1+"expected"), readFolder(t, exported)); diff != "" {
		t.Errorf("export (-want +got):\n%s", diff)
	}
	idocdb(t, db, 0, "", "export", "--all", "--original", "--out", originals)
	inputs := readFolder(t, format1+"inputs")
	for name, original := range readFolder(t, originals) {
		if _, input, _ := strings.Cut(name, "-"); original != inputs[input] {
			t.Errorf("the original %s is not its input", name)
		}
	}
	idocdb(t, db, 1, `"intact": 19,\s+"edited": 1,\s+"missing": 0`, "verify", "--json")

	idocdb(t, db, 0, `(?s)\A1 .* stored +note +1\n.*\n20 [^\n]*\n\z`, "changes")
	idocdb(t, db, 0, `(?s)stored +1 +note +id .*rejected +2 +note +id `, "find", "1")

	pgtest.Query(t, db, "update idocdb.outbox set destination = '"+sent+"'")
	idocdb(t, db, 0, `"unchanged": 1`, "dispatch", "--id", "1", "--to", sent, "--json")
	idocdb(t, db, 0, `"sent": 1`, "dispatch", "--id", "2", "--to", sent, "--json")

	idocdb(t, db, 1, "0 stored, 21 duplicates, 4 rejected", "ingest", "-m", format1+"second", format1+"inputs")
	if got := pgtest.Query(t, db, "select (select count(*) from idocdb.messages), (select count(*) from idocdb.rejects)"); got != "14|4" {
		t.Errorf("messages and rejects after loading again: %s, want 14|4", got)
	}

	// These use the sequences.
	idocdb(t, db, 0, "", "apply", "-m", format1+"later")
	idocdb(t, db, 1, "2 stored, 0 duplicates, 2 rejected", "replay")
	idocdb(t, db, 0, "<clock>noon</clock>", "export", "--type", "note", "--where", "id = 9")
	idocdb(t, db, 0, "<text>later</text>", "export", "--type", "memo")
	idocdb(t, db, 1, "1 rejected", "ingest", "-")
	idocdb(t, db, 0, `\A21 .* stored .*\n22 .* stored .*\n\z`, "changes", "--after", "20")
	pgtest.Query(t, db, "insert into note.item (_doc, role) values (1, 'Z')")
	idocdb(t, db, 0, `(?s)<role>A</role>.*<role>Z</role>`, "export", "--id", "1")
}

// idocdb runs a command, and expects its exit status and a pattern in its stdout.
func idocdb(t *testing.T, db string, status int, pattern string, args ...string) {
	t.Helper()
	var stdout, stderr strings.Builder
	got := cmd.Run(t.Context(), append(args, "--db", db), strings.NewReader(""), &stdout, &stderr, cmd.Options{})
	if got != status || !regexp.MustCompile(pattern).MatchString(stdout.String()) {
		t.Fatalf("idocdb %s: status %d, want %d and %s\n%s%s", args, got, status, pattern, &stdout, &stderr)
	}
}

var psqlOrComment = regexp.MustCompile(`(?m)^(\\(un)?restrict .*|--( .*)?|SET transaction_timeout .*)\n+`)

// dump returns a script that needs neither psql nor a particular role or version.
func dump(t *testing.T, db string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), pgDump(t, db), "--inserts", "--no-owner", "--no-privileges", db)
	command.Stderr = t.Output()
	script, err := command.Output()
	if err != nil {
		t.Fatalf("pg_dump must be beside the server's programs or on PATH, and as new as the server: %v", err)
	}
	return psqlOrComment.ReplaceAllString(string(script), "")
}

// pgDump prefers the program beside the server's own, which has the right version. Only a
// superuser may ask for that folder, and it may be on another machine.
func pgDump(t *testing.T, db string) string {
	t.Helper()
	if pgtest.Query(t, db, "show is_superuser") == "on" {
		folder := pgtest.Query(t, db, "select setting from pg_config where name = 'BINDIR'")
		if program, err := exec.LookPath(filepath.Join(folder, "pg_dump")); err == nil {
			return program
		}
	}
	return "pg_dump"
}

func readFolder(t *testing.T, folder string) map[string]string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(folder), "*")
	if err != nil || len(names) == 0 {
		t.Fatalf("no files in %s: %v", folder, err)
	}
	files := map[string]string{}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	return files
}
