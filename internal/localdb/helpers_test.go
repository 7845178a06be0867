package localdb

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// holdVariable turns the test binary into a user of the data directory it names.
const holdVariable = "LOCALDB_TEST_HOLD"

func TestMain(m *testing.M) {
	dir := os.Getenv(holdVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	if err := hold(dir); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// hold prints the server's URL and keeps it until standard input ends.
func hold(dir string) error {
	s, err := Start(context.Background(), dir)
	if err != nil {
		return err
	}
	defer s.Close()
	fmt.Println(s.URL())
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// A holder is another process that uses the server, as a terminal's job.
type holder struct {
	cmd    *exec.Cmd
	output *bufio.Reader // stdout and stderr
}

func startHolder(t *testing.T, dir string) holder {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), holdVariable+"="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	check(t, err)
	output, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = cmd.Stdout
	check(t, cmd.Start())
	t.Cleanup(func() {
		stdin.Close()
		_ = cmd.Wait() // most holders end by a signal
	})
	return holder{cmd, bufio.NewReader(output)}
}

// url waits until the holder has the server.
func (h holder) url(t *testing.T) string {
	t.Helper()
	line, err := h.output.ReadString('\n')
	if !strings.HasPrefix(line, "postgres://") {
		t.Fatalf("the holder printed %q (%v)", line, err)
	}
	return strings.TrimSpace(line)
}

// signal signals the holder's process group and waits for its output to end,
// which it would not if the server had inherited it.
func (h holder) signal(t *testing.T, sig syscall.Signal) {
	t.Helper()
	check(t, syscall.Kill(-h.cmd.Process.Pid, sig))
	_, err := io.Copy(io.Discard, h.output)
	check(t, err)
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short: it runs initdb for a cluster of its own")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// publicDir returns a temporary folder that every user may enter.
func publicDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "localdb-")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	check(t, os.Chmod(dir, 0o755))
	return dir
}

func mustStart(t *testing.T, dir string) *Server {
	t.Helper()
	s, err := Start(t.Context(), dir)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// query returns the first row of the last statement, with "|" between columns.
func query(ctx context.Context, url, sql string) (string, error) {
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	results, err := conn.Exec(ctx, sql).ReadAll()
	if err != nil {
		return "", err
	}
	return string(bytes.Join(results[len(results)-1].Rows[0], []byte("|"))), nil
}

func expect(t *testing.T, url, sql, want string) {
	t.Helper()
	if got, err := query(t.Context(), url, sql); got != want || err != nil {
		t.Fatalf("%s\ngave %q (%v), want %q", sql, got, err, want)
	}
}

func storeData(t *testing.T, url string) {
	t.Helper()
	expect(t, url, "CREATE TABLE kept AS SELECT 'Straße' AS word; TABLE kept", "Straße")
}

func expectData(t *testing.T, url string) {
	t.Helper()
	expect(t, url, "TABLE kept", "Straße")
}

func serverPID(t *testing.T, dir string) int {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, clusterDir, "postmaster.pid"))
	check(t, err)
	line, _, _ := strings.Cut(string(content), "\n")
	pid, err := strconv.Atoi(line)
	check(t, err)
	return pid
}

// stopped reports whether the server shut down cleanly and left no process.
func stopped(dir string) bool {
	look := task{Server: &Server{dir: dir}}
	running := look.running()
	_, noPIDFile := os.Stat(filepath.Join(dir, clusterDir, "postmaster.pid"))
	return !running && look.err == nil && os.IsNotExist(noPIDFile)
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	waiting := task{ctx: ctx}
	if waiting.poll(condition); waiting.err != nil {
		t.Fatalf("timed out waiting until %s", what)
	}
}
