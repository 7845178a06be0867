package cmd_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/idocdb/internal/pgtest"
)

var (
	consoleBlock  = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	statusComment = regexp.MustCompile(`(?m) # exit status (\d+)$`)
)

// TestDocs runs the console blocks of each page in order, beside a copy of
// examples and on an empty database. A command starts with "$ " and goes on in
// lines that start with "> ". In its output, "…" stands for any text. It must
// succeed, unless it has a comment such as "# exit status 1".
func TestDocs(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs each command of the docs")
	}
	for _, page := range manual(t) {
		blocks := consoleBlock.FindAllStringSubmatch(readPage(t, page), -1)
		if len(blocks) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir, db := t.TempDir(), pgtest.URL(t)
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../examples")); err != nil {
				t.Fatal(err)
			}
			for _, block := range blocks {
				for _, exchange := range strings.Split("\n"+block[1], "\n$ ")[1:] {
					runExchange(t, dir, db, exchange)
				}
			}
		})
	}
}

func runExchange(t *testing.T, dir, db, exchange string) {
	t.Helper()
	command, want, _ := strings.Cut(exchange, "\n")
	for strings.HasPrefix(want, "> ") {
		var line string
		line, want, _ = strings.Cut(want[2:], "\n")
		command += "\n" + line
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	shell.Dir, shell.Env = dir, append(os.Environ(), "IDOCDB_DB="+db)
	got, err := shell.CombinedOutput()
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), "…", ".*")
	if !regexp.MustCompile("(?s)^" + pattern + "$").MatchString(strings.TrimSpace(string(got))) {
		t.Fatalf("$ %s\n%s(%v)\nwant:\n%s", command, got, err, want)
	}
	wantStatus := "0"
	if comment := statusComment.FindStringSubmatch(command); comment != nil {
		wantStatus = comment[1]
	}
	if status := strconv.Itoa(shell.ProcessState.ExitCode()); status != wantStatus {
		t.Errorf("$ %s\nexit status %s, want %s", command, status, wantStatus)
	}
}

var (
	link      = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInName = regexp.MustCompile(`[^\w -]`)
)

func TestLinksOfTheDocs(t *testing.T) {
	t.Parallel()
	for _, page := range append(manual(t), "../CHANGELOG.md") {
		for _, found := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func anchors(text string) []string {
	var names []string
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(notInName.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}

func manual(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages: ", err)
	}
	return append(pages, "../README.md")
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
