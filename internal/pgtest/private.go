package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	if err = errors.Join(fillDataDir(ctx, dir), os.Chmod(dir, 0o711)); err == nil {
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

// fillDataDir puts a new cluster into dir. Copying one takes a tenth of the time of initdb,
// so the first package of a `go test` run leaves a copy for the others.
func fillDataDir(ctx context.Context, dir string) error {
	work, ok := goWorkDir()
	if !ok {
		return createCluster(ctx, dir)
	}
	template := filepath.Join(work, "pgtest-template")
	if _, err := os.Stat(template); err == nil {
		return copyContents(ctx, template, dir)
	}
	if err := createCluster(ctx, dir); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(work, "pgtest-staging-")
	if err != nil {
		return err
	}
	if err := copyContents(ctx, dir, staging); err != nil {
		return err
	}
	if err := os.Rename(staging, template); !errors.Is(err, os.ErrExist) { // another package may have been faster
		return err
	}
	return nil
}

// goWorkDir returns the folder in which `go test` built this binary. All packages of
// the run share that folder, and the go command removes it at the end.
func goWorkDir() (dir string, ok bool) {
	self, err := os.Executable()
	dir = filepath.Dir(filepath.Dir(self))
	return dir, err == nil && strings.HasPrefix(filepath.Base(dir), "go-build")
}

// copyContents keeps owners and permissions, which PostgreSQL checks and os.CopyFS does not keep.
func copyContents(ctx context.Context, from, to string) error {
	if output, err := exec.CommandContext(ctx, "cp", "-Rp", from+"/.", to).CombinedOutput(); err != nil {
		return fmt.Errorf("copy %s: %w: %s", from, err, output)
	}
	return nil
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
