package localdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

func TestKeepsDataBetweenRuns(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for name, folder := range map[string]string{
		"plain":             "data",
		"blanks and quotes": `it's "a" $b\c+d&e=%f ü`,
		"comma":             "a,b",
		"long":              strings.Repeat("a long name/", 20),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(publicDir(t), folder)
			s := mustStart(t, dir)
			storeData(t, s.URL())
			pid := serverPID(t, dir)
			check(t, s.Close())
			if !stopped(dir) || syscall.Kill(pid, 0) == nil {
				t.Fatal("the server still runs after Close")
			}
			expectData(t, mustStart(t, dir).URL())
		})
	}
}

func TestIsPrivateAndUTF8InAnyEnvironment(t *testing.T) {
	skipIfShort(t)
	t.Setenv("PGPORT", "1")
	t.Setenv("PGUSER", "someone")
	t.Setenv("PGDATABASE", "another")
	t.Setenv("PGSSLMODE", "require")
	t.Setenv("LC_ALL", "xx_XX.ISO-8859-1")
	dir := publicDir(t)
	expect(t, mustStart(t, dir).URL(), "SELECT current_setting('server_encoding'), current_setting('listen_addresses')", "UTF8|")

	entries, err := os.ReadDir(dir)
	check(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		check(t, err)
		if info.Mode()&0o077 != 0 {
			t.Errorf("%s is open to others: %v", entry.Name(), info.Mode())
		}
	}
}

func TestWorksBelowAPrivateFolder(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	home := publicDir(t)
	check(t, os.Chmod(home, 0o700))
	dir := filepath.Join(home, "data")
	if isRoot() && runtime.GOOS != "linux" {
		expectStartError(t, dir, "cannot reach")
		return
	}
	s := mustStart(t, dir)
	storeData(t, s.URL())
	check(t, s.Close())
	expectData(t, mustStart(t, dir).URL())

	info, err := os.Stat(home)
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the folder's mode became %v", info.Mode())
	}
}

func TestLastProcessStopsTheSharedServer(t *testing.T) {
	t.Parallel()
	dir := publicDir(t)
	holders := []holder{startHolder(t, dir), startHolder(t, dir), startHolder(t, dir)}
	s := mustStart(t, dir)
	storeData(t, s.URL())
	for _, h := range holders {
		expectData(t, h.url(t))
	}
	check(t, s.Close())
	for _, h := range holders {
		expectData(t, s.URL())
		h.signal(t, syscall.SIGKILL)
	}
	eventually(t, "the server stops", func() bool { return stopped(dir) })
}

