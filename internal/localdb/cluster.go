package localdb

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"example.com/idocdb/internal/atomicfile"
)

// inspectCluster returns the account that the cluster runs as, and the folder of the programs that can run it.
func (t *task) inspectCluster() (owner account, binDir string) {
	dir, owner := t.path(clusterDir), t.clusterOwner()
	version, err := os.ReadFile(filepath.Join(dir, "PG_VERSION"))
	if err != nil {
		t.fail(fmt.Errorf("%s is not a PostgreSQL cluster: %w", dir, err))
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(version)))
	if err != nil || major < oldestMajor {
		t.fail(fmt.Errorf("%s is not a cluster of PostgreSQL %d or later", dir, oldestMajor))
	}
	return owner, t.findBinaries(owner, major)
}

// ensureCluster builds a missing cluster in a staging folder and renames it, so that an
// interrupted attempt is never mistaken for data.
func (t *task) ensureCluster(startLock *os.File) {
	if _, err := os.Lstat(t.path(clusterDir)); t.err != nil || !errors.Is(err, fs.ErrNotExist) {
		t.fail(err)
		return
	}
	owner, err := accountForNewCluster()
	t.fail(err)
	binDir := t.findBinaries(owner, anyMajor)
	defer os.RemoveAll(t.path(stagingDir))

	// The first of these locales that the system has. All but the last know
	// the case of letters beyond ASCII.
	for _, ctype := range []string{"C.UTF-8", "en_US.UTF-8", "C"} {
		attempt := *t
		attempt.initdb(owner, binDir, ctype, startLock)
		if err = attempt.err; err == nil {
			break
		}
	}
	t.fail(cmp.Or(t.ctx.Err(), err))
	t.do(func() error { return os.Rename(t.path(stagingDir), t.path(clusterDir)) })
	// If a power cut undid the rename, the next start would discard its data as staging.
	t.do(func() error { return atomicfile.Sync(t.dir) })
}

// initdb makes a cluster in a new staging folder.
func (t *task) initdb(owner account, binDir, ctype string, startLock *os.File) {
	path := t.path(stagingDir)
	t.do(func() error { return os.RemoveAll(path) })
	t.do(func() error { return os.Mkdir(path, 0o700) })
	t.do(func() error { return os.Lchown(path, int(owner.uid), int(owner.gid)) })
	staging := t.open(stagingDir, os.O_RDONLY)
	defer staging.Close()
	// Sorting by byte keeps indexes valid across upgrades of the C library.
	// Trust is safe because only the owner can reach the socket.
	cmd := owner.command(t.ctx, filepath.Join(binDir, "initdb"), "--pgdata", t.pathTo(owner, path), "--username", superuser,
		"--encoding=UTF8", "--locale=C", "--lc-ctype", ctype, "--auth-local=trust", "--auth-host=reject")
	// If the caller is killed, initdb holds the start lock until it has ended.
	cmd.ExtraFiles = []*os.File{staging, startLock}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if t.err != nil {
		return
	}
	if err := cmd.Run(); err != nil {
		t.fail(fmt.Errorf("%s: %w: %s", cmd.Path, err, bytes.TrimSpace(stderr.Bytes())))
	}
}

// What a data directory holds.
const (
	clusterDir    = "postgres"      // PostgreSQL's own files, and its socket
	stagingDir    = "postgres.init" // the cluster, until initdb has finished
	logFile       = "postgres.log"  // the output of the latest server
	startLockFile = "gate.lock"     // locked by whoever is joining or leaving
	usersLockFile = "users.lock"    // locked shared by every user
	keepAliveFile = "users.fifo"    // held open by every user, read by the watchdog
	echoFile      = "users.echo"    // the watchdog's answer to the user who is joining
)

// DefaultDir returns the data directory of the current user. Root's is outside
// its home, which the server's unprivileged account cannot enter.
func DefaultDir() (string, error) {
	const darwin = runtime.GOOS == "darwin"
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case isRoot() && darwin:
		return "/Library/Application Support/idocdb", nil
	case isRoot():
		return "/var/lib/idocdb", nil
	case filepath.IsAbs(xdg):
		return filepath.Join(xdg, "idocdb"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the user's data directory: %w", err)
	}
	if darwin {
		return filepath.Join(home, "Library", "Application Support", "idocdb"), nil
	}
	return filepath.Join(home, ".local", "share", "idocdb"), nil
}

func (t *task) makeDataDir(path string) {
	if path == "" {
		t.fail(errors.New("the data directory has no name"))
		return
	}
	t.dir, t.err = filepath.Abs(path)
	t.do(func() error { return makeDirs(t.dir) })
}

// makeDirs creates the missing folders of path, so that the server's account
// can pass through them. It leaves existing folders as they are.
func makeDirs(path string) error {
	if isRoot() {
		return os.MkdirAll(path, 0o711)
	}
	return os.MkdirAll(path, 0o700)
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

// running reports whether any process of a server is alive. They all inherit
// a lock on the cluster, which unlike a pid file cannot go stale.
func (t *task) running() bool {
	cluster, err := os.Open(t.path(clusterDir))
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	t.fail(err)
	defer unlock(cluster)
	return !t.tryLock(cluster, shared) && t.err == nil
}

// logTail returns the last lines of the server's log, for an error message.
func (s *Server) logTail() string {
	log, err := os.ReadFile(s.path(logFile))
	if err != nil {
		return err.Error()
	}
	lines := bytes.SplitAfter(bytes.TrimSpace(log), []byte("\n"))
	return string(bytes.Join(lines[max(0, len(lines)-6):], nil))
}
