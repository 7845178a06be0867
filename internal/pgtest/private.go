package pgtest

import (
	"context"
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/idocdb/internal/localdb"
)

func startPrivate(ctx context.Context) (url string, stop func() error, err error) {
	dir, err := os.MkdirTemp(temporaryDir(), "pgtest-")
	if err != nil {
		return "", nil, err
	}
	var private *localdb.Server
	// A pooler under the server's account has to reach the socket.
	if err = errors.Join(createCluster(ctx, dir), os.Chmod(dir, 0o711)); err == nil {
		private, err = localdb.Start(ctx, dir)
	}
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	return private.URL(), func() error { return errors.Join(private.Close(), os.RemoveAll(dir)) }, nil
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

// createCluster leaves the server stopped, because some of the settings need a restart.
func createCluster(ctx context.Context, dir string) error {
	private, err := localdb.Start(ctx, dir)
	if err != nil {
		return err
	}
	for _, setting := range testSettings {
		name, value, _ := strings.Cut(setting, "=")
		if _, err := execute(ctx, private.URL(), "ALTER SYSTEM SET "+name+" = '"+value+"'"); err != nil {
			return errors.Join(err, private.Close())
		}
	}
	return private.Close()
}
