package localdb

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/idocdb/internal/atomicfile"
)

// inspectCluster returns the account that the cluster runs as, and the folder of the programs that can run it.
func (d dataDir) inspectCluster(ctx context.Context) (owner account, binDir string, err error) {
	dir := d.path(clusterDir)
	if owner, err = ownerOf(dir); err != nil {
		return owner, "", err
	}
	version, err := os.ReadFile(filepath.Join(dir, "PG_VERSION"))
	if err != nil {
		return owner, "", fmt.Errorf("%s is not a PostgreSQL cluster: %w", dir, err)
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(version)))
	if err != nil || major < oldestMajor {
		return owner, "", fmt.Errorf("%s is not a cluster of PostgreSQL %d or later", dir, oldestMajor)
	}
	if binDir, err = findBinaries(ctx, owner, major); err != nil {
		return owner, "", fmt.Errorf("the data was written by PostgreSQL %d and needs that version: %w", major, err)
	}
	return owner, binDir, nil
}

// ensureCluster builds a missing cluster in a staging folder and renames it, so that an
// interrupted attempt is never mistaken for data.
func (d dataDir) ensureCluster(ctx context.Context, startLock *os.File) error {
	if _, err := os.Lstat(d.path(clusterDir)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	owner, err := accountForNewCluster()
	if err != nil {
		return err
	}
	binDir, err := findBinaries(ctx, owner, anyMajor)
	if err != nil {
		return err
	}
	defer os.RemoveAll(d.path(stagingDir))

	// The first of these locales that the system has. All but the last know
	// the case of letters beyond ASCII.
	for _, ctype := range []string{"C.UTF-8", "en_US.UTF-8", "C"} {
		if err = d.initdb(ctx, owner, binDir, ctype, startLock); err == nil {
			return d.publishCluster()
		}
	}
	return cmp.Or(ctx.Err(), err)
}

func (d dataDir) initdb(ctx context.Context, owner account, binDir, ctype string, startLock *os.File) error {
	staging, err := d.makeStaging(owner)
	if err != nil {
		return err
	}
	defer staging.Close()
	path, err := owner.pathTo(ctx, staging.Name())
	if err != nil {
		return err
	}
	// Sorting by byte keeps indexes valid across upgrades of the C library.
	// Trust is safe because only the owner can reach the socket.
	cmd := owner.command(ctx, filepath.Join(binDir, "initdb"), "--pgdata", path, "--username", superuser,
		"--encoding=UTF8", "--locale=C", "--lc-ctype", ctype, "--auth-local=trust", "--auth-host=reject")
	// If the caller is killed, initdb holds the start lock until it has ended.
	cmd.ExtraFiles = []*os.File{staging, startLock}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w: %s", cmd.Path, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return nil
}

// makeStaging opens a new, empty staging folder that belongs to owner.
func (d dataDir) makeStaging(owner account) (*os.File, error) {
	if err := os.RemoveAll(d.path(stagingDir)); err != nil {
		return nil, err
	}
	if err := os.Mkdir(d.path(stagingDir), 0o700); err != nil {
		return nil, err
	}
	if err := os.Lchown(d.path(stagingDir), int(owner.uid), int(owner.gid)); err != nil {
		return nil, err
	}
	return d.open(stagingDir, os.O_RDONLY)
}

// publishCluster moves the staged cluster into place durably. If a power
// cut undid the rename, the next start would discard its data as staging.
func (d dataDir) publishCluster() error {
	if err := os.Rename(d.path(stagingDir), d.path(clusterDir)); err != nil {
		return err
	}
	return atomicfile.SyncFolder(string(d))
}

// serverCommand prepares the cluster's server under a watchdog. Its first extra file must be the cluster.
func (d dataDir) serverCommand(ctx context.Context) (*exec.Cmd, error) {
	owner, binDir, err := d.inspectCluster(ctx)
	if err != nil {
		return nil, err
	}
	path, err := owner.pathTo(ctx, d.path(clusterDir))
	return owner.command(context.Background(), shell, "-c", watchdog, "idocdb-watchdog",
		filepath.Join(binDir, "postgres"), "-D", path, "-p", port,
		"-c", "listen_addresses=",
		"-c", "unix_socket_directories=.", // the cluster, however long its path
		"-c", "unix_socket_permissions=0700",
		// Failed statements quote documents, which do not belong in a log.
		"-c", "log_min_messages=log",
		"-c", "log_min_error_statement=panic",
	), err
}
