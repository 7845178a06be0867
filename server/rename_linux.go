package server

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// renameToNew fails with fs.ErrExist if the name is taken, even by another watcher at the same moment.
func renameToNew(from, to string) error {
	switch err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE); {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrExist):
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return renameIfFree(from, to) // as on NFS
}