func TestConcurrentStartsAndClosesAlwaysGetAServer(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := publicDir(t)
	var users sync.WaitGroup
	for range 3 {
		users.Go(func() {
			for range 10 {
				s, err := Start(t.Context(), dir)
				if err != nil {
					t.Error(err)
					return
				}
				_, err = query(t.Context(), s.URL(), "SELECT 1")
				if err := errors.Join(err, s.Close()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	users.Wait()
	if !stopped(dir) {
		t.Error("the server still runs without users")
	}
}

func TestCtrlCLeavesTheServerToOthers(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := publicDir(t)
	starter := startHolder(t, dir)
	storeData(t, starter.url(t))
	s := mustStart(t, dir)
	starter.signal(t, syscall.SIGINT)
	expectData(t, s.URL())
}

func TestStartsJustAfterItsOnlyUserIsKilled(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := publicDir(t)
	for range 3 {
		h := startHolder(t, dir)
		h.url(t)
		check(t, h.cmd.Process.Kill())
		s := mustStart(t, dir)
		expect(t, s.URL(), "SELECT 1 FROM pg_sleep(0.05)", "1")
		check(t, s.Close())
	}
}

func TestRecoversFromAnInterruptedFirstStart(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := publicDir(t)
	h := startHolder(t, dir)
	eventually(t, "initdb runs", func() bool {
		begun, _ := filepath.Glob(filepath.Join(dir, "*", "PG_VERSION"))
		return len(begun) > 0
	})
	h.signal(t, syscall.SIGKILL)
	storeData(t, mustStart(t, dir).URL())
}

func TestRecoversFromACrash(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := publicDir(t)
	before := mustStart(t, dir)
	storeData(t, before.URL())
	check(t, syscall.Kill(serverPID(t, dir), syscall.SIGKILL))

	after := mustStart(t, dir)
	expectData(t, after.URL())
	check(t, after.Close())
	expectData(t, before.URL())
}

func TestStopsAServerWhoseWatchdogWasKilled(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := publicDir(t)
	s := mustStart(t, dir)
	server := serverPID(t, dir)
	watchdog, err := syscall.Getpgid(server)
	check(t, err)
	// SIGHUP ends the watchdog's shells, and only makes the server reload.
	check(t, syscall.Kill(-watchdog, syscall.SIGHUP))
	eventually(t, "the watchdog ends", func() bool {
		_, err := s.keepAlive.WriteString("\n")
		return errors.Is(err, syscall.EPIPE)
	})
	check(t, s.Close())
	if !stopped(dir) {
		t.Error("the server still runs after Close")
	}
}

func expectStartError(t *testing.T, dir, reason string) {
	t.Helper()
	s, err := Start(t.Context(), dir)
	if err == nil {
		s.Close()
	}
	if err == nil || !strings.Contains(err.Error(), reason) {
		t.Fatalf("Start gave %v, want an error with %q", err, reason)
	}
}

func TestFailedStartsDoNotChangeTheData(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := publicDir(t)
	s := mustStart(t, dir)
	storeData(t, s.URL())
	check(t, s.Close())

	for _, damage := range []struct{ file, content, reason string }{
		{"PG_VERSION", "99\n", "written by PostgreSQL 99"},
		{"PG_VERSION", "9.6\n", "PostgreSQL 15 or later"},
		{"postgresql.auto.conf", "no_such_setting = 1\n", "no_such_setting"},
	} {
		path := filepath.Join(dir, clusterDir, damage.file)
		original, err := os.ReadFile(path)
		check(t, err)
		check(t, os.WriteFile(path, []byte(damage.content), 0o600))
		expectStartError(t, dir, damage.reason)
		check(t, os.WriteFile(path, original, 0o600))
	}
	expectData(t, mustStart(t, dir).URL())
}

func TestADownloadIsUsedOnlyIfItRuns(t *testing.T) {
	owner, err := accountForNewCluster()
	check(t, err)
	for script, reason := range map[string]string{
		"echo 'postgres (PostgreSQL) 18.1'":               "",
		"echo 'version GLIBC_2.36 not found' >&2; exit 1": "does not run on this system: exit status 1: version GLIBC_2.36 not found",
	} {
		dir := publicDir(t)
		for _, program := range []string{"initdb", "postgres"} {
			check(t, os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\n"+script), 0o755))
		}
		work := task{ctx: t.Context()}
		found := work.downloadBinaries(owner, anyMajor, func(context.Context, embeddedpostgres.PostgresVersion) (string, error) { return dir, nil })
		if reason == "" && (work.err != nil || found != dir) {
			t.Errorf("got %q, %v", found, work.err)
		}
		if text := fmt.Sprint(work.err); reason != "" && (!strings.HasPrefix(text, "install PostgreSQL") || !strings.HasSuffix(text, reason)) {
			t.Errorf("got %v, want %q", work.err, reason)
		}
	}
}

func TestWaitingToStartCanBeCanceled(t *testing.T) {
	t.Parallel()
	dir := publicDir(t)
	other := task{Server: &Server{dir: dir}, ctx: t.Context()}
	defer unlock(other.lock(startLockFile, exclusive))
	check(t, other.err)
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := Start(ctx, dir); !errors.Is(err, context.Canceled) {
		t.Errorf("Start gave %v, want a cancellation", err)
	}
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", "/xdg")
	dir, err := DefaultDir()
	check(t, err)
	if followsXDG := dir == "/xdg/idocdb"; followsXDG == isRoot() {
		t.Errorf("DefaultDir() = %s for user %d", dir, os.Geteuid())
	}
}

func TestPackageAsAnOrdinaryUser(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: it runs the other tests a second time")
	}
	if !isRoot() {
		t.Skip("the other tests already run as an ordinary user")
	}
	t.Parallel()
	self, err := os.Executable()
	check(t, err)
	program, err := os.ReadFile(self)
	check(t, err)
	reachable := filepath.Join(publicDir(t), "localdb.test")
	// A child forked while the copy is open for writing would make it busy.
	syscall.ForkLock.RLock()
	err = os.WriteFile(reachable, program, 0o755)
	syscall.ForkLock.RUnlock()
	check(t, err)

	ordinary, err := accountForNewCluster()
	check(t, err)
	output, err := ordinary.command(t.Context(), reachable).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
