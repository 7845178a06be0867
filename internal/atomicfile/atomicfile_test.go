package atomicfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/idocdb/internal/atomicfile"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q, %v; want %q", path, got, err, want)
	}
}

func TestDiscardKeepsTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, atomicfile.Write("file", []byte("old")))
	f, err := atomicfile.Create("file")
	check(t, err)
	_, err = f.Write(make([]byte, 1<<20))
	check(t, err)
	expectContent(t, "file", "old")
	f.Discard()
	expectContent(t, "file", "old")
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("left %v", entries)
	}
}

func TestLinkAndPermissionsStay(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("file", []byte("old"), 0o600))
	check(t, os.Symlink("file", "link"))
	check(t, atomicfile.Write("link", []byte("new")))
	expectContent(t, "file", "new")
	info, err := os.Stat("file")
	check(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestErrorNamesTheUsersPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "file")
	if err := atomicfile.Write(path, nil); err == nil || !strings.Contains(err.Error(), path+":") {
		t.Errorf("got %v", err)
	}
}

func TestUmaskDoesNotNarrowPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	check(t, os.WriteFile("file", []byte("old"), 0o600))
	check(t, os.Chmod("file", 0o664))
	check(t, atomicfile.Write("file", []byte("new")))
	info, err := os.Stat("file")
	check(t, err)
	if info.Mode().Perm() != 0o664 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
