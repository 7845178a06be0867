package localdb

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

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
