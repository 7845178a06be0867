package localdb

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

const (
	oldestMajor = 15
	anyMajor    = 0
)

// findBinaries returns a folder with an initdb and a postgres of the major
// version that a can run: an installed one, or else a download.
func (t *task) findBinaries(a account, major int) string {
	for _, dir := range installDirs() {
		if found, _ := t.majorIn(a, dir); found >= oldestMajor && (major == anyMajor || major == found) {
			return dir
		}
	}
	return t.downloadBinaries(a, major, download)
}

func (t *task) downloadBinaries(a account, major int, download func(context.Context, embeddedpostgres.PostgresVersion) (string, error)) string {
	if t.fail(t.ctx.Err()); t.err != nil {
		return ""
	}
	advice := "install PostgreSQL or put its bin folder on PATH: no suitable version was found"
	if major != anyMajor {
		advice = fmt.Sprintf("the data was written by PostgreSQL %d and needs that version: %s", major, advice)
	}
	version, ok := downloads[major]
	if !ok {
		t.fail(fmt.Errorf("%s, and there is no download of version %d", advice, major))
		return ""
	}
	dir, err := download(t.ctx, version)
	if err != nil {
		t.fail(fmt.Errorf("%s, and the download of version %s failed: %w", advice, version, err))
	} else if _, err := t.majorIn(a, dir); err != nil { // the builds for Linux need glibc 2.36
		t.fail(fmt.Errorf("%s, and the one that was downloaded to %s does not run on this system: %w", advice, dir, err))
	}
	return dir
}

// installDirs lists PATH, then the packagers' folders, each with its newest
// version first.
func installDirs() []string {
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",         // Debian
		"/usr/pgsql-*/bin",                  // Red Hat
		"/usr/libexec/postgresql*",          // Alpine
		"/opt/homebrew/opt/postgresql*/bin", // Homebrew
		"/usr/local/opt/postgresql*/bin",    // Homebrew on Intel
		"/Applications/Postgres.app/Contents/Versions/*/bin",
	} {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		slices.Reverse(matches)
		dirs = append(dirs, matches...)
	}
	return dirs
}

// majorIn returns the major version of the server in dir, or 0 and the reason if dir has none that a can run.
func (t *task) majorIn(a account, dir string) (major int, _ error) {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil || t.err != nil {
		return 0, err
	}
	output, err := a.command(t.ctx, filepath.Join(dir, "postgres"), "--version").CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%w: %s", err, bytes.TrimSpace(output))
	}
	_, version, _ := strings.Cut(string(output), "postgres (PostgreSQL) ") // warnings may precede it
	_, err = fmt.Sscanf(version, "%d", &major)
	return major, err
}

// downloads are the builds whose checksums are pinned, by major version.
var downloads = map[int]embeddedpostgres.PostgresVersion{
	15:       embeddedpostgres.V15,
	16:       embeddedpostgres.V16,
	17:       embeddedpostgres.V17,
	18:       embeddedpostgres.V18,
	anyMajor: embeddedpostgres.V18,
}

// download fetches a build, unless it is cached, and returns the folder of its programs.
func download(ctx context.Context, version embeddedpostgres.PostgresVersion) (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	if err := makeDirs(cache); err != nil {
		return "", err
	}
	request := embeddedpostgres.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
	installation, err := embeddedpostgres.DownloadProvider{CacheDir: cache}.Acquire(ctx, request)
	if err != nil {
		return "", err
	}
	// The lease only guards against pruning, and nothing prunes this cache.
	if err = installation.Release(); err == nil && isRoot() {
		// The provider unpacks into a folder that only root can enter.
		err = exec.CommandContext(ctx, "chmod", "-R", "go+rX", filepath.Dir(installation.Dir)).Run()
	}
	return filepath.Join(installation.Dir, "bin"), err
}

func cacheDir() (string, error) {
	if isRoot() {
		return "/var/cache/idocdb/postgresql", nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "idocdb", "postgresql"), err
}
