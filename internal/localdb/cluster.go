package localdb

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
