package pgtest

import (
	"context"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/idocdb/internal/localdb"
)

func (s *server) startPrivate(t testing.TB) string {
	const step = "starting a private server"
	dir, err := os.MkdirTemp(temporaryDir(), "pgtest-")
	check(t, step, err)
	s.cleanups = append(s.cleanups, func() error { return os.RemoveAll(dir) })
	check(t, step, os.Chmod(dir, 0o711)) // a pooler under the server's account has to reach the socket
	start := func() *localdb.Server {
		private, err := localdb.Start(context.Background(), dir)
		check(t, step, err)
		s.cleanups = append(s.cleanups, private.Close)
		return private
	}
	first := start()
	for _, setting := range testSettings {
		Query(t, first.URL(), "ALTER SYSTEM SET "+strings.Replace(setting, "=", " = '", 1)+"'")
	}
	check(t, step, first.Close()) // some of the settings need a restart
	return start().URL()
}

// temporaryDir prefers a folder in memory, if it has much room: most of the cost of
// a test's database is creating and deleting its files.
func temporaryDir() string {
	const inMemory, enough = "/dev/shm", 4 << 30
	var stat unix.Statfs_t
	if unix.Statfs(inMemory, &stat) == nil && stat.Bavail*uint64(stat.Bsize) >= enough {
		return inMemory
	}
	return os.TempDir()
}
